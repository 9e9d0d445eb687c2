import Geometry
import LayerSyntax
import Layers
import Stage
import Testing
import Wire

@Suite struct TreeTests {
  @Test(arguments: [
    ("'op': 'add', 'layer': {'id': 'd'}", "abcd"), ("'op': 'add', 'layer': {'id': 'd'}, 'index': 0", "dabc"),
    ("'op': 'add', 'layer': {'id': 'd'}, 'above': 'a'", "adbc"), ("'op': 'move', 'id': 'a'", "bca"),
    ("'op': 'move', 'id': 'a', 'index': 1", "bac"), ("'op': 'move', 'id': 'c', 'below': 'a'", "cab"),
    ("'op': 'move', 'id': 'b', 'parent': 'a'", "ac"), ("'op': 'remove', 'id': 'x', 'ifExists': true", "abc"),
    ("'op': 'remove', 'id': 'root'", ""),
  ])
  func opsPutLayersWhereTheySay(op: String, wanted: String) throws {
    let rig = try Rig(layers: "{'id': 'a'}, {'id': 'b'}, {'id': 'c'}")
    try rig.commit("{\(op)}")
    #expect(try rig.order() == wanted)
  }

  @Test func onlyAnAcceptedCommitMakesALookKnown() throws {
    let rig = try Rig(a: "'opacity': 0.5")
    func isNew(_ ops: String) throws -> Bool? {
      try rig.transaction(json("{'ops': [\(ops)]}"))?.mayNeedShader
    }
    #expect(try isNew("{'op': 'add', 'layer': {'opacity': 0.25}}") == false)
    _ = try rig.refusal("{'op': 'add', 'layer': {'borderWidth': 1}}, {'op': 'remove', 'id': 'x'}")
    #expect(try (1...2).map { try isNew("{'op': 'add', 'layer': {'borderWidth': \($0)}}") } == [true, false])
    let changes = try (1...3).map { try isNew("{'op': 'set', 'id': 'a', 'values': {'cornerRadius': \($0)}}") }
    #expect(changes == [true, true, false])
  }

  @Test func applyMatchesByIdAndPlaceAndAnimatesTheDifferences() throws {
    let rig = try Rig(layers: "{'id': 'a', 'opacity': 0, 'sublayers': [{'id': 'b'}]}, {}, {'id': 'c'}")
    let (b, c, anonymous) = (try rig.node("b"), try rig.node("c"), try Array(rig.node("root").sublayers)[1])
    try rig.apply(
      "{'cornerRadius': 8}, {'id': 'c', 'type': 'shape'}, {'id': 'b', 'sublayers': [{'id': 'a'}]}", by: linear)
    #expect(try rig.order() == "-cb" && rig.order(in: "b") == "a")
    #expect(try rig.node("b") === b && rig.node("c") !== c)
    expect(try rig.samples("opacity", at: 0.25) + [anonymous.shown[.cornerRadius]], [0.25, 2])
  }

  @Test func applyLeavesAloneWhatIsDescribedAsBeforeOrWasAddedByAnimate() throws {
    let layer = "{'id': 'a', 'animations': {'k': {\(slide)}}}"
    let rig = try Rig(layers: layer)
    try rig.animate("'keyPath': 'position.y', 'to': 100, 'duration': 10", key: "own")
    rig.go(to: 0.5)
    try rig.apply(layer)
    expect(try rig.samples("position", at: 0.75, 2), [75, 7.5, 0, 20])
    try rig.apply(layer)
    expect(try rig.samples("position", at: 2.5), [0, 25])
    try rig.apply("{'id': 'a', 'animations': {'k': {\(slide), 'speed': 0.5}}}")
    expect(try rig.samples("position", at: 3), [25, 30])
    try rig.apply("{'id': 'a'}")
    expect(try rig.shown("position"), [0, 30])
  }

  @Test func applyKeepsTransienceScrollOffsetsAndDraggedPositions() throws {
    let layers = "{'id': 'a', 'type': 'scroll'}, {'id': 'b', 'draggable': true}"
    let rig = try Rig(layers: layers)
    try rig.set("'transient': true", on: "root")
    try rig.set("'contentOffset': [0, 30]")
    try rig.set("'position': [5, 6]", on: "b")
    try rig.apply(layers)
    expect(try rig.value("transient", of: "root") + rig.value("contentOffset"), [1, 0, 30])
    expect(try rig.value("position", of: "b"), [5, 6])
  }

