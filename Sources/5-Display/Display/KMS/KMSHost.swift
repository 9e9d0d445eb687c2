/// The machine around the KMS backend. It is a protocol so that tests can script cards, hotplug and time.
protocol KMSHost: AnyObject {
  var now: Double { get }
  /// Readable on hotplug, when the card in use has an event, and when work in the background is done.
  var descriptor: Int32? { get }
  /// The folder that lists backlights.
  var backlightFolder: String { get }

  /// Opens the card best suited to showing frames. Another program may be its master. Any thread may call this.
  func findCard() throws(DisplayError) -> any DRMDevice
  /// Starts using `card`, or no card, and makes a GL context current. Release the last graphics first.
  func use(_ card: (any DRMDevice)?) throws(DisplayError) -> any Graphics
  /// Whether a card or a monitor has come, gone or changed since the last call.
  func takeHotplug() -> Bool
  /// Runs `work` on another thread, after all earlier work, so that a probe or a backlight cannot hold up a frame.
  func inBackground<Value>(_ work: @escaping () -> Value, then finish: @escaping (Value) -> Void)
  /// Calls `finish` for the work that is done.
  func finishBackgroundWork()
  func hideConsole() throws(DisplayError)
  func restoreConsole()
  /// Whether the text console has taken the screen since the last call. If so, it has been hidden again.
  func takeConsoleReturn() -> Bool
  /// From now on a crash leaves this process's picture on the screen. That of an earlier process is let go.
  func keepPicture()
}

/// A card of which this process is master.
final class Card {
  let device: any DRMDevice
  let graphics: any Graphics
  let modeSetter: any ModeSetter
  var isPictureKept: Bool = false
  /// The overlay planes that some pipe is using.
  var claimedPlanes: Set<UInt32> = []
  private var lastToken: UInt = 0

  init(device: any DRMDevice, graphics: any Graphics) {
    self.device = device
    self.graphics = graphics
    modeSetter = device.isAtomic ? AtomicModeSetter(device: device) : LegacyModeSetter(device: device)
  }

  func nextToken() -> UInt {
    lastToken &+= 1
    return lastToken
  }
}

/// Trouble that one output cannot mend by itself.
enum CardFault: Error {
  case cardLost(String)
  case contextLost
  case hopeless(String)
}
