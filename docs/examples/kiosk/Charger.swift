/// The state of the charger. It knows nothing of the screen.
struct Charger {
  enum Step {
    case welcome, pin, charging, receipt
  }

  static let centsPerKilowattHour: Int = 49

  let pin: String
  private(set) var step: Step = .welcome
  private(set) var typed: String = ""
  private(set) var wasRefused: Bool = false
  private(set) var percent: Int = 0
  private(set) var wattHours: Int = 0

  var kilowatts: Int { min(150, 30 + 3 * (100 - percent)) }
  var cents: Int { wattHours * Self.centsPerKilowattHour / 1000 }

  init(pin: String) { self.pin = pin }

  /// Returns false for a wrong PIN.
  mutating func pressed(_ button: String) -> Bool {
    switch (step, button) {
    case (.welcome, "start"): step = .pin
    case (.pin, "erase"): typed = String(typed.dropLast())
    case (.pin, _) where button.count == 1: return type(button)
    case (.charging, "stop"): step = .receipt
    case (.pin, "cancel"), (.receipt, "done"): self = Charger(pin: pin)
    default: break
    }
    return true
  }

  /// Returns whether anything changed.
  mutating func meterTicked() -> Bool {
    guard step == .charging else { return false }
    percent += 1
    wattHours += 770
    if percent == 100 { step = .receipt }
    return true
  }

  private mutating func type(_ digit: String) -> Bool {
    typed += digit
    wasRefused = typed.count == pin.count && typed != pin
    if typed == pin { (step, percent) = (.charging, 38) }
    if wasRefused { typed = "" }
    return !wasRefused
  }
}
