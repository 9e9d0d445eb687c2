/// The queue of `WorkerPool` that a job belongs on. No job waits for one of another workload.
public enum Workload: Sendable {
  /// Text, shapes and small images, which a frame may be waiting for.
  case light
  /// Decoding the tiles of an image that is neither small nor huge.
  case image
  /// Decoding the next frames of animated images.
  case animation
  /// Decoding base64, validating small uploads and loading files.
  case upload
  /// Jobs that may take seconds.
  case heavy
}
