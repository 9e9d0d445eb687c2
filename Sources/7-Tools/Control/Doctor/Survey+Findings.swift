import Wire

extension Survey {
  /// As in `lamina.service`.
  private static let serviceGroups: Set<String> = ["lamina", "video", "render", "input", "tty"]
  /// Two buffers of 1920x1080 take 16 MiB of it, and textures come from there too.
  private static let leastComfortableCMA: Int = 128 << 20
  private static let firmwareDrivers: Set<String> = ["simpledrm", "efidrm", "vesadrm", "ofdrm"]

  var findings: [Finding] {
    let display = isHeadless ? [] : cardFindings + outputFindings + deviceFindings + backlightFindings
    return probeFindings + configFindings + display + rendererFindings
  }

  /// Whether the daemon that has the screen is known to be Lamina's.
  var isShownByLamina: Bool { masterCandidates.contains { $0.hasPrefix("laminad ") } }

  private var masterCandidates: [String] {
    guard let card = chosenCard, card.isTrue("hasOtherMaster") else { return [] }
    return self["devices"].items.first { $0["path"] == card["path"] }?.texts("openIn") ?? []
  }

  private var usesGL: Bool { self["renderer"]["name"] != "cpu" }

  private var probeFindings: [Finding] {
    guard let failure = facts["probeFailure"] else { return [] }
    let ending = failure.brief("ending")
    switch failure["step"] {
    case "start":
      let messages = self["messages"].items.map(\.brief).joined(separator: "; ")
      let remedy = "Install the libraries that `ldd $(which laminad)` lacks, and a laminad as new as laminactl."
      return [Finding(.problem, "laminad \(ending) at its start: \(messages)", remedy: remedy)]
    case "gl", "renderer":
      let remedy = "Update Mesa and the kernel, or set `renderer = cpu` in the configuration to draw without GL."
      return [Finding(usesGL ? .problem : .note, "The GL driver \(ending).", remedy: remedy)]
    default:
      return [Finding(.problem, "laminad \(ending) while it read the cards.", remedy: "Look at `dmesg`.")]
    }
  }

  private var configFindings: [Finding] {
    guard let config = facts["config"] else { return [] }
    if let error = config["error"] {
      let remedy = "The daemon does not start until this is corrected. The rest of this report uses the defaults."
      return [Finding(.problem, error.brief, remedy: remedy)]
    }
    if isHeadless {
      let remedy = "Remove `backend = headless` from the configuration to use a display."
      return [Finding(.warning, "The backend is headless, so no screen is used.", remedy: remedy)]
    }
    guard config.list("scenes").isEmpty else { return [] }
    let remedy = "Set `scene`, or try `laminactl apply /usr/share/lamina/scenes/demo.json`."
    return [Finding(.note, "There is no boot scene, so the screen is black until a client sends one.", remedy: remedy)]
  }

  private var cardFindings: [Finding] {
    guard facts["card"] != nil else { return [] }
    guard let card = chosenCard else { return [missingCard] }
    let path = card.brief("path")
    var found: [Finding] = []
    if isShownByLamina {
      found.append(Finding(.note, "Lamina is running on \(path).", remedy: "`journalctl -u lamina` has its log."))
    } else if card.isTrue("hasOtherMaster") {
      let programs = masterCandidates.joined(separator: ", ")
      let remedy =
        programs.isEmpty
        ? "Run this command as root to see which. It may be a desktop, Plymouth or Lamina's own service."
        : "Stop it; the card is open in \(programs). For a desktop, run `systemctl isolate multi-user.target`."
      found.append(Finding(.problem, "Another program is DRM master of \(path).", remedy: remedy))
    }
    let primaries = card.list("planes").filter { $0["type"] == "primary" }
    if !primaries.isEmpty, !primaries.contains(where: { $0.isTrue("canDraw") }) {
      let remedy = "Lamina needs XR24, AR24, XB24 or RG16. Use a driver that offers one of them."
      found.append(Finding(.problem, "\(path) has no pixel format that Lamina can draw.", remedy: remedy))
    }
    if Self.firmwareDrivers.contains(card.brief("driver")) {
      let cause = "\(path) is only the firmware's framebuffer, which has one mode and no vblank."
      found.append(Finding(.warning, cause, remedy: driverRemedy))
    }
    if card["driver"] == "vc4", let bytes = self["system"]["cmaBytes"]?.integer, bytes < Self.leastComfortableCMA {
      let cause = "There is only \(bytes >> 20) MiB of CMA memory, from which vc4 takes its buffers."
      found.append(Finding(.warning, cause, remedy: "Write `dtoverlay=vc4-kms-v3d,cma-256` in config.txt."))
    }
    return found
  }

  private var missingCard: Finding {
    let cause = "There is no display, because \(self["card"].brief("error"))."
    if self["config"]["device"] != nil {
      return Finding(.problem, cause, remedy: "Check `device` in the configuration, or remove it.")
    }
    let isRefused = cards.contains { $0["error"] != nil }
    return Finding(.problem, cause, remedy: isRefused ? "Get the right to open the card." : driverRemedy)
  }

  private var driverRemedy: String {
    let blockers = self["system"].texts("parameters").filter { $0 == "nomodeset" || $0.hasSuffix("modeset=0") }
    if let blocker = blockers.first { return "Remove `\(blocker)` from the kernel's command line, and reboot." }
    if self["system"].brief("board").hasPrefix("Raspberry Pi") {
      return "Add `dtoverlay=vc4-kms-v3d` to config.txt, and reboot."
    }
    return "Load the display's kernel driver, or enable its device-tree overlay. A container must be given /dev/dri."
  }

