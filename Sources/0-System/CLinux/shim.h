// The Linux calls that Swift's Glibc module leaves out.
#include <malloc.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>

#include "buffers.h"

// prctl is variadic, so Swift cannot call it.
static inline void lamina_name_this_thread(const char *name) { prctl(PR_SET_NAME, name); }

// Without `volatile`, the compiler would remove the pair of calls.
static inline bool lamina_can_allocate(size_t size) {
  void *volatile block = malloc(size);
  bool succeeded = block != NULL;
  free(block);
  return succeeded;
}

static inline void lamina_prefetch(unsigned long address) { __builtin_prefetch((const void *)address); }

// Glibc declares these only under _GNU_SOURCE.
int pthread_getattr_default_np(pthread_attr_t *attributes);
int pthread_setattr_default_np(const pthread_attr_t *attributes);
int memfd_create(const char *name, unsigned int flags);
int sched_getaffinity(pid_t process, size_t size, cpu_set_t *processors);
