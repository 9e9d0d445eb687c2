import Geometry
import Glibc
import Platform

/// A device in the kernel's backlight class.
struct Backlight {
  private let folder: String
  private let maximum: Int

  /// The one named, else the one that the kernel files under the connector, else for a built-in panel the best there
  /// is.
  init?(in classFolder: String, named name: String?, for connector: DRMConnector) {
    let all = ((try? File.names(in: classFolder)) ?? []).map { classFolder + "/" + $0 }
    func own() -> String? {
      all.first { folder in
        let device = realpath(folder + "/device", nil)
        defer { free(device) }
        return device.map { String(cString: $0).hasSuffix("-" + connector.name) } ?? false
      }
    }
    // Firmware and platform interfaces know the panel's limits; a raw one only writes a register.
    func best() -> String? {
      ["firmware", "platform", "raw"].compactMap { type in all.first { Self.text($0 + "/type") == type } }.first
    }
    guard let folder = name.map({ classFolder + "/" + $0 }) ?? own() ?? (connector.isBuiltIn ? best() : nil),
      let maximum = Int(Self.text(folder + "/max_brightness")), maximum > 0
    else { return nil }
    self.folder = folder
    self.maximum = maximum
  }

  var brightness: Double? { Double(Self.text(folder + "/brightness")).map { $0 / Double(maximum) } }

  /// Only 0 gives level 0, which many panels take as off.
  func set(brightness: Double) throws(SystemError) {
    let level = max(Int(nearest: brightness.clamped(0, 1) * Double(maximum)), brightness > 0 ? 1 : 0)
    let path = folder + "/brightness"
    try FileDescriptor(opening: path, flags: O_WRONLY | O_TRUNC).writeAll(Array("\(level)\n".utf8), name: path)
  }

  private static func text(_ path: String) -> String {
    let largestSysfsFile = 4096
    return String(decoding: (try? File.read(path, limit: largestSysfsFile)) ?? [], as: UTF8.self).filter {
      !$0.isWhitespace
    }
  }
}
