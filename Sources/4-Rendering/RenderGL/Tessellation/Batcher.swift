import Compositor
import Geometry

final class Batch {
  var key: BatchKey
  /// Four vertices a quad, each with the attributes that the key's features need.
  var vertices: [SIMD4<Float>] = []

  init(key: BatchKey) {
    self.key = key
  }
}

/// Sorts the quads of one pass into few draw calls. A quad may join an earlier batch if nothing drawn in between
/// touches it, which a coarse grid tells.
final class Batcher {
  /// The side of a cell of the grid, as a power of two.
  private static let cellShift = 3
  /// A quad can join one of so many of the latest batches.
  private static let searchDepth = 24
  /// Up to so many pixels, a costlier shader is cheaper than a draw call.
  private static let smallArea = 3000

  /// With so many draw calls, layers evidently interleave. Larger quads then share a shader that can draw them all.
  private static let manyBatches = 12
  private static let sharedArea = 32768

  /// A pass with more than this is drawn in parts, which bounds the memory of the batches and that of the driver.
  private static let mostBatches = 1024
  private static let mostVertexBytes = 8 << 20
  /// Buffers keep their capacity when they are used again, but only up to this in all.
  private static let mostKeptBytes = 4 * mostVertexBytes

  var isEnabled: Bool = true
  /// Opaque quads with nothing behind them. They are drawn first.
  private(set) var front: [Batch] = []
  private(set) var ordered: [Batch] = []
  private var spare: [Batch] = []
  private var area = PixelRect.empty
  /// Per cell, the last of `ordered` that touches it. Valid only once there are two batches.
  private var grid: [Int32] = []
  private var columns = 0
  private var marks: [(cells: PixelRect, batch: Int32)] = []

  func begin(area: PixelRect) {
    // In this order, so that a scene that stays the same gets each buffer back for the same use.
    spare.append(contentsOf: ordered.reversed())
    spare.append(contentsOf: front.reversed())
    front.removeAll(keepingCapacity: true)
    ordered.removeAll(keepingCapacity: true)
    self.area = area
  }

  /// It visits every batch.
  var isFull: Bool {
    front.count + ordered.count >= Self.mostBatches
      || front.vertexBytes(\.count) + ordered.vertexBytes(\.count) >= Self.mostVertexBytes
  }

  /// Starts on the next part of the same pass.
  func beginNextPart() {
    begin(area: area)
    if spare.vertexBytes(\.capacity) > Self.mostKeptBytes { spare = [] }
  }

  func frontBatch(for key: BatchKey) -> Batch {
    if isEnabled, let batch = front.suffix(Self.searchDepth).first(where: { $0.key == key }) { return batch }
    front.append(makeBatch(key))
    return front[front.count - 1]
  }

  /// The batch for quads within `bounds`, of which they cover about `pixels`.
  @inline(__always) func batch(for key: BatchKey, bounds: PixelRect, pixels: Int) -> Batch {
    if ordered.count == 1, isEnabled, ordered[0].key == key { return ordered[0] }
    return search(for: key, bounds: bounds, pixels: pixels)
  }

  /// The pieces of one primitive never cover each other, so they are entered in the grid together, by this.
  @inline(__always) func endPrimitive() {
    if !marks.isEmpty { enterMarks() }
  }

  private func search(for key: BatchKey, bounds: PixelRect, pixels: Int) -> Batch {
    let cells = cells(of: bounds)
    if let (known, index) = marks.last, known == cells, ordered[Int(index)].key == key { return ordered[Int(index)] }
    var found: Int?
    if isEnabled {
      let candidates = max(ordered.count - Self.searchDepth, 0)..<ordered.count
      let mostPixels = ordered.count < Self.manyBatches ? Self.smallArea : Self.sharedArea
      func fits(_ index: Int) -> Bool {
        ordered[index].key == key || (pixels <= mostPixels && ordered[index].key.subsumes(key))
      }
      if let first = candidates.first(where: fits) {
        let floor = first == ordered.count - 1 ? first : max(first, topBatch(in: cells))
        found = (floor..<ordered.count).first(where: fits)
      }
    }
    if found == nil {
      ordered.append(makeBatch(pixels <= Self.sharedArea ? shared(key) ?? key : key))
      if ordered.count == 2 { clearGrid() }
    }
    let index = found ?? ordered.count - 1
    if index > 0, isEnabled { marks.append((cells, Int32(truncatingIfNeeded: index))) }
    return ordered[index]
  }

  /// A state that draws `key` as well as the text, shadows and corners that are likely to follow.
  private func shared(_ key: BatchKey) -> BatchKey? {
    guard isEnabled, ordered.count >= Self.manyBatches,
      let atlas = key.texture.isAtlas
        ? key.texture : ordered.suffix(Self.searchDepth).last(where: { $0.key.texture.isAtlas })?.key.texture
    else { return nil }
    let shared = BatchKey(
      features: [.texture, .shape], texture: atlas, uniforms: -1, blending: .normal, isNearest: false)
    return shared.subsumes(key) ? shared : nil
  }

  private func cells(of bounds: PixelRect) -> PixelRect {
    let rect = bounds.intersection(area)
    guard !rect.isEmpty else { return .empty }
    return PixelRect(
      minX: (rect.minX - area.minX) >> Self.cellShift, minY: (rect.minY - area.minY) >> Self.cellShift,
      maxX: (rect.maxX - area.minX - 1) >> Self.cellShift + 1, maxY: (rect.maxY - area.minY - 1) >> Self.cellShift + 1)
  }

  private func clearGrid() {
    let all = cells(of: area)
    columns = all.width
    grid.removeAll(keepingCapacity: true)
    grid.append(contentsOf: repeatElement(0, count: all.area))
  }

  private func topBatch(in cells: PixelRect) -> Int {
    var top: Int32 = 0
    for row in cells.minY..<cells.maxY {
      for cell in row * columns + cells.minX..<row * columns + cells.maxX { top = max(top, grid[cell]) }
    }
    return Int(top)
  }

  private func enterMarks() {
    for (rect, batch) in marks {
      for row in rect.minY..<rect.maxY {
        for cell in row * columns + rect.minX..<row * columns + rect.maxX { grid[cell] = max(grid[cell], batch) }
      }
    }
    marks.removeAll(keepingCapacity: true)
  }

  private func makeBatch(_ key: BatchKey) -> Batch {
    guard let batch = spare.popLast() else { return Batch(key: key) }
    batch.key = key
    batch.vertices.removeAll(keepingCapacity: true)
    return batch
  }
}

extension [Batch] {
  @inline(__always) fileprivate func vertexBytes(_ length: ([SIMD4<Float>]) -> Int) -> Int {
    var attributes = 0
    for batch in self { attributes += length(batch.vertices) }
    return attributes * MemoryLayout<SIMD4<Float>>.stride
  }
}
