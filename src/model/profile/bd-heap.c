#include "profile/bd-heap.h"

#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__)

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#define MIB (1 << 20)

/* A larger block has a mapping of its own, which grows without being copied. */
#define OWN_MAPPING_BYTES (4 * MIB)

/* How far the heap is known to have huge pages; 0 unless it was tuned. */
static _Atomic guintptr advised_end;

static void
advise (guintptr start, guintptr end)
{
  start &= ~((guintptr) getpagesize () - 1);
  madvise ((gpointer) start, end - start, MADV_HUGEPAGE);
}

void
bd_heap_tune_for_batch (void)
{
  mallopt (M_ARENA_MAX, 1);
  mallopt (M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
  mallopt (M_TOP_PAD, 32 * MIB);
  mallopt (M_TRIM_THRESHOLD, 256 * MIB);
  advised_end = (guintptr) sbrk (0);
}

void
bd_heap_expect_use (gpointer block, gsize size)
{
  guintptr start = advised_end;

  /* All of the mapping, since one that the advice has split can no longer be moved. */
  if (size >= OWN_MAPPING_BYTES)
    advise ((guintptr) block, (guintptr) block + malloc_usable_size (block));

  if (start != 0 && (guintptr) sbrk (0) > start)
    advise (start, advised_end = (guintptr) sbrk (0));
}

#else

void
bd_heap_tune_for_batch (void)
{
}

void
bd_heap_expect_use (gpointer block, gsize size)
{
}

#endif
