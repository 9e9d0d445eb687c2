import CEGL
import CGLES
import Live

/// Makes textures of dma-bufs with `EGL_EXT_image_dma_buf_import`. A YUV picture is imported plane by plane, since not
/// every driver that lists those formats can sample them as a plain texture.
final class DMAImporter {
  /// One plane as a texture. It keeps the dma-buf alive in the kernel.
  private final class Import {
    /// Nil if the driver refused it.
    let name: GLuint?
    weak var memory: LiveMemory?

    init(name: GLuint?, of memory: LiveMemory) {
      self.name = name
      self.memory = memory
    }

    deinit { if var name { glDeleteTextures(1, &name) } }
  }

  private struct Key: Hashable {
    let memory: Int
    let offset: Int
    let stride: Int
    let width: Int
    let height: Int
    let fourcc: UInt32
    let modifier: UInt64
  }

  /// DRM's codes for one byte a texel, and for two.
  private static let r8: UInt32 = 0x2020_3852
  private static let gr88: UInt32 = 0x3838_5247
  private static let mostModifiers = 64
  /// With more, all are deleted between two frames, since a client can make any number of buffers in one dma-buf.
  private static let mostImports = 512

  private let display: EGLDisplay?
  private let createImage: PFNEGLCREATEIMAGEKHRPROC
  private let destroyImage: PFNEGLDESTROYIMAGEKHRPROC
  private let bindImage: PFNGLEGLIMAGETARGETTEXTURE2DOESPROC
  /// Nil if the driver knows nothing of modifiers.
  private let listModifiers: PFNEGLQUERYDMABUFMODIFIERSEXTPROC?
  private var imports: [Key: Import] = [:]

  /// On a card, Mesa's software driver has the card map a buffer. That fails for another device's, and it then crashes.
  static var isSoftwareOnCard: Bool {
    let driverName = eglFunction("eglGetDisplayDriverName", as: PFNEGLGETDISPLAYDRIVERNAMEPROC.self)
    return driverName?(eglGetCurrentDisplay()).map { String(cString: $0) } == "kms_swrast"
  }

  /// Nil if the current display cannot import.
  init?() {
    display = eglGetCurrentDisplay()
    let extensions = eglQueryString(display, EGL_EXTENSIONS).map { String(cString: $0).split(separator: " ") } ?? []
    guard extensions.contains("EGL_EXT_image_dma_buf_import"),
      let create = eglFunction("eglCreateImageKHR", as: PFNEGLCREATEIMAGEKHRPROC.self),
      let destroy = eglFunction("eglDestroyImageKHR", as: PFNEGLDESTROYIMAGEKHRPROC.self),
      let bind = eglFunction("glEGLImageTargetTexture2DOES", as: PFNGLEGLIMAGETARGETTEXTURE2DOESPROC.self)
    else { return nil }
    createImage = create
    destroyImage = destroy
    bindImage = bind
    listModifiers =
      extensions.contains("EGL_EXT_image_dma_buf_import_modifiers")
      ? eglFunction("eglQueryDmaBufModifiersEXT", as: PFNEGLQUERYDMABUFMODIFIERSEXTPROC.self) : nil
  }

  /// For each format, the modifiers with which all of its planes can be imported.
  var modifiers: [LiveFormat: [UInt64]] {
    Dictionary(
      uniqueKeysWithValues: LiveFormat.allCases.map { format in
        let lists = (0..<format.planeCount).map { modifiers(ofFourcc: Self.fourcc(of: format, plane: $0)) }
        return (format, lists[0].filter { modifier in lists.allSatisfy { $0.contains(modifier) } })
      })
  }

  /// The texture for one plane. Nil if the driver refuses it, which is found out once.
  func texture(forPlane index: Int, of buffer: LiveBuffer) -> GLuint? {
    let plane = buffer.planes[index]
    guard let descriptor = plane.memory.dmaBuf else { return nil }
    let key = Key(
      memory: plane.memory.serial, offset: plane.offset, stride: plane.stride,
      width: buffer.format.side(buffer.width, inPlane: index),
      height: buffer.format.side(buffer.height, inPlane: index),
      fourcc: Self.fourcc(of: buffer.format, plane: index), modifier: buffer.modifier)
    if let known = imports[key] { return known.name }
    let made = Import(name: makeTexture(key, from: descriptor.raw), of: plane.memory)
    imports[key] = made
    return made.name
  }

  /// Deletes the textures of memory that has gone. No draw that uses them may be waiting.
  func dropUnused() {
    if imports.count > Self.mostImports { imports = [:] }
    while let index = imports.firstIndex(where: { $0.value.memory == nil }) { imports.remove(at: index) }
  }

  private static func fourcc(of format: LiveFormat, plane: Int) -> UInt32 {
    !format.isYUV ? format.rawValue : format.bytesPerTexel(inPlane: plane) == 1 ? r8 : gr88
  }

  /// It leaves out those that only an external texture can sample.
  private func modifiers(ofFourcc fourcc: UInt32) -> [UInt64] {
    guard let listModifiers else { return [DMAFormats.implicitModifier] }
    var listed = [EGLuint64KHR](repeating: 0, count: Self.mostModifiers)
    var isExternal = [EGLBoolean](repeating: 0, count: Self.mostModifiers)
    var count: EGLint = 0
    guard listModifiers(display, EGLint(bitPattern: fourcc), EGLint(listed.count), &listed, &isExternal, &count) != 0
    else { return [] }
    return (0..<Int(count)).filter { isExternal[$0] == 0 }.map { listed[$0] } + [DMAFormats.implicitModifier]
  }

  private func makeTexture(_ key: Key, from descriptor: Int32) -> GLuint? {
    guard let offset = EGLint(exactly: key.offset) else { return nil }
    var attributes: [EGLint] = [
      EGL_WIDTH, EGLint(key.width), EGL_HEIGHT, EGLint(key.height),
      EGL_LINUX_DRM_FOURCC_EXT, EGLint(bitPattern: key.fourcc), EGL_DMA_BUF_PLANE0_FD_EXT, descriptor,
      EGL_DMA_BUF_PLANE0_OFFSET_EXT, offset, EGL_DMA_BUF_PLANE0_PITCH_EXT, EGLint(key.stride),
    ]
    if key.modifier != DMAFormats.implicitModifier {
      // Without the modifier the driver would assume a layout of its own.
      guard listModifiers != nil else { return nil }
      attributes += [EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT, EGLint(truncatingIfNeeded: key.modifier)]
      attributes += [EGL_DMA_BUF_PLANE0_MODIFIER_HI_EXT, EGLint(truncatingIfNeeded: key.modifier >> 32)]
    }
    guard let image = createImage(display, nil, EGLenum(EGL_LINUX_DMA_BUF_EXT), nil, attributes + [EGL_NONE]) else {
      return nil
    }
    defer { _ = destroyImage(display, image) }
    var name = Device.bindNewTexture()
    bindImage(GLenum(GL_TEXTURE_2D), image)
    guard glGetError() == GL_NO_ERROR else {
      glDeleteTextures(1, &name)
      return nil
    }
    return name
  }
}
