import Glibc
import Wire

/// The `format` of a binding: a text with one number in it, as `printf` writes a `%f`.
public struct NumberFormat: Sendable {
  /// In bytes.
  public static let longestFormat: Int = 256
  /// Of the width, and of the decimals.
  private static let mostDigits: Int = 20
  private static let defaultDecimals: Int = 6
  /// Room for the largest number with the most decimals.
  private static let bufferSize: Int = 64

  private let prefix: String
  /// Only this checked part ever reaches `printf`.
  private let conversion: String
  private let suffix: String
  /// The least difference that shows.
  public let resolution: Double

  public init(_ format: String) throws {
    let form = "a text with one number such as %.1f or %03.0f, and with %% for a percent sign"
    let refusal = RequestError(.invalidValue, JSON.string(format).mismatch(form).message)
    guard format.utf8.count <= Self.longestFormat else {
      throw RequestError(.invalidValue, "a format may have at most \(Self.longestFormat) bytes")
    }
    var rest = format.unicodeScalars[...]
    prefix = Self.takeText(from: &rest)
    guard rest.popFirst() == "%" else { throw refusal }
    let flags = Self.take(from: &rest, "+- 0#")
    let width = Self.take(from: &rest, "0123456789")
    let point = Self.take(from: &rest, ".")
    let digits = Self.take(from: &rest, "0123456789")
    guard rest.popFirst() == "f", point.count <= 1,
      let decimals = point.isEmpty ? Self.defaultDecimals : Int("0" + digits),
      let length = Int("0" + width), max(decimals, length) <= Self.mostDigits
    else { throw refusal }
    suffix = Self.takeText(from: &rest)
    guard rest.isEmpty else { throw refusal }
    conversion = "%\(flags)\(width).\(decimals)f"
    resolution = pow(10, -Double(decimals))
  }

  public func text(_ number: Double) -> String {
    // A small negative number would show as -0.
    let shown = abs(number) <= resolution / 2 ? 0 : number
    let digits = withUnsafeTemporaryAllocation(of: CChar.self, capacity: Self.bufferSize) { buffer in
      guard let start = buffer.baseAddress else { return "" }
      _ = withVaList([shown]) { vsnprintf(start, Self.bufferSize, conversion, $0) }
      return String(cString: start)
    }
    return prefix + digits + suffix
  }

  /// Takes all up to a percent sign that is not doubled.
  private static func takeText(from rest: inout Substring.UnicodeScalarView) -> String {
    var text = ""
    while let next = rest.first, next != "%" || rest.dropFirst().first == "%" {
      text.unicodeScalars.append(next)
      rest = rest.dropFirst(next == "%" ? 2 : 1)
    }
    return text
  }

  private static func take(from rest: inout Substring.UnicodeScalarView, _ allowed: String) -> String {
    let taken = rest.prefix(while: allowed.unicodeScalars.contains)
    rest = rest[taken.endIndex...]
    return String(taken)
  }
}
