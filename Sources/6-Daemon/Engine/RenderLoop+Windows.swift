import Display
import Input
import Windows

// What the Wayland thread needs of the engine, besides input and streams.
extension RenderLoop {
  func connectWindows(through exchange: WindowExchange?) {
    seat.surfaces.exchange = exchange
    seat.surfaces.onUnusableLayer = { [unowned self] in
      let message = "a surface layer shows nothing, because the daemon was started without --wayland"
      send(.log(.warning, event: "wayland", message: message))
    }
  }

  func tellWindowsOfOutputs() {
    let described = outputs.ordered.map {
      WindowOutput(name: $0.name, size: $0.uprightSize, refresh: $0.refresh, scale: $0.scale)
    }
    seat.surfaces.exchange?.send(.screens(WindowScreens(outputs: described, areReal: display.hasScreens)))
  }
}
