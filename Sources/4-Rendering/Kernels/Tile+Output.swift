import CSIMD
import KernelRecords

// Writing a finished tile to the output, in the output's format.
extension Tile {
  @inline(__always) func writeOut() {
    for row in area.minY..<area.maxY { writeOut(row: row) }
  }

  @inline(never) func writeOut(row: Int) {
    let pixels = address(column: area.minX, row: row)
    switch job.pointee.output.format {
    case .xrgb8888: write(pixels, toRow: row, bytesPerPixel: MemoryLayout<UInt32>.size)
    case .xbgr8888:
      swapRedAndBlue(Groups(pixels))
      write(pixels, toRow: row, bytesPerPixel: MemoryLayout<UInt32>.size)
    case .rgb565:
      ditherTo565(Groups(pixels), row: row)
      write(pixels, toRow: row, bytesPerPixel: MemoryLayout<UInt16>.size)
    }
  }

  /// For a tile of one colour, in the tile's own format.
  @inline(never) func writeOut(plain color: FixedColor) {
    let packed = Pixels(color).packed()
    for group in 0..<area.groups { Groups(scratch.tile)[group] = packed }
    for row in area.minY..<area.maxY { write(scratch.tile, toRow: row, bytesPerPixel: MemoryLayout<UInt32>.size) }
  }

  @inline(__always) private func write(_ pixels: UnsafeRawPointer, toRow row: Int, bytesPerPixel: Int) {
    let output = job.pointee.output
    let start = output.bytes + (row * output.bytesPerRow + area.minX * bytesPerPixel)
    let count = area.width * bytesPerPixel
    guard output.isStreamed else { return start.copyMemory(from: pixels, byteCount: count) }
    // Only whole cache lines are streamed, since a part of one would be slow.
    let lineSize = 64
    let vectorSize = MemoryLayout<Shorts>.size
    let head = min(-Int(bitPattern: start) & (lineSize - 1), count)
    let end = head + (count - head) & ~(lineSize - 1)
    if head > 0 { start.copyMemory(from: pixels, byteCount: head) }
    var offset = head
    while offset < end {
      lamina_stream(pixels.loadUnaligned(fromByteOffset: offset, as: Shorts.self), start + offset)
      offset += vectorSize
    }
    if end < count { (start + end).copyMemory(from: pixels + end, byteCount: count - end) }
  }

  @inline(__always) private func swapRedAndBlue(_ pixels: Groups) {
    let byte = Ints(all: 0xff)
    for group in 0..<area.groups {
      let packed = pixels[group].asInts
      let kept = pixels[group] & Shorts(all: 0xff00)
      pixels[group] = kept | (((packed & byte) << 16) | ((packed >> 16) & byte)).asShorts
    }
  }

  /// Converts in place. Black and white stay exact, and other colours are right on average.
  @inline(__always) private func ditherTo565(_ pixels: Groups, row: Int) {
    let thresholds = ditherThresholds(column: area.minX, row: row)
    /// Multiplying by this share divides by 255.
    let oneIn255 = Shorts(all: 257)
    for group in 0..<area.groups {
      let packed = pixels[group]
      let blueRed = ((packed & Shorts(all: 0xff)) &* Shorts(all: 31) &+ thresholds).part(oneIn255).asInts
      let green = ((packed >> 8) &* Shorts(all: 63) &+ thresholds).part(oneIn255).asInts
      // Narrowing drops the upper half of each pixel, where red and alpha were.
      let narrow = lamina_narrow((blueRed >> 5) | (green << 5) | blueRed)
      pixels.start.storeBytes(of: narrow, toByteOffset: group * MemoryLayout.size(ofValue: narrow), as: SIMD8.self)
    }
  }
}
