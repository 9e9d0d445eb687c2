import CDRM
import Glibc
import Platform

/// A card in `/dev/dri`, through libdrm.
///
/// Other threads only list its resources, which uses nothing but the descriptor.
public final class LinuxCard: DRMDevice, @unchecked Sendable {
  public let path: String
  let isMaster: Bool
  let isAtomic: Bool
  /// Nil where the card's own file owns its framebuffers.
  var framebufferOwner: FramebufferOwner?
  /// Owns the framebuffers of other programs' buffers.
  var importingFile: FileDescriptor?
  private let file: FileDescriptor
  private let request: drmModeAtomicReqPtr

  public var descriptor: Int32 { file.raw }
  /// The file in which framebuffers are added, if their buffers can be made or imported there.
  var framebufferDescriptor: Int32 { framebufferOwner?.descriptor ?? descriptor }

  /// Opening a card that has no master makes this process its master. That is the only way to become one without
  /// privileges, so waiting for another master to leave means opening the card again and again.
  init(path: String) throws(SystemError) {
    self.path = path
    file = try FileDescriptor(opening: path, flags: O_RDWR | O_NONBLOCK)
    isMaster = drmIsMaster(file.raw) != 0
    drmSetClientCap(file.raw, UInt64(DRM_CLIENT_CAP_UNIVERSAL_PLANES), 1)
    isAtomic =
      environmentVariable("LAMINA_DRM_LEGACY") == nil
      && drmSetClientCap(file.raw, UInt64(DRM_CLIENT_CAP_ATOMIC), 1) == 0
    request = drmModeAtomicAlloc()
  }

  deinit { drmModeAtomicFree(request) }

  public func has(capability: Int32) -> Bool {
    var value: UInt64 = 0
    return drmGetCap(descriptor, UInt64(capability), &value) == 0 && value != 0
  }

  func nextFlip() -> FlipEvent? {
    // Only flips are asked for, so every event has this size. libdrm's reader has no room for a context but the token.
    var event = drm_event_vblank()
    let size = MemoryLayout<drm_event_vblank>.size
    guard read(descriptor, &event, size) == size else { return nil }
    return FlipEvent(
      token: UInt(truncatingIfNeeded: event.user_data), sequence: event.sequence,
      time: Double(event.tv_sec) + Double(event.tv_usec) * 1e-6)
  }

  func createBlob(_ bytes: UnsafeRawBufferPointer) throws(SystemError) -> UInt32 {
    var blob: UInt32 = 0
    try check(drmModeCreatePropertyBlob(descriptor, bytes.baseAddress, bytes.count, &blob), "create a property blob")
    return blob
  }

  func destroyBlob(_ blob: UInt32) { drmModeDestroyPropertyBlob(descriptor, blob) }

  func commit(_ changes: AtomicRequest, as kind: CommitKind) throws(SystemError) {
    drmModeAtomicSetCursor(request, 0)
    for change in changes.changes { drmModeAtomicAddProperty(request, change.object, change.property, change.value) }
    let (flags, token): (Int32, UInt) =
      switch kind {
      case .flip(let token): (DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT, token)
      case .test: (DRM_MODE_ATOMIC_TEST_ONLY, 0)
      case .seamless: (0, 0)
      case .modeset: (DRM_MODE_ATOMIC_ALLOW_MODESET, 0)
      }
    try check(drmModeAtomicCommit(descriptor, request, UInt32(flags), .init(bitPattern: token)), "commit a frame")
  }

  func setCRTC(_ crtc: UInt32, to picture: LegacyPicture?) throws(SystemError) {
    guard var picture else { return try check(drmModeSetCrtc(descriptor, crtc, 0, 0, 0, nil, 0, nil), "switch off") }
    var mode = picture.mode.raw
    try check(drmModeSetCrtc(descriptor, crtc, picture.framebuffer, 0, 0, &picture.connector, 1, &mode), "set the mode")
  }

  func pageFlip(crtc: UInt32, framebuffer: UInt32, token: UInt) throws(SystemError) {
    let flags = UInt32(DRM_MODE_PAGE_FLIP_EVENT)
    try check(drmModePageFlip(descriptor, crtc, framebuffer, flags, .init(bitPattern: token)), "flip")
  }

  func disablePlane(_ plane: UInt32) { drmModeSetPlane(descriptor, plane, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0) }
  func hideCursor(crtc: UInt32) { drmModeSetCursor(descriptor, crtc, 0, 0, 0) }

  /// libdrm's mode-setting calls return a negated `errno`.
  func check(_ result: Int32, _ action: StaticString) throws(SystemError) {
    if result < 0 { throw SystemError("\(action) on \(path)", code: -result) }
  }
}
