import Geometry

/// What layout reads of one box. Sizes include the padding, and the minimum size is 0, not that of the content.
public struct Style: Equatable, Sendable {
  // How it places its children.
  public var flow: Flow = .none
  public var padding: Insets = .zero
  public var gap: Point = .zero
  public var wraps: Bool = false
  public var justification: Justification = .start
  public var alignItems: Alignment = .stretch
  /// Empty is one column of `auto`.
  public var columns: [Length] = []
  public var isRightToLeft: Bool = false
  /// The children of a box that scrolls do not shrink to fit it, and never start before it.
  public var scrolls: Bool = false
  /// The room that absent children take after the last one. See `absentRoomBefore`.
  public var absentRoomAtEnd: Double = 0

  // How its parent places it.
  public var width: Length = .auto
  public var height: Length = .auto
  public var basis: Length = .auto
  public var minWidth: Length = .auto
  public var maxWidth: Length = .auto
  public var minHeight: Length = .auto
  public var maxHeight: Length = .auto
  public var grow: Double = 0
  public var shrink: Double = 1
  public var margin: Sides = Sides(all: .points(0))
  public var alignSelf: Alignment?
  public var aspectRatio: Double?
  public var columnSpan: Int = 1
  /// For a virtualised list: the room that absent siblings take before this box, or before its line if there are lines.
  public var absentRoomBefore: Double = 0

  public init() {}
}

/// The size of a text or an image, without padding.
public struct Metrics: Equatable, Sendable {
  public var size: Size
  /// From the top. Nil if there is no line of text.
  public var baseline: Double?

  public init(size: Size, baseline: Double? = nil) {
    self.size = size
    self.baseline = baseline
  }
}

/// What gives a box its automatic size in place of its children.
public enum Content: Equatable, Sendable {
  /// A text that `adapts` is measured again in less than its natural width. `topShare` of any spare height is above it.
  case text(natural: Metrics, adapts: Bool, topShare: Double)
  case image(Size)
}
