#pragma once

#include "formats/firefox/bd-firefox-pace.h"
#include "formats/firefox/bd-firefox-stacks.h"

/* The second half of reading a Firefox profile, which turns the document's columns into the
 * model's.
 */

/* Resolves a document's indexes and moves its columns into its builder. Faults go to @input. If
 * that was cut short, threads that lack a part are left out.
 */
void bd_firefox_convert (BdFirefoxDocument *document, BdInput *input);

/* What the parts of the conversion share. */
typedef struct
{
  BdBuilder *builder;
  BdAllocator *allocator;
  BdInput *input;
  gboolean is_cut_short;
  gboolean is_raw;
  gboolean has_cpu;            /* some sample used some */
  gboolean has_js_allocations; /* in any thread */

  /* Of the process at hand. */
  const BdFirefoxProcess *process;
  const BdFirefoxMeta *meta;
  guint32 process_number; /* from 1, for a file without process ids */
  BdFirefoxPace pace;
  gint64 shift_ns;

  /* Of the thread at hand. */
  BdFirefoxStacks *stacks;

  /* For warnings. */
  unsigned long long n_dangling_stacks;
  unsigned long long n_untimed_rows;
  unsigned long long n_unmatched_frees;
} BdFirefoxConversion;

/* The thread has its track. */
void bd_firefox_convert_samples (BdFirefoxConversion *self, BdFirefoxThread *thread);
void bd_firefox_convert_allocations (BdFirefoxConversion *self, BdFirefoxThread *thread);
void bd_firefox_convert_markers (BdFirefoxConversion *self, BdFirefoxThread *thread);

void bd_firefox_convert_counter (BdFirefoxConversion *self,
                                 const BdFirefoxCounter *counter,
                                 BdTrackIndex track);
void bd_firefox_convert_marker_schemas (BdFirefoxConversion *self);

/* Firefox takes the stack of a marker or allocation from inside the profiler, so all such stacks
 * end in the same native frame. Removes that frame, if they do. The stacks lie @stride bytes apart.
 */
void bd_firefox_drop_capture_frame (BdBuilder *builder,
                                    BdStackIndex *stacks,
                                    gsize stride,
                                    guint32 n_stacks);

/* Hands a column's memory over to an empty one of the same item type. */
#define bd_firefox_move_column(to, from)                                                           \
  G_STMT_START                                                                                     \
  {                                                                                                \
    (to)->items = g_steal_pointer (&(from)->items);                                                \
    (to)->len = (from)->len;                                                                       \
    (to)->capacity = (from)->capacity;                                                             \
    (from)->len = (from)->capacity = 0;                                                            \
  }                                                                                                \
  G_STMT_END
