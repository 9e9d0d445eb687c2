import Geometry
import KernelRecords
import Testing

@testable import Compositor

private func checksum(_ bytes: [UInt8]) -> UInt64 {
  bytes.reduce(0xcbf2_9ce4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01b3 }
}

@Suite struct KernelTests {
  /// After a deliberate change of the kernels' arithmetic, take the new values from one processor, and run
  /// `make test-arm64` to check them on another.
  @Test(
    arguments: [
      (1, .xrgb8888, 0xa8_8180_d404_e585), (2, .xbgr8888, 0x684a_b170_da07_3ae7), (3, .rgb565, 0x8f43_1a11_3b8f_92cd),
    ] as [(UInt64, Output.Format, UInt64)]
  )
  func everyInstructionSetGivesTheSameBytes(seed: UInt64, format: Output.Format, expected: UInt64) {
    let canvas = RandomPass(seed: seed, count: 400).canvas
    #expect(checksum(canvas.draw(as: format)) == expected)
    #expect(checksum(canvas.draw(as: format, disabled: [.simd])) == expected)
  }

  @Test(arguments: 10..<14 as Range<UInt64>) func threadsChangeNothing(seed: UInt64) {
    let canvas = RandomPass(seed: seed, count: 600, threads: 4).canvas
    let alone = checksum(canvas.draw(disabled: [.threads]))
    for _ in 0..<3 { #expect(checksum(canvas.draw()) == alone) }
  }

  @Test(arguments: 20..<26 as Range<UInt64>) func aPixelIsTheSameWhateverAreaIsDrawn(seed: UInt64) {
    let canvas = RandomPass(seed: seed).canvas
    let hole = PixelRect(x: 13 * Int(seed), y: 2 * Int(seed) + 1, width: 333, height: 77)
    var parts = [hole]
    Canvas.area.forEachPart(around: hole) { parts.append($0) }
    #expect(checksum(canvas.draw(parts)) == checksum(canvas.draw(disabled: [.occlusion])))
  }

  @Test(arguments: [Output.Format.xrgb8888, .xbgr8888, .rgb565]) func nothingIsWrittenOutsideTheArea(
    format: Output.Format
  ) {
    let area = PixelRect(x: 3, y: 5, width: 701, height: 41)
    let size = format == .rgb565 ? 2 : 4
    let bytes = RandomPass(seed: 5).canvas.draw([area], as: format)
    var written = PixelRect.empty
    for (index, byte) in bytes.enumerated() where byte != Canvas.untouched {
      let (row, offset) = index.quotientAndRemainder(dividingBy: Canvas.bytesPerRow(format))
      written = written.union(PixelRect(x: offset / size, y: row, width: 1, height: 1))
    }
    #expect(written == area)
  }

  @Test(
    arguments: [(Output.Format.xrgb8888, 0xffff_0000), (.xbgr8888, 0xff00_00ff), (.rgb565, 0xf800)]
      as [(Output.Format, UInt32)])
  func redIsWhereTheFormatHasIt(format: Output.Format, red: UInt32) {
    let canvas = Canvas()
    canvas.fill(Rect(size: Size(600, 50)), with: Paint(color: SIMD4(1, 0, 0, 1)))
    let bytes = canvas.draw(as: format)
    #expect((0..<600).allSatisfy { Canvas.pixel($0, $0 % 50, of: bytes, as: format) == red })
    #expect(Canvas.pixel(600, 9, of: bytes, as: format) & 0xff_ffff == 0)
  }

  @Test(arguments: [1, 5, 100, 131, 254]) func sixteenBitColourIsRightOnAverage(level: Int) {
    let canvas = Canvas()
    canvas.fill(Canvas.area.rect, with: Paint(color: SIMD4(SIMD3(repeating: Float(level) / 255), 1)))
    let bytes = canvas.draw(as: .rgb565)
    let pixels = (0..<16).map { Canvas.pixel(510 + $0 % 4, 30 + $0 / 4, of: bytes, as: .rgb565) }
    for (shift, most) in [(11, 31), (5, 63), (0, 31)] {
      let mean = Double(pixels.reduce(0) { $0 + Int($1) >> shift & most }) / 16
      #expect(abs(mean - Double(level * most) / 255) <= 1.0 / 16)
    }
  }

  @Test func aPassWithTooManyFillsKeepsItsOrder() {
    let canvas = Canvas()
    let count = 40_000
    func place(_ index: Int) -> (x: Int, y: Int) { (index % 1000, index / 1000) }
    // Each covers one pixel of the one before.
    for index in 0..<count {
      let rect = PixelRect(x: place(index).x, y: place(index).y, width: 2, height: 1).rect
      canvas.fill(rect, with: Paint(color: SIMD4(0, 0, Float(index % 251) / 255, 1)))
    }
    let bytes = canvas.draw()
    #expect((0..<count).allSatisfy { Canvas.pixel(place($0).x, place($0).y, of: bytes) == 0xff00_0000 + $0 % 251 })
    #expect(Canvas.pixel(1100, 242, of: bytes) == 0xff00_0000)
  }

  @Test(arguments: [Double.nan, .infinity, -1e300, 1e30, 1e9, 1e-9, 0]) func wildNumbersStayInsideTheirMemory(
    wild: Double
  ) {
    let canvas = RandomPass(seed: 7, count: 300).canvas
    for index in canvas.list.primitives.indices {
      switch index % 7 {
      case 0: canvas.list.primitives[index].toTarget.row1.x = wild
      case 1: canvas.list.primitives[index].toTarget.row2.z = wild
      case 2: canvas.list.primitives[index].toTarget.row3.y = wild
      case 3: canvas.list.primitives[index].paint.u.z = wild
      case 4: canvas.list.primitives[index].paint.v.y = wild
      case 5: canvas.list.primitives[index].paint.color.y = Float(wild)
      default: canvas.list.primitives[index].shape?.radius = wild
      }
    }
    for index in canvas.list.sprites.indices where index % 3 == 0 { canvas.list.sprites[index].axis.y = Float(wild) }
    canvas.fill(Rect(size: Size(9, 9)), with: Paint(color: .one))
    let bytes = canvas.draw()
    #expect(Canvas.pixel(4, 4, of: bytes) == 0xffff_ffff)
    #expect(bytes.suffix(Canvas.paddingBytes).allSatisfy { $0 == Canvas.untouched })
  }
}
