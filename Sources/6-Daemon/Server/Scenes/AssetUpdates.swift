import Content
import Layers
import Model

/// Keeps the scenes in step with the assets: it shows those that are new, and frees those that are released.
final class AssetUpdates {
  /// Called with the name of an upload that was stored, released or freed.
  var onChange: (String) -> Void = { _ in }
  private unowned let host: SceneHost
  private var releasedFonts: Set<String> = []
  private var isRefreshingText: Bool = false
  /// Those who asked for a refresh while one was under way. The next one serves them all.
  private var refreshWaiters: [() -> Void] = []

  init(host: SceneHost) { self.host = host }

  private var store: AssetStore { host.library.store }

  /// Stores an asset, or releases it if it is nil. `done` is called once the scenes have it.
  func install(_ asset: Asset?, named name: String, then done: @escaping () -> Void) {
    defer { onChange(name) }
    guard let asset else {
      release(name)
      return done()
    }
    let old = store.upload(named: name)
    store.store(asset, named: name)
    releasedFonts.remove(name)
    guard old?.object !== asset.object else { return done() }
    refreshImage(named: name) { [self] _ in
      if asset.isFont || old?.isFont == true { refreshText(then: done) } else { done() }
    }
  }

  /// An upload stays for as long as something uses it.
  func release(_ name: String) {
    guard store.release(name) else { return }
    if store.upload(named: name)?.isFont == true { releasedFonts.insert(name) }
    dropIfUnused(name)
  }

  /// Frees the released assets that have lost their last use.
  func dropUnused() {
    let (images, hasFonts) = host.model.takeUnusedAssets()
    for name in images { dropIfUnused(name) }
    if hasFonts { releasedFonts.forEach(dropIfUnused) }
  }

  /// Shows what the name now stands for wherever it is used. The old picture stays until the new one has its pixels.
  func refreshImage(named name: String, then done: @escaping ((any Error)?) -> Void) {
    guard let slot = host.model.existingSlots(named: name).first else { return done(nil) }
    host.edit { [model = host.model] content in
      try content.content(of: slot).flatMap { try model.replaceImage(in: slot, with: $0, content: content) }
    } then: { result in
      if case .failure(let error) = result { done(error) } else { done(nil) }
    }
  }

  /// Lays out all text again. If there is no memory for that, it keeps its old layouts.
  func refreshText(then done: @escaping () -> Void) {
    refreshWaiters.append(done)
    if !isRefreshingText { startRefreshingText() }
  }

  private func startRefreshingText() {
    isRefreshingText = true
    let waiters = exchange(&refreshWaiters, with: [])
    host.edit { [model = host.model] in
      try model.refreshText(content: $0)
    } then: { [self] _ in
      for waiter in waiters { waiter() }
      isRefreshingText = false
      if !refreshWaiters.isEmpty { startRefreshingText() }
    }
  }

  private func dropIfUnused(_ name: String) {
    guard store.isReleased(name), let asset = store.upload(named: name), !isUsed(asset, named: name) else { return }
    store.drop(name)
    releasedFonts.remove(name)
    onChange(name)
  }

  private func isUsed(_ asset: Asset, named name: String) -> Bool {
    guard case .font(let font) = asset else { return !host.model.existingSlots(named: name).isEmpty }
    return host.model.usesFont(named: name) || host.model.usesFont(named: font.family)
  }
}

extension Asset {
  var isFont: Bool { if case .font = self { true } else { false } }

  /// Its identity.
  var object: any AnyObject & Sendable {
    switch self {
    case .picture(let picture): picture
    case .lottie(let file): file
    case .font(let font): font
    case .video(let video): video
    }
  }
}
