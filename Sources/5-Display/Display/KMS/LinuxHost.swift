import CUdev
import Glibc
import Platform

/// The real machine: `/dev/dri`, the kernel's hotplug events and its console.
final class LinuxHost: KMSHost {
  private let options: DisplayOptions
  private let driver: any GraphicsDriver
  private let store: (any DescriptorStore)?
  private let poller: Poller
  private let udev: OpaquePointer?
  private let monitor: OpaquePointer?
  private let background: BackgroundQueue
  /// `findCard` reads it in the background.
  private let sharedCard: Lock<LinuxCard?> = Lock(nil)
  private var console: Console?

  let backlightFolder: String = "/sys/class/backlight"
  var now: Double { monotonicTime() }
  var descriptor: Int32? { poller.descriptor }

  init(options: DisplayOptions, driver: any GraphicsDriver, store: (any DescriptorStore)?) throws(SystemError) {
    self.options = options
    self.driver = driver
    self.store = store
    poller = try Poller()
    background = try BackgroundQueue()
    try poller.add(background.descriptor)
    udev = udev_new()
    // The kernel's own events, because udev's never come in a container or on a system without udevd.
    monitor = udev_monitor_new_from_netlink(udev, "kernel")
    guard monitor != nil, udev_monitor_filter_add_match_subsystem_devtype(monitor, "drm", nil) >= 0,
      udev_monitor_enable_receiving(monitor) >= 0
    else { throw SystemError("listen for monitors being plugged in") }
    try poller.add(udev_monitor_get_fd(monitor))
  }

  deinit {
    udev_monitor_unref(monitor)
    udev_unref(udev)
  }

  private var cardInUse: LinuxCard? {
    get { sharedCard.withLock { $0 } }
    set { sharedCard.withLock { $0 = newValue } }
  }

  /// Card numbers change between boots, so the choice is by what a card can do: best is one with a monitor.
  func findCard() throws(DisplayError) -> any DRMDevice {
    let names = ((try? File.names(in: "/dev/dri")) ?? []).filter { $0.hasPrefix("card") }
    var usable: [LinuxCard] = []
    var problems: [String] = []
    for path in options.device.map({ [$0] }) ?? names.map({ "/dev/dri/" + $0 }) {
      do {
        let card = if let cardInUse, cardInUse.path == path { cardInUse } else { try LinuxCard(path: path) }
        if let listed = try? card.resources(probing: false), !listed.connectors.isEmpty, !listed.crtcs.isEmpty {
          usable.append(card)
        } else {
          problems.append("\(path) has no outputs")
        }
      } catch {
        problems.append("\(error)" + (error.code == EACCES ? " (is this user in the group video?)" : ""))
      }
    }
    // Probing is slow, so it is only done where there is a choice.
    let connectors = usable.map { usable.count > 1 ? (try? $0.resources(probing: true))?.connectors ?? [] : [] }
    func cards(where isFit: (DRMConnector) -> Bool) -> [LinuxCard] {
      zip(usable, connectors).filter { $1.contains(where: isFit) }.map(\.0)
    }
    let connected = cards(where: \.hasCertainMonitor) + cards(where: \.hasMonitor)
    if let best = connected.first(where: \.isMaster) ?? connected.first ?? usable.first { return best }
    throw DisplayError(
      "no card can scan out: " + (problems.isEmpty ? "there is none in /dev/dri" : problems.joined(separator: "; ")))
  }

  func use(_ card: (any DRMDevice)?) throws(DisplayError) -> any Graphics {
    releaseCard()
    cardInUse = card as? LinuxCard
    if let cardInUse, store != nil { cardInUse.framebufferOwner = try? FramebufferOwner(cardPath: cardInUse.path) }
    if let cardInUse { try DisplayError.wrapping { () throws(SystemError) in try poller.add(cardInUse.descriptor) } }
    return try driver.makeGraphics(for: cardInUse, renderDevice: options.renderDevice)
  }

  /// Any event counts: not every change of a connector is marked `HOTPLUG`.
  func takeHotplug() -> Bool {
    var hasNews = false
    poller.wait(until: 0) { ready, _ in hasNews = hasNews || ready == udev_monitor_get_fd(monitor) }
    var hasChanged = false
    while hasNews {
      errno = 0
      let device = udev_monitor_receive_device(monitor)
      // After an overflow the event that mattered may be among those lost.
      hasNews = device != nil || errno == ENOBUFS
      hasChanged = hasChanged || hasNews
      udev_device_unref(device)
    }
    return hasChanged
  }

  func inBackground<Value>(_ work: @escaping () -> Value, then finish: @escaping (Value) -> Void) {
    background.run(work, then: finish)
  }

  func finishBackgroundWork() { background.finishJobs() }

  func hideConsole() throws(DisplayError) {
    guard console == nil else { return }
    console = try DisplayError.wrapping { () throws(SystemError) in try Console() }
    guard let console else { return }
    try DisplayError.wrapping { () throws(SystemError) in try poller.add(console.textReturned.descriptor) }
  }

  func takeConsoleReturn() -> Bool {
    guard let console, console.textReturned.clear() else { return false }
    try? console.hide()
    return true
  }

  func keepPicture() { store?.replace(with: cardInUse?.framebufferOwner?.descriptor) }

  func restoreConsole() {
    // The kernel only repaints the console once the card has no master.
    background.abandonJobs()
    releaseCard()
    if let console { poller.remove(console.textReturned.descriptor) }
    console = nil
  }

  private func releaseCard() {
    guard let card = cardInUse else { return }
    poller.remove(card.descriptor)
    store?.replace(with: nil)
    cardInUse = nil
  }
}
