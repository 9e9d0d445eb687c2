/// A parsed line, with what a reply needs to repeat its id exactly.
public struct ParsedMessage: Sendable {
  public let json: JSON
  /// A numeric id as the client wrote it. A `Double` would round one of more than 15 digits.
  public let idDigits: String?

  public init(parsing bytes: UnsafeRawBufferPointer, limits: JSONLimits = JSONLimits()) throws(RequestError) {
    var parser = JSONParser(bytes, relaxed: false, limits: limits)
    do {
      json = try parser.document()
    } catch {
      throw RequestError(error.reason, "\(error.message) (at byte \(parser.offset + 1))")
    }
    idDigits = parser.numericID.map { String(decoding: UnsafeRawBufferPointer(rebasing: bytes[$0]), as: UTF8.self) }
  }
}
