// The Linux calls that Swift's Glibc module leaves out.
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>

// prctl is variadic, so Swift cannot call it.
static inline void lamina_name_this_thread(const char *name) { prctl(PR_SET_NAME, name); }

// Glibc declares this only under _GNU_SOURCE.
int memfd_create(const char *name, unsigned int flags);
