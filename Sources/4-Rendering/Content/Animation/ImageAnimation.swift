import Geometry
import Memory
import Platform
import Wire

/// The frames of an animated GIF, PNG or WebP file. It holds no pixels: a frame is composed on demand, from the nearest
/// earlier one that something still holds.
public final class ImageAnimation: Sendable {
  /// A frame as it is seen, before the file's orientation is applied.
  final class Composed: Sendable {
    let canvas: Bitmap
    /// What the frame's rectangle held before, if that is to be restored.
    fileprivate let covered: Bitmap?
    private let reservation: Reservation

    fileprivate init(canvas: Bitmap, covered: Bitmap?, reservation: Reservation) {
      self.canvas = canvas
      self.covered = covered
      self.reservation = reservation
      reservation.charge(total: canvas.byteCount + (covered?.byteCount ?? 0))
    }
  }

  private struct WeakComposed {
    weak var frame: Composed?
  }

  private static let formats: [any AnimatedFormat.Type] = [GIFFormat.self, APNGFormat.self, AnimatedWebPFormat.self]
  /// Those of animated AVIF and HEIC files, whose frames libheif does not read.
  private static let sequenceBrands: [String] = ["avis", "hevc", "hevx", "msf1"]
  /// Old files ask for no delay and rely on slow machines, so browsers show such a frame for a tenth of a second.
  private static let longestIgnoredDelay: Double = 0.0101
  private static let substituteDelay: Double = 0.1
  /// A seek may have to decode every frame, so these bound its time. The second is a thousand frames of 1080p.
  private static let mostFrames: Int = 10_000
  private static let mostPixels: Int = 1 << 31
  private static let mostCanvasPixels: Int = 4096 * 4096
  /// So much is decoded when the file is loaded, to find damage. A damaged frame beyond it is skipped.
  private static let mostCheckedPixels: Int = 30_000_000
  /// The frame that is shown, two that are decoded ahead, and the work on the next.
  private static let canvasesWhilePlaying: Int = 6
  /// A frame's own pixels, what they cover, and its library's working memory.
  private static let copiesWhileDecoding: Int = 3

  /// In seconds, for each frame.
  public let durations: [Double]
  /// How often the file asks to be played. Nil is for ever.
  public var plays: Int? { list.plays }
  /// Whether no frame can make a pixel of an opaque first frame translucent.
  let keepsOpacity: Bool
  var orientation: Orientation { list.orientation }

  private let bytes: [UInt8]
  private let format: any AnimatedFormat.Type
  private let list: FrameList
  private let colorConversion: ColorConversion?
  private let workingBytes: Int
  private let budget: MemoryBudget
  private let reservation: Reservation
  private let composed: Lock<[Int: WeakComposed]> = Lock([:])

  /// Nil for a still image, and with a warning for an animation that is too large to play. `name` is for errors.
  static func read(_ file: ImageFile, name: String, budget: MemoryBudget, warnings: inout [String])
    throws(RequestError) -> ImageAnimation?
  {
    if Self.sequenceBrands.contains(where: { file.bytes.has("ftyp" + $0, at: 4) }) {
      warnings.append("only a still image is shown, because animated \(file.format) files are not played")
    }
    guard let format = formats.first(where: { $0.recognizes(file.bytes) }) else { return nil }
    let list: FrameList
    do { list = try format.frames(of: file.bytes, limit: mostFrames + 1) } catch {
      throw error.refusal(of: name, format: format.name)
    }
    guard list.frames.count > 1 else { return nil }
    if let obstacle = obstacle(toPlaying: list, in: budget) {
      warnings.append("only its first frame is shown, because \(obstacle)")
      return nil
    }
    return try ImageAnimation(list, of: file, in: format, name: name, budget: budget)
  }

