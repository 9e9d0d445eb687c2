import CDRM
import Geometry
import Glibc
import Live
import Platform

@testable import Display

extension DRMMode {
  static func make(_ width: Int, _ height: Int, hertz: Double = 60, preferred: Bool = false) -> DRMMode {
    var raw = drmModeModeInfo()
    (raw.hdisplay, raw.vdisplay, raw.htotal, raw.vtotal) = (UInt16(width), UInt16(height), 2500, 2000)
    raw.clock = UInt32((hertz * 5000).rounded())
    raw.type = preferred ? UInt32(DRM_MODE_TYPE_PREFERRED) : 0
    return DRMMode(raw: raw)
  }

  static let fullHD: DRMMode = make(1920, 1080, preferred: true)
  static let hd: DRMMode = make(1280, 720)
}

func properties(_ names: PropertyName..., values: [PropertyName: UInt64] = [:]) -> DRMProperties {
  Dictionary(
    uniqueKeysWithValues: (names + values.keys).map {
      ($0, (UInt32(PropertyName.allCases.firstIndex(of: $0)!), values[$0] ?? 0))
    })
}

final class ScriptedImport: ImportedFramebuffer {
  let id: UInt32

  init(id: UInt32) { self.id = id }
}

/// A model of a KMS driver that keeps the kernel's rules, and fails as it is told to.
/// Connector `n`, CRTC `n` and primary plane `n` have the ids 10 + n, 20 + n and 30 + n.
final class ScriptedCard: DRMDevice {
  var path: String = "/dev/dri/card1"
  var isMaster: Bool = true
  var isAtomic: Bool = true
  var isRemoved: Bool = false
  var state: DRMResources

  /// The errors of the next flips, and of the next commits that light a CRTC.
  var flipErrors: [Int32] = []
  var modesetErrors: [Int32] = []
  var accepts: (BufferLayout) -> Bool = { _ in true }

  var framebuffers: [UInt32: BufferLayout] = [:]
  /// By CRTC.
  private(set) var shown: [UInt32: UInt32] = [:]
  private(set) var flipsUnderWay: [UInt32: (token: UInt, framebuffer: UInt32)] = [:]
  private(set) var modesetCount: Int = 0
  private(set) var probeCount: Int = 0
  private(set) var lastClips: [PixelRect]?
  private(set) var blobs: [UInt32: [UInt8]] = [:]
  private(set) var hiddenCursors: [UInt32] = []
  /// Overlay plane `n` has the id 40 + n. This holds the values that the last flips have given each.
  private(set) var overlayValues: [UInt32: [PropertyName: UInt64]] = [:]
  /// Decides on the values of an overlay plane that is on.
  var acceptsOverlay: (_ plane: UInt32, [PropertyName: UInt64]) -> Bool = { _, _ in true }
  var canImport: Bool = true
  private(set) var testCount: Int = 0
  private(set) var importCount: UInt32 = 0
  var flipEvents: [FlipEvent] = []
  private var lastBlob: UInt32 = 0

  init(connectors names: [String] = ["HDMI-A-1"]) {
    let indices = 0..<UInt32(names.count)
    state = DRMResources(
      connectors: zip(indices, names).map {
        DRMConnector(
          id: 10 + $0, name: $1, isConnected: true, modes: [.fullHD, .hd], possibleCRTCs: indices.map { 20 + $0 },
          crtc: 0,
          properties: properties(.crtc, .linkStatus))
      },
      crtcs: indices.map { DRMCRTC(id: 20 + $0, mode: nil, properties: properties(.active, .mode)) },
      planes: indices.map {
        DRMPlane(
          id: 30 + $0, possibleCRTCs: [20 + $0], crtc: 0, formats: [.xrgb8888: []],
          properties: properties(.crtc, .framebuffer, .damage, values: [.planeType: UInt64(DRM_PLANE_TYPE_PRIMARY)]))
      })
  }

  /// What the monitor on a connector shows.
  func picture(on connector: Int = 0) -> BufferLayout? {
    shown[state.connectors[connector].crtc].flatMap { framebuffers[$0] }
  }

  func completeFlip(crtc: UInt32, sequence: UInt32, time: Double) {
    guard let flip = flipsUnderWay.removeValue(forKey: crtc) else { return }
    shown[crtc] = flip.framebuffer
    flipEvents.append(FlipEvent(token: flip.token, sequence: sequence, time: time))
  }

  func resources(probing: Bool) throws(SystemError) -> DRMResources {
    if isRemoved { throw SystemError("list the outputs", code: ENODEV) }
    if probing { probeCount += 1 }
    return state
  }

  /// One that every CRTC can use.
  func addOverlayPlane(with extras: [PropertyName: UInt64] = [:]) {
    var all = properties(.crtc, .framebuffer, .x, .width, .sourceX, .sourceWidth, values: extras)
    all.merge(properties(values: [.planeType: UInt64(DRM_PLANE_TYPE_OVERLAY)])) { $1 }
    let id = 40 + UInt32(state.planes.count { $0.isOverlay })
    state.planes.append(DRMPlane(id: id, possibleCRTCs: state.crtcs.map(\.id), crtc: 0, formats: [:], properties: all))
  }

  func importFramebuffer(of buffer: LiveBuffer) throws(SystemError) -> any ImportedFramebuffer {
    guard canImport else { throw refusal(EINVAL) }
    importCount += 1
    return ScriptedImport(id: 1000 + importCount)
  }

