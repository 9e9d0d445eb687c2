import CDRM

/// A card's objects and their state at one moment.
struct DRMResources {
  var connectors: [DRMConnector]
  var crtcs: [DRMCRTC]
  var planes: [DRMPlane]
}

/// The properties that Lamina reads or sets, under the kernel's names.
enum PropertyName: String, CaseIterable {
  case active = "ACTIVE"
  case mode = "MODE_ID"
  case crtc = "CRTC_ID"
  case linkStatus = "link-status"
  case panelOrientation = "panel orientation"
  case nonDesktop = "non-desktop"
  case planeType = "type"
  case formats = "IN_FORMATS"
  case framebuffer = "FB_ID"
  case damage = "FB_DAMAGE_CLIPS"
  case rotation = "rotation"
  case depth = "zpos"
  case alpha = "alpha"
  case colorEncoding = "COLOR_ENCODING"
  case colorRange = "COLOR_RANGE"
  case sourceX = "SRC_X"
  case sourceY = "SRC_Y"
  case sourceWidth = "SRC_W"
  case sourceHeight = "SRC_H"
  case x = "CRTC_X"
  case y = "CRTC_Y"
  case width = "CRTC_W"
  case height = "CRTC_H"
}

typealias DRMProperties = [PropertyName: (id: UInt32, value: UInt64)]

protocol DRMObject {
  var id: UInt32 { get }
  var properties: DRMProperties { get }
}

struct DRMConnector: DRMObject {
  var id: UInt32
  var name: String
  var isConnected: Bool
  var modes: [DRMMode]
  var possibleCRTCs: [UInt32]
  /// The CRTC that drives it now, or 0.
  var crtc: UInt32
  var properties: DRMProperties
  /// False if the driver cannot tell whether anything is attached. `isConnected` is then true.
  var sensesMonitor: Bool = true

  /// Some drivers give a panel no type, as Allwinner's does with parallel RGB.
  var isBuiltIn: Bool { ["eDP-", "LVDS-", "DSI-", "DPI-", "SPI-", "Unknown-"].contains(where: name.hasPrefix) }
  var hasBadLink: Bool { properties[.linkStatus]?.value == UInt64(DRM_MODE_LINK_STATUS_BAD) }
  /// A VR headset, for one, is connected but is no place for a scene.
  var hasMonitor: Bool { isConnected && !modes.isEmpty && properties[.nonDesktop]?.value != 1 }
  /// A composite output, for one, lists its modes with nothing attached.
  var hasCertainMonitor: Bool { hasMonitor && (sensesMonitor || isBuiltIn) }

  /// The turn that makes a picture upright on a panel mounted upside down, left side up or right side up.
  var mounting: OutputRotation {
    switch properties[.panelOrientation]?.value {
    case 1: .upsideDown
    case 2: .counterclockwise
    case 3: .clockwise
    default: .upright
    }
  }
}

struct DRMCRTC: DRMObject {
  var id: UInt32
  /// Nil while it is off.
  var mode: DRMMode?
  var properties: DRMProperties
}

struct DRMPlane: DRMObject {
  var id: UInt32
  var possibleCRTCs: [UInt32]
  /// The CRTC that shows it now, or 0.
  var crtc: UInt32
  /// Each with the modifiers that it can have; none where the driver has no modifiers.
  var formats: [PixelFormat: [UInt64]]
  var properties: DRMProperties

  var isPrimary: Bool { properties[.planeType]?.value == UInt64(DRM_PLANE_TYPE_PRIMARY) }
  var isOverlay: Bool { properties[.planeType]?.value == UInt64(DRM_PLANE_TYPE_OVERLAY) }
}

/// The formats that Lamina can draw, best first.
public enum PixelFormat: CaseIterable, Sendable {
  case xrgb8888, argb8888, xbgr8888, rgb565

  init?(fourCC: UInt32) {
    guard let format = Self.allCases.first(where: { $0.fourCC == fourCC }) else { return nil }
    self = format
  }

  public var fourCC: UInt32 {
    switch self {
    case .xrgb8888: lamina_format_xrgb8888
    case .argb8888: lamina_format_argb8888
    case .xbgr8888: lamina_format_xbgr8888
    case .rgb565: lamina_format_rgb565
    }
  }

  public var bytesPerPixel: Int { self == .rgb565 ? 2 : 4 }
}
