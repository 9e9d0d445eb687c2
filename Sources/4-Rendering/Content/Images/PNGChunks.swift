/// The chunks of a PNG file, up to the first that is cut off. Their checksums are not looked at.
struct PNGChunks: Sequence, IteratorProtocol {
  struct Chunk {
    /// With its length, its type and its checksum.
    let whole: ArraySlice<UInt8>

    var contents: ArraySlice<UInt8> { whole.dropFirst(2 * fieldSize).dropLast(fieldSize) }

    func isNamed(_ type: String) -> Bool { whole.has(type, at: fieldSize) }
  }

  static let signatureSize: Int = 8
  static let fieldSize: Int = 4
  /// `gAMA` and `cHRM` hold their numbers multiplied by this.
  private static let fixedPointOne: Double = 100_000
  /// Programs write a gamma of 2.2 when they mean sRGB.
  private static let sRGBGammas: ClosedRange<Double> = 2.15...2.25
  private static let usableGammas: ClosedRange<Double> = 0.1...10

  private var unread: ArraySlice<UInt8>

  init(_ bytes: [UInt8]) {
    unread = bytes.dropFirst(Self.signatureSize)
  }

  /// `part` of a file starts with a chunk.
  init(in part: ArraySlice<UInt8>) {
    unread = part
  }

  mutating func next() -> Chunk? {
    guard let length = unread.number(at: 0, size: Self.fieldSize), case let size = length + 3 * Self.fieldSize,
      size <= unread.count
    else { return nil }
    defer { unread = unread.dropFirst(size) }
    return Chunk(whole: unread.prefix(size))
  }

  /// The contents of a chunk that comes before the pixels.
  func leading(_ type: String) -> ArraySlice<UInt8>? {
    first { $0.isNamed(type) || $0.isNamed("IDAT") }.flatMap { $0.isNamed(type) ? $0.contents : nil }
  }

  /// The chunks are tried in the order that the standard gives them.
  var colorSpace: ColorSpace? {
    if let codes = leading("cICP"), let primaries = codes.first, let transfer = codes.dropFirst().first {
      return ColorSpace(primariesCode: Int(primaries), transferCode: Int(transfer))
    }
    // The profile follows its name, a zero and the number of the compression method.
    let profile = leading("iCCP")?.drop { $0 != 0 }.dropFirst(2).inflated(limit: ColorSpace.mostProfileBytes)
    if let profile, profile.isComplete { return .profile(profile.bytes) }
    return leading("sRGB") == nil ? .rgb(primaries ?? .sRGB, curve ?? .sRGB) : nil
  }

  private var primaries: ColorSpace.Primaries? {
    guard let points = leading("cHRM").map(Self.fractions), points.count == 8, !points.contains(0) else { return nil }
    func point(_ index: Int) -> SIMD2<Double> { SIMD2(points[2 * index], points[2 * index + 1]) }
    return ColorSpace.Primaries(red: point(1), green: point(2), blue: point(3), white: point(0))
  }

  private var curve: ColorSpace.Curve? {
    guard let inverse = leading("gAMA").map(Self.fractions)?.first, case let gamma = 1 / inverse else { return nil }
    return Self.usableGammas.contains(gamma) && !Self.sRGBGammas.contains(gamma) ? .power(gamma) : nil
  }

  private static func fractions(in contents: ArraySlice<UInt8>) -> [Double] {
    (0..<8).compactMap { contents.number(at: $0 * fieldSize, size: fieldSize) }.map { Double($0) / fixedPointOne }
  }
}
