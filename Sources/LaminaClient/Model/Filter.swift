import Wire

/// Colour filters, which apply in order: `[.grayscale(1), .contrast(1.3)]`, or as in CSS, `"sepia(80%)"`.
public struct Filter: CSSValue, ExpressibleByArrayLiteral {
  public enum Function: Equatable, Sendable {
    case brightness(Double)
    case contrast(Double)
    case saturate(Double)
    case grayscale(Double)
    case sepia(Double)
    case invert(Double)
    case hueRotate(radians: Double)

    fileprivate var css: String {
      switch self {
      case .brightness(let amount): "brightness(\(amount))"
      case .contrast(let amount): "contrast(\(amount))"
      case .saturate(let amount): "saturate(\(amount))"
      case .grayscale(let amount): "grayscale(\(amount))"
      case .sepia(let amount): "sepia(\(amount))"
      case .invert(let amount): "invert(\(amount))"
      case .hueRotate(let radians): "hue-rotate(\(radians)rad)"
      }
    }
  }

  public let json: JSON

  public init(json: JSON) { self.json = json }

  /// An empty list is no filter.
  public init(_ functions: [Function]) {
    json = .string(functions.isEmpty ? "none" : functions.map(\.css).joined(separator: " "))
  }

  public init(arrayLiteral functions: Function...) { self.init(functions) }
}
