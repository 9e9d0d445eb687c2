import LaminaClient
import Wire

/// The retained topics that a device has had from the broker. The broker keeps this list for the device, which can
/// thus tell a topic that was cleared in its absence from one that the broker has lost.
struct Inventory {
  /// Each entry has an object, a flag, and perhaps an error with its path.
  private static let limits: JSONLimits = JSONLimits(jsonValues: 50 * RetainedStore.mostTopics)

  private(set) var items: [(topic: String, isApplied: Bool)] = []

  init() {}

  /// One that cannot be read counts as lost.
  init(payload: [UInt8]) {
    let members = (try? JSON(parsing: payload, limits: Self.limits))?.object?.members ?? []
    items = members.prefix(RetainedStore.mostTopics).map { ($0.key, $0.value["applied"] == true) }
  }

  static func json(of store: RetainedStore, _ reconciler: Reconciler) -> JSON {
    let members: [JSONObject.Member] = store.entries.values.filter(\.isOnBroker).map { entry in
      let error = entry.rejection ?? entry.revisions.first?.refusal
      return (
        entry.topic, .object(JSONObject(given: ["applied": reconciler.isApplied(entry).json, "error": error?.json]))
      )
    }
    return .object(JSONObject(JSONObject(members).sortedMembers))
  }
}
