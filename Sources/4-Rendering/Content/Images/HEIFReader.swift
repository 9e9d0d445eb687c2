import CHEIF
import Geometry

/// The primary image of an AVIF or HEIC file, through libheif. It runs only in a decoder process.
final class HEIFReader {
  private let library: LibHEIF
  private let context: LibHEIF.Object
  /// The package that has the file's codec, where libheif has plug-ins.
  private let codecPackage: String
  private var handle: LibHEIF.Object = nil

  init(_ file: [UInt8]) throws(DecodingFailure) {
    library = try LibHEIF()
    context = library.newContext()
    codecPackage = AVIFDecoder.recognizes(file) ? "libheif-plugin-dav1d" : "libheif-plugin-libde265"
    // The tiles of a photo are decoded one after another, which leaves processors to the render thread.
    library.setThreads(context, 0)
    try check(library.read(context, file, file.count, nil), else: .unreadable("it is truncated or damaged"))
    try check(library.getPrimaryHandle(context, &handle), else: .unreadable("it has no still image"))
  }

  deinit {
    library.releaseHandle(handle)
    library.freeContext(context)
  }

  var measurements: DecoderReply {
    DecoderReply(
      size: SIMD2(Double(library.getWidth(handle)), Double(library.getHeight(handle))),
      hasAlpha: library.hasAlpha(handle) != 0, bitsPerSample: Int(library.getBitsPerSample(handle)))
  }

  /// A window of the image, which is shrunk to `level`.
  func read(_ window: PixelRect, of level: PixelRect) throws(DecodingFailure) -> Bitmap {
    var image: LibHEIF.Object = nil
    try check(
      library.decode(handle, &image, heif_colorspace_RGB, heif_chroma_interleaved_RGBA, nil), else: .damagedPixels)
    defer { library.releaseImage(image) }
    var rowBytes: Int32 = 0
    let width = Int(library.getPlaneWidth(image, heif_channel_interleaved))
    let height = Int(library.getPlaneHeight(image, heif_channel_interleaved))
    guard let plane = library.getPlane(image, heif_channel_interleaved, &rowBytes), width > 0, height > 0 else {
      throw .damagedPixels
    }
    let needsPremultiplying = library.hasAlpha(handle) != 0 && library.isPremultiplied(handle) == 0
    var filter = BoxFilter(from: Size(Double(width), Double(height)), to: level, window: window)
    let source = filter.source
    var row = [UInt32](repeating: 0, count: source.width)
    for y in source.minY..<source.maxY {
      let start = plane + y * Int(rowBytes) + source.minX * Bitmap.bytesPerPixel
      for x in row.indices {
        let rgba = start.loadUnaligned(fromByteOffset: x * Bitmap.bytesPerPixel, as: UInt32.self)
        let pixel = rgba.byteSwapped >> 8 | rgba & Bitmap.alphaMask
        row[x] = needsPremultiplying ? pixel.premultiplied : pixel
      }
      row.withUnsafeBufferPointer { filter.add($0) }
    }
    var bitmap = filter.bitmap
    ColorConversion.from(colorSpace(of: image))?.convert(&bitmap)
    return bitmap
  }

  /// A profile comes before the code points of the container, and those come before the codec's own.
  private func colorSpace(of image: LibHEIF.Object) -> ColorSpace? {
    if case let size = library.getProfileSize(handle), size > 0, size <= ColorSpace.mostProfileBytes {
      var profile = [UInt8](repeating: 0, count: size)
      if library.getProfile(handle, &profile).code == heif_error_Ok { return .profile(profile) }
    }
    var codes: LibHEIF.CodePoints = nil
    guard
      library.getCodePointsOfHandle(handle, &codes).code == heif_error_Ok
        || library.getCodePointsOfImage(image, &codes).code == heif_error_Ok, let codes
    else { return nil }
    defer { library.freeCodePoints(codes) }
    return ColorSpace(
      primariesCode: Int(codes.pointee.color_primaries.rawValue),
      transferCode: Int(codes.pointee.transfer_characteristics.rawValue))
  }

  private func check(_ error: heif_error, else failure: DecodingFailure) throws(DecodingFailure) {
    switch error.code {
    case heif_error_Ok: return
    case heif_error_Memory_allocation_error: throw .outOfMemory
    case heif_error_Plugin_loading_error: throw .missingPackage(codecPackage)
    default: throw error.subcode == heif_suberror_Unsupported_codec ? .missingPackage(codecPackage) : failure
    }
  }
}
