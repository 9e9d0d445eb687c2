import Wire

/// Runs a command line, without the program's name, and returns the exit status.
public func runLaminactl(_ arguments: [String]) -> Int32 {
  var invocation: Invocation?
  do {
    let parsed = try Invocation(arguments)
    invocation = parsed
    try run(parsed)
    return ExitStatus.success.rawValue
  } catch let reported as AlreadyReported {
    return reported.status.rawValue
  } catch {
    if let invocation { invocation.complain(about: error) } else { Console.note(Failure(error).text) }
    return Failure(error).status.rawValue
  }
}

/// Ends a command that has already printed its errors.
struct AlreadyReported: Error {
  let status: ExitStatus
}

private func run(_ invocation: Invocation) throws {
  if invocation.has(.help) { return try Console.print(invocation.command.map(Help.text) ?? Help.overview) }
  if invocation.has(.version) { return try Console.print("laminactl \(Product.version)") }
  guard let command = invocation.command else {
    Console.note(Help.overview)
    throw AlreadyReported(status: .usage)
  }
  try invocation.checkOperands(of: command)
  try command.run(invocation)
}
