import CEvdev
import CInput
import CUdev
import Geometry
import Glibc
import Layers
import Platform

/// The devices of the first seat, through libinput, as they come and go. Opening one can block, so keep this off the
/// render thread.
public final class InputDevices {
  public enum Notice: Sendable {
    case added(name: String, abilities: [String])
    case removed(name: String)
    case trouble(String)
  }

  /// libinput counts a wheel's click as 15, and it should scroll about three lines.
  private static let wheelGain: Double = 4
  private static let unitsPerClick: Double = 120
  private static let microsecondsPerSecond: Double = 1e6

  /// libinput keeps these two addresses.
  private let log: UnsafeMutablePointer<lamina_input_log> = .allocate(capacity: 1)
  private let interface: UnsafeMutablePointer<libinput_interface> = .allocate(capacity: 1)
  private let notify: (Notice) -> Void
  private var context: OpaquePointer?
  /// In clicks.
  private var encoderTurn: Double = 0

  public init(notify: @escaping (Notice) -> Void) throws(SystemError) {
    self.notify = notify
    interface.initialize(
      to: libinput_interface(
        open_restricted: { path, flags, _ in
          let descriptor = path.map { open($0, flags | O_CLOEXEC) } ?? -1
          return descriptor < 0 ? -errno : descriptor
        },
        close_restricted: { descriptor, _ in close(descriptor) }))
    guard let udev = udev_new() else { throw SystemError("reach udev") }
    defer { udev_unref(udev) }
    log.initialize(
      to: lamina_input_log(owner: Unmanaged.passUnretained(self).toOpaque()) { owner, priority, line in
        guard let owner, let line else { return }
        guard priority == LIBINPUT_LOG_PRIORITY_ERROR || strstr(line, "opening input device") != nil else { return }
        let text = String(String(cString: line).prefix { $0 != "\n" })
        Unmanaged<InputDevices>.fromOpaque(owner).takeUnretainedValue().notify(.trouble(text))
      })
    context = libinput_udev_create_context(interface, log, udev)
    guard context != nil else { throw SystemError("start libinput") }
    // A device that cannot be opened, which is what a missing permission looks like, is only reported at this level.
    libinput_log_set_priority(context, LIBINPUT_LOG_PRIORITY_INFO)
    lamina_input_set_log_handler(context)
    guard libinput_udev_assign_seat(context, "seat0") == 0 else { throw SystemError("watch udev for input devices") }
  }

  deinit {
    if let context {
      libinput_set_user_data(context, nil)
      libinput_unref(context)
    }
    interface.deallocate()
    log.deallocate()
  }

  /// Readable when `dispatch` has work.
  public var descriptor: Int32 { libinput_get_fd(context) }

  /// Reports what has happened since the last call. Call it once at the start, for the devices that are there already.
  public func dispatch(_ handle: (DeviceEvent) -> Void) {
    libinput_dispatch(context)
    while let event = libinput_get_event(context) {
      defer { libinput_event_destroy(event) }
      guard let (kind, microseconds) = read(event) else { continue }
      let output = libinput_device_get_output_name(libinput_event_get_device(event)).map { String(cString: $0) }
      handle(DeviceEvent(kind, time: Double(microseconds) / Self.microsecondsPerSecond, output: output))
    }
  }

  private func read(_ event: OpaquePointer) -> (DeviceEvent.Kind, UInt64)? {
    switch libinput_event_get_type(event) {
    case LIBINPUT_EVENT_DEVICE_ADDED: configure(libinput_event_get_device(event))
    case LIBINPUT_EVENT_DEVICE_REMOVED:
      notify(.removed(name: String(cString: libinput_device_get_name(libinput_event_get_device(event)))))
    case LIBINPUT_EVENT_TOUCH_DOWN: return touch(.down, event)
    case LIBINPUT_EVENT_TOUCH_MOTION: return touch(.move, event)
    case LIBINPUT_EVENT_TOUCH_UP: return touch(.up, event)
    case LIBINPUT_EVENT_TOUCH_CANCEL: return touch(.cancel, event)
    case LIBINPUT_EVENT_KEYBOARD_KEY: return key(libinput_event_get_keyboard_event(event))
    case LIBINPUT_EVENT_POINTER_MOTION, LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE, LIBINPUT_EVENT_POINTER_BUTTON,
      LIBINPUT_EVENT_POINTER_SCROLL_WHEEL, LIBINPUT_EVENT_POINTER_SCROLL_FINGER,
      LIBINPUT_EVENT_POINTER_SCROLL_CONTINUOUS:
      let pointer = libinput_event_get_pointer_event(event)
      return self.pointer(pointer, libinput_event_get_type(event)).map {
        ($0, libinput_event_pointer_get_time_usec(pointer))
      }
    default: break
    }
    return nil
  }

