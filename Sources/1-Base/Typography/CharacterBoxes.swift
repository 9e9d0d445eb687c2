/// Where the characters of a one-line text lie, for a caret and a selection. A character is a grapheme cluster.
public struct CharacterBoxes: Sendable {
  /// In points from the left of the line. In right-to-left text the leading edge is the right one.
  public struct Box: Sendable {
    public var leading: Double
    public var trailing: Double

    public init(leading: Double, trailing: Double) {
      self.leading = leading
      self.trailing = trailing
    }

    public var left: Double { min(leading, trailing) }
    public var right: Double { max(leading, trailing) }
  }

  /// In the order of the string.
  public let boxes: [Box]
  /// The base direction of the line.
  public let isRightToLeft: Bool
  /// The share of spare width that goes to the left of the line.
  public let leftShare: Double

  public init(_ boxes: [Box], isRightToLeft: Bool, leftShare: Double) {
    self.boxes = boxes
    self.isRightToLeft = isRightToLeft
    self.leftShare = leftShare
  }
}
