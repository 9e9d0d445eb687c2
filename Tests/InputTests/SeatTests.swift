import Dynamics
import Geometry
import Input
import LayerSyntax
import Layers
import Model
import Stage
import Testing
import Typography
import Wire

/// A stage with one output of 800 by 400 pixels at scale 2, and a second that is called "side".
private final class Rig: ContentProvider {
  let stage: Stage = Stage()
  let seat: Seat
  var outputs: [TouchOutput]
  private let model: SceneModel = SceneModel()

  init(_ root: JSON, quarterTurns: Int = 0) throws {
    let physics = Physics()
    seat = Seat(on: stage, bodies: physics)
    stage.simulators += [physics] + seat.simulators
    outputs = [
      TouchOutput(name: "panel", size: Size(800, 400), scale: 2, quarterTurns: quarterTurns),
      TouchOutput(name: "side", size: Size(1280, 720)),
    ]
    seat.setOutputs(outputs, defaultIndex: 0)
    let size = quarterTurns.isMultiple(of: 2) ? Size(400, 200) : Size(200, 400)
    let areas = [OutputArea(name: "panel", size: size, scale: 2), OutputArea(name: "side", size: Size(1280, 720))]
    stage.activate(model.setOutputs(areas, content: self), at: 0)
    let ops: JSON = ["ops": [["op": "apply", "layer": root]], "animation": false]
    let reader = CommitReader(limits: model.limits, layerType: model.type(of:), imageSlot: model.imageSlot)
    stage.activate(try #require(try model.commit(reader.commit(ops), content: self)), at: 0)
  }

  func source(of slot: ImageSlot) -> (any PreparedContent)? { nil }

  func image(named name: String) -> (any PreparedContent)? { nil }
  func layout(_ spec: TextSpec) -> (any PreparedContent)? { nil }
  func hasPixels(for values: LayerValues, scale: Point, in window: Rect) -> Bool { true }
  func textureBytes(for values: LayerValues, scale: Point, in window: Rect) -> Int { 0 }

  var cursor: Point? {
    stage.screen(named: "panel")?.drawOrder.last.flatMap { $0.isRoot ? nil : $0.shown.point(.position) }
  }

  var focused: [String?] {
    stage.events.filter { if case .other("focus", _) = $0.kind { true } else { false } }.map(\.id)
  }

  func send(_ kinds: DeviceEvent.Kind..., output: String? = nil) {
    for kind in kinds { seat.handle(DeviceEvent(kind, time: 0, output: output), time: stage.time) }
  }

  func events(_ wanted: String) -> [JSONObject] {
    stage.events.compactMap { if case .other(wanted, let fields) = $0.kind { fields } else { nil } }
  }

  func shown(_ id: String, _ keyPath: String) throws -> JSON? {
    try stage.answer(model.valueQuery(scene: "main", id: id, keyPath: keyPath)).json["presentation"]
  }
}

@Suite struct SeatTests {
  private static let listener: JSON = ["gestures": ["touch"]]

  /// The place is near the panel's top right corner. A picture that is turned clockwise has its top left corner there.
  @Test(arguments: [
    (0, Point(350, 50)), (1, Point(50, 50)), (2, Point(50, 150)), (3, Point(150, 350)),
  ])
  func touchFollowsRotationAndScale(quarterTurns: Int, point: Point) throws {
    let rig = try Rig(Self.listener, quarterTurns: quarterTurns)
    rig.send(.touch(.down, slot: 0, place: Point(0.875, 0.25)), .touch(.up, slot: 0, place: nil))
    #expect(rig.events("touch").map { $0["point"] } == [JSON(point), JSON(point)])
  }

  @Test func aScreenThatIsTiedToAnOutputTouchesOnlyThat() throws {
    let rig = try Rig(["gestures": ["touch"], "output": "side"])
    for (slot, output) in [nil, "side", "absent"].enumerated() {
      rig.send(.touch(.down, slot: slot, place: Point(0.5, 0.5)), output: output)
    }
    #expect(rig.events("touch") == [["phase": "down", "slot": 1, "point": [640, 360]]])
  }

  @Test func turningTheOutputCancelsItsTouches() throws {
    let rig = try Rig(Self.listener)
    rig.send(.touch(.down, slot: 0, place: .zero))
    rig.outputs[1].quarterTurns = 1
    rig.seat.setOutputs(rig.outputs, defaultIndex: 0)
    #expect(rig.events("touch").count == 1)
    rig.outputs[0].quarterTurns = 1
    rig.seat.setOutputs(rig.outputs, defaultIndex: 0)
    #expect(rig.events("touch").map { $0["phase"] } == ["down", "cancel"])
  }

