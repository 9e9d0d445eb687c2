import CGStreamer

// Buffer pools in shared memory. A decoder that uses one writes its frames where the daemon reads them.
extension SharedAllocator {
  /// The most that the daemon and the player hold of one decoder's frames. Hardware decoders size their pools by it.
  private static let framesInUse: guint = 10

  /// The caller owns the pool, which is not active yet.
  func makePool(for caps: UnsafeMutablePointer<GstCaps>?, frameSize: gsize) -> UnsafeMutablePointer<GstBufferPool>? {
    let pool = gst_video_buffer_pool_new()
    let config = gst_buffer_pool_get_config(pool)
    gst_buffer_pool_config_set_params(config, caps, guint(clamping: frameSize), 0, 0)
    gst_buffer_pool_config_set_allocator(config, raw, nil)
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META)
    gst_buffer_pool_set_config(pool, config)
    return pool
  }

  /// A probe for the sink's pad, which offers a pool to the decoder.
  func answerAllocationQuery(_ probe: UnsafeMutablePointer<GstPadProbeInfo>) -> GstPadProbeReturn {
    let query = probe.pointee.data.assumingMemoryBound(to: GstQuery.self)
    guard query.pointee.type == GST_QUERY_ALLOCATION else { return GST_PAD_PROBE_OK }
    var caps: UnsafeMutablePointer<GstCaps>?
    var info = GstVideoInfo()
    gst_query_parse_allocation(query, &caps, nil)
    guard caps != nil, gst_video_info_from_caps(&info, caps) != 0 else { return GST_PAD_PROBE_OK }
    let pool = makePool(for: caps, frameSize: info.size)
    defer { gst_object_unref(pool) }
    gst_query_add_allocation_pool(query, pool, guint(clamping: info.size), Self.framesInUse, 0)
    gst_query_add_allocation_param(query, raw, nil)
    gst_query_add_allocation_meta(query, gst_video_meta_api_get_type(), nil)
    return GST_PAD_PROBE_HANDLED
  }
}
