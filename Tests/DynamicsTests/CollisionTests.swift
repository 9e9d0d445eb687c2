import Dynamics
import Geometry
import Glibc
import Testing
import Wire

@Suite struct CollisionTests {
  @Test(arguments: ["rectangle", "ellipse", "M-20-20H20V20H-20Z"]) func restingItemsTouch(shape: String) throws {
    let lab = try Lab(
      ["a": [100, 200, 40, 40], "b": [100, 100, 40, 40]],
      ["g": gravity("a", "b"), "c": walls("a", "b"), "i": behavior("item", ["a", "b"], ["shape": .string(shape)])])
    lab.run(5)
    #expect(lab.world.isAtRest)
    expect(try lab.position("a").y, near: 280, within: 0.2)
    expect(try lab.position("b").y, near: 240, within: 0.4)
    #expect(lab.contacts.filter(\.began).map(\.other).prefix(2) == ["referenceBounds", "b"])
    expect(lab.contacts[0].point, near: Point(100, 300), within: 1)
  }

  @Test func aFlatEllipseLiesOnItsSide() throws {
    let lab = try Lab(["a": [200, 200, 80, 40]])
    lab.layers["a"]?.pose.rotation = 1
    let matter = behavior("item", ["a"], ["shape": "ellipse", "angularResistance": 3, "resistance": 1])
    try lab.set(["g": gravity("a"), "c": walls("a"), "i": matter])
    lab.run(10)
    #expect(lab.world.isAtRest)
    expect(try lab.position("a").y, near: 280, within: 0.5)
  }

  @Test(arguments: [0.5, 0.8, 1]) func aBounceRisesByTheSquareOfTheElasticity(elasticity: Double) throws {
    let matter = behavior("item", ["a"], ["elasticity": .number(elasticity), "shape": "ellipse"])
    let lab = try Lab(["a": [100, 90]], ["g": gravity("a"), "c": walls("a"), "i": matter])
    var highest = 0.0
    try lab.run(1.5) { if !lab.contacts.isEmpty { highest = max(highest, try 290 - lab.position("a").y) } }
    expect(highest, near: 200 * elasticity * elasticity, within: 6)
  }

  @Test func anElasticItemComesToRestUnderStrongGravity() throws {
    let lab = try Lab(
      ["a": [100, 90]],
      [
        "g": behavior("gravity", ["a"], ["direction": [0, 10]]), "c": walls("a"),
        "i": behavior("item", ["a"], ["elasticity": 0.8]),
      ])
    lab.run(6)
    #expect(lab.world.isAtRest)
  }

  @Test(arguments: [0.0, 0.5, 1]) func momentumIsConserved(elasticity: Double) throws {
    let lab = try Lab(
      ["a": [0, 0], "b": [100, 0]],
      [
        "c": behavior("collision", ["a", "b"]),
        "i": behavior("item", ["a", "b"], ["elasticity": .number(elasticity), "shape": "ellipse"]),
        "j": behavior("item", ["a"], ["density": 3, "addVelocity": [200, 0]]),
      ])
    lab.run(1)
    expect(try lab.item("a").velocity.x, near: 150 - 50 * elasticity, within: 0.01)
    expect(try lab.item("b").velocity.x, near: 150 + 150 * elasticity, within: 0.01)
  }

  @Test func frictionOnTheFloorIsCoulombs() throws {
    let matter = behavior("item", ["a"], ["friction": 0.25, "addVelocity": [300, 0]])
    let lab = try Lab(["a": [30, 290, 40, 20]], ["g": gravity("a"), "c": walls("a"), "i": matter])
    lab.run(3)
    expect(try lab.position("a").x - 30, near: 300 * 300 / (2 * 250), within: 2)
  }

  @Test(arguments: [1.0, -1]) func theFastestItemDoesNotPassAThinBoundaryFromEitherSide(side: Double) throws {
    let lab = try Lab(
      ["a": [side * 1000, 0, 4, 4]],
      [
        "c": behavior("collision", ["a"], ["boundaries": ["wall": "M0-100V100"]]),
        "i": behavior("item", ["a"], ["addVelocity": [.number(-side * 1e6), 0]]),
      ])
    lab.run(2)
    expect(try lab.position("a").x, near: side * 2, within: 0.3)
    #expect(lab.contacts.map(\.other) == ["wall"] && lab.contacts[0].isBoundary)
  }

  @Test(arguments: ["rectangle", "ellipse"], [0.0, 1])
  func noneOfManyFastItemsEscapesItsBox(shape: String, elasticity: Double) throws {
    let lab = try Lab([:])
    let ids = (0..<12).map { "i\($0)" }
    var behaviors: JSONObject = ["c": behavior("collision", ids, ["referenceBounds": true])]
    for (index, id) in ids.enumerated() {
      let (place, side) = (Double(index), 4 + 7 * Double(index % 4))
      lab.layers[id] = Placement(pose: Pose(position: Point(20 + 32 * place, 150)), size: Size(side, side))
      let fields: JSONObject = [
        "shape": .string(shape), "elasticity": .number(elasticity), "density": .number(1 + 10 * Double(index % 3)),
        "addVelocity": JSON(Point(cos(place), sin(place)) * 20000),
      ]
      behaviors[id] = behavior("item", [id], fields)
    }
    try lab.set(behaviors)
    lab.run(10)
    #expect(lab.world.items.filter { !lab.world.bounds.contains($0.pose.position) }.map(\.id) == [])
  }

