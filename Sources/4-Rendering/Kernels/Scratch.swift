import KernelRecords

/// One thread's working memory. Every row has room for a whole group past its end, so that no loop has a tail.
struct Scratch {
  /// In pixels. The padding also keeps the rows of a tile out of the same cache sets.
  @inline(__always) static var rowLength: Int { Tiling.width + 4 * groupWidth }
  @inline(__always) static var pixelCount: Int { rowLength * Part.end.rawValue + tileLength }
  @inline(__always) private static var tileLength: Int { rowLength * Tiling.height }

  /// The first row of each part, after the tile.
  private enum Part: Int {
    case coverage = 0
    case texels = 1
    case taps = 2
    case painted = 5
    case recolored = 7
    case evenTexelRow = 9
    case oddTexelRow = 11
    case filtered = 13
    case turned = 15
    case chromaTaps = 31
    case crTaps = 34
    case end = 37
  }

  let tile: UnsafeMutablePointer<UInt32>

  @inline(__always) var coverage: Groups { Groups(start(of: .coverage)) }
  /// Packed pixels.
  @inline(__always) var texels: UnsafeMutablePointer<UInt32> { start(of: .texels) }
  @inline(__always) var taps: Taps { Taps(start: start(of: .taps)) }
  @inline(__always) var painted: PixelBuffer { PixelBuffer(start: start(of: .painted)) }
  @inline(__always) var recolored: PixelBuffer { PixelBuffer(start: start(of: .recolored)) }
  @inline(__always) var filtered: PixelBuffer { PixelBuffer(start: start(of: .filtered)) }
  @inline(__always) var turned: UnsafeMutableRawPointer { UnsafeMutableRawPointer(start(of: .turned)) }
  @inline(__always) var chromaTaps: Taps { Taps(start: start(of: .chromaTaps)) }
  @inline(__always) var crTaps: Taps { Taps(start: start(of: .crTaps)) }

  /// Neighbouring rows of a texture have different buffers.
  @inline(__always) func buffer(forTexelRow row: Int) -> PixelBuffer {
    PixelBuffer(start: start(of: row & 1 == 0 ? .evenTexelRow : .oddTexelRow))
  }

  @inline(__always) private func start(of part: Part) -> UnsafeMutablePointer<UInt32> {
    tile + Self.tileLength + Self.rowLength * part.rawValue
  }
}

/// A row of `Pixels`. It takes two rows of scratch memory, one for each vector, so that it can be read from any pixel.
struct PixelBuffer {
  let start: UnsafeMutablePointer<UInt32>

  @inline(__always) subscript(group: Int) -> Pixels {
    get { Pixels(blueRed: Groups(start)[group], greenAlpha: Groups(start + Scratch.rowLength)[group]) }
    nonmutating set {
      Groups(start)[group] = newValue.blueRed
      Groups(start + Scratch.rowLength)[group] = newValue.greenAlpha
    }
  }

  @inline(__always) func skipping(pixels count: Int) -> PixelBuffer { PixelBuffer(start: start + count) }
}
