/// How much of each pixel a path covers, as runs along each row.
public struct CoverageRuns {
  /// Columns count from `left`, and the end is exclusive.
  public struct Run {
    /// For `alphas`: the run is covered whole.
    @inlinable @inline(__always) public static var solid: Int32 { -1 }

    public var start: Int32
    public var end: Int32
    /// The index of the alpha of its first pixel.
    public var alphas: Int32

    @inlinable @inline(__always) public init(start: Int32, end: Int32, alphas: Int32) {
      self.start = start
      self.end = end
      self.alphas = alphas
    }
  }

  /// The index of each row's first run, and one more entry for the end of the last.
  public let rows: UnsafePointer<Int32>
  public let runs: UnsafePointer<Run>
  /// A whole group can be read past the last one.
  public let alphas: UnsafePointer<UInt8>
  /// The pixel at which columns and rows start.
  public var left: Int32
  public var top: Int32

  public init(
    rows: UnsafePointer<Int32>, runs: UnsafePointer<Run>, alphas: UnsafePointer<UInt8>, left: Int32, top: Int32
  ) {
    self.rows = rows
    self.runs = runs
    self.alphas = alphas
    self.left = left
    self.top = top
  }
}
