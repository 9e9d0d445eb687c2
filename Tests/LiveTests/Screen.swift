import Compositor
import Content
import DisplayGL
import Geometry
import KernelRecords
import Layers
import Live
import Memory
import Rasters
import RenderCPU
import RenderGL
import Stage
import Testing

@testable import Display

/// A stage with one `surface` layer, and a real renderer that draws it into one buffer.
final class Screen {
  enum Backend: CaseIterable { case cpu, baseline, gles }

  static let size = PixelRect(width: 600, height: 104)
  static let layer = LayerHandle(number: 2)

  let stage = Stage()
  let stream = LiveStream()
  private(set) var renderer: Renderer!
  private var display: (any DisplayBackend)?
  private var target = RenderTarget(buffer: BufferID(rawValue: 0), age: 0)
  private let memory = UnsafeMutableRawPointer.allocate(byteCount: Screen.size.byteCount, alignment: 64)
  private let damage = OutputDamage()
  private let viewport = Viewport(width: Screen.size.width, height: Screen.size.height)

  init(_ backend: Backend, frame: Rect) throws {
    var options = RenderOptions()
    options.disabled = backend == .baseline ? [.simd] : []
    renderer = Renderer(backend: try open(backend), rasters: RasterService {}, options: options)
    let root = LayerHandle(number: 1)
    var (rootValues, values) = (LayerValues(.layer), LayerValues(.surface))
    rootValues.plainFrame = SIMD4(Self.size.rect)
    values.plainFrame = SIMD4(frame)
    commit(
      .outputs([OutputArea(name: "panel", size: Self.size.rect.size)]),
      .insert(root, id: nil, scene: "main", rootValues, .root(age: 0)),
      .insert(Self.layer, id: nil, scene: "main", values, .sublayer(of: root, below: nil)), .stream(Self.layer, stream))
  }

  deinit {
    // The textures go before their context.
    renderer = nil
    display = nil
    memory.deallocate()
  }

  private func open(_ backend: Backend) throws -> any RenderBackend {
    guard backend == .gles else {
      let cpu = CPUBackend(threads: 1)
      target.buffer = cpu.use(Output(bytes: memory, bytesPerRow: 4 * Self.size.width, format: .xrgb8888))
      return cpu
    }
    var options = DisplayOptions()
    (options.backend, options.width, options.height) = (.headless, Self.size.width, Self.size.height)
    display = try options.open(drawingWith: GLDriver())
    let frame = try #require(display?.beginFrame(on: 0))
    target.buffer = BufferID(framebuffer: frame.framebuffer, isTopDown: frame.isTopDown)
    return try GLBackend()
  }

  func commit(_ changes: Change..., snapshots: Bool = false) {
    var transaction = Transaction()
    transaction.changes = changes
    if snapshots { transaction.snapshots[Self.layer] = MemoryBudget.shared.charge() }
    stage.activate(transaction, at: stage.time)
  }

  func set(_ name: StaticString, to value: Value) { commit(.set(Self.layer, .known(name), value, .set, nil)) }

  /// Draws what has changed.
  @discardableResult func draw(after seconds: Double = 0) -> FrameReport? {
    stage.advance(to: stage.time + seconds)
    let screen = stage.screen(named: "panel")
    guard renderer.prepare(screen, at: stage.time, on: damage, viewport: viewport) else { return nil }
    defer { target.age = 1 }
    return renderer.draw(screen, on: damage, into: target)
  }

  /// Compares each pixel for which `color` gives a value, at the pixel's centre.
  func expect(
    within tolerance: Double = 2, sourceLocation: SourceLocation = #_sourceLocation, _ color: (Point) -> SIMD3<Double>?
  ) throws {
    draw()
    let screen = stage.screen(named: "panel")
    let picture = try #require(
      renderer.snapshot(screen, at: stage.time, on: damage, viewport: viewport, presented: target))
    var worst = (error: -1.0, place: "")
    Self.size.forEachCell { x, y in
      guard let want = color(Point(Double(x) + 0.5, Double(y) + 0.5)) else { return }
      let pixel = picture[x, y]
      let got = SIMD3(Double(pixel >> 16 & 255), Double(pixel >> 8 & 255), Double(pixel & 255))
      let error = max(abs(got.x - want.x), abs(got.y - want.y), abs(got.z - want.z))
      if error > worst.error { worst = (error, "(\(x), \(y)) is \(got), not \(want)") }
    }
    #expect((0...tolerance).contains(worst.error), "\(worst.place)", sourceLocation: sourceLocation)
    #expect(renderer.takeFailure() == nil, sourceLocation: sourceLocation)
  }
}
