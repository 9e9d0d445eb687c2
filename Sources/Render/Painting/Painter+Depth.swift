import Geometry
import Scene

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

  func paintSpace(of node: Node, placedBy matrix: Matrix, in context: Context) {
    let (firstPlane, firstFragment, cutsLeft) = (planes.planes.count, planes.fragments.count, planes.cutsLeft)
    gather(node, space: matrix, delay: context.delay, tint: .one, alpha: 1, isMoving: false, in: context)
    planes.cutsLeft = 64 + 2 * (planes.planes.count - firstPlane)
    partition(firstFragment..<planes.fragments.count, level: 0, in: context)
    planes.planes.removeLast(planes.planes.count - firstPlane)
    planes.fragments.removeLast(planes.fragments.count - firstFragment)
    planes.cutsLeft = cutsLeft
  }

  private func gather(
    _ node: Node, space: Matrix, delay: Double, tint: SIMD4<Float>, alpha: Double, isMoving: Bool, in context: Context
  ) {
    let (alpha, isMoving) = (alpha * node.shown.alpha, isMoving || node.isMoving)
    guard alpha > 0 else { return }
    layout.forEachCopy(in: node, space: space, delay: delay) { placed in
      var copy = placed
      copy.tint *= tint
      let traits = copy.node.traits
      if traits.contains(.depth), !traits.contains(.transition) {
        return gather(
          copy.node, space: copy.matrix, delay: copy.delay, tint: copy.tint, alpha: alpha, isMoving: isMoving,
          in: context)
      }
      let map = copy.matrix.flattened * context.toTarget
      let extent =
        traits.contains(.transition) ? Rect(size: Size(1e5, 1e5)).offset(by: Point(-5e4, -5e4)) : copy.node.ownExtent
      guard !extent.isEmpty, copy.node.shown.alpha > 0, let fromTarget = map.inverse else { return }
      // The whole pass and not just its damage, so that the cuts are the same in every frame.
      var outline = Polygon(pass.whole.rect)
      outline.keep(within: extent, seenThrough: fromTarget)
      guard outline.count > 2 else { return }
      let heights = SIMD3(copy.matrix.row1.z, copy.matrix.row2.z, copy.matrix.row4.z)
      planes.fragments.append(
        .init(plane: planes.planes.count, outline: outline, cut: list.clips[Int(context.clip)].cut))
      planes.planes.append(.init(copy: copy, alpha: alpha, isMoving: isMoving, depth: fromTarget.pullBack(heights)))
    }
  }

  private func partition(_ range: Range<Int>, level: Int, in context: Context) {
    guard range.count > 1, level < Self.deepestPartition, layout.stepsLeft > 0 else {
      for index in range { paint(planes.fragments[index], in: context) }
      return
    }
    layout.stepsLeft -= range.count / 8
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
    list.cuts.append(Cut(line: line / Point(line.x, line.y).length, isFront: isFront, previous: whole.cut))
    fragment.cut = Int32(truncatingIfNeeded: list.cuts.count - 1)
    return fragment
  }

  private func paint(_ fragment: PlaneSorter.Fragment, in outer: Context) {
    let plane = planes.planes[fragment.plane]
    var (context, clip) = (outer.showing(plane.copy), list.clips[Int(outer.clip)])
    context.alpha *= plane.alpha
    context.isMoving = context.isMoving || plane.isMoving
    if fragment.cut != clip.cut {
      clip.cut = fragment.cut
      context.clip = list.add(clip)
    }
    // Gathering has put the subtree back to the time of the space around it.
    let node = plane.copy.node
    let isLate = plane.copy.delay != outer.delay && layout.retime(node, delay: plane.copy.delay)
    paint(node, placedBy: plane.copy.matrix, in: context)
    if isLate { layout.retime(node, delay: outer.delay) }
  }
}
