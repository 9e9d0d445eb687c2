// The protocol's enumerations.

public enum Gesture: String, PropertyValue {
  case touch, tap, doubleTap, longPress, pan, swipe, pinch, rotate
}

public enum ContentsGravity: String, PropertyValue {
  case resize, resizeAspect, resizeAspectFill, center
  case top, bottom, left, right, topLeft, topRight, bottomLeft, bottomRight
}

public enum CornerCurve: String, PropertyValue {
  case circular, continuous
}

public enum MagnificationFilter: String, PropertyValue {
  case linear, nearest
}

public enum ContentsResizing: String, PropertyValue {
  case stretch, tile
}

public enum MaskMode: String, PropertyValue {
  case alpha, invertedAlpha, luminance, invertedLuminance
}

public enum ColorRange: String, PropertyValue {
  case auto, limited, full
}

/// In the event `media`.
public enum MediaState: String, PropertyValue {
  case ready, looped, ended, stalled, failed
}

public enum BlendMode: String, PropertyValue {
  case normal, add, multiply, screen
}

public enum AlignmentMode: String, PropertyValue {
  case natural, left, center, right, justified
}

public enum VerticalAlignment: String, PropertyValue {
  case top, center, bottom
}

public enum TruncationMode: String, PropertyValue {
  case none, start, middle, end
}

public enum FillRule: String, PropertyValue {
  case nonZero, evenOdd
}

public enum LineCap: String, PropertyValue {
  case butt, round, square
}

public enum LineJoin: String, PropertyValue {
  case miter, round, bevel
}

public enum GradientType: String, PropertyValue {
  case axial, radial, conic
}

public enum EmitterShape: String, PropertyValue {
  case point, line, rectangle, cuboid, circle, sphere
}

public enum EmitterMode: String, PropertyValue {
  case points, outline, surface, volume
}

public enum ScrollMode: String, PropertyValue {
  case both, horizontally, vertically, none
}

public enum FillMode: String, PropertyValue {
  case removed, forwards, backwards, both
}

public enum CalculationMode: String, PropertyValue {
  case linear, discrete, paced, cubic, cubicPaced
}

public enum RotationMode: String, PropertyValue {
  case auto, autoReverse
}

public enum TransitionStyle: String, PropertyValue {
  case fade, push, moveIn, reveal, flip, wipe, iris, curl, dissolve
}

public enum Edge: String, PropertyValue {
  case left, right, top, bottom
}

/// Where a property animator ends.
public enum AnimatorPosition: String, PropertyValue {
  case start, current, end
}
