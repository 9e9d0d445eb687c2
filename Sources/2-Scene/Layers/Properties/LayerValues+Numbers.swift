// The variables that hold numbers, which animations and bindings can change as they do properties.
extension LayerValues {
  /// How many variables of one layer can differ from the model at once. Each is found by a search.
  public static let mostAnimatedVariables: Int = 64

  /// A variable as it is shown. Nil unless it holds a number.
  public func number(named name: String) -> Double? {
    indexOfAnimatedVariable(name).map { blends[$0].blend.to.vector.x } ?? variables.values[name]?.number
  }

  /// Lays a number over a variable, until `restore`. It is kept as a blend from the name to the number.
  @usableFromInline mutating func show(_ number: Double, forVariable name: String) {
    if let index = indexOfAnimatedVariable(name) {
      blends[index].blend.to = .vector(SIMD4(number, 0, 0, 0))
    } else if blends.count(where: { $0.property == .variables }) < Self.mostAnimatedVariables {
      blends.append((.variables, Blend(from: .name(name), to: .vector(SIMD4(number, 0, 0, 0)), fraction: 1)))
    }
  }

  /// All variables as they are shown.
  var shownVariables: Variables {
    blends.reduce(variables) { variables, entry in
      guard entry.property == .variables, let name = entry.blend.from.name else { return variables }
      return variables.setting(name, to: .number(ValueKind.real.clamping(entry.blend.to.vector).x))
    }
  }

  private func indexOfAnimatedVariable(_ name: String) -> Int? {
    blends.firstIndex { $0.property == .variables && $0.blend.from.name == name }
  }
}