  private static func obstacle(toPlaying list: FrameList, in budget: MemoryBudget) -> String? {
    let largest = list.frames.reduce(list.canvas.area) { max($0, $1.rect.area) }
    if list.frames.count > mostFrames { return "it has more than \(mostFrames) frames" }
    if largest > mostCanvasPixels { return "a frame has more than \(mostCanvasPixels) pixels" }
    if list.frames.reduce(0, { $0 + $1.rect.area }) > mostPixels {
      return "its frames have more than \(mostPixels) pixels together"
    }
    let fits = canvasesWhilePlaying * largest * Bitmap.bytesPerPixel <= budget.limit
    return fits ? nil : "playing it would exceed the limit \(MemoryBudget.limitName)"
  }

  private init(
    _ list: FrameList, of file: ImageFile, in format: any AnimatedFormat.Type, name: String, budget: MemoryBudget
  )
    throws(RequestError)
  {
    let subject = "the frames of the image \(name.quoted)"
    let bytesPerFrame = MemoryLayout<StoredFrame>.stride + MemoryLayout<Double>.stride
    reservation = try budget.reserve(2 * list.frames.count * bytesPerFrame, .lasting, for: subject)
    bytes = file.bytes
    self.format = format
    self.list = list
    self.budget = budget
    colorConversion = file.colorConversion
    durations = list.frames.map { $0.seconds <= Self.longestIgnoredDelay ? Self.substituteDelay : $0.seconds }
    keepsOpacity =
      list.frames.dropLast().allSatisfy { $0.disposal == .keep }
      && list.frames.dropFirst().allSatisfy { $0.blends || !$0.hasAlpha }
    workingBytes = Self.copiesWhileDecoding * (list.frames.map(\.rect.byteCount).max() ?? 0)

    let working = try budget.reserveWorkingMemory(workingBytes, for: "decoding \(subject)")
    defer { withExtendedLifetime(working) {} }
    var pixelsLeft = Self.mostCheckedPixels
    for frame in list.frames.dropFirst() where pixelsLeft > 0 {
      pixelsLeft -= frame.rect.area
      do { _ = try format.decode(frame, of: bytes) } catch { throw error.refusal(of: name, format: format.name) }
    }
  }

  /// Nil if `memoryBytes` has no room for it. It belongs on a worker.
  func compose(_ index: Int) -> Composed? {
    let keyFrame = (0...index).last(where: isKeyFrame) ?? 0
    let earlier = composed.withLock { composed in
      composed = composed.filter { $0.value.frame != nil }
      let nearest = composed.keys.filter((keyFrame...index).contains).max()
      return nearest.flatMap { index in composed[index]?.frame.map { (index: index, frame: $0) } }
    }
    if let earlier, earlier.index == index { return earlier.frame }
    guard let reservation = try? budget.reserve(list.canvas.byteCount + workingBytes, .lasting, for: "") else {
      return nil
    }
    var canvas = earlier?.frame.canvas ?? Bitmap(width: list.canvas.width, height: list.canvas.height)
    var covered = earlier?.frame.covered
    for next in (earlier.map { $0.index + 1 } ?? keyFrame)...index {
      if next > keyFrame { dispose(of: list.frames[next - 1], on: &canvas, restoring: covered) }
      let frame = list.frames[next]
      covered = frame.disposal == .restore ? canvas.cropped(to: frame.rect) : nil
      guard var patch = try? format.decode(frame, of: bytes) else { continue }
      colorConversion?.convert(&patch)
      canvas.draw(patch, at: frame.rect, blending: frame.blends && frame.hasAlpha)
    }
    let result = Composed(canvas: canvas, covered: covered, reservation: reservation)
    composed.withLock { $0[index] = WeakComposed(frame: result) }
    return result
  }

  /// Whether neither the frame nor any after it depends on those before.
  private func isKeyFrame(_ index: Int) -> Bool {
    guard index > 0 else { return true }
    let (previous, frame) = (list.frames[index - 1], list.frames[index])
    if previous.disposal == .clear, previous.rect.contains(list.canvas) { return true }
    return frame.rect.contains(list.canvas) && !(frame.blends && frame.hasAlpha) && frame.disposal != .restore
  }

  private func dispose(of frame: StoredFrame, on canvas: inout Bitmap, restoring covered: Bitmap?) {
    if frame.disposal == .clear { canvas.clear(frame.rect) }
    if let covered { canvas.draw(covered, at: frame.rect, blending: false) }
  }
}
