import Wire

/// What a Lottie or a video layer plays: an asset, a file or a URL, or for a video a list of them.
public struct MediaSource: PropertyValue, Equatable, ExpressibleByStringLiteral, ExpressibleByArrayLiteral {
  public let names: [String]

  public init(_ names: [String]) { self.names = names }
  public init(stringLiteral name: String) { names = [name] }
  public init(arrayLiteral names: String...) { self.names = names }

  public init?(json: JSON) {
    guard let names = json.string.map({ [$0] }) ?? [String](json: json) else { return nil }
    self.names = names
  }

  public var json: JSON { names.count == 1 ? names[0].json : names.json }
}

/// The part of a Lottie file that is played.
public enum LottieSegment: PropertyValue, Equatable {
  case marker(String)
  case frames(from: Double, to: Double)

  public init?(json: JSON) {
    guard let segment = json.string.map(Self.marker) ?? Point(json: json).map({ .frames(from: $0.x, to: $0.y) }) else {
      return nil
    }
    self = segment
  }

  public var json: JSON {
    switch self {
    case .marker(let name): name.json
    case .frames(let from, let to): [from, to].json
    }
  }
}

/// The gradient of a shape's fill or stroke. Its points are in the path's coordinates.
public struct ShapeGradient: PropertyValue, Equatable {
  public let json: JSON

  public init?(json: JSON) {
    guard json.object != nil else { return nil }
    self.json = json
  }

  public init(
    _ colors: [Color], type: GradientType? = nil, locations: [Double]? = nil, from start: Point? = nil,
    to end: Point? = nil, focalOffset: Point? = nil
  ) {
    json = .object(
      JSONObject(given: [
        "gradientType": type?.json, "colors": colors.json, "locations": locations?.json, "startPoint": start?.json,
        "endPoint": end?.json, "focalOffset": focalOffset?.json,
      ]))
  }
}

/// The reply to the upload of a Lottie file.
public struct LottieDescription: Equatable, Sendable {
  public let size: Size
  /// In seconds.
  public let duration: Double
  public let frameRate: Double
  public let markers: [String]
  /// What the file uses that is not drawn.
  public let warnings: [String]
}
