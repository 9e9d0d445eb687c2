import Geometry
import Layers
import Motion
import Typography
import Wire

/// The JSON Schema of a scene file, made from the property table and the lists that the readers use.
public enum SceneSchema {
  public static var json: JSON {
    var root = layer(isRoot: true)
    root["$schema"] = "https://json-schema.org/draft/2020-12/schema"
    root["title"] = "Lamina scene"
    root["$defs"] = [
      "layer": .object(layer(isRoot: false)), "cell": Schema.object(properties(of: [.cell], isRoot: false)),
      "animation": animation, "action": action, "behavior": Behavior.schema, "color": color, "timingFunction": curve,
      "variable": Schema.object(["var": Schema.string, "default": [:]], ["var"]),
    ]
    return .object(root)
  }

  private static let number: JSON = ["type": "number"]
  private static let quantity: JSON = ["type": ["number", "string"]]
  private static let color = Schema.either(
    Schema.string, ["type": "array", "items": number, "minItems": 3, "maxItems": 4])
  private static let curve = Schema.either(
    ["enum": JSON(strings: TimingFunction.named.map(\.key))], ["type": "string", "pattern": "\\("],
    Schema.list(of: number, count: 4))

  private static func reference(_ name: String) -> JSON { ["$ref": "#/$defs/\(name)"] }
  private static func list(of item: JSON) -> JSON { ["type": "array", "items": item] }
  private static func map(of item: JSON) -> JSON { ["type": "object", "additionalProperties": item] }

  private static func layer(isRoot: Bool) -> JSONObject {
    var members: JSONObject = [
      "id": Schema.string, "type": ["enum": JSON(strings: LayerType.layers.map(\.rawValue))],
      "sublayers": list(of: reference("layer")), "mask": reference("layer"),
      "animations": map(of: reference("animation")), "behaviors": map(of: reference("behavior")),
      "actions": [
        "type": "object", "additionalProperties": reference("action"),
        "properties": ["onOrderIn": orderAction, "onOrderOut": orderAction],
      ],
    ]
    if isRoot { members.members += [("scene", Schema.string), ("$schema", Schema.string)] }
    members.members += properties(of: LayerType.layers, isRoot: isRoot).members
    return [
      "type": "object", "properties": .object(members), "patternProperties": ["^(emitterCells|variables)\\.": [:]],
      "additionalProperties": false,
    ]
  }

  private static func properties(of types: [LayerType], isRoot: Bool) -> JSONObject {
    let paths = PropertyPath.all.filter { path in
      let row = path.property.row
      return row.types.contains(where: types.contains) && (isRoot ? !path.setsGeometry : row.scope == .anyLayer)
    }
    return JSONObject(
      paths.map { path in
        let takesVariable = !types.contains(.cell) && path.property != .variables
        let forms = takesVariable ? Schema.either(schema(of: path.kind), reference("variable")) : schema(of: path.kind)
        guard path.isWholeProperty, GradientProperties.owner(of: path.property) == nil, var entry = forms.object else {
          return (path.name, forms)
        }
        let row = path.property.row
        let owners = path.property.row.types.filter(types.contains)
        entry["description"] = .string(row.summary)
        entry["default"] = row.defaultValue(for: owners[0])
        entry["x-kind"] = .string(String("\(path.kind)".prefix { $0 != "(" }))
        entry["x-animation"] = .string(row.interpolation.rawValue)
        entry["x-types"] = JSON(strings: row.scope == .rootOnly ? ["root"] : owners.map(\.rawValue))
        return (path.name, .object(entry))
      })
  }

