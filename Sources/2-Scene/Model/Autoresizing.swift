import Geometry
import Layers

extension LayerValues {
  /// `autoresizingMask` has this many bits for each axis: the margin before, the length, and the margin after.
  private static let partsPerAxis: Int = 3

  /// The frame after the parent has been resized, or nil if the layer has no `autoresizingMask`. The flexible parts
  /// share the difference in proportion to their lengths.
  func autoresizedFrame(from old: Size, to new: Size) -> SIMD4<Double>? {
    let mask = integer(.autoresizingMask)
    guard mask != 0 else { return nil }
    var frame = plainFrame
    for (axis, before, after) in [(0, old.width, new.width), (1, old.height, new.height)] {
      let lengths = [frame[axis], frame[axis + 2], before - frame[axis] - frame[axis + 2]]
      let flexible = lengths.indices.filter { mask >> (Self.partsPerAxis * axis + $0) & 1 == 1 }
      let total = flexible.reduce(0) { $0 + max(lengths[$1], 0) }
      for part in flexible where part < 2 {
        let share = total > 0 ? max(lengths[part], 0) / total : 1 / Double(flexible.count)
        frame[axis + 2 * part] += (after - before) * share
      }
    }
    return frame
  }
}