  private var outputFindings: [Finding] {
    guard let card = chosenCard else { return [] }
    let connectors = card.list("connectors")
    let names = connectors.map { $0.brief("name") }
    var found = card.monitors.isEmpty ? [missingMonitor(on: card)] : []
    if !card.monitors.isEmpty, card.monitors.allSatisfy({ $0.isTrue("isSetOff") }) {
      found.append(Finding(.problem, "Every monitor is switched off.", remedy: "Remove `mode = off` for one of them."))
    }
    for monitor in card.monitors where monitor.isTrue("lacksSetMode") {
      let remedy = "Set `mode` to one of \(monitor.texts("modes").joined(separator: ", "))."
      found.append(Finding(.warning, "\(monitor.brief("name")) does not offer the configured mode.", remedy: remedy))
    }
    for name in self["config"].texts("outputs") where !names.contains(where: { $0.lowercased() == name.lowercased() }) {
      let remedy = "Use one of \(names.joined(separator: ", "))."
      found.append(Finding(.warning, "[output \(name)] names no connector.", remedy: remedy))
    }
    return found
  }

  private func missingMonitor(on card: JSON) -> Finding {
    let cause = "No monitor is found on \(card.brief("path"))."
    if let other = cards.first(where: { !$0.monitors.isEmpty }) {
      return Finding(.problem, cause, remedy: "There is one on \(other.brief("path")); set `device` to that.")
    }
    // One that is connected but lists no modes has a monitor whose EDID could not be read.
    let connectors = card.list("connectors")
    let name = (connectors.first { $0["status"] == "connected" } ?? connectors.first)?.brief("name") ?? "NAME"
    let remedy =
      "Check the cable, or force the output on with `video=\(name):1920x1080@60e` on the kernel's command line."
    return Finding(.problem, cause, remedy: remedy)
  }

  /// Devices of one kind usually share their group and mode, and then make one finding.
  private var deviceFindings: [Finding] {
    self["devices"].items.grouped { "\($0.brief("group")) \($0.brief("mode")) \($0.brief("canOpen"))" }
      .compactMap { permissionFinding(for: $0.members) }
  }

  private func permissionFinding(for devices: [JSON]) -> Finding? {
    let group = devices[0].brief("group")
    let paths = devices.map { $0.brief("path") }
    let list = paths.joined(separator: ", ")
    let mode = Int(devices[0].brief("mode"), radix: 8) ?? 0
    let (groupWrite, otherWrite) = (0o020, 0o002)
    let level: Finding.Level = paths.contains { $0.hasPrefix("/dev/dri/card") } ? .problem : .warning
    guard mode & otherWrite != 0 || (mode & groupWrite != 0 && Self.serviceGroups.contains(group)) else {
      let wanted = paths == ["/dev/tty0"] ? "tty" : list.hasPrefix("/dev/input") ? "input" : "video"
      let remedy = "Check that udev runs, and that a rule gives the group \(wanted) the right to write."
      return Finding(level, "The service may not open \(list).", remedy: remedy)
    }
    // A daemon that is started on the console uses that, and not /dev/tty0.
    guard !devices[0].isTrue("canOpen"), paths != ["/dev/tty0"] else { return nil }
    let user = self["system"].brief("user")
    let remedy =
      "The service may. To run laminad or this command yourself: `sudo adduser \(user) \(group)`, and log in again."
    return Finding(level, "The user \(user) may not open \(list).", remedy: remedy)
  }

  private var backlightFindings: [Finding] {
    self["backlights"].items.compactMap { light in
      let path = light.brief("path")
      if light["brightness"] == 0 {
        let remedy = "Run `echo \(light.brief("maximum")) | sudo tee \(path)/brightness`."
        return Finding(.warning, "The backlight \(path) is at 0.", remedy: remedy)
      }
      guard light["power"]?.integer ?? 0 != 0 else { return nil }
      return Finding(.warning, "The backlight \(path) is off.", remedy: "Run `echo 0 | sudo tee \(path)/bl_power`.")
    }
  }

  private var rendererFindings: [Finding] {
    let gl = self["gl"]
    var found: [Finding] = []
    if self["renderer"].isTrue("hasGivenUpGPU") {
      let remedy = "Update Mesa, or name the GPU with `render-device` in the configuration."
      found.append(Finding(.warning, "The CPU draws, because \(self["renderer"].brief("reason")).", remedy: remedy))
    } else if let error = gl["error"] {
      let remedy = "Install libegl-mesa0 and libgl1-mesa-dri to use a GPU. `renderer = cpu` needs neither."
      found.append(Finding(usesGL ? .problem : .note, "GL does not work: \(error.brief)", remedy: remedy))
    } else if usesGL, gl.isTrue("isSoftware") {
      let remedy = "Leave `renderer` at auto, which then uses Lamina's own CPU renderer."
      found.append(Finding(.warning, "GL is emulated on the CPU by \(gl.brief("renderer")).", remedy: remedy))
    }
    let limit = gl["textureSize"]?.integer ?? .max
    for monitor in chosenCard?.monitors ?? [] where usesGL {
      let best = monitor.texts("modes").first ?? ""
      let sides = best.prefix { $0 != "@" }.split(separator: "x").compactMap { Int($0) }
      guard sides.contains(where: { $0 > limit }) else { continue }
      let cause = "\(monitor.brief("name")) prefers \(best), but the GPU draws at most \(limit) pixels each way."
      found.append(Finding(.warning, cause, remedy: "A smaller mode is used. `renderer = cpu` has no such limit."))
    }
    return found
  }
}
