import CDRM
import Glibc
import Platform

extension LinuxCard {
  func resources(probing: Bool) throws(SystemError) -> DRMResources {
    guard let listed = drmModeGetResources(descriptor) else {
      let code = errno
      throw SystemError("list the outputs of \(path)", code: code)
    }
    defer { drmModeFreeResources(listed) }
    let planes = drmModeGetPlaneResources(descriptor)
    defer { drmModeFreePlaneResources(planes) }

    let crtcs = array(listed.pointee.crtcs, listed.pointee.count_crtcs)
    return DRMResources(
      connectors: array(listed.pointee.connectors, listed.pointee.count_connectors).compactMap {
        connector($0, crtcs: crtcs, probing: probing)
      },
      crtcs: crtcs.compactMap(crtc),
      planes: array(planes?.pointee.planes, planes?.pointee.count_planes ?? 0).compactMap { plane($0, crtcs: crtcs) })
  }

  private func connector(_ id: UInt32, crtcs: [UInt32], probing: Bool) -> DRMConnector? {
    guard let pointer = (probing ? drmModeGetConnector : drmModeGetConnectorCurrent)(descriptor, id) else { return nil }
    defer { drmModeFreeConnector(pointer) }
    let connector = pointer.pointee
    let encoder = connector.encoder_id == 0 ? nil : drmModeGetEncoder(descriptor, connector.encoder_id)
    defer { drmModeFreeEncoder(encoder) }
    let type = drmModeGetConnectorTypeName(connector.connector_type).map { String(cString: $0) } ?? "Unknown"
    return DRMConnector(
      id: id, name: "\(type)-\(connector.connector_type_id)",
      isConnected: connector.connection != DRM_MODE_DISCONNECTED,
      modes: array(connector.modes, connector.count_modes).map(DRMMode.init),
      possibleCRTCs: select(crtcs, mask: drmModeConnectorGetPossibleCrtcs(descriptor, pointer)),
      crtc: encoder?.pointee.crtc_id ?? 0, properties: properties(of: id, type: DRM_MODE_OBJECT_CONNECTOR),
      sensesMonitor: connector.connection != DRM_MODE_UNKNOWNCONNECTION)
  }

  private func crtc(_ id: UInt32) -> DRMCRTC? {
    guard let crtc = drmModeGetCrtc(descriptor, id) else { return nil }
    defer { drmModeFreeCrtc(crtc) }
    return DRMCRTC(
      id: id, mode: crtc.pointee.mode_valid != 0 ? DRMMode(raw: crtc.pointee.mode) : nil,
      properties: properties(of: id, type: DRM_MODE_OBJECT_CRTC))
  }

  private func plane(_ id: UInt32, crtcs: [UInt32]) -> DRMPlane? {
    guard let plane = drmModeGetPlane(descriptor, id) else { return nil }
    defer { drmModeFreePlane(plane) }
    let properties = properties(of: id, type: DRM_MODE_OBJECT_PLANE)
    var formats: [PixelFormat: [UInt64]] = [:]
    for format in array(plane.pointee.formats, plane.pointee.count_formats).compactMap(PixelFormat.init) {
      formats[format] = []
    }
    if has(capability: DRM_CAP_ADDFB2_MODIFIERS), let blobID = properties[.formats]?.value,
      let blob = drmModeGetPropertyBlob(descriptor, UInt32(truncatingIfNeeded: blobID))
    {
      defer { drmModeFreePropertyBlob(blob) }
      var entry = drmModeFormatModifierIterator()
      while drmModeFormatModifierBlobIterNext(blob, &entry) {
        if let format = PixelFormat(fourCC: entry.fmt), entry.mod != lamina_modifier_invalid {
          formats[format]?.append(entry.mod)
        }
      }
    }
    return DRMPlane(
      id: id, possibleCRTCs: select(crtcs, mask: plane.pointee.possible_crtcs), crtc: plane.pointee.crtc_id,
      formats: formats, properties: properties)
  }

  private func properties(of object: UInt32, type: UInt32) -> DRMProperties {
    guard let listed = drmModeObjectGetProperties(descriptor, object, type) else { return [:] }
    defer { drmModeFreeObjectProperties(listed) }
    var properties: DRMProperties = [:]
    for index in 0..<Int(listed.pointee.count_props) {
      guard let property = drmModeGetProperty(descriptor, listed.pointee.props[index]) else { continue }
      defer { drmModeFreeProperty(property) }
      let name = withUnsafeBytes(of: property.pointee.name) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
      if let known = PropertyName(rawValue: name) {
        properties[known] = (property.pointee.prop_id, listed.pointee.prop_values[index])
      }
    }
    return properties
  }

  private func array<Element>(_ start: UnsafeMutablePointer<Element>?, _ count: some BinaryInteger) -> [Element] {
    Array(UnsafeBufferPointer(start: start, count: Int(count)))
  }

  private func select(_ crtcs: [UInt32], mask: UInt32) -> [UInt32] {
    crtcs.indices.filter { mask >> $0 & 1 == 1 }.map { crtcs[$0] }
  }
}
