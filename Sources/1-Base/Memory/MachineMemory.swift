import Glibc
import Platform

/// How much memory this process can have.
public enum MachineMemory {
  /// The least of the RAM, the limits of its control groups, and `RLIMIT_DATA`.
  public static let bytes: Int = {
    let ram = Int(clamping: Int64(sysconf(Int32(_SC_PHYS_PAGES))) * Int64(sysconf(Int32(_SC_PAGESIZE))))
    var data = rlimit()
    let dataLimit = getrlimit(Int32(RLIMIT_DATA.rawValue), &data) == 0 ? Int(clamping: data.rlim_cur) : .max
    let groupLimits = limitFiles(forGroups: text(of: "/proc/self/cgroup")).compactMap { path in
      Int(text(of: path).prefix { $0.isNumber })
    }
    return groupLimits.reduce(min(ram, dataLimit), min)
  }()

  /// The files with the memory limits of the groups that `/proc/self/cgroup` lists, and of their ancestors.
  static func limitFiles(forGroups list: String) -> [String] {
    list.split(separator: "\n").flatMap { line -> [String] in
      let fields = line.split(separator: ":", maxSplits: 2, omittingEmptySubsequences: false)
      guard fields.count == 3, fields[1].isEmpty || fields[1] == "memory" else { return [] }
      let (top, file) =
        fields[1].isEmpty ? ("/sys/fs/cgroup", "memory.max") : ("/sys/fs/cgroup/memory", "memory.limit_in_bytes")
      let steps = fields[2].split(separator: "/").map(String.init)
      return (0...steps.count).map { ([top] + steps.prefix($0) + [file]).joined(separator: "/") }
    }
  }

  private static func text(of path: String) -> String { String(decoding: (try? File.read(path)) ?? [], as: UTF8.self) }
}
