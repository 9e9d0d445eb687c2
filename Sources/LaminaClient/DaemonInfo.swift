import Wire

/// What a daemon is, and what it shows.
public struct DaemonInfo: Equatable, Sendable {
  /// An optional part of the daemon. Not an enumeration, because later versions add features.
  public struct Feature: RawRepresentable, Hashable, PropertyValue {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }
    private init(_ name: String = #function) { rawValue = name }

    public static var layout: Feature { Feature() }
    public static var bindings: Feature { Feature() }
    public static var svg: Feature { Feature() }
    public static var lottie: Feature { Feature() }
    public static var video: Feature { Feature() }
    public static var wayland: Feature { Feature() }
  }

  /// The daemon's release.
  public let version: String
  public let features: Set<Feature>
  /// It is different after every restart.
  public let instance: String
  /// In seconds since the daemon started.
  public let time: Double
  public let renderer: String
  /// Oldest first.
  public let scenes: [String]
  public let limits: [String: Int]
  public let outputs: [Output]
  public let surfaces: [Surface]

  init(_ json: JSON) throws {
    version = try json.read("version")
    // Release 1.0 reports neither features nor surfaces.
    features = Set(json["features"].flatMap([Feature].init(json:)) ?? [])
    surfaces = try json["surfaces"]?.asList(Surface.init) ?? []
    instance = try json.read("instance")
    time = try json.read("time")
    renderer = try json.read("renderer")
    scenes = try json.read("scenes")
    let members = try json.read("limits", as: JSON.self).asObject().members
    limits = Dictionary(members.map { ($0.key, $0.value) }, uniquingKeysWith: { $1 }).compactMapValues(\.integer)
    outputs = try json.read("outputs", as: JSON.self).asList(Output.init)
  }
}

/// The window of a Wayland program.
public struct Surface: Equatable, Sendable {
  public let appId: String
  public let title: String
  public let size: Size
  public let isMapped: Bool

  init(_ json: JSON) throws {
    appId = try json.read("appId")
    title = try json.read("title")
    size = try json.read("size")
    isMapped = try json.read("mapped")
  }
}
