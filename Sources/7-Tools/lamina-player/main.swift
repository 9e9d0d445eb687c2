import Player

PlayerProgram.main(Array(CommandLine.arguments.dropFirst()))
