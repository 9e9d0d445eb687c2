import Geometry
import Layers
import Typography
import Wire

extension PropertyPath {
  /// A value of this path as clients read it. A sum or a product may have left the range that they can write back.
  func json(_ value: Value, on type: LayerType) -> JSON {
    switch value {
    case .none, .layout: variable != nil ? .null : property.row.defaultValue(for: type)
    case .vector(let vector) where property == .progress && vector.x == PropertyRow.unset: .null
    case .vector(let vector): json(ValueKind.real.clamping(vector))
    case .transform(let transform): JSON(transform)
    case .name(let name): .string(name)
    case .image(let slot): .string(slot.name)
    case .sources(let slots): slots.count == 1 ? .string(slots[0].name) : JSON(strings: slots.map(\.name))
    case .runs(let runs): JSON(runs)
    case .features(let features): JSON(features)
    case .outline(let outline): .string(outline.svg)
    case .list(let list): json(list)
    case .filter(let functions): JSON(functions)
    case .cells(let cells): .array(cells.map { .object(JSONObject($0.described)) })
    case .gestures(let rules): .array(rules.map(\.json))
    case .key(let input): input.json
    case .pressed(let assignments):
      .object(JSONObject(assignments.map { ($0.path.name, $0.path.json($0.value, on: type)) }))
    case .gradient(let parts):
      .object(
        JSONObject(parts.map { (String($0.path.name.dropFirst(name.count + 1)), $0.path.json($0.value, on: type)) }))
    case .draggable(_, let source): source
    case .variables(let variables): variables.json
    case .data(let json): json
    case .bindings(let bindings): bindings.source
    case .schedule(let schedule): schedule.source
    case .template(let template): template.source
    case .items(let items): .array(items.all.map { .object($0.fields) })
    case .deferred(let value): value.source
    case .blend(let blend): json(blend.resolved, on: type)
    }
  }

  private func json(_ list: [SIMD4<Double>]) -> JSON {
    switch kind {
    case .colors: .array(list.map { JSON(Color($0)) })
    case .margin, .columns: .array(list.map { LayoutSyntax.json($0, auto: "auto") })
    case .inset: .array(list.map { LayoutSyntax.json($0, auto: .null) })
    default: JSON(numbers: list.map(\.x))
    }
  }

  private func json(_ vector: SIMD4<Double>) -> JSON {
    let first = vector[lanes.lowerBound]
    switch kind {
    case .bool: return .bool(first >= 1)
    case .ratio: return first > 0 ? .number(first) : .null
    case .dimension: return LayoutSyntax.json(vector, auto: property.row.defaultValue(for: .layer))
    case .integer: return .number(first.rounded())
    case .uniformScale: return .number(vector.x == vector.y && vector.y == vector.z ? first : vector.xyz.sum() / 3)
    case .choice(let names): return .string(names[min(max(Int(nearest: first), 0), names.count - 1)])
    case .flags(let names):
      return JSON(strings: names.indices.filter { Int(nearest: first) >> $0 & 1 == 1 }.map { names[$0][0] })
    default: return lanes.count == 1 ? .number(first) : JSON(numbers: lanes.map { vector[$0] })
    }
  }
}

extension LayerValues {
  /// The values that are not defaults, as members of a layer description.
  var described: [JSONObject.Member] {
    var members: [JSONObject.Member] = []
    for path in differences(from: LayerValues(type)) where path.property.row.scope != .derived {
      if let gradient = GradientProperties.owner(of: path.property)?.whole.map(PropertyPath.whole) {
        if members.last?.key != gradient.name {
          members.append((gradient.name, gradient.json(self[gradient], on: type)))
        }
        continue
      }
      guard case .transform(let transform) = self[path], !transform.isWhole else {
        members.append((path.name, path.json(self[path], on: type)))
        continue
      }
      members.append((path.name, path.json(.transform(transform.residue), on: type)))
      for part in PropertyPath.components(of: path.property) where self[part] != part.defaultValue(on: type) {
        members.append((part.name, part.json(self[part], on: type)))
      }
    }
    return members
  }

  /// Every property, as `get` without a key path reports them.
  func report(isRoot: Bool) -> JSON {
    let paths = PropertyPath.all.filter {
      $0.isWholeProperty && GradientProperties.owner(of: $0.property) == nil && $0.property.row.types.contains(type)
        && (isRoot || $0.property.row.scope == .anyLayer)
    }
    return .object(JSONObject(paths.map { ($0.name, $0.json(reported($0), on: type)) }))
  }
}

extension ValueAnswer {
  /// The result of `get`.
  public var json: JSON {
    func result(_ model: JSON, _ shown: JSON) -> JSON { ["model": model, "presentation": shown] }
    return switch self {
    case .everything(let model, let shown, let isRoot):
      result(model.report(isRoot: isRoot), shown.report(isRoot: isRoot))
    case .velocity(let velocity): result(JSON(velocity), JSON(velocity))
    case .angularVelocity(let speed): result(.number(speed), .number(speed))
    case .path(let path, let type, let model, let shown): result(path.json(model, on: type), path.json(shown, on: type))
    }
  }
}
