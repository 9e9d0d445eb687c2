import Display
import Geometry
import Layers
import Wire

/// The outputs at one moment.
struct OutputList: Sendable {
  var all: [DisplayOutput] = []
  var defaultIndex: Int = 0

  /// The order in which clients and scenes see them: the default one first.
  private var ordered: [DisplayOutput] {
    (all.indices.filter { $0 == defaultIndex } + all.indices.filter { $0 != defaultIndex }).map { all[$0] }
  }

  var json: JSON { .array(ordered.map { .object($0.fields) }) }

  var areas: [OutputArea] {
    ordered.map { output in
      let size = Size(output.uprightSize.width / output.scale, output.uprightSize.height / output.scale)
      return OutputArea(name: output.name, size: size, scale: output.scale)
    }
  }

  /// The output that a request names in its param `key`, else the default one.
  func index(named name: String?, in key: String) throws -> Int {
    guard let name else {
      guard all.indices.contains(defaultIndex) else { throw RequestError(.noSuchOutput, "there is no output yet") }
      return defaultIndex
    }
    guard let index = all.firstIndex(where: { $0.name.lowercased() == name.lowercased() }) else {
      throw RequestError.unknown("output", name, among: all.map(\.name), reason: .noSuchOutput).within(.key(key))
    }
    return index
  }
}

extension DisplayOutput {
  /// In pixels.
  var uprightSize: Size {
    rotation.rawValue % 180 == 0 ? Size(Double(width), Double(height)) : Size(Double(height), Double(width))
  }

  var fields: JSONObject {
    var fields: JSONObject = [
      "name": .string(name), "connected": .bool(isConnected), "size": JSON(uprightSize), "scale": .number(scale),
      "refresh": .rounded(refresh, places: 3), "rotation": JSON(rotation.rawValue), "power": .bool(isPowered),
    ]
    fields["brightness"] = brightness.map(JSON.number)
    return fields
  }
}
