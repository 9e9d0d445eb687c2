import Layers
import Wire

/// Pieces of JSON Schema for behaviors and touch.
enum Schema {
  static let string: JSON = ["type": "string"]
  static let boolean: JSON = ["type": "boolean"]
  static let date: JSON = ["type": ["string", "number"]]
  static let ids: JSON = ["type": "array", "items": string]
  static let signed: JSON = number(Behavior.signed)
  static let unsigned: JSON = number(Behavior.unsigned)
  static let angle: JSON = either(signed, string)
  static let pair: JSON = list(of: signed, count: 2)
  static let quad: JSON = list(of: signed, count: 4)

  static func number(_ range: ClosedRange<Double>) -> JSON {
    ["type": "number", "minimum": .number(range.lowerBound), "maximum": .number(range.upperBound)]
  }

  static func list(of item: JSON, count: Int) -> JSON {
    ["type": "array", "items": item, "minItems": JSON(count), "maxItems": JSON(count)]
  }

  static func choice(_ type: (some RawRepresentable<String> & CaseIterable).Type) -> JSON {
    ["enum": JSON(strings: type.allCases.map(\.rawValue))]
  }

  static func either(_ forms: JSON...) -> JSON { ["anyOf": .array(forms)] }

  /// An object in which a variable can stand for each member.
  static func objectWithVariables(_ properties: JSONObject) -> JSON {
    object(JSONObject(properties.members.map { ($0.key, either($0.value, ["$ref": "#/$defs/variable"])) }))
  }

  static func object(_ properties: JSONObject, _ required: [String] = []) -> JSON {
    [
      "type": "object", "properties": .object(properties), "required": JSON(strings: required),
      "additionalProperties": false,
    ]
  }
}
