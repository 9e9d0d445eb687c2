import Geometry
import Layers
import Motion
import Wire

extension Composition {
  /// A curve as text takes about this much.
  private static let bytesPerSegment: Int = 130

  /// A scene of ordinary layers and keyframe animations that shows the same, in a loop.
  public var sceneFile: JSON {
    var clip = root
    clip.values[.whole(.position)] = .vector(SIMD4(Rect(size: size).center))
    var writer = CompositionWriter(duration: duration)
    return ["designSize": JSON(numbers: [size.width, size.height]), "sublayers": [writer.description(of: clip)]]
  }

  /// About how much memory `sceneFile` takes.
  public var sceneFileBytes: Int {
    var segments = 0
    root.forEachInSubtree { layer in
      for value in layer.tracks.flatMap(\.values) + [layer.values[object: .path]] {
        segments += value.outline?.path.segments.count ?? 0
      }
    }
    return playingBytes + segments * Self.bytesPerSegment
  }

  /// Each once.
  public var images: [ImageSlot] {
    var slots: [String: ImageSlot] = [:]
    root.forEachInSubtree { $0.values.forEachImage { slots[$0.name] = $0 } }
    return slots.values.sorted { $0.name < $1.name }
  }
}

private struct CompositionWriter {
  private static let longestName: Int = 100

  let duration: Double
  private var ids: Set<String> = [Commit.rootID]
  /// For each name, the number that its next id gets.
  private var numbers: [String: Int] = [:]

  init(duration: Double) { self.duration = duration }

  mutating func description(of layer: Composition.Layer) -> JSON {
    let type = layer.values.type
    var members = JSONObject()
    members["id"] = layer.name.flatMap { $0.isEmpty ? nil : .string(id(for: $0)) }
    if type != .layer { members["type"] = .string(type.rawValue) }
    members.members += layer.values.described
    if !layer.tracks.isEmpty {
      members["animations"] = .object(JSONObject(layer.tracks.map { ($0.path.name, animation($0, on: type)) }))
    }
    members["mask"] = layer.mask.first.map { description(of: $0) }
    if !layer.sublayers.isEmpty { members["sublayers"] = .array(layer.sublayers.map { description(of: $0) }) }
    return .object(members)
  }

  /// Designers' names repeat. A slash would name a row of a list.
  private mutating func id(for name: String) -> String {
    let plain = String(
      String.UnicodeScalarView(name.unicodeScalars.prefix(Self.longestName).map { $0 == "/" ? "-" : $0 }))
    var id = plain
    while !ids.insert(id).inserted {
      numbers[plain, default: 1] += 1
      id = "\(plain) (\(numbers[plain, default: 1]))"
    }
    return id
  }

  private func animation(_ track: Composition.Track, on type: LayerType) -> JSON {
    var members: JSONObject = [
      "type": "keyframe", "keyPath": .string(track.path.name), "duration": .number(duration), "repeatCount": "infinite",
      "values": .array(track.values.map { track.path.json($0, on: type) }), "keyTimes": JSON(numbers: track.times),
    ]
    guard track.curves.contains(where: { $0 != .linear }) else { return .object(members) }
    members["timingFunctions"] = .array(
      track.curves.map { curve in
        if case .bezier(let bezier) = curve {
          JSON(numbers: [bezier.x1, bezier.y1, bezier.x2, bezier.y2])
        } else {
          "linear"
        }
      })
    return .object(members)
  }
}
