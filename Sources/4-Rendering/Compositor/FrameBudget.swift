import Geometry
import Memory

/// Bounds the work of one frame, since animated instance counts and nested effects can ask for any amount. What does
/// not fit is left out, from the front.
final class FrameBudget {
  static let mostSteps: Int = 1_000_000
  private static let mostPasses = 2048
  /// Sixty full-HD screens. A software renderer takes seconds for that, and any more would trip the watchdog.
  private static let mostPixels = 128_000_000
  /// Upper bounds may not be charged to this last part of `mostPixels`.
  private static let exactlyCountedPixels = 112_000_000
  /// A pixel of a gradient or a blur costs about as much as this many plain ones.
  private static let shadedPixelCost = 3
  /// So many cleared pixels cost about as much as one that is drawn.
  private static let clearedPixelsPerCost = 4

  /// A display list may take one part in this many of the limit `memoryBytes`, but never less than `leastListBytes`.
  /// With `Footprint.drawnLayer`, that is room for as many plain layers as the limit admits.
  private static let partsOfMemoryLimit = 6
  private static let leastListBytes = 16 << 20

  /// A step is the visit of one node, copy or pair of particles.
  var stepsLeft: Int = 0
  private(set) var passesLeft: Int = 0
  private(set) var pixelsLeft: Int = 0
  private var mostListBytes = 0

  var isExhausted: Bool { min(stepsLeft, passesLeft, pixelsLeft) <= 0 }

  func beginFrame() {
    passesLeft = Self.mostPasses
    pixelsLeft = Self.mostPixels
    mostListBytes = max(MemoryBudget.shared.limit / Self.partsOfMemoryLimit, Self.leastListBytes)
  }

  /// Tracking and each dirty rectangle walk the same tree, so each walk gets all of the steps.
  func beginWalk() { stepsLeft = Self.mostSteps }

  /// Takes the step for painting one node. False if the walk must end, as it also must once the list is full.
  @inline(__always) func takeStep(addingTo list: DisplayList) -> Bool {
    stepsLeft -= 1
    if list.byteCount > mostListBytes { stepsLeft = min(stepsLeft, 0) }
    return stepsLeft > 0
  }

  /// False if there is none left.
  func takeOffscreenPass() -> Bool {
    passesLeft -= 1
    return passesLeft > 0
  }

  func chargeClearing(_ area: PixelRect) { pixelsLeft -= area.area / Self.clearedPixelsPerCost }

  @inline(__always) func charge(pixels: Int) { pixelsLeft -= pixels }

  /// Charges an upper bound in place of a count that is costly to make, if that leaves most of the budget.
  func chargeRoughly(atMost pixels: Double) -> Bool {
    guard pixels <= Double(pixelsLeft - Self.exactlyCountedPixels) else { return false }
    pixelsLeft -= Int(ceilingOf: pixels)
    return true
  }

  /// What one pixel of a paint counts as.
  @inline(__always) static func pixelCost(of paint: borrowing Paint) -> Int {
    switch paint.kind {
    case .gradient, .blur: shadedPixelCost
    default: paint.filter < 0 ? 1 : shadedPixelCost
    }
  }
}
