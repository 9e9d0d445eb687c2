/// How stored pixels must be turned to be upright: one of the eight orientations of EXIF.
struct Orientation: Sendable {
  static let upright: Orientation = Orientation(code: 1)

  private let code: Int

  /// Whether stored rows are upright columns.
  var swapsAxes: Bool { code >= 5 }

  func apply(to stored: Bitmap) -> Bitmap {
    guard code != 1 else { return stored }
    let (mirrorsColumns, mirrorsRows) = ([2, 3, 7, 8].contains(code), [3, 4, 6, 7].contains(code))
    let first = (mirrorsColumns ? stored.width - 1 : 0) + (mirrorsRows ? stored.pixels.count - stored.width : 0)
    let (nextColumn, nextRow) = (mirrorsColumns ? -1 : 1, mirrorsRows ? -stored.width : stored.width)
    let (width, height) = swapsAxes ? (stored.height, stored.width) : (stored.width, stored.height)
    let (right, down) = swapsAxes ? (nextRow, nextColumn) : (nextColumn, nextRow)
    let pixels = [UInt32](unsafeUninitializedCapacity: stored.pixels.count) { pixels, count in
      // In narrow strips, so that reading down columns stays in the processor's cache.
      for left in stride(from: 0, to: width, by: 64) {
        for y in 0..<height {
          for x in left..<min(left + 64, width) { pixels[y * width + x] = stored.pixels[first + x * right + y * down] }
        }
      }
      count = stored.pixels.count
    }
    return Bitmap(width: width, height: height, pixels: pixels)
  }
}

extension Orientation {
  /// Reads a block of EXIF data. One that is damaged, or has no orientation, counts as upright.
  init(exif: some Sequence<UInt8>) {
    let block = Array(exif.prefix(1 << 16))
    let tiff = block.dropFirst(block.has("Exif\0\0", at: 0) ? 6 : 0)
    func number(at offset: Int, size: Int) -> Int {
      tiff.number(at: offset, size: size, isBigEndian: tiff.has("MM", at: 0)) ?? 0
    }
    let directory = number(at: 4, size: 4)
    let entries = (0..<number(at: directory, size: 2)).lazy.map { directory + 2 + 12 * $0 }
    let code = entries.first { number(at: $0, size: 2) == 0x0112 }.map { entry in
      let isLong = number(at: entry + 2, size: 2) == 4
      return number(at: entry + 8, size: isLong ? 4 : 2)
    }
    self.init(code: code.flatMap { (1...8).contains($0) ? $0 : nil } ?? 1)
  }
}
