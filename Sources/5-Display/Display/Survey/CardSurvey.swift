import CDRM
import Platform
import Wire

/// Describes the machine's cards for `laminactl doctor`, and changes nothing on a screen.
public struct CardSurvey {
  private let options: DisplayOptions

  public init(options: DisplayOptions) { self.options = options }

  public var cards: JSON {
    let names = ((try? File.names(in: "/dev/dri")) ?? []).filter { $0.hasPrefix("card") }
    return .array(names.map { describe(cardAt: "/dev/dri/" + $0) })
  }

  /// The card that the daemon would use.
  public func chooseCard(drawingWith driver: any GraphicsDriver) throws -> LinuxCard? {
    try LinuxHost(options: options, driver: driver, store: nil).findCard() as? LinuxCard
  }

  private func describe(cardAt path: String) -> JSON {
    let card: LinuxCard
    do {
      card = try LinuxCard(path: path)
    } catch {
      return ["path": .string(path), "error": .string(error.reason)]
    }
    // A card that only renders refuses to list outputs.
    let resources = (try? card.resources(probing: true)) ?? DRMResources(connectors: [], crtcs: [], planes: [])
    return [
      "path": .string(path), "driver": .string(card.driverName), "hasOtherMaster": .bool(!card.isMaster),
      "atomic": .bool(card.isAtomic), "dumbBuffers": .bool(card.has(capability: DRM_CAP_DUMB_BUFFER)),
      "modifiers": .bool(card.has(capability: DRM_CAP_ADDFB2_MODIFIERS)), "crtcs": JSON(resources.crtcs.count),
      "connectors": .array(resources.connectors.map { describe($0, among: resources) }),
      "planes": .array(resources.planes.map { describe($0, of: card) }),
    ]
  }

  private func describe(_ connector: DRMConnector, among resources: DRMResources) -> JSON {
    let status = !connector.sensesMonitor ? "unknown" : connector.isConnected ? "connected" : "disconnected"
    var fields: JSONObject = [
      "name": .string(connector.name), "status": .string(status), "hasMonitor": .bool(connector.hasMonitor),
      "modes": JSON(strings: connector.modes.ordered(first: nil).map(\.description)),
    ]
    fields["shownMode"] = resources.crtcs.first { $0.id == connector.crtc }?.mode.map { .string($0.description) }
    switch options.settings[output: connector.name].mode {
    case .off:
      fields["isSetOff"] = true
    case .size(let width, let height, let refresh):
      fields["lacksSetMode"] = .bool(connector.modes.matching(width: width, height: height, refresh: refresh) == nil)
    case .current, .preferred:
      break
    }
    return .object(fields)
  }

  private func describe(_ plane: DRMPlane, of card: LinuxCard) -> JSON {
    let isCursor = plane.properties[.planeType]?.value == UInt64(DRM_PLANE_TYPE_CURSOR)
    let modifiers = Set(plane.formats.values.joined()).sorted()
    return [
      "type": plane.isPrimary ? "primary" : isCursor ? "cursor" : "overlay",
      "formats": JSON(strings: card.formatCodes(ofPlane: plane.id)), "canDraw": .bool(!plane.formats.isEmpty),
      "modifiers": JSON(strings: modifiers.map { "0x" + String($0, radix: 16) }),
      "damageClips": .bool(plane.properties[.damage] != nil),
    ]
  }
}

extension LinuxCard {
  fileprivate var driverName: String {
    guard let version = drmGetVersion(descriptor) else { return "unknown" }
    defer { drmFreeVersion(version) }
    return String(cString: version.pointee.name)
  }

  /// Four letters for each format, such as `XR24`, also for those that Lamina cannot draw.
  fileprivate func formatCodes(ofPlane id: UInt32) -> [String] {
    guard let plane = drmModeGetPlane(descriptor, id) else { return [] }
    defer { drmModeFreePlane(plane) }
    return UnsafeBufferPointer(start: plane.pointee.formats, count: Int(plane.pointee.count_formats)).map { code in
      withUnsafeBytes(of: code.littleEndian) { String(decoding: $0, as: UTF8.self).filter { $0 != " " } }
    }
  }
}
