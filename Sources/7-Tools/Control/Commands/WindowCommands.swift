import Wire

extension Command {
  static let windows: Command = Command("windows", "", "list the windows of Wayland programs, the newest last") {
    invocation in
    let info = try invocation.call("info")
    let windows = info["surfaces"]?.array ?? []
    try invocation.show(.array(windows)) {
      guard info["features"]?.array?.contains("wayland") == true else {
        return "The daemon has no windows, because it was started without --wayland."
      }
      let rows = windows.map {
        [$0.brief("appId"), $0["size"]?.dimensions ?? "-", $0.brief("mapped"), $0.brief("title")]
      }
      return Table(header: ["APP ID", "SIZE", "MAPPED", "TITLE"], rows: rows).text
    }
  }
}
