import Compositor
import KernelRecords
import Live

extension Recorder {
  /// Has `fill` show a live buffer. False if that is not mapped.
  func shade(_ fill: inout Fill, with mapped: MappedBuffer, filter: Paint.Filter, at coordinates: PaintCoordinates)
    -> Bool
  {
    guard let buffer = mapped.buffer, let first = mapped.plane(0) else { return false }
    guard let chroma = mapped.plane(1) else {
      // Kernels only read it.
      let pixels = UnsafeMutableRawPointer(mutating: first.bytes).assumingMemoryBound(to: UInt32.self)
      let image = Image(pixels: pixels, width: first.width, height: first.height, stride: first.stride)
      var sampler = coordinates.sampler(of: image, filter: filter, for: &fill)
      sampler.recoloring = Sampler.Recoloring(buffer.format, isOpaque: mapped.isOpaque)
      fill.shading = .texture(sampler)
      return true
    }
    let turned = coordinates.turned(width: first.width, height: first.height)
    let cheapest =
      turned?.coordinates.filter(width: 2 * chroma.height, height: first.width, wanted: nil, for: &fill)
      ?? coordinates.filter(width: first.width, height: first.height, wanted: nil, for: &fill)
    var sampler = YUVSampler(
      luma: first, chroma: chroma, cr: mapped.plane(2), conversion: YUVConversion(buffer.encoding), filter: cheapest)
    sampler.turn = turned?.turn ?? .none
    fill.shading = .yuv(yuvSamplers.append(sampler))
    return true
  }
}

extension Sampler.Recoloring {
  fileprivate init(_ format: LiveFormat, isOpaque: Bool) {
    let bytes = format.channelBytes
    let order = Sampler.ChannelOrder(isAlphaFirst: bytes.w == 0, isRedBeforeBlue: bytes.x < bytes.z, isOpaque: isOpaque)
    self = order.isAlphaFirst || order.isRedBeforeBlue ? .reordered(order) : isOpaque ? .ignoringAlpha : .none
  }
}

extension YUVConversion {
  fileprivate init(_ encoding: YUVEncoding) {
    // The kernel works at a quarter of full scale, where a level is 64.
    let level: Float = 64
    func gain(_ gain: Float) -> UInt16 { UInt16((gain / 4 * 0x1p16).rounded()) }
    func pair(_ low: UInt16, _ high: UInt16) -> UInt32 { UInt32(low) | UInt32(high) << 16 }
    let (cb, cr) = encoding.chromaGains
    let offsets = encoding.offsets * -level
    self.init(
      lumaGain: gain(encoding.lumaGain), blueRedGains: pair(gain(cb.z), gain(cr.x)),
      blueRedOffsets: pair(UInt16(offsets.z.rounded()), UInt16(offsets.x.rounded())),
      greenGains: pair(gain(-cb.y), gain(-cr.y)), greenOffset: UInt16(-offsets.y.rounded()))
  }
}
