/// A JSON file, which may have comments and trailing commas.
public struct JSONFile: Sendable {
  public let json: JSON
  private let source: SourceText
  private let limits: JSONLimits

  public init(_ source: SourceText, limits: JSONLimits = JSONLimits()) throws(SourceError) {
    self.source = source
    self.limits = limits
    let parsed: Result<JSON, SourceError> = source.bytes.withUnsafeBytes { bytes in
      var parser = JSONParser(bytes, relaxed: true, limits: limits)
      do throws(RequestError) {
        return .success(try parser.document())
      } catch {
        return .failure(source.error(error.message, atOffset: parser.offset))
      }
    }
    json = try parsed.get()
  }

  public init(path: String, limits: JSONLimits = JSONLimits()) throws(SourceError) {
    try self.init(SourceText(path: path), limits: limits)
  }

  /// Gives an error the line and column of its path, which must start at the top of this file.
  public func locate(_ error: RequestError) -> SourceError {
    let offset = source.bytes.withUnsafeBytes { bytes in
      var parser = JSONParser(bytes, relaxed: true, limits: limits)
      return (try? parser.find(error.path)) ?? 0
    }
    return source.error(error.description, atOffset: offset)
  }
}
