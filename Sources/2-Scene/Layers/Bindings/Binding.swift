import Dates
import Wire

/// One entry of a layer's `bind`: a key path, and what it follows.
public struct Binding: Sendable {
  public enum Source: Sendable {
    /// A number that a layer shows. Without an id, that is the layer itself.
    case value(id: String?, PropertyPath)
    case clock(ClockFormat)
    case secondsUntil(UnixTime)
  }

  public let target: PropertyPath
  public var source: Source
  /// From the source's number to the target's number, or to a place among `outputs`.
  public let map: NumberMap
  /// The values to mix, for a target that is not a single number. Their places are 0, 1, 2 and so on.
  public let outputs: [Value]
  /// For the target `string`, unless the source is the clock.
  public let format: NumberFormat?

  public init(target: PropertyPath, source: Source, map: NumberMap, outputs: [Value], format: NumberFormat?) {
    self.target = target
    self.source = source
    self.map = map
    self.outputs = outputs
    self.format = format
  }
}

/// A layer's `bind`.
public final class Bindings: Equatable, Sendable {
  /// In the order in which they apply.
  public let entries: [Binding]
  /// As the client wrote it.
  public let source: JSON
  /// A text of about the size of those that a bound `string` will show.
  public let sampleText: String?

  public init(_ entries: [Binding], source: JSON) {
    self.entries = entries
    self.source = source
    sampleText = entries.first { $0.target.property == .string }.flatMap { binding in
      if case .clock(let clock) = binding.source { return clock.sample }
      return binding.format.flatMap { format in binding.map.ends.map(format.text).max { $0.count < $1.count } }
    }
  }

  public var footprint: Int {
    entries.reduce(source.footprint) { sum, binding in
      let values = binding.outputs.reduce(0) { $0 + Footprint.keyframe(of: binding.target) + $1.footprint }
      return sum + Footprint.binding + binding.map.count * Footprint.keyframe + values
    }
  }

  /// For a row of a list, whose layers have other ids than those of its template.
  public func renamingSources(_ rename: (String) -> String?) -> Bindings {
    var renamed = entries
    var source = source.object ?? [:]
    for index in entries.indices {
      guard case .value(let id?, let path) = entries[index].source, let newID = rename(id) else { continue }
      renamed[index].source = .value(id: newID, path)
      var fields = source[entries[index].target.name]?.object ?? [:]
      fields["id"] = .string(newID)
      source[entries[index].target.name] = .object(fields)
    }
    return Bindings(renamed, source: .object(source))
  }

  public static func == (a: Bindings, b: Bindings) -> Bool { a === b || a.source == b.source }
}

extension Value {
  public var bindings: Bindings? { if case .bindings(let bindings) = self { bindings } else { nil } }
}

extension LayerValues {
  public var bindings: Bindings? { self[object: .bind].bindings }
}
