import Wire

/// `{"var": NAME, "default": VALUE}`.
public struct VariableReference: Sendable {
  public let name: String
  public let fallback: JSON?

  /// Nil for any other value. `LayerSyntax` has checked the form of a reference before it gets here.
  public init?(_ json: JSON) {
    guard let name = json["var"]?.string else { return nil }
    self.name = name
    fallback = json["default"]
  }
}

/// A property's value that uses variables, and so can be read only once the layer's place in the tree is known.
public final class DeferredValue: Equatable, Sendable {
  /// Reads the value once the variables are filled in. The function that it gets finds the slot of an image.
  public typealias Reader = @Sendable (JSON, @escaping (String, ImageSlot.Kind) throws -> ImageSlot) throws -> Value

  /// As the client wrote it: a reference, or an object or a list with references in it.
  public let source: JSON
  public let read: Reader

  public init(source: JSON, read: @escaping Reader) {
    self.source = source
    self.read = read
  }

  public static func == (a: DeferredValue, b: DeferredValue) -> Bool { a === b || a.source == b.source }
}
