// The shortest useful client: a button that counts its taps. Run it with `swift run counter`.
import LaminaClient

let lamina: Client = try await Client(scene: "counter")
let taps: AsyncStream<Event> = try await lamina.events([.gesture])

let button: Layer = Layer.text("0", id: "button")
  .width(160).height(100).backgroundColor("teal").cornerRadius(20)
  .alignmentMode(.center).verticalAlignment(.center).gestures([.tap])
try await lamina.commit(.apply(Layer { button }.layout(.row).padding(40).transient(true)), wait: .presented)

var count: Int = 0
for await event in taps where event.gesture == .tap {
  count += 1
  try await lamina.commit(
    .set("button", \.string, "\(count)"),
    .animate("button", .basic(\.transform.scale, from: 0.8, using: .spring(bounce: 0.5))))
}
