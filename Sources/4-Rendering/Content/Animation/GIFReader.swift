import CGIF
import Geometry

/// One pass of giflib over a file, or over one of its frames.
final class GIFReader {
  private static let loopExtensions: [String] = ["NETSCAPE2.0", "ANIMEXTS1.0"]
  private static let loopBlockID: UInt8 = 1
  private static let delaysPerSecond: Double = 100
  private static let interlacedPasses: [(start: Int, step: Int)] = [(0, 8), (4, 8), (2, 4), (1, 2)]
  private static let plainControl: GraphicsControlBlock = GraphicsControlBlock(
    DisposalMode: DISPOSAL_UNSPECIFIED, UserInputFlag: false, DelayTime: 0, TransparentColor: NO_TRANSPARENT_COLOR)

  private let bytes: [UInt8]
  private var offset: Int = 0
  private var reachedEnd: Bool = false
  private var gif: UnsafeMutablePointer<GifFileType>!

  /// Reads the size of the canvas, and the palette that frames share.
  init(_ bytes: [UInt8]) throws(DecodingFailure) {
    self.bytes = bytes
    var error: Int32 = 0
    gif = DGifOpen(
      Unmanaged.passUnretained(self).toOpaque(),
      { Unmanaged<GIFReader>.fromOpaque($0!.pointee.UserData).takeUnretainedValue().fill($1, count: $2) }, &error)
    try check(gif == nil ? GIF_ERROR : GIF_OK, else: .damagedHeader)
  }

  deinit {
    if gif != nil { DGifCloseFile(gif, nil) }
  }

  /// As in browsers, the file may lack its trailer, and the canvas grows to hold the first frame.
  func readFrames(limit: Int) throws(DecodingFailure) -> FrameList {
    var list = FrameList(canvas: PixelRect(width: Int(gif.pointee.SWidth), height: Int(gif.pointee.SHeight)), plays: 1)
    var control = Self.plainControl
    var record = UNDEFINED_RECORD_TYPE
    while list.frames.count < limit, DGifGetRecordType(gif, &record) == GIF_OK, record != TERMINATE_RECORD_TYPE {
      if record == EXTENSION_RECORD_TYPE {
        try readExtension(control: &control, plays: &list.plays)
      } else {
        list.frames.append(try skipFrame(control: exchange(&control, with: Self.plainControl)))
      }
    }
    guard let first = list.frames.first?.rect else { throw reachedEnd ? .truncated : .unreadable("it has no frames") }
    list.canvas = PixelRect(width: max(list.canvas.width, first.maxX), height: max(list.canvas.height, first.maxY))
    return list
  }

  func readPixels(of frame: StoredFrame) throws(DecodingFailure) -> Bitmap {
    var bitmap = Bitmap(width: frame.rect.width, height: frame.rect.height)
    guard !frame.rect.isEmpty else { return bitmap }
    offset = frame.data.lowerBound
    try check(DGifGetImageHeader(gif), else: .damagedPixels)
    let palette = try palette(transparentIndex: frame.transparentIndex)
    var indices = [UInt8](repeating: 0, count: bitmap.width)
    for pass in gif.pointee.Image.Interlace ? Self.interlacedPasses : [(0, 1)] {
      for y in stride(from: pass.start, to: bitmap.height, by: pass.step) {
        try check(DGifGetLine(gif, &indices, Int32(bitmap.width)), else: .damagedPixels)
        bitmap.pixels.withUnsafeMutableBufferPointer { pixels in
          let row = pixels.baseAddress! + y * indices.count
          for x in 0..<indices.count { row[x] = palette[Int(indices[x])] }
        }
      }
    }
    return bitmap
  }

  /// With an entry for every byte. Those that the file lacks are black.
  private func palette(transparentIndex: Int?) throws(DecodingFailure) -> [UInt32] {
    guard let map = (gif.pointee.Image.ColorMap ?? gif.pointee.SColorMap)?.pointee else {
      throw .unreadable("a frame has no palette")
    }
    return (0...Int(UInt8.max)).map { index in
      guard index != transparentIndex else { return 0 }
      let color = index < map.ColorCount ? map.Colors[index] : GifColorType()
      return UInt32(red: UInt32(color.Red), green: UInt32(color.Green), blue: UInt32(color.Blue))
    }
  }

  private func skipFrame(control: GraphicsControlBlock) throws(DecodingFailure) -> StoredFrame {
    let start = offset
    try check(DGifGetImageHeader(gif), else: .damagedPixels)
    var block: UnsafeMutablePointer<GifByteType>?
    repeat { try check(DGifGetCodeNext(gif, &block), else: .damagedPixels) } while block != nil
    let image = gif.pointee.Image
    let transparentIndex = control.TransparentColor == NO_TRANSPARENT_COLOR ? nil : Int(control.TransparentColor)
    let disposal: StoredFrame.Disposal =
      switch control.DisposalMode {
      case DISPOSE_BACKGROUND: .clear
      // Some old encoders set the wrong bit.
      case DISPOSE_PREVIOUS, DISPOSE_PREVIOUS + 1: .restore
      default: .keep
      }
    return StoredFrame(
      rect: PixelRect(x: Int(image.Left), y: Int(image.Top), width: Int(image.Width), height: Int(image.Height)),
      seconds: Double(control.DelayTime) / Self.delaysPerSecond, hasAlpha: transparentIndex != nil, blends: true,
      disposal: disposal, data: start..<offset, transparentIndex: transparentIndex)
  }

  /// Each block of an extension starts with its length.
  private func readExtension(control: inout GraphicsControlBlock, plays: inout Int?) throws(DecodingFailure) {
    var code: Int32 = 0
    var next: UnsafeMutablePointer<GifByteType>?
    try check(DGifGetExtension(gif, &code, &next), else: .damagedHeader)
    var isAboutLoops = false
    while let start = next {
      let block = UnsafeBufferPointer(start: start + 1, count: Int(start[0]))
      if code == GRAPHICS_EXT_FUNC_CODE { DGifExtensionToGCB(block.count, block.baseAddress, &control) }
      if isAboutLoops, block.first == Self.loopBlockID, let repeats = block.number(at: 1, size: 2, isBigEndian: false) {
        // The count leaves out the first time.
        plays = repeats == 0 ? nil : repeats + 1
      }
      isAboutLoops = code == APPLICATION_EXT_FUNC_CODE && Self.loopExtensions.contains { block.has($0, at: 0) }
      try check(DGifGetExtensionNext(gif, &next), else: .damagedHeader)
    }
  }

  private func check(_ status: Int32, else failure: DecodingFailure) throws(DecodingFailure) {
    if status != GIF_OK { throw reachedEnd ? .truncated : failure }
  }

  private func fill(_ target: UnsafeMutablePointer<UInt8>?, count: Int32) -> Int32 {
    guard offset + Int(count) <= bytes.count else {
      reachedEnd = true
      return 0
    }
    bytes.withUnsafeBufferPointer { target?.update(from: $0.baseAddress! + offset, count: Int(count)) }
    offset += Int(count)
    return count
  }
}
