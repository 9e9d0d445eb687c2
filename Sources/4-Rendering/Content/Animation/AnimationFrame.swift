import Geometry
import Platform

/// One frame of an animated picture, with the same levels as the picture. Once decoded, it keeps its pixels.
public final class AnimationFrame: Drawing {
  public let extent: Rect
  public let isOpaque: Bool
  public let workload: Workload = .animation
  private let animation: ImageAnimation
  private let index: Int
  private let composed: Lock<ImageAnimation.Composed?> = Lock(nil)

  public init(_ index: Int, of animation: ImageAnimation, in picture: Picture) {
    self.index = index
    self.animation = animation
    extent = picture.extent
    isOpaque = picture.isOpaque
  }

  public var isDecoded: Bool { composed.withLock { $0 != nil } }

  /// False if `memoryBytes` has no room for it. It may take seconds after a seek.
  @discardableResult public func decode() -> Bool {
    if isDecoded { return true }
    guard let frame = animation.compose(index) else { return false }
    composed.withLock { $0 = frame }
    return true
  }

  public func rasterize(scale: Point, pixels: PixelRect) -> Bitmap {
    decode()
    guard let canvas = composed.withLock({ $0?.canvas }) else {
      return Bitmap(width: pixels.width, height: pixels.height)
    }
    let upright = animation.orientation.apply(to: canvas)
    return upright.shrunk(to: MipLevel(nearest: scale).bounds(of: upright.bounds)).cropped(to: pixels)
  }
}
