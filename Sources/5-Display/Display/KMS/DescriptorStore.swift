/// Holds a descriptor open after this process has died, as a service manager can.
public protocol DescriptorStore: Sendable {
  /// Closes the descriptor that was held before, also if an earlier process gave it.
  func replace(with descriptor: Int32?)
}
