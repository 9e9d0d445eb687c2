import Platform

/// Stands for the use of an asset's name. When the last reference to it goes, on any thread, the name is reported.
public final class NameUse: Sendable {
  private let name: String
  private let unusedNames: Lock<[String]>

  public init(of name: String, reportingTo unusedNames: Lock<[String]>) {
    self.name = name
    self.unusedNames = unusedNames
  }

  deinit { unusedNames.withLock { $0.append(name) } }
}