  @Test func aRealFingerEndsOneThatAClientLeftDown() throws {
    let rig = try Rig(["gestures": ["tap"]])
    rig.seat.touch(.down, slot: 0, atPixel: .zero, on: rig.outputs[0], time: 0)
    rig.send(.touch(.down, slot: 0, place: Point(0.5, 0.5)), .touch(.up, slot: 0, place: nil))
    #expect(rig.events("gesture").map { $0["point"] } == [[200, 100]])
  }

  @Test func theCursorComesWithTheMouseStaysOnScreenAndGoesWithATouch() throws {
    let rig = try Rig(["zPosition": 1e15])
    rig.send(.button(isDown: true), .button(isDown: false))
    #expect(rig.cursor == nil)
    rig.send(.pointerMoved(by: Point(20, -10)))
    #expect(rig.cursor == Point(210, 95))
    rig.send(.pointerMoved(by: Point(-5000, 0)), .pointerMoved(by: Point(10, 0)))
    #expect(rig.cursor == Point(5, 95))
    rig.send(.touch(.down, slot: 0, place: .zero))
    #expect(rig.cursor == nil)
    rig.send(.pointerPlaced(at: Point(0.25, 0.25)))
    #expect(rig.cursor == Point(100, 50))
  }

  @Test func aMouseDragsOnlyWithItsButtonDown() throws {
    let rig = try Rig(["sublayers": [["id": "a", "frame": [180, 80, 40, 40], "draggable": true]]])
    let nudge = DeviceEvent.Kind.pointerMoved(by: Point(20, 0))
    rig.send(nudge, .button(isDown: true), nudge, nudge, .button(isDown: false), nudge)
    #expect(try rig.shown("a", "position") == [220, 100])
  }

  @Test(arguments: [(false, 120.0), (true, 200.0)]) func aWheelScrollsWhatIsUnderTheCursor(
    isPaged: Bool, offset: Double
  ) throws {
    let list: JSON = [
      "id": "list", "type": "scroll", "frame": [0, 0, 400, 200], "contentSize": [400, 900],
      "pagingEnabled": .bool(isPaged),
    ]
    let rig = try Rig(["sublayers": [list]])
    rig.send(.wheel(Point(0, -60)), .wheel(Point(0, 60)), .wheel(Point(0, 60)))
    rig.stage.advance(to: 3)
    #expect(try rig.shown("list", "contentOffset") == [0, .number(offset)])
    #expect(rig.stage.nextChange == nil)
  }

  @Test func keysBelongToNoScene() throws {
    let rig = try Rig([:])
    rig.send(.key(code: 28, name: "KEY_ENTER", isDown: true))
    rig.seat.setKeymap(try Keymap(layout: "us"))
    #expect(rig.events("key") == [["code": 28, "name": "KEY_ENTER", "down": true, "repeat": false]])
    #expect(rig.stage.events.last?.scene == nil)
  }

  @Test func withoutAKeymapKeysStillMoveTheFocus() throws {
    let rig = try Rig(["sublayers": [["id": "a", "frame": [0, 0, 9, 9], "focusable": true]]])
    rig.seat.setKeymap(nil)
    rig.send(.key(code: 15, name: "KEY_TAB", isDown: true))
    #expect(rig.focused == ["a"])
  }

  @Test func aRealKeyLiftsOneThatAClientLeftDown() throws {
    let rig = try Rig([:])
    rig.seat.setKeymap(try Keymap(layout: "us"))
    rig.seat.type(.key(Key(code: 42, name: "KEY_LEFTSHIFT")), isDown: true, time: 0)
    rig.send(.key(code: 30, name: "KEY_A", isDown: true))
    #expect(rig.events("key").last?["text"] == "a")
  }

  @Test func anEncoderMovesTheFocusAndGoesRound() throws {
    let rig = try Rig(["sublayers": .array(["a", "b", "c"].map { ["id": $0, "focusable": true] })])
    rig.send(.encoder(steps: 2, wheel: .zero), .encoder(steps: -1, wheel: .zero), .encoder(steps: -1, wheel: .zero))
    #expect(rig.focused == ["a", "b", "a", "c"])
  }

  @Test func anEncoderScrollsWhereNothingCanGetTheFocus() throws {
    let list: JSON = ["id": "list", "type": "scroll", "frame": [0, 0, 400, 200], "contentSize": [400, 900]]
    let rig = try Rig(["sublayers": [list]])
    rig.send(.encoder(steps: 1, wheel: Point(0, 60)))
    rig.stage.advance(to: 3)
    #expect(try rig.shown("list", "contentOffset") == [0, 60])
  }
}
