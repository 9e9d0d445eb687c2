import Content
import Geometry

/// What painting a tree yields. The arrays are used as stacks by nested passes, and keep their capacity.
public final class DisplayList {
  public internal(set) var primitives: [Primitive] = []
  public internal(set) var clips: [Clip] = []
  public internal(set) var cuts: [Cut] = []
  public internal(set) var sprites: [Sprite] = []
  public internal(set) var ramps: [GradientRamp] = []
  public internal(set) var kernels: [BlurKernel] = []
  public internal(set) var filters: [ColorFilter] = []
  public internal(set) var matrices: [FilterMatrix] = []
  public internal(set) var liveTextures: [any LiveTexture] = []
  public private(set) var coverages: [Coverage] = []
  private var coverageBytes: Int = 0

  /// The memory of what it holds now. Cuts and kernels are small, and bounded by the steps and passes of a frame.
  @inline(__always) var byteCount: Int {
    primitives.count * MemoryLayout<Primitive>.stride + clips.count * MemoryLayout<Clip>.stride
      + sprites.count * MemoryLayout<Sprite>.stride + ramps.count * MemoryLayout<GradientRamp>.stride
      + matrices.count * MemoryLayout<FilterMatrix>.stride + coverageBytes
  }

  func removeAll() {
    primitives.removeAll(keepingCapacity: true)
    clips.removeAll(keepingCapacity: true)
    cuts.removeAll(keepingCapacity: true)
    sprites.removeAll(keepingCapacity: true)
    ramps.removeAll(keepingCapacity: true)
    kernels.removeAll(keepingCapacity: true)
    filters.removeAll(keepingCapacity: true)
    matrices.removeAll(keepingCapacity: true)
    liveTextures.removeAll(keepingCapacity: true)
    coverages.removeAll(keepingCapacity: true)
    coverageBytes = 0
  }

  func add(_ clip: Clip) -> Int32 { clips.appendReturningIndex(clip) }
  func add(_ coverage: Coverage) -> Int32 {
    coverageBytes += coverage.byteCount
    return coverages.appendReturningIndex(coverage)
  }

  func add(_ cut: Cut) -> Int32 { cuts.appendReturningIndex(cut) }
  func add(_ ramp: GradientRamp) -> Int32 { ramps.appendReturningIndex(ramp) }
  func add(_ kernel: BlurKernel) -> Int32 { kernels.appendReturningIndex(kernel) }
  func add(_ filter: ColorFilter) -> Int32 { filters.appendReturningIndex(filter) }
  func add(_ texture: any LiveTexture) -> Int32 { liveTextures.appendReturningIndex(texture) }
}

extension Array {
  fileprivate mutating func appendReturningIndex(_ element: Element) -> Int32 {
    append(element)
    return Int32(truncatingIfNeeded: count - 1)
  }
}
