import Wire

extension Survey {
  /// Those that change how Lamina draws. `--json` lists them all.
  private static let notableExtensions: [String] = [
    "EGL_EXT_buffer_age", "EGL_KHR_partial_update", "EGL_ANDROID_native_fence_sync", "GL_EXT_robustness",
    "GL_KHR_robustness",
  ]

  var text: String {
    let sections = [systemSection, deviceSection] + cards.map(section(forCard:)) + [rendererSection, messageSection]
    return sections.filter { !$0.lines.isEmpty }
      .map { ([$0.title] + $0.lines.map { "  " + $0 }).joined(separator: "\n") }.joined(separator: "\n\n")
  }

  private typealias Section = (title: String, lines: [String])

  private var systemSection: Section {
    let system = self["system"]
    func mebibytes(_ key: String) -> String { system[key]?.integer.map { "\($0 >> 20) MiB" } ?? "none" }
    let rows = [
      ["Lamina", system.brief("version")], ["System", system.brief("os")],
      ["Kernel", "\(system.brief("kernel")) on \(system.brief("architecture"))"],
      ["Parameters", system.words("parameters")], ["Board", system.brief("board")],
      ["Memory", "\(mebibytes("memoryBytes")); CMA: \(mebibytes("cmaBytes"))"],
      ["User", "\(system.brief("user")), in the groups \(system.words("groups"))"],
      ["Settings", self["configFile"] == "/dev/null" ? "the defaults" : self["configFile"].brief],
    ]
    let backlights = self["backlights"].items.map {
      ["Backlight", "\($0.brief("path")) at \($0.brief("brightness")) of \($0.brief("maximum"))"]
    }
    return ("Machine", Table(rows: rows + backlights).lines)
  }

  private var deviceSection: Section {
    let rows = self["devices"].items.map { device in
      ["path", "mode", "owner", "group"].map(device.brief)
        + [device.isTrue("canOpen") ? "yes" : "no", device.brief("driver"), device.words("openIn")]
    }
    let header = ["PATH", "MODE", "OWNER", "GROUP", "ALLOWED", "DRIVER", "OPEN IN"]
    return ("Devices", rows.isEmpty ? ["none"] : Table(header: header, rows: rows).lines)
  }

  private func section(forCard card: JSON) -> Section {
    let title = "Card \(card.brief("path"))" + (card == chosenCard ? ", which Lamina uses" : "")
    if let error = card["error"] { return (title, [error.brief]) }
    let features = [("atomic", "atomic"), ("dumbBuffers", "dumb buffers"), ("modifiers", "modifiers")]
    var rows = [
      ["Driver", ([card.brief("driver")] + features.filter { card.isTrue($0.0) }.map(\.1)).joined(separator: ", ")],
      ["DRM master", card.isTrue("hasOtherMaster") ? "another program" : "none"], ["CRTCs", card.brief("crtcs")],
    ]
    for connector in card.list("connectors") {
      let shown = connector["shownMode"].map { ", showing \($0.brief)" } ?? ""
      rows.append([connector.brief("name"), connector.brief("status") + shown])
      if !connector.list("modes").isEmpty { rows.append(["  modes", connector.words("modes")]) }
    }
    // A card can have dozens of planes, most of them alike.
    let planes = card.list("planes")
    for (index, plane) in planes.enumerated() where planes.firstIndex(of: plane) == index {
      let count = planes.count { $0 == plane }
      let clips = plane.isTrue("damageClips") ? "; damage clips" : ""
      rows.append(["\(count) \(plane.brief("type")) plane\(count == 1 ? "" : "s")", plane.words("formats") + clips])
      if !plane.list("modifiers").isEmpty { rows.append(["  modifiers", plane.words("modifiers")]) }
    }
    return (title, Table(rows: rows).lines)
  }

  private var rendererSection: Section {
    var rows: [[String]] = []
    if let renderer = facts["renderer"], let name = renderer["name"] {
      rows.append(["Renderer", "\(name.brief), because \(renderer.brief("reason"))"])
      if name == "cpu" { rows.append(["CPU renderer", renderer.brief("description")]) }
    }
    if let gl = facts["gl"] { rows += gl["error"].map { [["GL", $0.brief]] } ?? glRows(gl) }
    return ("Drawing", Table(rows: rows).lines)
  }

  private func glRows(_ gl: JSON) -> [[String]] {
    let present = Self.notableExtensions.filter(gl.texts("extensions").contains)
    let limits =
      "textures of \(gl.brief("textureSize")) pixels, \(gl.brief("textureUnits")) texture units, "
      + "\(gl.brief("varyings")) varyings, highp floats of \(gl.brief("fragmentFloatBits")) bits"
    return [
      ["GL driver", "\(gl.brief("renderer")), by \(gl.brief("vendor"))"], ["GL version", gl.brief("version")],
      ["GL limits", limits], ["GL extensions", present.isEmpty ? "-" : present.joined(separator: " ")],
      ["GL route", gl.brief("route")],
    ]
  }

  private var messageSection: Section { ("Messages from the drivers", self["messages"].items.map(\.brief)) }
}

extension JSON {
  fileprivate func words(_ key: String) -> String { list(key).isEmpty ? "-" : texts(key).joined(separator: " ") }
}
