import CSIMD
import KernelRecords

// This folder is compiled twice: as `Kernels` for every processor, and through a link as `KernelsAVX2`. The linker
// keeps one copy of code that both instantiate from another module, so kernels use nothing that is not inlined.

/// The number of 32-bit values of working memory that each thread needs for `drawTile`.
public var scratchLength: Int { Scratch.pixelCount }

/// Draws one tile in `scratch`, and writes it to the job's output.
public func drawTile(_ job: UnsafePointer<Job>, scratch: UnsafeMutablePointer<UInt32>) {
  let tile = Tile(job: job, scratch: Scratch(tile: scratch), area: Area(job.pointee.tile))
  let pieces = job.pointee.pieces
  if pieces.isEmpty, case .color(let color) = job.pointee.background, job.pointee.output.format == .xrgb8888 {
    tile.writeOut(plain: color)
  } else if pieces.count == 1, tile.isFilledEvenly(by: pieces[0]) {
    tile.drawBackground()
    tile.draw(Region(tile: tile, piece: pieces[0], area: tile.area, writesOut: true))
  } else {
    tile.drawBackground()
    tile.draw(pieces)
    tile.writeOut()
  }
  if job.pointee.output.isStreamed { lamina_finish_streaming() }
}

/// A rectangle of the target's pixels.
struct Area {
  var minX: Int
  var minY: Int
  var maxX: Int
  var maxY: Int

  @inline(__always) init(_ block: Block) {
    minX = Int(block.minX)
    minY = Int(block.minY)
    maxX = Int(block.maxX)
    maxY = Int(block.maxY)
  }

  @inline(__always) var width: Int { maxX - minX }
  @inline(__always) var height: Int { maxY - minY }
  @inline(__always) var groups: Int { groupCount(forWidth: width) }

  @inline(__always) func limited(to other: Area) -> Area {
    var limited = self
    limited.minX = max(minX, other.minX)
    limited.minY = max(minY, other.minY)
    limited.maxX = min(maxX, other.maxX)
    limited.maxY = min(maxY, other.maxY)
    return limited
  }
}

/// The tile that is being drawn.
struct Tile {
  let job: UnsafePointer<Job>
  let scratch: Scratch
  let area: Area

  @inline(__always) var records: Records { job.pointee.records }

  /// Where the tile holds a pixel of the target.
  @inline(__always) func address(column: Int, row: Int) -> UnsafeMutablePointer<UInt32> {
    scratch.tile + ((row - area.minY) * Scratch.rowLength + column - area.minX)
  }

  @inline(__always) fileprivate func draw(_ pieces: UnsafeBufferPointer<Piece>) {
    // A tile's records are scattered, so each is fetched while those before it are drawn.
    let lookahead = 3
    for index in 0..<pieces.count {
      if index + lookahead < pieces.count { lamina_prefetch(record(of: pieces[index + lookahead])) }
      draw(pieces[index])
    }
  }

  /// Whether the piece is drawn in whole rows of the tile, as most of a photo or a video is.
  @inline(__always) fileprivate func isFilledEvenly(by piece: Piece) -> Bool {
    guard piece.kind == .even else { return false }
    let (fill, part) = (records.fills + Int(piece.index), Area(piece.block).limited(to: area))
    if case .some = fill.pointee.coverage { return false }
    return part.width == area.width && part.height == area.height
      && fill.pointee.filter.end == fill.pointee.filter.start
  }

  @inline(__always) private func record(of piece: Piece) -> UnsafeRawPointer {
    switch piece.kind {
    case .sharpBox, .roundBox: UnsafeRawPointer(records.boxes + Int(piece.index))
    case .unscaledSprite, .sprite: UnsafeRawPointer(records.sprites + Int(piece.index))
    case .even, .edged, .shaped, .clipped: UnsafeRawPointer(records.fills + Int(piece.index))
    }
  }

  @inline(__always) private func draw(_ piece: Piece) {
    let part = Area(piece.block).limited(to: area)
    let index = Int(piece.index)
    switch piece.kind {
    case .sharpBox: drawSharpBox(records.boxes[index], in: part)
    case .roundBox: drawRoundBox(records.boxes[index], in: part)
    case .unscaledSprite: drawUnscaledSprite(records.sprites[index], in: part)
    case .sprite: drawSprite(records.sprites[index], in: part)
    case .even, .edged, .shaped, .clipped: draw(Region(tile: self, piece: piece, area: part))
    }
  }

  @inline(never) fileprivate func drawBackground() {
    let groups = area.groups
    switch job.pointee.background {
    case .undefined: break
    case .color(let color):
      let packed = Pixels(color).packed()
      for row in area.minY..<area.maxY {
        let target = Groups(address(column: area.minX, row: row))
        for group in 0..<groups { target[group] = packed }
      }
    case .image(let image):
      for row in area.minY..<area.maxY {
        address(column: area.minX, row: row).update(from: image.address(column: area.minX, row: row), count: area.width)
      }
    }
  }
}

extension Image {
  @inline(__always) func address(column: Int, row: Int) -> UnsafeMutablePointer<UInt32> {
    pixels + (row * Int(stride) + column)
  }
}
