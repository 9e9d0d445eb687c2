import Geometry
import Layers
import Live
import Motion
import Testing

/// Both renderers against the formulas in `Pattern`. Mesa's software driver may crash when two threads draw at once.
@MainActor @Suite struct PixelTests {
  /// Both interpolate in steps of 1/256 of a texel, between samples that differ by up to 255 and have a gain of two.
  private static let interpolated = 5.0

  /// The colour of a pattern that `toScreen` places, and black around it. Nil near its edge.
  private func shown(_ pattern: Pattern, by toScreen: Projection, crop: Rect? = nil) -> (Point) -> SIMD3<Double>? {
    let crop = crop ?? Rect(x: 0, y: 0, width: Double(pattern.width), height: Double(pattern.height))
    let toBuffer = toScreen.inverse ?? .identity
    let isAligned =
      toScreen.isAxisAligned && PixelRect(covering: toScreen.bounds(of: crop)).rect == toScreen.bounds(of: crop)
    let margin = isAligned ? 0 : 1.5 * max(toBuffer.edgeScale(at: .zero).x, toBuffer.edgeScale(at: .zero).y)
    let box = toScreen.bounds(of: crop).outset(by: 2)
    return { pixel in
      guard box.contains(pixel), let point = toBuffer.project(pixel), crop.outset(by: margin).contains(point) else {
        return .zero
      }
      return crop.outset(by: -margin).contains(point) ? pattern.color(at: point) : nil
    }
  }

  private func show(_ pattern: Pattern, in frame: Rect, on backend: Screen.Backend, asDMABuf: Bool = false) throws
    -> Screen
  {
    let screen = try Screen(backend, frame: frame)
    screen.stream.submit(LiveFrame(try pattern.buffer(asDMABuf: asDMABuf)))
    return screen
  }

  /// It has odd sides, starts on an odd pixel, and spans two of the CPU renderer's tiles.
  @Test(arguments: Screen.Backend.allCases, LiveFormat.allCases)
  func everyFormatIsShownPixelForPixel(backend: Screen.Backend, format: LiveFormat) throws {
    let pattern = Pattern(format: format, width: 551, height: 37)
    for asDMABuf in [false, true] {
      let screen = try show(pattern, in: Rect(x: 13, y: 7, width: 551, height: 37), on: backend, asDMABuf: asDMABuf)
      try screen.expect(within: format.isYUV ? 3 : 0, shown(pattern, by: Projection(shift: Point(13, 7))))
    }
  }

  @Test(arguments: [Screen.Backend.cpu, .gles], [YUVEncoding.Matrix.bt601, .bt709, .bt2020])
  func bothRangesOfEachMatrix(backend: Screen.Backend, matrix: YUVEncoding.Matrix) throws {
    for isFullRange in [false, true] {
      let pattern = Pattern(
        format: .nv12, width: 64, height: 40, encoding: YUVEncoding(matrix, isFullRange: isFullRange))
      try show(pattern, in: Rect(size: Size(64, 40)), on: backend).expect(within: 3, shown(pattern, by: .identity))
    }
  }

  @Test(arguments: Screen.Backend.allCases, [LiveFormat.xrgb8888, .rgba8888, .nv12, .i420])
  func aScaledOrRotatedFrameIsInterpolated(backend: Screen.Backend, format: LiveFormat) throws {
    let pattern = Pattern(format: format, width: 101, height: 51)
    for (frame, angle) in [
      (Rect(x: 5, y: 4, width: 580, height: 40), 0), (Rect(x: 3.25, y: 4.5, width: 101, height: 51), 0),
      (Rect(x: 50, y: 30, width: 120, height: 60), 0.5),
    ] {
      let screen = try show(pattern, in: frame, on: backend)
      screen.set("transform.rotation.z", to: .vector(SIMD4(0, 0, angle, 0)))
      let placement = PlanarPlacement(pivot: frame.center, scale: Point(1, 1), angle: angle, position: frame.center)
      let toScreen = Projection(from: Rect(size: Size(101, 51)), to: frame) * placement.projection
      try screen.expect(within: Self.interpolated, shown(pattern, by: toScreen))
    }
  }

