/// Which parts of a path that crosses itself are inside.
public enum FillRule: String, CaseIterable, Sendable {
  case nonZero, evenOdd
}

public enum LineCap: String, CaseIterable, Sendable {
  case butt, round, square
}

public enum LineJoin: String, CaseIterable, Sendable {
  case miter, round, bevel
}
