import CWayland

/// Calls a closure when libwayland emits a signal.
final class Listener {
  private struct Record {
    var listener: wl_listener
    var owner: Unmanaged<Listener>?
  }

  private let record: UnsafeMutablePointer<Record> = .allocate(capacity: 1)
  private let body: (OpaquePointer?) -> Void

  /// `attach` adds it to the signal, which must not be emitted after this object has gone.
  init(attach: (UnsafeMutablePointer<wl_listener>) -> Void, body: @escaping (OpaquePointer?) -> Void) {
    self.body = body
    let listener = wl_listener(link: wl_list()) { listener, subject in
      let record = UnsafeMutableRawPointer(listener)?.assumingMemoryBound(to: Record.self)
      record?.pointee.owner?.takeUnretainedValue().body(OpaquePointer(subject))
    }
    record.initialize(to: Record(listener: listener, owner: .passUnretained(self)))
    attach(UnsafeMutableRawPointer(record).assumingMemoryBound(to: wl_listener.self))
  }

  deinit { record.deallocate() }
}
