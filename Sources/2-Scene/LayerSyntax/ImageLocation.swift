import Wire

extension JSON {
  private static let imageFields: Set<String> = ["contents", "source", "image", "from", "to", "values", "output"]

  /// Where a commit or a description first names an image, for the path of an error about it.
  public func path(toImage name: String) -> [PathStep]? { path(toImage: name, field: "") }

  private func path(toImage name: String, field: String) -> [PathStep]? {
    switch self {
    case .string(name): return Self.imageFields.contains(field) || field.hasSuffix(".contents") ? [] : nil
    case .array(let items):
      for (index, item) in items.enumerated() {
        if let rest = item.path(toImage: name, field: field) { return [.index(index)] + rest }
      }
    case .object(let object):
      for (key, value) in object.members {
        if let rest = value.path(toImage: name, field: key) { return [.key(key)] + rest }
      }
    default: break
    }
    return nil
  }
}
