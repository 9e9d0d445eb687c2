import Geometry

/// A checked `get`, for the stage to answer.
public struct ValueQuery: Sendable {
  public enum Subject: Sendable {
    case everything, velocity, angularVelocity
    case path(PropertyPath)
  }

  public let layer: LayerHandle
  public let subject: Subject

  public init(layer: LayerHandle, subject: Subject) {
    self.layer = layer
    self.subject = subject
  }
}

/// The stage's answer to a `ValueQuery`.
public enum ValueAnswer: Sendable {
  case everything(model: LayerValues, shown: LayerValues, isRoot: Bool)
  case velocity(Point)
  case angularVelocity(Double)
  case path(PropertyPath, LayerType, model: Value, shown: Value)
}
