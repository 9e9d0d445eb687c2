import CGStreamer
import Glibc
import Platform

/// Feeds an appsrc from a descriptor. GStreamer's own sources would open the file again, which the player may not
/// do, or would move the offset that all users of the descriptor share.
final class FileFeeder {
  /// For a request that names no length.
  private static let defaultLength: Int = 64 << 10

  private let file: FileDescriptor
  private let size: Int
  private let offset: Lock<Int> = Lock(0)
  private let onError: (SystemError) -> Void

  static func feed(_ source: Element, from file: FileDescriptor, onError: @escaping (SystemError) -> Void) {
    let feeder = FileFeeder(file: file, onError: onError)
    source.set("stream-type", to: "random-access")
    source.set("size", to: "\(feeder.size)")
    var callbacks = GstAppSrcCallbacks()
    callbacks.need_data = { source, length, data in
      Callback<FileFeeder>.function(in: data).push(length == .max ? FileFeeder.defaultLength : Int(length), to: source)
    }
    callbacks.seek_data = { _, offset, data in
      Callback<FileFeeder>.function(in: data).offset.withLock { $0 = Int(clamping: offset) }
      return 1
    }
    gst_app_src_set_callbacks(cast(source.raw), &callbacks, Callback.retain(feeder), releaseCallback)
  }

  private init(file: FileDescriptor, onError: @escaping (SystemError) -> Void) {
    self.file = file
    self.onError = onError
    var status = stat()
    fstat(file.raw, &status)
    size = Int(status.st_size)
  }

  private func push(_ length: Int, to source: UnsafeMutablePointer<GstAppSrc>?) {
    let start = offset.withLock { $0 }
    let length = min(length, size - start)
    guard length > 0, let bytes = g_try_malloc(gsize(length)) else { return end(source) }
    let buffer = gst_buffer_new_wrapped(bytes, gsize(length))
    var count = 0
    do { count = try systemCall("read the file") { pread(file.raw, bytes, length, off_t(start)) } } catch {
      onError(error)
    }
    guard count > 0 else {
      gst_buffer_unref(buffer)
      return end(source)
    }
    gst_buffer_set_size(buffer, gssize(count))
    buffer?.pointee.offset = guint64(start)
    offset.withLock { $0 = start + count }
    gst_app_src_push_buffer(source, buffer)
  }

  private func end(_ source: UnsafeMutablePointer<GstAppSrc>?) { gst_app_src_end_of_stream(source) }
}