  private static func schema(of kind: ValueKind) -> JSON {
    switch kind {
    case .number(let range): Schema.number(range)
    case .integer(let range): ["type": "integer", "minimum": JSON(range.lowerBound), "maximum": JSON(range.upperBound)]
    case .angle, .time, .duration, .fontWeight, .deceleration, .ratio: quantity
    case .bool: Schema.boolean
    case .uniformScale: number
    case .point, .size, .offset, .rect: Schema.list(of: number, count: kind.width)
    case .insets(let range): LayoutSyntax.sidesSchema(of: Schema.number(range))
    case .margin, .inset: LayoutSyntax.sidesSchema(of: LayoutSyntax.lengthSchema(LayoutSyntax.signed))
    case .dimension: LayoutSyntax.lengthSchema(LayoutSyntax.unsigned)
    case .columns: list(of: LayoutSyntax.lengthSchema(LayoutSyntax.unsigned, units: "%|fr"))
    case .gap:
      Schema.either(
        Schema.number(LayoutSyntax.unsigned), Schema.list(of: Schema.number(LayoutSyntax.unsigned), count: 2))
    case .color: reference("color")
    case .choice(let names): ["enum": JSON(strings: names)]
    case .flags(let names): Schema.either(list(of: ["enum": JSON(strings: names.joined())]), ["type": "integer"])
    case .transform: Schema.either(Schema.string, Schema.list(of: number, count: 16))
    case .path, .image, .filter, .name, .font, .layout: Schema.string
    case .gradient:
      Schema.objectWithVariables(JSONObject(GradientProperties.layer.parts.map { ($0.key, schema(of: $0.row.kind)) }))
    case .source: Schema.either(Schema.string, list(of: Schema.string))
    case .segment: Schema.either(Schema.string, Schema.list(of: number, count: 2))
    case .colors: list(of: reference("color"))
    case .numbers(let range): list(of: Schema.number(range))
    case .text:
      Schema.either(
        Schema.string,
        list(of: Schema.either(Schema.string, Schema.object(JSONObject(TextRun.fieldNames.map { ($0, [:]) })))))
    case .fontFeatures: ["type": ["array", "string", "object"]]
    case .cells: list(of: reference("cell"))
    case .gestures: list(of: GestureRule.schema)
    case .key: KeyInput.schema
    case .pressed, .variables: ["type": "object"]
    case .bindings: BindingReader.schema
    case .schedule: Schedule.schema
    case .variable: [:]
    case .template: reference("layer")
    case .items: list(of: ["type": "object", "properties": ["id": ["type": ["string", "integer"]]]])
    case .draggable: Draggable.schema
    }
  }

  private static var orderAction: JSON { Schema.either(["const": false], reference("animation")) }
  private static var animation: JSON { forms(\.fields) }
  private static var action: JSON { Schema.either(Schema.boolean, forms(\.actionFields)) }

  private static func forms(_ fields: (AnimationType) -> [String]?) -> JSON {
    let forms = AnimationType.allCases.compactMap { type in
      fields(type).map {
        Schema.object(JSONObject($0.map { ($0, field($0, of: type)) }), type == .basic ? [] : ["type"])
      }
    }
    return ["anyOf": .array(forms)]
  }

  private static func field(_ name: String, of type: AnimationType) -> JSON {
    switch name {
    case "type": ["const": .string(type.rawValue)]
    case "duration", "delay", "beginTime", "timeOffset", "repeatDuration": quantity
    case "beginDate": Schema.date
    case "repeatCount": Schema.either(number, ["const": "infinite"])
    case "autoreverses", "removedOnCompletion", "additive", "cumulative", "updatesModel", "allowsOverdamping":
      Schema.boolean
    case "fillMode": Schema.choice(FillMode.self)
    case "timingFunction": reference("timingFunction")
    case "timingFunctions": list(of: reference("timingFunction"))
    case "keyPath", "path", "image": Schema.string
    case "from" where type == .transition: Schema.choice(Transition.Edge.self)
    case "from", "to", "by": [:]
    case "values": ["type": "array"]
    case "keyTimes", "tensionValues", "continuityValues", "biasValues": list(of: number)
    case "calculationMode": Schema.choice(CalculationMode.self)
    case "rotationMode": Schema.choice(MotionPath.Rotation.self)
    case "style": Schema.choice(Transition.Style.self)
    case "animations": list(of: reference("animation"))
    default: number
    }
  }
}
