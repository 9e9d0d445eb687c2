import CDRM

/// Video timings. Two modes are equal when a monitor could not tell them apart.
struct DRMMode: Equatable, CustomStringConvertible {
  private static let hertzPerKilohertz = 1000.0
  private static let plausibleRates = 5.0...1000
  private static let fallbackRate = 60.0

  var raw: drmModeModeInfo

  var width: Int { Int(raw.hdisplay) }
  var height: Int { Int(raw.vdisplay) }
  var isPreferred: Bool { raw.type & UInt32(DRM_MODE_TYPE_PREFERRED) != 0 }
  var isInterlaced: Bool { raw.flags & UInt32(DRM_MODE_FLAG_INTERLACE) != 0 }

  /// From the pixel clock, since `vrefresh` is rounded to whole hertz.
  var refresh: Double {
    var rate =
      Double(raw.clock) * Self.hertzPerKilohertz / (Double(raw.htotal) * Double(raw.vtotal) * Double(max(raw.vscan, 1)))
    if isInterlaced { rate *= 2 }
    if raw.flags & UInt32(DRM_MODE_FLAG_DBLSCAN) != 0 { rate /= 2 }
    // SPI panels have no pixel clock, and report 1 kHz in its place.
    return Self.plausibleRates.contains(rate) ? rate : Self.fallbackRate
  }

  var description: String { describeMode(width: width, height: height, refresh: refresh) + (isInterlaced ? "i" : "") }

  static func == (left: DRMMode, right: DRMMode) -> Bool { left.timings == right.timings }

  private var timings: [UInt32] {
    [raw.clock, raw.flags]
      + [
        raw.hdisplay, raw.hsync_start, raw.hsync_end, raw.htotal, raw.vdisplay, raw.vsync_start, raw.vsync_end,
        raw.vtotal,
      ].map(UInt32.init)
  }
}

extension [DRMMode] {
  /// The mode of that size whose rate is nearest, and within a hertz. With no rate: the preferred one, or the fastest.
  func matching(width: Int, height: Int, refresh: Double?) -> DRMMode? {
    let sized = filter { $0.width == width && $0.height == height }
    let progressive = sized.filter { !$0.isInterlaced }
    let modes = progressive.isEmpty ? sized : progressive
    guard let refresh else { return modes.first(where: \.isPreferred) ?? modes.max { $0.refresh < $1.refresh } }
    return modes.filter { abs($0.refresh - refresh) < 1 }.min { abs($0.refresh - refresh) < abs($1.refresh - refresh) }
  }

  /// In the order in which to try them: `first`, the preferred, and the rest as the kernel sorts them, largest first.
  func ordered(first: DRMMode?) -> [DRMMode] {
    var ordered: [DRMMode] = []
    for mode in [first].compactMap({ $0 }) + filter(\.isPreferred) + filter({ !$0.isInterlaced }) + self
    where !ordered.contains(mode) {
      ordered.append(mode)
    }
    return ordered
  }

  var summary: String { map(\.description).joined(separator: ", ") }
}
