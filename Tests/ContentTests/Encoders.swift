import CJPEG
import CPNG
import CWebPMux
import Content
import Glibc

/// Files in the forms that the decoders must read, written by the libraries' own encoders.
enum Encode {
  /// The horizontal and vertical sampling factors of a JPEG's first component. The others have 1.
  struct Sampling {
    var across: Int32 = 2
    var down: Int32 = 2
  }

  static func jpeg(
    _ bitmap: Bitmap, sampling: Sampling = Sampling(), space: J_COLOR_SPACE = JCS_YCbCr, isProgressive: Bool = false,
    orientation: UInt8 = 1, adjust: (UnsafeMutablePointer<jpeg_compress_struct>) -> Void = { _ in }
  ) -> [UInt8] {
    let errors = UnsafeMutablePointer<jpeg_error_mgr>.allocate(capacity: 1)
    let info = UnsafeMutablePointer<jpeg_compress_struct>.allocate(capacity: 1)
    defer {
      jpeg_destroy_compress(info)
      info.deallocate()
      errors.deallocate()
    }
    info.pointee.err = jpeg_std_error(errors)
    jpeg_CreateCompress(info, JPEG_LIB_VERSION, MemoryLayout<jpeg_compress_struct>.size)
    let isCMYK = space == JCS_CMYK || space == JCS_YCCK
    info.pointee.image_width = JDIMENSION(bitmap.width)
    info.pointee.image_height = JDIMENSION(bitmap.height)
    info.pointee.input_components = 4
    info.pointee.in_color_space = isCMYK ? JCS_CMYK : JCS_EXT_BGRA
    jpeg_set_defaults(info)
    jpeg_set_colorspace(info, space)
    jpeg_set_quality(info, 95, 1)
    for index in 0..<Int(info.pointee.num_components) {
      info.pointee.comp_info[index].h_samp_factor = index == 0 ? sampling.across : 1
      info.pointee.comp_info[index].v_samp_factor = index == 0 ? sampling.down : 1
    }
    if isProgressive { jpeg_simple_progression(info) }
    adjust(info)

    // Inverted inks without black are red, green, blue and 255.
    var pixels = isCMYK ? bitmap.pixels.map { ($0 << 8 | 0xff).byteSwapped } : bitmap.pixels
    let exif = Array("Exif\0\0MM\0*".utf8) + [0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0]
    return written { file in
      jpeg_stdio_dest(info, file)
      jpeg_start_compress(info, 1)
      jpeg_write_marker(info, JPEG_APP0 + 1, exif, UInt32(exif.count))
      pixels.withUnsafeMutableBytes { bytes in
        for y in 0..<bitmap.height {
          var row: JSAMPROW? = bytes.baseAddress!.assumingMemoryBound(to: UInt8.self) + y * bitmap.width * 4
          jpeg_write_scanlines(info, &row, 1)
        }
      }
      jpeg_finish_compress(info)
    }
  }

  static func png(_ bitmap: Bitmap, isInterlaced: Bool) -> [UInt8] {
    var png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nil, nil, nil)
    var info = png_create_info_struct(png)
    defer { png_destroy_write_struct(&png, &info) }
    return written { file in
      png_init_io(png, file)
      png_set_IHDR(
        png, info, UInt32(bitmap.width), UInt32(bitmap.height), 8, PNG_COLOR_MASK_COLOR | PNG_COLOR_MASK_ALPHA,
        isInterlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, 0, 0)
      png_write_info(png, info)
      png_set_bgr(png)
      let bytes = bitmap.pixels.withUnsafeBytes { Array($0) }
      for _ in 0..<png_set_interlace_handling(png) {
        for y in 0..<bitmap.height {
          png_write_row(png, Array(bytes[(y * bitmap.width * 4)...].prefix(bitmap.width * 4)))
        }
      }
      png_write_end(png, nil)
    }
  }

  static func webP(_ bitmap: Bitmap, isLossless: Bool) -> [UInt8] {
    let bytes = bitmap.pixels.withUnsafeBytes { Array($0) }
    let width = Int32(bitmap.width)
    let height = Int32(bitmap.height)
    var output: UnsafeMutablePointer<UInt8>?
    defer { WebPFree(output) }
    let count =
      isLossless
      ? WebPEncodeLosslessBGRA(bytes, width, height, width * 4, &output)
      : WebPEncodeBGRA(bytes, width, height, width * 4, 60, &output)
    return Array(UnsafeBufferPointer(start: output, count: count))
  }

  private static func written(_ write: (UnsafeMutablePointer<FILE>) -> Void) -> [UInt8] {
    let file = tmpfile()!
    defer { fclose(file) }
    write(file)
    var bytes = [UInt8](repeating: 0, count: ftell(file))
    rewind(file)
    _ = fread(&bytes, 1, bytes.count, file)
    return bytes
  }
}

extension Bitmap {
  /// Every pixel differs from its neighbours, so that a seam or a shift shows.
  static func noise(width: Int, height: Int, isOpaque: Bool = true) -> Bitmap {
    Bitmap(width: width, height: height) { x, y in
      UInt32(truncatingIfNeeded: (x + width * y) * 2_654_435_761) | (isOpaque ? 0xff00_0000 : 0)
    }
  }

  /// Smooth enough to survive lossy formats.
  static func ramps(width: Int, height: Int) -> Bitmap {
    Bitmap(width: width, height: height) { x, y in
      0xff00_0060 | UInt32(x * 200 / width) << 16 | UInt32(y * 200 / height) << 8
    }
  }
}
