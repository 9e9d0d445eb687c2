import Engine
import Input
import Platform
import Wire

/// Reads the input devices for as long as the process lives, and passes their events to the render thread.
enum InputThread {
  /// A daemon that cannot have input says so and runs on.
  static func start(commands: Mailbox<RenderCommand>, log: Log) {
    @Sendable func complain(_ error: any Error) { log.warning("input", "\(error); there will be no input") }
    do {
      _ = try NamedThread(name: "lamina-input") {
        do { try read(into: commands, log: log) } catch { complain(error) }
      }
    } catch {
      complain(error)
    }
  }

  private static func read(into commands: Mailbox<RenderCommand>, log: Log) throws {
    var hasFoundAny = false
    let devices = try InputDevices { notice in
      switch notice {
      case .added(let name, let abilities):
        hasFoundAny = true
        log.info("input", "added \(name.quoted) (\(abilities.joined(separator: ", ")))", ["device": .string(name)])
      case .removed(let name): log.info("input", "removed \(name.quoted)", ["device": .string(name)])
      case .trouble(let message): log.warning("input", message)
      }
    }
    let poller = try Poller()
    try poller.add(devices.descriptor)
    func forward() { devices.dispatch { commands.send(.input($0)) } }
    forward()
    if !hasFoundAny { log.info("input", "no input device yet; it takes udev, and membership of the group \"input\"") }
    while true { poller.wait(until: nil) { _, _ in forward() } }
  }
}