  @Test func setReplacesAndRemovesTheMask() throws {
    let rig = try Rig(a: "'mask': {'id': 'm', 'sublayers': [{'id': 'inner'}]}")
    try rig.set("'mask': {'id': 'm', 'type': 'gradient'}")
    #expect(try rig.node("a").mask === rig.node("m") && rig.dump("a")["mask"] == ["id": "m", "type": "gradient"])
    #expect(try rig.refusal("{'op': 'remove', 'id': 'inner'}").reason == .noSuchLayer)
    #expect(
      try rig.refusal("{'op': 'set', 'id': 'a', 'values': {'mask': {'id': 'a'}}}").pathText == "ops[0].values.mask.id")
    #expect(try rig.dump("a")["mask"]?["id"] == "m")
    try rig.set("'mask': null")
    #expect(try rig.node("a").mask == nil && rig.dump("a") == ["id": "a"] && rig.model.layerCount == 2)
  }

  @Test func setReplacesTheActionsBeforeItsOtherValuesChange() throws {
    let rig = try Rig(a: "'actions': {'opacity': false}")
    try rig.set("'actions': {'position': \(linear)}, 'position.x': 100, 'opacity': 0")
    expect(try rig.shown("opacity") + rig.samples("position.x", at: 0.5), [1, 50])
    try rig.set("'actions': null")
    #expect(try rig.dump("a")["actions"] == nil)
  }

  @Test func replacingAnImageMarksOnlyTheLayersThatShowIt() throws {
    let rig = try Rig(layers: "{'id': 'a', 'contents': 'one'}, {'id': 'b', 'contents': 'two'}, {'id': 'c'}")
    func layersMarked() throws -> [String] {
      try rig.node("root").forEachInSubtree { $0.changes = [] }
      let (slot, image) = (rig.model.imageSlot(named: "one"), FakeContent.Prepared(Size(8, 8)))
      rig.content.images["one"] = image
      rig.activate(try #require(try rig.model.replaceImage(in: slot, with: image, content: rig.content)))
      return try ["a", "b", "c"].filter { try !rig.node($0).changes.isEmpty }
    }
    #expect(try layersMarked() == ["a"])
    try rig.set("'contents': 'one'", on: "c", by: "false")
    try rig.set("'contents': null", by: "false")
    #expect(try layersMarked() == ["c"])
  }

  @Test func addingOrReplacingAnImageCostsTheSameHoweverManyThereAre() throws {
    let rig = try Rig()
    var costs: Set<Int> = []
    for name in (0..<300).map(String.init) {
      rig.content.questionsAboutPixels = 0
      rig.content.images[name] = FakeContent.Prepared(Size(8, 8))
      try rig.commit("{'op': 'add', 'layer': {'frame': [0, 0, 8, 8], 'contents': '\(name)'}}")
      let slot = rig.model.imageSlot(named: name)
      _ = try rig.model.replaceImage(in: slot, with: FakeContent.Prepared(Size(8, 8)), content: rig.content)
      costs.insert(rig.content.questionsAboutPixels)
    }
    #expect(costs == [4])
  }

  @Test func moreIsPreparedOfALayerThatAnAnimationMoves() throws {
    let rig = try Rig()
    let banner = "'frame': [0, 0, 4000, 20], 'contents': 'one'"
    try rig.commit("{'op': 'add', 'layer': {\(banner)}}")
    #expect(rig.content.lastWindow?.maxX == 500)
    try rig.commit("{'op': 'add', 'layer': {\(banner), 'animations': {'k': {'keyPath': 'position.x', 'to': 0}}}}")
    #expect(rig.content.lastWindow?.maxX == 1100)
  }

  @Test func aDumpHasWhatDiffersFromTheDefaults() throws {
    let kept = "'transform.rotation.z': 7, 'actions': {'opacity': false}, 'animations': {'k': {\(slide)}}"
    let rig = try Rig(a: "'frame': [0, 0, 10, 20], 'opacity': 1, \(kept)")
    let wanted = "{'id': 'root', 'sublayers': [{'id': 'a', 'bounds': [0, 0, 10, 20], 'position': [5, 10], \(kept)}]}"
    #expect(try rig.dump() == json(wanted))
  }

  @Test func aDesignSizeIsScaledToFitAndCentred() throws {
    let rig = try Rig()
    try rig.set("'designSize': [100, 100]", on: "root")
    expect(try rig.shown("bounds", of: "root"), [0, 0, 100, 100])
    #expect(try rig.node("root").projection().project(Point(10, 100)) == Point(80, 300))
    rig.resize(to: Size(200, 400))
    #expect(try rig.node("root").projection().project(Point(10, 100)) == Point(20, 300))
  }

  /// The margins are 100 and 200 across, and the output grows by 200 and 60.
  @Test(
    arguments: [
      ("", [100.0, 50, 100, 50]), ("'widthSizable', 'heightSizable'", [100, 50, 300, 110]),
      ("'minXMargin', 'maxYMargin'", [300, 50, 100, 50]),
      ("'minXMargin', 'widthSizable', 'maxXMargin'", [150, 50, 150, 50]),
    ] as [(String, [Double])])
  func thePartsThatGiveShareAResize(mask: String, wanted: [Double]) throws {
    let rig = try Rig(a: "'frame': [100, 50, 100, 50], 'autoresizingMask': [\(mask)]")
    rig.resize(to: Size(600, 360))
    expect(try rig.shown("frame"), wanted)
  }

  @Test func autoresizingAnimatesWithTheParent() throws {
    let child = "{'id': 'b', 'frame': [10, 0, 80, 10], 'autoresizingMask': ['widthSizable']}"
    let rig = try Rig(a: "'bounds': [0, 0, 100, 10], 'sublayers': [\(child)]")
    try rig.set("'bounds.size.width': 200", by: linear)
    expect(try rig.samples("frame", of: "b", at: 0.5), [10, 0, 130, 10])
  }

  @Test func scenesStackByZPositionThenAge() throws {
    let rig = try Rig()
    try rig.commit(
      "{'op': 'add', 'scene': 'new', 'layer': {}}, {'op': 'apply', 'scene': 'low', 'layer': {'zPosition': -1}}")
    #expect(rig.stage.screen(named: "panel")?.drawOrder.map(\.scene) == ["low", "main", "new"])
  }
}

