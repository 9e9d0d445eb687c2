import LaminaClient
import Wire

extension Command {
  static let render: Command = Command(
    "render", "FILE...", "draw scene files as a picture or an animation; needs no running daemon",
    options: [.renderFile, .size, .time, .date, .length, .fps, .quality, .assets],
    example: "menu.json --duration 4 -o menu.webp"
  ) { invocation in
    let files = try invocation.operands.map(SceneFile.init)
    let plan = try RenderPlan(invocation, designSize: files[0].file.json["designSize"])
    let daemon = try PrivateDaemon(showing: files, size: plan.size, invocation)
    try film(plan, over: daemon.connection)
    daemon.finish()
    guard plan.path != "-" else { return }
    let size = JSON.array([plan.size.width.json, plan.size.height.json])
    try invocation.show(["file": plan.path.json, "size": size, "frames": plan.frameCount.json]) {
      "\(plan.path): \(size.dimensions)" + (plan.frameCount > 1 ? ", \(plan.frameCount) frames" : "")
    }
  }
}

private func film(_ plan: RenderPlan, over connection: Connection) throws {
  var movie: WebPMovie?
  if case .webp(let quality) = plan.format { movie = try WebPMovie(size: plan.size, fps: plan.fps, quality: quality) }
  // A file that cannot be written should fail before the work, not after.
  if movie != nil { try Console.checkWritable(plan.path) }
  let progress = ProgressBar(total: plan.frameCount)
  for index in 0..<plan.frameCount {
    try connection.call("advance", ["seconds": (index == 0 ? plan.start : 1 / plan.fps).json])
    let png = try connection.snapshot().png
    if let movie { try movie.add(png: png) } else { try Console.save(png, to: plan.path(ofFrame: index)) }
    if plan.frameCount > 1 { progress.show(done: index + 1) }
  }
  if let movie { try Console.save(movie.finish(), to: plan.path) }
}
