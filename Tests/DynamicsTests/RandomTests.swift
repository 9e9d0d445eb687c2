import Dynamics
import Geometry
import Glibc
import LayerSyntax
import Layers
import Testing
import Wire

/// Makes random changes to a world. A failed assertion in Box2D would end the whole test run.
private struct Vandal {
  private static let ids: [String] = ["a", "b", "c", "d", "e", "f"]
  private static let extremes: [Double] = [0, 1e-300, 1e-6, 1e-3, 0.4, 1, 1e3, 1e5, 999_999, 1e6]

  private var state: [UInt16]
  /// How often a number is an extreme one.
  private let wildness: Double

  init(seed: Int) {
    state = [0x330e, UInt16(truncatingIfNeeded: seed), UInt16(truncatingIfNeeded: seed &* 40503 &+ seed >> 16)]
    wildness = [0.02, 0.2, 0.7][seed % 3]
  }

  mutating func play(rounds: Int) throws -> [Pose] {
    let lab = try Lab([:])
    for id in Self.ids { lab.layers[id] = placement() }
    for _ in 0..<rounds {
      for _ in 0..<3 {
        let (key, json) = ("k\(Int(unit() * 14))", behavior())
        lab.world.setBehavior(try? Behavior(json: json), forKey: key)
      }
      if unit() < 0.3 { lab.layers[pick(Self.ids)] = unit() < 0.8 ? placement() : nil }
      if unit() < 0.1 { lab.world.bounds = Rect(origin: point(50), size: placement().size) }
      try lab.set()
      if let item = lab.world[pick(Self.ids)] {
        switch Int(unit() * 6) {
        case 0: lab.world.teleport(item, to: placement().pose)
        case 1: lab.world.hold(item, at: placement().pose.position, handle: point(30))
        case 2, 3: lab.world.release(item, velocity: placement().pose.position)
        default: break
        }
      }
      lab.run(unit() * 0.4)
      for item in lab.world.items {
        try #require((item.pose.position.length + item.pose.rotation + item.velocity.length).isFinite)
      }
    }
    return lab.world.items.map(\.pose)
  }

  private mutating func unit() -> Double { erand48(&state) }
  private mutating func pick<Choice>(_ choices: [Choice]) -> Choice { choices[Int(unit() * Double(choices.count))] }
  private mutating func size(_ usual: Double) -> Double { unit() < wildness ? pick(Self.extremes) : unit() * usual }
  private mutating func signed(_ usual: Double) -> Double { size(usual) * pick([1, 1, -1]) }
  private mutating func point(_ usual: Double) -> Point { Point(signed(usual), signed(usual)) }

  /// Layers are not bound by the reach of behaviors.
  private mutating func placement() -> Placement {
    let scale: Double = unit() < wildness / 4 ? 1e9 : 1
    return Placement(
      pose: Pose(position: point(300) * scale, rotation: signed(7) * scale), size: Size(size(120) * scale, size(120)),
      anchorPoint: unit() < 0.7 ? Point(0.5, 0.5) : point(1) * scale)
  }

  private mutating func path(corners: Int) -> JSON {
    let points = (0..<corners).map { _ in point(200) }.map { "\($0.x) \($0.y)" }.joined(separator: " ")
    return .string(unit() < 0.8 ? "M\(points)Z" : "M0 0A\(size(80)) \(size(80)) 0 1 0 \(size(40)) 0Z")
  }

  private mutating func behavior() -> JSON {
    var required: JSONObject = ["items": JSON(strings: Self.ids.filter { _ in unit() < 0.7 })]
    var optional: JSONObject
    let type = pick([
      "gravity", "collision", "collision", "snap", "push", "item", "item", "field", "attachment", "attachment",
    ])
    switch type {
    case "gravity": optional = ["direction": JSON(point(2))]
    case "collision":
      optional = [
        "referenceBounds": .number(signed(20)), "boundaries": ["p": path(corners: 4), "q": path(corners: 2)],
      ]
    case "snap":
      required = ["item": .string(pick(Self.ids)), "point": JSON(point(300))]
      optional = ["damping": .number(unit())]
    case "push": optional = ["direction": JSON(point(5)), "offset": JSON(point(30)), "mode": "instantaneous"]
    case "item":
      optional = [
        "elasticity": .number(pick([0, 0.5, 1])), "allowsRotation": .bool(unit() < 0.7),
        "anchored": .bool(unit() < 0.2),
        "shape": unit() < 0.5 ? "ellipse" : path(corners: 3), "addVelocity": JSON(point(500)),
      ]
      for key in ["density", "friction", "resistance", "angularResistance", "charge", "addAngularVelocity"] {
        optional[key] = .number(size(3))
      }
    case "field":
      required["kind"] = .string(pick(ForceField.Kind.allCases).rawValue)
      optional = [
        "position": JSON(point(300)), "strength": .number(signed(5)), "falloff": .number(pick([-16, 0, 2, 16])),
        "direction": JSON(point(3)), "region": .number(size(500)), "animationSpeed": .number(size(2)),
      ]
    default:
      required = ["item": .string(pick(Self.ids)), "kind": .string(pick(Attachment.Kind.allCases).rawValue)]
      if unit() < 0.7 { required["to"] = .string(pick(Self.ids)) } else { required["anchor"] = JSON(point(300)) }
      optional = [
        "offset": JSON(point(30)), "toOffset": JSON(point(30)), "axis": JSON(point(1)), "length": .number(size(200)),
        "range": JSON(numbers: [signed(50), signed(50)].sorted()),
      ]
      for key in ["frequency", "damping", "frictionTorque"] { optional[key] = .number(size(3)) }
    }
    required["type"] = .string(type)
    return .object(JSONObject(required.members + optional.members.filter { _ in unit() < 0.6 }))
  }
}

@Suite struct RandomTests {
  /// `LAMINA_SEEDS` asks for a longer run.
  @Test func nothingAbortsOrLeavesTheNumbers() throws {
    for seed in 0..<(getenv("LAMINA_SEEDS").flatMap { Int(String(cString: $0)) } ?? 60) {
      var vandal = Vandal(seed: seed)
      #expect(throws: Never.self, "seed \(seed)") { try vandal.play(rounds: 25) }
    }
  }

  @Test(arguments: 0..<6) func theSameChangesGiveTheSameBits(seed: Int) throws {
    var (first, second) = (Vandal(seed: seed), Vandal(seed: seed))
    let poses = try first.play(rounds: 25)
    #expect(try !poses.isEmpty && poses == second.play(rounds: 25))
  }
}
