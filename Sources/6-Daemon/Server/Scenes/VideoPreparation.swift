import Content
import Layers
import Model
import Video
import Wire

/// Gathers the clips and the first frames of one edit, as `Preparation` does its images.
final class VideoPreparation {
  private struct CueKey: Hashable {
    let clip: ObjectIdentifier
    let time: Double
  }

  private unowned let preparation: Preparation
  private let library: ContentLibrary
  /// In these two tables, a nil value is being decoded.
  private var clips: [String: Result<VideoClip, any Error>?] = [:]
  private var cues: [CueKey: Result<VideoFrame, any Error>?] = [:]

  init(for preparation: Preparation, library: ContentLibrary) {
    self.preparation = preparation
    self.library = library
  }

  private var service: VideoService { library.videos }

  /// A file counts as ready once the player has decoded a frame of it. A URL is not waited for.
  func clip(for slot: ImageSlot) throws -> VideoClip? {
    if clips[slot.name] == nil || isReplaced(slot.name) { try load(slot) }
    return try clips[slot.name]??.get()
  }

  /// A file that fails at this point has been found playable before, so its layer is left to report that.
  func firstFrame(of values: LayerValues) -> FirstFrame {
    let beginning = Playlist(values.playlist).beginning(at: values[.currentTime], loops: values.flag(.loops))
    guard let (clip, time) = beginning, clip.isFile else { return .absent }
    let key = CueKey(clip: ObjectIdentifier(clip), time: time)
    if cues[key] == nil {
      cues[key] = .some(clip.poster(at: time).map(Result.success))
      if case nil? = cues[key] { cue(clip, at: time, isProbe: false) { [self] in cues[key] = $0 } }
    }
    guard case let result?? = cues[key] else { return .pending }
    return (try? .ready(result.get().liveFrame(in: values.choice(.colorRange)))) ?? .absent
  }

  /// An edit that had to wait must not bring back an upload that has been replaced meanwhile.
  private func isReplaced(_ name: String) -> Bool {
    guard case .video(let upload) = library.store.upload(named: name), case .success(let clip)?? = clips[name] else {
      return false
    }
    return clip.origin as? UploadedVideo !== upload
  }

  private func load(_ slot: ImageSlot) throws {
    let name = slot.name
    let known = slot.latest as? VideoClip
    try service.prepare()
    switch library.store.upload(named: name) {
    case .video(let upload):
      load(name, known: known, origin: upload) { [service] in
        try VideoClip(name: name, bytes: upload.bytes, origin: upload, service: service)
      }
    case .some: throw RequestError.badVideo(name, "the asset of that name is not a video")
    case nil where VideoSources.isURL(name):
      try service.settings.sources.check(name)
      clips[name] = .success(try known ?? VideoClip(url: name, service: service))
    case nil:
      let file = try VideoFile(finding: name, in: library.assetFolders)
      load(name, known: known, origin: file) { [service] in
        try VideoClip(name: name, file: file.open(name: name), origin: file, service: service)
      }
    }
  }

  /// A file that has not changed stays the same clip, so the layers that play it are not disturbed.
  private func load<Origin: Hashable & Sendable>(
    _ name: String, known: VideoClip?, origin: Origin, open: @escaping @Sendable () throws -> VideoClip
  ) {
    if let known, known.origin as? Origin == origin {
      clips[name] = .success(known)
      return
    }
    clips.updateValue(nil, forKey: name)
    preparation.make(.upload, open) { [self] opened in
      guard case .success(let clip) = opened else {
        clips[name] = opened
        return
      }
      cue(clip, at: 0, isProbe: true) { [self] result in clips[name] = result.map { _ in clip } }
    }
  }

  private func cue(
    _ clip: VideoClip, at time: Double, isProbe: Bool, then body: @escaping (Result<VideoFrame, any Error>) -> Void
  ) {
    preparation.receive(then: body) { [self] done in
      service.cue(clip, at: time, isProbe: isProbe, for: ObjectIdentifier(self), done: done)
    }
  }
}

extension VideoService {
  convenience init(render: RenderThread, log: Log) {
    self.init(hasManualClock: render.clock == .manual, wakeStage: render.makeWaker()) { log.warning("video", $0) }
  }
}
