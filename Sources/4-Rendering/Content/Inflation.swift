import CZlib

extension ArraySlice<UInt8> {
  private static let chunkBytes: Int = 16 << 10

  var isGzip: Bool { starts(with: [0x1f, 0x8b]) }

  /// What a zlib or gzip stream holds, up to about `limit` bytes. `isComplete` is false if there is more, or if the
  /// stream is damaged.
  func inflated(limit: Int) -> (bytes: [UInt8], isComplete: Bool) {
    withUnsafeBufferPointer { input in
      var result: [UInt8] = []
      var status = Z_OK
      // zlib checks that the stream stays at one address.
      let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)
      defer { stream.deallocate() }
      stream.initialize(to: z_stream())
      stream.pointee.next_in = UnsafeMutablePointer(mutating: input.baseAddress)
      stream.pointee.avail_in = uInt(clamping: input.count)
      guard lamina_start_inflating(stream) == Z_OK else { return ([], false) }
      defer { inflateEnd(stream) }
      withUnsafeTemporaryAllocation(of: UInt8.self, capacity: Self.chunkBytes) { chunk in
        while status == Z_OK, result.count <= limit {
          stream.pointee.next_out = chunk.baseAddress
          stream.pointee.avail_out = uInt(chunk.count)
          status = inflate(stream, Z_NO_FLUSH)
          result += chunk.dropLast(Int(stream.pointee.avail_out))
        }
      }
      return (result, status == Z_STREAM_END)
    }
  }
}
