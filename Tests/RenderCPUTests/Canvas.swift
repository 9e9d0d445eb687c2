import Content
import Geometry
import KernelRecords

@testable import Compositor
@testable import RenderCPU

/// A CPU backend, and passes that are put together by hand.
final class Canvas {
  /// Several tiles in each direction, no multiple of a tile or a group, and enough pixels to be streamed.
  static let area = PixelRect(width: 1101, height: 243)
  /// Fills the output beforehand.
  static let untouched: UInt8 = 0xa5
  /// After each row.
  static let paddingBytes = 12

  let backend: CPUBackend
  let list = DisplayList()

  init(threads: Int = 1) {
    backend = CPUBackend(threads: threads)
    _ = list.add(Clip(box: Self.area, visible: Self.area))
  }

  func fill(_ rect: Rect, with paint: Paint) {
    list.primitives.append(Primitive(toTarget: .identity, paint: paint, shape: RoundedRect(rect), clip: 0))
  }

  /// The output's bytes, after each of `areas` has been drawn in a pass of its own.
  func draw(_ areas: [PixelRect] = [area], as format: Output.Format = .xrgb8888, disabled: Set<Optimization> = [])
    -> [UInt8]
  {
    let bytesPerRow = Self.bytesPerRow(format)
    var bytes = [UInt8](repeating: Self.untouched, count: bytesPerRow * Self.area.height)
    var options = RenderOptions()
    options.disabled = disabled
    let budget = FrameBudget()
    budget.beginFrame()
    let visibility = Visibility(list: list, budget: budget, carvesRotated: false)
    visibility.usesOcclusion = !disabled.contains(.occlusion)
    bytes.withUnsafeMutableBytes { memory in
      let buffer = backend.use(Output(bytes: memory.baseAddress!, bytesPerRow: bytesPerRow, format: format))
      backend.beginFrame(options: options)
      for area in areas {
        let color = visibility.cull(list.primitives.indices, in: area, over: SIMD4(0, 0, 0, 1))
        let target = Pass.Target(.buffer(buffer), frame: Self.area, isOpaque: true)
        _ = backend.execute(
          Pass(target: target, area: area, clearArea: area, clearColor: color, list: list, visibility: visibility))
      }
    }
    return bytes
  }

  static func bytesPerRow(_ format: Output.Format) -> Int { area.width * (format == .rgb565 ? 2 : 4) + paddingBytes }

  static func pixel(_ x: Int, _ y: Int, of bytes: [UInt8], as format: Output.Format = .xrgb8888) -> UInt32 {
    let size = format == .rgb565 ? 2 : 4
    let start = y * bytesPerRow(format) + x * size
    return bytes[start..<start + size].reversed().reduce(0) { $0 << 8 | UInt32($1) }
  }
}
