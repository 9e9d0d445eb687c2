/// What a subtree counts toward the limits. The counts are whole, and capped so that sums of them stay exact.
struct Load: AdditiveArithmetic {
  static var zero: Load { Load() }
  /// Far above any limit.
  static var cap: Double { 1e9 }

  /// Replicated layers count once per copy.
  var layers: Double = 0
  var dynamicItems: Double = 0
  var particles: Double = 0
  /// See `Footprint`. It leaves out particles and drawing, which `SceneModel.bytes(for:)` adds.
  var bytes: Int = 0
  /// The layers that have an image, a text or a shape to rasterise.
  var drawings: Int = 0
  /// The layers that use variables, or have a template that may.
  var variableUsers: Int = 0
  /// The layers that have a schedule.
  var schedules: Int = 0
  /// The video layers that have a source.
  var videos: Int = 0

  static func + (a: Load, b: Load) -> Load {
    Load(
      layers: a.layers + b.layers, dynamicItems: a.dynamicItems + b.dynamicItems, particles: a.particles + b.particles,
      bytes: a.bytes + b.bytes, drawings: a.drawings + b.drawings, variableUsers: a.variableUsers + b.variableUsers,
      schedules: a.schedules + b.schedules, videos: a.videos + b.videos)
  }

  static func - (a: Load, b: Load) -> Load {
    Load(
      layers: a.layers - b.layers, dynamicItems: a.dynamicItems - b.dynamicItems, particles: a.particles - b.particles,
      bytes: a.bytes - b.bytes, drawings: a.drawings - b.drawings, variableUsers: a.variableUsers - b.variableUsers,
      schedules: a.schedules - b.schedules, videos: a.videos - b.videos)
  }
}
