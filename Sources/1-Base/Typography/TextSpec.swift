import Geometry

/// Where lines lie in their block. `natural` follows the direction of each paragraph.
public enum TextAlignment: String, CaseIterable, Sendable {
  case natural, left, center, right, justified
}

public enum VerticalAlignment: String, CaseIterable, Sendable {
  case top, center, bottom

  /// The share of spare height that goes above the text.
  public var topShare: Double {
    switch self {
    case .top: 0
    case .center: 0.5
    case .bottom: 1
    }
  }
}

/// Which part of a text that does not fit gives way to an ellipsis.
public enum Truncation: String, CaseIterable, Sendable {
  case none, start, middle, end
}

/// A stretch of text in one style. What is nil comes from the layer.
public struct TextRun: Hashable, Sendable {
  public var string: String
  public var font: String?
  public var fontWeight: Double?
  public var fontSize: Double?
  public var fontFeatures: [FontFeature]?
  public var foregroundColor: Color?
  public var letterSpacing: Double?
  public var italic: Bool?
  public var underline: Bool?
  public var strikethrough: Bool?

  public init(_ string: String) {
    self.string = string
  }
}

/// Everything that decides how a text is laid out.
public struct TextSpec: Hashable, Sendable {
  public static let defaultFont: String = "sans-serif"
  public static let regularWeight: Double = 400
  public static let largestFontSize: Double = 4096
  /// In bytes of UTF-8, for all runs together.
  public static let longestString: Int = 65_536

  public var runs: [TextRun]
  /// A family, or several with commas between them.
  public var font: String = defaultFont
  public var fontWeight: Double = regularWeight
  public var fontFeatures: [FontFeature] = []
  public var fontSize: Double = 36
  public var alignment: TextAlignment = .natural
  public var truncation: Truncation = .none
  /// Points added between lines.
  public var lineSpacing: Double = 0
  /// Points added between letters, unless a run says otherwise.
  public var letterSpacing: Double = 0
  public var wrapped: Bool = false
  /// 0 is any number.
  public var maximumLines: Int = 0
  /// Below 1, a text that does not fit is set smaller, down to this share of its size.
  public var minimumScaleFactor: Double = 1
  /// The base direction of the paragraphs. Nil leaves it to the first letter of each.
  public var isRightToLeft: Bool?
  /// Whether it is one line that can be edited, and so needs `CharacterBoxes`.
  public var isField: Bool = false
  /// Whether the runs stand in for an empty text.
  public var isPlaceholder: Bool = false
  /// The room for wrapping, shrinking and truncation; nil is unlimited.
  public var width: Double?
  /// The room for the lines of a text that is wrapped, and truncated or shrunk.
  public var height: Double?

  public init(runs: [TextRun] = []) {
    self.runs = runs
  }

  public init(_ string: String) {
    self.init(runs: [TextRun(string)])
  }

  /// Whether the text gives way to a width that is too small for it.
  public var adaptsToWidth: Bool { wrapped || truncation != .none || minimumScaleFactor < 1 }
  public var adaptsToHeight: Bool { wrapped && (truncation != .none || minimumScaleFactor < 1) }

  /// The same text without the room that makes no difference to it, so that resizing a label keeps its layout.
  public var normalized: TextSpec {
    var spec = self
    if !adaptsToWidth { spec.width = nil }
    if !adaptsToHeight { spec.height = nil }
    return spec
  }
}
