import CSIMD
import KernelRecords

// A YUV picture that lies on its side, as on a panel in portrait. Reading it along its columns would be slow, so the
// part that a region shows is first turned upright in scratch memory.
extension YUVSampler {
  /// Bytes are turned in squares of this side.
  @inline(__always) private static var side: Int { 8 }
  /// Of luma: room for a region at one texel for each pixel, with the texels around it, in whole squares.
  @inline(__always) private static var turnedWidth: Int { Tiling.width + 4 * side }
  @inline(__always) private static var turnedHeight: Int { Tiling.height + side }

  /// The upright picture. Only the texels that the region reads exist.
  @inline(never) func upright(for region: Region) -> YUVSampler {
    let (area, fill) = (region.area, region.fill)
    let left = fill.pointee.u.atOrigin + fill.pointee.u.perColumn * Float(area.minX)
    let right = fill.pointee.u.atOrigin + fill.pointee.u.perColumn * Float(area.maxX - 1)
    let (first, last) = (
      fill.pointee.v.value(atRow: Float(area.minY)), fill.pointee.v.value(atRow: Float(area.maxY - 1))
    )
    let (top, bottom) = (min(first, last), max(first, last))
    /// `bytesPerTexel` rows of the result hold each column of `plane`.
    @inline(__always) func turn(_ plane: Plane, isChroma: Bool, bytesPerTexel: Int, to target: UnsafeMutableRawPointer)
      -> Plane
    {
      @inline(__always) func texel(_ coordinate: Float, within size: Int32) -> Int {
        TexelPosition(isChroma ? Self.inChroma(coordinate) : coordinate, within: size).texel
      }
      // An odd height is rounded up, so that chroma keeps its place when the picture is mirrored.
      let width = isChroma ? plane.height : 2 * chroma.height
      let stride = isChroma ? Self.turnedWidth / 2 : Self.turnedWidth
      let columns = texel(left, within: width)..<texel(right, within: width) + 2
      let rows = texel(top, within: plane.width)..<texel(bottom, within: plane.width) + 2
      turnSquares(of: plane, bytesPerTexel: bytesPerTexel, width: Int(width), columns, rows, to: target, stride: stride)
      return Plane(
        bytes: UnsafeRawPointer(target) - (rows.lowerBound * stride * bytesPerTexel + columns.lowerBound), width: width,
        height: plane.width, stride: Int32(truncatingIfNeeded: stride * bytesPerTexel))
    }
    let lumaTarget = region.tile.scratch.turned
    let chromaTarget = lumaTarget + Self.turnedWidth * Self.turnedHeight
    var upright = self
    upright.luma = turn(luma, isChroma: false, bytesPerTexel: 1, to: lumaTarget)
    if let cr {
      let planeBytes = Self.turnedWidth / 2 * (Tiling.height / 2 + Self.side)
      upright.chroma = turn(chroma, isChroma: true, bytesPerTexel: 1, to: chromaTarget)
      upright.cr = turn(cr, isChroma: true, bytesPerTexel: 1, to: chromaTarget + planeBytes)
    } else {
      // Turning the bytes of NV12 gives rows of Cb and of Cr in turn.
      upright.chroma = turn(chroma, isChroma: true, bytesPerTexel: 2, to: chromaTarget)
      upright.cr = upright.chroma
      upright.cr?.bytes += Self.turnedWidth / 2
    }
    return upright
  }

  /// `width`, `columns` and `rows` are those of the upright plane.
  @inline(never) private func turnSquares(
    of plane: Plane, bytesPerTexel: Int, width: Int, _ columns: Range<Int>, _ rows: Range<Int>,
    to target: UnsafeMutableRawPointer, stride: Int
  ) {
    let isMirrored = turn == .mirroredTransposition
    let byteCount = (rows.upperBound - rows.lowerBound) * bytesPerTexel
    @inline(__always) func source(_ column: Int) -> UnsafeRawPointer {
      let row = min(max(isMirrored ? width - 1 - column : column, 0), Int(plane.height) - 1)
      return plane.row(row, bytesPerTexel: bytesPerTexel) + rows.lowerBound * bytesPerTexel
    }
    var column = columns.lowerBound
    while column < columns.upperBound {
      let (a, b, c, d) = (source(column), source(column + 1), source(column + 2), source(column + 3))
      let (e, f, g, h) = (source(column + 4), source(column + 5), source(column + 6), source(column + 7))
      for ahead in 2 * Self.side..<3 * Self.side {
        lamina_prefetch(source(column + ahead))
        lamina_prefetch(source(column + ahead) + byteCount)
      }
      var byte = 0
      while byte < byteCount {
        @inline(__always) func eight(_ row: UnsafeRawPointer) -> UInt64 {
          row.loadUnaligned(fromByteOffset: byte, as: UInt64.self)
        }
        let square = SIMD8(eight(a), eight(b), eight(c), eight(d), eight(e), eight(f), eight(g), eight(h))
        lamina_store_transposed(square, target + (byte * stride + column - columns.lowerBound), stride)
        byte += Self.side
      }
      column += Self.side
    }
  }
}
