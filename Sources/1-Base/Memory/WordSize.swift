// Byte counts and limits such as `1 << 50` would silently become 0 in an `Int` of 32 bits.
#if _pointerBitWidth(_32)
  #error("Lamina supports only 64-bit systems. On an ARM board, install an arm64 system.")
#endif
