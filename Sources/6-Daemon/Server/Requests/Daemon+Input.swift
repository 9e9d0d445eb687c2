import Engine
import Geometry
import Input
import LayerSyntax
import Layers
import Platform
import Wire

// The methods that act as input devices would.
extension Daemon {
  private static let touchSlots: ClosedRange<Int> = 0...63
  private static let wheelPhase: String = "wheel"

  func touch(_ request: Request, _ params: Params) throws {
    let names = TouchPhase.allCases.map(\.rawValue) + [Self.wheelPhase]
    let index = try params.fields.required("phase") { try $0.asChoice("phase", among: names) }
    guard let phase = TouchPhase(rawValue: names[index]) else { return try turnWheel(request, params) }
    guard !params.fields.has("delta") else {
      throw RequestError(.conflictingFields, "only the phase \"wheel\" has a \"delta\"", path: [.key("delta")])
    }
    let point =
      phase == .down || phase == .move
      ? try params.fields.required("point") { try $0.asPoint() }
      : try params.fields.optional("point") { try $0.asPoint() }
    let slot = try params.fields.optional("slot") { try $0.asInteger(in: Self.touchSlots) } ?? 0
    var touch = ClientTouch(phase, slot: slot, at: point, on: try params.string("output"), arrival: monotonicTime())
    try params.fields.atMostOne(of: "slot", "button")
    touch.button = try params.fields.optional("button") { try $0.asChoice("button") }
    askAndAwaitEdits(request, { .touch(touch, $0) }, result: { () in [:] })
  }

  func key(_ request: Request, _ params: Params) throws {
    let input = try KeyInput(params.fields)
    try params.fields.atMostOne(of: "text", "down")
    let isDown = try params.fields.optional("down") { try $0.asBool() }
    if isDown == true { typing.notePress(by: request.connection) }
    let arrival = monotonicTime()
    askAndAwaitEdits(request, { .key(input, isDown: isDown, arrival: arrival, $0) }, result: { () in [:] })
  }

  /// For a request that can type. Others do not wait for fields, since a key that is held could keep them waiting.
  func askAndAwaitEdits<Value: Sendable>(
    _ request: Request, _ question: (@escaping RenderRequest.Reply<Value>) -> RenderRequest,
    result: @escaping (Value) -> JSON
  ) {
    render.ask(question) { [followUps, typing] answer in
      followUps.whenDone { typing.afterEdits { request.answer(answer.map(result)) } }
    }
  }

  private func turnWheel(_ request: Request, _ params: Params) throws {
    let point = try params.fields.required("point") { try $0.asPoint() }
    let delta = try params.fields.required("delta") { try $0.asPoint() }
    let output = try params.string("output")
    ask(request, { .wheel(delta, atPixel: point, output: output, $0) }, result: { () in [:] })
  }
}
