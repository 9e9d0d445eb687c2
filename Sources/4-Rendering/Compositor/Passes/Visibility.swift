import Geometry

/// A primitive that a pass must draw.
public struct VisiblePrimitive {
  /// In the display list.
  public let index: Int
  /// The pixels that it can touch, within its clip and the area of the pass.
  public let bounds: PixelRect
  /// Whether an axis-aligned occluder overlaps those.
  public let isPartlyHidden: Bool
  @usableFromInline let occludersInFront: Int
  /// Its share of the frame's pixels. Nil for sprites, which are counted one by one.
  let cost: Int?
}

/// Occlusion culling for one pass: it drops the primitives that opaque ones hide, and those beyond the frame's budget.
public final class Visibility {
  /// From back to front.
  public private(set) var primitives: [VisiblePrimitive] = []
  public var occlusion: Occlusion = Occlusion()
  public private(set) var rotatedOcclusion: RotatedOcclusion = RotatedOcclusion()
  var usesOcclusion: Bool = true
  private let list: DisplayList
  private let budget: FrameBudget
  private let carvesRotated: Bool

  init(list: DisplayList, budget: FrameBudget, carvesRotated: Bool) {
    self.list = list
    self.budget = budget
    self.carvesRotated = carvesRotated
  }

  /// Culls a range of the list's primitives for `area`. Returns the colour to clear it to, if it needs clearing.
  func cull(_ range: Range<Int>, in area: PixelRect, over background: SIMD4<Float>) -> SIMD4<Float>? {
    primitives.removeAll(keepingCapacity: true)
    occlusion.removeAll()
    rotatedOcclusion.removeAll()
    let clearColor = addFromFrontToBack(range, in: area, over: background)
    primitives.reverse()
    budget.chargeClearing(area)
    trimToBudget()
    return clearColor
  }

  /// Stops at the first primitive that covers all of `area`. Returns the colour to clear it to.
  private func addFromFrontToBack(_ range: Range<Int>, in area: PixelRect, over background: SIMD4<Float>)
    -> SIMD4<Float>?
  {
    // The elements of a constant array are borrowed where they lie, and not copied.
    let listed = list.primitives
    for index in range.reversed() where add(listed[index], at: index, in: area) == .coversArea {
      guard case .solid = listed[index].paint.kind else { return nil }
      primitives.removeLast()
      return listed[index].paint.color
    }
    return background
  }

  private enum Effect { case leavesSomeVisible, coversArea }

  /// Lists a primitive unless it is hidden, and notes what it hides in turn.
  @inline(__always) private func add(_ primitive: borrowing Primitive, at index: Int, in area: PixelRect) -> Effect {
    let clip = Int(primitive.clip)
    let visible = list.clips[clip].box.intersection(area)
    let isSprites = !primitive.sprites.isEmpty
    let bounds = isSprites ? visible : primitive.bounds(within: visible)
    guard !bounds.isEmpty, case let coverage = occlusion.coverage(of: bounds), coverage != .whole else {
      return .leavesSomeVisible
    }
    primitives.append(
      VisiblePrimitive(
        index: index, bounds: bounds, isPartlyHidden: coverage == .partial, occludersInFront: occlusion.count,
        cost: isSprites ? nil : bounds.area * FrameBudget.pixelCost(of: primitive.paint)))
    guard usesOcclusion, bounds.area >= Occlusion.leastArea || bounds == area, primitive.paint.isOpaque,
      primitive.blending == .normal, !isSprites, primitive.shape?.hasBorder != true, list.clips[clip].cut < 0
    else { return .leavesSomeVisible }
    return addOccluders(of: primitive, at: index, clip: list.clips[clip], in: area)
  }

  private func addOccluders(of primitive: borrowing Primitive, at index: Int, clip: borrowing Clip, in area: PixelRect)
    -> Effect
  {
    guard primitive.toTarget.isAxisAligned else {
      if carvesRotated { rotatedOcclusion.add(primitive, at: index, clip: clip) }
      return .leavesSomeVisible
    }
    var limit = PixelRect(centersIn: primitive.toTarget.mapAxisAligned(primitive.region))
      .intersection(clip.box).intersection(area)
    if let shape = clip.shape { limit = limit.intersection(shape.interior) }
    var (wide, tall) = (limit, limit)
    if let shape = primitive.shape {
      let frame = PixelFrame(shape, primitive.toTarget)
      wide = frame.wide.intersection(limit)
      tall = frame.tall.intersection(limit)
    }
    if wide == area || tall == area {
      occlusion.add(area, of: index)
      return .coversArea
    }
    if !occlusion.isFull {
      occlusion.add(wide, of: index)
      if tall != wide { occlusion.add(tall, of: index) }
    }
    return .leavesSomeVisible
  }

  private func trimToBudget() {
    var count = 0
    while count < primitives.count, budget.pixelsLeft > 0 {
      if let cost = primitives[count].cost { budget.charge(pixels: cost) } else { trimSprites(of: primitives[count]) }
      count += 1
    }
    primitives.removeLast(primitives.count - count)
  }

  /// A bound for the sum of the boxes around the sprites, however they are turned. `map` must be affine.
  private func mostPixels(of sprites: Range<Int>, showing quad: Rect, under map: Projection) -> Double {
    let listed = list.sprites
    var squaredScales = SIMD2<Double>.zero
    for index in sprites {
      let squares = listed[index].axis * listed[index].axis
      squaredScales += SIMD2(Double(squares.x), Double(squares.y))
    }
    let squaredDiagonal = quad.width * quad.width + quad.height * quad.height
    let stretch = Point(map.row1.x, map.row2.x).length * Point(map.row1.y, map.row2.y).length
    return squaredScales.sum() * squaredDiagonal * stretch
  }

  /// Charges each sprite the box around it, and drops those that come after the budget is spent.
  private func trimSprites(of visible: VisiblePrimitive) {
    let sprites = list.primitives[visible.index].sprites
    let quad = list.primitives[visible.index].region
    let map = list.primitives[visible.index].toTarget
    if map.isAffine, budget.chargeRoughly(atMost: mostPixels(of: sprites, showing: quad, under: map)) { return }
    let (row1, row2, row3) = (SIMD3<Float>(map.row1), SIMD3<Float>(map.row2), SIMD3<Float>(map.row3))
    let (halfWidth, halfHeight) = (Float(quad.maxX), Float(quad.maxY))
    let (left, right) = (Float(visible.bounds.minX), Float(visible.bounds.maxX))
    let (top, bottom) = (Float(visible.bounds.minY), Float(visible.bounds.maxY))
    let allowed = Double(budget.pixelsLeft)
    var pixels = 0.0
    var end = sprites.lowerBound
    while end < sprites.upperBound, pixels < allowed {
      let sprite = list.sprites[end]
      end += 1
      let center = row1 * sprite.center.x + row2 * sprite.center.y + row3
      let across = (row1 * sprite.axis.x + row2 * sprite.axis.y) * halfWidth
      let down = (row2 * sprite.axis.x - row1 * sprite.axis.y) * halfHeight
      let (reachX, reachY) = (abs(across.x) + abs(down.x), abs(across.y) + abs(down.y))
      let scale = 1 / center.z
      let width = min((center.x + reachX) * scale, right) - max((center.x - reachX) * scale, left)
      let height = min((center.y + reachY) * scale, bottom) - max((center.y - reachY) * scale, top)
      if width > 0, height > 0 { pixels += Double(width * height) }
    }
    budget.charge(pixels: Int(ceilingOf: pixels))
    list.primitives[visible.index].sprites = sprites.lowerBound..<end
  }
}
