import Layers
import Testing
import Wire

@Suite struct RefusalTests {
  private static let keyframes = "'type': 'keyframe', 'keyPath': 'opacity', 'values': [0, 1, 0]"

  @Test(arguments: [
    ("\(keyframes), 'keyTimes': [0, 0.6, 0.5]", "keyTimes[2]", "must not decrease"),
    ("\(keyframes), 'keyTimes': [0, 1]", "keyTimes", "expected 3"),
    ("\(keyframes), 'keyTimes': [0, 1], 'calculationMode': 'discrete'", "keyTimes", "or one more"),
    ("\(keyframes), 'keyTimes': [0, 0.5, 2]", "keyTimes[2]", "1"),
    ("\(keyframes), 'timingFunctions': ['linear']", "timingFunctions", "need 2"),
    ("\(keyframes), 'calculationMode': 'cubik'", "calculationMode", "cubic"),
    ("\(keyframes), 'rotationMode': 'auto'", "rotationMode", "path"),
    ("'type': 'keyframe', 'keyPath': 'opacity', 'values': []", "values", "from 1"),
    ("'type': 'keyframe', 'keyPath': 'position', 'values': [[0, 0], 1]", "values[1]", "[x, y]"),
    ("'type': 'keyframe', 'keyPath': 'opacity', 'path': 'M0 0 h5'", "path", "position"),
    ("'keyPath': 'opacity', 'to': 'red'", "to", "number"),
    ("'keyPath': 'opacty', 'to': 1", "keyPath", "opacity"),
    ("'keyPath': 'speed', 'to': 1", "keyPath", "cannot be animated"),
    ("'keyPath': 'contents', 'to': 'one', 'additive': true", "additive", "added up"),
    ("'keyPath': 'opacity', 'to': 1, 'duration': -1", "duration", "0"),
    ("'to': 1", "keyPath", "missing"),
    ("\(slide), 'by': 1", "by", "at most two"),
    ("\(slide), 'repeatCount': 'always'", "repeatCount", "infinite"),
    ("\(slide), 'timingFunction': [2, 0, 1, 1]", "timingFunction", "0…1"),
    ("\(slide), 'timingFunction': 'steps(1, jump-none)'", "timingFunction", "2"),
    ("'type': 'spring', 'keyPath': 'opacity', 'to': 0, 'mass': 0", "mass", "must"),
    ("'type': 'spring', 'keyPath': 'opacity', 'to': 0, 'mass': 1, 'bounce': 0", "bounce", "either"),
    ("'type': 'group', 'animations': [{\(slide)}, {\(slide), 'fillMode': 'bth'}]", "animations[1].fillMode", "both"),
    ("'type': 'transition', 'style': 'psh'", "style", "push"),
  ])
  func aMalformedAnimationIsRefusedWithItsPath(members: String, path: String, hint: String) throws {
    let error = try Rig().refusal("{'op': 'animate', 'id': 'a', 'animation': {\(members)}}")
    #expect(error.pathText == "ops[0].animation.\(path)")
    #expect(error.message.contains(hint), "\(error.message)")
  }

  @Test(
    arguments: [
      ("'op': 'add', 'layer': {'sublayers': [{'id': 'a'}]}", "layer.sublayers[0].id", RequestError.Reason.duplicateId),
      ("'op': 'apply', 'layer': {'sublayers': [{'id': 'a'}, {'id': 'a'}]}", "layer.sublayers[1].id", .duplicateId),
      ("'op': 'move', 'id': 'a', 'parent': 'a'", "parent", .invalidTree),
      ("'op': 'set', 'id': 'z', 'values': {}", "id", .noSuchLayer),
      ("'op': 'set', 'id': 'a', 'values': {'contents': 'three'}", "values.contents", .noSuchAsset),
      ("'op': 'set', 'id': 'a', 'values': {'designSize': [1, 1]}", "values.designSize", .unknownField),
      ("'op': 'set', 'id': 'root', 'values': {'position': [1, 1]}", "values.position", .invalidValue),
      ("'op': 'set', 'id': 'a', 'values': {}, 'animation': {'to': 1}", "animation.to", .unknownField),
      (
        "'op': 'add', 'layer': {'actions': {'onOrderOut': {\(slide), 'speed': 0}}}", "layer.actions.onOrderOut",
        .invalidValue
      ),
    ] as [(String, String, RequestError.Reason)])
  func soIsABadOp(op: String, path: String, reason: RequestError.Reason) throws {
    let error = try Rig().refusal("{\(op)}")
    #expect(error.pathText == "ops[0].\(path)" && error.reason == reason, "\(error)")
  }

  @Test(arguments: [
    "'op': 'add', 'layer': {'id': 'n', 'sublayers': [{}]}, 'index': 0", "'op': 'add', 'scene': 'new', 'layer': {}",
    "'op': 'set', 'id': 'a', 'values': {'bounds.size': [9, 9], 'instanceCount': 5}",
    "'op': 'move', 'id': 'b', 'below': 'a'", "'op': 'move', 'id': 'm', 'parent': 'c'", "'op': 'remove', 'id': 'a'",
    "'op': 'remove', 'id': 'root'", "'op': 'apply', 'layer': {'type': 'shape', 'sublayers': [{'id': 'b'}]}",
    "'op': 'apply', 'layer': {'sublayers': [{'id': 'c', 'mask': {'id': 'b'}}, {'id': 'a'}]}",
    "'op': 'animate', 'id': 'c', 'animation': {\(slide), 'repeatCount': 'infinite'}", "'op': 'stop', 'id': 'c'",
    "'op': 'control', 'name': 'run', 'finish': 'end'",
    "'op': 'behave', 'id': 'a', 'key': 'g', 'behavior': {'type': 'gravity', 'items': ['b']}",
  ])
  func everyOpRollsBack(op: String) throws {
    let rig = try Rig(
      layers: """
        {'id': 'a', 'type': 'replicator', 'mask': {'id': 'm'}, 'sublayers': [{'id': 'b', 'autoresizingMask': 63}]},
        {'id': 'c', 'animations': {'k': {\(slide)}}}
        """)
    func state() throws -> JSON {
      let (ops, handles) = (try rig.savedState(), try ["a", "b", "c", "m"].map(rig.node))
      return [
        ops, JSON(rig.model.layerCount), JSON(strings: rig.model.sceneNames + handles.map { "\($0.serial)" }),
      ]
    }
    let before = try state()
    #expect(try rig.refusal("{\(op)}, {'op': 'fail'}", "'name': 'run'").pathText == "ops[1].op")
    #expect(try state() == before)
    #expect(try rig.refusal("{'op': 'control', 'name': 'run'}").reason == .noSuchAnimator)

    rig.content.isReady = false
    try rig.commit("{\(op)}, {'op': 'add', 'layer': {'contents': 'one'}}", "'name': 'run'")
    #expect(try state() == before, "a commit that waits for an image leaves no trace either")
    try rig.commit("{\(op)}", "'name': 'run'")
  }

  @Test func limitsCountCopiesAndDepth() throws {
    let rig = try Rig(a: "'type': 'replicator', 'sublayers': [{'id': 'b'}]")
    (rig.model.limits.layers, rig.model.limits.treeDepth) = (10, 2)
    try rig.set("'instanceCount': 8")
    #expect(try rig.refusal("{'op': 'add', 'layer': {}}").reason == .limitExceeded)
    try rig.set("'instanceCount': 1")
    #expect(try rig.refusal("{'op': 'add', 'parent': 'b', 'layer': {}}").message.contains("treeDepth"))
  }
}
