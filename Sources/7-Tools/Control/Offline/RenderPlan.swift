import Wire

extension Option {
  static let renderFile: Option = .outputFile("NAME.png, NAME.webp, or numbered frames such as frame-%04d.png")
  static let size: Option = Option("size", "WxH", "in pixels (default: the scene's designSize, else 1280x720)")
  static let time: Option = Option("time", "SECONDS", letter: "t", "the moment to draw, or to start at (default: 0)")
  static let length: Option = Option("duration", "SECONDS", letter: "d", "the length of the animation")
  static let date: Option = Option("date", "DATE", "what the wall clock reads at time 0 (default: now)")
  static let fps: Option = Option("fps", "N", "frames a second (default: 30)")
  static let quality: Option = Option("quality", "N", "of a WebP, from 0 to 100, which is lossless (default: 85)")
}

/// What `render` has been asked for.
struct RenderPlan {
  enum Format: Equatable {
    case png
    case webp(quality: Double)
    case numbered(prefix: String, digits: Int, suffix: String)
  }

  private static let defaultSize: (width: Int, height: Int) = (1280, 720)
  private static let defaultQuality: Double = 85
  private static let defaultFPS: Double = 30
  private static let fpsRange: ClosedRange<Double> = 0.01...1000
  private static let startRange: ClosedRange<Double> = 0...1e9
  private static let durationRange: ClosedRange<Double> = 0...24 * 60 * 60
  private static let usableDesignSides: ClosedRange<Double> = 1...8192

  let path: String
  let format: Format
  let start: Double
  let fps: Double
  let frameCount: Int
  let size: (width: Int, height: Int)

  init(_ invocation: Invocation, designSize: JSON?) throws {
    guard let path = invocation[.renderFile] else { throw Failure.usage("say where to save it: -o NAME.png") }
    self.path = path
    let quality = try invocation.number(.quality, in: 0...WebPMovie.losslessQuality) ?? Self.defaultQuality
    format = try Self.format(of: path, quality: quality)
    start = try invocation.number(.time, in: Self.startRange) ?? 0
    fps = try invocation.number(.fps, in: Self.fpsRange) ?? Self.defaultFPS
    let duration = try invocation.number(.length, in: Self.durationRange)
    frameCount = max(1, Int(((duration ?? 0) * fps).rounded()))
    size = try invocation[.size].map(Self.size) ?? Self.size(fitting: designSize)
    if format == .png, duration != nil {
      throw Failure.usage("a PNG holds one frame; with --duration, save to NAME.webp or frame-%04d.png")
    }
  }

  func path(ofFrame index: Int) -> String {
    guard case .numbered(let prefix, let digits, let suffix) = format else { return path }
    return prefix + String(repeating: "0", count: max(digits - String(index).count, 0)) + String(index) + suffix
  }

  private static func format(of path: String, quality: Double) throws -> Format {
    if path.fileExtension == "webp" { return .webp(quality: quality) }
    guard path.fileExtension == "png" || path == "-" else {
      throw Failure.usage("cannot tell what to save as \(path.quoted); end it in .png or .webp")
    }
    guard let percent = path.lastIndex(of: "%") else { return .png }
    let digits = path[percent...].dropFirst().prefix(while: \.isNumber)
    let rest = path[digits.endIndex...]
    guard rest.hasPrefix("d"), digits.count <= 2 else { return .png }
    return .numbered(prefix: String(path[..<percent]), digits: Int(digits) ?? 0, suffix: String(rest.dropFirst()))
  }

  private static func size(_ text: String) throws -> (width: Int, height: Int) {
    let sides = text.lowercased().split(separator: "x", omittingEmptySubsequences: false).map { Int($0) ?? 0 }
    guard sides.count == 2, sides.allSatisfy({ $0 > 0 }) else {
      throw Failure.usage("--size: expected WIDTHxHEIGHT, such as 800x480, but got \(text.quoted)")
    }
    return (sides[0], sides[1])
  }

  /// An unusable design size gives the default here. If it is invalid, the daemon reports that.
  private static func size(fitting designSize: JSON?) -> (width: Int, height: Int) {
    let sides = designSize?.array?.compactMap(\.number).filter(usableDesignSides.contains) ?? []
    return sides.count == 2 ? (Int(sides[0].rounded()), Int(sides[1].rounded())) : defaultSize
  }
}
