import Geometry
import Layers
import Typography

/// Where a layer's text goes. An animated font size zooms the layout, which is that of the model's size.
public struct TextPlan {
  /// An animation can take the font size out of its range.
  private static let largestFontSize = 1e6
  private static let smallestFontSize = 0.01
  private static let smallestZoom = 1e-6

  public let typeset: TypesetText
  public let text: PreparedText
  public let zoom: Double
  /// From the text's coordinates to the layer's.
  public private(set) var placement: Projection
  /// Nil unless the layer is a field.
  public private(set) var field: FieldGeometry?

  /// Inlined, since a call would copy the values and retain their arrays.
  @inlinable @inline(__always) public init?(_ typeset: TypesetText?, _ values: LayerValues) {
    guard let typeset else { return nil }
    let bounds = values.insets(.padding).applied(to: values.bounds)
    self.init(typeset, fontSize: values[.fontSize], in: bounds, values.choice(.verticalAlignment))
    if typeset.spec.isField { placeInField(values) }
  }

  @usableFromInline init?(_ typeset: TypesetText, fontSize: Double, in bounds: Rect, _ alignment: VerticalAlignment) {
    guard let text = typeset.content as? PreparedText else { return nil }
    self.typeset = typeset
    self.text = text
    zoom = fontSize.clamped(0, Self.largestFontSize) / max(typeset.spec.fontSize, Self.smallestFontSize)
    guard zoom > Self.smallestZoom else { return nil }
    let room = Rect(size: Size(bounds.width / zoom, bounds.height / zoom))
    let origin = text.layout.origin(in: room, verticalAlignment: alignment)
    placement = Projection(scaleX: zoom, scaleY: zoom, shift: bounds.origin + origin * zoom)
  }

  @usableFromInline mutating func placeInField(_ values: LayerValues) {
    field = FieldGeometry(typeset, in: values, isEditing: values.choice(.caret) != CaretState.absent, zoom: zoom)
    if let field { placement = Projection(scaleX: zoom, scaleY: zoom, shift: Point(field.left, field.line.minY)) }
  }

  public var extent: Rect {
    let glyphs = placement.bounds(of: (text.plain?.extent ?? .null).union(text.colored?.extent ?? .null))
    guard let field else { return glyphs }
    return glyphs.intersection(field.clip).union(field.line).union(field.caretFrame)
  }
}
