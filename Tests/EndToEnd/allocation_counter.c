// Preloaded into laminad, this counts the heap allocations that the executable itself, Swift runtime included, makes on
// the render thread. It keeps the count and the latest call stacks in the file $ALLOCATION_RECORD, for the test to read.
#define _GNU_SOURCE
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { STACKS = 64, DEPTH = 12 };

static struct {
  uint64_t count;
  // Addresses within the executable's file, padded with zeros.
  uint64_t stacks[STACKS][DEPTH];
} *record;

static uintptr_t load_address, code_start, code_end;

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);

static int is_ours(void *address) { return (uintptr_t)address >= code_start && (uintptr_t)address < code_end; }

static void note(void *caller) {
  char thread[16];
  if (!is_ours(caller) || prctl(PR_GET_NAME, thread) || strcmp(thread, "lamina-render")) return;
  void *calls[DEPTH];
  uint64_t *stack = memset(record->stacks[record->count % STACKS], 0, sizeof record->stacks[0]);
  for (int depth = backtrace(calls, DEPTH), index = 0; index < depth; index++)
    if (is_ours(calls[index])) *stack++ = (uintptr_t)calls[index] - 1 - load_address;
  record->count++;
}

#define COUNTED(allocation) (note(__builtin_return_address(0)), allocation)

void *malloc(size_t size) { return COUNTED(__libc_malloc(size)); }
void *calloc(size_t count, size_t size) { return COUNTED(__libc_calloc(count, size)); }
void *realloc(void *old, size_t size) { return COUNTED(__libc_realloc(old, size)); }
void *aligned_alloc(size_t alignment, size_t size) { return COUNTED(__libc_memalign(alignment, size)); }

int posix_memalign(void **result, size_t alignment, size_t size) {
  *result = COUNTED(__libc_memalign(alignment, size));
  return *result ? 0 : ENOMEM;
}

// The first object is the executable.
static int find_code(struct dl_phdr_info *object, size_t size, void *unused) {
  load_address = object->dlpi_addr;
  for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
    code_start = load_address + segment->p_vaddr;
    code_end = code_start + segment->p_memsz;
  }
  return 1;
}

__attribute__((constructor)) static void start(void) {
  int file = open(getenv("ALLOCATION_RECORD"), O_RDWR | O_CREAT, 0600);
  if (file < 0 || ftruncate(file, sizeof *record)) abort();
  record = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (record == MAP_FAILED) abort();
  close(file);
  dl_iterate_phdr(find_code, NULL);
}
