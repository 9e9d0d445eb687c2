import LaminaClient
import Testing

@Suite struct ModelTests {
  @Test func aLayerIsItsDescription() {
    let card = Layer("card") {
      for name in ["a", "b"] { Layer.text(name).alignmentMode(.center) }
      if Bool("false") == true { Layer("absent") }
    }
    .frame([1, 2, 3, 4]).backgroundColor("tomato").with(\.transform.rotation.y, 0.5)
    .pressed(Values().opacity(0.5)).action(\.position.x, .disabled).behavior("fall", .gravity(["a"]))
    let texts: [JSON] = ["a", "b"].map { ["type": "text", "string": $0, "alignmentMode": "center"] }
    let expected: JSON = [
      "id": "card", "frame": [1, 2, 3, 4], "backgroundColor": "tomato", "transform.rotation.y": 0.5,
      "pressed": ["opacity": 0.5], "actions": ["position.x": false], "sublayers": .array(texts),
      "behaviors": ["fall": ["type": "gravity", "items": ["a"]]],
    ]
    #expect(card.json == expected)
  }

  @Test func layoutValuesAreWrittenAndReadInTheProtocolsForms() {
    let values = Values().layout(.grid).gridColumns([80, .auto, .fraction(1.5)]).gap(4).width(.percent(50)).maxWidth(
      nil
    )
    .padding(Insets(horizontal: 8, vertical: 2)).margin(Insets(left: .auto)).inset(0)
    let expected: JSON = [
      "layout": "grid", "gridColumns": [80, "auto", "1.5fr"], "gap": [4, 4], "width": "50%", "maxWidth": .null,
      "padding": [2, 8, 2, 8], "margin": [.null, "auto", .null, .null], "inset": [0, 0, 0, 0],
    ]
    #expect(values.json == expected)
    #expect([Length](json: [80, "auto", "1.5fr", "50%"]) == [80, .auto, .fraction(1.5), .percent(50)])
    #expect(Insets(json: [1, .null, "auto", 2]) == Insets(top: 1, bottom: .auto, right: 2))
    #expect(Length(json: "wide") == nil)
  }

  @Test func animationsHaveOnlyTheFieldsThatWereGiven() {
    let spring = Animation.basic(\.bounds.size.width, to: 9, using: .spring(bounce: 0.2)).repeatCount(.infinity)
    let expected: JSON = [
      "type": "spring", "duration": 0.5, "bounce": 0.2, "keyPath": "bounds.size.width", "to": 9,
      "repeatCount": "infinite",
    ]
    #expect(spring.json == expected)
    #expect(Animation.transition(.push, from: .left).json == ["type": "transition", "style": "push", "from": "left"])
  }

  @Test func opsUseTheProtocolsNames() {
    let added: JSON = ["op": "add", "layer": ["id": "a"], "parent": "p", "below": "b", "scene": "s"]
    #expect(Op.add(Layer("a"), to: "p", at: .below("b")).inScene("s").json == added)
    #expect(Op.set("a", \.contents, nil).json == ["op": "set", "id": "a", "values": ["contents": .null]])
    #expect(Op.behave("a", key: "k", nil).json == ["op": "behave", "id": "a", "key": "k", "behavior": .null])
  }

  @Test func aLaterCommitCarriesItsOpsAndIsCancelledWithNull() {
    let later: JSON = ["op": "later", "key": "k", "after": 30, "ops": [["op": "focus", "id": "a"]]]
    #expect(Op.later("k", after: 30, [.focus("a")]).json == later)
    #expect(Op.cancelLater("k").json == ["op": "later", "key": "k", "ops": .null])
    #expect(Op.later("k", at: "2027-01-01T00:00:00Z", []).json["at"] == "2027-01-01T00:00:00Z")
  }

  @Test func valuesCanReplaceAndRemoveTheMaskAndTheActions() {
    let fade = Animation.basic(\.opacity, to: 0)
    let values = Values().mask(Layer("m")).action(\.position.x, .disabled).onOrderIn(fade).onOrderOut(fade)
    let actions: JSON = ["position.x": false, "onOrderIn": fade.json, "onOrderOut": fade.json]
    #expect(values.json == ["mask": ["id": "m"], "actions": actions])
    #expect(values.withoutMask().withoutActions().json == ["mask": .null, "actions": .null])
  }

  @Test func variablesAndItemsUseTheProtocolsNames() {
    let title = Variable<String>("title")
    let icon = Variable<String>("icon", default: "none.png")
    let row = Layer(type: .text).using(title, for: \.string).using(icon, for: \.contents)
    let list = Layer("log").template(row).items([Item("a").with(title, "Door")]).variable(icon, "door.png")
    let expected: JSON = [
      "id": "log", "items": [["id": "a", "title": "Door"]], "variables.icon": "door.png",
      "template": ["type": "text", "string": ["var": "title"], "contents": ["var": "icon", "default": "none.png"]],
    ]
    #expect(list.json == expected)
    let splice: JSON = ["op": "splice", "id": "log", "index": 0, "remove": 2, "items": [[:]]]
    #expect(Op.splice("log", at: 0, remove: 2, items: [Item()]).json == splice)
    #expect(Op.reveal("log/a").json == ["op": "reveal", "id": "log/a"])
  }

  @Test func touchAndKeysUseTheProtocolsNames() {
    let page = Values().recognizing(GestureRule(.tap, taps: 3), GestureRule(.pan, edge: .left, includesSublayers: true))
      .dragging(along: .x, limits: 0...9, stops: [0, 9], exclusive: true).sendsKey(.name("KEY_ESC"))
    let expected: JSON = [
      "gestures": [["type": "tap", "taps": 3], ["type": "pan", "edge": "left", "includesSublayers": true]],
      "draggable": ["axis": "x", "limits": [0, 9], "stops": [0, 9], "exclusive": true], "sendsKey": ["name": "KEY_ESC"],
    ]
    #expect(page.json == expected)
    #expect(KeyInput(json: ["text": "a"]) == .text("a"))
    #expect(Op.focus(nil).json == ["op": "focus", "id": .null])
  }

  @Test func aNumberThatJSONCannotHoldIsNotTakenForTheDefault() {
    #expect(Values().opacity(.nan).json == ["opacity": "nan"])
  }
}
