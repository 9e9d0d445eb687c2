import CGStreamer
import Glibc
import PlayerProtocol

/// Buffer pools in sealed memfds. A decoder that uses one writes its frames where the daemon reads them.
enum SharedPool {
  /// The most that the daemon and the player hold of one decoder's frames. Hardware decoders size their pools by it.
  private static let framesInUse: guint = 10

  /// A subclass of `GstFdAllocator` that makes the descriptors itself.
  nonisolated(unsafe) private static let allocator: UnsafeMutablePointer<GstAllocator> = {
    let initializeClass: GClassInitFunc = { type, _ in
      type?.assumingMemoryBound(to: GstAllocatorClass.self).pointee.alloc = { SharedPool.allocate($0, $1, $2?.pointee) }
    }
    let type = g_type_register_static_simple(
      gst_fd_allocator_get_type(), "LaminaSharedAllocator", guint(MemoryLayout<GstFdAllocatorClass>.size),
      initializeClass, guint(MemoryLayout<GstFdAllocator>.size), nil, GTypeFlags(0))
    let allocator: UnsafeMutablePointer<GstAllocator> = cast(g_object_new_with_properties(type, 0, nil, nil))
    gst_object_ref_sink(allocator)
    allocator.pointee.object.flags &= ~GST_ALLOCATOR_FLAG_CUSTOM_ALLOC.rawValue
    return allocator
  }()

  static func owns(_ memory: UnsafeMutablePointer<GstMemory>) -> Bool { memory.pointee.allocator == allocator }

  /// The caller owns the pool, which is not active yet.
  static func make(for caps: UnsafeMutablePointer<GstCaps>?, frameSize: gsize) -> UnsafeMutablePointer<GstBufferPool>? {
    let pool = gst_video_buffer_pool_new()
    let config = gst_buffer_pool_get_config(pool)
    gst_buffer_pool_config_set_params(config, caps, guint(clamping: frameSize), 0, 0)
    gst_buffer_pool_config_set_allocator(config, allocator, nil)
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META)
    gst_buffer_pool_set_config(pool, config)
    return pool
  }

  /// A probe for the sink's pad, which offers a pool to the decoder.
  static func answerAllocationQuery(_ probe: UnsafeMutablePointer<GstPadProbeInfo>) -> GstPadProbeReturn {
    let query = probe.pointee.data.assumingMemoryBound(to: GstQuery.self)
    guard query.pointee.type == GST_QUERY_ALLOCATION else { return GST_PAD_PROBE_OK }
    var caps: UnsafeMutablePointer<GstCaps>?
    var info = GstVideoInfo()
    gst_query_parse_allocation(query, &caps, nil)
    guard caps != nil, gst_video_info_from_caps(&info, caps) != 0 else { return GST_PAD_PROBE_OK }
    let pool = make(for: caps, frameSize: info.size)
    defer { gst_object_unref(pool) }
    gst_query_add_allocation_pool(query, pool, guint(clamping: info.size), framesInUse, 0)
    gst_query_add_allocation_param(query, allocator, nil)
    gst_query_add_allocation_meta(query, gst_video_meta_api_get_type(), nil)
    return GST_PAD_PROBE_HANDLED
  }

  /// A mapping starts on a page, which satisfies any alignment that is asked for.
  private static func allocate(
    _ allocator: UnsafeMutablePointer<GstAllocator>?, _ size: gsize, _ parameters: GstAllocationParams?
  ) -> UnsafeMutablePointer<GstMemory>? {
    let prefix = parameters?.prefix ?? 0
    let total = prefix + size + (parameters?.padding ?? 0)
    guard let file = try? SealedMemory.make(named: "lamina-frame", byteCount: Int(total)),
      case let descriptor = fcntl(file.raw, F_DUPFD_CLOEXEC, 0), descriptor >= 0,
      let memory = gst_fd_allocator_alloc(allocator, descriptor, total, GST_FD_MEMORY_FLAG_KEEP_MAPPED)
    else { return nil }
    gst_memory_resize(memory, gssize(prefix), size)
    // The first mapping is kept, so it must allow all that later users need.
    var map = GstMapInfo()
    if gst_memory_map(memory, &map, GstMapFlags(GST_MAP_READ.rawValue | GST_MAP_WRITE.rawValue)) != 0 {
      gst_memory_unmap(memory, &map)
    }
    return memory
  }
}
