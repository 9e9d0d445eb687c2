import CPango
import CRSVG
import Glibc
import Platform

/// The functions of librsvg, which only a decoder process loads.
struct LibRSVG {
  typealias Handle = UnsafeMutableRawPointer?
  typealias ErrorSlot = UnsafeMutablePointer<UnsafeMutablePointer<GError>?>?
  typealias Out<Value> = UnsafeMutablePointer<Value>?

  static let fileName: String = "librsvg-2.so.2"
  static let package: String = "librsvg2-2"

  let newHandle: @convention(c) (RsvgHandleFlags) -> Handle
  let setDPI: @convention(c) (Handle, Double) -> Void
  let write: @convention(c) (Handle, UnsafePointer<UInt8>?, gsize, ErrorSlot) -> gboolean
  let close: @convention(c) (Handle, ErrorSlot) -> gboolean
  let getSizeInPixels: @convention(c) (Handle, Out<Double>, Out<Double>) -> gboolean
  let getDimensions:
    @convention(c) (
      Handle, Out<gboolean>, Out<RsvgLength>, Out<gboolean>, Out<RsvgLength>, Out<gboolean>, Out<RsvgRectangle>
    ) -> Void
  let getGeometry:
    @convention(c) (
      Handle, UnsafePointer<CChar>?, UnsafePointer<RsvgRectangle>?, Out<RsvgRectangle>, Out<RsvgRectangle>, ErrorSlot
    ) -> gboolean
  let render: @convention(c) (Handle, OpaquePointer?, UnsafePointer<RsvgRectangle>?, ErrorSlot) -> gboolean

  init() throws(DecodingFailure) {
    do {
      let library = try SharedLibrary(Self.fileName)
      newHandle = try library.function("rsvg_handle_new_with_flags")
      setDPI = try library.function("rsvg_handle_set_dpi")
      write = try library.function("rsvg_handle_write")
      close = try library.function("rsvg_handle_close")
      getSizeInPixels = try library.function("rsvg_handle_get_intrinsic_size_in_pixels")
      getDimensions = try library.function("rsvg_handle_get_intrinsic_dimensions")
      getGeometry = try library.function("rsvg_handle_get_geometry_for_layer")
      render = try library.function("rsvg_handle_render_document")
    } catch {
      throw .missingPackage(Self.package)
    }
  }

  /// Looks where the dynamic linker would, since loading the library would cost the daemon megabytes for good.
  static var isInstalled: Bool {
    let folders = (environmentVariable("LD_LIBRARY_PATH") ?? "").split(separator: ":")
    let cache = (try? File.read("/etc/ld.so.cache")) ?? []
    let cached = cache.offsets(of: "/\(fileName)\0").map { offset in
      String(decoding: cache[(cache[..<offset].lastIndex(of: 0) ?? -1) + 1...offset], as: UTF8.self)
    }
    let files = (folders.map { $0 + "/" } + cached).lazy.compactMap { try? FileDescriptor(opening: $0 + fileName) }
    guard let file = files.first else { return false }
    return withExtendedLifetime(file) {
      var magic = [UInt8](repeating: 0, count: 4)
      return read(file.raw, &magic, magic.count) > 0 && magic.has("\u{7f}ELF", at: 0)
    }
  }
}
