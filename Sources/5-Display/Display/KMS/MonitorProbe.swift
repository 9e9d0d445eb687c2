import Platform

/// The slow part of finding out about a card's monitors, which any thread may do. Afterwards the kernel knows their
/// state and modes, and gives those at once.
struct MonitorProbe {
  /// By the names of the connectors that have a backlight.
  private(set) var brightness: [String: Double] = [:]

  init(_ device: any DRMDevice, settings: DisplaySettings, backlightFolder: String) throws(SystemError) {
    for connector in try device.resources(probing: true).connectors {
      let name = settings[output: connector.name].backlight
      brightness[connector.name] = Backlight(in: backlightFolder, named: name, for: connector)?.brightness
    }
  }
}
