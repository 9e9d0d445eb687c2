// An EV charger's touch screen. Run it with `swift run kiosk`; the PIN is 2580.
import LaminaClient

let lamina: Client = try await Client(scene: "kiosk", waitsForDaemon: true)
let events: AsyncStream<Event> = try await lamina.events([.gesture])
var charger: Charger = Charger(pin: "2580")

/// Describes the whole screen. The daemon finds what differs and animates it.
@MainActor func draw(_ extras: [Op] = []) async throws {
  do {
    try await lamina.commit([.apply(screen(for: charger))] + extras)
  } catch is ConnectionError {
    // `reconnected` will follow, and draws again.
  }
}

try await draw()

// Stands in for the charger's meter.
Task {
  while true {
    try await Task.sleep(for: .seconds(1))
    if charger.meterTicked() { try await draw() }
  }
}

for await event in events {
  if event.gesture == .tap, let button = event.id {
    let isAccepted = charger.pressed(button)
    try await draw(isAccepted ? [] : [.animate("dots", shake)])
  } else if event.kind == .reconnected {
    try await draw()
  }
}
