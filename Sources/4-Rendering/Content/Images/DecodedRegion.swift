import Geometry
import Memory

/// The pixels of a rectangle of a level. They count towards `memoryBytes` for as long as anything holds them.
final class DecodedRegion: Sendable {
  let rect: PixelRect
  let bitmap: Bitmap
  private let reservation: Reservation

  /// Takes over the reservation that was made to decode `bitmap`, and gives back all that the pixels do not need.
  init(_ bitmap: Bitmap, at rect: PixelRect, reservation: Reservation) {
    self.rect = rect
    self.bitmap = bitmap
    self.reservation = reservation
    reservation.charge(total: bitmap.byteCount)
  }

  /// `window` is in the level's coordinates. Where it reaches outside the region, it repeats the edge pixels.
  func pixels(in window: PixelRect) -> Bitmap { bitmap.cropped(to: window.relative(to: rect)) }
}
