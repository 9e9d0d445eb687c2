import Geometry
import Layers
import Model
import Testing
import Wire

/// How changes of layout animate, what they cost, and how they are taken back.
@Suite struct LayoutChangeTests {
  private func pair() throws -> Rig { try Rig(layout: wideRow, block("b"), block("c")) }
  private func shownX(_ rig: Rig, _ id: String = "c") throws -> Double { try rig.shown("frame", of: id)[0] }

  @Test func framesAnimateAsASetInThatCommitWould() throws {
    let rig = try pair()
    try rig.set("'width': 150", on: "b", by: linear)
    rig.go(to: 0.5)
    expect(try rig.shown("frame", of: "b") + rig.shown("frame", of: "c"), [0, 0, 100, 20, 100, 0, 50, 20])
    rig.go(to: 1)
    try rig.commit("{'op': 'set', 'id': 'b', 'values': {'width': 60}, 'animation': false}", "'animation': \(linear)")
    #expect(try shownX(rig) == 60)
    try rig.set("'width': 70", on: "b")
    #expect(try shownX(rig) == 60)
    rig.go(to: 1.25)
    #expect(try shownX(rig) == 70)
    try rig.set("'actions': {'position': \(linear)}", on: "c")
    try rig.commit("{'op': 'remove', 'id': 'b'}")
    rig.go(to: 1.75)
    expect([try shownX(rig)], [35])
  }

  @Test func aNewLayerStartsInItsPlaceWhileItsSiblingsMakeRoom() throws {
    let rig = try pair()
    let add = "{'op': 'add', 'below': 'c', 'layer': \(block("n"))}, {'op': 'add', 'below': 'c', 'layer': \(block("m"))}"
    try rig.commit(add + ", {'op': 'set', 'id': 'm', 'values': {'opacity': 0.5}}", "'animation': \(linear)")
    #expect(try [shownX(rig, "n"), shownX(rig, "m"), shownX(rig)] == [50, 100, 50])
    rig.go(to: 0.5)
    expect([try shownX(rig)], [100])
  }

  @Test func aHiddenLayerFadesWhereItWasAndReturnsWhereItBelongs() throws {
    let rig = try Rig(layout: wideRow, block("first"), block("b", "'flexGrow': 1"), block("c"))
    try rig.set("'hidden': true", on: "b", by: "false")
    #expect(try rig.frames("b", "c") == [50, 0, 200, 20, 50, 0, 50, 20])
    try rig.set("'width': 80", on: "first", by: "false")
    try rig.set("'hidden': false", on: "b", by: linear)
    #expect(try rig.shown("frame", of: "b") + [shownX(rig)] == [80, 0, 170, 20, 80])
  }

  @Test func aSimulatedLayerLeavesTheFlowFromItsPlaceAndReturns() throws {
    let rig = try Rig(layout: wideRow, block("first"), block("b"), block("c"))
    try rig.commit("{'op': 'behave', 'id': 'a', 'key': 'k', 'behavior': {'type': 'gravity', 'items': ['b']}}")
    #expect(try rig.frames("b", "c") == [50, 0, 50, 20, 50, 0, 50, 20])
    try rig.set("'position': [200, 70]", on: "b")
    #expect(try rig.frames("b") == [175, 60, 50, 20])
    try rig.commit("{'op': 'behave', 'id': 'a', 'key': 'k', 'behavior': null}")
    #expect(try rig.frames("b", "c") == [50, 0, 50, 20, 100, 0, 50, 20])
  }

  @Test(arguments: ["'width': 150", "'hidden': true", "'margin': 9"])
  func aCommitThatEndsAtItsStartTakesItsLayoutBack(change: String) throws {
    let rig = try pair()
    let before = try rig.dump()
    try rig.commit("{'op': 'set', 'id': 'b', 'values': {\(change)}}", "'animation': \(linear), 'name': 'n'")
    rig.go(to: 0.5)
    #expect(try shownX(rig) != 50)
    try rig.commit("{'op': 'control', 'name': 'n', 'reversed': true}")
    rig.go(to: 2)
    #expect(try rig.dump() == before && rig.frames("b", "c") == [0, 0, 50, 20, 50, 0, 50, 20] && shownX(rig) == 50)
  }

