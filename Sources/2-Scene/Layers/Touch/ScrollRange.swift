import Geometry

/// The offsets at which a scroll layer may rest.
public struct ScrollRange: Equatable, Sendable {
  /// A smaller `snapInterval` counts as none.
  public static let leastSnapInterval: Double = 1e-3

  public let start: Point
  public let end: Point

  /// `zoom` takes the place of the layer's `zoomScale`.
  public init(_ values: LayerValues, zoom: Double? = nil) {
    let insets = values.insets(.contentInset)
    let view = values.bounds.size
    let content = values.size(.contentSize)
    let zoom = zoom ?? values.zoom
    start = Point(0 - insets.left, 0 - insets.top)
    end = Point(
      max(content.width * zoom - view.width + insets.right, start.x),
      max(content.height * zoom - view.height + insets.bottom, start.y))
  }

  public func clamping(_ offset: Point) -> Point {
    Point(offset.x.clamped(start.x, end.x), offset.y.clamped(start.y, end.y))
  }
}

/// What the stage tells the model of a list that moves, so that the rows are there before they come into view.
public struct ListViewReport: Sendable {
  public let list: LayerHandle
  /// As shown, less all shifts of the content so far.
  public let offset: Point
  public let velocity: Point
  public let zoom: Double
  public let isAtRest: Bool
  /// The last transaction that the stage had seen.
  public let transaction: Int

  public init(list: LayerHandle, offset: Point, velocity: Point, zoom: Double, isAtRest: Bool, transaction: Int) {
    self.list = list
    self.offset = offset
    self.velocity = velocity
    self.zoom = zoom
    self.isAtRest = isAtRest
    self.transaction = transaction
  }
}

extension LayerValues {
  @inlinable public static var zoomScales: ClosedRange<Double> { 1e-3...1e3 }

  /// `zoomScale`, which an animation may have carried out of its range.
  @inlinable public var zoom: Double {
    self[.zoomScale].clamped(Self.zoomScales.lowerBound, Self.zoomScales.upperBound)
  }

  /// Nil unless a pinch can zoom the layer.
  public var zoomLimits: ClosedRange<Double>? {
    self[.minimumZoomScale] < self[.maximumZoomScale] ? self[.minimumZoomScale]...self[.maximumZoomScale] : nil
  }

  /// A scroll layer that knows nothing of its content's size takes any offset.
  public var hasScrollContent: Bool { size(.contentSize) != Size(0, 0) || flow != .none }

  /// The axis along which a scroll layer's sticky sublayers stay, and its rows follow each other.
  public var scrollsSideways: Bool {
    switch flow {
    case .row: return !flag(.flexWrap)
    case .column, .grid: return false
    case .none:
      let mode: ScrollMode = choice(.scrollMode)
      let content = size(.contentSize)
      return mode == .horizontally || (mode == .both && content.height <= bounds.height && content.width > bounds.width)
    }
  }
}