  private func configure(_ device: OpaquePointer?) {
    if libinput_device_config_tap_get_finger_count(device) > 0 {
      libinput_device_config_tap_set_enabled(device, LIBINPUT_CONFIG_TAP_ENABLED)
    }
    let known = [
      ("touch", LIBINPUT_DEVICE_CAP_TOUCH), ("pointer", LIBINPUT_DEVICE_CAP_POINTER),
      ("keys", LIBINPUT_DEVICE_CAP_KEYBOARD),
    ]
    let abilities = known.filter { libinput_device_has_capability(device, $0.1) != 0 }.map(\.0)
    notify(.added(name: String(cString: libinput_device_get_name(device)), abilities: abilities))
  }

  private func touch(_ phase: TouchPhase, _ event: OpaquePointer) -> (DeviceEvent.Kind, UInt64) {
    let touch = libinput_event_get_touch_event(event)
    let place =
      phase == .down || phase == .move
      ? Point(libinput_event_touch_get_x_transformed(touch, 1), libinput_event_touch_get_y_transformed(touch, 1)) : nil
    let slot = Int(libinput_event_touch_get_seat_slot(touch))
    return (.touch(phase, slot: slot, place: place), libinput_event_touch_get_time_usec(touch))
  }

  private func key(_ event: OpaquePointer?) -> (DeviceEvent.Kind, UInt64) {
    let code = libinput_event_keyboard_get_key(event)
    let name = Key(code: Int(code)).name
    let isDown = libinput_event_keyboard_get_key_state(event) == LIBINPUT_KEY_STATE_PRESSED
    return (.key(code: Int(code), name: name, isDown: isDown), libinput_event_keyboard_get_time_usec(event))
  }

  private func pointer(_ event: OpaquePointer?, _ type: libinput_event_type) -> DeviceEvent.Kind? {
    switch type {
    case LIBINPUT_EVENT_POINTER_MOTION:
      return .pointerMoved(by: Point(libinput_event_pointer_get_dx(event), libinput_event_pointer_get_dy(event)))
    case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
      let x = libinput_event_pointer_get_absolute_x_transformed(event, 1)
      return .pointerPlaced(at: Point(x, libinput_event_pointer_get_absolute_y_transformed(event, 1)))
    case LIBINPUT_EVENT_POINTER_BUTTON:
      let code = Int(libinput_event_pointer_get_button(event))
      // With several mice, the first press and the last release count.
      let isDown = libinput_event_pointer_get_button_state(event) == LIBINPUT_BUTTON_STATE_PRESSED
      guard libinput_event_pointer_get_seat_button_count(event) == (isDown ? 1 : 0) else { return nil }
      return code == BTN_LEFT ? .button(isDown: isDown) : .otherButton(code: code, isDown: isDown)
    default:
      func value(_ axis: libinput_pointer_axis) -> Double {
        libinput_event_pointer_has_axis(event, axis) == 0 ? 0 : libinput_event_pointer_get_scroll_value(event, axis)
      }
      let turn = Point(value(LIBINPUT_POINTER_AXIS_SCROLL_HORIZONTAL), value(LIBINPUT_POINTER_AXIS_SCROLL_VERTICAL))
      guard type == LIBINPUT_EVENT_POINTER_SCROLL_WHEEL else { return .wheel(turn) }
      let device = libinput_event_get_device(libinput_event_pointer_get_base_event(event))
      guard libinput_device_pointer_has_button(device, UInt32(BTN_LEFT)) <= 0 else {
        return .wheel(turn * Self.wheelGain)
      }
      return .encoder(steps: takeClicks(of: event), wheel: turn * Self.wheelGain)
    }
  }

  /// A wheel of high resolution reports fractions of a click, which add up.
  private func takeClicks(of event: OpaquePointer?) -> Int {
    for axis in [LIBINPUT_POINTER_AXIS_SCROLL_HORIZONTAL, LIBINPUT_POINTER_AXIS_SCROLL_VERTICAL]
    where libinput_event_pointer_has_axis(event, axis) != 0 {
      encoderTurn += libinput_event_pointer_get_scroll_value_v120(event, axis) / Self.unitsPerClick
    }
    let clicks = encoderTurn.rounded(.towardZero)
    encoderTurn -= clicks
    return Int(nearest: clicks)
  }
}
