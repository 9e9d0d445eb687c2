import CEGL
import CGLES
import Compositor
import Geometry
import Glibc
import Platform
import Synchronization

/// Draws with the likely shader variants in a context of its own, so that the driver's disk cache has them by the
/// time a frame does. Compiling one takes llvmpipe several frames; loading it takes a fraction of one.
final class ShaderWarmer: Sendable {
  private enum Source { case none, atlas, image, alignedImage }
  private typealias Variant = (features: Features, source: Source, blending: Blending)

  /// That of the smallest surface that a frame draws into.
  private static let surfaceSide = 68
  /// Drivers build different code for sides that are powers of two, as the atlas has, and for those that are not.
  private static let atlasSide = 8
  private static let imageSide = 6
  /// The part of the surface that is drawn.
  private static let part = PixelRect(width: 4, height: 4)

  /// llvmpipe starts two threads per core for each display, and all of a stack counts toward `RLIMIT_DATA`.
  private static let driverStackSize = 1 << 20

  /// What most scenes need. These are built at once.
  private static let common: [Variant] = [
    ([], .none, .normal), (.shape, .none, .normal), (.texture, .atlas, .normal), ([], .none, .replace),
    ([.shape, .outline], .none, .normal), (.dither, .none, .replace), (.dither, .none, .normal),
    (.texture, .image, .normal), ([.texture, .verbatim], .image, .replace),
    ([.texture, .verbatim], .alignedImage, .replace),
    (.texture, .alignedImage, .normal),
  ]

  /// These are built only while frames are being drawn, so that a still scene stays asleep.
  private static let rare: [Variant] = [
    ([.texture, .verbatim], .atlas, .replace), ([.shape, .dither], .none, .normal),
    ([.texture, .shape], .atlas, .normal),
    ([.texture, .shape], .image, .normal), (.clip, .none, .normal), ([.texture, .clip], .atlas, .normal),
    ([.texture, .clip], .image, .normal), ([.texture, .clip], .alignedImage, .normal),
    ([.shape, .clip], .none, .normal),
    ([.dither, .clip], .none, .normal), ([.texture, .blur], .image, .replace), ([.texture, .tint], .image, .normal),
    ([.texture, .tint], .alignedImage, .normal), ([.texture, .tint], .atlas, .normal), (.texture, .atlas, .add),
    (.texture, .alignedImage, .add), (.texture, .alignedImage, .mask), ([.ramp, .dither], .none, .normal),
    ([.ramp, .dither, .radial], .none, .normal), ([.ramp, .dither, .radial], .none, .replace),
    ([.ramp, .dither, .conic], .none, .normal), ([.shape, .outline, .continuous], .none, .normal),
    ([.texture, .solidify], .image, .normal), ([.texture, .solidify, .shape], .image, .normal), (.cut, .none, .normal),
    (.texture, .image, .replace), ([.ramp, .dither], .none, .replace), ([.ramp, .dither, .conic], .none, .replace),
    ([.texture, .matrix], .atlas, .normal), ([.texture, .matrix], .image, .normal),
    ([.texture, .matrix], .alignedImage, .normal), ([], .none, .erase), (.shape, .none, .erase),
    (.texture, .atlas, .erase), ([.texture, .opacity], .alignedImage, .mask), ([.texture, .opacity], .image, .erase),
  ]

  private final class Signals: Sendable {
    let frame: Wakeup
    let isOver: Atomic<Bool> = Atomic(false)

    init() throws { frame = try Wakeup() }
  }

  private let signals: Signals
  private let thread: NamedThread

  /// To be called with the render thread's context current.
  init(isLLVMPipe: Bool) throws {
    nonisolated(unsafe) let display = eglGetCurrentDisplay()
    let signals = try Signals()
    self.signals = signals
    thread = try NamedThread(name: "shaders") {
      defer { signals.isOver.store(true, ordering: .relaxed) }
      var priority = sched_param()
      pthread_setschedparam(pthread_self(), SCHED_OTHER, &priority)
      if isLLVMPipe {
        Self.warmOnOwnDisplay(signals)
      } else if let context = Self.makeContext(on: display) {
        Self.warm(in: context, on: display, signals)
      }
      eglReleaseThread()
    }
  }

  /// The EGL display must outlive the thread.
  deinit {
    signals.isOver.store(true, ordering: .relaxed)
    signals.frame.signal()
    thread.join()
  }

  func noteFrame() {
    if !signals.isOver.load(ordering: .relaxed) { signals.frame.signal() }
  }

  /// llvmpipe in Mesa 22 reads the queued work of every context on a display without a lock, and can crash when two
  /// threads draw. A display of its own still shares the disk cache.
  private static func warmOnOwnDisplay(_ signals: Signals) {
    let made = NamedThread.withDefaultStackSize(driverStackSize) {
      SoftwareDisplay().map { (display: $0, context: makeContext(on: $0.raw)) }
    }
    guard let made, let context = made.context else { return }
    withExtendedLifetime(made.display) { warm(in: context, on: made.display.raw, signals) }
  }

  private static func makeContext(on display: EGLDisplay?) -> EGLContext? {
    eglCreateContext(display, nil, nil, [EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE])
  }

  /// Destroys the context when it is done.
  private static func warm(in context: EGLContext, on display: EGLDisplay?, _ signals: Signals) {
    if eglMakeCurrent(display, nil, nil, context) == EGL_TRUE { try? drawVariants(signals) }
    eglMakeCurrent(display, nil, nil, nil)
    eglDestroyContext(display, context)
  }

  private static func drawVariants(_ signals: Signals) throws {
    let device = try Device()
    let poller = try Poller()
    defer { device.close() }
    try poller.add(signals.frame.descriptor)
    func texture(side: Int) -> Texture? {
      device.makeTexture(width: side, height: side, from: nil).map { Texture(id: $0, width: side, height: side) }
    }
    let frame = PixelRect(width: surfaceSide, height: surfaceSide)
    guard let atlas = texture(side: atlasSide), let image = texture(side: imageSide),
      let surface = device.makeSurface(width: frame.width, height: frame.height)
    else { return }
    // Clearing a part of a target takes a shader too.
    device.begin(Pass.Target(.surface(surface), frame: frame, isOpaque: true), within: part, clearingTo: .zero)
    for (index, variant) in (common + rare).enumerated() {
      if index >= common.count {
        signals.frame.clear()
        if !signals.isOver.load(ordering: .relaxed) { poller.wait(until: nil) { _, _ in } }
      }
      guard !signals.isOver.load(ordering: .relaxed) else { return }
      let key = BatchKey(
        features: variant.features, texture: variant.source == .atlas ? atlas : image, uniforms: -1,
        blending: variant.blending, isNearest: variant.source == .alignedImage)
      let corners = (0..<QuadIndices.verticesPerQuad).map(part.rect.corner).map {
        SIMD4(Float($0.x), Float($0.y), 1, 0)
      }
      let vertices = corners.flatMap { repeatElement($0, count: Program.attributeCount(for: variant.features)) }
      device.draw(vertices[...], with: key, uniforms: nil)
      glFinish()
      // Only the disk cache needs it, and llvmpipe's code for all of them would take megabytes.
      device.deletePrograms()
    }
  }
}
