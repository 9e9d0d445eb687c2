import Control
import Glibc

exit(runLaminactl(Array(CommandLine.arguments.dropFirst())))
