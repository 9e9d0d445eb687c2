import Dynamics
import Geometry
import LayerSyntax
import Layers
import Testing
import Wire

/// A world with layers of its own, in bounds of 400 by 300.
final class Lab {
  let world: World = World()
  var layers: [String: Placement] = [:] {
    didSet {
      for id in Set(layers.keys).union(oldValue.keys) where layers[id] != oldValue[id] { world.noteChange(ofLayer: id) }
    }
  }
  private(set) var contacts: [Contact] = []

  /// Each layer is 20 by 20 unless it is given a third and fourth number.
  init(_ layers: [String: [Double]], _ behaviors: JSONObject = [:]) throws {
    for (id, numbers) in layers {
      let size = numbers.count == 4 ? Size(numbers[2], numbers[3]) : Size(20, 20)
      self.layers[id] = Placement(pose: Pose(position: Point(numbers[0], numbers[1])), size: size)
    }
    world.bounds = Rect(size: Size(400, 300))
    try set(behaviors)
  }

  /// Null removes a behavior.
  func set(_ behaviors: JSONObject = [:]) throws {
    for (key, json) in behaviors.members {
      world.setBehavior(json.isNull ? nil : try Behavior(json: json), forKey: key)
    }
    world.update { layers[$0] }
  }

  func run(_ seconds: Double) { run(seconds) {} }

  func run(_ seconds: Double, each: () throws -> Void) rethrows {
    for _ in 0..<Int(nearest: seconds / World.tick) where !world.isAtRest {
      world.step()
      contacts += world.contacts
      try each()
    }
  }

  func item(_ id: String) throws -> Dynamics.Item { try #require(world[id]) }
  func position(_ id: String) throws -> Point { try item(id).pose.position }

  /// The mean time between the moments at which `value` rises through zero.
  func period(within seconds: Double, of value: () throws -> Double) throws -> Double {
    var (time, last, crossings) = (0.0, try value(), [Double]())
    try run(seconds) {
      let now = try value()
      time += World.tick
      if last < 0, now >= 0 { crossings.append(time - World.tick * now / (now - last)) }
      last = now
    }
    try #require(crossings.count >= 2)
    return (crossings[crossings.count - 1] - crossings[0]) / Double(crossings.count - 1)
  }
}

func gravity(_ items: String...) -> JSON { ["type": "gravity", "items": JSON(strings: items)] }

func walls(_ items: String...) -> JSON {
  ["type": "collision", "items": JSON(strings: items), "referenceBounds": true]
}

func behavior(_ type: String, _ items: [String], _ fields: JSONObject = [:]) -> JSON {
  .object(JSONObject([("type", .string(type)), ("items", JSON(strings: items))] + fields.members))
}

func expect(_ value: Double, near wanted: Double, within: Double, at location: SourceLocation = #_sourceLocation) {
  #expect(abs(value - wanted) <= within, "got \(value), want \(wanted)", sourceLocation: location)
}

func expect(_ value: Point, near wanted: Point, within: Double, at location: SourceLocation = #_sourceLocation) {
  #expect((value - wanted).length <= within, "got \(value), want \(wanted)", sourceLocation: location)
}
