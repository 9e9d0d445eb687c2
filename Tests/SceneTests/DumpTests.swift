import Layers
import Model
import Stage
import Testing
import Wire

/// A daemon always accepts its own `dump` and its own saved state.
@Suite struct DumpTests {
  private static let emitter = "'type': 'emitter', 'emitterCells': [{'name': 'old'}, {'name': 'other'}]"
  private static let ofCell = "{'keyPath': 'emitterCells.old.scale', 'to': 2, 'repeatCount': 'infinite'}"
  private static let newCells = "{'op': 'set', 'id': 'a', 'values': {'emitterCells': [{'name': 'new'}]}}"

  private func expectDumpIsAccepted(by rig: Rig, _ note: String = "") throws {
    let dump = try JSON(parsing: rig.dump().text)
    let apply: JSON = ["ops": [["op": "apply", "layer": dump]]]
    let restarted = try Rig(layers: "")
    restarted.content.images = rig.content.images
    #expect(throws: Never.self, "\(note) \(dump.text)") {
      try restarted.commit(rig.savedState(), isRestoring: true)
      #expect(restarted.model.layerCount == rig.model.layerCount)
      try restarted.commit(["ops": [["op": "apply", "layer": restarted.dump()]]])
      try rig.commit(apply)
    }
  }

  @Test(arguments: [
    "perspective(800px) translateZ(200px)", "perspective(300px) translate3d(9px, 5px, 70px) skewX(20deg)",
  ])
  func aPerspectiveWithAComponentSurvivesADump(transform: String) throws {
    let rig = try Rig(a: "'transform': '\(transform)'")
    try rig.set("'transform.rotation.y': 0.3", by: "false")
    let before = try rig.value("transform")
    let restarted = try Rig(layers: "")
    try restarted.commit(rig.savedState(), isRestoring: true)
    try rig.commit(["ops": [["op": "apply", "layer": rig.dump()]]])
    expect(try restarted.value("transform"), before)
    expect(try rig.value("transform"), before)
  }

  @Test(arguments: [
    ("\(emitter), 'animations': {'k': \(ofCell)}", newCells),
    ("\(emitter), 'animations': {'k': {'type': 'group', 'animations': [\(ofCell)]}}", newCells),
    ("\(emitter), 'actions': {'onOrderIn': \(ofCell)}", newCells),
    ("\(emitter), 'pressed': {'emitterCells.old.scale': 2}", newCells),
    (emitter, "{'op': 'animate', 'id': 'a', 'animation': \(ofCell)}, \(newCells)"),
    (
      "\(emitter), 'animations': {'k': \(ofCell)}", "{'op': 'set', 'id': 'a', 'values': {'emitterCells.old.name': 'x'}}"
    ),
    (
      "'sublayers': [{'id': 'b'}, {'id': 'c'}], 'behaviors': {'g': {'type': 'gravity', 'items': ['b', 'c']}}",
      "{'op': 'remove', 'id': 'b'}"
    ),
    (
      "'sublayers': [{'id': 'b'}], 'behaviors': {'s': {'type': 'snap', 'item': 'b', 'point': [0, 0]}}",
      "{'op': 'move', 'id': 'b', 'parent': 'root'}"
    ),
  ])
  func afterWhatADescriptionNamesHasGone(members: String, ops: String) throws {
    let rig = try Rig(a: members)
    try rig.commit(ops)
    let dump = try rig.dump()
    try expectDumpIsAccepted(by: rig)
    try rig.commit(["ops": [["op": "remove", "id": "root"], ["op": "apply", "layer": dump]]])
    #expect(try rig.dump() == dump)
  }

  @Test(arguments: [
    "'contents': 'one'", "'pressed': {'contents': 'one'}", "'type': 'emitter', 'emitterCells': [{'contents': 'one'}]",
    "'animations': {'k': {'type': 'keyframe', 'keyPath': 'contents', 'values': ['one', 'two']}}",
    "'actions': {'onOrderOut': {'keyPath': 'contents', 'to': 'one'}}",
  ])
  func afterAnImageWasReleased(members: String) throws {
    let rig = try Rig(a: members)
    rig.go(to: 5)
    rig.content.images["one"] = nil
    try expectDumpIsAccepted(by: rig)
  }

  @Test(arguments: [
    "{'op': 'set', 'id': 'a', 'values': {'emitterCells.old.name': 'other'}}",
    "{'op': 'set', 'id': 'a', 'values': {'emitterCells.old.name': 'a.b'}}",
    "{'op': 'remove', 'id': 'root'}, {'op': 'set', 'id': 'root', 'values': {'actions': {'path': false}}}",
    "{'op': 'remove', 'id': 'root'}, {'op': 'set', 'id': 'root', 'values': {'pressed': {'lineWidth': 2}}}",
  ])
  func whatNoDescriptionCouldSayIsRefused(ops: String) throws {
    let rig = try Rig()
    try rig.commit("{'op': 'apply', 'layer': {'type': 'shape', 'sublayers': [{'id': 'a', \(Self.emitter)}]}}")
    #expect(try [.invalidValue, .unknownField].contains(rig.refusal(ops).reason))
  }

  @Test func afterAnAnimationLeftABirthRateBeyondAllMemory() throws {
    let rig = try Rig(a: "'type': 'emitter', 'emitterCells': [{'name': 'c', 'lifetime': 9}]")
    try rig.animate("'keyPath': 'emitterCells.c.birthRate', 'to': 1e12, 'updatesModel': true")
    try expectDumpIsAccepted(by: rig)
  }

  @Test(arguments: UInt64(1)...10) func afterRandomCommits(seed: UInt64) throws {
    var improviser = Improviser(seed: seed)
    let rig = try Rig(layers: Improviser.ids.map { "{'id': '\($0)'}" }.joined(separator: ", "))
    for _ in 0..<10 {
      for _ in 0..<4 { try improviser.commit(on: rig) }
      rig.go(to: rig.stage.time + improviser.number(0, 0.5))
      try expectDumpIsAccepted(by: rig, "seed \(seed)")
    }
  }

  /// An animation may go far beyond the range of its property, and `hold` writes that to the model.
  @Test(arguments: LayerType.layers) func afterAnyPropertyWasHeldOutsideItsRange(type: LayerType) throws {
    var improviser = Improviser(seed: 1)
    let cell = PropertyPath.all.filter { $0.property.row.types.contains(.cell) && type == .emitter }
    let own = PropertyPath.all.filter {
      $0.property.row.types.contains(type) && (type == .layer || !$0.property.row.types.contains(.layer))
    }
    var held = 0
    for (keyPath, path) in own.map({ ($0.name, $0) }) + cell.map({ ("emitterCells.old.\($0.name)", $0) }) {
      for sign in [-1, 1] {
        let rig = try Rig(a: type == .emitter ? Self.emitter : "'type': '\(type)'")
        let ends = "'from': \(improviser.extreme(for: path)), 'to': \(improviser.extreme(for: path))"
        let curve = "'timingFunction': 'linear(0, \(sign * 90), 1)', 'duration': 1"
        guard (try? rig.animate("'keyPath': '\(keyPath)', \(ends), \(curve)")) != nil else { continue }
        rig.go(to: 0.01)
        try rig.commit("{'op': 'stop', 'id': 'a', 'hold': true}")
        try expectDumpIsAccepted(by: rig, keyPath)
        held += 1
      }
    }
    #expect(held > 0 || type == .transform || type == .surface)
  }

  /// Every op of saved state can be taken back alone, which must not cost a copy of all the entries before it.
  @Test func manyBehaviorsAndAnimationsAreRestoredAndRolledBack() throws {
    let rig = try Rig(layers: (0..<300).map { "{'id': 'l\($0)'}" }.joined(separator: ", "))
    func ops(_ range: Range<Int>, x: Int) -> String {
      range.map { index in
        """
        {'op': 'behave', 'id': 'root', 'key': 'k\(index)',
         'behavior': {'type': 'snap', 'item': 'l\(index)', 'point': [\(x), 0]}},
        {'op': 'animate', 'id': 'root', 'key': 'k\(index)',
         'animation': {'keyPath': 'cornerRadius', 'to': \(x), 'repeatCount': 'infinite'}}
        """
      }.joined(separator: ", ")
    }
    try rig.commit(ops(0..<200, x: 1))
    let saved = try rig.savedState()
    let change = "{'op': 'set', 'id': 'root', 'values': {'opacity': 0}}"
    _ = try rig.refusal("\(ops(50..<99, x: 2)), \(change), \(ops(150..<300, x: 2)), {'op': 'fail'}")
    #expect(try rig.savedState() == saved)
    let restarted = try Rig(layers: "")
    try restarted.commit(saved, isRestoring: true)
    #expect(try restarted.savedState() == saved)
  }
}
