import Compositor

/// The GL state of one draw call.
struct BatchKey: Equatable {
  var features: Features
  var texture: Texture
  /// The index of a ramp or a kernel in the display list, or -1.
  var uniforms: Int32
  var blending: Blending
  var isNearest: Bool

  /// Whether a quad that needs only `other` looks the same when drawn with this.
  func subsumes(_ other: BatchKey) -> Bool {
    let extra = features.subtracting(other.features)
    let takesTexture =
      other.features.contains(.texture)
      ? texture == other.texture && isNearest == other.isNearest
      : !extra.contains(.texture) || (texture.isAtlas && !other.features.contains(.ramp))
    return features.isSuperset(of: other.features) && extra.isSubset(of: [.texture, .shape, .outline]) && takesTexture
      && uniforms == other.uniforms && blending == other.blending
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
    }
  }
}

extension Texture {
  static var none: Texture { Texture(id: TextureID(rawValue: 0), width: 1, height: 1) }
}
