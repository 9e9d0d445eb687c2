import LaminaClient

private let night: Color = "#07130f"
private let surface: Color = "#14291f"
private let green: Color = "#4ade80"
private let dim: Color = "#8fb3a2"
private let red: Color = "#fb7185"

let shake: Animation = .keyframes(\.position.x, values: [0, -14, 12, -8, 5, 0]).duration(0.4).additive()

func screen(for charger: Charger) -> Layer {
  Layer {
    Layer(type: .gradient) {
      Layer {
        label("Voltway", size: 26).fontWeight(700)
        label("Bay 4", size: 18, color: dim)
      }
      .layout(.row).justifyContent(.spaceBetween).alignItems(.baseline).alignSelf(.stretch)
      dial(for: charger)
      label("CCS · up to 150 kW", size: 17, color: dim)
    }
    .colors(["#0f3d2b", "#0a2018"]).width(360).padding(32)
    .layout(.column).justifyContent(.spaceBetween).alignItems(.center)
    // A page has the step for its id, so that a new step removes one page and adds another.
    Layer("\(charger.step)") { page(for: charger) }
      .flexGrow(1).padding(Insets(horizontal: 40, vertical: 32)).layout(.column)
      .onOrderIn(
        .group([
          .basic(\.opacity, from: 0).duration(0.3),
          .basic(\.transform.translation.x, from: 60, using: .spring(duration: 0.45, bounce: 0.2)),
        ]).duration(0.8)
      )
      .onOrderOut(.basic(\.opacity, to: 0).duration(0.12))
  }
  .designSize([800, 480]).layout(.row).backgroundColor(night).transient(true)
}

private func dial(for charger: Charger) -> Layer {
  func ring(_ color: Color, id: String? = nil) -> Layer {
    Layer.shape("M120 0A120 120 0 1 1 120 240A120 120 0 1 1 120 0", id: id).inset(0)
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
    label("\(charger.percent)%", id: "percent", size: 58).inset(Insets(top: 92, left: 0, right: 0))
      .fontWeight(700).alignmentMode(.center).opacity(hasCar ? 1 : 0)
  }
  .width(240).height(240)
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
  label(charger.wasRefused ? "Wrong PIN, try again" : "Enter your PIN", id: "prompt", size: 24)
    .foregroundColor(charger.wasRefused ? red : "white").alignmentMode(.center)
  Layer("dots") {
    for index in 0..<charger.pin.count {
      let isTyped = index < charger.typed.count
      Layer().width(16).height(16).cornerRadius(8).backgroundColor(isTyped ? green : "#2a4538")
        .with(\.transform.scale, isTyped ? 1.25 : 1).action(\.transform, .spring(duration: 0.3, bounce: 0.5))
    }
  }
  .layout(.row).gap(20).margin(Insets(all: .auto))
  Layer {
    for key in ["1", "2", "3", "4", "5", "6", "7", "8", "9", "cancel", "0", "erase"] {
      if key.count == 1 {
        button(key, key, size: 30, color: surface, textColor: "white")
      } else {
        button(key, key == "erase" ? "Erase" : "Cancel", size: 18, color: night, textColor: dim)
      }
    }
  }
  .layout(.grid).gridColumns([.fraction(1), .fraction(1), .fraction(1)]).gap(12)
}

private func heading(_ title: String, _ hint: String) -> [Layer] {
  [
    label(title, size: 34).fontWeight(700).margin(Insets(top: 22, bottom: 10)),
    label(hint, size: 18, color: dim).margin(Insets(bottom: 44)),
  ]
}

@LayerBuilder private func rows(_ facts: KeyValuePairs<String, String>) -> [Layer] {
  for (name, value) in facts {
    Layer {
      label(name, size: 19, color: dim)
      label(value, size: 22).flexGrow(1).alignmentMode(.right)
    }
    .layout(.row).height(55)
    Layer().height(1).backgroundColor(surface)
  }
}

private func wideButton(_ id: String, _ title: String, color: Color, textColor: Color) -> Layer {
  button(id, title, size: 22, color: color, textColor: textColor).fontWeight(700).margin(Insets(top: .auto))
}

/// The daemon shows `pressed` by itself, so a button answers at once however busy this program is.
private func button(_ id: String, _ title: String, size: Double, color: Color, textColor: Color) -> Layer {
  label(title, id: id, size: size, color: textColor)
    .height(70).alignmentMode(.center).backgroundColor(color).cornerRadius(18)
    .gestures([.tap]).pressed(Values().opacity(0.7).with(\.transform.scale, 0.95))
}

private func label(_ text: String, id: String? = nil, size: Double, color: Color = "white") -> Layer {
  Layer.text(text, id: id).font("DejaVu Sans").fontSize(size).foregroundColor(color).verticalAlignment(.center)
}

private func decimal(_ hundredths: Int) -> String {
  "\(hundredths / 100).\(String(100 + hundredths % 100).dropFirst())"
}
