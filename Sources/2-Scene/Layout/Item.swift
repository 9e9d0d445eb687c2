import Geometry

/// A box with its percentages resolved against the area that it is placed in.
struct Item {
  /// No length is larger, so that percentages of percentages stay finite.
  static let longest: Double = 1e12

  let box: Box
  /// A side of `auto` is 0 here.
  let margin: Insets
  /// Nil is automatic. These two are not yet within the limits.
  let width: Double?
  let height: Double?
  let widths: ClosedRange<Double>
  let heights: ClosedRange<Double>

  /// A side of the area is nil while it depends on the items.
  init(_ box: Box, inWidth areaWidth: Double?, height areaHeight: Double?) {
    func side(_ length: Length) -> Double { length.bounded(in: areaWidth) ?? 0 }
    func limits(_ least: Length, _ most: Length, in whole: Double?, padding: Double) -> ClosedRange<Double> {
      let lower = max(least.bounded(in: whole) ?? 0, padding)
      return lower...max(most.bounded(in: whole) ?? Self.longest, lower)
    }
    self.box = box
    let sides = box.style.margin
    margin = Insets(top: side(sides.top), left: side(sides.left), bottom: side(sides.bottom), right: side(sides.right))
    width = box.style.width.bounded(in: areaWidth)
    height = box.style.height.bounded(in: areaHeight)
    widths = limits(box.style.minWidth, box.style.maxWidth, in: areaWidth, padding: box.style.padding.horizontal)
    heights = limits(box.style.minHeight, box.style.maxHeight, in: areaHeight, padding: box.style.padding.vertical)
  }

  var aspectRatio: Double? { box.style.aspectRatio }
  /// The specified height, within the limits.
  var definiteHeight: Double? { height.map(heights.clamping) }

  /// Through an aspect ratio, the limits of the height also limit a width that is automatic.
  func withinTransferredLimits(_ width: Double) -> Double {
    guard let aspectRatio else { return width }
    return width.clamped(heights.lowerBound * aspectRatio, heights.upperBound * aspectRatio)
  }
}

/// The widths that content can have by itself: wrapped wherever it can be, and not wrapped at all.
enum IntrinsicWidth { case minContent, maxContent }

// The sizes that an item takes when nothing flexes or stretches it.
extension Solver {
  /// Ignores the item's `width` and the limits of it.
  func automaticWidth(of item: Item, _ kind: IntrinsicWidth, height: Double?) throws -> Double {
    if let ratio = item.aspectRatio, let height { return height * ratio }
    let height = try height != nil && answer(.widthDependsOnHeight, of: item.box) == 1 ? height : nil
    let question: Box.Question =
      kind == .minContent ? .minContentWidth(height: height) : .maxContentWidth(height: height)
    return item.withinTransferredLimits(try answer(question, of: item.box))
  }

  func width(of item: Item, _ kind: IntrinsicWidth, height: Double?) throws -> Double {
    item.widths.clamping(try item.width ?? automaticWidth(of: item, kind, height: height))
  }

  /// CSS's `fit-content`, in `room` less the margins.
  func width(of item: Item, fitting room: Double, height: Double?) throws -> Double {
    let widest = try width(of: item, .maxContent, height: height)
    let available = room - item.margin.horizontal
    guard widest > available else { return widest }
    return min(widest, max(available, try width(of: item, .minContent, height: height)))
  }

  /// Ignores the item's `height` and the limits of it.
  func automaticHeight(of item: Item, width: Double) throws -> Double {
    try item.aspectRatio.map { width / $0 } ?? answer(.contentHeight(width: width), of: item.box)
  }

  func height(of item: Item, width: Double) throws -> Double {
    item.heights.clamping(try item.height ?? automaticHeight(of: item, width: width))
  }
}

extension ClosedRange<Double> {
  func clamping(_ value: Double) -> Double { value.clamped(lowerBound, upperBound) }
}

extension Length {
  func bounded(in whole: Double?) -> Double? { resolved(in: whole)?.clamped(-Item.longest, Item.longest) }
}
