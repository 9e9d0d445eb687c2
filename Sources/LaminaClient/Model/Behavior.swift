import Wire

/// Physics among the sublayers of the layer that holds it. Items are named by their ids.
public struct Behavior: Equatable, Sendable {
  public enum AttachmentKind: String, PropertyValue {
    case rod, spring, limit, fixed, pin, sliding
  }

  public enum FieldKind: String, PropertyValue {
    case linearGravity, radialGravity, velocity, spring, electric, magnetic, vortex, drag, noise, turbulence
  }

  private var fields: JSONObject

  private init(_ fields: KeyValuePairs<String, JSON?>) { self.fields = JSONObject(given: fields) }

  public var json: JSON { .object(fields) }

  public static func gravity(_ items: [String], direction: Point? = nil) -> Behavior {
    Behavior(["type": "gravity", "items": items.json, "direction": direction?.json])
  }

  /// With `referenceBounds`, the bounds of the layer that has the behavior are a boundary.
  public static func collision(_ items: [String], referenceBounds: Bool = true) -> Behavior {
    Behavior(["type": "collision", "items": items.json, "referenceBounds": referenceBounds.json])
  }

  public static func snap(_ item: String, to point: Point, damping: Double? = nil) -> Behavior {
    Behavior(["type": "snap", "item": item.json, "point": point.json, "damping": damping?.json])
  }

  public static func push(_ items: [String], direction: Point, instantaneous: Bool = false) -> Behavior {
    let mode: JSON = instantaneous ? "instantaneous" : "continuous"
    return Behavior(["type": "push", "items": items.json, "direction": direction.json, "mode": mode])
  }

  /// Joins an item to another one, or to an anchor.
  public static func attachment(_ kind: AttachmentKind, _ item: String, to other: String? = nil, anchor: Point? = nil)
    -> Behavior
  {
    Behavior(["type": "attachment", "kind": kind.json, "item": item.json, "to": other?.json, "anchor": anchor?.json])
  }

  public static func item(
    _ items: [String], density: Double? = nil, elasticity: Double? = nil, friction: Double? = nil,
    resistance: Double? = nil
  ) -> Behavior {
    Behavior([
      "type": "item", "items": items.json, "density": density?.json, "elasticity": elasticity?.json,
      "friction": friction?.json, "resistance": resistance?.json,
    ])
  }

  public static func field(_ kind: FieldKind, _ items: [String], position: Point? = nil, strength: Double? = nil)
    -> Behavior
  {
    Behavior([
      "type": "field", "kind": kind.json, "items": items.json, "position": position?.json, "strength": strength?.json,
    ])
  }

  /// Sets any other field by its name in the protocol.
  public func with(_ field: String, _ value: JSON) -> Behavior {
    var copy = self
    copy.fields[field] = value
    return copy
  }
}
