import Compositor
import Live

/// The GL state of one draw call.
struct BatchKey: Equatable {
  var features: Features
  var texture: Texture
  /// The index of a ramp, a kernel or a live texture in the display list, or -1.
  var uniforms: Int32
  var blending: Blending
  var isNearest: Bool
  /// The index of a filter in the display list, or -1.
  var filter: Int32 = -1

  /// Whether a quad that needs only `other` looks the same when drawn with this.
  func subsumes(_ other: BatchKey) -> Bool {
    let extra = features.subtracting(other.features)
    let takesTexture =
      other.features.contains(.texture)
      ? texture == other.texture && isNearest == other.isNearest
      : !extra.contains(.texture) || (texture.isAtlas && !other.features.contains(.ramp))
    return features.isSuperset(of: other.features) && extra.isSubset(of: [.texture, .shape, .outline]) && takesTexture
      && uniforms == other.uniforms && filter == other.filter && blending == other.blending
  }
}

extension BatchKey {
  /// The state that draws a paint, with no edge and no clip.
  @inline(__always) init(_ paint: borrowing Paint, blending: Blending) {
    self.init(features: [], texture: .none, uniforms: -1, blending: blending, isNearest: false)
    switch paint.kind {
    case .solid: break
    case .linear: features = .dither
    case .gradient(let shape, let ramp):
      features = [.ramp, .dither]
      if shape != .axial { features.insert(shape == .radial ? .radial : .conic) }
      uniforms = ramp
    case .image(let image, let filter):
      features = .texture
      texture = image
      isNearest = filter == .nearest
    case .tinted(let image, let filter, _):
      features = [.texture, .tint]
      texture = image
      isNearest = filter == .nearest
    case .opaqueImage(let image):
      features = [.texture, .solidify]
      texture = image
    case .blur(let image, let kernel):
      features = [.texture, .blur]
      texture = image
      uniforms = kernel
    case .live(let format, let filter, let index):
      features = [.texture, .convert]
      if format.isYUV { features.formUnion(format == .i420 ? [.chroma, .planar] : .chroma) }
      uniforms = index
      isNearest = filter == .nearest
    }
  }

  mutating func addFilter(_ index: Int32, of list: DisplayList) {
    filter = index
    switch list.filters[Int(index)] {
    case .opacity: features.insert(.opacity)
    case .matrices(let range): features.formUnion(range.count > 1 ? [.matrix, .chain] : .matrix)
    }
  }
}

extension Texture {
  static var none: Texture { Texture(id: TextureID(rawValue: 0), width: 1, height: 1) }
}
