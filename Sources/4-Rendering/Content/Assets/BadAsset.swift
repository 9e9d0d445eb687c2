import Wire

extension RequestError {
  public static func badAsset(_ name: String, _ cause: String) -> RequestError {
    RequestError(.badAsset, "cannot use \(name.quoted): \(cause)")
  }
}
