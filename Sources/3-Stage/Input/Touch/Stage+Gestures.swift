import Geometry
import Layers
import Stage
import Wire

extension Stage {
  /// Sends an event of the protocol.
  func post(_ name: String, _ fields: JSONObject, on node: Node?, at time: Double) {
    events.append(StageEvent(.other(name: name, fields: fields), time: time, node: node))
  }

  /// Sends a `gesture` event, in the coordinates of the layer and of its parent.
  func post(_ report: GestureReport, on node: Node) {
    var fields: JSONObject = [
      "gesture": .string(report.gesture.rawValue), "state": .string(report.state.rawValue),
      "point": JSON(vector: node.point(report.point) ?? .zero),
    ]
    fields["translation"] = report.translation.map { JSON(vector: node.surroundings.vector($0, at: report.point)) }
    fields["velocity"] = report.velocity.map { JSON(vector: node.surroundings.velocity($0, at: report.point)) }
    fields["direction"] = report.direction.map { .string($0.rawValue) }
    fields["scale"] = report.scale.map(JSON.number)
    fields["rotation"] = report.rotation.map(JSON.number)
    fields["key"] = report.key.map(JSON.string)
    if report.gesture == .pan, node.draggable != nil { fields["position"] = JSON(vector: node.shown.point(.position)) }
    // These tell a layer's gestures of the same type apart.
    fields["taps"] = report.rule.taps.map { JSON($0) }
    fields["fingers"] = report.rule.fingers.map { JSON($0) }
    fields["duration"] = report.rule.duration.map(JSON.number)
    fields["edge"] = report.rule.edge.map { .string($0.rawValue) }
    post("gesture", fields, on: node, at: report.time)
  }
}

extension JSON {
  init(vector: Point) { self.init(numbers: [vector.x, vector.y]) }
}
