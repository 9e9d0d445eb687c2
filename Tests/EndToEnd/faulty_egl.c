// Preloaded, it stands for a GL driver that crashes as it starts, or that hangs if FAULT is "hang".
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

unsigned eglInitialize(void *display, int *major, int *minor) {
  const char *fault = getenv("FAULT");
  while (fault != NULL && strcmp(fault, "hang") == 0) pause();
  signal(SIGSEGV, SIG_DFL);
  return raise(SIGSEGV);
}
