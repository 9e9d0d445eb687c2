import Display
import Geometry
import Input
import Layers
import Wire

/// The outputs at one moment.
public struct OutputList: Sendable {
  public var all: [DisplayOutput] = []
  public var defaultIndex: Int = 0

  /// The order in which clients and scenes see them: the default one first.
  public var ordered: [DisplayOutput] {
    (all.indices.filter { $0 == defaultIndex } + all.indices.filter { $0 != defaultIndex }).map { all[$0] }
  }

  public var areas: [OutputArea] {
    ordered.map { output in
      let size = Size(output.uprightSize.width / output.scale, output.uprightSize.height / output.scale)
      return OutputArea(name: output.name, size: size, scale: output.scale, viewport: output.viewport)
    }
  }

  /// The output that a request names in its param `key`, else the default one.
  public func index(named name: String?, in key: String) throws -> Int {
    guard let name else {
      guard all.indices.contains(defaultIndex) else { throw RequestError(.noSuchOutput, "there is no output yet") }
      return defaultIndex
    }
    guard let index = all.firstIndex(where: { $0.name.lowercased() == name.lowercased() }) else {
      throw RequestError.unknown("output", name, among: all.map(\.name), reason: .noSuchOutput).within(.key(key))
    }
    return index
  }
}

extension DisplayOutput {
  private static let degreesPerQuarterTurn: Int = 90

  private var quarterTurns: Int { rotation.rawValue / Self.degreesPerQuarterTurn }

  /// In pixels.
  public var uprightSize: Size {
    quarterTurns.isMultiple(of: 2) ? Size(Double(width), Double(height)) : Size(Double(height), Double(width))
  }

  var touchOutput: TouchOutput {
    TouchOutput(
      name: name, isConnected: isConnected, size: Size(Double(width), Double(height)), scale: scale,
      quarterTurns: quarterTurns)
  }
}

/// Some of the outputs, by index. It takes no allocation to pass on.
public struct OutputSet: Equatable, Sendable {
  private var bits: UInt64 = 0

  mutating func insert(_ index: Int) { bits |= Self.bit(for: index) }
  public func contains(_ index: Int) -> Bool { bits & Self.bit(for: index) != 0 }

  /// No card has as many connectors as there are bits.
  private static func bit(for index: Int) -> UInt64 { 1 << UInt64(min(index, UInt64.bitWidth - 1)) }
}
