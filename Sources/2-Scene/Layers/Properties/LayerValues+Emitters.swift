import Geometry

// What follows from the values of an emitter layer and its cells.
extension LayerValues {
  /// In seconds.
  public static let maximumParticleLife: Double = 3600

  /// The cell that these indices lead to.
  public func cell(at address: [Int]) -> LayerValues {
    address.reduce(self) { $1 < $0.cells.count ? $0.cells[$1] : LayerValues(.cell) }
  }

  /// Particles per second from one of this emitter's cells.
  @inlinable public func birthRate(of cell: LayerValues) -> Double {
    cell.flag(.enabled) ? max(cell[.birthRate], 0) * max(self[.birthRate], 0) : 0
  }

  /// The emitter's age, or for a nested cell its parent's, during which this cell emits.
  @inlinable public var emissionWindow: (start: Double, end: Double) {
    (self[.beginTime], self[.duration] > 0 ? self[.beginTime] + self[.duration] : .infinity)
  }

  /// How many particles of its own cells an emitter keeps alive. Those of nested cells are bounded as they are born.
  public var steadyParticleCount: Double {
    cells.reduce(0) { count, cell in
      let life = (cell[.lifetime] * self[.lifetime]).clamped(0, Self.maximumParticleLife)
      return count + birthRate(of: cell) * min(life, cell.emissionWindow.end - cell.emissionWindow.start)
    }
  }

  /// How long after a tick a particle that stems from it can be alive.
  public var longestParticleLife: Double {
    func longest(_ cells: [LayerValues]) -> Double {
      cells.reduce(0) { most, cell in
        let life = (abs(cell[.lifetime]) + abs(cell[.lifetimeRange])) * abs(self[.lifetime])
        return max(most, life.clamped(0, Self.maximumParticleLife) + longest(cell.cells))
      }
    }
    return longest(cells)
  }
}
