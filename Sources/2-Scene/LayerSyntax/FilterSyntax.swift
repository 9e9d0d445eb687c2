import Geometry
import Layers
import Wire

extension JSON {
  func asFilter() throws -> Layers.Value {
    guard let string else { throw mismatch("a CSS filter list, as \"grayscale(1) brightness(1.2)\"") }
    let functions = try translatingSyntaxErrors { try FilterFunction.list(css: string) }
    return functions.isEmpty ? .none : .filter(functions)
  }

  init(_ functions: [FilterFunction]) {
    let texts = functions.map {
      "\($0.kind.rawValue)(\(JSON.number($0.amount).text)\($0.kind == .hueRotate ? "deg" : ""))"
    }
    self = .string(texts.joined(separator: " "))
  }
}