  @Test func aFastItemDoesNotPassAnother() throws {
    let lab = try Lab(
      ["a": [0, 0, 6, 6], "b": [1000, 0, 6, 60]],
      ["c": behavior("collision", ["a", "b"]), "i": behavior("item", ["a"], ["addVelocity": [20000, 0]])])
    lab.run(0.2)
    #expect(try lab.position("a").x < lab.position("b").x)
    expect(try lab.item("b").velocity.x, near: 20000 / 11, within: 5)
  }

  @Test func aBallRollingInABowlTouchesItOnce() throws {
    let lab = try Lab(
      ["a": [-90, 0]],
      [
        "g": gravity("a"), "i": behavior("item", ["a"], ["shape": "ellipse"]),
        "c": behavior("collision", ["a"], ["boundaries": ["bowl": "M-100 0A100 100 0 0 0 100 0"]]),
      ])
    lab.run(0.8)
    #expect(try lab.position("a").x > 50)
    #expect(lab.contacts.map(\.began) == [true])
  }

  @Test(arguments: ["rectangle", "ellipse"]) func theSeamsOfALineTripNothingAndItsTipIsSolid(shape: String) throws {
    let lab = try Lab(
      ["a": [0, -10], "b": [900, 0]],
      [
        "g": gravity("a"), "i": behavior("item", ["a", "b"], ["shape": .string(shape), "addVelocity": [200, 0]]),
        "c": behavior("collision", ["a", "b"], ["boundaries": ["floor": "M-20 0h70h50h50h150", "tip": "M1000 0h90"]]),
      ])
    lab.run(1)
    expect(try lab.position("a"), near: Point(200, -10), within: 0.2)
    expect(try lab.position("b"), near: Point(990, 0), within: 0.3)
  }

  @Test func onlyItemsOfOneBehaviorCollideAndOnlyInItsMode() throws {
    let lab = try Lab(
      ["a": [100, 200], "b": [100, 100], "c": [100, 50], "d": [100, 20]],
      [
        "g": gravity("a", "b", "c", "d"), "one": walls("a"),
        "two": behavior("collision", ["b", "c"], ["mode": "boundaries", "referenceBounds": [0, 0, 5, 0]]),
        "three": behavior("collision", ["d"], ["mode": "items", "referenceBounds": true]),
      ])
    lab.run(2)
    for (id, y) in [("a", 290.0), ("b", 285), ("c", 285)] { expect(try lab.position(id).y, near: y, within: 0.2) }
    #expect(try lab.position("d").y > 1000)
  }

  @Test func aPileFollowsChangesToItsItemsAndBounds() throws {
    let lab = try Lab(["a": [100, 290], "b": [100, 270]], ["g": gravity("a", "b"), "c": walls("a", "b")])
    lab.run(2)
    lab.layers["a"]?.size = Size(20, 30)
    try lab.set()
    lab.run(3)
    expect(try lab.position("b").y, near: 260, within: 0.4)
    lab.layers["a"] = nil
    lab.world.bounds.maxY = 350
    try lab.set()
    lab.run(3)
    expect(try lab.position("b").y, near: 340, within: 0.2)
    #expect(lab.contacts.contains { !$0.began && $0.item == "a" && $0.other == "b" })
  }

  @Test func aHeldItemKeepsUpWithTheFingerButNotThroughAWall() throws {
    let matter = behavior("item", ["a"], ["elasticity": 1, "resistance": 2])
    let lab = try Lab(["a": [100, 100]], ["g": gravity("a"), "c": walls("a"), "i": matter])
    lab.world.hold(try lab.item("a"), at: Point(150, 60))
    lab.run(World.tick)
    expect(try lab.position("a"), near: Point(150, 60), within: 0.01)
    lab.world.hold(try lab.item("a"), at: Point(900, 60))
    lab.run(3)
    expect(try lab.position("a"), near: Point(390, 60), within: 0.3)
    #expect(lab.world.isAtRest)
  }

  @Test func aCrowdOnOnePointEntersLittleByLittle() throws {
    let ids = (0..<300).map { "i\($0)" }
    let lab = try Lab(
      Dictionary(uniqueKeysWithValues: ids.map { ($0, [200, 100, 10, 10]) }),
      ["g": behavior("gravity", ids), "c": behavior("collision", ids, ["referenceBounds": true])])
    lab.run(World.tick)
    #expect(lab.contacts.count <= 64 * 63 / 2)
    lab.run(4)
    #expect(lab.world.items.allSatisfy { $0.pose.position.y > 150 && $0.pose.position.y < 300 })
  }
}
