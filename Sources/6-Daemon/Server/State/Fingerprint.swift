import Layers

/// The length and a hash. It detects accidents, not forgery.
func fingerprint(of bytes: [UInt8]) -> String {
  let wordSize = MemoryLayout<UInt64>.size
  var hash: UInt64 = 0
  bytes.withUnsafeBytes { bytes in
    for word in 0..<bytes.count / wordSize {
      hash = (hash ^ bytes.loadUnaligned(fromByteOffset: wordSize * word, as: UInt64.self).littleEndian).scrambled
    }
    for byte in bytes.suffix(bytes.count % wordSize) { hash = (hash ^ UInt64(byte)).scrambled }
  }
  return "\(bytes.count)-\(String(hash, radix: 16))"
}
