import CJPEG
import Geometry

/// One pass of libjpeg over a file. It stops at the last pixel, so the end marker and any trailer do not matter.
final class JPEGReader {
  /// Encoders write about ten scans. A scan of a few bytes can visit every block, so the work needs a limit of its own.
  private static let mostScans: Int = 500
  private static let mostBlockVisits: Int = 64_000_000
  /// Upsampling reads neighbouring pixels, and takes the edge of a crop for that of the image. This is the largest MCU.
  private static let cropMargin: Int = 32
  /// For the sample rows of up to four components with their context, and for the row of output.
  private static let bytesPerColumn: Int = 192
  private static let tableBytes: Int = 64 << 10

  private let jpeg: UnsafeMutablePointer<lamina_jpeg> = .allocate(capacity: 1)
  private(set) var hasMultipleScans: Bool = false
  /// For a CMYK file that has a profile.
  var inkConversion: ColorConversion?
  private var hasReadHeader: Bool = false

  /// Reads the header. `file` must outlive the reader.
  init(_ file: UnsafeBufferPointer<UInt8>) throws(DecodingFailure) {
    jpeg.initialize(to: lamina_jpeg())
    try check(lamina_jpeg_create(jpeg))
    try check(lamina_jpeg_set_source(jpeg, file.baseAddress, UInt(file.count)))
    try check(lamina_jpeg_read_header(jpeg, &hasMultipleScans))
    if jpeg.pointee.reached_end { throw .truncated }
    hasReadHeader = true
  }

  deinit {
    lamina_jpeg_destroy(jpeg)
    jpeg.deallocate()
  }

  var width: Int { Int(info.image_width) }
  var height: Int { Int(info.image_height) }

  /// With several scans, libjpeg holds every coefficient of the image until it has read the last.
  var workingBytes: Int {
    let components = UnsafeBufferPointer(start: info.comp_info, count: Int(info.num_components))
    let blocks = components.reduce(0) { blocks, component in
      let across = Int(component.width_in_blocks) + Int(component.h_samp_factor)
      let down = Int(component.height_in_blocks) + Int(component.v_samp_factor)
      return blocks + across * down
    }
    let coefficientBytes = hasMultipleScans ? blocks * MemoryLayout<JBLOCK>.stride : 0
    return Self.tableBytes + width * Self.bytesPerColumn + coefficientBytes
  }

  /// Calls `take` with each row of `window`, a part of the image at 1/2^`shift` of its size.
  func readRows(of window: PixelRect, shift: Int, _ take: (UnsafeBufferPointer<UInt32>) -> Void)
    throws(DecodingFailure)
  {
    try startOutput(shift: shift)
    let left = try crop(to: window)
    try check(lamina_jpeg_skip_rows(jpeg, JDIMENSION(window.minY)))
    let row = UnsafeMutableBufferPointer<UInt32>.allocate(capacity: Int(info.output_width))
    defer { row.deallocate() }
    let wanted = UnsafeMutableBufferPointer(rebasing: row[window.minX - left..<window.maxX - left])
    for _ in 0..<window.height {
      try check(lamina_jpeg_read_row(jpeg, row.baseAddress))
      if let inkConversion {
        inkConversion.convert(wanted)
      } else if isCMYK {
        for x in wanted.indices { wanted[x] = Self.pixel(fromCMYK: wanted[x]) }
      }
      take(UnsafeBufferPointer(wanted))
    }
    // Arithmetic coding lets the data end early, so only the end marker tells that none is missing.
    if info.arith_code != 0, jpeg.pointee.reached_end { throw .truncated }
  }

  private var info: jpeg_decompress_struct { jpeg.pointee.info }
  var isCMYK: Bool { [JCS_CMYK, JCS_YCCK].contains(info.jpeg_color_space) }

  private func startOutput(shift: Int) throws(DecodingFailure) {
    jpeg.pointee.info.out_color_space = isCMYK ? JCS_CMYK : JCS_EXT_BGRA
    jpeg.pointee.info.scale_num = 1
    jpeg.pointee.info.scale_denom = 1 << shift
    // Smoothing gives other pixels at the edge of a crop.
    jpeg.pointee.info.do_block_smoothing = 0
    jpeg.pointee.info.buffered_image = hasMultipleScans ? 1 : 0
    try check(lamina_jpeg_start_decompress(jpeg))
    guard hasMultipleScans else { return }
    try readScans()
    try check(lamina_jpeg_start_output(jpeg))
  }

  /// Reads until the image is complete or, in a file that leaves out some detail, until the end marker.
  private func readScans() throws(DecodingFailure) {
    var blockVisits = 0
    var componentsRead = 0
    while try finishScan() {
      blockVisits += Int(info.MCUs_per_row) * Int(info.MCU_rows_in_scan) * Int(info.blocks_in_MCU)
      guard info.input_scan_number <= Self.mostScans, blockVisits <= Self.mostBlockVisits else {
        throw .unreadable("it has too many progressive scans")
      }
      componentsRead += Int(info.comps_in_scan)
      let isComplete = info.progressive_mode != 0 ? hasEveryCoefficient : componentsRead >= info.num_components
      if isComplete { return }
    }
    if jpeg.pointee.reached_end { throw .truncated }
  }

  /// False if there is no further scan.
  private func finishScan() throws(DecodingFailure) -> Bool {
    var status = JPEG_ROW_COMPLETED
    while status == JPEG_ROW_COMPLETED || status == JPEG_REACHED_SOS {
      try check(lamina_jpeg_consume_input(jpeg, &status))
    }
    return status == JPEG_SCAN_COMPLETED
  }

  /// `coef_bits` holds how many low bits of each coefficient are still to come, or -1 if all are.
  private var hasEveryCoefficient: Bool {
    UnsafeBufferPointer(start: info.coef_bits, count: Int(info.num_components))
      .withMemoryRebound(to: Int32.self) { $0.allSatisfy { $0 == 0 } }
  }

  /// Returns the first column that rows will hold, which libjpeg moves left to the start of an MCU.
  private func crop(to window: PixelRect) throws(DecodingFailure) -> Int {
    // libjpeg-turbo 2.1 gets the width of a cropped component wrong if it both scales and upsamples it, as for 4:1:0.
    let isScaled = info.scale_denom > 1
    if isScaled, max(info.max_h_samp_factor, info.max_v_samp_factor) > 2 { return 0 }
    var left = JDIMENSION(max(window.minX - Self.cropMargin, 0))
    var width = min(JDIMENSION(window.maxX + Self.cropMargin), info.output_width) - left
    try check(lamina_jpeg_crop(jpeg, &left, &width))
    return Int(left)
  }

  /// Inks are stored inverted, so red is cyan times black, and so on.
  private static func pixel(fromCMYK inks: UInt32) -> UInt32 { inks.premultiplied.byteSwapped >> 8 | Bitmap.alphaMask }

  private func check(_ succeeded: Bool) throws(DecodingFailure) {
    guard !succeeded else { return }
    throw DecodingFailure(of: jpeg.pointee, isInHeader: !hasReadHeader)
  }
}
