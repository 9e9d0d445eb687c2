import Geometry
import Layers

/// The particles of one emitter layer.
public final class ParticleSystem {
  /// The particles of one cell, oldest first. Some may be dead, or not yet born at `shownAge`.
  public struct Pool {
    /// The indices that lead from the emitter's cells to this one.
    public let address: [Int]
    public fileprivate(set) var particles: [Particle] = []
    fileprivate var parent: Int?
    /// The part of a particle that is owed from earlier ticks.
    fileprivate var owed: Double = 0
    fileprivate var firstDeath: Double = .infinity
  }

  /// Keeps a whole number of births from being rounded down to one less.
  private static let roundingSlack: Double = 1e-9
  private static let ticksPerSweep: UInt64 = 8
  private static let largestSeed: Double = 0x1p32

  /// A cell's pool comes before those of the cells that it emits.
  public private(set) var pools: [Pool] = []
  /// The emitter's age at the display time.
  public private(set) var shownAge: Double = 0
  private(set) var count: Int = 0
  /// Whether a cell of the emitter itself emits now, or will.
  private(set) var isEmitting: Bool = true
  private var age = 0.0
  private var lastStep = 0.0
  private var ticks: UInt64 = 0

  /// A copy that stays as it is.
  var frozen: ParticleSystem {
    let copy = ParticleSystem()
    copy.pools = pools
    copy.shownAge = shownAge
    return copy
  }

  /// Follows a change of the emitter. Particles live on as long as there is a cell in their place.
  func configure(for emitter: LayerValues) {
    let old = Dictionary(uniqueKeysWithValues: pools.map { ($0.address, $0) })
    pools.removeAll()
    func add(_ cells: [LayerValues], under address: [Int], parent: Int?) {
      for (index, cell) in cells.enumerated() where pools.count < ValueKind.longestList {
        pools.append(old[address + [index]] ?? Pool(address: address + [index]))
        pools[pools.count - 1].parent = parent
        add(cell.cells, under: address + [index], parent: pools.count - 1)
      }
    }
    add(emitter.cells, under: [], parent: nil)
    count = pools.reduce(0) { $0 + $1.particles.count }
    wake()
  }

  func wake() { isEmitting = true }

  func present(fraction: Double) { shownAge = age - lastStep * (1 - fraction) }

  /// Ages by `ticks` ticks of `step` without births, for ticks whose particles would all be dead by now.
  func skip(ticks skipped: UInt64, step: Double, emitter: LayerValues) {
    for index in pools.indices where pools[index].parent == nil {
      let birth = Birth(emitter: emitter, cell: emitter.cell(at: pools[index].address))
      let span = min(age + Double(skipped) * step, birth.window.end) - max(age, birth.window.start)
      pools[index].owed = (pools[index].owed + max(span, 0) * birth.rate).truncatingRemainder(dividingBy: 1)
    }
    age += Double(skipped) * step
    ticks &+= skipped
  }

  /// Ages by `step`, with at most `room` births.
  func tick(step: Double, emitter: LayerValues, room: Int) {
    let start = age
    age += step
    lastStep = step
    isEmitting = false
    ticks &+= 1
    var room = room
    for index in pools.indices {
      let birth = Birth(emitter: emitter, cell: emitter.cell(at: pools[index].address))
      var random = RandomStream(
        seed: (UInt64(emitter[.seed].clamped(0, Self.largestSeed)).scrambled ^ UInt64(index)).scrambled ^ ticks)
      guard birth.rate > 0 else { continue }
      if let parent = pools[index].parent {
        emitChildren(into: index, from: parent, birth, since: start, room: &room, &random)
      } else {
        emit(into: index, birth, since: start, room: &room, &random)
      }
    }
    // Only what was dead before this tick goes, since the display time lies within it.
    for index in pools.indices where pools[index].firstDeath <= start { sweep(index, before: start) }
  }

  private func emit(into index: Int, _ birth: Birth, since start: Double, room: inout Int, _ random: inout RandomStream)
  {
    let (from, to) = (max(start, birth.window.start), min(age, birth.window.end))
    if age < birth.window.end { isEmitting = true }
    guard to > from else { return }
    let owed = pools[index].owed
    let due = owed + (to - from) * birth.rate + Self.roundingSlack
    pools[index].owed = due - due.rounded(.down) - Self.roundingSlack
    for number in 0..<min(Int(floorOf: due), max(room, 0)) {
      add(birth.particle(at: from + (Double(number + 1) - owed) / birth.rate, parent: nil, &random), to: index, &room)
    }
  }

  private func emitChildren(
    into index: Int, from parents: Int, _ birth: Birth, since start: Double, room: inout Int,
    _ random: inout RandomStream
  ) {
    let rate = birth.rate
    let window = birth.window
    for number in pools[parents].particles.indices where room > 0 {
      let parent = pools[parents].particles[number]
      let opening = parent.birth + max(window.start, 0)
      let span = min(parent.death, parent.birth + window.end) - opening
      guard span > 0, age > opening else { continue }
      let born = ((start - opening).clamped(0, span) * rate + Self.roundingSlack).rounded(.down)
      let due = ((age - opening).clamped(0, span) * rate + Self.roundingSlack).rounded(.down)
      for child in 0..<min(max(Int(floorOf: due - born), 0), room) {
        add(birth.particle(at: opening + (born + Double(child + 1)) / rate, parent: parent, &random), to: index, &room)
      }
    }
  }

  private func add(_ particle: Particle, to index: Int, _ room: inout Int) {
    room -= 1
    guard particle.lifetime > 0 else { return }
    pools[index].particles.append(particle)
    pools[index].firstDeath = min(pools[index].firstDeath, particle.death)
    count += 1
  }

  private func sweep(_ index: Int, before time: Double) {
    // The dead are swept in batches, since moving the living costs more than skipping the dead for a while.
    guard ticks % Self.ticksPerSweep == 0 else { return }
    count -= pools[index].removeParticles(deadAt: time)
  }
}

extension ParticleSystem.Pool {
  /// Returns how many it removed. `removeAll(where:)` would swap the living with the dead, which moves twice as much.
  fileprivate mutating func removeParticles(deadAt time: Double) -> Int {
    var living = 0
    var earliest = Double.infinity
    particles.withUnsafeMutableBufferPointer { particles in
      for index in particles.indices where particles[index].death > time {
        earliest = min(earliest, particles[index].death)
        particles[living] = particles[index]
        living += 1
      }
    }
    firstDeath = earliest
    let dead = particles.count - living
    particles.removeLast(dead)
    return dead
  }
}
