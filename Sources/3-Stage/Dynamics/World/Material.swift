import Layers

/// An item's properties with all of its `item` behaviors applied.
struct Material: Equatable {
  var density: Double = 1
  var elasticity: Double = 0
  var friction: Double = 0
  var resistance: Double = 0
  var angularResistance: Double = 0
  var charge: Double = 0
  var allowsRotation: Bool = true
  var anchored: Bool = false
  var shape: ItemProperties.Shape = .rectangle

  mutating func adopt(_ properties: ItemProperties) {
    density = properties.density ?? density
    elasticity = properties.elasticity ?? elasticity
    friction = properties.friction ?? friction
    resistance = properties.resistance ?? resistance
    angularResistance = properties.angularResistance ?? angularResistance
    charge = properties.charge ?? charge
    allowsRotation = properties.allowsRotation ?? allowsRotation
    anchored = properties.anchored ?? anchored
    shape = properties.shape ?? shape
  }
}
