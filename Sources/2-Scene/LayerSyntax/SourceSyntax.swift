import Layers
import Wire

// What Lottie and video layers play.
extension ValueReader {
  func sources(_ json: JSON, on type: LayerType) throws -> Value {
    guard type == .video, let list = json.array else {
      return .sources([try image(Self.name(json), type == .video ? .video : .lottie)])
    }
    guard list.count <= ValueKind.longestList else {
      throw RequestError(.invalidValue, "a playlist may have at most \(ValueKind.longestList) entries")
    }
    return list.isEmpty ? .none : .sources(try json.asList { try image(Self.name($0), .video) })
  }

  static func segment(_ json: JSON) throws -> Value {
    if json.string != nil { return .name(try name(json)) }
    guard json.array?.count == 2 else { throw json.mismatch("a marker's name, or two frame numbers") }
    return .list(try json.asList { SIMD4(try $0.asNumber(), 0, 0, 0) })
  }
}
