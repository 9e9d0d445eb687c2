import Content
import Dispatch
import Testing

@Suite struct QueueTests {
  @Test(arguments: [Workload.upload, .image])
  func aFullQueueHoldsUpNoLightJob(workload: Workload) async {
    let pool = WorkerPool(lightThreads: 1)
    let gate = DispatchSemaphore(value: 0)
    for _ in 0..<8 { pool.run(workload) { gate.wait() } }
    await withCheckedContinuation { finished in pool.run(.light) { finished.resume() } }
    for _ in 0..<8 { gate.signal() }
  }

  @Test(arguments: [(64, Workload.light), (500, .image)])
  func onlySmallPicturesShareTheQueueOfText(side: Int, workload: Workload) throws {
    let bytes = Encode.jpeg(Bitmap(width: side, height: side))
    #expect(Asset.workload(of: bytes) == .upload)
    #expect(try Picture(name: "p", bytes: bytes, pixelLimit: .max).workload == workload)
  }
}
