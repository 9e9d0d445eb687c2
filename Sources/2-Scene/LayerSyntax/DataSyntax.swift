import Layers
import Wire

// Reads variables, the references to them, templates and items.
extension ValueReader {
  private static let referenceFields: [String] = ["var", "default"]

  /// Nil unless the value uses variables.
  func deferredValue(_ json: JSON, for path: PropertyPath, on type: LayerType) throws -> Value? {
    guard path.property != .variables else { return nil }
    let mayNest = path.property == .bind || path.property == .schedule || path.form == .gradient
    guard let object = json.object ?? (mayNest ? [:] : nil) else { return nil }
    var usesVariables = try mayNest ? Self.holdsReference(json) : Self.isReference(json)
    if case .pressed = path.kind, !usesVariables {
      for (key, value) in object.members where try at(.key(key), { try Self.isReference(value) }) {
        usesVariables = true
      }
    }
    guard usesVariables else { return nil }
    // A default that cannot be read is a mistake even while a variable hides it.
    if let fallback = json["default"], fallback["var"] == nil {
      _ = try at(.key("default")) { try value(fallback, for: path, on: type) }
    }
    return deferring(json, for: path, on: type)
  }

  /// A plain value that replaces a part of a variable's value is deferred too, so that it is set again along with that.
  func deferringParts(of sorted: [Assignment], readFrom members: some Collection<JSONObject.Member>, on type: LayerType)
    throws -> [Assignment]
  {
    guard sorted.contains(where: \.value.isDeferred) else { return sorted }
    var deferred: [PropertyPath] = []
    return try sorted.map { assignment in
      let path = assignment.path
      guard path.isListed else { return assignment }
      let beneath = deferred.filter(path.isApplied)
      guard assignment.value.isDeferred || !beneath.isEmpty else { return assignment }
      try Self.checkRepeatable(path, over: beneath)
      deferred.append(path)
      guard !assignment.value.isDeferred, let member = members.first(where: { $0.key == path.name }) else {
        return assignment
      }
      return Assignment(path: path, value: deferring(member.value, for: path, on: type))
    }
  }

  /// The size of the frame moves the position by how much it changes, so setting both again would give another place.
  private static func checkRepeatable(_ path: PropertyPath, over beneath: [PropertyPath]) throws {
    guard path.name.hasPrefix("frame.size"), let other = beneath.first(where: { $0.form != .frame }) else { return }
    let message = "this cannot be combined with a variable in \(other.name.quoted); give the size in \"bounds.size\""
    throw RequestError(.invalidValue, message, path: [.key(path.name)])
  }

  private func deferring(_ json: JSON, for path: PropertyPath, on type: LayerType) -> Value {
    .deferred(
      DeferredValue(source: json) { [limits] json, image in
        try ValueReader(image: image, limits: limits).value(json, for: path, on: type)
      })
  }

  func template(_ json: JSON) throws -> Value {
    var reader = DescriptionReader(values: self, limits: limits)
    reader.isInTemplate = true
    return .template(Template(try reader.description(json, depth: depth + 1), source: json))
  }

  static func variables(_ json: JSON) throws -> Value {
    let members = try fields(of: json.asObject()).members.filter { !$0.value.isNull }
    return Value(Variables(Dictionary(members.map { ($0.key, $0.value) }) { first, _ in first }))
  }

  /// A variable may stand for another.
  static func variable(_ json: JSON) throws -> Value {
    _ = try isReference(json)
    return .data(json)
  }

  static func items(_ json: JSON) throws -> [Item] {
    try json.asList { item in
      guard let object = item.object else { throw item.mismatch("an item, which is an object") }
      let id = try at(.key("id")) { try object["id"].flatMap(itemID) }
      return Item(id: id, fields: try fields(of: object))
    }
  }

  private static func itemID(_ json: JSON) throws -> String? {
    if json.isNull { return nil }
    if let number = json.integer { return String(number) }
    guard json.string != nil else { throw json.mismatch("a string or a whole number") }
    return try name(json)
  }

  private static func fields(of object: JSONObject) throws -> JSONObject {
    try Variables.check(count: object.members.count)
    for (key, value) in object.members where value.object != nil { _ = try at(.key(key)) { try isReference(value) } }
    return object
  }

  private static func holdsReference(_ json: JSON) throws -> Bool {
    if let list = json.array { return try !list.isEmpty && json.asList(holdsReference).contains(true) }
    guard try !isReference(json) else { return true }
    return try json.object?.members.map { key, value in try at(.key(key)) { try holdsReference(value) } }.contains(true)
      ?? false
  }

  /// Throws for a reference that is malformed.
  private static func isReference(_ json: JSON) throws -> Bool {
    guard json["var"] != nil else { return false }
    let fields = try Fields(json, known: referenceFields)
    _ = try fields.required("var", name)
    _ = try fields.optional("default", isReference)
    return true
  }
}
