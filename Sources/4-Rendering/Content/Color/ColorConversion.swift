import CLCMS
import Platform

/// Converts pixels from a file's colour space to sRGB, with lcms2. Any thread may use it.
final class ColorConversion: @unchecked Sendable {
  private enum Model { case rgb, gray, inks }

  /// Making one takes milliseconds, and most files share a few profiles. Nil is kept for those that need none.
  private static let recent: Lock<RecentCache<ColorSpace, ColorConversion?>> = Lock(
    RecentCache(mostEntries: 8, budget: ColorSpace.mostProfileBytes))
  /// Greys, and a lattice of colours, which tell whether a profile is sRGB under any name.
  private static let samples: [UInt32] =
    grays + (0..<216 as Range<UInt32>).map { UInt32(red: $0 / 36 * 51, green: $0 / 6 % 6 * 51, blue: $0 % 6 * 51) }
  private static let grays: [UInt32] = (0...255).map { UInt32(red: $0, green: $0, blue: $0) }

  private let transform: cmsHTRANSFORM
  private let model: Model
  /// For a grey profile, what each level becomes.
  private var grayLevels: [UInt32] = []

  /// For RGB and grey pixels. Nil if the space is sRGB, or if its profile cannot be used, which browsers ignore too.
  static func from(_ space: ColorSpace?) -> ColorConversion? {
    cached(for: space).flatMap { $0.model == .inks ? nil : $0 }
  }

  /// For CMYK pixels.
  static func fromInks(_ space: ColorSpace?) -> ColorConversion? {
    cached(for: space).flatMap { $0.model == .inks ? $0 : nil }
  }

  private static func cached(for space: ColorSpace?) -> ColorConversion? {
    guard let space, space != .rgb(.sRGB, .sRGB) else { return nil }
    if let known = recent.withLock({ $0.value(for: space) }) { return known }
    let conversion = ColorConversion(space).flatMap { $0.changesColors ? $0 : nil }
    let cost = if case .profile(let bytes) = space { bytes.count } else { 0 }
    recent.withLock { $0.insert(conversion, for: space, cost: cost) }
    return conversion
  }

  private init?(_ space: ColorSpace) {
    guard let source = space.openProfile() else { return nil }
    defer { cmsCloseProfile(source) }
    guard let target = cmsCreate_sRGBProfile() else { return nil }
    defer { cmsCloseProfile(target) }
    let format: cmsUInt32Number
    switch cmsGetColorSpace(source) {
    case cmsSigRgbData: (model, format) = (.rgb, lamina_bgra_pixels)
    case cmsSigGrayData: (model, format) = (.gray, lamina_gray_pixels)
    case cmsSigCmykData: (model, format) = (.inks, lamina_inverted_cmyk_pixels)
    default: return nil
    }
    // Its cache of the last pixel is what would keep threads from sharing a transform.
    let flags = cmsUInt32Number(cmsFLAGS_NOCACHE | (model == .gray ? cmsFLAGS_NOOPTIMIZE : 0))
    guard
      let transform = cmsCreateTransform(
        source, format, target, lamina_bgra_pixels, cmsUInt32Number(INTENT_PERCEPTUAL), flags)
    else { return nil }
    self.transform = transform
    guard model == .gray else { return }
    var levels = Self.grays
    cmsDoTransform(transform, [UInt8](0...255), &levels, cmsUInt32Number(levels.count))
    grayLevels = levels.map { $0 & 0xff }
  }

  deinit { cmsDeleteTransform(transform) }

  func convert(_ bitmap: inout Bitmap) {
    let isOpaque = bitmap.isOpaque
    bitmap.pixels.withUnsafeMutableBufferPointer { pixels in
      if !isOpaque { for index in pixels.indices { pixels[index] = pixels[index].unpremultiplied } }
      convert(pixels)
      if !isOpaque { for index in pixels.indices { pixels[index] = pixels[index].premultiplied } }
    }
  }

  /// The pixels have straight alpha, which stays, or they are inverted inks, which become opaque.
  func convert(_ pixels: UnsafeMutableBufferPointer<UInt32>) {
    guard model != .gray else {
      for index in pixels.indices {
        let pixel = pixels[index]
        func level(at shift: UInt32) -> UInt32 { grayLevels[Int(pixel >> shift & 0xff)] << shift }
        pixels[index] = pixel & Bitmap.alphaMask | level(at: 16) | level(at: 8) | level(at: 0)
      }
      return
    }
    // lcms2 does not write the fourth byte.
    cmsDoTransform(transform, pixels.baseAddress, pixels.baseAddress, cmsUInt32Number(pixels.count))
    if model == .inks { for index in pixels.indices { pixels[index] |= Bitmap.alphaMask } }
  }

  /// By more than rounding.
  private var changesColors: Bool {
    guard model != .inks else { return true }
    var converted = Self.samples
    converted.withUnsafeMutableBufferPointer { convert($0) }
    return converted.withUnsafeBytes { new in
      Self.samples.withUnsafeBytes { old in zip(new, old).contains { abs(Int($0) - Int($1)) > 1 } }
    }
  }
}
