import Compositor
import Content
import Geometry
import KernelRecords

/// Executes passes with the processor's vector units. It needs no graphics driver.
///
/// A pass takes three steps: `Recorder` cuts its primitives into pieces, `TileGrid` sorts those by tile, and the
/// kernels draw each tile in the cache and write it out.
public final class CPUBackend: RenderBackend {
  /// From so many pixels on, what a pass draws into a buffer would not stay in a small cache anyway.
  private static let leastStreamedArea = 1 << 18

  /// Of a target. Pieces hold their coordinates in 16 bits.
  static var longestSide: Int { 16384 }

  public let largestTexture: Int = CPUBackend.longestSide
  public let canCarveRotatedPrimitives: Bool = false
  public let usesAtlases: Bool = false
  public let drawsCoverage: Bool = true

  private let textures = TextureTable()
  private let grid = TileGrid()
  private let recorder: Recorder
  private let workers: TileWorkers
  private var kernels = KernelSet.fastest
  private var usesThreads = true
  private var buffer: Output?
  /// Holds the earlier parts of a pass that has too many pieces for one.
  private var partialPicture: OwnedImage?
  private var hasDrawnInParts = false
  private var hasRunOutOfMemory = false

  /// `threads` counts the calling thread. By default there is one for each processor that the process may use.
  public init(threads: Int? = nil) {
    recorder = Recorder(textures: textures, grid: grid)
    workers = TileWorkers(threads: threads)
  }

  public var name: String { Self.name }

  /// Such as `cpu (AVX2)`.
  public static var name: String { "cpu (\(KernelSet.fastest.instructionSet))" }

  /// Names the memory that the next frame is drawn into, or read from. It takes the place of the one before.
  public func use(_ output: Output) -> BufferID {
    buffer = output
    return BufferID(rawValue: 0)
  }

  public func makeTexture(width: Int, height: Int, from bitmap: Bitmap?) -> TextureID? {
    guard let texture = OwnedImage(width: width, height: height) else { return nil }
    if let bitmap { texture.write(bitmap, at: PixelRect(width: width, height: height)) }
    return textures.add(texture)
  }

  public func makeSurface(width: Int, height: Int) -> TextureID? {
    makeTexture(width: width, height: height, from: nil)
  }

  public func preferredSurfaceSide(for side: Int) -> Int { side }

  public func write(_ bitmap: Bitmap, to texture: TextureID, at place: PixelRect) -> Bool {
    textures[texture]?.write(bitmap, at: place)
    return true
  }

  public func delete(_ texture: TextureID) { textures.remove(texture) }

  public func makeLiveTexture() -> any LiveTexture { MappedBuffer() }

  public func beginFrame(options: RenderOptions) {
    kernels = options.disabled.contains(.simd) ? .baseline : .fastest
    usesThreads = !options.disabled.contains(.threads)
    hasDrawnInParts = false
    hasRunOutOfMemory = false
  }

  /// Returns the number of primitives.
  public func execute(_ pass: Pass) -> Int {
    guard var output = output(for: pass.target.destination), !pass.clearArea.isEmpty else { return 0 }
    if case .buffer = pass.target.destination { output.isStreamed = pass.clearArea.area >= Self.leastStreamedArea }
    let frame = pass.target.frame
    var background = pass.clearColor.map { Job.Background.color(FixedColor($0)) } ?? .undefined
    recorder.record(pass) {
      guard let partial = pictureForParts(width: frame.width, height: frame.height) else { return false }
      draw(over: background, to: partial.output, frame: frame)
      background = .image(partial.image)
      return true
    }
    draw(over: background, to: output, frame: frame)
    return pass.visibility.primitives.count
  }

  public func endFrame() -> Bool {
    if !hasDrawnInParts { partialPicture = nil }
    return !hasRunOutOfMemory
  }

  /// A buffer must be in XRGB8888.
  public func read(_ destination: Pass.Destination, width: Int, height: Int) -> Bitmap {
    var bitmap = Bitmap(width: width, height: height)
    guard let output = output(for: destination) else { return bitmap }
    let rowBytes = width * MemoryLayout<UInt32>.size
    bitmap.pixels.withUnsafeMutableBytes { bytes in
      for row in 0..<height {
        bytes.baseAddress?.advanced(by: row * rowBytes)
          .copyMemory(from: output.bytes + row * output.bytesPerRow, byteCount: rowBytes)
      }
    }
    return bitmap
  }

  public func takeFailure() -> RenderError? { nil }

  private func output(for destination: Pass.Destination) -> Output? {
    switch destination {
    case .buffer: buffer
    case .surface(let texture): textures[texture]?.output
    }
  }

  private func pictureForParts(width: Int, height: Int) -> OwnedImage? {
    hasDrawnInParts = true
    if partialPicture?.holds(width: width, height: height) != true {
      partialPicture = nil
      partialPicture = OwnedImage(width: width, height: height)
    }
    if partialPicture == nil { hasRunOutOfMemory = true }
    return partialPicture
  }

  private func draw(over background: Job.Background, to output: Output, frame: PixelRect) {
    let tiles = grid.sort()
    let job = Job(
      tile: tiles.block(0), pieces: tiles.pieces(0), records: recorder.records, background: background, output: output,
      ditherPhase: SIMD2(Int32(truncatingIfNeeded: frame.minX), Int32(truncatingIfNeeded: frame.minY)))
    workers.draw(tiles, like: job, with: kernels, cost: usesThreads ? grid.cost : 0)
  }
}
