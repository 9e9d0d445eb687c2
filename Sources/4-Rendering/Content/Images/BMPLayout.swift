/// What the headers of a BMP file say about its pixels.
struct BMPLayout {
  /// The bits of a sample that hold one channel.
  struct Channel {
    let mask: UInt32

    /// From 0 to 255. Nil if the file lacks the channel.
    func value(in sample: UInt32) -> UInt32? {
      guard mask != 0 else { return nil }
      let largest = UInt64(mask >> mask.trailingZeroBitCount)
      let value = UInt64((sample & mask) >> mask.trailingZeroBitCount)
      return UInt32(largest == 255 ? value : (value * 255 + largest / 2) / largest)
    }
  }

  private enum Compression: Int {
    case none = 0
    case runsOf8Bits, runsOf4Bits, masks
    case masksWithAlpha = 6
  }

  /// From the start of the file.
  private enum Offset {
    static let pixelStart: Int = 10
    static let header: Int = 14
    static let width: Int = 18
    static let height: Int = 22
    static let bitsPerPixel: Int = 28
    static let compression: Int = 30
    static let masks: Int = 54
    static let colorSpaceType: Int = 70
    static let profileStart: Int = 126
    static let profileSize: Int = 130
    /// In the header of OS/2 1.x, whose sizes have 16 bits.
    static let oldHeight: Int = 20
    static let oldBitsPerPixel: Int = 24
  }

  private static let oldHeaderSize: Int = 12
  private static let smallestHeaderWithAlpha: Int = 56
  private static let headerSizes: Set<Int> = [oldHeaderSize, 40, 52, smallestHeaderWithAlpha, 64, 108, 124]
  /// Keeps the products of sizes in range. `Picture` has the real limit.
  private static let sides: ClosedRange<Int> = 1...1 << 24

  let width: Int
  let height: Int
  let isTopDown: Bool
  let bitsPerPixel: Int
  /// Whether it is run-length encoded.
  let isEncoded: Bool
  let pixelData: ArraySlice<UInt8>
  let profile: ArraySlice<UInt8>?
  var alpha: Channel
  private let red: Channel
  private let green: Channel
  private let blue: Channel
  /// Has every index, or none if the samples are colours.
  private let palette: [UInt32]

  /// Two letters could begin a text, but the size of the header that follows them could not.
  static func recognizes(_ bytes: [UInt8]) -> Bool {
    bytes.has("BM", at: 0) && headerSizes.contains(bytes.number(at: Offset.header, size: 4, isBigEndian: false) ?? 0)
  }

  init(_ bytes: [UInt8]) throws(DecodingFailure) {
    func field(_ offset: Int, size: Int = 4) -> Int { bytes.number(at: offset, size: size, isBigEndian: false) ?? 0 }
    let headerSize = field(Offset.header)
    guard Offset.header + headerSize <= bytes.count else { throw .truncated }
    let isOld = headerSize == Self.oldHeaderSize
    let signedHeight = isOld ? field(Offset.oldHeight, size: 2) : Int(Int32(truncatingIfNeeded: field(Offset.height)))
    width = field(Offset.width, size: isOld ? 2 : 4)
    height = abs(signedHeight)
    isTopDown = signedHeight < 0
    bitsPerPixel = field(isOld ? Offset.oldBitsPerPixel : Offset.bitsPerPixel, size: 2)
    guard Self.sides.contains(width), Self.sides.contains(height) else { throw .damagedHeader }

    let compression = isOld ? Compression.none : Compression(rawValue: field(Offset.compression))
    var masks: [UInt32] = [0xff0000, 0xff00, 0xff, 0]
    switch (compression, bitsPerPixel) {
    case (.none?, 16): masks = [0x7c00, 0x3e0, 0x1f, 0]
    case (.none?, 1), (.none?, 2), (.none?, 4), (.none?, 8), (.none?, 24), (.none?, 32): break
    case (.runsOf8Bits, 8), (.runsOf4Bits, 4): break
    case (.masks, 16), (.masks, 32), (.masksWithAlpha, 16), (.masksWithAlpha, 32):
      let hasAlpha = compression == .masksWithAlpha || headerSize >= Self.smallestHeaderWithAlpha
      masks = (0..<4).map { $0 < 3 || hasAlpha ? UInt32(field(Offset.masks + 4 * $0)) : 0 }
    default: throw .unreadable("its kind of compression is not supported at \(bitsPerPixel) bits a pixel")
    }
    red = Channel(mask: masks[0])
    green = Channel(mask: masks[1])
    blue = Channel(mask: masks[2])
    alpha = Channel(mask: masks[3])
    isEncoded = compression == .runsOf8Bits || compression == .runsOf4Bits

    let entrySize = isOld ? 3 : 4
    palette = (0..<(bitsPerPixel <= UInt8.bitWidth ? 1 << bitsPerPixel : 0)).map {
      UInt32(field(Offset.header + headerSize + entrySize * $0, size: 3)) | Bitmap.alphaMask
    }
    pixelData = bytes.dropFirst(field(Offset.pixelStart))
    let hasProfile = Offset.header + headerSize > Offset.profileSize && bytes.has("DEBM", at: Offset.colorSpaceType)
    let profileSize = min(field(Offset.profileSize), ColorSpace.mostProfileBytes)
    profile = hasProfile ? bytes.dropFirst(Offset.header + field(Offset.profileStart)).prefix(profileSize) : nil

    let lastRowBytes = (width * bitsPerPixel).reduced(by: 3)
    guard isEncoded || (height - 1) * rowBytes + lastRowBytes <= pixelData.count else { throw .truncated }
  }

  /// Rows are padded to 32 bits.
  var rowBytes: Int { 4 * (width * bitsPerPixel).reduced(by: 5) }

  /// Premultiplied.
  func pixel(for sample: UInt32) -> UInt32 {
    guard palette.isEmpty else { return palette[Int(sample)] }
    return UInt32(
      red: red.value(in: sample) ?? 0, green: green.value(in: sample) ?? 0, blue: blue.value(in: sample) ?? 0,
      alpha: alpha.value(in: sample) ?? 255
    ).premultiplied
  }
}
