import Geometry
import Layers

/// The joint that carries out an attachment. It remembers how its ends lay when they were first joined, so that moving
/// the anchor drags the item.
final class AttachmentJoint {
  /// In points. A shorter rod has no direction, and acts as a hinge.
  private static let shortestRod: Double = 1
  /// In hertz.
  private static let frequencies: ClosedRange<Double> = 1e-6...1000
  private static let mostDamping: Double = 1000
  /// The least share of the integrator's own damping that a spring keeps.
  private static let leastKeptDamping: Double = 0.001

  let key: String
  let item: Item
  let other: Item?
  var attachment: Attachment {
    didSet { length = attachment.length ?? length }
  }

  /// From the centre of each item's bounds, in its frame.
  private let itemEnd: Point
  private let otherEnd: Point
  private var length: Double
  private let neutralAngle: Double
  /// The angle of `other` that the attachment's axis was given for.
  private let axisAngle: Double
  private var joint: Joint?

  init(key: String, _ attachment: Attachment, item: Item, other: Item?) {
    self.key = key
    self.attachment = attachment
    self.item = item
    self.other = other
    let onItem = item.worldPoint(attachment.offset ?? .zero)
    let onOther = other?.worldPoint(attachment.toOffset ?? .zero) ?? attachment.anchor ?? .zero
    if attachment.kind.hasLength {
      itemEnd = attachment.offset ?? .zero
      otherEnd = attachment.toOffset ?? .zero
    } else {
      let meeting = attachment.anchor ?? (attachment.toOffset == nil ? onItem : onOther)
      itemEnd = attachment.offset ?? item.localPoint(meeting)
      otherEnd = other.map { attachment.toOffset ?? $0.localPoint(meeting) } ?? .zero
    }
    length = attachment.length ?? min((onItem - onOther).length, Behavior.reach)
    axisAngle = other?.angle ?? 0
    neutralAngle = item.angle - axisAngle
  }

  /// Whether `next` joins the same ends in the same way.
  func continues(as next: Attachment, item: Item, other: Item?) -> Bool {
    item === self.item && other === self.other && next.kind == attachment.kind && next.offset == attachment.offset
      && next.toOffset == attachment.toOffset && (other == nil || next.anchor == attachment.anchor)
  }

  /// Call it before every step, since the lever of a channel changes as the item slides along it.
  func limitLeverage() {
    item.limitLeverage(forLever: (itemEnd - item.shape.centroid).length)
    guard let other else { return }
    let end = attachment.kind == .sliding ? item.worldPoint(itemEnd) : other.worldPoint(otherEnd)
    other.limitLeverage(forLever: (end - other.motion.center).length)
  }

  /// Makes the joint, or makes it again if the attachment or its items have changed.
  func connect(ground: Body) {
    limitLeverage()
    let anchorA = other.map { otherEnd - $0.shape.centroid } ?? attachment.anchor ?? .zero
    let anchorB = itemEnd - item.shape.centroid
    let plan = Joint.Plan(
      rule: rule(anchorA, anchorB), anchorA: anchorA, anchorB: anchorB, referenceAngle: referenceAngle,
      bodiesCollide: attachment.kind.hasLength)
    guard plan != joint?.plan else { return }
    disconnect()
    joint = Joint(plan, between: other?.body ?? ground, item.body)
  }

  func disconnect() {
    joint?.destroy()
    joint = nil
  }

  /// In terms of the bodies' own angles, and the nearest such to how they lie unless a range counts the turns.
  private var referenceAngle: Double {
    guard !attachment.kind.hasLength else { return 0 }
    let exact = neutralAngle - item.turns + (other?.turns ?? 0)
    if attachment.kind == .pin { return attachment.range == nil ? 0 : exact.clamped(-Behavior.reach, Behavior.reach) }
    let present = item.motion.angle - (other?.motion.angle ?? 0)
    let wrapped = exact.wrapped
    return wrapped + 2 * .pi * ((present - wrapped) / (2 * .pi)).rounded()
  }

  private func rule(_ anchorA: Point, _ anchorB: Point) -> Joint.Rule {
    switch attachment.kind {
    case .rod, .spring:
      if attachment.frequency > 0 { return spring(anchorA, anchorB) }
      return length < Self.shortestRod ? .hinge(frictionTorque: 0, angles: nil) : .rod(length: length)
    case .limit: return .rope(length: length)
    case .fixed: return .weld
    case .pin: return .hinge(frictionTorque: attachment.frictionTorque, angles: attachment.range)
    case .sliding: return .slider(axis: attachment.axis.rotated(by: -axisAngle), range: attachment.range)
    }
  }

  private func spring(_ anchorA: Point, _ anchorB: Point) -> Joint.Rule {
    var inverseMass = 0.0
    var inverseMassAtAnchors = 0.0
    for (end, anchor) in [(other, anchorA), (item, anchorB)] {
      guard let end, end.isMovable else { continue }
      inverseMass += 1 / end.mass
      inverseMassAtAnchors += 1 / end.mass + anchor.dot(anchor) / end.inertia
    }
    let mass = inverseMass > 0 ? 1 / inverseMass : 1
    let rate = 2 * .pi * attachment.frequency.clamped(Self.frequencies.lowerBound, Self.frequencies.upperBound)
    let stiffness = mass * rate * rate
    // Box2D integrates a spring implicitly, which acts as a damper of stiffness × tick and would stop a free swing
    // in seconds. That damper is taken off again, but for the share that keeps a stiff spring stable.
    let kept = (2 * stiffness * inverseMassAtAnchors * World.tick * World.tick).clamped(Self.leastKeptDamping, 1)
    let damping = 2 * mass * rate * min(attachment.damping, Self.mostDamping) - (1 - kept) * stiffness * World.tick
    return .spring(length: length, stiffness: stiffness, damping: damping)
  }
}

extension Item {
  fileprivate func worldPoint(_ offset: Point) -> Point {
    motion.center + (offset - shape.centroid).rotated(by: motion.angle)
  }

  fileprivate func localPoint(_ point: Point) -> Point {
    (point - motion.center).rotated(by: -motion.angle) + shape.centroid
  }
}
