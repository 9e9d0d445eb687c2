import CSIMD
import KernelRecords

/// A group of premultiplied pixels in 8.8 fixed point. Its two vectors are the even and the odd bytes of the **packed**
/// form 0xAARRGGBB, so that converting between the two forms moves no value to another lane.
struct Pixels {
  var blueRed: Shorts
  var greenAlpha: Shorts

  /// Added before packing, it rounds to the nearest level.
  @inline(__always) static var plainRounding: Shorts { Shorts(all: 0x80) }

  @inline(__always) init(blueRed: Shorts, greenAlpha: Shorts) {
    self.blueRed = blueRed
    self.greenAlpha = greenAlpha
  }

  @inline(__always) init(packed: Shorts) {
    self.init(blueRed: packed << 8, greenAlpha: packed & Shorts(all: FixedColor.full))
  }

  @inline(__always) init(_ color: FixedColor) {
    self.init(blueRed: Shorts(allPairs: color.blueRed), greenAlpha: Shorts(allPairs: color.greenAlpha))
  }

  /// Interpolates two packed groups. `weight` is that of the second, in 256ths.
  @inline(__always) init(between first: Shorts, _ second: Shorts, weight: Shorts) {
    let lowBytes = Shorts(all: 0xff)
    let firstWeight = Shorts(all: 256) &- weight
    blueRed = (first & lowBytes) &* firstWeight &+ (second & lowBytes) &* weight
    greenAlpha = (first >> 8) &* firstWeight &+ (second >> 8) &* weight
  }

  @inline(__always) func packed(rounding: Shorts = Pixels.plainRounding) -> Shorts { adding(rounding).truncated }

  /// Packed without rounding.
  @inline(__always) var truncated: Shorts { (blueRed >> 8) | (greenAlpha & Shorts(all: FixedColor.full)) }

  @inline(__always) func adding(_ amount: Shorts) -> Pixels { self + Pixels(blueRed: amount, greenAlpha: amount) }

  /// As a share.
  @inline(__always) var alpha: Shorts { lamina_repeat_odd(greenAlpha).asShare }
  /// From 0 to 1.
  @inline(__always) var opacity: Floats {
    Floats(converting: alpha.asInts & Ints(all: Int32(UInt16.max))) * (1 / Float(UInt16.max))
  }
  /// Each channel as a share.
  @inline(__always) var shares: Pixels { Pixels(blueRed: blueRed.asShare, greenAlpha: greenAlpha.asShare) }

  @inline(__always) static func + (a: Pixels, b: Pixels) -> Pixels {
    Pixels(blueRed: a.blueRed.addingSaturated(b.blueRed), greenAlpha: a.greenAlpha.addingSaturated(b.greenAlpha))
  }

  @inline(__always) static func - (a: Pixels, b: Pixels) -> Pixels {
    Pixels(
      blueRed: a.blueRed.subtractingSaturated(b.blueRed), greenAlpha: a.greenAlpha.subtractingSaturated(b.greenAlpha))
  }

  @inline(__always) func part(_ share: Shorts) -> Pixels {
    Pixels(blueRed: blueRed.part(share), greenAlpha: greenAlpha.part(share))
  }

  @inline(__always) func scaled(by share: Shorts) -> Pixels {
    Pixels(blueRed: blueRed.scaled(by: share), greenAlpha: greenAlpha.scaled(by: share))
  }

  @inline(__always) func scaled(by shares: Pixels) -> Pixels {
    Pixels(blueRed: blueRed.scaled(by: shares.blueRed), greenAlpha: greenAlpha.scaled(by: shares.greenAlpha))
  }

  /// Equal pixels stay exactly as they are.
  @inline(__always) func mixed(with other: Pixels, share: Shorts) -> Pixels {
    Pixels(
      blueRed: blueRed.mixed(with: other.blueRed, share: share),
      greenAlpha: greenAlpha.mixed(with: other.greenAlpha, share: share))
  }

  /// Normal blending. The rounding is added first, where a loop over one colour does it only once.
  @inline(__always) func over(packed target: Shorts, rounding: Shorts = Pixels.plainRounding) -> Shorts {
    (adding(rounding) + Pixels(packed: target).part(alpha.inverted)).truncated
  }

  @inline(__always) func blended(with target: Pixels, by blending: Fill.Blending) -> Pixels {
    switch blending {
    case .replace: self
    case .normal: self + target.part(alpha.inverted)
    case .add: self + target
    case .screen: self + (target - target.scaled(by: shares))
    case .mask: target.scaled(by: alpha)
    case .erase: target.scaled(by: alpha.inverted)
    // Where the target is transparent there is nothing to multiply by, and the source shows as it is.
    case .multiply: target.scaled(by: shares) + target.part(alpha.inverted) + part(target.alpha.inverted)
    }
  }
}

/// An ordered dither of 4 by 4 pixels, the same as the GL renderer's. It takes the place of plain rounding.
@inline(__always) func ditherThresholds(column: Int, row: Int) -> Shorts {
  let columns = Shorts(perPixel: Ints(all: Int32(truncatingIfNeeded: column)) &+ .lanes) & Shorts(all: 3)
  let rank = columns &* Shorts(all: 9) &+ Shorts(all: UInt16(truncatingIfNeeded: 4 * row + 6))
  return ((rank & Shorts(all: 15)) << 4) | Shorts(all: 8)
}
