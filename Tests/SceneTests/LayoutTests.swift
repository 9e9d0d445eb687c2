import Geometry
import Layers
import Model
import Testing
import Wire

extension Rig {
  /// Starts with one container, `a`. Letters are 10 wide at the size that `label` gives them.
  convenience init(layout members: String, _ sublayers: String...) throws {
    try self.init(layers: "")
    content.measuresText = true
    try apply("{'id': 'a', \(members), 'sublayers': [\(sublayers.joined(separator: ", "))]}")
  }

  /// The model's frames, end to end.
  func frames(_ ids: String...) throws -> [Double] { try ids.flatMap { try value("frame", of: $0) } }
}

func block(_ id: String, _ more: String = "") -> String {
  "{'id': '\(id)', 'width': 50, 'height': 20\(more.isEmpty ? "" : ", ")\(more)}"
}

func label(_ id: String, _ string: String, _ more: String = "") -> String {
  "{'id': '\(id)', 'type': 'text', 'fontSize': 20, 'string': '\(string)'\(more.isEmpty ? "" : ", ")\(more)}"
}

let wideRow: String = "'frame': [0, 0, 300, 100], 'layout': 'row'"

/// What layout does beyond CSS. The end-to-end tests compare the rest with Chromium.
@Suite struct LayoutTests {
  @Test func aFrameIsTheAutomaticSizeAndIsWhatADumpGives() throws {
    let rig = try Rig(layout: wideRow, block("b"), "{'id': 'c', 'frame': [7, 7, 30, 0], 'anchorPoint': [0, 1]}")
    #expect(try rig.frames("b", "c") == [0, 0, 50, 20, 50, 0, 30, 100])
    #expect(try rig.dump("b") == json("{'id': 'b', 'width': 50, 'height': 20}"))
    #expect(try rig.dump("c")["position"] == [7, 7])
    try rig.set("'position': [90, 90], 'anchorPoint': [1, 0]", on: "c", by: "false")
    #expect(try rig.frames("c") == [50, 0, 30, 100])
    #expect(try rig.model.resolvedSnapshot(scene: "main", id: "c").dump["position"] == [80, 0])
  }

  @Test func aSideOfZeroFitsTheContentAndTheTopLeftStays() throws {
    let rig = try Rig(
      layout: "'frame': [10, 20, 0, 0], 'layout': 'row', 'padding': 5, 'gap': 2", block("b"), block("c"))
    #expect(try rig.frames("a") == [10, 20, 112, 30])
    try rig.set("'width': 80", on: "c")
    #expect(try rig.frames("a") == [10, 20, 142, 30])
    try rig.set("'frame': [1, 2, 0, 70.5]")
    #expect(try rig.frames("a") == [1, 2, 142, 70.5])
  }

  @Test func layersReturnToTheirOwnFramesWhenLayoutLetsGo() throws {
    let rig = try Rig(layout: wideRow, block("b", "'frame': [1, 2, 3, 4]"), label("t", "abc", "'flexGrow': 1"))
    try rig.set("'layout': 'none'")
    #expect(try rig.frames("b", "t") == [1, 2, 3, 4, -15, -10, 30, 20])
    try rig.set("'layout': 'column'")
    #expect(try rig.frames("b", "t") == [0, 0, 50, 20, 0, 20, 300, 80])
    try rig.commit("{'op': 'move', 'id': 't', 'parent': 'root'}")
    #expect(try rig.frames("t") == [-15, -10, 30, 20])
  }

  @Test func anInsetPinsALayerOrAMaskToAnyParent() throws {
    let badge = "{'id': 'b', 'width': 10, 'height': 10, 'inset': {'top': -5, 'right': -5}}"
    let rig = try Rig(layout: "'frame': [0, 0, 100, 50], 'mask': {'id': 'm', 'inset': 4}", badge)
    #expect(try rig.frames("b", "m") == [95, -5, 10, 10, 4, 4, 92, 42])
    try rig.set("'bounds.size.width': 200", by: linear)
    #expect(try rig.frames("b", "m") == [195, -5, 10, 10, 4, 4, 192, 42])
    expect(try rig.samples("position.x", of: "b", at: 0.5), [150])
  }

  @Test func edgesLieOnThePixelsOfTheOutput() throws {
    let third = "'flexGrow': 1, 'layout': 'row', 'sublayers': [{'id': 'inner', 'flexGrow': 1}]"
    let rig = try Rig(
      layout: "'frame': [0, 0, 100, 10], 'layout': 'row'", "{'flexGrow': 1}", "{'id': 'b', \(third)}", "{'flexGrow': 1}"
    )
    #expect(try rig.frames("b", "inner") == [33, 0, 34, 10, 0, 0, 34, 10])
    try rig.set("'designSize': [200, 150]", on: "root")
    #expect(try rig.frames("b", "inner") == [33.5, 0, 33, 10, 0, 0, 33, 10])
  }

  @Test func aResizedOutputIsLaidOutAgainAtOnce() throws {
    let rig = try Rig(layers: "")
    let inner = "{'id': 'c', 'frame': [0, 0, 350, 10], 'autoresizingMask': ['widthSizable']}"
    let layers = "[\(block("a")), {'id': 'b', 'flexGrow': 1, 'sublayers': [\(inner)]}]"
    try rig.commit("{'op': 'apply', 'layer': {'layout': 'row', 'sublayers': \(layers)}}")
    #expect(try rig.frames("b", "c") == [50, 0, 350, 300, 0, 0, 350, 10])
    rig.resize(to: Size(300, 400))
    #expect(try rig.shown("frame", of: "b") + rig.shown("frame", of: "c") == [50, 0, 250, 400, 0, 0, 250, 10])
  }

