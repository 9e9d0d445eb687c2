import Glibc
import LaminaClient
import Platform
import Wire

/// What can be read from `/proc`, `/sys` and `/dev` without opening a device.
enum SystemFacts {
  private static let largestFile: Int = 1 << 20
  private static let backlightFolder: String = "/sys/class/backlight/"
  /// The rest of the kernel's command line may be private, and the output goes into bug reports.
  private static let displayParameters: [String] = ["nomodeset", "video=", "cma=", "drm", "fbcon=", "modeset="]
  private static let vendorDevices: [String] = ["galcore", "mali0", "nvidia-modeset", "nvidia0", "nvidiactl"]
  private static let bytesPerKibibyte: Int = 1024

  static var system: JSON {
    var names = utsname()
    uname(&names)
    let parameters = (text("/proc/cmdline") ?? "").split(separator: " ").map(String.init)
    let fields = JSONObject(given: [
      "version": Product.version.json,
      "os": value(of: "PRETTY_NAME=", in: "/etc/os-release")?.filter { $0 != "\"" }.json,
      "kernel": text("/proc/sys/kernel/osrelease")?.json,
      "architecture": withUnsafeBytes(of: names.machine) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
        .json,
      "board": (text("/sys/firmware/devicetree/base/model") ?? text("/sys/class/dmi/id/product_name"))?.json,
      "parameters": parameters.filter { word in displayParameters.contains { word.contains($0) } }.json,
      "memoryBytes": memory("MemTotal:"), "cmaBytes": memory("CmaTotal:"),
      "user": userName(geteuid()).json, "groups": groups.json,
    ])
    return .object(fields)
  }

  static var devices: JSON {
    let dri = names(in: "/dev/dri/").filter { !$0.hasSuffix("by-path") }
    let input = names(in: "/dev/input/").filter { $0.contains("event") }
    let users = programs(using: Set(dri))
    return .array((dri + vendorDevices.map { "/dev/" + $0 } + ["/dev/tty0"] + input).compactMap { device($0, users) })
  }

  static var backlights: JSON {
    .array(
      names(in: backlightFolder).map { folder in
        func number(_ name: String) -> JSON { text("\(folder)/\(name)").flatMap { Int($0) }.json }
        return [
          "path": folder.json, "brightness": number("brightness"), "maximum": number("max_brightness"),
          "power": number("bl_power"),
        ]
      })
  }

  private static func device(_ path: String, _ users: [String: [String]]) -> JSON? {
    var status = stat()
    guard stat(path, &status) == 0 else { return nil }
    let driver = File.linkTarget("/sys/class/drm/\(path.dropFirst(path.folder.count))/device/driver")
    let fields = JSONObject(given: [
      "path": path.json, "mode": String(status.st_mode & ~S_IFMT, radix: 8).json,
      "owner": userName(status.st_uid).json, "group": groupName(status.st_gid).json,
      "canOpen": (access(path, path == "/dev/tty0" ? W_OK : R_OK | W_OK) == 0).json,
      "driver": driver.map { String($0.dropFirst($0.folder.count)) }?.json, "openIn": users[path]?.json,
    ])
    return .object(fields)
  }

  /// By path. Only root sees the files of other users. Process 1 merely stores descriptors for others.
  private static func programs(using paths: Set<String>) -> [String: [String]] {
    var users: [String: [String]] = [:]
    for id in ((try? File.names(in: "/proc")) ?? []).compactMap({ Int($0) }).sorted() where id != 1 {
      for path in paths.intersection(names(in: "/proc/\(id)/fd/").compactMap(File.linkTarget)) {
        users[path, default: []].append("\(text("/proc/\(id)/comm") ?? "?") (\(id))")
      }
    }
    return users
  }

  private static var groups: [String] {
    var ids = [gid_t](repeating: 0, count: Int(max(getgroups(0, nil), 0)))
    _ = getgroups(Int32(ids.count), &ids)
    return Set(ids + [getegid()]).map(groupName).sorted()
  }

  private static func userName(_ id: uid_t) -> String {
    getpwuid(id).map { String(cString: $0.pointee.pw_name) } ?? "\(id)"
  }
  private static func groupName(_ id: gid_t) -> String {
    getgrgid(id).map { String(cString: $0.pointee.gr_name) } ?? "\(id)"
  }

  private static func memory(_ key: String) -> JSON? {
    let kibibytes = value(of: key, in: "/proc/meminfo")?.split(separator: " ").first.flatMap { Int($0) }
    return kibibytes.map { JSON($0 * bytesPerKibibyte) }
  }

  private static func names(in folder: String) -> [String] { ((try? File.names(in: folder)) ?? []).map { folder + $0 } }

  private static func value(of key: String, in path: String) -> String? {
    text(path)?.split(separator: "\n").first { $0.hasPrefix(key) }.map { String($0.dropFirst(key.count)) }
  }

  /// Without the line feed or the zero that the kernel ends it with.
  private static func text(_ path: String) -> String? {
    guard var bytes = try? File.read(path, limit: largestFile) else { return nil }
    while bytes.last == 0 || bytes.last == UInt8(ascii: "\n") { bytes.removeLast() }
    return String(decoding: bytes, as: UTF8.self)
  }
}
