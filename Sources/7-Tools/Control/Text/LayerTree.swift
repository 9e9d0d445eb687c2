import LaminaClient
import Wire

/// Dumped layers as a table with branches.
enum LayerTree {
  private static let longestText: Int = 32

  static func table(of scenes: [JSONObject.Member]) -> Table {
    let rows = scenes.flatMap { scene, root in self.rows(root, note: "scene \(scene.printable)", lead: "", indent: "") }
    return Table(header: ["LAYER", "TYPE", "POSITION", "SIZE", "NOTES"], rows: rows)
  }

  private static func rows(_ layer: JSON, note: String?, lead: String, indent: String) -> [[String]] {
    let size = layer["bounds"]?.array.map { JSON.array($0.suffix(2)).dimensions } ?? "-"
    let notes = ([note] + notes(on: layer)).compactMap { $0 }.joined(separator: "; ")
    let own = [lead + layer.brief("id"), layer["type"]?.string ?? "layer", layer.brief("position"), size, notes]
    let children = layer.children
    return [own]
      + children.indices.flatMap { index in
        let isLast = index == children.count - 1
        let isMask = isLast && layer["mask"]?.object != nil
        let isLaidOut = layer["layout"] != nil || children[index]["inset"] != nil
        return rows(
          children[index], note: isMask ? "mask" : isLaidOut ? "frame \(frame(of: children[index]).brief)" : nil,
          lead: indent + (isLast ? "└─ " : "├─ "), indent: indent + (isLast ? "   " : "│  "))
      }
  }

  /// Without the transform.
  private static func frame(of layer: JSON) -> JSON {
    let bounds = layer["bounds"].flatMap(Rect.init) ?? .zero
    let position = layer["position"].flatMap(Point.init) ?? .zero
    let anchor = layer["anchorPoint"].flatMap(Point.init) ?? Point(repeating: 0.5)
    return Rect(lowHalf: position - bounds.highHalf * anchor, highHalf: bounds.highHalf).json
  }

  private static func notes(on layer: JSON) -> [String?] {
    let text = layer["string"].map {
      $0.string ?? $0.array?.compactMap { $0.string ?? $0["string"]?.string }.joined() ?? ""
    }
    let keys = ["animations", "behaviors"].map { map in
      layer[map]?.object.map { "\(map) " + $0.members.map(\.key.printable).joined(separator: ", ") }
    }
    return [
      layer["layout"]?.string, text?.shortened(to: longestText).quoted.printable, layer["contents"]?.brief,
      layer["hidden"] == true ? "hidden" : nil,
    ]
      + keys
  }
}