  /// The first pixel of the crop goes to these corners, and the next along its row in these directions.
  @Test(arguments: [Screen.Backend.cpu, .gles], [LiveFormat.xrgb8888, .nv12])
  func aCropIsShownInEachOfEightOrientations(backend: Screen.Backend, format: LiveFormat) throws {
    let pattern = Pattern(format: format, width: 60, height: 50)
    let crop = Rect(x: 7, y: 4, width: 40, height: 30)
    let cases: [(turns: Int, isMirrored: Bool, corner: Point, along: Point, down: Point)] = [
      (0, false, Point(0, 0), Point(1, 0), Point(0, 1)), (1, false, Point(30, 0), Point(0, 1), Point(-1, 0)),
      (2, false, Point(40, 30), Point(-1, 0), Point(0, -1)), (3, false, Point(0, 40), Point(0, -1), Point(1, 0)),
      (0, true, Point(40, 0), Point(-1, 0), Point(0, 1)), (1, true, Point(30, 40), Point(0, -1), Point(-1, 0)),
      (2, true, Point(0, 30), Point(1, 0), Point(0, -1)), (3, true, Point(0, 0), Point(0, 1), Point(1, 0)),
    ]
    let screen = try Screen(backend, frame: Rect(size: Size(100, 100)))
    let topLeft = try #require(ContentsGravity.allCases.firstIndex(of: .topLeft))
    screen.set("contentsGravity", to: .vector(SIMD4(Double(topLeft), 0, 0, 0)))
    for (turns, isMirrored, corner, along, down) in cases {
      let orientation = LiveOrientation(quarterTurns: turns, isMirrored: isMirrored)
      screen.stream.submit(LiveFrame(try pattern.buffer(), crop: crop, orientation: orientation))
      let turn = Projection(SIMD3(along.x, along.y, 0), SIMD3(down.x, down.y, 0), SIMD3(corner.x, corner.y, 1))
      try screen.expect(within: 3, shown(pattern, by: Projection(shift: -crop.origin) * turn, crop: crop))
    }
  }

  /// The CPU renderer turns such a frame tile by tile, unless it is reduced.
  @Test(arguments: Screen.Backend.allCases, [LiveFormat.nv12, .i420])
  func aFrameOnItsSideIsShownAtAnyScale(backend: Screen.Backend, format: LiveFormat) throws {
    let pattern = Pattern(format: format, width: 45, height: 551)
    for (turns, scale) in [(1, 1), (3, 1), (1, 1.3), (3, 1.01), (1, 0.75)] {
      let frame = Rect(x: 0, y: 3, width: 551 * scale, height: 45 * scale)
      let screen = try Screen(backend, frame: frame)
      screen.stream.submit(LiveFrame(try pattern.buffer(), orientation: LiveOrientation(quarterTurns: turns)))
      let toScreen =
        turns == 1
        ? Projection(SIMD3(0, scale, 0), SIMD3(-scale, 0, 0), SIMD3(frame.maxX, frame.minY, 1))
        : Projection(SIMD3(0, -scale, 0), SIMD3(scale, 0, 0), SIMD3(frame.minX, frame.maxY, 1))
      try screen.expect(within: Self.interpolated, shown(pattern, by: toScreen))
    }
  }

  @Test(arguments: [Screen.Backend.cpu, .gles], [LiveFormat.xrgb8888, .nv12, .i420])
  func onlyTheDamageIsDrawnAgain(backend: Screen.Backend, format: LiveFormat) throws {
    var pattern = Pattern(format: format, width: 200, height: 50)
    let screen = try show(pattern, in: Rect(size: Size(400, 100)), on: backend)
    screen.draw()
    // The first of these frames is never drawn, and the second must bring its damage too.
    for damage in [PixelRect(x: 30, y: 10, width: 10, height: 12), PixelRect(x: 40, y: 10, width: 6, height: 12)] {
      pattern.changed = pattern.changed.union(damage)
      var frame = LiveFrame(try pattern.buffer())
      frame.parts[0].damage = [damage]
      screen.stream.submit(frame)
    }
    #expect(try #require(screen.draw()).damagePixels < 2500)
    try screen.expect(within: Self.interpolated, shown(pattern, by: Projection(scaleX: 2, scaleY: 2)))
    #expect(screen.draw() == nil)
  }

