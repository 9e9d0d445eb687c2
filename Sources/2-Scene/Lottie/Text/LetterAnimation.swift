import Geometry
import Layers
import Wire

/// A text with animators, in which each letter is a layer of its own.
struct LetterAnimation {
  private struct Letter {
    let text: Substring
    /// The middle of its baseline.
    let middle: Point
    let width: Double
    /// Its place among the letters of its line.
    let line: Range<Int>
    /// Its number in each kind of unit.
    let numbers: [RangeSelector.Unit: Int]
  }

  private struct Animator {
    let selector: RangeSelector
    /// By their keys in the file. Only those that it changes.
    let values: [String: Signal<[Double]>]
  }

  /// Anchor, position, scale, rotation, opacity, tracking and fill colour.
  private static let animatedKeys: Set<String> = ["a", "p", "s", "r", "o", "t", "fc"]
  private static let mostAnimators: Int = 16

  private let style: TextStyle
  private let alignment: Double
  private let scope: Scope
  private let animators: [Animator]
  /// Moves each letter's pivot, in percent of half its width and of its height.
  private let pivotShift: Point
  private var letters: [Letter] = []
  private var counts: [RangeSelector.Unit: Int] = [:]

  init(_ json: JSON, lines: [(text: Substring, origin: Point)], style: TextStyle, alignment: Double, in scope: Scope)
    throws
  {
    self.style = style
    self.alignment = alignment
    self.scope = scope
    pivotShift = scope.point(json["m"]?["a"])[scope.fitter.shown.lowerBound]
    animators = json.list("a").prefix(Self.mostAnimators).map { animator in
      var values: [String: Signal<[Double]>] = [:]
      for (key, property) in animator["a"]?.object?.members ?? [] {
        if Self.animatedKeys.contains(key) {
          values[key] = scope.numbers(property)
        } else {
          scope.warn("the property \(key.quoted) of a text animator")
        }
      }
      return Animator(selector: RangeSelector(animator["s"] ?? [:], in: scope), values: values)
    }
    for (text, origin) in lines { try addLetters(of: text, from: origin) }
  }

  func drafts() throws -> [Draft] {
    try letters.indices.flatMap { index -> [Draft] in
      let letter = letters[index]
      let color = combined("fc", for: letter, from: style.color) { $0 + ($1.color - $0) * $2 }
      let drafts = try style.drafts(of: letter.text, color: color)
      guard !drafts.isEmpty else { return [] }
      let transform = transform(ofLetter: index)
      return try drafts.faded(by: scope.settings(opacity: transform.opacity)).placed(by: transform.placement(in: scope))
    }
  }

  private mutating func addLetters(of text: Substring, from origin: Point) throws {
    let line = letters.count..<letters.count + text.count
    var x = 0.0
    var isInWord = false
    for index in text.indices {
      let isSpace = text[index].isWhitespace
      if isInWord, isSpace { counts[.words, default: 0] += 1 }
      isInWord = !isSpace
      let next = try style.width(of: text[...index])
      let width = next - x - style.tracking
      letters.append(
        Letter(
          text: text[index...index], middle: origin + Point(x + width / 2, 0), width: width, line: line, numbers: counts
        ))
      x = next
      counts[.letters, default: 0] += 1
      if !isSpace { counts[.lettersWithoutSpaces, default: 0] += 1 }
      try scope.budget.check()
    }
    if isInWord { counts[.words, default: 0] += 1 }
    counts[.lines, default: 0] += 1
  }

  private func transform(ofLetter index: Int) -> Transform {
    let letter = letters[index]
    let pivot = Point(pivotShift.x.share * letter.width / 2, pivotShift.y.share * style.size)
    var transform = Transform()
    transform.anchor = combined("a", for: letter, from: Point(letter.width / 2, 0) + pivot) { $0 + $1.point * $2 }
    transform.rotation = combined("r", for: letter, from: 0) { $0 + $1[padded: 0].radians * $2 }
    transform.opacity = combined("o", for: letter, from: 1) { $0.mixed(with: $1[padded: 0].share, by: $2) }
    transform.scale = combined("s", for: letter, from: Point(1, 1)) { scale, percent, strength in
      Point(
        scale.x * 1.0.mixed(with: percent.point.x.share, by: strength),
        scale.y * 1.0.mixed(with: percent.point.y.share, by: strength))
    }
    let position = combined("p", for: letter, from: letter.middle + pivot) { $0 + $1.point * $2 }
    let shift = trackingShift(ofLetter: index)
    transform.position = Signal(from: [position, shift], scope.budget) { position[$0] + Point(shift[$0], 0) }
    return transform
  }

  /// How far the tracking of the letters before it moves a letter, in a line that stays aligned.
  private func trackingShift(ofLetter index: Int) -> Signal<Double> {
    let tracking = animators(changing: "t")
    let line = letters[index].line
    return Signal(from: tracking.flatMap { $0.selector.sources + [$1] }, scope.budget) { frame in
      guard scope.budget.spend(line.count * tracking.count) else { return 0 }
      var shift = 0.0
      for (animator, value) in tracking {
        let amount = value[frame][padded: 0]
        for other in line.dropLast() {
          shift +=
            amount * strength(of: animator, on: letters[other], at: frame) * ((other < index ? 1 : 0) - alignment)
        }
      }
      return shift
    }.atEveryFrame(of: scope)
  }

  /// Lets each animator that has the property `key` change a value in turn.
  private func combined<Output>(
    _ key: String, for letter: Letter, from initial: Output,
    _ change: @escaping (Output, [Double], _ strength: Double) -> Output
  ) -> Signal<Output> {
    let active = animators(changing: key)
    return Signal(from: active.flatMap { $0.selector.sources + [$1] }, scope.budget) { frame in
      active.reduce(initial) { change($0, $1.1[frame], strength(of: $1.0, on: letter, at: frame)) }
    }.atEveryFrame(of: scope)
  }

  private func animators(changing key: String) -> [(Animator, Signal<[Double]>)] {
    animators.compactMap { animator in animator.values[key].map { (animator, $0) } }
  }

  private func strength(of animator: Animator, on letter: Letter, at frame: Double) -> Double {
    let unit = animator.selector.unit
    return animator.selector.strength(of: letter.numbers[unit] ?? 0, among: counts[unit] ?? 0, at: frame)
  }
}
