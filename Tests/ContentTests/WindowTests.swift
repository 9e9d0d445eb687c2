import CJPEG
import Geometry
import Memory
import Testing

@testable import Content

private let photo: Bitmap = .noise(width: 203, height: 141)
private let translucent: Bitmap = .noise(width: 203, height: 141, isOpaque: false)
private let files: [String: [UInt8]] = [
  "4:2:0": Encode.jpeg(photo),
  "4:2:2": Encode.jpeg(photo, sampling: .init(across: 2, down: 1)),
  "4:4:0": Encode.jpeg(photo, sampling: .init(across: 1, down: 2)),
  "4:1:0": Encode.jpeg(photo, sampling: .init(across: 4, down: 2)),
  "1x4": Encode.jpeg(photo, sampling: .init(across: 1, down: 4)),
  "2x4": Encode.jpeg(photo, sampling: .init(across: 2, down: 4)),
  "grey": Encode.jpeg(photo, space: JCS_GRAYSCALE),
  "YCCK": Encode.jpeg(photo, space: JCS_YCCK),
  "progressive": Encode.jpeg(photo, isProgressive: true),
  "progressive 1x4": Encode.jpeg(photo, sampling: .init(across: 1, down: 4), isProgressive: true),
  "PNG": Encode.png(translucent, isInterlaced: false),
  "interlaced": Encode.png(translucent, isInterlaced: true),
  "lossy": Encode.webP(photo, isLossless: false),
  "lossy with alpha": Encode.webP(translucent, isLossless: false),
  "lossless": Encode.webP(translucent, isLossless: true),
]
private let levels: [MipLevel] = [(0, 0), (1, 1), (2, 2), (3, 3), (4, 4), (0, 2), (2, 1)].map(MipLevel.init)

/// Tiles of an odd size with a margin, as the renderer cuts them.
private func tiles(of bounds: PixelRect, side: Int) -> [PixelRect] {
  stride(from: 0, to: bounds.height, by: side).flatMap { y in
    stride(from: 0, to: bounds.width, by: side).map { PixelRect(x: $0, y: y, width: side, height: side).outset(by: 2) }
  }
}

@Suite struct WindowTests {
  @Test(arguments: files.keys.sorted())
  func aWindowHasThePixelsOfTheWholeLevel(name: String) throws {
    let file = try ImageFile(name: name, bytes: files[name]!)
    for level in levels {
      let bounds = level.bounds(of: file.bounds)
      let whole = try file.decode(level, window: bounds)
      for tile in tiles(of: bounds, side: bounds.width / 4 + 1).map({ $0.intersection(bounds) }) {
        #expect(try file.decode(level, window: tile) == whole.cropped(to: tile), "\(level) \(tile)")
      }
    }
  }

  @Test(arguments: ["4:2:0", "1x4", "progressive"])
  func aJPEGWindowMayStartInAnyRow(name: String) throws {
    let file = try ImageFile(name: name, bytes: files[name]!)
    let whole = try file.decode(MipLevel(shift: 0))
    for y in 0..<whole.height {
      let window = PixelRect(x: y, y: y, width: 3, height: 35).intersection(whole.bounds)
      #expect(try file.decode(MipLevel(shift: 0), window: window) == whole.cropped(to: window), "\(y)")
    }
  }

  @Test(arguments: [(1, 1), (2, 9), (9, 2), (33, 20)])
  func anInterlacedFileEqualsAPlainOne(width: Int, height: Int) throws {
    let image = Bitmap.noise(width: width, height: height)
    #expect(try ImageFile(name: "", bytes: Encode.png(image, isInterlaced: true)).decode(MipLevel(shift: 0)) == image)
  }

  @Test(arguments: ["lossy with alpha", "lossless"])
  func stripsOfAWebPJoin(name: String) throws {
    let file = try ImageFile(name: name, bytes: files[name]!)
    let level = MipLevel(shift: 1)
    let bounds = level.bounds(of: file.bounds)
    let inStrips = try WebPDecoder.decode(
      file.bytes, header: file.header, level: level, window: bounds, stripPixels: 7 * file.header.width)
    #expect(try inStrips == file.decode(MipLevel(shift: 0)).shrunk(to: bounds))
  }

  @Test(arguments: 1...8 as ClosedRange<UInt8>, [false, true])
  func tilesAreUpright(orientation: UInt8, isProgressive: Bool) throws {
    let bytes = Encode.jpeg(photo, isProgressive: isProgressive, orientation: orientation)
    let file = try ImageFile(name: "", bytes: bytes)
    let budget = MemoryBudget()
    let picture = try Picture(
      name: "", bytes: bytes, pixelLimit: .max, cache: LevelCache(budget: budget),
      sizes: .init(preview: 500, band: 3000))
    let usedAtRest = budget.used
    for level in [MipLevel(shift: 0), MipLevel(shift: 1), MipLevel(shiftX: 0, shiftY: 2)] {
      let whole = try file.decode(level)
      let scale = Point(1 / Double(1 << level.shiftX), 1 / Double(1 << level.shiftY))
      for tile in tiles(of: whole.bounds, side: 33) {
        #expect(picture.rasterize(scale: scale, pixels: tile) == whole.cropped(to: tile), "\(level) \(tile)")
        #expect(budget.used - usedAtRest <= 3000 * 4)
      }
    }
  }
}