extension Rig {
  func hit(_ x: Double, _ y: Double) throws -> JSON? {
    .string(try stage.hitTest(Point(x, y), under: model.handle(scene: "main", id: "root")).id)
  }
}

@Suite struct HitTests {
  /// `a` lies over `under`, and its sublayer sticks out. The points are in a corner of `a`, and in the sublayer.
  @Test(arguments: [
    ("'opacity': 0.01", "a", "b"), ("'opacity': 0", "under", "root"), ("'hidden': true", "under", "root"),
    ("'zPosition': -1", "under", "b"), ("'masksToBounds': true", "a", "root"),
    ("'masksToBounds': true, 'cornerRadius': 30", "under", "root"), ("'bounds.origin.x': 50", "a", "root"),
    ("'transform': 'rotateX(180deg)'", "a", "b"),
    ("'transform': 'rotateX(180deg)', 'doubleSided': false", "under", "root"),
    ("'transform': 'scale(0)'", "under", "root"), ("'type': 'transform'", "under", "b"),
  ])
  func findsWhatIsShown(members: String, inCorner: String, outside: String) throws {
    let rig = try Rig(
      layers: """
        {'id': 'under', 'frame': [0, 0, 100, 100]},
        {'id': 'a', 'frame': [0, 0, 100, 100], \(members), 'sublayers': [{'id': 'b', 'frame': [110, 40, 20, 20]}]}
        """)
    #expect(try [rig.hit(2, 2)?.string, rig.hit(120, 50)?.string] == [inCorner, outside])
  }

  @Test func followsAnAnimationAndSkipsAHiddenScene() throws {
    let rig = try Rig(a: "'frame': [-10, 0, 20, 20], 'animations': {'k': {\(slide)}}")
    rig.go(to: 0.5)
    #expect(try [rig.hit(5, 5), rig.hit(55, 5)] == ["root", "a"])
    try rig.set("'hidden': true", on: "root", by: "false")
    #expect(try rig.hit(55, 5) == "root")
  }

  @Test func ofTwoCrossingPlanesTheNearerIsHit() throws {
    let planes = """
      {'id': 'b', 'frame': [0, 0, 100, 100], 'transform': 'rotateY(30deg)'}, {'id': 'c', 'frame': [0, 0, 100, 100]}
      """
    let rig = try Rig(a: "'type': 'transform', 'sublayers': [\(planes)]")
    #expect(try [rig.hit(30, 50), rig.hit(70, 50)] == ["b", "c"])
  }

  @Test func convertGoesThroughPerspectiveAndBack() throws {
    let card = "{'id': 'b', 'frame': [100, 100, 20, 20], 'zPosition': 50}"
    let rig = try Rig(a: "'frame': [0, 0, 200, 200], 'sublayerTransform': 'perspective(100)', 'sublayers': [\(card)]")
    let (b, root) = (try rig.model.handle(scene: "main", id: "b"), try rig.model.handle(scene: "main", id: "root"))
    expect(try JSON(rig.stage.convert(Point(20, 5), from: b, to: root)).numbers, [140, 110])
    expect(try JSON(rig.stage.convert(Point(140, 110), from: root, to: b)).numbers, [20, 5])
  }
}
