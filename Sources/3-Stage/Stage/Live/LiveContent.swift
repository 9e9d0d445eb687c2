import Geometry
import Layers
import Live

/// The frame that a `video` or `surface` layer shows.
public final class LiveContent {
  /// With more rectangles than this, the whole layer is drawn again.
  private static let mostDamageRects: Int = 32

  public private(set) var frame: LiveFrame
  /// What has changed since the renderer last emptied this, in the frame's coordinates.
  public var damage: [Rect] = []
  /// Set by the renderer while a hardware plane shows the frontmost part, whose changes then need no drawing.
  public var isOnPlane: Bool = false

  init(_ frame: LiveFrame) { self.frame = frame }

  /// From the frame's coordinates to the layer's. Nil if nothing shows.
  public func placement(in values: LayerValues) -> Projection? {
    guard !frame.parts.isEmpty else { return nil }
    let place = (values.choice(.contentsGravity) as ContentsGravity).place(frame.size, in: values.bounds)
    return place.isEmpty ? nil : Projection(from: Rect(size: frame.size), to: place)
  }

  /// The box around all parts, in the layer's coordinates.
  public func extent(in values: LayerValues) -> Rect { placement(in: values)?.bounds(of: frame.extent) ?? .null }

  /// The largest part that nothing shows through, in the layer's coordinates.
  public func opaqueArea(in values: LayerValues) -> Rect? {
    let areas = frame.parts.lazy.filter(\.isOpaque).map(\.destination)
    return areas.max { $0.width * $0.height < $1.width * $1.height }.flatMap { placement(in: values)?.bounds(of: $0) }
  }

  /// Returns the kind of change.
  func show(_ new: LiveFrame) -> Node.Changes {
    let old = exchange(&frame, with: new)
    guard new.predecessor == old.serial, damage.count < Self.mostDamageRects else {
      damage.removeAll(keepingCapacity: true)
      return .appearance
    }
    for part in new.parts.dropLast(isOnPlane ? 1 : 0) {
      let toFrame = part.toFrame
      // Filtering carries a change into the next texel, which for chroma is two pixels wide.
      let reach = part.buffer.format.isYUV ? 3 : 1
      for rect in part.damage ?? [] {
        damage.append(toFrame.bounds(of: rect.outset(by: reach).rect.intersection(part.crop)))
      }
    }
    // Even with no damage, the cached pictures of groups around it are out of date.
    return damage.isEmpty && !isOnPlane ? [] : .liveDamage
  }
}
