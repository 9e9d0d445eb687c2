/// A layer property, or a part of one, whose values are of type `V`.
public struct Property<V: PropertyValue>: Sendable {
  public let name: String

  public init(_ name: String = #function) { self.name = name }

  fileprivate func part<Part>(_ part: String = #function) -> Property<Part> { Property<Part>("\(name).\(part)") }
}

/// Names a property in a way that the compiler checks: `\.opacity`, `\.position.x`, `\.transform.rotation.z`.
public typealias PropertyPath<V: PropertyValue> = KeyPath<Properties, Property<V>>

/// Every property of every type of layer. Extend it to name a key path of your own, such as an emitter cell's.
public struct Properties: Sendable {
  static func name<V>(of path: PropertyPath<V>) -> String { Properties()[keyPath: path].name }

  // Geometry
  public var frame: Property<Rect> { Property() }
  public var bounds: Property<Rect> { Property() }
  public var position: Property<Point> { Property() }
  public var zPosition: Property<Double> { Property() }
  public var anchorPoint: Property<Point> { Property() }
  public var anchorPointZ: Property<Double> { Property() }
  public var transform: Property<Transform> { Property() }
  public var sublayerTransform: Property<Transform> { Property() }
  public var doubleSided: Property<Bool> { Property() }
  public var autoresizingMask: Property<[String]> { Property() }

  // Layout
  public var layout: Property<Flow> { Property() }
  public var padding: Property<Insets> { Property() }
  public var gap: Property<Gap> { Property() }
  public var flexWrap: Property<Bool> { Property() }
  public var justifyContent: Property<Justification> { Property() }
  public var alignItems: Property<Alignment> { Property() }
  public var gridColumns: Property<[Length]> { Property() }
  public var layoutDirection: Property<LayoutDirection> { Property() }
  public var width: Property<Length> { Property() }
  public var height: Property<Length> { Property() }
  public var flexBasis: Property<Length> { Property() }
  public var minWidth: Property<Length?> { Property() }
  public var maxWidth: Property<Length?> { Property() }
  public var minHeight: Property<Length?> { Property() }
  public var maxHeight: Property<Length?> { Property() }
  public var flexGrow: Property<Double> { Property() }
  public var flexShrink: Property<Double> { Property() }
  public var margin: Property<Insets> { Property() }
  public var alignSelf: Property<Alignment> { Property() }
  public var aspectRatio: Property<Double?> { Property() }
  public var columnSpan: Property<Int> { Property() }
  public var inset: Property<Insets?> { Property() }

  // Appearance
  public var hidden: Property<Bool> { Property() }
  public var opacity: Property<Double> { Property() }
  public var allowsGroupOpacity: Property<Bool> { Property() }
  public var allowsEdgeAntialiasing: Property<Bool> { Property() }
  public var backgroundColor: Property<Color> { Property() }
  public var cornerRadius: Property<Double> { Property() }
  public var maskedCorners: Property<[String]> { Property() }
  public var cornerCurve: Property<CornerCurve> { Property() }
  public var borderWidth: Property<Double> { Property() }
  public var borderColor: Property<Color> { Property() }
  public var masksToBounds: Property<Bool> { Property() }
  public var shadowColor: Property<Color> { Property() }
  public var shadowOpacity: Property<Double> { Property() }
  public var shadowRadius: Property<Double> { Property() }
  public var shadowOffset: Property<Size> { Property() }
  public var shadowPath: Property<String?> { Property() }
  public var blurRadius: Property<Double> { Property() }
  public var backdropBlurRadius: Property<Double> { Property() }
  public var blendMode: Property<BlendMode> { Property() }
  public var shouldRasterize: Property<Bool> { Property() }

  // Images
  public var contents: Property<String?> { Property() }
  public var contentsGravity: Property<ContentsGravity> { Property() }
  public var contentsRect: Property<Rect> { Property() }
  public var contentsCenter: Property<Rect> { Property() }
  public var contentsScale: Property<Double> { Property() }
  public var tintColor: Property<Color?> { Property() }
  public var magnificationFilter: Property<MagnificationFilter> { Property() }
  public var contentsRepeatCount: Property<Double> { Property() }
  public var contentsResizing: Property<ContentsResizing> { Property() }
  public var maskMode: Property<MaskMode> { Property() }
  public var filter: Property<Filter> { Property() }
  public var backdropFilter: Property<Filter> { Property() }

  // Time
  public var speed: Property<Double> { Property() }
  public var timeOffset: Property<Double> { Property() }
  public var beginTime: Property<Double> { Property() }

  // Touch and dynamics
  public var gestures: Property<[Gesture]> { Property() }
  public var pressed: Property<Values> { Property() }
  public var draggable: Property<JSON> { Property() }
  public var userInteractionEnabled: Property<Bool> { Property() }
  public var hitPath: Property<String?> { Property() }
  public var focusable: Property<Bool> { Property() }
  public var focused: Property<Values> { Property() }
  public var sendsKey: Property<KeyInput?> { Property() }
  public var velocity: Property<Point> { Property() }
  public var angularVelocity: Property<Double> { Property() }

  // Variables and lists
  public var variables: Property<JSON> { Property() }
  public var template: Property<Layer> { Property() }
  public var items: Property<[Item]> { Property() }

  // Bindings and time
  public var bind: Property<Bindings> { Property() }
  public var schedule: Property<Schedule?> { Property() }
  public var watched: Property<Bool> { Property() }

  // The root
  public var output: Property<String> { Property() }
  public var designSize: Property<Size> { Property() }
  public var transient: Property<Bool> { Property() }

  // Text
  public var string: Property<String> { Property() }
  public var font: Property<String> { Property() }
  public var fontWeight: Property<Double> { Property() }
  public var fontFeatures: Property<JSON> { Property() }
  public var fontSize: Property<Double> { Property() }
  public var foregroundColor: Property<Color> { Property() }
  public var alignmentMode: Property<AlignmentMode> { Property() }
  public var verticalAlignment: Property<VerticalAlignment> { Property() }
  public var wrapped: Property<Bool> { Property() }
  public var truncationMode: Property<TruncationMode> { Property() }
  public var lineSpacing: Property<Double> { Property() }
  public var letterSpacing: Property<Double> { Property() }
  public var maximumLines: Property<Int> { Property() }
  public var minimumScaleFactor: Property<Double> { Property() }
  public var editable: Property<Bool> { Property() }
  public var secure: Property<Bool> { Property() }
  public var placeholder: Property<String> { Property() }
  public var maximumLength: Property<Int> { Property() }

  // Shapes
  public var path: Property<String> { Property() }
  public var fillColor: Property<Color> { Property() }
  public var fillRule: Property<FillRule> { Property() }
  public var strokeColor: Property<Color> { Property() }
  public var strokeStart: Property<Double> { Property() }
  public var strokeEnd: Property<Double> { Property() }
  public var lineWidth: Property<Double> { Property() }
  public var lineCap: Property<LineCap> { Property() }
  public var lineJoin: Property<LineJoin> { Property() }
  public var miterLimit: Property<Double> { Property() }
  public var lineDashPattern: Property<[Double]> { Property() }
  public var lineDashPhase: Property<Double> { Property() }
  public var strokeOffset: Property<Double> { Property() }
  public var fillGradient: Property<ShapeGradient?> { Property() }
  public var strokeGradient: Property<ShapeGradient?> { Property() }

  // Gradients
  public var gradientType: Property<GradientType> { Property() }
  public var colors: Property<[Color]> { Property() }
  public var locations: Property<[Double]> { Property() }
  public var startPoint: Property<Point> { Property() }
  public var endPoint: Property<Point> { Property() }
  public var focalOffset: Property<Point> { Property() }

  // Replicators
  public var instanceCount: Property<Int> { Property() }
  public var instanceDelay: Property<Double> { Property() }
  public var instanceTransform: Property<Transform> { Property() }
  public var instanceColor: Property<Color> { Property() }
  public var instanceRedOffset: Property<Double> { Property() }
  public var instanceGreenOffset: Property<Double> { Property() }
  public var instanceBlueOffset: Property<Double> { Property() }
  public var instanceAlphaOffset: Property<Double> { Property() }
  public var preservesDepth: Property<Bool> { Property() }

  // Emitters
  public var emitterCells: Property<[JSON]> { Property() }
  public var emitterPosition: Property<Point> { Property() }
  public var emitterZPosition: Property<Double> { Property() }
  public var emitterSize: Property<Size> { Property() }
  public var emitterDepth: Property<Double> { Property() }
  public var emitterShape: Property<EmitterShape> { Property() }
  public var emitterMode: Property<EmitterMode> { Property() }
  public var renderMode: Property<String> { Property() }
  public var birthRate: Property<Double> { Property() }
  public var lifetime: Property<Double> { Property() }
  public var scale: Property<Double> { Property() }
  public var spin: Property<Double> { Property() }
  public var seed: Property<Int> { Property() }

  // Scrolling
  public var contentSize: Property<Size> { Property() }
  public var contentOffset: Property<Point> { Property() }
  public var scrollMode: Property<ScrollMode> { Property() }
  public var decelerationRate: Property<Double> { Property() }
  public var bounces: Property<Bool> { Property() }
  public var pagingEnabled: Property<Bool> { Property() }
  public var contentInset: Property<Insets> { Property() }
  public var indicatorColor: Property<Color> { Property() }
  public var snapInterval: Property<Double> { Property() }
  public var directionalLock: Property<Bool> { Property() }
  public var minimumZoomScale: Property<Double> { Property() }
  public var maximumZoomScale: Property<Double> { Property() }
  public var zoomScale: Property<Double> { Property() }
  public var sticky: Property<Bool> { Property() }

  // Lottie files, videos and windows
  public var source: Property<MediaSource?> { Property() }
  public var loops: Property<Bool> { Property() }
  public var segment: Property<LottieSegment?> { Property() }
  public var progress: Property<Double?> { Property() }
  public var rate: Property<Double> { Property() }
  public var currentTime: Property<Double> { Property() }
  public var volume: Property<Double> { Property() }
  public var colorRange: Property<ColorRange> { Property() }
  public var appId: Property<String?> { Property() }
}

extension Property where V == SIMD2<Double> {
  public var x: Property<Double> { part() }
  public var y: Property<Double> { part() }
  public var width: Property<Double> { part() }
  public var height: Property<Double> { part() }
}

extension Property where V == Rect {
  public var origin: Property<Point> { part() }
  public var size: Property<Size> { part() }
}

extension Property where V == ShapeGradient? {
  public var gradientType: Property<GradientType> { part() }
  public var colors: Property<[Color]> { part() }
  public var locations: Property<[Double]> { part() }
  public var startPoint: Property<Point> { part() }
  public var endPoint: Property<Point> { part() }
  public var focalOffset: Property<Point> { part() }
}

extension Property where V == Transform {
  /// About z, unless an axis follows.
  public var rotation: Property<Double> { part() }
  /// Of all axes, unless one follows.
  public var scale: Property<Double> { part() }
  public var translation: Property<Point> { part() }
}

/// The axes of a transform's rotation and scale.
extension Property where V == Double {
  public var x: Property<Double> { part() }
  public var y: Property<Double> { part() }
  public var z: Property<Double> { part() }
}
