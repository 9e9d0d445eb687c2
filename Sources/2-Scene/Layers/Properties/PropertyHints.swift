import Wire

/// What to use in place of the names that people bring from CSS, QML and other toolkits.
enum PropertyHints {
  static func hint(for name: String, on type: LayerType) -> String? {
    guard type != .cell else { return nil }
    func use(_ property: String, of owner: LayerType) -> String {
      "use \(property.quoted)" + (type == owner ? "" : " on a layer of the type \(owner.rawValue.quoted)")
    }
    return switch name {
    case "x", "y": "use \"frame\", or \"position.\(name)\" for the centre, or give the parent a \"layout\""
    case "left", "top", "right", "bottom": "use \"frame\", or \"inset\" if the parent has a \"layout\""
    case "w", "h", "size": "use \"frame\", or \"width\" and \"height\" if the parent has a \"layout\""
    case "text", "label", "title": use("string", of: .text)
    case "color", "colour": "use \(colorProperty(of: type).quoted)"
    case "textColor", "fontColor": use("foregroundColor", of: .text)
    case "background": "use \"backgroundColor\""
    case "fill": type == .shape ? "use \"fillColor\"" : "use \"backgroundColor\""
    case "stroke": type == .shape ? "use \"strokeColor\"" : "use \"borderColor\" and \"borderWidth\""
    case "src", "image", "url": "use \"contents\", with the name of an asset or a file"
    case "visible": "use \"hidden\", which means the opposite"
    case "alpha": "use \"opacity\""
    case "children", "layers": "use \"sublayers\""
    case "radius", "borderRadius": "use \"cornerRadius\""
    case "rotation", "rotate", "angle": "use \"transform.rotation.z\""
    case "scale": "use \"transform.scale\""
    case "z", "zIndex": "use \"zPosition\""
    case "clip", "overflow", "clipsToBounds": "use \"masksToBounds\""
    case "fontFamily": use("font", of: .text)
    case "textAlign": use("alignmentMode", of: .text)
    case "display", "flexDirection": "use \"layout\", which is \"row\", \"column\" or \"grid\""
    case "spacing": "use \"gap\""
    case "onClick", "onTap": "use \"gestures\": [\"tap\"], and subscribe to \"gesture\" events"
    default: nil
    }
  }

  private static func colorProperty(of type: LayerType) -> String {
    switch type {
    case .text: "foregroundColor"
    case .shape: "fillColor"
    case .gradient: "colors"
    default: "backgroundColor"
    }
  }
}
