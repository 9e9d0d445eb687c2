import CTurboJPEG
import Geometry
import Testing
import Wire

@testable import Content

private func jpeg(_ bitmap: Bitmap, orientation: UInt8 = 1) -> [UInt8] {
  let handle = tjInitCompress()
  var (output, size): (UnsafeMutablePointer<UInt8>?, UInt) = (nil, 0)
  defer {
    tjFree(output)
    tjDestroy(handle)
  }
  let bytes = bitmap.pixels.withUnsafeBytes { Array($0) }
  tjCompress2(
    handle, bytes, Int32(bitmap.width), 0, Int32(bitmap.height), TJPF_BGRA.rawValue, &output, &size,
    Int32(TJSAMP_444.rawValue), 100, 0)
  let exif = Array("Exif\0\0MM\0*".utf8) + [0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0]
  return [0xff, 0xd8, 0xff, 0xe1, 0, UInt8(exif.count + 2)] + exif
    + UnsafeBufferPointer(start: output, count: Int(size)).dropFirst(2)
}

private func picture(_ bytes: [UInt8], limit: Int = 1 << 30) throws(RequestError) -> Picture {
  try Picture(name: "p.img", bytes: bytes, pixelLimit: limit)
}

private func grey(_ level: Int) -> UInt32 { 0xff00_0000 | UInt32(level) * 0x010101 }

@Suite struct PictureTests {
  let noise: Bitmap = Bitmap(width: 31, height: 17) { x, y in
    UInt32(truncatingIfNeeded: (x + 31 * y) * 2_654_435_761) | 0xff00_0000
  }

  @Test func aPNGComesBackExactly() throws {
    let read = try picture(noise.encodedAsPNG())
    #expect(read.size == Size(31, 17) && read.isOpaque && read.whole() == noise)
  }

  @Test func windowsRepeatTheEdges() throws {
    let read = try picture(noise.encodedAsPNG())
    for window in [
      PixelRect(x: -2, y: -1, width: 40, height: 20), PixelRect(x: 50, y: 3, width: 2, height: 2),
      PixelRect(x: -9, y: 30, width: 2, height: 2),
    ] {
      let expected = Bitmap(width: window.width, height: window.height) {
        noise[min(max($0 + window.minX, 0), 30), min(max($1 + window.minY, 0), 16)]
      }
      #expect(read.rasterize(scale: Point(1, 1), pixels: window) == expected)
    }
  }