  @Test(arguments: [Screen.Backend.cpu, .gles])
  func damageThatCameWhileTheLayerWasHiddenIsNotLost(backend: Screen.Backend) throws {
    var pattern = Pattern(format: .xrgb8888, width: 100, height: 50)
    let screen = try show(pattern, in: Rect(size: Size(100, 50)), on: backend)
    screen.draw()
    screen.set("hidden", to: .vector(SIMD4(1, 0, 0, 0)))
    for x in [10, 20] {
      let damage = PixelRect(x: x, y: 10, width: 10, height: 10)
      pattern.changed = pattern.changed.union(damage)
      var frame = LiveFrame(try pattern.buffer())
      frame.parts[0].damage = [damage]
      screen.stream.submit(frame)
      screen.draw()
    }
    screen.set("hidden", to: .vector(.zero))
    try screen.expect(within: 0, shown(pattern, by: .identity))
  }

  @Test(arguments: [Screen.Backend.cpu, .gles], [LiveFormat.xrgb8888, .nv12])
  func aFrameWiderThanAnyTextureHasNoSeam(backend: Screen.Backend, format: LiveFormat) throws {
    let pattern = Pattern(format: format, width: 8400, height: 6)
    let frame = Rect(x: -16000, y: 0, width: 16800, height: 12)
    let toScreen = Projection(from: Rect(size: Size(8400, 6)), to: frame)
    try show(pattern, in: frame, on: backend).expect(within: Self.interpolated, shown(pattern, by: toScreen))
  }

  @Test(arguments: [Screen.Backend.cpu, .gles])
  func partsAreFadedAndFilteredAsOnePicture(backend: Screen.Backend) throws {
    let (window, video) = (
      Pattern(format: .xbgr8888, width: 80, height: 60), Pattern(format: .i420, width: 40, height: 20)
    )
    let screen = try Screen(backend, frame: Rect(size: Size(80, 60)))
    let place = Rect(x: 60, y: 10, width: 40, height: 20)
    var frame = LiveFrame(try window.buffer())
    frame.parts.append(LiveFrame.Part(id: 1, buffer: try video.buffer(), destination: place))
    screen.set("opacity", to: .vector(SIMD4(0.5, 0, 0, 0)))
    screen.set("filter", to: .filter([FilterFunction(.invert, 1)]))
    screen.stream.submit(frame)
    try screen.expect(within: 3) { point in
      if place.contains(point) { return (255 - video.color(at: point - place.origin)) / 2 }
      return point.x < 80 && point.y < 60 ? (255 - window.color(at: point)) / 2 : .zero
    }
    screen.stream.submit(LiveFrame(try video.buffer()))
    try screen.expect(within: 3) {
      $0.x < 80 && $0.y < 60 ? (255 - video.color(at: Point($0.x / 2, $0.y / 3))) / 2 : .zero
    }
  }

  @Test(arguments: [Screen.Backend.cpu, .gles])
  func aTransitionKeepsTheOldFrameAndThenFreesItsTexture(backend: Screen.Backend) throws {
    let (old, new) = (
      Pattern(format: .nv12, width: 100, height: 50), Pattern(format: .xrgb8888, width: 100, height: 50)
    )
    let screen = try show(old, in: Rect(size: Size(100, 50)), on: backend)
    screen.draw()
    let wipe = Animation(
      .transition(Transition(style: .wipe, edge: .left)), timing: MediaTiming(duration: 1), curve: .linear)
    screen.commit(.animate(Screen.layer, key: nil, wipe, .added), snapshots: true)
    screen.stream.submit(LiveFrame(try new.buffer()))
    screen.draw(after: 0.3)
    try screen.expect(within: 3) { shown($0.x < 30 ? new : old, by: .identity)($0) }
    screen.draw(after: 1)
    #expect(screen.renderer.textureBytes == (backend == .gles ? 4 * 100 * 50 : 0))
    screen.commit(.stream(Screen.layer, nil))
    try screen.expect(within: 0) { _ in .zero }
    #expect(screen.renderer.textureBytes == 0)
  }

  @Test func anOpaqueFrameHidesTheBackgroundAndItsShadowNeedsNoPass() throws {
    let screen = try show(Pattern(format: .nv12, width: 60, height: 12), in: Screen.size.rect, on: .cpu)
    screen.set("backgroundColor", to: .vector(SIMD4(1, 0, 0, 0.5)))
    screen.set("shadowOpacity", to: .vector(SIMD4(1, 0, 0, 0)))
    #expect(screen.draw()?.drawCalls == 1)
  }
}
