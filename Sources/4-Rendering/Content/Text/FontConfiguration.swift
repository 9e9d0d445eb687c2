import CPango
import Synchronization

/// A fontconfig configuration with the installed fonts and a set of uploads.
final class FontConfiguration {
  private static let usesDefault: Atomic<Bool> = Atomic(true)

  let handle: OpaquePointer?
  /// False if a file may have been left out because it could not be opened.
  private(set) var isComplete: Bool = true

  /// The newest upload wins where several have the same family.
  init(uploads: some Collection<UploadedFont>) {
    // A configuration that is in use must not change, so each set of uploads gets its own.
    let isDefault = uploads.isEmpty && Self.usesDefault.load(ordering: .relaxed)
    handle = isDefault ? FcConfigReference(nil) : FcInitLoadConfigAndFonts()
    for font in uploads.sorted(by: { $0.serial > $1.serial }) { add(font) }
    // fontconfig skips a file or a folder that it cannot open, and does not say so.
    if SpareDescriptors.areShort { isComplete = false }
  }

  deinit {
    if let handle { FcConfigDestroy(handle) }
  }

  /// fontconfig loads its default configuration once, so whatever it missed then would be missing for ever.
  static func stopUsingDefault() { usesDefault.store(false, ordering: .relaxed) }

  var families: [String] {
    (patterns(in: FcSetSystem) + patterns(in: FcSetApplication)).flatMap { strings(FC_FAMILY, of: $0) }
  }

  private func add(_ font: UploadedFont) {
    let knownCount = patterns(in: FcSetApplication).count
    FcConfigAppFontAddFile(handle, font.path)
    for face in patterns(in: FcSetApplication).dropFirst(knownCount) { FcPatternAddString(face, FC_FAMILY, font.alias) }
  }

  private func patterns(in set: FcSetName) -> [OpaquePointer?] {
    guard let fonts = FcConfigGetFonts(handle, set)?.pointee else { return [] }
    return Array(UnsafeBufferPointer(start: fonts.fonts, count: Int(fonts.nfont)))
  }
}

/// Every value of a string property of a fontconfig pattern.
func strings(_ property: String, of pattern: OpaquePointer?) -> [String] {
  var found: [String] = []
  var value: UnsafeMutablePointer<FcChar8>?
  while FcPatternGetString(pattern, property, Int32(found.count), &value) == FcResultMatch, let value {
    found.append(String(cString: value))
  }
  return found
}
