import CWayland
import Glibc
import Live
import Platform
import Windows

/// `zwp_linux_dmabuf_v1`, and the buffers that the renderer holds.
final class DMABuffers {
  /// An entry of the feedback's table, as the protocol lays it out.
  private struct Entry {
    let format: UInt32
    let padding: UInt32 = 0
    let modifier: UInt64
  }

  private let exchange: WindowExchange
  private var lent: [Int: BufferUse] = [:]
  private var lastNumber: Int = 0

  init(exchange: WindowExchange) { self.exchange = exchange }

  /// Call this once the renderer has announced its formats. Version 4 names the GPU, which Mesa needs to draw with it.
  static func offer(in server: ServerLoop, device: dev_t?) throws {
    let entries = LiveFormat.allCases.flatMap { format in
      DMAFormats.modifiers(for: format).map { Entry(format: format.rawValue, modifier: $0) }
    }
    let table = try SealedFile(name: "format table", bytes: entries.withUnsafeBytes(Array.init))
    Global(lamina_zwp_linux_dmabuf_v1(), version: device == nil ? 3 : 4, in: server) { _, request in
      if request.name == "create_params" {
        DMABufferParams(request.newID(0))
      } else if let device {
        let feedback = Resource(lamina_zwp_linux_dmabuf_feedback_v1(), request.newID(0))
        feedback.send { sendFeedback(to: $0, device: device, table: table, count: entries.count) }
      }
    } onBind: { resource in
      guard resource.version < ZWP_LINUX_DMABUF_V1_GET_DEFAULT_FEEDBACK_SINCE_VERSION else { return }
      for format in LiveFormat.allCases { resource.send { zwp_linux_dmabuf_v1_send_format($0, format.rawValue) } }
      for entry in entries {
        resource.send(since: ZWP_LINUX_DMABUF_V1_MODIFIER_SINCE_VERSION) {
          zwp_linux_dmabuf_v1_send_modifier($0, entry.format, entry.modifier.highWord, entry.modifier.lowWord)
        }
      }
    }
  }

  /// Makes a picture of the buffer, which the client gets back when the renderer has let go of that.
  func lend(_ pixels: DMAPixels, for use: BufferUse) throws -> LiveBuffer {
    lastNumber += 1
    let sample = pixels.sample
    let picture = try LiveBuffer(
      format: sample.format, width: sample.width, height: sample.height, planes: sample.planes,
      modifier: sample.modifier, encoding: sample.encoding
    ) { [exchange, lastNumber] in exchange.send(.release(buffer: lastNumber)) }
    lent[lastNumber] = use
    return picture
  }

  func takeBack(_ number: Int) { lent[number] = nil }

  private static func sendFeedback(to feedback: OpaquePointer, device: dev_t, table: SealedFile, count: Int) {
    zwp_linux_dmabuf_feedback_v1_send_format_table(feedback, table.descriptor.raw, table.size)
    [device].withWaylandArray { zwp_linux_dmabuf_feedback_v1_send_main_device(feedback, $0) }
    [device].withWaylandArray { zwp_linux_dmabuf_feedback_v1_send_tranche_target_device(feedback, $0) }
    zwp_linux_dmabuf_feedback_v1_send_tranche_flags(feedback, 0)
    (0..<count).map(UInt16.init(clamping:)).withWaylandArray {
      zwp_linux_dmabuf_feedback_v1_send_tranche_formats(feedback, $0)
    }
    zwp_linux_dmabuf_feedback_v1_send_tranche_done(feedback)
    zwp_linux_dmabuf_feedback_v1_send_done(feedback)
  }
}

/// A picture in dma-bufs.
struct DMAPixels {
  /// It has proved the layout, and is never shown.
  let sample: LiveBuffer
  let isUpsideDown: Bool
  let charges: [Charge]
}

extension LiveBuffer {
  /// A dma-buf that the client's GPU is still drawing into. It becomes readable when that is done.
  var busyDMABuf: FileDescriptor? {
    planes.lazy.compactMap(\.memory.dmaBuf).first { descriptor in
      var request = pollfd(fd: descriptor.raw, events: Int16(POLLIN), revents: 0)
      return poll(&request, 1, 0) == 0
    }
  }
}

extension UInt64 {
  var highWord: UInt32 { UInt32(self >> UInt32.bitWidth) }
  var lowWord: UInt32 { UInt32(truncatingIfNeeded: self) }
}
