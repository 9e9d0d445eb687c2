import Geometry

/// What is done to a buffer to show it upright: it is first mirrored from left to right, and then turned.
public struct LiveOrientation: Hashable, Sendable {
  /// Clockwise, from 0 to 3.
  public let quarterTurns: Int
  public let isMirrored: Bool

  public init(quarterTurns: Int = 0, isMirrored: Bool = false) {
    self.quarterTurns = quarterTurns & 3
    self.isMirrored = isMirrored
  }

  public var swapsSides: Bool { !quarterTurns.isMultiple(of: 2) }

  /// From the unit square of the buffer to that of the upright picture.
  public var projection: Projection {
    let turn = Projection(SIMD3(0, 1, 0), SIMD3(-1, 0, 0), SIMD3(1, 0, 1))
    var map = isMirrored ? Projection(scaleX: -1, shift: Point(1, 0)) : .identity
    for _ in 0..<quarterTurns { map = map * turn }
    return map
  }
}

/// All that a live layer shows at one moment.
public struct LiveFrame: Sendable {
  /// One buffer of a frame: a video's picture, or a window, a subsurface or a popup.
  public struct Part: Sendable {
    /// The same from frame to frame for the same surface, and unique within a frame.
    public var id: Int
    public var buffer: LiveBuffer
    /// What is shown of the buffer, in its pixels and before `orientation`.
    public var crop: Rect
    /// Where that is shown, in the frame's coordinates. It may reach beyond the frame's size.
    public var destination: Rect
    public var orientation: LiveOrientation
    /// The pixels of the buffer that differ from those of the part with this id in the frame that was submitted before.
    /// Nil stands for all of them. A part that has the same buffer object as before has not changed.
    public var damage: [PixelRect]?
    /// Has the buffer's alpha ignored.
    public var isOpaque: Bool

    public init(
      id: Int = 0, buffer: LiveBuffer, crop: Rect? = nil, destination: Rect,
      orientation: LiveOrientation = LiveOrientation(), damage: [PixelRect]? = nil, isOpaque: Bool = false
    ) {
      self.id = id
      self.buffer = buffer
      self.crop = crop ?? buffer.pixels.rect
      self.destination = destination
      self.orientation = orientation
      self.damage = damage
      self.isOpaque = isOpaque || !buffer.format.hasAlpha
    }

    /// From the buffer's pixels to the frame's coordinates.
    public var toFrame: Projection {
      let unit = Rect.unit
      return Projection(from: crop, to: unit) * orientation.projection * Projection(from: unit, to: destination)
    }
  }

  /// A frame with more parts loses those in front.
  public static let mostParts: Int = 256
  /// More rectangles of damage in one part are joined into one.
  private static let mostDamageRects: Int = 16

  /// In points. `contentsGravity` places a rectangle of this size in the layer, as it does an image.
  public var size: Size
  /// From back to front.
  public var parts: [Part]
  /// When it is due, in seconds since the daemon's time 0. Nil is at once.
  public var time: Double?
  /// The producer's own number for it, which comes back in the stream's events.
  public var tag: Int

  /// Unique among all frames that have been submitted.
  public private(set) var serial: Int = 0
  /// The frame that differs from this one only by the damage of the parts, which is then not nil. Nil if there is none.
  public private(set) var predecessor: Int?

  public init(size: Size, parts: [Part], time: Double? = nil, tag: Int = 0) {
    self.size = size
    self.parts = parts
    self.time = time
    self.tag = tag
  }

  /// A frame that is one picture. Its size is that of the upright crop, unless `size` says otherwise.
  public init(
    _ buffer: LiveBuffer, crop: Rect? = nil, orientation: LiveOrientation = LiveOrientation(), size: Size? = nil,
    time: Double? = nil, tag: Int = 0
  ) {
    let stored = (crop ?? buffer.pixels.rect).size
    let size = size ?? (orientation.swapsSides ? Size(stored.height, stored.width) : stored)
    let part = Part(buffer: buffer, crop: crop, destination: Rect(size: size), orientation: orientation)
    self.init(size: size, parts: [part], time: time, tag: tag)
  }

  /// The box around all parts.
  public var extent: Rect { parts.reduce(.null) { $0.union($1.destination) } }

  /// Gives it a serial, and leaves out what cannot be drawn.
  mutating func prepare() {
    serial = Serials.next()
    predecessor = nil
    if time?.isNaN == true { time = nil }
    if size.isEmpty || !Rect.everything.contains(Rect(size: size)) { parts = [] }
    for index in parts.indices { parts[index].crop = parts[index].crop.intersection(parts[index].buffer.pixels.rect) }
    parts.removeAll { $0.crop.isEmpty || $0.destination.isEmpty || !Rect.everything.contains($0.destination) }
    parts.removeLast(max(parts.count - Self.mostParts, 0))
  }

  /// Works out the damage since the frame that was submitted before.
  mutating func follow(_ previous: LiveFrame) {
    guard size == previous.size, parts.elementsEqual(previous.parts, by: Self.arePlacedAlike) else { return }
    predecessor = previous.serial
    for index in parts.indices {
      let buffer = parts[index].buffer
      let given = buffer === previous.parts[index].buffer ? [] : parts[index].damage ?? [buffer.pixels]
      parts[index].damage = Self.bounded(given.map(buffer.pixels.intersection).filter { !$0.isEmpty })
    }
  }

  /// Takes over the damage of the frame before it, which will not be shown.
  mutating func absorb(_ dropped: LiveFrame) {
    guard predecessor == dropped.serial else { return }
    predecessor = dropped.predecessor
    guard predecessor != nil else { return }
    for index in parts.indices where parts[index].damage?.first != parts[index].buffer.pixels {
      parts[index].damage = Self.bounded((dropped.parts[index].damage ?? []) + (parts[index].damage ?? []))
    }
  }

  private static func arePlacedAlike(_ a: Part, _ b: Part) -> Bool {
    a.id == b.id && a.crop == b.crop && a.destination == b.destination && a.orientation == b.orientation
      && a.isOpaque == b.isOpaque && a.buffer.hasSameLayout(as: b.buffer)
  }

  /// The rectangles, or the box around them if they are too many or that is no larger.
  private static func bounded(_ rects: [PixelRect]) -> [PixelRect] {
    guard rects.count > 1 else { return rects }
    let box = rects.reduce(PixelRect.empty) { $0.union($1) }
    return rects.count > mostDamageRects || box.area <= rects.reduce(0) { $0 + $1.area } ? [box] : rects
  }
}
