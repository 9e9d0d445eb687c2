import Foundation
import LaminaClient
import Testing

/// Holds the typed forms of Lottie files, videos, windows and effects to a real daemon.
@Suite(.timeLimit(.minutes(3))) final class MediaTests {
  private let daemon: RunningDaemon
  private let client: Client

  init() async throws {
    daemon = try await RunningDaemon()
    client = daemon.client
  }

  /// Two seconds of an image, whose opacity has an expression that Lamina does not run.
  private func lottieFile(showing png: [UInt8]) -> [UInt8] {
    let text = """
      {"v": "5.7.0", "fr": 30, "ip": 0, "op": 60, "w": 40, "h": 20, "markers": [{"cm": "end", "tm": 30, "dr": 30}],
       "assets": [{"id": "i", "w": 200, "h": 100, "e": 1, "p": "data:image/png;base64,\(Data(png).base64EncodedString())"}],
       "layers": [{"ty": 2, "nm": "photo", "refId": "i", "ip": 0, "op": 60,
                   "ks": {"o": {"a": 0, "k": 100, "x": "wiggle(1, 1)"}}}]}
      """
    return Array(text.utf8)
  }

  @Test func aLottieFileIsDescribedPlayedAndWarnedAbout() async throws {
    let file = try await client.upload(lottie: lottieFile(showing: client.snapshot()), as: "logo")
    #expect(file.size == [40, 20] && file.duration == 2 && file.frameRate == 30 && file.markers == ["end"])
    #expect(file.warnings.count == 1 && file.warnings[0].contains("xpression"))

    let player = Layer.lottie("logo", id: "l").frame([0, 0, 40, 20]).segment(.marker("end")).loops(false)
    #expect(try await client.commit(.add(player)).warnings == ["\"logo\": \(file.warnings[0])"])
    #expect(try await client.get(\.source, of: "l").model == "logo")
    #expect(try await client.get(\.segment, of: "l").model == .marker("end"))
    #expect(try await client.get(\.progress, of: "l").model == nil)

    let values = Values().segment(.frames(from: 10, to: 20)).progress(0.25)
    #expect(try await client.commit(.set("l", values), animation: .disabled).warnings == [])
    #expect(try await client.get(\.segment, of: "l").model == .frames(from: 10, to: 20))
    #expect(try await client.get(\.progress, of: "l").presentation == 0.25)
  }

  @Test func anImportedLottieFileComesWithItsImages() async throws {
    let png = try await client.snapshot()
    try await client.upload(lottie: lottieFile(showing: png), as: "logo")
    let (layer, images) = try await client.importLottie("logo")
    #expect(Array(images.values) == [png])
    for (name, image) in images { try await client.upload(image: image, as: name) }
    try await client.commit(.apply(layer))
    #expect(try await client.visibility(of: "photo").fraction > 0)
  }

  @Test func aVideoPlaysItsListAndReportsItsStates() async throws {
    let clip = daemon.folder.appending(path: "clip.mp4")
    let encoder = try daemon.run(
      "ffmpeg", "-f", "lavfi", "-i", "color=red:size=64x48:duration=1", "-pix_fmt", "yuv420p", clip.path)
    while encoder.isRunning { try await Task.sleep(for: .milliseconds(10)) }
    try await client.upload(video: Array(Data(contentsOf: clip)), as: "clip")

    var events = try await client.events([.media]).makeAsyncIterator()
    let film = Layer.video(["clip", "clip"], id: "v").frame([0, 0, 64, 48]).rate(2).volume(0).colorRange(.limited)
    try await client.commit(.add(film))
    let ready = try #require(await events.next())
    #expect(ready.id == "v" && ready.mediaState == .ready && ready.size == [64, 48] && ready.duration == 2)
    #expect(try await client.get(\.source, of: "v").model == ["clip", "clip"])
    #expect(try await client.get(\.colorRange, of: "v").model == .limited)

    try await daemon.advance(0.25)
    #expect(try await client.get(\.currentTime, of: "v") == (0, 0.5))
    try await daemon.advance(1)
    #expect(await events.next()?.mediaState == .ended)
  }

  @Test func aWindowIsReportedAndListed() async throws {
    var events = try await client.events([.surface]).makeAsyncIterator()
    try await client.commit(.add(Layer.surface(appId: "*simple-shm", id: "w").frame([0, 0, 100, 100])))
    #expect(try await client.get(\.appId, of: "w").model == "*simple-shm")
    let program = try daemon.run("WAYLAND_DISPLAY=\(daemon.waylandSocket)", "weston-simple-shm")
    let opened = try #require(await events.next())
    #expect(opened.mapped == true && opened.title == "simple-shm")

    let info = try await client.info()
    #expect(info.features.isSuperset(of: [.layout, .bindings, .lottie, .wayland]))
    #expect(info.surfaces.map(\.appId) == [opened.appId] && info.surfaces.map(\.size) == [opened.size])
    #expect(info.scenes == ["main", "test"] && info.limits["videos"] == 16 && info.outputs.count == 1)

    kill(program.processIdentifier, SIGKILL)
    var closed = await events.next()
    while closed?.mapped == true { closed = await events.next() }
    #expect(closed?.mapped == false && closed?.appId == opened.appId)
  }

  @Test func theGradientOfAShapeAnimatesByKeyPath() async throws {
    let gradient = ShapeGradient(
      ["red", "blue"], type: .radial, locations: [0, 1], from: [0, 0], to: [10, 0], focalOffset: [0.5, 0])
    try await client.commit(.add(Layer.shape("M0 0h20v20z", id: "s").fillGradient(gradient).strokeOffset(0.5)))
    try await client.commit(.set("s", \.fillGradient.endPoint, [30, 0]), animation: .curve(.linear, duration: 1))
    try await daemon.advance(0.5)
    #expect(try await client.get(\.fillGradient.endPoint, of: "s") == ([30, 0], [20, 0]))
    #expect(try await client.get(\.fillGradient.gradientType, of: "s").model == .radial)
    #expect(try await client.get(\.fillGradient.focalOffset.x, of: "s").model == 0.5)
    #expect(try await client.get(\.fillGradient.colors, of: "s").model.last?.components == [0, 0, 1, 1])
    #expect(try await client.get(\.fillGradient, of: "s").model != nil)
    #expect(try await client.get(\.strokeGradient, of: "s").model == nil)
  }

  @Test func filtersAreWrittenAsInCSS() async throws {
    let typed: Filter = [
      .brightness(1.5), .contrast(2), .saturate(0), .grayscale(0.5), .sepia(1), .invert(1e-7), .hueRotate(radians: .pi),
    ]
    let css: Filter =
      "brightness(150%) contrast(2) saturate(0) grayscale(50%) sepia(1) invert(0.0000001) hue-rotate(0.5turn)"
    try await client.commit(.add(Layer("a").filter(typed).backdropFilter([])), .add(Layer("b").filter(css)))
    #expect(try await client.get(\.filter, of: "a").model == client.get(\.filter, of: "b").model)
    #expect(try await client.get(\.filter, of: "a").model != "none")
    #expect(try await client.get(\.backdropFilter, of: "a").model == "none")
  }

  @Test func eachNewTransitionShowsAnotherPictureHalfway() async throws {
    let panel = Layer("a").frame([0, 0, 200, 100]).maskMode(.invertedAlpha).contentsResizing(.tile)
    try await client.commit(.add(panel), .add(Layer.gradient(["black", "white"], id: "g").frame([0, 0, 200, 100])))
    try await client.upload(image: client.snapshot(of: "g"), as: "ramp")
    try await client.commit(.remove("g"))
    let transitions: [Animation] = [
      .transition(.fade), .transition(.wipe, from: .left), .transition(.iris), .transition(.curl, from: .right),
      .dissolve(image: "ramp"),
    ]
    var pictures: Set<[UInt8]> = []
    for transition in transitions {
      try await client.commit(.set("a", \.backgroundColor, "red"), animation: .disabled)
      try await client.commit(.set("a", \.backgroundColor, "blue"), animation: transition.duration(1))
      try await daemon.advance(0.5)
      pictures.insert(try await client.snapshot())
      try await daemon.advance(1)
    }
    #expect(pictures.count == transitions.count)
  }
}
