// For the console that a crashed child leaves behind.
#include <linux/kd.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <unistd.h>

// Starts a program that writes to `log` and dies with this process, however that ends. Swift may not call fork, and
// posix_spawn cannot make that tie. The session of its own keeps Ctrl-C for the parent.
static inline pid_t lamina_start_child(char *const *arguments, int log) {
  pid_t parent = getpid(), child = fork();
  if (child != 0) return child;
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && setsid() >= 0 && dup2(log, STDOUT_FILENO) >= 0 &&
      dup2(log, STDERR_FILENO) >= 0)
    execv(arguments[0], arguments);
  _exit(127);
}
