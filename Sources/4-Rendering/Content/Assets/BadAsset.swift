import Wire

extension RequestError {
  static func badAsset(_ name: String, _ cause: String) -> RequestError {
    RequestError(.badAsset, "cannot use \(name.quoted): \(cause)")
  }
}
