import Wire

// The values of the layout properties.

public enum Flow: String, PropertyValue {
  case none, row, column, grid
}

public enum Justification: String, PropertyValue {
  case start, center, end, spaceBetween, spaceAround, spaceEvenly
}

/// `auto` is only for `alignSelf`.
public enum Alignment: String, PropertyValue {
  case auto, stretch, start, center, end, baseline
}

public enum LayoutDirection: String, PropertyValue {
  case inherit, ltr, rtl
}

/// `120`, `.percent(50)` or `.auto`, and for a grid's column also `.fraction(2)`.
public enum Length: PropertyValue, Equatable, ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral {
  case auto
  case points(Double)
  case percent(Double)
  case fraction(Double)

  public init(integerLiteral points: Int) { self = .points(Double(points)) }
  public init(floatLiteral points: Double) { self = .points(points) }

  public init?(json: JSON) {
    func number(before unit: String) -> Double? {
      json.string.flatMap { $0.hasSuffix(unit) ? Double($0.dropLast(unit.count)) : nil }
    }
    let length =
      json.number.map(Length.points) ?? number(before: "%").map(Length.percent)
      ?? number(before: "fr").map(Length.fraction)
    guard length != nil || json == "auto" else { return nil }
    self = length ?? .auto
  }

  public var json: JSON {
    switch self {
    case .auto: "auto"
    case .points(let points): points.json
    case .percent(let percent): .string(percent.shortText + "%")
    case .fraction(let share): .string(share.shortText + "fr")
    }
  }
}

/// `12` for all sides, or `Insets(top: 8, right: 8)`. A side that is left out is 0, but in `inset` it is free.
public struct Insets: PropertyValue, Equatable, ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral {
  public var top: Length?
  public var left: Length?
  public var bottom: Length?
  public var right: Length?

  public init(top: Length? = nil, left: Length? = nil, bottom: Length? = nil, right: Length? = nil) {
    self.top = top
    self.left = left
    self.bottom = bottom
    self.right = right
  }

  public init(horizontal: Length, vertical: Length) {
    self.init(top: vertical, left: horizontal, bottom: vertical, right: horizontal)
  }

  public init(all length: Length) { self.init(horizontal: length, vertical: length) }
  public init(integerLiteral points: Int) { self.init(all: .points(Double(points))) }
  public init(floatLiteral points: Double) { self.init(all: .points(points)) }

  public init?(json: JSON) {
    guard let sides = [Length?](json: json), sides.count == 4 else { return nil }
    self.init(top: sides[0], left: sides[1], bottom: sides[2], right: sides[3])
  }

  public var json: JSON { [top, left, bottom, right].json }
}

/// `8` for both directions, or `Gap(x: 8, y: 4)`.
public struct Gap: PropertyValue, Equatable, ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral {
  public var x: Double
  public var y: Double

  public init(x: Double, y: Double) {
    self.x = x
    self.y = y
  }

  public init(integerLiteral points: Int) { self.init(floatLiteral: Double(points)) }
  public init(floatLiteral points: Double) { self.init(x: points, y: points) }

  public init?(json: JSON) {
    guard let pair = Point(json: json) else { return nil }
    self.init(x: pair.x, y: pair.y)
  }

  public var json: JSON { [x, y].json }
}

/// The result of `measure`.
public struct TextMetrics: Equatable, Sendable {
  public let size: Size
  /// From the top to the baseline of the first line.
  public let baseline: Double
  public let lines: Int
}
