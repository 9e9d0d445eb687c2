import CGLES
import Compositor
import Geometry
import Live

/// The planes of a live buffer as textures: imported if it is a dma-buf that the driver takes, and else uploaded. The
/// shader converts them.
final class PlaneTextures: LiveTexture {
  typealias Names = InlineArray<3, GLuint>

  /// What the shader samples in this frame.
  private(set) var names: Names = Names(repeating: 0)
  private(set) var conversion: LiveConversion = LiveConversion()
  private let device: Device
  private let importer: DMAImporter?
  private var uploaded: [GLuint] = []
  private var layout: (format: LiveFormat, window: PixelRect)?
  /// Whether `uploaded` has the buffer that was loaded last.
  private var isUploadCurrent = false

  init(device: Device, importer: DMAImporter?) {
    self.device = device
    self.importer = importer
  }

  deinit { deleteUploads() }

  func byteCount(for buffer: LiveBuffer, window: PixelRect) -> Int {
    guard importedNames(of: buffer, window: window) == nil else { return 0 }
    return buffer.planes.indices.reduce(0) {
      $0 + buffer.format.texels(window, inPlane: $1).area * buffer.format.bytesPerTexel(inPlane: $1)
    }
  }

  func load(_ buffer: LiveBuffer, window: PixelRect, damage: [PixelRect]?, isOpaque: Bool) -> LiveLoad {
    guard device.checkMemory() else { return .outOfMemory }
    let imported = importedNames(of: buffer, window: window)
    conversion = LiveConversion(buffer, window: window, isImported: imported != nil, isOpaque: isOpaque)
    if let imported {
      deleteUploads()
      names = imported
      return .loaded
    }
    guard buffer.modifier == DMAFormats.linearModifier else { return .unreadable }
    if layout?.format != buffer.format || layout?.window != window {
      allocate(for: buffer.format, window: window)
      guard device.checkMemory() else {
        deleteUploads()
        return .outOfMemory
      }
    }
    let changes = exchange(&isUploadCurrent, with: false) ? damage : nil
    for index in uploaded.indices {
      names[index] = uploaded[index]
      guard changes?.isEmpty == true || upload(plane: index, of: buffer, window: window, changes: changes) else {
        return .unreadable
      }
    }
    isUploadCurrent = device.checkMemory()
    return isUploadCurrent ? .loaded : .outOfMemory
  }

  /// An upload has copied its pixels, and the kernel orders a dma-buf's next writer after the GPU's reading.
  func endFrame() {}

  private func importedNames(of buffer: LiveBuffer, window: PixelRect) -> Names? {
    // An import takes GL's error.
    guard let importer, window == buffer.pixels, buffer.isDMABuf, device.checkMemory() else { return nil }
    var names = Names(repeating: 0)
    for index in buffer.planes.indices {
      guard let name = importer.texture(forPlane: index, of: buffer) else { return nil }
      names[index] = name
    }
    return names
  }

  private func deleteUploads() {
    if !uploaded.isEmpty { glDeleteTextures(GLsizei(uploaded.count), uploaded) }
    uploaded = []
    layout = nil
    isUploadCurrent = false
  }

  private func allocate(for format: LiveFormat, window: PixelRect) {
    deleteUploads()
    layout = (format, window)
    for index in 0..<format.planeCount {
      let size = format.texels(window, inPlane: index)
      let channels = format.glFormat(ofPlane: index)
      uploaded.append(Device.bindNewTexture())
      glTexImage2D(
        GLenum(GL_TEXTURE_2D), 0, GLint(channels), GLsizei(size.width), GLsizei(size.height), 0, channels,
        GLenum(GL_UNSIGNED_BYTE), nil)
    }
  }

  /// Nil for `changes` uploads the whole window. False if the memory cannot be mapped.
  private func upload(plane index: Int, of buffer: LiveBuffer, window: PixelRect, changes: [PixelRect]?) -> Bool {
    let (plane, format) = (buffer.planes[index], buffer.format)
    guard let memory = plane.memory.beginReading() else { return false }
    defer { plane.memory.endReading() }
    let texelBytes = format.bytesPerTexel(inPlane: index)
    let whole = format.texels(window, inPlane: index)
    func write(_ pixels: PixelRect) {
      let rect = format.texels(pixels, inPlane: index).intersection(whole)
      guard !rect.isEmpty else { return }
      let rowsPerCall = device.takesRowLength || rect.width * texelBytes == plane.stride ? rect.height : 1
      for row in stride(from: rect.minY, to: rect.maxY, by: rowsPerCall) {
        glTexSubImage2D(
          GLenum(GL_TEXTURE_2D), 0, GLint(rect.minX - whole.minX), GLint(row - whole.minY), GLsizei(rect.width),
          GLsizei(rowsPerCall), format.glFormat(ofPlane: index), GLenum(GL_UNSIGNED_BYTE),
          memory + (plane.offset + row * plane.stride + rect.minX * texelBytes))
      }
    }
    glBindTexture(GLenum(GL_TEXTURE_2D), uploaded[index])
    setUnpacking(alignment: texelBytes, rowLength: plane.stride / texelBytes)
    if let changes { changes.forEach(write) } else { write(window) }
    setUnpacking(alignment: MemoryLayout<UInt32>.size, rowLength: 0)
    return true
  }

  private func setUnpacking(alignment: Int, rowLength: Int) {
    glPixelStorei(GLenum(GL_UNPACK_ALIGNMENT), GLint(alignment))
    if device.takesRowLength { glPixelStorei(GLenum(GL_UNPACK_ROW_LENGTH_EXT), GLint(rowLength)) }
  }
}

extension LiveFormat {
  /// The texels of a plane that some pixels use.
  func texels(_ pixels: PixelRect, inPlane plane: Int) -> PixelRect {
    guard plane > 0 else { return pixels }
    return PixelRect(
      minX: pixels.minX / 2, minY: pixels.minY / 2, maxX: side(pixels.maxX, inPlane: plane),
      maxY: side(pixels.maxY, inPlane: plane))
  }

  /// OpenGL ES 2 has no red and green formats.
  fileprivate func glFormat(ofPlane plane: Int) -> GLenum {
    GLenum(!isYUV ? GL_RGBA : bytesPerTexel(inPlane: plane) == 1 ? GL_LUMINANCE : GL_LUMINANCE_ALPHA)
  }
}
