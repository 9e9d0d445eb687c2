// Shared memory and dma-bufs. Swift can call neither fcntl's seals nor ioctl with these requests.
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <linux/magic.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>

static inline bool lamina_is_on_file_system(int descriptor, long magic) {
  struct statfs system;
  return fstatfs(descriptor, &system) == 0 && system.f_type == magic;
}

static inline bool lamina_is_dma_buf(int descriptor) { return lamina_is_on_file_system(descriptor, DMA_BUF_MAGIC); }

// Huge pages do not count, since reading a hole in them faults when none is free.
static inline bool lamina_cannot_shrink(int descriptor) {
  // F_GET_SEALS and F_SEAL_SHRINK, which Glibc declares only under _GNU_SOURCE.
  const int get_seals = 1034, seal_shrink = 2;
  int seals = fcntl(descriptor, get_seals);
  return seals >= 0 && (seals & seal_shrink) && lamina_is_on_file_system(descriptor, TMPFS_MAGIC);
}

// Keeps the processor's caches right while it reads a dma-buf.
static inline void lamina_sync_dma_buf(int descriptor, bool is_end) {
  struct dma_buf_sync sync = {DMA_BUF_SYNC_READ | (is_end ? DMA_BUF_SYNC_END : DMA_BUF_SYNC_START)};
  ioctl(descriptor, DMA_BUF_IOCTL_SYNC, &sync);
}
