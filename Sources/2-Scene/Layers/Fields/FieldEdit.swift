import Geometry

/// The part of a field's text that is selected. Places are counted in characters from the end of the text, so the caret
/// starts at the end, and stays there when a client sets another text.
public struct TextSelection: Equatable, Sendable {
  /// The end that stays when the selection is extended.
  public var anchor: Int
  public var caret: Int
  /// How far the text was scrolled from its start before the caret last moved, in the text's points.
  public var scroll: Double

  public init(anchor: Int, caret: Int, scroll: Double) {
    self.anchor = anchor
    self.caret = caret
    self.scroll = scroll
  }

  public init(_ vector: SIMD4<Double>) {
    self.init(anchor: Int(nearest: vector.x), caret: Int(nearest: vector.y), scroll: vector.z)
  }

  public var vector: SIMD4<Double> { SIMD4(Double(anchor), Double(caret), scroll, 0) }
}

/// A field is being edited unless its caret is `absent`.
public enum CaretState: String, CaseIterable, Sendable { case absent, lit, dark }

/// What a key or a finger does to a field. The stage reports it, and the model carries it out.
public enum FieldEdit: Equatable, Sendable {
  public enum Direction: Sendable {
    case backward, forward
    /// Backward or forward, by the base direction of the text.
    case left, right
  }

  public enum Unit: Sendable { case character, word, line }

  case insert(String)
  /// Deletes the selection if there is one.
  case delete(Direction, Unit)
  case move(Direction, Unit, extendsSelection: Bool)
  case select(TextSelection)
  /// The word at the caret.
  case selectWord
  case selectAll
  case submit
}

extension LayerValues {
  @inlinable @inline(__always) public var isField: Bool { type == .text && flag(.editable) }
  public var isSecure: Bool { type == .text && flag(.secure) }
  public var isFocusable: Bool { flag(.focusable) || isField }
  public var textSelection: TextSelection { TextSelection(vectors[Property.textSelection.slot]) }

  /// The string without its styles.
  public var plainText: String {
    if case .runs(let runs) = self[object: .string] { runs.map(\.string).joined() } else { "" }
  }

  /// The same values without a secure text.
  public var withoutSecret: LayerValues {
    var values = self
    if isSecure { values[object: .string] = .none }
    return values
  }
}
