import Live
import Platform

/// The calls that a card answers. They are a protocol so that tests can script a driver's faults.
protocol DRMDevice: AnyObject {
  var path: String { get }
  var isMaster: Bool { get }
  var isAtomic: Bool { get }

  /// `probing` asks the monitors again, which can take a tenth of a second each. Any thread may call this.
  func resources(probing: Bool) throws(SystemError) -> DRMResources
  /// A finished flip, without blocking.
  func nextFlip() -> FlipEvent?

  /// Registers a dma-buf for scanning out.
  func importFramebuffer(of buffer: LiveBuffer) throws(SystemError) -> any ImportedFramebuffer
  func createBlob(_ bytes: UnsafeRawBufferPointer) throws(SystemError) -> UInt32
  func destroyBlob(_ blob: UInt32)
  func commit(_ request: AtomicRequest, as kind: CommitKind) throws(SystemError)

  /// Without a picture this switches the CRTC off.
  func setCRTC(_ crtc: UInt32, to picture: LegacyPicture?) throws(SystemError)
  func pageFlip(crtc: UInt32, framebuffer: UInt32, token: UInt) throws(SystemError)
  func disablePlane(_ plane: UInt32)
  func hideCursor(crtc: UInt32)
}

/// It is removed from its card when the last reference to it goes.
protocol ImportedFramebuffer: AnyObject {
  var id: UInt32 { get }
}

struct FlipEvent {
  /// As given with the flip.
  var token: UInt
  var sequence: UInt32
  var time: Double
}

enum CommitKind: Equatable {
  /// Returns at once; a `FlipEvent` follows.
  case flip(token: UInt)
  /// Changes nothing, and fails if a flip would.
  case test
  /// Blocks, and fails if the change would need a modeset.
  case seamless
  /// Blocks.
  case modeset
}

struct LegacyPicture {
  var connector: UInt32
  var mode: DRMMode
  var framebuffer: UInt32
}

struct AtomicRequest {
  private(set) var changes: [(object: UInt32, property: UInt32, value: UInt64)] = []

  /// Does nothing if the driver lacks the property.
  mutating func set(_ name: PropertyName, of object: some DRMObject, to value: some BinaryInteger) {
    if let property = object.properties[name] { changes.append((object.id, property.id, UInt64(value))) }
  }

  mutating func removeAll() { changes.removeAll(keepingCapacity: true) }
}
