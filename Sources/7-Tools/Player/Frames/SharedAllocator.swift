import CGStreamer
import Glibc
import Platform
import PlayerProtocol

/// Makes the memory of one decoder's frames, in sealed memfds, and uses it again.
///
/// GStreamer asks for a copy of each frame that libav keeps as a reference. Nothing writes to such a frame any more, so
/// it gets a read-only view instead. A pool drops memory that has a view, and the page faults of a new memfd would cost a
/// third as much as the decoding, so the allocator keeps spares itself. Decoders share no memory, because the daemon may
/// go on showing the last frame of one that has been closed.
final class SharedAllocator: @unchecked Sendable {
  private typealias Memory = UnsafeMutablePointer<GstMemory>

  private static let mostSpares: Int = 6
  private static let ownerKey: GQuark = g_quark_from_string("lamina-allocator")

  /// A subclass of `GstFdAllocator` that makes the descriptors itself.
  private static let type: GType = {
    let initializeClass: GClassInitFunc = { type, _ in
      type?.assumingMemoryBound(to: GstAllocatorClass.self).pointee.alloc = { allocator, size, parameters in
        SharedAllocator.owner(of: allocator)?.allocate(size, parameters?.pointee)
      }
    }
    return g_type_register_static_simple(
      gst_fd_allocator_get_type(), "LaminaSharedAllocator", guint(MemoryLayout<GstFdAllocatorClass>.size),
      initializeClass, guint(MemoryLayout<GstFdAllocator>.size), nil, GTypeFlags(0))
  }()

  /// It keeps this object alive.
  let raw: UnsafeMutablePointer<GstAllocator>
  private let copyBytes: GstMemoryCopyFunction?
  /// The addresses of memory that nobody uses, oldest first. Nil after `close`.
  private let spares: Lock<[UInt]?> = Lock([])

  /// Call `close` afterwards.
  init() {
    raw = cast(g_object_new_with_properties(Self.type, 0, nil, nil))
    gst_object_ref_sink(raw)
    raw.pointee.object.flags &= ~GST_ALLOCATOR_FLAG_CUSTOM_ALLOC.rawValue
    copyBytes = raw.pointee.mem_copy
    raw.pointee.mem_copy = { memory, offset, size in
      memory.flatMap { SharedAllocator.owner(of: $0.pointee.allocator)?.copy($0, offset: offset, size: size) }
    }
    g_object_set_qdata_full(cast(raw), Self.ownerKey, Unmanaged.passRetained(self).toOpaque(), releaseCallback)
  }

  static func owns(_ memory: UnsafeMutablePointer<GstMemory>) -> Bool { owner(of: memory.pointee.allocator) != nil }

  /// Frees the spare memory now, and the rest when its frames have gone.
  func close() {
    for address in spares.withLock({ $0.take() }) ?? [] { Self.free(address) }
    gst_object_unref(raw)
  }

  private static func owner(of allocator: UnsafeMutablePointer<GstAllocator>?) -> SharedAllocator? {
    allocator.flatMap { g_object_get_qdata(cast($0), ownerKey) }.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
  }

  /// A mapping starts on a page, which satisfies any alignment that is asked for.
  private func allocate(_ size: gsize, _ parameters: GstAllocationParams?) -> Memory? {
    let prefix = parameters?.prefix ?? 0
    let total = prefix + size + (parameters?.padding ?? 0)
    guard let memory = takeSpare(of: total) ?? makeMemory(of: total) else { return nil }
    gst_memory_resize(memory, gssize(prefix) - gssize(memory.pointee.offset), size)
    return memory
  }

  /// A copy of a view is a real one, since only a writer asks for that.
  private func copy(_ memory: Memory, offset: gssize, size: gssize) -> Memory? {
    let isWhole = offset == 0 && (size < 0 || size == memory.pointee.size)
    guard isWhole, !Self.isReadOnly(memory),
      let view = gst_fd_allocator_alloc(
        raw, gst_fd_memory_get_fd(memory), memory.pointee.maxsize, GST_FD_MEMORY_FLAG_DONT_CLOSE)
    else { return copyBytes?(memory, offset, size) }
    gst_memory_resize(view, gssize(memory.pointee.offset), memory.pointee.size)
    view.pointee.mini_object.flags |= GST_MEMORY_FLAG_READONLY.rawValue
    // With a second parent the memory is not writable, so its pool does not hand it out again.
    gst_mini_object_add_parent(cast(memory), cast(view))
    gst_mini_object_weak_ref(
      cast(view),
      { memory, view in
        let original = memory?.assumingMemoryBound(to: GstMiniObject.self)
        gst_mini_object_remove_parent(original, view)
        gst_mini_object_unref(original)
      }, gst_memory_ref(memory))
    return view
  }

  private static func isReadOnly(_ memory: Memory) -> Bool {
    memory.pointee.mini_object.flags & GST_MEMORY_FLAG_READONLY.rawValue != 0
  }

  private func takeSpare(of size: gsize) -> Memory? {
    spares.withLock { spares in
      let index = spares?.lastIndex { Memory(bitPattern: $0)?.pointee.maxsize == size }
      return index.flatMap { spares?.remove(at: $0) }.flatMap(Memory.init(bitPattern:))
    }
  }

  private func makeMemory(of size: gsize) -> Memory? {
    guard let file = try? SealedMemory.make(named: "lamina-frame", byteCount: Int(size)),
      case let descriptor = fcntl(file.raw, F_DUPFD_CLOEXEC, 0), descriptor >= 0,
      let memory = gst_fd_allocator_alloc(raw, descriptor, size, GST_FD_MEMORY_FLAG_KEEP_MAPPED)
    else { return nil }
    // The first mapping is kept, so it must allow all that later users need.
    var map = GstMapInfo()
    if gst_memory_map(memory, &map, GstMapFlags(GST_MAP_READ.rawValue | GST_MAP_WRITE.rawValue)) != 0 {
      gst_memory_unmap(memory, &map)
    }
    memory.pointee.mini_object.dispose = { object in
      guard let memory = UnsafeMutableRawPointer(object)?.assumingMemoryBound(to: GstMemory.self) else { return 1 }
      return SharedAllocator.owner(of: memory.pointee.allocator)?.keep(memory) == true ? 0 : 1
    }
    return memory
  }

  /// Called when the last reference has gone. Returns false if the memory is to be freed.
  private func keep(_ memory: Memory) -> Bool {
    guard !Self.isReadOnly(memory) else { return false }
    let (isKept, oldest): (Bool, UInt?) = spares.withLock { spares in
      guard let count = spares?.count else { return (false, nil) }
      spares?.append(UInt(bitPattern: gst_memory_ref(memory)))
      return (true, count < Self.mostSpares ? nil : spares?.removeFirst())
    }
    oldest.map(Self.free)
    return isKept
  }

  private static func free(_ address: UInt) {
    let memory = Memory(bitPattern: address)
    memory?.pointee.mini_object.dispose = nil
    gst_memory_unref(memory)
  }
}
