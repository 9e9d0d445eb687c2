import Display
import Engine
import LayerSyntax
import Wire

extension OutputList {
  var json: JSON { .array(ordered.map { .object($0.fields) }) }
}

extension DisplayOutput {
  var fields: JSONObject {
    var fields: JSONObject = [
      "name": .string(name), "connected": .bool(isConnected), "size": JSON(uprightSize), "scale": .number(scale),
      "refresh": .rounded(refresh, places: 3), "rotation": JSON(rotation.rawValue), "power": .bool(isPowered),
    ]
    fields["brightness"] = brightness.map(JSON.number)
    return fields
  }
}