  func nextFlip() -> FlipEvent? { flipEvents.isEmpty ? nil : flipEvents.removeFirst() }

  func createBlob(_ bytes: UnsafeRawBufferPointer) -> UInt32 {
    lastBlob += 1
    blobs[lastBlob] = Array(bytes)
    return lastBlob
  }

  func destroyBlob(_ blob: UInt32) { blobs[blob] = nil }

  func commit(_ request: AtomicRequest, as kind: CommitKind) throws(SystemError) {
    guard isAtomic else { throw refusal(EOPNOTSUPP) }
    var next = state
    var framebuffer: (id: UInt32, plane: Int)?
    var clips: [PixelRect]?
    var overlays = overlayValues
    for (object, property, wide) in request.changes {
      let (index, value) = (Int(object % 10), UInt32(wide))
      switch (object / 10, PropertyName.allCases[Int(property)]) {
      case (1, .crtc): next.connectors[index].crtc = value
      case (1, .linkStatus): next.connectors[index].properties[.linkStatus]?.value = wide
      case (2, .mode):
        next.crtcs[index].mode = blobs[value]?.withUnsafeBytes {
          DRMMode(raw: $0.loadUnaligned(as: drmModeModeInfo.self))
        }
      case (3, .crtc): next.planes[index].crtc = value
      case (3, .framebuffer) where value != 0: framebuffer = (value, index)
      case (3, .damage):
        clips = blobs[value]?.withUnsafeBytes {
          $0.bindMemory(to: drm_mode_rect.self).map {
            PixelRect(minX: Int($0.x1), minY: Int($0.y1), maxX: Int($0.x2), maxY: Int($0.y2))
          }
        }
      case (4, let name): overlays[object, default: [:]][name] = wide
      default: break
      }
    }
    if kind == .test { testCount += 1 }
    guard overlays.allSatisfy({ $1[.crtc] == 0 || acceptsOverlay($0, $1) }) else { throw refusal(EINVAL) }
    guard kind != .test else { return }
    var picture = framebuffer.map { (crtc: next.planes[$0.plane].crtc, framebuffer: $0.id) }
    guard case .flip(let token) = kind else {
      return try apply(next, picture: picture, allowsModeset: kind == .modeset)
    }
    // A flip of overlays alone belongs to the CRTC that they are on, or were on.
    let crtcs = request.changes.flatMap { [overlays[$0.object]?[.crtc], overlayValues[$0.object]?[.crtc]] }
    picture =
      picture ?? crtcs.compactMap { $0.map(UInt32.init) }.compactMap { crtc in shown[crtc].map { (crtc, $0) } }.first
    guard let picture else { throw refusal(EINVAL) }
    try pageFlip(crtc: picture.crtc, framebuffer: picture.framebuffer, token: token)
    overlayValues = overlays
    lastClips = clips
  }

  func setCRTC(_ crtc: UInt32, to picture: LegacyPicture?) throws(SystemError) {
    var next = state
    for (index, connector) in next.connectors.enumerated()
    where connector.crtc == crtc || connector.id == picture?.connector {
      next.connectors[index].crtc = connector.id == picture?.connector ? crtc : 0
    }
    next.crtcs[Int(crtc % 10)].mode = picture?.mode
    try apply(next, picture: picture.map { (crtc, $0.framebuffer) }, allowsModeset: true)
  }

  func pageFlip(crtc: UInt32, framebuffer: UInt32, token: UInt) throws(SystemError) {
    guard isMaster else { throw refusal(EACCES) }
    guard flipErrors.isEmpty else { throw refusal(flipErrors.removeFirst()) }
    guard shown[crtc] != nil, framebuffers[framebuffer] != nil else { throw refusal(EINVAL) }
    guard flipsUnderWay[crtc] == nil else { throw refusal(EBUSY) }
    flipsUnderWay[crtc] = (token, framebuffer)
  }

  func disablePlane(_ plane: UInt32) { state.planes[Int(plane % 10)].crtc = 0 }
  func hideCursor(crtc: UInt32) { hiddenCursors.append(crtc) }

  private func apply(_ next: DRMResources, picture: (crtc: UInt32, framebuffer: UInt32)?, allowsModeset: Bool)
    throws(SystemError)
  {
    guard isMaster else { throw refusal(EACCES) }
    let isModeset =
      next.crtcs.map(\.mode) != state.crtcs.map(\.mode) || next.connectors.map(\.crtc) != state.connectors.map(\.crtc)
    guard allowsModeset || !isModeset else { throw refusal(EINVAL) }
    for crtc in next.crtcs {
      guard (crtc.mode != nil) == next.connectors.contains(where: { $0.crtc == crtc.id }) else { throw refusal(EINVAL) }
      guard crtc.mode != nil || !next.planes.contains(where: { $0.crtc == crtc.id }) else { throw refusal(EINVAL) }
    }
    if let picture {
      guard modesetErrors.isEmpty else { throw refusal(modesetErrors.removeFirst()) }
      guard let layout = framebuffers[picture.framebuffer], accepts(layout) else { throw refusal(EINVAL) }
      shown[picture.crtc] = picture.framebuffer
    }
    state = next
    if isModeset { modesetCount += 1 }
    for crtc in next.crtcs where crtc.mode == nil { (shown[crtc.id], flipsUnderWay[crtc.id]) = (nil, nil) }
  }

  private func refusal(_ code: Int32) -> SystemError { SystemError("commit", code: code) }
}
