extension LayerValues {
  /// The properties that hold a layer's state. `frame` and `contentOffset` are other views of it.
  static let storedProperties: [LayerType: [Property]] = Dictionary(
    uniqueKeysWithValues: LayerType.allCases.map { type in
      (type, Property.allCases.filter { $0.row.types.contains(type) && $0 != .frame && $0 != .contentOffset })
    })

  /// The key paths that turn `old` into these values. Transforms differ by component where both have components.
  public func differences(from old: LayerValues) -> [PropertyPath] {
    var paths: [PropertyPath] = []
    for property in Self.storedProperties[type] ?? [] {
      let whole = PropertyPath.whole(property)
      switch whole.form {
      case .vector: if vectors[whole.slot] != old.vectors[whole.slot] { paths.append(whole) }
      case .transform:
        let (before, after) = (old[transform: property], self[transform: property])
        if before.isWhole || after.isWhole || !before.residue.isClose(to: after.residue) {
          if !after.isClose(to: before) { paths.append(whole) }
        } else if before != after {
          paths += PropertyPath.components(of: property).filter { self[$0] != old[$0] }
        }
      case .gradient: break
      default: if self[whole] != old[whole] { paths.append(whole) }
      }
    }
    return paths
  }
}
