import Compositor
import Geometry
import Testing

private let red = SIMD4<Float>(1, 0, 0, 1)
private let green = SIMD4<Float>(0, 1, 0, 1)
private let blue = SIMD4<Float>(0, 0, 1, 1)

private func box(_ color: String, _ frame: [Int], _ more: String = "") -> String {
  "{'backgroundColor': '\(color)', 'frame': \(frame)\(more.isEmpty ? "" : ", ")\(more)}"
}

/// What a backend is handed, with no GL behind it.
@Suite struct BackendTests {
  private static let covered = [
    box("red", [20, 20, 50, 50]), box("lime", [150, 150, 100, 100]), box("blue", [0, 0, 200, 200]),
  ].joined(separator: ", ")

  @Test func layersArriveAsPrimitivesFromBackToFront() throws {
    let card = box("red", [10, 20, 30, 40], "'cornerRadius': 5, 'borderWidth': 2, 'borderColor': 'lime'")
    let rig = try Rig(box("blue", [500, 0, 9, 9], "'zPosition': 1") + ", " + card)
    let pass = try rig.drawLastPass()
    #expect(rig.backend.passes.count == 1)
    #expect(pass.destination == .buffer(Rig.buffer) && pass.area == Rig.screen && pass.clearColor == SIMD4(0, 0, 0, 1))
    try #require(pass.colors == [red, green, blue])
    let border = pass.primitives[1]
    #expect(border.shape?.radius == 5 && border.shape?.border == 2)
    #expect(border.toTarget.bounds(of: border.extent) == Rect(x: 10, y: 20, width: 30, height: 40))
  }

  @Test func aLaterFrameHasOnlyWhatTouchesTheDamage() throws {
    let rig = try Rig(box("red", [10, 10, 20, 20], "'id': 'a'") + ", " + box("blue", [500, 500, 20, 20]))
    rig.draw()
    #expect(rig.draw() == nil)
    try rig.commit("{'op': 'set', 'id': 'a', 'values': {'backgroundColor': 'lime'}}")
    let pass = try rig.drawLastPass()
    #expect(pass.colors == [green] && pass.area == PixelRect(x: 8, y: 8, width: 24, height: 24))
  }

  @Test func whatAnOlderBufferLacksIsAnnouncedBeforeAnyPass() throws {
    let rig = try Rig(box("red", [10, 10, 20, 20], "'id': 'a'") + ", " + box("blue", [500, 500, 20, 20], "'id': 'b'"))
    rig.draw()
    try rig.commit("{'op': 'set', 'id': 'a', 'values': {'backgroundColor': 'lime'}}")
    rig.draw()
    try rig.commit("{'op': 'set', 'id': 'b', 'values': {'backgroundColor': 'red'}}")
    var announced: [PixelRect] = []
    rig.draw(age: 2) { rects in
      announced = rects
      #expect(rig.backend.passes.map(\.colors) == [[green]])
    }
    #expect(announced.count == 2 && announced == rig.backend.passes.map(\.area))
  }

  @Test func aFrameThatCannotBeDrawnAtAllAsksForAnother() throws {
    let rig = try Rig(box("red", [10, 10, 20, 20]))
    rig.backend.isOutOfMemory = true
    #expect(rig.draw()?.needsRedraw == true && rig.draw()?.needsRedraw == true)
    #expect(rig.renderer.takeFailure()?.description.contains("ran out of memory") == true)
    #expect(rig.renderer.takeFailure() == nil)
    rig.backend.isOutOfMemory = false
    #expect(try rig.drawLastPass().colors == [red] && rig.draw() == nil)
  }

  @Test func aGroupsPassComesBeforeTheOneThatShowsItsSurface() throws {
    let rig = try Rig(box("red", [0, 0, 90, 90], "'opacity': 0.5, 'sublayers': [\(box("blue", [9, 9, 9, 9]))]"))
    let last = try rig.drawLastPass()
    try #require(rig.backend.passes.count == 2)
    let group = rig.backend.passes[0]
    #expect(group.colors == [red, blue] && group.clearColor == .zero)
    #expect(last.textures.map(Pass.Destination.surface) == [group.destination])
    #expect(last.colors == [SIMD4(repeating: 0.5)])
  }

  @Test func occlusionCullingComesBeforeTheBackend() throws {
    let pass = try Rig(Self.covered).drawLastPass()
    #expect(pass.colors == [green, blue] && pass.arePartlyHidden == [true, false])
  }

  @Test func withoutOcclusionCullingEverythingArrives() throws {
    let pass = try Rig(Self.covered, disabled: [.occlusion]).drawLastPass()
    #expect(pass.colors == [red, green, blue] && !pass.arePartlyHidden.contains(true))
  }

  @Test func aColourThatCoversThePassBecomesItsClearColour() throws {
    let pass = try Rig(Self.covered + ", " + box("red", [0, 0, 1000, 1000])).drawLastPass()
    #expect(pass.primitives.isEmpty && pass.clearColor == red)
  }

  /// The budget is 128 million pixels, and each veil has a million.
  @Test(arguments: [(100, 101, false), (500, 128, true)])
  func whatExceedsThePixelBudgetNeverArrives(veils: Int, arriving: Int, isLogged: Bool) throws {
    let veil = box("#ffffff80", [0, 0, 1000, 1000])
    let rig = try Rig(
      "{'type': 'replicator', 'instanceCount': \(veils), 'sublayers': [\(veil)]}, " + box("red", [0, 0, 9, 9]))
    let pass = try rig.drawLastPass()
    #expect(pass.primitives.count == arriving && pass.colors.contains(red) != isLogged)
    #expect((rig.renderer.takeFailure()?.description.contains("more drawing") == true) == isLogged)
  }

  @Test func passesBeyondTheBudgetNeverArrive() throws {
    let masked = box("red", [0, 0, 4, 4], "'mask': \(box("blue", [0, 0, 2, 2]))")
    let rig = try Rig(Array(repeating: masked, count: 1100).joined(separator: ", "))
    rig.draw()
    #expect(rig.backend.passes.count == 2048)
    #expect(rig.renderer.takeFailure()?.description.contains("more drawing") == true)
  }

  @Test func delayedCopiesAreListedAtTheirOwnTimesAndLeaveTheNodeAsItWas() throws {
    let slide = "{'keyPath': 'position.x', 'from': 0, 'to': 100, 'duration': 1, 'timingFunction': 'linear'}"
    let dot = box("red", [0, 0, 10, 10], "'id': 'a', 'animations': {'slide': \(slide)}")
    let rig = try Rig("{'type': 'replicator', 'instanceCount': 3, 'instanceDelay': 0.25, 'sublayers': [\(dot)]}")
    rig.stage.advance(to: 0.75)
    let pass = try rig.drawLastPass()
    #expect(pass.primitives.map { $0.toTarget.bounds(of: $0.extent).center.x.rounded() } == [75, 50, 25])
    #expect(try rig.node("a").shown.point(.position).x.rounded() == 75)
  }
}
