#include "base/bd-malloc-tuning.h"

#include <sys/mman.h>

#if defined(__GLIBC__) && defined(MADV_POPULATE_WRITE) && !defined(__SANITIZE_ADDRESS__) &&        \
    !defined(__SANITIZE_THREAD__)

#include <malloc.h>
#include <unistd.h>

#include "base/bd-parallel.h"

#define MIB (1 << 20)
#define HUGE_PAGE_BYTES (2 * MIB)

/* A larger block has a mapping of its own, which grows without being copied. */
#define OWN_MAPPING_BYTES (4 * MIB)

#define SMALL_HEAP_BYTES (8 * MIB)
#define CLEARED_BYTES (4 * MIB)

/* How far the heap is known to have huge pages; 0 unless it was tuned. */
static _Atomic guintptr advised_end;
static guintptr heap_start;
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

static inline guintptr
get_next_page (guintptr address)
{
  return (address / HUGE_PAGE_BYTES + 1) * HUGE_PAGE_BYTES;
}

/* Keeps the pages after the highest block cleared. A small profile never gets this far. */
static void
clear_ahead (guintptr block_end)
{
  static _Atomic guintptr cleared_end;

  if (clearer == NULL || block_end > advised_end || block_end < heap_start + SMALL_HEAP_BYTES)
    return;

  guintptr first = get_next_page (block_end);
  guintptr end = MIN (first + CLEARED_BYTES, advised_end);

  for (guintptr page = MAX (first, cleared_end); page + HUGE_PAGE_BYTES <= end;
       page += HUGE_PAGE_BYTES)
    {
      cleared_end = page + HUGE_PAGE_BYTES;
      g_thread_pool_push (clearer, (gpointer) page, NULL);
    }
}

void
bd_malloc_tune_for_batch (void)
{
  mallopt (M_ARENA_MAX, 1);
  mallopt (M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
  mallopt (M_TOP_PAD, 20 * MIB);
  mallopt (M_TRIM_THRESHOLD, 256 * MIB);
  advised_end = heap_start = (guintptr) sbrk (0);
  if (bd_parallel_get_n_threads () > 1)
    clearer = g_thread_pool_new (clear_page, NULL, 1, FALSE, NULL);
}

void
bd_malloc_expect_use (gpointer block, gsize size)
{
  guintptr start = advised_end;

  /* All of the mapping, since one that the advice has split can no longer be moved. */
  if (size >= OWN_MAPPING_BYTES)
    advise ((guintptr) block, (guintptr) block + malloc_usable_size (block));

  if (start != 0 && (guintptr) sbrk (0) > start)
    {
      advised_end = (guintptr) sbrk (0);
      advise (start, advised_end);
    }

  clear_ahead ((guintptr) block + size);
}

void
bd_malloc_report_filled (gconstpointer start, gconstpointer end, gconstpointer block_end)
{
  guintptr page = get_next_page ((guintptr) end);

  if (page != get_next_page ((guintptr) start) && clearer != NULL &&
      page + HUGE_PAGE_BYTES <= (guintptr) block_end)
    g_thread_pool_push (clearer, (gpointer) page, NULL);
}

#else

void
bd_malloc_tune_for_batch (void)
{
}

void
bd_malloc_expect_use (gpointer block, gsize size)
{
}

void
bd_malloc_report_filled (gconstpointer start, gconstpointer end, gconstpointer block_end)
{
}

#endif
