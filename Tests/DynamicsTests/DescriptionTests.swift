import LayerSyntax
import Layers
import Testing
import Wire

@Suite struct DescriptionTests {
  @Test(arguments: [
    (#"{"items": []}"#, "type", "missing"),
    (#"{"type": "gravty", "items": []}"#, "type", #"did you mean "gravity""#),
    (#"{"type": "gravity", "items": [], "point": [0, 0]}"#, "point", "unknown field"),
    (#"{"type": "gravity", "items": [], "direction": [0, 1e12]}"#, "direction[1]", "at most 1000000"),
    (#"{"type": "item", "items": [], "density": 0}"#, "density", "at least"),
    (#"{"type": "item", "items": [], "shape": "elipse"}"#, "shape", #"did you mean "ellipse""#),
    (#"{"type": "item", "items": [], "shape": "M0 0 10 10 20 20Z"}"#, "shape", "no area"),
    (#"{"type": "item", "items": [], "shape": "M0 0 20 0 10 5 20 20 0 20Z"}"#, "shape", "not convex"),
    (#"{"type": "item", "items": [], "shape": "M0 0 20 0 0 20 20 20Z"}"#, "shape", "not convex"),
    (#"{"type": "collision", "items": [], "boundaries": {"far": "M0 0H1e8"}}"#, "boundaries.far", "at most"),
    (#"{"type": "attachment", "item": "a"}"#, "anchor", "another end"),
    (#"{"type": "attachment", "item": "a", "to": "a"}"#, "to", "itself"),
    (#"{"type": "attachment", "item": "a", "to": "b", "anchor": [0, 0]}"#, "anchor", "exclude each other"),
    (#"{"type": "attachment", "kind": "sliding", "item": "a", "to": "b", "range": [5, 1]}"#, "range", "swap"),
    (#"{"type": "attachment", "kind": "sliding", "item": "a", "to": "b", "axis": [0, 0]}"#, "axis", "no direction"),
    (#"{"type": "field", "kind": "drag", "items": [], "region": -1}"#, "region", "at least 0"),
  ])
  func aBadBehaviorIsRefusedWithItsPath(text: String, path: String, words: String) throws {
    let error = try #require(throws: RequestError.self) { try Behavior(json: JSON(parsing: text)) }
    #expect(error.pathText == path)
    #expect(error.message.contains(words))
  }

  @Test func anItemNamedTwiceCountsOnce() throws {
    #expect(try Behavior(json: gravity("a", "b", "a")).itemIDs == ["a", "b"])
  }
}
