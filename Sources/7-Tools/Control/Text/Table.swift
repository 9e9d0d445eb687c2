import Wire

/// Text in columns. A row's last cell may be of any length.
struct Table {
  private static let columnGap: Int = 2

  var header: [String] = []
  var rows: [[String]]

  var text: String { lines.joined(separator: "\n") }

  var lines: [String] {
    let lines = (header.isEmpty ? [] : [header]) + rows
    var widths: [Int] = []
    for line in lines {
      for (column, cell) in line.dropLast().enumerated() {
        if column == widths.count { widths.append(0) }
        widths[column] = max(widths[column], cell.count)
      }
    }
    return lines.map { line in
      let padded = zip(line.dropLast(), widths).map {
        $0 + String(repeating: " ", count: $1 + Self.columnGap - $0.count)
      }
      return String((padded.joined() + (line.last ?? "")).reversed().drop { $0 == " " }.reversed())
    }
  }
}

extension Double {
  /// With exactly this many decimals.
  func fixed(_ places: Int) -> String {
    let scale = (0..<places).reduce(1) { scale, _ in scale * 10 }
    guard let units = Int(exactly: (magnitude * Double(scale)).rounded()) else { return description }
    let fraction = places == 0 ? "" : "." + String(scale + units % scale).dropFirst()
    return (self < 0 && units > 0 ? "-" : "") + String(units / scale) + fraction
  }

  /// With at most four decimals.
  var brief: String { (Double(fixed(4)) ?? self).shortText }
}

extension JSON {
  /// For people, and in the form that `set` reads: `20,40`, `center`.
  var brief: String {
    switch self {
    case .number(let number): number.brief
    case .string(let string): string.printable
    case .array(let items) where items.count > 1 && items.allSatisfy { $0.number != nil }:
      items.map(\.brief).joined(separator: ",")
    default: text.printable
    }
  }

  /// `1280x720`
  var dimensions: String { array?.map(\.brief).joined(separator: "x") ?? "-" }

  func brief(_ key: String) -> String { self[key].flatMap { $0.isNull ? nil : $0.brief } ?? "-" }

  /// `key=value` for each member but those named.
  func assignments(without omitted: Set<String> = []) -> String {
    let members = object?.members.filter { !omitted.contains($0.key) } ?? []
    return members.map { "\($0.key.printable)=\($0.value.brief)" }.joined(separator: " ")
  }
}
