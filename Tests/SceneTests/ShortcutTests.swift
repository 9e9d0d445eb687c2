import Geometry
import Layers
import Stage
import Testing

/// What a frame does in a quicker way, against the general way.
@Suite struct ShortcutTests {
  private static let keyPaths: [String] = Improviser.keyPaths.filter { $0 != "transform" && $0 != "frame" }

  /// A node is sampled from flat arrays from its third frame on, so a stage that jumps never does that.
  @Test(arguments: UInt64(1)...20) func aStageThatStepsShowsWhatOneThatJumpsDoes(seed: UInt64) throws {
    var improviser = Improviser(seed: seed)
    let layers = Improviser.ids.map { "{'id': '\($0)', 'frame': [1, 2, 30, 40]}" }.joined(separator: ", ")
    let (stepping, jumping) = (try Rig(layers: layers), try Rig(layers: layers))
    for _ in 0..<12 {
      let (id, keyPath) = (improviser.pick(Improviser.ids), improviser.pick(Self.keyPaths))
      let ends = "'from': \(improviser.value(for: keyPath)), 'to': \(improviser.value(for: keyPath))"
      let timing =
        "'duration': \(improviser.pick([0.3, 0.7])), 'repeatCount': \(improviser.pick([1, 9, 9])), "
        + "'timingFunction': '\(improviser.pick(["linear", "easeIn"]))'"
      for rig in [stepping, jumping] { try rig.animate("'keyPath': '\(keyPath)', \(ends), \(timing)", on: id) }
    }
    for frame in 1...50 { stepping.go(to: Double(frame) / 50) }
    jumping.go(to: 1)
    for id in Improviser.ids {
      for keyPath in Self.keyPaths {
        let pairs = zip(try stepping.shown(keyPath, of: id), try jumping.shown(keyPath, of: id))
        #expect(pairs.allSatisfy { abs($0 - $1) < 1e-6 }, "\(keyPath) of \(id)")
      }
    }
  }

  @Test(arguments: UInt64(1)...10) func aPlanarPlacementIsTheFlattenedMatrix(seed: UInt64) throws {
    var improviser = Improviser(seed: seed)
    let rig = try Rig(a: "'bounds': [3, 4, 30, 40], 'zPosition': 5, 'anchorPointZ': 6")
    for keyPath in Self.keyPaths { try rig.set("'\(keyPath)': \(improviser.value(for: keyPath))", by: "false") }
    let node = try rig.node("a")
    let (quick, general) = (node.shown.planarPlacement.projection, node.matrixToParent.flattened)
    #expect(node.isPlacedInPlane)
    #expect((quick.row1 - general.row1).length + (quick.row2 - general.row2).length < 1e-12)
    #expect((quick.row3 - general.row3).length < 1e-9)
  }

  @Test(arguments: ["'transform.rotation.x': 1", "'transform.rotation.y': 1", "'transform': 'skewX(20deg)'"])
  func otherTransformsAreNotPlanar(members: String) throws {
    #expect(try !Rig(a: members).node("a").isPlacedInPlane)
  }

  @Test func aSublayerTransformTakesALayerOutOfItsPlane() throws {
    let rig = try Rig(a: "'sublayerTransform': 'perspective(100px)', 'sublayers': [{'id': 'b'}]")
    #expect(try rig.node("a").isPlacedInPlane && !rig.node("b").isPlacedInPlane)
  }
}
