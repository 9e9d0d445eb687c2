import Geometry
import Memory
import Platform
import Wire

/// An SVG file. A decoder process draws it at each scale that is asked for, within limits on time and memory.
final class SVGImage: Sendable {
  static let format: String = "SVG"

  /// A file must be parsed and drawn at this size, or it is refused.
  private static let trialSide: Double = 256
  /// In processor time, for the trial and for each later drawing. Large files get more.
  private static let trialSeconds: Double = 2
  private static let drawingSeconds: Double = 5
  private static let secondsPerByte: Double = 1e-6
  /// A file whose trial takes longer is a heavy job.
  private static let quickSeconds: Double = 0.05
  /// The most memory that a decoder may take, if the budget has it: a base, the parsed tree, and surfaces for groups
  /// and filters. With `leastBytes` an icon is always sharp.
  private static let baseBytes: Int = 96 << 20
  private static let bytesPerTextByte: Int = 100
  private static let mostSurfaces: Int = 24
  private static let leastBytes: Int = 8 << 20

  let size: Size
  let workload: Workload
  let warnings: [String]
  private let text: [UInt8]
  private let textMemory: Reservation?
  private let budget: MemoryBudget
  /// The pixels of the smallest level that has run out of time. No level so large is tried again.
  private let slowArea: Lock<Int> = Lock(.max)

  /// `name` is for errors.
  init(name: String, bytes: [UInt8], budget: MemoryBudget) throws(RequestError) {
    let (text, textMemory) = try SVGText.unpack(bytes, name: name, budget: budget)
    let memory = Self.reserveMemory(for: text, pixels: 0, in: budget)
    defer { withExtendedLifetime(memory) {} }
    let seconds = Self.trialSeconds + Self.secondsPerByte * Double(text.count)
    let reply: DecoderReply
    do {
      let request = DecoderRequest(.measureSVG, seconds: seconds, memoryBytes: memory.bytes)
      reply = try DecoderProcess.run(request, on: text, giving: UInt8.self).reply
    } catch {
      throw error.refusal(of: name, format: Self.format)
    }
    self.text = text
    self.textMemory = textMemory
    self.budget = budget
    size = Size(reply.size.x, reply.size.y)
    workload = reply.seconds > Self.quickSeconds ? .heavy : .image
    warnings = SVGText.omissions(in: text)
  }

  static func trialLevel(of size: Size) -> PixelRect {
    let scale = trialSide / max(size.width, size.height)
    return size.pixels(at: Point(scale, scale))
  }

  /// Where the window reaches outside, it repeats the edge pixels. What is too costly to draw at this scale is enlarged
  /// from half of it, or else from the size of the trial.
  func pixels(in window: PixelRect, scale: Point) -> Bitmap {
    guard !window.isEmpty else { return Bitmap(width: window.width, height: window.height) }
    let level = size.pixels(at: scale)
    let inner = window.nearestPixels(in: level)
    if let sharp = draw(inner, of: level) { return sharp.cropped(to: window.relative(to: inner)) }
    let half = size.pixels(at: scale / 2)
    let trial = Self.trialLevel(of: size)
    let isHalfWorthTrying = half.area > trial.area && half.area <= inner.area
    let coarse = (isHalfWorthTrying ? draw(half, of: half) : nil) ?? draw(trial, of: trial, isKnownToWork: true)
    return coarse?.interpolated(to: level, window: window) ?? Bitmap(width: window.width, height: window.height)
  }

  private func draw(_ window: PixelRect, of level: PixelRect, isKnownToWork: Bool = false) -> Bitmap? {
    guard isKnownToWork || level.area < slowArea.withLock({ $0 }) else { return nil }
    let memory = Self.reserveMemory(for: text, pixels: min(level.area, 4 * window.area), in: budget)
    defer { withExtendedLifetime(memory) {} }
    let request = DecoderRequest(
      .drawSVG, seconds: Self.drawingSeconds + Self.secondsPerByte * Double(text.count),
      memoryBytes: max(memory.bytes, window.byteCount), window: window, of: level)
    do {
      return try DecoderProcess.pixels(for: request, of: text)
    } catch {
      // A zoom asks for many levels of nearly the same size.
      if case .tooSlow = error { slowArea.withLock { $0 = min($0, level.area / 2) } }
      return nil
    }
  }

  /// Takes at most half of what is free, since a file that needs it all is rare, and others must go on meanwhile.
  private static func reserveMemory(for text: [UInt8], pixels: Int, in budget: MemoryBudget) -> Reservation {
    let wanted = baseBytes + bytesPerTextByte * text.count + mostSurfaces * pixels * Bitmap.bytesPerPixel
    return budget.charge(max(min(wanted, (budget.limit - budget.used) / 2), leastBytes))
  }
}

extension Size {
  /// The whole pixels that a vector image of this size is stretched over, to be shown at `scale`.
  public func pixels(at scale: Point) -> PixelRect {
    // cairo's coordinates have 24 bits, and an image may draw far outside itself.
    let longestSide = 0x1p20
    return PixelRect(
      width: Int(nearest: (width * scale.x).clamped(1, longestSide)),
      height: Int(nearest: (height * scale.y).clamped(1, longestSide)))
  }
}
