import Memory
import Testing
import Wire

struct MemoryBudgetTests {
  @Test func aReservationCountsUntilItGoes() throws {
    let budget = MemoryBudget(limit: 800)
    var reservation: Reservation? = try budget.reserve(300, .request, for: "a")
    #expect(budget.used == 300)
    try reservation?.resize(to: 100, .request, for: "a")
    #expect(budget.used == 100)
    reservation = nil
    #expect(budget.used == 0)
  }

  @Test func aRefusalNamesTheLimitAndBooksNothing() throws {
    let budget = MemoryBudget(limit: 800)
    let held = try budget.reserve(500, .request, for: "a")
    let error = #expect(throws: RequestError.self) { try budget.reserve(301, .request, for: "the photo") }
    #expect(error?.code == -32001)
    #expect(error?.message == "the photo, with the 500 bytes that are in use, exceeds the limit memoryBytes of 800")
    #expect(throws: RequestError.self) { try held.resize(to: .max, .request, for: "a") }
    #expect(budget.used == held.bytes)
  }

  @Test func lastingMemoryLeavesRoomForRequests() throws {
    let budget = MemoryBudget(limit: 8 << 20)
    let held = try budget.reserve(7 << 20, .lasting, for: "a")
    #expect(throws: RequestError.self) { try budget.reserve(100_000, .lasting, for: "b") }
    #expect(try budget.reserve(1 << 20, .request, for: "b").bytes + held.bytes == budget.limit)
  }

  @Test func smallChangesMayUseHalfOfTheRoomForRequests() throws {
    let budget = MemoryBudget(limit: 800)
    let held = try budget.reserve(750, .lasting, for: "a")
    #expect(throws: RequestError.self) { try budget.reserve(1, .lasting, for: "b") }
    #expect(budget.used == held.bytes)
  }

  @Test func whatTheSystemDoesNotHaveIsRefusedWithinTheLimit() {
    let budget = MemoryBudget()
    #expect(throws: RequestError.self) { try budget.reserve(1 << 60, .request, for: "a") }
    #expect(budget.used == 0)
  }

  @Test func cachesAreEmptiedBeforeAnythingIsRefused() throws {
    let budget = MemoryBudget(limit: 800)
    let cache = budget.charge(600)
    budget.addCache { cache.charge(total: 0) }
    _ = try budget.reserve(200, .request, for: "a")
    #expect(cache.bytes == 600)
    _ = try budget.reserve(500, .request, for: "a")
    #expect(cache.bytes == 0)
  }
}
