extension RequestError {
  /// `unknown property "opacty"; did you mean "opacity"?`, or the choices if nothing is close and they are few.
  public static func unknown(
    _ what: String, _ name: String, among known: some Sequence<String>, reason: Reason = .unknownField
  ) -> RequestError {
    let known = Array(known.prefix(2000))
    var message = "unknown \(what) \(name.quoted)"
    if let near = nearestSpelling(of: name, among: known) {
      message += "; did you mean \(near.quoted)?"
    } else if (1...24).contains(known.count) {
      message += "; expected one of " + known.map(\.quoted).joined(separator: ", ")
    }
    return RequestError(reason, message)
  }
}

extension String {
  /// In quotes and cut to a length that suits a message.
  public var quoted: String {
    let shown = String(String.UnicodeScalarView(unicodeScalars.prefix(80)))
    return "\"\(shown)\(shown.utf8.count < utf8.count ? "…" : "")\""
  }
}

private func nearestSpelling(of name: String, among known: [String]) -> String? {
  guard name.utf8.count <= 64 else { return nil }
  let typed = Array(name.lowercased().utf8)
  let allowed = max(1, min(3, typed.count / 3))
  return known.filter { abs($0.utf8.count - typed.count) <= allowed }
    .map { (name: $0, distance: editDistance(typed, Array($0.lowercased().utf8))) }
    .filter { $0.distance <= allowed }
    .min { ($0.distance, $0.name) < ($1.distance, $1.name) }?.name
}

/// Insertions, deletions, replacements and swaps of neighbours each count as one edit.
private func editDistance(_ a: [UInt8], _ b: [UInt8]) -> Int {
  var rows = [Array(0...b.count)]
  for i in a.indices {
    var row = [i + 1]
    for j in b.indices {
      var best = min(rows[i][j + 1] + 1, row[j] + 1, rows[i][j] + (a[i] == b[j] ? 0 : 1))
      if i > 0, j > 0, a[i] == b[j - 1], a[i - 1] == b[j] { best = min(best, rows[i - 1][j - 1] + 1) }
      row.append(best)
    }
    rows.append(row)
  }
  return rows[a.count][b.count]
}
