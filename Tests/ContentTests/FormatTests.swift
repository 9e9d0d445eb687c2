import CJPEG
import Content
import Testing
import Wire

private func picture(_ bytes: [UInt8]) throws(RequestError) -> Picture {
  try Picture(name: "p", bytes: bytes, pixelLimit: 1 << 30)
}

private func refusal(_ bytes: [UInt8]) -> String {
  #expect(throws: RequestError.self) { try picture(bytes) }?.message ?? ""
}

/// The offsets of a marker in a JPEG.
private func offsets(of marker: UInt8, in file: [UInt8]) -> [Int] {
  file.indices.dropLast().filter { file[$0] == 0xff && file[$0 + 1] == marker }
}

@Suite struct JPEGTests {
  let ramps: Bitmap = .ramps(width: 150, height: 130)
  let trailers: [[UInt8]] = [[], [0xff], Array("\0\0Panorama".utf8) + (0...255), [0xff, 0xda, 0, 1, 0xff, 0xc0, 7]]

  @Test(arguments: [false, true])
  func theEndMarkerIsNotNeeded(isProgressive: Bool) throws {
    let file = Encode.jpeg(ramps, isProgressive: isProgressive)
    let expected = try picture(file).whole()
    for trailer in trailers { #expect(try picture(file.dropLast(2) + trailer).whole() == expected) }
  }

  @Test(arguments: [false, true], [0, 3] as [UInt32])
  func aFileThatLacksPixelsIsTruncated(isProgressive: Bool, restartInterval: UInt32) {
    let file = Encode.jpeg(ramps, isProgressive: isProgressive) { $0.pointee.restart_interval = restartInterval }
    let scans = offsets(of: 0xda, in: file)
    for length in Array(stride(from: 3, to: file.count - 3, by: 41)) + scans + offsets(of: 0xd1, in: file) {
      #expect(refusal(Array(file.prefix(length))).contains("truncated"), "\(length)")
    }
    #expect(refusal(file.dropLast(12) + [0xff, 0xd9]).contains("truncated"))
  }

  @Test func aProgressionMayStopAtItsEndMarker() throws {
    let file = Encode.jpeg(ramps, isProgressive: true)
    let lastScan = try #require(offsets(of: 0xda, in: file).last)
    #expect(try picture(file.prefix(lastScan) + [0xff, 0xd9]).whole().difference(from: ramps) < 12)
  }

  @Test(arguments: [(1, 4), (4, 2), (2, 4), (4, 1), (3, 1), (1, 2)] as [(Int32, Int32)], [false, true])
  func anySamplingIsRead(factors: (across: Int32, down: Int32), isProgressive: Bool) throws {
    let file = Encode.jpeg(
      ramps, sampling: .init(across: factors.across, down: factors.down), isProgressive: isProgressive)
    #expect(try picture(file).whole().difference(from: ramps) < 12)
  }

  @Test func subsampledInksAreRead() throws {
    for space in [JCS_CMYK, JCS_YCCK] {
      #expect(try picture(Encode.jpeg(ramps, space: space)).whole().difference(from: ramps) < 12)
    }
  }

  @Test func scansWithoutEndAreRefused() throws {
    // A scan of DC coefficients at full precision may be repeated, and never completes the image.
    var file = Encode.jpeg(ramps, isProgressive: true)
    let scans = offsets(of: 0xda, in: file)
    let firstScanEnd = try #require(offsets(of: 0xc4, in: file).first { $0 > scans[0] })
    // The last byte of the scan's header, with Ah and Al.
    file[scans[0] + 13] = 0
    let repeated = repeatElement(file[scans[0]..<firstScanEnd], count: 600).joined()
    #expect(refusal(file.prefix(scans[0]) + repeated + [0xff, 0xd9]).contains("too many progressive scans"))
  }

  @Test(
    arguments: [(1, 0xc3, "lossless JPEG"), (1, 0xc5, "hierarchical JPEG"), (4, 12, "12-bit JPEG")]
      as [(Int, UInt8, String)])
  func aVariantThatCannotBeReadIsNamed(offset: Int, value: UInt8, name: String) {
    var file = Encode.jpeg(ramps)
    file[offsets(of: 0xc0, in: file)[0] + offset] = value
    #expect(refusal(file).contains(name))
  }
}

@Suite struct RefusalTests {
  @Test(arguments: [
    ("II*\0\u{8}", "TIFF"), ("MM\0*", "TIFF"), ("8BPS\0\u{1}", "Photoshop"),
    ("\0\0\0\u{c}JXL \r\n", "JPEG XL"), ("%PDF-1.7", "PDF"), ("\0\0\u{1}\0\u{1}\0", "ICO"),
    ("<!DOCTYPE html><svg/>", "HTML"), ("BMW not found", "but text"),
  ])
  func theFormatThatWasFoundIsNamed(start: String, name: String) {
    let bytes = Array(start.utf8)
    let asUpload = #expect(throws: RequestError.self) { try Asset(name: "a", bytes: bytes, pixelLimit: 1) }
    for message in [refusal(bytes), asUpload?.message ?? ""] {
      #expect(message.contains(name) && message.contains("PNG, JPEG or WebP"), "\(message)")
    }
  }

  @Test func aVideoIsNamedWhereAnImageIsWanted() {
    #expect(refusal(Array("\0\0\0\u{10}ftypisom\0\0\0\0".utf8)).contains("MP4"))
  }

  @Test func damageIsDescribedWithoutTheLibrarysWords() {
    var file = Encode.png(.noise(width: 20, height: 20), isInterlaced: false)
    file[file.count / 2] ^= 0xff
    #expect(refusal(file) == "cannot use \"p\": it is not a readable PNG file: its pixel data is damaged")
  }
}
