import LaminaClient

private let night: Color = "#07130f"
private let surface: Color = "#14291f"
private let green: Color = "#4ade80"
private let dim: Color = "#8fb3a2"
private let red: Color = "#fb7185"

let shake: Animation = .keyframes(\.position.x, values: [0, -14, 12, -8, 5, 0]).duration(0.4).additive()

func screen(for charger: Charger) -> Layer {
  Layer {
    Layer.gradient(["#0f3d2b", "#0a2018"]).frame([0, 0, 360, 480])
    label("Voltway", size: 26, frame: [32, 26, 200, 36]).fontWeight(700)
    label("Bay 4", size: 18, frame: [228, 33, 100, 26], color: dim).alignmentMode(.right)
    dial(for: charger)
    label("CCS · up to 150 kW", size: 17, frame: [0, 424, 360, 26], color: dim).alignmentMode(.center)
    // A page has the step for its id, so that a new step removes one page and adds another.
    Layer("\(charger.step)") { page(for: charger) }
      .frame([400, 0, 360, 480])
      .onOrderIn(
        .group([
          .basic(\.opacity, from: 0).duration(0.3),
          .basic(\.transform.translation.x, from: 60, using: .spring(duration: 0.45, bounce: 0.2)),
        ]).duration(0.8)
      )
      .onOrderOut(.basic(\.opacity, to: 0).duration(0.12))
  }
  .designSize([800, 480]).backgroundColor(night).transient(true)
}

private func dial(for charger: Charger) -> Layer {
  func ring(_ color: Color, id: String? = nil) -> Layer {
    Layer.shape("M120 0A120 120 0 1 1 120 240A120 120 0 1 1 120 0", id: id).frame([0, 0, 240, 240])
      .fillColor("transparent").strokeColor(color).lineWidth(16).lineCap(.round)
  }
  let hasCar = charger.percent > 0
  let pulse = Animation.basic(\.opacity, to: 0.35, using: .curve(.easeInEaseOut, duration: 0.9))
  let bolt = Layer.shape("M46 0L4 66H36L30 116L76 46H42Z", id: "bolt").fillColor(green)
    .bounds([0, 0, 80, 116]).position([120, hasCar ? 62 : 120]).with(\.transform.scale, hasCar ? 0.36 : 1)
    .action(\.position, .spring(bounce: 0.3)).action(\.transform, .spring(bounce: 0.3))
  return Layer("dial") {
    ring("#ffffff18")
    ring(green, id: "charge").strokeEnd(Double(charger.percent) / 100).action(\.strokeEnd, .spring(duration: 0.9))
    charger.step == .charging ? bolt.animation("pulse", pulse.autoreverses().repeatCount(.infinity)) : bolt
    label("\(charger.percent)%", id: "percent", size: 58, frame: [0, 92, 240, 72])
      .fontWeight(700).alignmentMode(.center).opacity(hasCar ? 1 : 0)
  }
  .frame([60, 124, 240, 240])
}

@LayerBuilder private func page(for charger: Charger) -> [Layer] {
  let energy = "\(decimal(charger.wattHours / 10)) kWh"
  switch charger.step {
  case .welcome:
    heading("Ready to charge", "Plug in your car, then press start.")
    rows(["Price": "€\(decimal(Charger.centsPerKilowattHour)) / kWh", "Parking": "Free", "Source": "Wind and sun"])
    wideButton("start", "Start charging", color: green, textColor: night)
  case .pin:
    pinPad(for: charger)
  case .charging:
    heading("Charging", "You can leave the car now.")
    rows(["Power": "\(charger.kilowatts) kW", "Delivered": energy, "Cost so far": "€\(decimal(charger.cents))"])
    wideButton("stop", "Stop", color: surface, textColor: red)
  case .receipt:
    heading("Have a good trip", "Please hang up the cable.")
    rows(["Battery": "\(charger.percent)%", "Delivered": energy, "Total": "€\(decimal(charger.cents))"])
    wideButton("done", "Done", color: green, textColor: night)
  }
}

@LayerBuilder private func pinPad(for charger: Charger) -> [Layer] {
  label(
    charger.wasRefused ? "Wrong PIN, try again" : "Enter your PIN", id: "prompt", size: 24, frame: [0, 34, 360, 34]
  )
  .foregroundColor(charger.wasRefused ? red : "white").alignmentMode(.center)
  Layer("dots") {
    for index in 0..<charger.pin.count {
      let isTyped = index < charger.typed.count
      Layer().frame([Double(index) * 36, 0, 16, 16]).cornerRadius(8).backgroundColor(isTyped ? green : "#2a4538")
        .with(\.transform.scale, isTyped ? 1.25 : 1).action(\.transform, .spring(duration: 0.3, bounce: 0.5))
    }
  }
  .bounds([0, 0, Double(charger.pin.count) * 36 - 20, 16]).position([180, 98])
  for (index, key) in ["1", "2", "3", "4", "5", "6", "7", "8", "9", "cancel", "0", "erase"].enumerated() {
    let frame: Rect = [Double(index % 3) * 124, 136 + Double(index / 3) * 82, 112, 70]
    if key.count == 1 {
      button(key, key, size: 30, frame: frame, color: surface, textColor: "white")
    } else {
      button(key, key == "erase" ? "Erase" : "Cancel", size: 18, frame: frame, color: night, textColor: dim)
    }
  }
}

private func heading(_ title: String, _ hint: String) -> [Layer] {
  [
    label(title, size: 34, frame: [0, 52, 360, 46]).fontWeight(700),
    label(hint, size: 18, frame: [0, 102, 360, 26], color: dim),
  ]
}

private func rows(_ facts: KeyValuePairs<String, String>) -> [Layer] {
  facts.enumerated().flatMap { index, fact in
    let top = 170 + Double(index) * 56
    return [
      label(fact.key, size: 19, frame: [0, top, 160, 55], color: dim),
      label(fact.value, size: 22, frame: [140, top, 220, 55]).alignmentMode(.right),
      Layer().frame([0, top + 55, 360, 1]).backgroundColor(surface),
    ]
  }
}

private func wideButton(_ id: String, _ title: String, color: Color, textColor: Color) -> Layer {
  button(id, title, size: 22, frame: [0, 376, 360, 72], color: color, textColor: textColor).fontWeight(700)
}

/// The daemon shows `pressed` by itself, so a button answers at once however busy this program is.
private func button(_ id: String, _ title: String, size: Double, frame: Rect, color: Color, textColor: Color) -> Layer {
  label(title, id: id, size: size, frame: frame, color: textColor)
    .alignmentMode(.center).backgroundColor(color).cornerRadius(18)
    .gestures([.tap]).pressed(Values().opacity(0.7).with(\.transform.scale, 0.95))
}

private func label(_ text: String, id: String? = nil, size: Double, frame: Rect, color: Color = "white") -> Layer {
  Layer.text(text, id: id).frame(frame).font("DejaVu Sans").fontSize(size).foregroundColor(color)
    .verticalAlignment(.center)
}

private func decimal(_ hundredths: Int) -> String {
  "\(hundredths / 100).\(String(100 + hundredths % 100).dropFirst())"
}
