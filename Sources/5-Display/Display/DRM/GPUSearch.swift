import CDRM
import Glibc
import Platform

/// Finds GPUs by the kernel's word. Starting a graphics driver to find out would load LLVM where there is none, which
/// takes more memory and time than all the rest.
public enum GPUSearch {
  /// The devices of drivers that have no DRM render node.
  private static let vendorDevices = ["/dev/nvidiactl", "/dev/mali0", "/dev/mali", "/dev/galcore", "/dev/pvr_sync"]
  /// These have a render node, but cannot draw.
  private static let driversWithoutGPU: Set<String> = ["vgem", "exynos", "omapdrm"]

  /// The device of some GPU that this process may use.
  public static func firstDevice() -> String? {
    renderNodes().first ?? vendorDevices.first { access($0, R_OK | W_OK) == 0 }
  }

  /// Those that can draw.
  public static func renderNodes() -> [String] {
    let names = ((try? File.names(in: "/dev/dri")) ?? []).filter { $0.hasPrefix("renderD") }
    return names.map { "/dev/dri/" + $0 }.filter { path in
      guard let node = try? FileDescriptor(opening: path, flags: O_RDWR) else { return false }
      return withExtendedLifetime(node) { canDraw(node.raw) }
    }
  }

  private static func canDraw(_ node: Int32) -> Bool {
    guard let version = drmGetVersion(node) else { return false }
    defer { drmFreeVersion(version) }
    let driver = String(cString: version.pointee.name)
    return driver == "virtio_gpu" ? lamina_virtio_has_3d(node) : !driversWithoutGPU.contains(driver)
  }
}
