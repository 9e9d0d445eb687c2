import Geometry
import KernelRecords

/// How much of each pixel of an area a shape covers. Its size follows the length of the shape's edges, not its area.
public final class Coverage {
  /// Multiplying an alpha by this gives premultiplied white.
  private static let oneInEachChannel: UInt32 = 0x0101_0101

  public internal(set) var area: PixelRect = .empty
  var rows: RecordBuffer<Int32> = RecordBuffer()
  var runs: RecordBuffer<CoverageRuns.Run> = RecordBuffer()
  var alphas: RecordBuffer<UInt8> = RecordBuffer()

  public init() {}

  public var byteCount: Int { rows.byteCount + runs.byteCount + alphas.byteCount }

  /// For a target whose first pixel is that of `frame`. Valid until the coverage is rasterised again.
  public func records(in frame: PixelRect) -> CoverageRuns {
    CoverageRuns(
      rows: rows.start, runs: runs.start, alphas: alphas.start, left: Int32(truncatingIfNeeded: area.minX - frame.minX),
      top: Int32(truncatingIfNeeded: area.minY - frame.minY))
  }

  /// The area in premultiplied white. It takes the memory of `pixels`.
  public func bitmap(reusing pixels: inout [UInt32]) -> Bitmap {
    pixels.removeAll(keepingCapacity: true)
    pixels.append(contentsOf: repeatElement(0, count: area.area))
    pixels.withUnsafeMutableBufferPointer { pixels in
      for row in 0..<area.height {
        let target = pixels.baseAddress! + row * area.width
        for index in rows.start[row]..<rows.start[row + 1] {
          let run = runs.start[Int(index)]
          let (start, count) = (target + Int(run.start), Int(run.end - run.start))
          guard run.alphas != CoverageRuns.Run.solid else {
            start.update(repeating: .max, count: count)
            continue
          }
          for column in 0..<count {
            start[column] = UInt32(alphas.start[Int(run.alphas) + column]) &* Self.oneInEachChannel
          }
        }
      }
    }
    return Bitmap(width: area.width, height: area.height, pixels: pixels)
  }
}

extension Bitmap {
  /// The window `pixels` of a shape, in white.
  init(scanConverting spec: ShapeSpec, scale: Point, pixels: PixelRect) {
    let (edges, coverage) = (EdgeList(), Coverage())
    ShapeOutliner().outline(spec, tolerance: ShapeOutliner.pixelTolerance / max(scale.x, scale.y), into: edges)
    let map = Projection(scaleX: scale.x, scaleY: scale.y)
    let work = ScanConverter().convert(edges, map: map, area: pixels, mostWork: ScanConverter.mostWork, into: coverage)
    var storage: [UInt32] = []
    self = work == nil ? Bitmap(width: pixels.width, height: pixels.height) : coverage.bitmap(reusing: &storage)
  }
}
