import LaminaClient
import Testing

/// Holds the typed forms of layout, lists, bindings, time and keys to a real daemon.
@Suite(.timeLimit(.minutes(3))) final class InterfaceTests {
  private let daemon: RunningDaemon
  private let client: Client

  init() async throws {
    daemon = try await RunningDaemon()
    client = daemon.client
  }

  @Test func layoutValuesTakeEffectAndReadBack() async throws {
    let grid = Layer {
      Layer("a").height(30)
      Layer("b").width(.percent(50)).margin(Insets(left: .auto))
    }
    try await client.commit(.apply(grid.layout(.grid).gridColumns([60, .fraction(1)]).padding(10).gap(20)))
    #expect(try await client.get(\.frame, of: "b").model == [140, 10, 50, 30])
    #expect(try await client.get(\.padding, of: "root").model == 10)
    #expect(try await client.get(\.gap, of: "root").model == 20)
    #expect(try await client.get(\.gridColumns, of: "root").model == [60, .fraction(1)])
    #expect(try await client.get(\.margin, of: "b").model.left == .auto)
    #expect(try await client.get(\.inset, of: "b").model == nil)
    #expect(try await client.dump("b").json["position"] == nil)
    #expect(try await client.resolvedDump("b").json["position"] == [165, 25])
  }

  @Test func aListFollowsItsItemsAndReportsItsScrolling() async throws {
    let fill = Variable<Color>("fill", default: "black")
    let accent = Variable<Color>("accent")
    let row = Layer().height(50).using(fill, for: \.backgroundColor).gestures([.tap])
    let list = Layer("log", type: .scroll).frame([0, 0, 100, 100]).layout(.column).template(row).items([Item("a")])
    try await client.commit(.apply(Layer { list }.variable(accent, "red")))
    try await client.commit(.splice("log", items: [Item("b").using(accent, for: fill), Item("c"), Item("d")]))
    try await client.commit(.set("root", \.[accent], "blue"))
    #expect(try await client.get(\.backgroundColor, of: "log/b").model.components == [0, 0, 1, 1])

    let events = try await client.events([.scroll, .gesture])
    try await client.commit(.reveal("log/d", animation: .disabled))
    try await daemon.advance(1)
    try await client.touch(.down, at: [5, 5])
    try await client.touch(.up, at: [5, 5])
    #expect(await events.first { $0.scrollState == .idle }?.contentOffset == [0, 100])
    #expect(await events.first { $0.gesture == .tap }?.item == "c")

    try await client.wheel(at: [5, 5], by: [0, -30])
    try await daemon.advance(2)
    #expect(try await client.get(\.contentOffset.y, of: "log").presentation == 70)
  }

  @Test func aVariableIsAKeyPathThatBindingsFollow() async throws {
    let speed = Variable<Double>("speed")
    let bindings = Bindings().with(\.string, .number(.variable(speed).step(5), format: "%.0f km/h"))
      .with(\.opacity, .value(\.[speed], of: "root").mapping([0, 100], to: [0, 1]))
    try await client.commit(.apply(Layer { Layer("t", type: .text).bind(bindings) }.variable(speed, 0)))
    try await client.commit(.animate("root", .keyframes(\.[speed], values: [0, 96]).duration(1)))
    try await daemon.advance(0.5)
    #expect(try await client.get(\.[speed], of: "root") == (0, 48))
    #expect(try await client.get(\.string, of: "t").presentation == "50 km/h")
    #expect(try await client.get(\.opacity, of: "t").presentation == 0.48)
  }

  @Test func clocksSchedulesAndLaterCommitsFollowTheDate() async throws {
    let turn = Animation.basic(\.position.x, from: 0, to: 60, using: .curve(.linear, duration: 60))
    let scene = Layer {
      Layer("clock", type: .text).bind(Bindings().with(\.string, .clock("%H:%M", zone: "Europe/Berlin")))
      Layer("wait", type: .text)
        .bind(Bindings().with(\.string, .number(.secondsUntil("2027-03-01T09:02:00Z"), format: "%.0f s")))
      Layer("hand").animation("turn", turn.repeatCount(.infinity).beginDate(.unix(0)))
      Layer("offer").frame([0, 0, 9, 9]).watched(true)
        .schedule([Period(from: "06:00", until: "09:01", days: [.mon], zone: "UTC")])
    }
    let events = try await client.events([.later, .visibility])
    try await client.commit(
      .apply(scene), .later("end", at: "2027-03-01T09:01:00Z", [.remove("ghost", ifExists: true)]))
    #expect(try await client.visibility(of: "offer") == (1, .shown))
    try await daemon.advance(75)
    try await daemon.advance(5)
    #expect(try await client.get(\.string, of: "clock").presentation == "10:01")
    #expect(try await client.get(\.string, of: "wait").presentation == "40 s")
    #expect(abs(try await client.get(\.position.x, of: "hand").presentation - 20) < 1e-3)

    client.close()
    let seen = await events.reduce(into: []) { $0.append($1) }
    #expect(seen.filter { $0.kind == .later }.map(\.key) == ["end"])
    #expect(seen.compactMap(\.reason) == [.shown, .hidden])
  }

  @Test func aTapSaysWhetherAKeyMadeIt() async throws {
    var taps = try await client.events([.gesture]).makeAsyncIterator()
    try await client.commit(.add(Layer("b").frame([0, 0, 20, 20]).gestures([.tap]).focusable(true)), .focus("b"))
    try await client.touch(.down, at: [3, 4], button: .left)
    try await client.touch(.up, at: [3, 4], button: .left)
    let click = await taps.next()
    #expect(click?.point == [3, 4] && click?.key == nil)
    try await client.key("KEY_ENTER")
    #expect(await taps.next()?.key == "KEY_ENTER")
  }

  @Test func keysReachTheFieldThatHasTheFocus() async throws {
    let field = Layer("name", type: .text).frame([0, 0, 200, 40]).editable(true).maximumLength(3).placeholder("Name")
    let events = try await client.events([.focus, .text, .key])
    try await client.commit(.add(field.focused(Values().borderWidth(2))), .focus("name"))
    try await client.type("ab")
    try await client.key("KEY_C")
    try await client.key("KEY_ENTER")

    client.close()
    let seen = await events.reduce(into: []) { $0.append($1) }
    #expect(seen.first { $0.kind == .focus }?.id == "name")
    #expect(seen.first { $0.submitted == true }?.string == "abc")
    #expect(seen.contains { $0.name == "KEY_C" && $0.down == true && $0.text == "c" && $0.isRepeat != true })
  }
}
