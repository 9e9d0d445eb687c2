import CArchive
import Memory
import Platform
import Wire

/// The files of a ZIP archive, unpacked in memory.
public struct ZipArchive {
  private static let mostFiles: Int = 10_000
  private static let mostBytes: Int = 128 << 20

  /// By their paths.
  public private(set) var files: [String: [UInt8]] = [:]
  private let memory: Reservation = MemoryBudget.shared.charge()

  public static func recognizes(_ bytes: [UInt8]) -> Bool { bytes.starts(with: "PK\u{3}\u{4}".utf8) }

  /// `name` is for errors.
  public init(name: String, bytes: [UInt8]) throws {
    guard let library = try? Library.shared.get() else {
      throw RequestError.badAsset(
        name, "it is a ZIP archive, and reading a .lottie file needs the package libarchive13")
    }
    let archive = library.new()
    defer { _ = library.free(archive) }
    let damaged = {
      RequestError.badAsset(
        name,
        "it is not a readable ZIP archive: \(library.errorText(archive).map { String(cString: $0) } ?? "it is damaged")"
      )
    }
    try bytes.withUnsafeBytes { bytes in
      guard library.supportZip(archive) == ARCHIVE_OK,
        library.open(archive, bytes.baseAddress, bytes.count) == ARCHIVE_OK
      else { throw damaged() }
      var entry: OpaquePointer?
      for _ in 0..<Self.mostFiles {
        let status = library.nextHeader(archive, &entry)
        if status == ARCHIVE_EOF { return }
        // A name that is not ASCII causes a warning.
        guard status >= ARCHIVE_WARN else { throw damaged() }
        let size = Int(library.size(entry))
        guard (0...Self.mostBytes - memory.bytes).contains(size) else {
          throw RequestError.badAsset(name, "it unpacks to more than \(Self.mostBytes >> 20) MiB")
        }
        try memory.resize(to: memory.bytes + size, .request, for: "unpacking \(name.quoted)")
        var contents = [UInt8](repeating: 0, count: size)
        guard size == 0 || library.read(archive, &contents, size) == size else { throw damaged() }
        if let path = library.path(entry) { files[String(cString: path)] = contents }
      }
      throw RequestError.badAsset(name, "it holds more than \(Self.mostFiles) files")
    }
  }

  private struct Library: Sendable {
    static let shared: Result<Library, any Error> = Result { try Library() }

    let new: @convention(c) () -> OpaquePointer?
    let free: @convention(c) (OpaquePointer?) -> Int32
    let supportZip: @convention(c) (OpaquePointer?) -> Int32
    let open: @convention(c) (OpaquePointer?, UnsafeRawPointer?, Int) -> Int32
    let nextHeader: @convention(c) (OpaquePointer?, UnsafeMutablePointer<OpaquePointer?>?) -> Int32
    let read: @convention(c) (OpaquePointer?, UnsafeMutableRawPointer?, Int) -> Int
    let errorText: @convention(c) (OpaquePointer?) -> UnsafePointer<CChar>?
    let path: @convention(c) (OpaquePointer?) -> UnsafePointer<CChar>?
    let size: @convention(c) (OpaquePointer?) -> Int64

    private init() throws {
      let library = try SharedLibrary("libarchive.so.13")
      new = try library.function("archive_read_new")
      free = try library.function("archive_read_free")
      supportZip = try library.function("archive_read_support_format_zip_seekable")
      open = try library.function("archive_read_open_memory")
      nextHeader = try library.function("archive_read_next_header")
      read = try library.function("archive_read_data")
      errorText = try library.function("archive_error_string")
      path = try library.function("archive_entry_pathname")
      size = try library.function("archive_entry_size")
    }
  }
}