  @Test func aSizeThatAnAnimationLeavesIsLaidOut() throws {
    let rig = try Rig(layout: wideRow, "{'id': 'b', 'bounds': [0, 0, 50, 20]}", block("c"))
    try rig.animate("'keyPath': 'bounds.size.width', 'to': 90, 'duration': 1, 'updatesModel': true", on: "b")
    rig.go(to: 2)
    #expect(try rig.frames("b", "c") == [0, 0, 90, 20, 90, 0, 50, 20])
  }

  @Test func newWordsCrossFadeAsTheyDoWithoutLayout() throws {
    let rig = try Rig(layout: wideRow, label("t", "ab"), block("c"))
    try rig.set("'string': 'abcd'", on: "t", by: linear)
    rig.go(to: 0.5)
    expect([try rig.node("t").shown[blend: .textLayout].fraction, try shownX(rig)], [0.5, 30])
  }

  @Test func allTextsAreAskedForTogetherAndAWaitChangesNothing() throws {
    let rig = try Rig(layout: "'frame': [0, 0, 100, 0], 'layout': 'column'", block("b"))
    rig.content.readyTexts = []
    let labels =
      (0..<20).map { label("t\($0)", "\($0) has two lines", "'wrapped': true") } + [
        label("short", "fits", "'wrapped': true")
      ]
    let ops = labels.map { "{'op': 'add', 'parent': 'a', 'index': 0, 'layer': \($0)}" }.joined(separator: ", ")
    var rounds: [Int] = []
    while rounds.count < 9 {
      if let transaction = try rig.transaction(json("{'ops': [\(ops)]}")) {
        rig.activate(transaction)
        break
      }
      #expect(try rig.model.resolvedSnapshot(scene: "main", id: "b").dump["position"] == [25, 10])
      rounds.append(rig.content.missingTexts.count)
      rig.content.readyTexts?.formUnion(exchange(&rig.content.missingTexts, with: []))
    }
    #expect(rounds == [21, 20])
    #expect(try rig.frames("b") == [0, 820, 50, 20])
  }

  @Test func oneLabelAmongManyCostsOnlyItsOwnRow() throws {
    let rows = (0..<300).map { "{'layout': 'row', 'sublayers': [\(label("t\($0)", "ab")), \(block("c\($0)"))]}" }
    let rig = try Rig(layout: "'frame': [0, 0, 300, 0], 'layout': 'column'", rows.joined(separator: ", "))
    rig.model.limits.commitWork = 10
    for letters in 1...20 { try rig.set("'string': '\(String(repeating: "a", count: letters))'", on: "t7") }
    #expect(try rig.frames("c7") == [200, 0, 50, 20])
    let error = try rig.refusal("{'op': 'set', 'id': 't7', 'values': {'fontSize': 30}}")
    #expect(error.reason == .limitExceeded && error.message.contains("commitWork"))
    try rig.set("'string': 'abc'", on: "t7")
    #expect(try rig.frames("a", "c7") == [0, 0, 300, 6000, 30, 0, 50, 20])
  }

  @Test(arguments: [("start", 0.0), ("center", 130), ("end", 260)])
  func aLabelThatGrowsInALongColumnMovesOnlyItself(alignment: String, x: Double) throws {
    let labels = (0..<300).map { label("t\($0)", "ab") }.joined(separator: ", ")
    let members = "'type': 'scroll', 'frame': [0, 0, 300, 100], 'layout': 'column', 'alignItems': '\(alignment)'"
    let rig = try Rig(layout: members, labels)
    rig.model.limits.commitWork = 10
    try rig.set("'string': 'abcd'", on: "t7")
    #expect(try rig.frames("t7") == [x, 140, 40, 20])
  }

  @Test(arguments: ["", ", 'alignItems': 'center'", ", 'alignItems': 'baseline'", ", 'flexWrap': true"])
  func theWorkIsLinearInTheDepthOfNesting(members: String) throws {
    let depth = 60
    let nested = (0..<depth).reduce(label("t", "abc", "'wrapped': true")) { inner, level in
      "{'layout': '\(["row", "column", "grid"][level % 3])'\(members), 'padding': 1, 'sublayers': [\(inner)]}"
    }
    let rig = try Rig(layout: wideRow)
    rig.model.limits.commitWork = 12 * depth
    try rig.commit("{'op': 'add', 'parent': 'a', 'layer': \(nested)}")
    try rig.set("'string': 'abcd'", on: "t")
    #expect(try rig.value("bounds.size.width", of: "t") == [40])
  }
}
