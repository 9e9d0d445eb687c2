import Geometry
import Layers
import Stage

/// The working memory for ordering planes. Both arrays are stacks, since a plane can hold another 3D space.
struct PlaneSorter {
  struct Plane {
    let copy: Copy
    let alpha: Double
    let isMoving: Bool
    /// Its depth as a function of a pixel's (x, y, 1).
    let depth: SIMD3<Double>
  }

  /// A plane, or the part of one that is left after cuts.
  struct Fragment {
    let plane: Int
    /// In pixels.
    var outline: Polygon
    var cut: Int32
  }

  var planes: [Plane] = []
  var fragments: [Fragment] = []
  var cutsLeft: Int = 0
}

// Layers that keep depth. Their planes are ordered by a binary space partition, which splits those that cross.
extension Painter {
  /// Depths that differ by less count as equal, so planes that only touch are not cut.
  private static let depthTolerance = 0.01
  /// Past this the partition stops, and what is left is drawn as it comes.
  private static let deepestPartition = 200
  /// A space may be cut so often, and so much more often for each of its planes.
  private static let leastCuts = 64
  private static let cutsPerPlane = 2
  /// Sorting so many fragments to either side of a plane counts as one step of the frame's budget.
  private static let fragmentsPerStep = 8
  /// The slides of a transition can be anywhere in their plane.
  private static let wholePlane = Rect(x: -5e4, y: -5e4, width: 1e5, height: 1e5)

  func paintSpace(of node: Node, placedBy matrix: Matrix, in context: Context) {
    let firstPlane = planes.planes.count
    let firstFragment = planes.fragments.count
    let cutsLeft = planes.cutsLeft
    gather(node, space: matrix, delay: context.delay, tint: .one, alpha: 1, isMoving: false, in: context)
    planes.cutsLeft = Self.leastCuts + Self.cutsPerPlane * (planes.planes.count - firstPlane)
    partition(firstFragment..<planes.fragments.count, level: 0, in: context)
    planes.planes.removeLast(planes.planes.count - firstPlane)
    planes.fragments.removeLast(planes.fragments.count - firstFragment)
    planes.cutsLeft = cutsLeft
  }

  private func gather(
    _ node: Node, space: Matrix, delay: Double, tint: SIMD4<Float>, alpha: Double, isMoving: Bool, in context: Context
  ) {
    let alpha = alpha * node.shown.alpha
    let isMoving = isMoving || node.isMoving
    guard alpha > 0 else { return }
    tracker.copies.forEachCopy(in: node, space: space, delay: delay) { placed in
      var copy = placed
      copy.tint *= tint
      let traits = copy.node.drawn.traits
      if traits.contains(.depth), !traits.contains(.transition) {
        return gather(
          copy.node, space: copy.matrix, delay: copy.delay, tint: copy.tint, alpha: alpha, isMoving: isMoving,
          in: context)
      }
      let map = copy.matrix.flattened * context.toTarget
      let extent =
        traits.contains(.transition) ? Self.wholePlane : copy.node.ownExtent
      guard !extent.isEmpty, copy.node.shown.alpha > 0, let fromTarget = map.inverse else { return }
      // The whole pass and not just its damage, so that the cuts are the same in every frame.
      var outline = Polygon(passes.current.whole.rect)
      outline.keep(within: extent, seenThrough: fromTarget)
      guard outline.count > 2 else { return }
      let heights = SIMD3(copy.matrix.row1.z, copy.matrix.row2.z, copy.matrix.row4.z)
      planes.fragments.append(
        .init(plane: planes.planes.count, outline: outline, cut: list.clips[Int(context.clip)].cut))
      planes.planes.append(.init(copy: copy, alpha: alpha, isMoving: isMoving, depth: fromTarget.pullBack(heights)))
    }
  }

  private func partition(_ range: Range<Int>, level: Int, in context: Context) {
    guard range.count > 1, level < Self.deepestPartition, budget.stepsLeft > 0 else {
      for index in range { paint(planes.fragments[index], in: context) }
      return
    }
    budget.stepsLeft -= range.count / Self.fragmentsPerStep
    let splitter = planes.planes[planes.fragments[(range.lowerBound + range.upperBound) / 2].plane].depth
    // What crosses is cut only while there are cuts to spare; all three sides must agree on which.
    let mostCuts = planes.cutsLeft
    for side in -1...1 {
      let start = planes.fragments.count
      var cuts = 0
      for index in range {
        let line = planes.planes[planes.fragments[index].plane].depth - splitter
        let (low, high) = planes.fragments[index].outline.range(of: line)
        let (isBehind, isInFront) = (low < -Self.depthTolerance, high > Self.depthTolerance)
        if isBehind, isInFront, cuts < mostCuts {
          cuts += 1
          if side != 0 {
            planes.fragments.append(cut(planes.fragments[index], along: line * Double(side), isFront: side > 0))
          }
        } else if side == (!isBehind && !isInFront ? 0 : low + high < 0 ? -1 : 1) {
          planes.fragments.append(planes.fragments[index])
        }
      }
      if side < 0 { planes.cutsLeft -= cuts }
      partition(start..<planes.fragments.count, level: side == 0 ? Self.deepestPartition : level + 1, in: context)
      planes.fragments.removeLast(planes.fragments.count - start)
    }
  }

  private func cut(_ whole: PlaneSorter.Fragment, along line: SIMD3<Double>, isFront: Bool) -> PlaneSorter.Fragment {
    var fragment = whole
    fragment.outline.keep(line)
    fragment.cut = list.add(Cut(line: line / Point(line.x, line.y).length, isFront: isFront, previous: whole.cut))
    return fragment
  }

  private func paint(_ fragment: PlaneSorter.Fragment, in outer: Context) {
    let plane = planes.planes[fragment.plane]
    var context = outer.showing(plane.copy)
    var clip = list.clips[Int(outer.clip)]
    context.alpha *= plane.alpha
    context.isMoving = context.isMoving || plane.isMoving
    if fragment.cut != clip.cut {
      clip.cut = fragment.cut
      context.clip = list.add(clip)
    }
    tracker.copies.withSampled(plane.copy, restoringTo: outer.delay) {
      paint(plane.copy.node, placedBy: plane.copy.matrix, in: context)
    }
  }
}
