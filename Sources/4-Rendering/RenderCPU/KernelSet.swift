import CSIMD
import KernelRecords
import Kernels
import KernelsAVX2

/// The kernels as they are compiled for one instruction set. All sets give the same bytes.
enum KernelSet {
  /// What every processor of the architecture has.
  case baseline
  case avx2

  #if arch(x86_64)
    static let fastest: KernelSet = lamina_has_avx2() ? .avx2 : .baseline
    private static let baselineName = "SSE2"
  #else
    static let fastest: KernelSet = .baseline
    private static let baselineName = "NEON"
  #endif

  /// In 32-bit values.
  static var scratchLength: Int { Kernels.scratchLength }

  var instructionSet: String { self == .avx2 ? "AVX2" : Self.baselineName }

  func drawTile(_ job: UnsafePointer<Job>, scratch: UnsafeMutablePointer<UInt32>) {
    #if arch(x86_64)
      if self == .avx2 { return KernelsAVX2.drawTile(job, scratch: scratch) }
    #endif
    Kernels.drawTile(job, scratch: scratch)
  }
}
