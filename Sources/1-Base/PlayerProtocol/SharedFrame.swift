import Platform
import Wire

/// A decoded picture, in memory that both processes can read.
public struct SharedFrame: Sendable {
  /// `bgra` is premultiplied.
  public enum Format: String, CaseIterable, Sendable { case i420, nv12, bgrx, bgra }
  public enum Matrix: String, CaseIterable, Sendable { case bt601, bt709, bt2020 }

  public struct Plane: Sendable {
    /// A memfd that is sealed against shrinking, or a linear dma-buf.
    public let memory: FileDescriptor
    public let offset: Int
    public let stride: Int

    public init(memory: FileDescriptor, offset: Int, stride: Int) {
      self.memory = memory
      self.offset = offset
      self.stride = stride
    }
  }

  public static let pixelAspects: ClosedRange<Double> = 1.0 / 16...16
  private static let sizes: ClosedRange<Int> = 0...Int(Int32.max)

  /// For `PlayerRequest.release`.
  public var number: Int = 0
  /// When it is shown, and when the next one is expected.
  public var time: Double = 0
  public var endTime: Double = 0
  public var format: Format
  public var width: Int
  public var height: Int
  public var planes: [Plane]
  public var isDMABuf: Bool = false
  public var matrix: Matrix = .bt709
  public var isFullRange: Bool = false
  /// The width of a pixel, in units of its height.
  public var pixelAspect: Double = 1
  /// To be upright, it is first mirrored from left to right, and then turned clockwise.
  public var isMirrored: Bool = false
  public var quarterTurns: Int = 0

  public init(format: Format, width: Int, height: Int, planes: [Plane]) {
    self.format = format
    self.width = width
    self.height = height
    self.planes = planes
  }

  var fields: JSONObject {
    [
      "number": JSON(number), "time": .number(time), "end": .number(endTime), "format": .string(format.rawValue),
      "width": JSON(width), "height": JSON(height), "offsets": .array(planes.map { JSON($0.offset) }),
      "strides": .array(planes.map { JSON($0.stride) }), "dmabuf": .bool(isDMABuf), "matrix": .string(matrix.rawValue),
      "fullRange": .bool(isFullRange), "pixelAspect": .number(pixelAspect), "mirrored": .bool(isMirrored),
      "turns": JSON(quarterTurns),
    ]
  }

  /// Checks the range of each number. Whether the planes fit their memory is for the receiver to check.
  init(_ packet: Packet) throws {
    let offsets = try packet["offsets"].asList { try $0.asInteger(in: Self.sizes) }
    let strides = try packet["strides"].asList { try $0.asInteger(in: Self.sizes) }
    guard offsets.count == packet.descriptors.count, strides.count == offsets.count else {
      throw RequestError(.invalidValue, "each plane of a frame needs a descriptor, an offset and a stride")
    }
    planes = offsets.indices.map { Plane(memory: packet.descriptors[$0], offset: offsets[$0], stride: strides[$0]) }
    number = try packet["number"].asInteger(in: Packet.counts)
    time = try packet["time"].asNumber(in: 0...PlayerRequest.latestTime)
    endTime = try packet["end"].asNumber(in: time...PlayerRequest.latestTime)
    format = try packet["format"].asChoice("format")
    width = try packet["width"].asInteger(in: Self.sizes)
    height = try packet["height"].asInteger(in: Self.sizes)
    isDMABuf = try packet["dmabuf"].asBool()
    matrix = try packet["matrix"].asChoice("matrix")
    isFullRange = try packet["fullRange"].asBool()
    pixelAspect = try packet["pixelAspect"].asNumber(in: Self.pixelAspects)
    isMirrored = try packet["mirrored"].asBool()
    quarterTurns = try packet["turns"].asInteger(in: 0...3)
  }
}
