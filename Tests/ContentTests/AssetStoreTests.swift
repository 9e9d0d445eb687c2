import Content
import Dispatch
import Foundation
import Platform
import Testing
import Wire

private func png(width: Int) -> [UInt8] { Bitmap(width: width, height: 1).encodedAsPNG() }

extension AssetStore {
  fileprivate func loaded(_ name: String) throws -> Picture {
    switch picture(named: name) {
    case .ready(let picture): picture
    case .failed(let error): throw error
    case .unloaded(_, let load): try load().get()
    }
  }
}

@Suite final class AssetStoreTests {
  let top: String = NSTemporaryDirectory() + "/lamina-assets-\(UUID())"
  let store: AssetStore

  init() throws {
    store = AssetStore(folders: ["\(top)/absent", "\(top)/assets"], pixelLimit: 100, fonts: FontLibrary())
    for folder in ["assets/sub", "assets-too"] {
      try FileManager.default.createDirectory(atPath: "\(top)/\(folder)", withIntermediateDirectories: true)
      try File.writeAtomically(png(width: 2), to: "\(top)/\(folder)/a.png")
    }
    symlink("sub/a.png", "\(top)/assets/inside")
    symlink("../assets-too", "\(top)/assets/outside")
    mkfifo("\(top)/assets/fifo", 0o600)
  }

  deinit { try? FileManager.default.removeItem(atPath: top) }

  @Test func aFileIsReadAgainOnlyOnceItHasChanged() throws {
    let first = try store.loaded("sub/a.png")
    #expect(try store.loaded("inside") === first && store.loaded("sub/../sub/a.png") === first)
    try File.writeAtomically(png(width: 3), to: "\(top)/assets/sub/a.png")
    #expect(try store.loaded("sub/a.png").size.width == 3)
  }

  @Test(arguments: [
    ("../assets-too/a.png", "stays inside"), ("/sub/a.png", "relative path"), ("sub/a.png\0x", "relative path"),
    ("outside/a.png", "leaves the assets folder"), ("fifo", "not a regular file"), ("sub", "not a regular file"),
    ("b.png", "no such file"),
  ])
  func refusesWhatIsNotAFileInside(name: String, cause: String) {
    #expect(#expect(throws: RequestError.self) { try self.store.loaded(name) }?.message.contains(cause) == true)
  }

  @Test func aLinkMadeAfterTheLookUpIsNotFollowed() throws {
    guard case .unloaded(_, let load) = store.picture(named: "sub/a.png") else { throw CancellationError() }
    rename("\(top)/assets/sub", "\(top)/assets/old")
    symlink("../assets-too", "\(top)/assets/sub")
    #expect(throws: RequestError.self) { try load().get() }
  }

  @Test func aReleasedUploadLivesUntilItIsUnused() throws {
    store.store(try Asset(name: "inside", bytes: png(width: 7), pixelLimit: 100), named: "inside")
    #expect(store.release("inside") && !store.release("other"))
    #expect(try store.loaded("inside").size.width == 7 && store.uploadedBytes == png(width: 7).count)
    store.drop("inside")
    #expect(try store.loaded("inside").size.width == 2 && store.uploadedBytes == 0)
  }

  @Test func onlyAReleasedUploadIsDropped() throws {
    for name in ["a", "b"] { store.store(try Asset(name: name, bytes: png(width: 7), pixelLimit: 100), named: name) }
    store.release("a")
    #expect(store.isReleased("a") && !store.isReleased("b") && store.released.count == 1 && store.uploadCount == 2)
    for name in ["a", "b", "c"] { store.drop(name) }
    #expect(store.upload(named: "a") == nil && store.upload(named: "b") != nil)
    #expect(store.released.count == 0 && store.uploadCount == 1)
  }
}

@Suite struct WorkerPoolTests {
  @Test func aHeavyJobHoldsUpNoLightOne() async {
    let (pool, gate) = (WorkerPool(), DispatchSemaphore(value: 0))
    let (stream, finished) = AsyncStream<String>.makeStream()
    pool.run(.heavy) { gate.wait() }
    pool.run(.heavy) { finished.yield("heavy") }
    pool.run(.light) {
      finished.yield("light")
      gate.signal()
    }
    #expect(await stream.prefix(2).reduce([]) { $0 + [$1] } == ["light", "heavy"])
  }
}
