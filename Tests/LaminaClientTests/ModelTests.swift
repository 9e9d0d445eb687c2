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

  @Test func aNumberThatJSONCannotHoldIsNotTakenForTheDefault() {
    #expect(Values().opacity(.nan).json == ["opacity": "nan"])
  }
}
