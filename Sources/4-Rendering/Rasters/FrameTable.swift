import Content
import Geometry
import Memory
import Platform

/// The frames of an animated image that layers hold, so that those at the same frame share its pixels and textures.
final class FrameTable: Sendable {
  private struct Entry {
    weak var frame: PreparedImage?
    var kept: PreparedImage?
  }

  /// All frames of a smaller animation are kept, so that a spinner is decoded only once.
  private static let mostKeptBytes: Double = 4 * 0x1p20
  private static let overheadPerFrame: Double = 1024
  /// That is done only while less than one part in this many of `memoryBytes` is in use.
  private static let partsOfMemoryLimit: Int = 4

  private let animation: ImageAnimation
  private let picture: Picture
  private let isSmall: Bool
  private let entries: Lock<[Int: Entry]> = Lock([:])

  init(_ animation: ImageAnimation, of picture: Picture) {
    self.animation = animation
    self.picture = picture
    let frameBytes = picture.size.width * picture.size.height * Double(MemoryLayout<UInt32>.size)
    isSmall = Double(animation.durations.count) * (frameBytes + Self.overheadPerFrame) <= Self.mostKeptBytes
  }

  /// It may not be decoded yet.
  func frame(_ index: Int) -> PreparedImage {
    entries.withLock { entries in
      if let known = entries[index]?.frame { return known }
      let frame = PreparedImage(AnimationFrame(index, of: animation, in: picture), of: picture)
      let keeps = isSmall && MemoryBudget.shared.used < MemoryBudget.shared.limit / Self.partsOfMemoryLimit
      if !keeps { entries = entries.filter { $0.value.frame != nil } }
      entries[index] = Entry(frame: frame, kept: keeps ? frame : nil)
      return frame
    }
  }
}

extension PreparedImage {
  /// The first frame is the image itself, whose tiles its commit has waited for.
  public func frame(_ index: Int) -> PreparedImage { index == 0 ? self : frames?.frame(index) ?? self }

  /// Makes the pixels of a frame, unless it has them. False if `memoryBytes` has no room.
  public func decodeFrame() -> Bool { (source.drawing as? AnimationFrame)?.decode() ?? true }
}
