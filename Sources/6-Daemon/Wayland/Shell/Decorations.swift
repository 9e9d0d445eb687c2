import CWayland

/// Tells toolkits that the server decorates their windows, so that they draw no title bar. It then draws none either.
enum Decorations {
  static func offer(in server: ServerLoop) {
    Global(lamina_zxdg_decoration_manager_v1(), version: 1, in: server) { _, request in
      let toplevel: Toplevel = try request.object(1)
      func answer(_ decoration: Resource) {
        decoration.send {
          zxdg_toplevel_decoration_v1_send_configure($0, ZXDG_TOPLEVEL_DECORATION_V1_MODE_SERVER_SIDE.rawValue)
        }
        toplevel.configure()
      }
      answer(Resource(lamina_zxdg_toplevel_decoration_v1(), request.newID(0)) { decoration, _ in answer(decoration) })
    }

    // GTK knows only KDE's protocol. A window with a header bar of its own asks to keep that, and may.
    let serverMode = ORG_KDE_KWIN_SERVER_DECORATION_MODE_SERVER.rawValue
    Global(lamina_org_kde_kwin_server_decoration_manager(), version: 1, in: server) { _, request in
      let decoration = Resource(lamina_org_kde_kwin_server_decoration(), request.newID(0)) { decoration, request in
        decoration.send { org_kde_kwin_server_decoration_send_mode($0, request.uint(0)) }
      }
      decoration.send { org_kde_kwin_server_decoration_send_mode($0, serverMode) }
    } onBind: { manager in
      manager.send { org_kde_kwin_server_decoration_manager_send_default_mode($0, serverMode) }
    }
  }
}