  @Test func theDirectionIsInheritedByRowsAndTexts() throws {
    let rig = try Rig(
      layout: wideRow + ", 'padding': [0, 1, 0, 9]", block("b"), "{'id': 'c', 'sublayers': [\(label("t", "a"))]}")
    func direction() throws -> Bool? { try rig.node("t").model[object: .textLayout].layout?.spec.isRightToLeft }
    #expect(try direction() == nil)
    try rig.set("'layoutDirection': 'rtl'", on: "root")
    #expect(try rig.frames("b") == [241, 0, 50, 20] && direction() == true)
    try rig.set("'layoutDirection': 'ltr'")
    #expect(try rig.frames("b") == [1, 0, 50, 20] && direction() == false)
    try rig.commit("{'op': 'move', 'id': 'c', 'parent': 'root'}")
    #expect(try direction() == true)
  }

  @Test func anImageHasItsOwnSizeUntilItIsReplaced() throws {
    let rig = try Rig(
      layout: wideRow + ", 'alignItems': 'start'", "{'id': 'b', 'contents': 'one', 'contentsScale': 2}",
      "{'id': 'c', 'contents': 'one', 'width': 40}")
    #expect(try rig.frames("b", "c") == [0, 0, 4, 4, 4, 0, 40, 40])
    let wider = FakeContent.Prepared(Size(20, 10))
    rig.activate(
      try #require(try rig.model.replaceImage(in: rig.model.imageSlot(named: "one"), with: wider, content: rig.content))
    )
    #expect(try rig.frames("b", "c") == [0, 0, 10, 5, 10, 0, 40, 20])
  }

  @Test func aScrollLayerScrollsOverContentThatDoesNotShrink() throws {
    let members = "'type': 'scroll', 'frame': [0, 0, 80, 30], 'layout': 'column', 'padding': 2, 'justifyContent': 'end'"
    let rig = try Rig(layout: members, block("b"), block("c", "'margin': 3"))
    #expect(try rig.frames("b", "c") + rig.value("contentSize") == [2, 2, 50, 20, 5, 25, 50, 20, 80, 50])
    #expect(try rig.dump("a")["contentSize"] == nil)
    try rig.set("'contentSize': [0, 500]")
    #expect(try rig.value("contentSize") == [80, 500])
  }

  @Test func aRightToLeftScrollLayerStartsAndStaysAtTheRight() throws {
    let members = "'type': 'scroll', 'frame': [0, 0, 80, 20], 'layout': 'row', 'layoutDirection': 'rtl'"
    let rig = try Rig(layout: members, block("b"), block("c"))
    #expect(try rig.frames("b") + rig.value("contentOffset") == [50, 0, 50, 20, 20, 0])
    try rig.commit("{'op': 'add', 'parent': 'a', 'layer': \(block("d"))}")
    #expect(try rig.frames("b") + rig.value("contentOffset") == [100, 0, 50, 20, 70, 0])
  }

  @Test func absurdLengthsGiveFramesThatCanBeRead() throws {
    let huge =
      "'layout': 'row', 'width': '1e9%', 'aspectRatio': 1e-6, 'margin': '-1e9%', 'flexGrow': 1e9, 'flexShrink': 0"
    let nested = (0..<60).reduce("{'id': 'z'}") { inner, _ in "{\(huge), 'sublayers': [\(inner)]}" }
    let rig = try Rig(layout: wideRow, nested)
    #expect(try rig.frames("z").allSatisfy(\.isFinite))
  }

  @Test(arguments: [
    ("'width': '50'", "width"), ("'width': 'nan%'", "width"), ("'minHeight': -1", "minHeight"), ("'gap': [1]", "gap"),
    ("'padding': [1, 2, -3, 4]", "padding[2]"), ("'inset': {'start': 1}", "inset.start"),
    ("'layout': 'flex'", "layout"),
    ("'gridColumns': [1, 'fr']", "gridColumns[1]"), ("'aspectRatio': '1/0'", "aspectRatio"),
    ("'columnSpan': 0", "columnSpan"),
  ])
  func aBadValueIsRefusedWithItsPath(values: String, path: String) throws {
    let error = try Rig().refusal("{'op': 'set', 'id': 'a', 'values': {\(values)}}")
    #expect(error.pathText == "ops[0].values.\(path)")
  }

  @Test func everyFormOfAValueSurvivesSavedState() throws {
    let members =
      "'frame': [0, 0, 300, 0], 'layout': 'grid', 'gridColumns': [40, 'auto', '1.5fr', '10%'], 'gap': 3, 'padding': {'top': 2}"
    let item =
      "{'id': 'b', 'columnSpan': 3, 'aspectRatio': '4/1', 'margin': [1, 'auto', 2, '1%'], 'width': '50%', 'maxWidth': 99}"
    let rig = try Rig(layout: members, item, block("c", "'inset': [null, 1, '10%', null], 'alignSelf': 'end'"))
    let restarted = try Rig(layers: "")
    try restarted.commit(rig.savedState(), isRestoring: true)
    #expect(try restarted.dump() == rig.dump() && restarted.frames("a", "b", "c") == rig.frames("a", "b", "c"))
    #expect(try rig.frames("b") == [165, 3, 99, 25])
    #expect(try rig.dump("b")["margin"] == [1, "auto", 2, "1%"] && rig.dump("c")["inset"] == [.null, 1, "10%", .null])
  }
}
