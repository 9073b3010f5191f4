#include "profile/bd-heap.h"

#include <sys/mman.h>

#if defined(__GLIBC__) && defined(MADV_POPULATE_WRITE) && !defined(__SANITIZE_ADDRESS__)

#include <malloc.h>
#include <unistd.h>

#include "profile/bd-parallel.h"

#define MIB (1 << 20)
#define HUGE_PAGE_BYTES (2 * MIB)

/* A larger block has a mapping of its own, which grows without being copied. */
#define OWN_MAPPING_BYTES (4 * MIB)

/* How far the heap is known to have huge pages; 0 unless it was tuned. */
static _Atomic guintptr advised_end;
static GThreadPool *clearer;

static void
advise (guintptr start, guintptr end)
{
  start &= ~((guintptr) getpagesize () - 1);
  madvise ((gpointer) start, end - start, MADV_HUGEPAGE);
}

/* Clearing a new page is the kernel's work, and another processor can do it before it is needed. */
static void
clear_page (gpointer page, gpointer unused)
{
  madvise (page, HUGE_PAGE_BYTES, MADV_POPULATE_WRITE);
}

static void
clear_ahead (guintptr start, guintptr end)
{
  static _Atomic guint n_growths;

  /* A small profile never gets this far, and stays small. */
  if (clearer == NULL || ++n_growths < 2)
    return;

  for (guintptr page = (start / HUGE_PAGE_BYTES + 1) * HUGE_PAGE_BYTES;
       page + HUGE_PAGE_BYTES <= end; page += HUGE_PAGE_BYTES)
    g_thread_pool_push (clearer, (gpointer) page, NULL);
}

void
bd_heap_tune_for_batch (void)
{
  mallopt (M_ARENA_MAX, 1);
  mallopt (M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
  mallopt (M_TOP_PAD, 10 * MIB);
  mallopt (M_TRIM_THRESHOLD, 256 * MIB);
  advised_end = (guintptr) sbrk (0);
  if (bd_parallel_get_n_threads () > 1)
    clearer = g_thread_pool_new (clear_page, NULL, 1, FALSE, NULL);
}

void
bd_heap_expect_use (gpointer block, gsize size)
{
  guintptr start = advised_end;

  /* All of the mapping, since one that the advice has split can no longer be moved. */
  if (size >= OWN_MAPPING_BYTES)
    advise ((guintptr) block, (guintptr) block + malloc_usable_size (block));

  if (start != 0 && (guintptr) sbrk (0) > start)
    {
      advised_end = (guintptr) sbrk (0);
      advise (start, advised_end);
      clear_ahead (start, advised_end);
    }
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