  @Test func levelsAverageAreasAlongEachAxis() throws {
    let read = try picture(Bitmap(width: 3, height: 2, pixels: [0, 90, 240, 30, 30, 30].map(grey)).encodedAsPNG())
    #expect(
      read.rasterize(scale: Point(0.5, 1), pixels: PixelRect(width: 2, height: 2)).pixels
        == [30, 190, 30, 30].map(grey))
    #expect(
      read.rasterize(scale: Point(1, 0.5), pixels: PixelRect(width: 3, height: 1)).pixels == [15, 60, 135].map(grey))
    #expect(read.whole(scale: 1.0 / 1024).pixels == [grey(70)])
  }

  @Test(arguments: [(2, 1), (1, 4), (16, 16), (32, 16)])
  func aLevelOfWholeBlocksHasTheMeanOfEachChannel(across: Int, down: Int) throws {
    let image = Bitmap(width: 64, height: 32) { x, y in
      UInt32(truncatingIfNeeded: (x + 64 * y) * 2_654_435_761) | 0xff00_00f0
    }
    let pixels = PixelRect(width: 64 / across, height: 32 / down)
    let level = try picture(image.encodedAsPNG())
      .rasterize(scale: Point(1 / Double(across), 1 / Double(down)), pixels: pixels)
    for (index, pixel) in level.pixels.enumerated() {
      let first = index / pixels.width * down * 64 + index % pixels.width * across
      let block = (0..<across * down).map { image.pixels[first + $0 / across * 64 + $0 % across] }
      for shift: UInt32 in [0, 8, 16, 24] {
        let mean = Double(block.reduce(0) { $0 + $1 >> shift & 0xff }) / Double(block.count)
        #expect(abs(Double(pixel >> shift & 0xff) - mean) <= 0.5)
      }
    }
  }

  /// The corners of the stored image, in reading order, are 0 to 3.
  @Test(
    arguments: zip(
      1...8 as ClosedRange<UInt8>,
      [[0, 1, 2], [1, 0, 3], [3, 2, 1], [2, 3, 0], [0, 2, 1], [2, 0, 3], [3, 1, 2], [1, 3, 0]]))
  func everyOrientationIsTurnedUpright(code: UInt8, corners: [Int]) throws {
    let shown = try picture(
      jpeg(Bitmap(width: 32, height: 16) { grey(($0 / 16 + $1 / 8 * 2) * 80) }, orientation: code)
    ).whole()
    #expect(shown.width == (code < 5 ? 32 : 16))
    #expect([shown[0, 0], shown[shown.width - 1, 0], shown[0, shown.height - 1]] == corners.map { grey($0 * 80) })
  }

  @Test func aJPEGDecodedSmallCoversTheImageExactly() throws {
    let bytes = jpeg(Bitmap(width: 51, height: 9) { x, _ in grey(x * 5) })
    let small = try JPEGDecoder.decode(bytes, header: JPEGDecoder.header(of: bytes), shift: 2)
    let slope: Double = 51.0 / 13 * 5
    let ramp = Bitmap(width: 13, height: 3) { x, _ in grey(Int(slope * (Double(x) + 0.5) - 2.0)) }
    #expect(small.width == 13 && small.height == 3 && small.difference(from: ramp) <= 3)
  }

  @Test func premultiplyingRoundsEveryChannel() {
    for alpha in stride(from: UInt32(0), through: 255, by: 5) {
      #expect(
        (0...255 as ClosedRange<UInt32>).allSatisfy {
          (alpha << 24 | $0 * 0x010101).premultiplied == alpha << 24 | ($0 * alpha + 127) / 255 * 0x010101
        })
    }
  }

  @Test func everyTruncationIsRefusedByName() {
    for bytes in [noise.encodedAsPNG(), jpeg(noise)] {
      for length in stride(from: 12, to: bytes.count, by: 7) {
        let message = #expect(throws: RequestError.self) { try picture(Array(bytes.prefix(length))) }?.message ?? ""
        #expect(message.contains("\"p.img\"") && message.contains("truncated"), "\(length): \(message)")
      }
    }
  }

  @Test func damageGivesAPictureOrAnErrorButNeverATrap() {
    var refused = 0
    for bytes in [noise.encodedAsPNG(), jpeg(noise, orientation: 6)] {
      for index in 0..<400 {
        var damaged = bytes
        damaged[index] = UInt8(truncatingIfNeeded: index * 151)
        if (try? picture(damaged, limit: 10_000))?.whole(scale: 0.5) == nil { refused += 1 }
      }
    }
    #expect(refused > 400)
  }

  @Test func theLimitIsCheckedBeforeDecoding() {
    let error = #expect(throws: RequestError.self) { try picture(Array(noise.encodedAsPNG().prefix(60)), limit: 500) }
    #expect(error?.code == -32001 && error?.message.contains("31x17") == true)
  }

  @Test func theCacheDropsWhatWasUsedLongestAgo() {
    var cache = RecentCache<Int, Int>(mostEntries: 3, budget: 10)
    for key in 1...3 { cache.insert(key, for: key, cost: 3) }
    _ = cache.value(for: 1)
    cache.insert(4, for: 4, cost: 7)
    #expect((1...4).compactMap { cache.value(for: $0) } == [1, 4] && cache.cost == 10)
  }

  @Test func theCacheKeepsItsOrderAfterARemoval() {
    var cache = RecentCache<Int, Int>(mostEntries: 3, budget: 10)
    for key in 1...3 { cache.insert(key, for: key, cost: 1) }
    cache.remove(2)
    for key in 4...5 { cache.insert(key, for: key, cost: 1) }
    #expect((1...5).compactMap { cache.value(for: $0) } == [3, 4, 5] && cache.cost == 3)
  }
}
