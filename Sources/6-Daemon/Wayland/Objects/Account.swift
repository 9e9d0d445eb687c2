import Glibc
import Memory

/// A client wants more than it may have.
struct LimitError: Error, CustomStringConvertible {
  let description: String

  init(_ description: String) { self.description = description }
}

/// The descriptors that all clients together have the daemon hold.
final class DescriptorCount {
  /// Half of what the process may open.
  let limit: Int = sysconf(Int32(_SC_OPEN_MAX)) / 2
  var used: Int = 0
}

/// What one client has the daemon hold. It may take only a part of each resource, so that others go on working.
final class Account {
  private static let mostDescriptors: Int = 512

  fileprivate var bytes: Int = 0
  fileprivate var descriptors: Int = 0
  fileprivate let shared: DescriptorCount

  init(sharing shared: DescriptorCount) { self.shared = shared }

  /// `what` is the subject of the error's sentence.
  func charge(bytes: Int = 0, descriptors count: Int = 0, for what: String) throws -> Charge {
    let limit = min(Self.mostDescriptors, shared.limit / 2)
    guard count == 0 || (descriptors + count <= limit && shared.used + count <= shared.limit) else {
      throw LimitError("\(what) needs a descriptor; a program may have \(limit) open, and all have \(shared.limit)")
    }
    let charge = Charge(descriptors: count, to: self)
    try charge.resize(to: bytes, for: what)
    return charge
  }
}

/// A part of an account and of the limit `memoryBytes`, given back when the last reference to it goes.
final class Charge {
  /// Memory that the render thread shares keeps this, and so stays counted after its client has gone.
  let reservation: Reservation = MemoryBudget.shared.charge()
  private let account: Account
  private let descriptors: Int

  fileprivate init(descriptors: Int, to account: Account) {
    self.account = account
    self.descriptors = descriptors
    account.descriptors += descriptors
    account.shared.used += descriptors
  }

  deinit {
    account.bytes -= reservation.bytes
    account.descriptors -= descriptors
    account.shared.used -= descriptors
  }

  func resize(to total: Int, for what: String) throws {
    let growth = total - reservation.bytes
    let limit = MemoryBudget.shared.limit
    guard growth <= 0 || account.bytes + growth <= limit / 2 else {
      throw LimitError(
        "\(what), with the \(account.bytes) bytes that the program has in use, "
          + "exceeds half of the limit \(MemoryBudget.limitName) of \(limit)")
    }
    do { try reservation.resize(to: total, .lasting, for: what) } catch { throw LimitError(error.message) }
    account.bytes += growth
  }
}
