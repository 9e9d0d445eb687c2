import CHEIF
import Platform

/// The functions of libheif, which only a decoder process loads.
struct LibHEIF {
  typealias Object = OpaquePointer?
  typealias Out<Value> = UnsafeMutablePointer<Value>?
  typealias CodePoints = UnsafeMutablePointer<heif_color_profile_nclx>?

  static let package: String = "libheif1"

  let newContext: @convention(c) () -> Object
  let freeContext: @convention(c) (Object) -> Void
  let setThreads: @convention(c) (Object, Int32) -> Void
  let read: @convention(c) (Object, UnsafeRawPointer?, Int, UnsafeRawPointer?) -> heif_error
  let getPrimaryHandle: @convention(c) (Object, Out<Object>) -> heif_error
  let releaseHandle: @convention(c) (Object) -> Void
  let getWidth: @convention(c) (Object) -> Int32
  let getHeight: @convention(c) (Object) -> Int32
  let hasAlpha: @convention(c) (Object) -> Int32
  let isPremultiplied: @convention(c) (Object) -> Int32
  let getBitsPerSample: @convention(c) (Object) -> Int32
  let getProfileSize: @convention(c) (Object) -> Int
  let getProfile: @convention(c) (Object, UnsafeMutableRawPointer?) -> heif_error
  let getCodePointsOfHandle: @convention(c) (Object, Out<CodePoints>) -> heif_error
  let getCodePointsOfImage: @convention(c) (Object, Out<CodePoints>) -> heif_error
  let freeCodePoints: @convention(c) (CodePoints) -> Void
  let decode: @convention(c) (Object, Out<Object>, heif_colorspace, heif_chroma, UnsafeRawPointer?) -> heif_error
  let getPlaneWidth: @convention(c) (Object, heif_channel) -> Int32
  let getPlaneHeight: @convention(c) (Object, heif_channel) -> Int32
  let getPlane: @convention(c) (Object, heif_channel, Out<Int32>) -> UnsafeRawPointer?
  let releaseImage: @convention(c) (Object) -> Void

  init() throws(DecodingFailure) {
    do {
      let library = try SharedLibrary("libheif.so.1")
      newContext = try library.function("heif_context_alloc")
      freeContext = try library.function("heif_context_free")
      setThreads = try library.function("heif_context_set_max_decoding_threads")
      read = try library.function("heif_context_read_from_memory")
      getPrimaryHandle = try library.function("heif_context_get_primary_image_handle")
      releaseHandle = try library.function("heif_image_handle_release")
      getWidth = try library.function("heif_image_handle_get_width")
      getHeight = try library.function("heif_image_handle_get_height")
      hasAlpha = try library.function("heif_image_handle_has_alpha_channel")
      isPremultiplied = try library.function("heif_image_handle_is_premultiplied_alpha")
      getBitsPerSample = try library.function("heif_image_handle_get_luma_bits_per_pixel")
      getProfileSize = try library.function("heif_image_handle_get_raw_color_profile_size")
      getProfile = try library.function("heif_image_handle_get_raw_color_profile")
      getCodePointsOfHandle = try library.function("heif_image_handle_get_nclx_color_profile")
      getCodePointsOfImage = try library.function("heif_image_get_nclx_color_profile")
      freeCodePoints = try library.function("heif_nclx_color_profile_free")
      decode = try library.function("heif_decode_image")
      getPlaneWidth = try library.function("heif_image_get_width")
      getPlaneHeight = try library.function("heif_image_get_height")
      getPlane = try library.function("heif_image_get_plane_readonly")
      releaseImage = try library.function("heif_image_release")
      // It loads the plug-ins that hold the codecs in newer releases.
      let initialize: @convention(c) (UnsafeRawPointer?) -> heif_error = try library.function("heif_init")
      _ = initialize(nil)
    } catch {
      throw .missingPackage(Self.package)
    }
  }
}
