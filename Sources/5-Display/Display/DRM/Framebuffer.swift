import CDRM
import Glibc
import Platform

/// A buffer registered with a card for scanning out.
public final class Framebuffer {
  public struct Plane {
    var handle: UInt32
    var stride: UInt32
    var offset: UInt32

    public init(handle: UInt32, stride: UInt32, offset: UInt32 = 0) {
      self.handle = handle
      self.stride = stride
      self.offset = offset
    }
  }

  /// DRM always takes so many, of which those that are not used are zero.
  static let planeCount: Int = 4

  public let id: UInt32
  /// Keeps `owner` open.
  private let card: LinuxCard
  private let owner: Int32

  /// An invalid `modifier` means that the driver knows the tiling by itself, which need not be linear.
  public convenience init(
    card: LinuxCard, layout: BufferLayout, planes: [Plane], modifier: UInt64 = lamina_modifier_invalid
  ) throws(SystemError) {
    let sharedID = try? card.framebufferOwner?.withHandles(for: planes, of: card.descriptor) {
      shared throws(SystemError) in
      try Self.add(to: card.framebufferDescriptor, of: card, layout: layout, planes: shared, modifier: modifier)
    }
    if let sharedID {
      self.init(id: sharedID, owner: card.framebufferDescriptor, card: card)
    } else {
      // A driver that cannot share buffers between files still shows them, but not after a crash.
      let id = try Self.add(to: card.descriptor, of: card, layout: layout, planes: planes, modifier: modifier)
      self.init(id: id, owner: card.descriptor, card: card)
    }
  }

  init(id: UInt32, owner: Int32, card: LinuxCard) {
    self.id = id
    self.owner = owner
    self.card = card
  }

  deinit { drmModeRmFB(owner, id) }

  fileprivate static func add(
    to owner: Int32, of card: LinuxCard, layout: BufferLayout, planes: [Plane],
    modifier: UInt64 = lamina_modifier_invalid
  ) throws(SystemError) -> UInt32 {
    let padded = (planes + Array(repeating: Plane(handle: 0, stride: 0), count: Self.planeCount)).prefix(
      Self.planeCount)
    let (width, height) = (UInt32(layout.width), UInt32(layout.height))
    var id: UInt32 = 0
    func add(modifiers: [UInt64]?) -> Int32 {
      drmModeAddFB2WithModifiers(
        owner, width, height, layout.format.fourCC, padded.map(\.handle), padded.map(\.stride),
        padded.map(\.offset), modifiers, &id, modifiers == nil ? 0 : UInt32(DRM_MODE_FB_MODIFIERS))
    }
    let hasModifier = modifier != lamina_modifier_invalid && !layout.modifiers.isEmpty
    let modifiers = padded.map { $0.handle == 0 ? 0 : modifier }
    try card.check(add(modifiers: hasModifier ? modifiers : nil), "add a framebuffer")
    return id
  }
}

/// A framebuffer in memory that the CPU can write, which every display driver offers.
public final class DumbBuffer {
  public let framebuffer: Framebuffer
  public let stride: Int
  public let bytes: UnsafeMutableRawBufferPointer

  public init(card: LinuxCard, layout: BufferLayout) throws(SystemError) {
    let owner = card.framebufferDescriptor
    var plane = Framebuffer.Plane(handle: 0, stride: 0)
    var size: UInt64 = 0
    var offset: UInt64 = 0
    try card.check(
      drmModeCreateDumbBuffer(
        owner, UInt32(layout.width), UInt32(layout.height),
        UInt32(layout.format.bytesPerPixel * UInt8.bitWidth), 0,
        &plane.handle, &plane.stride, &size), "allocate a buffer")
    // The framebuffer and the mapping each keep the memory alive.
    defer { drmModeDestroyDumbBuffer(owner, plane.handle) }
    let id = try Framebuffer.add(to: owner, of: card, layout: layout, planes: [plane])
    framebuffer = Framebuffer(id: id, owner: owner, card: card)
    try card.check(drmModeMapDumbBuffer(owner, plane.handle, &offset), "map a buffer")
    let start = mmap(nil, Int(size), PROT_READ | PROT_WRITE, MAP_SHARED, owner, off_t(offset))
    try card.check(start == MAP_FAILED ? -errno : 0, "map a buffer")
    stride = Int(plane.stride)
    bytes = UnsafeMutableRawBufferPointer(start: start, count: Int(size))
  }

  deinit { munmap(bytes.baseAddress, bytes.count) }
}
