// Preloaded into laminad, this writes the number of heap bytes in use to each reader of the FIFO $HEAP_GAUGE.
// Resident memory is too coarse to show a small leak in a short test.
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void *answer_readers(void *path) {
  for (;;) {
    int fifo = open(path, O_WRONLY);
    if (fifo < 0) abort();
    struct mallinfo2 heap = mallinfo2();
    dprintf(fifo, "%zu\n", heap.uordblks + heap.hblkhd);
    close(fifo);
  }
}

__attribute__((constructor)) static void start(void) {
  // The thread inherits the mask, and must not take the signals that are meant for the daemon.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  if (pthread_create(&thread, NULL, answer_readers, getenv("HEAP_GAUGE"))) abort();
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}
