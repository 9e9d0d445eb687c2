import Compositor
import Geometry

/// Holds a frame's drawing back until its uploads are done. A tiling GPU must finish the draws that use a texture
/// before that texture can change, so an upload between two draws would split the frame and wait for its first part.
final class DrawQueue {
  private enum Command {
    case begin(Pass.Target, area: PixelRect, clearColor: SIMD4<Float>?)
    case draw(BatchKey, vertices: Range<Int>, Uniforms?, filterRows: Range<Int>)
  }

  /// Beyond either of these, what is queued is drawn at once. They bound the memory of the queue.
  private static let mostAttributes = (2 << 20) / MemoryLayout<SIMD4<Float>>.stride
  private static let mostCommands = 4096

  private let device: Device
  private var commands: [Command] = []
  private var vertices: [SIMD4<Float>] = []
  private var filterRows: [SIMD4<Float>] = []

  init(device: Device) { self.device = device }

  func begin(_ target: Pass.Target, within area: PixelRect, clearingTo color: SIMD4<Float>?) {
    commands.append(.begin(target, area: area, clearColor: color))
  }

  func draw(_ batch: Batch, of list: DisplayList) {
    let uniforms = Uniforms(for: batch.key, in: list)
    guard vertices.count + batch.vertices.count <= Self.mostAttributes, commands.count < Self.mostCommands else {
      flush()
      let rows = addFilterRows(for: batch.key, in: list)
      return device.draw(batch.vertices[...], with: batch.key, uniforms: uniforms, filterRows: filterRows[rows])
    }
    let range = vertices.count..<vertices.count + batch.vertices.count
    commands.append(.draw(batch.key, vertices: range, uniforms, filterRows: addFilterRows(for: batch.key, in: list)))
    vertices.append(contentsOf: batch.vertices)
  }

  private func addFilterRows(for key: BatchKey, in list: DisplayList) -> Range<Int> {
    let start = filterRows.count
    if key.filter >= 0 { list.forEachRow(ofFilter: key.filter) { filterRows.append($0) } }
    return start..<filterRows.count
  }

  func flush() {
    for command in commands {
      switch command {
      case .begin(let target, let area, let color): device.begin(target, within: area, clearingTo: color)
      case .draw(let key, let range, let uniforms, let rows):
        device.draw(vertices[range], with: key, uniforms: uniforms, filterRows: filterRows[rows])
      }
    }
    discard()
  }

  func discard() {
    commands.removeAll(keepingCapacity: true)
    vertices.removeAll(keepingCapacity: true)
    filterRows.removeAll(keepingCapacity: true)
  }
}
