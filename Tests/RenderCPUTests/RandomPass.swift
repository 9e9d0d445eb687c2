import Content
import Geometry

@testable import Compositor

/// Seeded primitives of every kind. It uses only arithmetic that gives the same bits on every processor.
struct RandomPass {
  let canvas: Canvas
  private var state: UInt64
  private var textures: [Texture] = []

  init(seed: UInt64, count: Int = 120, threads: Int = 1) {
    canvas = Canvas(threads: threads)
    state = seed
    textures = [(1, 1), (16, 16), (61, 37), (300, 90)].map { makeTexture(width: $0, height: $1) }
    for _ in 0..<count { canvas.list.primitives.append(primitive()) }
  }

  private mutating func whole(_ limit: Int) -> Int {
    state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
    return Int(state >> 33) % limit
  }

  private mutating func number(_ low: Double, _ high: Double) -> Double {
    low + (high - low) * Double(whole(4096)) / 4096
  }

  private mutating func pick<Element>(_ elements: Element...) -> Element { elements[whole(elements.count)] }

  private mutating func color() -> SIMD4<Float> {
    SIMD4<Float>(SIMD4(number(0, 1), number(0, 1), number(0, 1), 1) * pick(1, number(0.2, 1)))
  }

  private mutating func makeTexture(width: Int, height: Int) -> Texture {
    let pixels = (0..<width * height).map { _ in
      let alpha = whole(256)
      return UInt32((0..<3).reduce(alpha) { pixel, _ in pixel << 8 | whole(alpha + 1) })
    }
    let id = canvas.backend.makeTexture(
      width: width, height: height, from: Bitmap(width: width, height: height, pixels: pixels))
    return Texture(id: id!, width: width, height: height)
  }

  private mutating func placement() -> Projection {
    let shift = Point(number(-40, 1100), number(-40, 200))
    let turned = Projection(SIMD3(0.8, 0.6, 0), SIMD3(-0.6, 0.8, 0), SIMD3(0, 0, 1))
    let maps = [
      Projection.identity, Projection(scaleX: number(0.5, 2), scaleY: number(0.5, 2)), turned,
      Projection(SIMD3(0, 1, 0), SIMD3(-1, 0, 0), SIMD3(0, 0, 1)),
      turned * Projection(scaleX: number(-2, 2), scaleY: 1),
      Projection(SIMD3(1, 0.1, number(-0.01, 0.01)), SIMD3(0, 1, number(-0.01, 0.01)), SIMD3(0, 0, 1)),
    ]
    return maps[whole(maps.count)] * Projection(shift: pick(shift, Point(shift.x.rounded(), shift.y.rounded())))
  }

  private mutating func shape(_ rect: Rect) -> RoundedRect {
    var shape = RoundedRect(rect, radius: pick(0, number(0, 30)))
    shape.exponent = pick(2, 2, 2, 3.25)
    shape.corners = pick(RoundedRect.allCorners, RoundedRect.allCorners, whole(16))
    return shape
  }

  private mutating func clip() -> Int32 {
    var clip = Clip(box: Canvas.area, visible: Canvas.area)
    if whole(5) == 0, let fromTarget = placement().inverse {
      let outline = shape(Rect(minX: -300, minY: -60, maxX: 300, maxY: 60))
      clip.shape = Clip.Shape(outline: outline, fromTarget: fromTarget, scale: Point(1, 1), interior: .empty)
    }
    while whole(6) == 0 {
      let line = SIMD3(0.28, pick(0.96, -0.96), -number(0, 200))
      clip.cut = canvas.list.add(Cut(line: line, isFront: pick(true, false), previous: clip.cut))
    }
    return canvas.list.add(clip)
  }

  private mutating func gradient() -> Paint.Kind {
    var ramp = GradientRamp(start: color())
    var last = ramp.start
    for index in 0...whole(7) {
      let next = color()
      ramp.steps[index] = GradientRamp.Step(change: next - last, location: Float(index) / 7, steepness: pick(7, 90))
      last = next
    }
    ramp.upperBound = pick(.infinity, .infinity, 0.75)
    return .gradient(pick(.axial, .radial, .conic), ramp: canvas.list.add(ramp))
  }

  private mutating func primitive() -> Primitive {
    let texture = textures[whole(textures.count)]
    let texels = Rect(size: Size(Double(texture.width), Double(texture.height)))
    let rect = pick(texels, Rect(size: Size(number(0.2, 30), number(0.2, 30))), Rect(size: Size(number(9, 700), 70)))
    var paint = Paint(texture, place: texels, over: rect, filter: pick(.linear, .linear, .nearest))
    paint.color = pick(.one, color())
    var toTarget = placement()
    switch whole(10) {
    case 0, 1, 2: paint = Paint(color: color())
    case 3:
      paint.kind = .linear(slope: color() - paint.color)
      paint.u = pick(paint.u, paint.v)
    case 4: paint.kind = gradient()
    case 5: paint.tint(color(), keep: 0.25)
    case 6: paint.kind = .opaqueImage(texture)
    case 7:
      let kernel = BlurKernel(
        isVertical: pick(true, false), offsets: SIMD3(1.25, 3.25, 5.5), weights: SIMD4(0.25, 0.25, 0.0625, 0.0625))
      paint = Paint(texture, place: texels, over: texels, filter: .linear)
      paint.kind = .blur(texture, kernel: canvas.list.add(kernel))
      toTarget = Projection(shift: Point(Double(whole(1000)), Double(whole(200))))
    case 8: return sprites()
    default: break
    }
    var outline = shape(rect)
    outline.border = pick(.infinity, .infinity, .infinity, number(0.5, 8))
    let hasShape = whole(4) > 0
    return Primitive(
      toTarget: toTarget, paint: paint, region: hasShape ? .everything : rect, shape: hasShape ? outline : nil,
      clip: clip(), blending: whole(4) > 0 ? .normal : pick(.add, .multiply, .screen, .mask, .replace))
  }

  private mutating func sprites() -> Primitive {
    let quad = Rect(minX: -6, minY: -6, maxX: 6, maxY: 6)
    let paint = Paint(textures[1], place: Rect(minX: 2, minY: 2, maxX: 14, maxY: 14), over: quad, filter: .linear)
    var primitive = Primitive(
      toTarget: placement(), paint: paint, region: quad, clip: clip(), blending: pick(.normal, .add))
    let first = canvas.list.sprites.count
    for _ in 0..<20 {
      let axis = SIMD2<Float>(pick(SIMD2(1, 0), SIMD2(number(-3, 3), number(-3, 3))))
      let center = SIMD2<Float>(SIMD2(number(-80, 80), number(-80, 80)))
      canvas.list.sprites.append(Sprite(center: center, axis: axis, color: color(), rank: 0, pool: 0))
    }
    primitive.sprites = first..<canvas.list.sprites.count
    return primitive
  }
}
