/// What a layer can ask to be told about in its `gestures`.
public enum Gesture: String, CaseIterable, Sendable {
  case touch, tap, doubleTap, longPress, pan, swipe, pinch, rotate
}
