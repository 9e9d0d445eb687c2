import Geometry
import Layers
import Memory
import Wire

/// Why a Lottie file cannot be used. It completes "cannot use NAME: …".
public struct LottieError: Error, Equatable {
  public let cause: String

  public init(_ cause: String) { self.cause = cause }
}

/// Bounds the time and the memory that one file may take. A few bytes of it can ask for any amount of both.
final class ImportBudget {
  /// Reading so much of a file, or mixing so many numbers, counts as a step.
  static let bytesPerStep: Int = 200
  static let numbersPerStep: Int = 6
  /// A step takes about a tenth of a microsecond.
  private static let mostSteps: Int = 25_000_000
  private static let mostLayers: Int = 30_000
  static let mostSegmentsPerPath: Int = 50_000
  private static let stepsPerLayer: Int = 50
  /// Memory is booked in blocks of this size.
  private static let blockBytes: Int = 16 << 10

  let memory: Reservation = MemoryBudget.shared.charge()
  private let subject: String
  private var steps: Int = 0
  private var layers: Int = 0
  private var layersRead: Int = 0
  private var bytes: Int = 0

  init(name: String) { subject = "the animation \(name.quoted)" }

  /// False once there are no steps left. The work may then be left undone, since `check` will refuse the file.
  @discardableResult func spend(_ count: Int) -> Bool {
    steps += min(count, Self.mostSteps + 1)
    return steps <= Self.mostSteps
  }

  /// The same for making a path of so many segments, which also must not be too large.
  func spend(segments count: Int) -> Bool { spend(count <= Self.mostSegmentsPerPath ? count : .max) }

  func check() throws {
    guard steps > Self.mostSteps else { return }
    throw LottieError("it is too complex: its shapes and keyframes would take too long to work out")
  }

  /// For each use of a layer of the file, also one that draws nothing.
  func readLayer() throws {
    layersRead += 1
    guard layersRead <= Self.mostLayers else { throw LottieError("it uses more than \(Self.mostLayers) layers") }
    spend(Self.stepsPerLayer)
    try check()
  }

  func addLayer() throws {
    layers += 1
    guard layers <= Self.mostLayers else { throw LottieError("it makes more than \(Self.mostLayers) layers") }
    spend(Self.stepsPerLayer)
    try reserve(Footprint.layer)
  }

  func reserve(for value: Value) throws {
    let segments = value.outline?.path.segments.count ?? 0
    try reserve(Footprint.keyframe + value.footprint + segments * MemoryLayout<Path.Segment>.stride)
  }

  func reserve(_ more: Int) throws {
    try check()
    bytes += more
    if bytes > memory.bytes { try memory.resize(to: bytes + Self.blockBytes, .lasting, for: subject) }
  }
}
