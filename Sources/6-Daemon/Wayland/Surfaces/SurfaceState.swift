import CWayland
import Geometry
import Live
import Windows

/// What a client sets for a surface, which takes effect only with a commit. These parts last until they are set again.
struct SurfaceState {
  /// The surface itself if `child` is nil.
  struct Layer {
    var child: Subsurface?
    var position: Point = .zero
  }

  var mapping: BufferMapping = BufferMapping()
  var opaqueRegion: ChargedRegion?
  /// Nil is the whole surface.
  var inputRegion: ChargedRegion?
  /// The surface and its subsurfaces, from back to front.
  var stack: [Layer] = [Layer()]
  var windowGeometry: Rect?
}

/// The parts of a commit that happen once.
struct SurfaceUpdate {
  /// An inner nil removes the picture.
  var buffer: BufferUse??
  /// In the buffer's pixels.
  var damage: Damage = Damage()
  var callbacks: [Resource] = []
  var feedbacks: [Resource] = []

  /// Takes in a commit that came before this one could take effect.
  mutating func merge(_ later: SurfaceUpdate) {
    if let new = later.buffer {
      buffer = new
      for feedback in exchange(&feedbacks, with: []) { feedback.discardFeedback() }
    }
    damage.add(later.damage)
    callbacks += later.callbacks
    feedbacks += later.feedbacks
  }

  func abandon() {
    for callback in callbacks { callback.destroy() }
    for feedback in feedbacks { feedback.discardFeedback() }
  }
}

/// How a buffer's pixels become a surface's points.
struct BufferMapping: Equatable {
  /// In pixels. Nil while the surface has no buffer.
  var bufferSize: Size?
  var isUpsideDown: Bool = false
  var transform: LiveOrientation = LiveOrientation()
  var scale: Double = 1
  /// The viewport's crop, after the transform and the scale.
  var source: Rect?
  var destination: Size?

  /// The whole buffer after the transform and the scale.
  var uprightBounds: Rect {
    let size = bufferSize ?? .zero
    let (width, height) = transform.swapsSides ? (size.height, size.width) : (size.width, size.height)
    return Rect(size: Size(width / scale, height / scale))
  }

  var surfaceSize: Size { bufferSize == nil ? .zero : destination ?? (source ?? uprightBounds).size }

  /// A flip from top to bottom is one from left to right and half a turn.
  var orientation: LiveOrientation {
    isUpsideDown
      ? LiveOrientation(quarterTurns: transform.quarterTurns + 2, isMirrored: !transform.isMirrored) : transform
  }

  /// The pixels of the buffer that a part of the surface shows.
  func pixels(of area: Rect) -> Rect {
    guard let bufferSize, let fromUpright = orientation.projection.inverse else { return .null }
    let unit = Rect.unit
    let map =
      Projection(from: Rect(size: surfaceSize), to: source ?? uprightBounds) * Projection(from: uprightBounds, to: unit)
      * fromUpright * Projection(from: unit, to: Rect(size: bufferSize))
    let box = map.bounds(of: area)
    // Without this rounding, a surface that maps pixel to pixel would be filtered.
    func snapped(_ value: Double) -> Double { (value * 0x1p12).rounded() / 0x1p12 }
    return Rect(minX: snapped(box.minX), minY: snapped(box.minY), maxX: snapped(box.maxX), maxY: snapped(box.maxY))
  }
}

extension LiveOrientation {
  /// A client has mirrored its picture and then turned it anticlockwise, and this undoes both. Nil for a bad value.
  init?(waylandTransform value: Int) {
    guard (0...Int(WL_OUTPUT_TRANSFORM_FLIPPED_270.rawValue)).contains(value) else { return nil }
    let isMirrored = value >= WL_OUTPUT_TRANSFORM_FLIPPED.rawValue
    self.init(quarterTurns: isMirrored ? -value : value, isMirrored: isMirrored)
  }
}
