import Compositor
import Geometry
import KernelRecords

extension Recorder {
  /// Nil if its texture is gone. A blur narrows the primitive's bounds to its texture.
  func makeFill(
    of primitive: borrowing Primitive, fadedBy share: Float, placed: inout PlacedPrimitive, in list: DisplayList
  )
    -> Fill?
  {
    var fill = Fill()
    fill.color = FixedColor(primitive.paint.color * share)
    fill.blending = Fill.Blending(primitive.blending)
    fill.isOpaque = primitive.paint.isSolid
    if case .solid = primitive.paint.kind {
      fill.isOpaque = primitive.paint.color.w * share >= 1
      return fill
    }
    if primitive.paint.filter >= 0 {
      fill.filter.start = filterRows.end
      list.forEachRow(ofFilter: primitive.paint.filter) { filterRows.append($0) }
      fill.filter.end = filterRows.end
      // A filtered paint is multiplied by its colour before it is blended.
      fill.isOpaque = primitive.paint.isOpaque && share >= 1
    }
    let coordinates = PaintCoordinates(
      u: ofPixels(placed.fromTarget.pullBack(primitive.paint.u)),
      v: ofPixels(placed.fromTarget.pullBack(primitive.paint.v)),
      weight: ofPixels(placed.fromTarget.pullBack(SIMD3(0, 0, 1))), hasPerspective: !placed.fromTarget.isAffine)
    fill.u = Linear(coordinates.u)
    fill.v = Linear(coordinates.v)
    fill.weight = Linear(coordinates.weight)
    fill.hasPerspective = coordinates.hasPerspective

    func sample(_ texture: Texture, _ filter: Paint.Filter, _ adjust: (inout Sampler, inout Fill) -> Void) -> Fill? {
      guard let image = textures[texture.id]?.image else { return nil }
      var textured = fill
      var sampler = coordinates.sampler(of: image, filter: filter, for: &textured)
      adjust(&sampler, &textured)
      textured.shading = .texture(sampler)
      return textured
    }
    switch primitive.paint.kind {
    case .solid: break
    case .linear(let slope):
      fill.shading = .gradient(gradient(from: primitive.paint.color, by: slope))
      fill.color = FixedColor(SIMD4(repeating: share))
      fill.isOpaque = primitive.paint.isOpaque && share >= 1
    case .gradient(let shape, let ramp): fill.shading = .gradient(gradient(list.ramps[Int(ramp)], shape: shape))
    case .image(let texture, let filter): return sample(texture, filter) { _, _ in }
    case .opaqueImage(let texture): return sample(texture, .linear) { sampler, _ in sampler.recoloring = .opaque }
    case .tinted(let texture, let filter, let keep):
      let color = FixedColor(primitive.paint.color)
      return sample(texture, filter) { sampler, fill in
        sampler.recoloring = .tint(color: color, keep: UInt16(share: keep))
        fill.color = FixedColor(SIMD4(repeating: share))
      }
    case .live(_, let filter, let index):
      guard let mapped = list.liveTextures[Int(index)] as? MappedBuffer,
        shade(&fill, with: mapped, filter: filter, at: coordinates)
      else { return nil }
    case .blur(let texture, let index):
      let kernel = list.kernels[Int(index)]
      return sample(texture, .nearest) { sampler, fill in
        guard case .unscaled = sampler.filter else { return }
        sampler.filter = .blur(weights: addWeights(of: kernel), isVertical: kernel.isVertical)
        let texels = PixelRect(
          x: frame.minX - Int(fill.u.atOrigin) >> Int(Fill.subtexelBits),
          y: frame.minY - Int(fill.v.atOrigin) >> Int(Fill.subtexelBits), width: Int(texture.width),
          height: Int(texture.height))
        placed.bounds = placed.bounds.intersection(texels)
      }
    }
    return fill
  }

  private func gradient(from color: SIMD4<Float>, by change: SIMD4<Float>) -> Gradient {
    let start = gradientSteps.end
    addStep(from: color, to: color + change, location: 0, steepness: 1)
    return Gradient(shape: .axial, start: FixedColor(color), steps: Run(start: start, end: gradientSteps.end))
  }

  private func gradient(_ ramp: GradientRamp, shape: Paint.GradientShape) -> Gradient {
    let start = gradientSteps.end
    var color = ramp.start
    for index in ramp.steps.indices where ramp.steps[index].change != .zero {
      let step = ramp.steps[index]
      addStep(from: color, to: color + step.change, location: step.location, steepness: step.steepness)
      color += step.change
    }
    var gradient = Gradient(
      shape: shape == .axial ? .axial : shape == .radial ? .radial : .conic, start: FixedColor(ramp.start),
      steps: Run(start: start, end: gradientSteps.end))
    gradient.lowerBound = ramp.lowerBound
    gradient.upperBound = ramp.upperBound
    gradient.eccentricity = ramp.eccentricity
    return gradient
  }

  private func addStep(from start: SIMD4<Float>, to end: SIMD4<Float>, location: Float, steepness: Float) {
    // A colour's negative channels become zero.
    gradientSteps.append(
      Gradient.Step(
        rise: FixedColor(end - start), fall: FixedColor(start - end), location: location, steepness: steepness))
  }

  /// Each of the kernel's filtered samples stands for the two texels that it lies between.
  private func addWeights(of kernel: BlurKernel) -> Int32 {
    let center = blurWeights.append(UInt16(share: kernel.weights[0]))
    for tap in kernel.offsets.indices {
      let bothSides = 2 * kernel.weights[tap + 1]
      let farShare = kernel.offsets[tap] - Float(2 * tap + 1)
      blurWeights.append(UInt16(share: bothSides * (1 - farShare)))
      blurWeights.append(UInt16(share: bothSides * farShare))
    }
    return center
  }
}

extension Fill {
  var cost: PixelCost {
    switch shading {
    case _ where filter.end > filter.start: .sampled
    case .solid: .plain
    case .gradient, .yuv: .measured
    case .texture(let sampler):
      switch sampler.filter {
      case .unscaled: .plain
      case .separable, .nearest: .measured
      case .bilinear, .blur: .sampled
      }
    }
  }
}

extension Fill.Blending {
  fileprivate init(_ blending: Blending) {
    self =
      switch blending {
      case .replace: .replace
      case .normal: .normal
      case .add: .add
      case .multiply: .multiply
      case .screen: .screen
      case .mask: .mask
      case .erase: .erase
      }
  }
}
