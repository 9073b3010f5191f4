#include "config.h"

#include "report/wording/bd-gc-text.h"

#include <glib/gi18n.h>

#include "profile/bd-format.h"

const char *
bd_wording_gc_kind (BdGcKind kind)
{
  return kind == BD_GC_MAJOR ? C_ ("garbage collection", "Major")
                             : C_ ("garbage collection", "Minor");
}

const char *
bd_wording_gc_cause (BdGcCause cause)
{
  static const char *const sentences[] = {
    [BD_CAUSE_UNKNOWN] = N_ ("The file gives no reason that Backdraft knows."),
    [BD_CAUSE_NURSERY_FULL] = N_ ("New objects filled the space for young objects."),
    [BD_CAUSE_HEAP_LIMIT] = N_ ("Allocation made the heap reach its limit."),
    [BD_CAUSE_EXTERNAL_MEMORY] =
        N_ ("Memory outside the heap, such as array buffers, reached its limit."),
    [BD_CAUSE_LAST_RESORT] = N_ ("An allocation failed because memory had run out."),
    [BD_CAUSE_WRITE_BARRIER] = N_ ("Too many young objects were stored into old ones."),
    [BD_CAUSE_OTHER_GC] = N_ ("It prepared or followed up on another collection."),
    [BD_CAUSE_REQUESTED] = N_ ("The program or its host asked for it."),
    [BD_CAUSE_SCHEDULED] = N_ ("The engine scheduled it, by a timer or for a quiet moment."),
    [BD_CAUSE_PAGE_CHANGE] = N_ ("A page was loaded, hidden or closed."),
    [BD_CAUSE_SYSTEM_MEMORY] = N_ ("The system was short of memory."),
    [BD_CAUSE_TOOL] = N_ ("A debugger or profiler asked for it."),
    [BD_CAUSE_SHUTDOWN] = N_ ("The engine or a worker was shutting down."),
    [BD_CAUSE_HOUSEKEEPING] = N_ ("The engine needed it for its own upkeep."),
    [BD_CAUSE_NOTHING_TO_DO] = N_ ("There were no young objects to collect."),
    [BD_CAUSE_UNRECORDED_START] = N_ ("It ends a cycle whose start and cause were not recorded."),
  };

  return _ (sentences[cause]);
}

const char *
bd_wording_gc_remark (const BdGc *gc)
{
  if (gc->status == BD_GC_ABORTED)
    return C_ ("garbage collection", "Aborted");
  if (gc->status == BD_GC_UNFINISHED)
    return C_ ("garbage collection", "Unfinished");

  return gc->is_nonincremental ? C_ ("garbage collection", "Non-incremental") : "";
}

const char *
bd_wording_gc_reason (const BdGc *gc)
{
  return *gc->start_reason != '\0' ? gc->start_reason : gc->reason;
}

char *
bd_wording_gc_heap (const BdGc *gc)
{
  if (gc->heap_before_bytes == BD_BYTES_UNKNOWN || gc->heap_after_bytes == BD_BYTES_UNKNOWN)
    return g_strdup ("");

  g_autofree char *before = bd_format_value (gc->heap_before_bytes, BD_UNIT_BYTES);
  g_autofree char *after = bd_format_value (gc->heap_after_bytes, BD_UNIT_BYTES);

  /* Translators: the size of the heap before and after a garbage collection. */
  return g_strdup_printf (C_ ("heap sizes", "%s → %s"), before, after);
}

G_GNUC_PRINTF (2, 3)
static void
add_sentence (GString *text, const char *format, ...)
{
  va_list arguments;

  if (text->len > 0)
    g_string_append_c (text, ' ');

  va_start (arguments, format);
  g_string_append_vprintf (text, format, arguments);
  va_end (arguments);
}

char *
bd_describe_gcs (const BdGcSummary *summary, const BdGcList *gcs, const BdProfile *profile)
{
  if (summary->worst == BD_NONE)
    return g_strdup (_ ("No garbage collections."));

  const BdGc *worst = &gcs->rows[summary->worst];
  guint n_major = summary->n_gcs[BD_GC_MAJOR];
  guint n_all = n_major + summary->n_gcs[BD_GC_MINOR];
  g_autofree char *pause = bd_format_duration (summary->pause_ns);
  g_autofree char *share = bd_format_share (summary->pause_ns, summary->recorded_ns);
  g_autofree char *duration = bd_format_duration (summary->recorded_ns);
  g_autofree char *longest = bd_format_duration ((double) worst->longest_slice_ns);
  g_autofree char *time =
      bd_format_duration ((double) (worst->range.start_ns - profile->range.start_ns));
  g_autofree char *marking = bd_format_duration (summary->early_ns);
  GString *text = g_string_new (NULL);

  add_sentence (text,
                ngettext ("%'u collection (%'u major) paused for %s.",
                          "%'u collections (%'u major) paused for %s.", n_all),
                n_all, n_major, pause);
  if (worst->heap_is_shared && summary->n_tracks == 1)
    /* Translators: as in "That is 4.2% of the 4.50 s recorded, on all threads at once." */
    add_sentence (text, _ ("That is %s of the %s recorded, on all threads at once."), share,
                  duration);
  else
    add_sentence (text,
                  /* Translators: as in "That is 4.2% of the 4.50 s recorded on 3 threads." */
                  ngettext ("That is %s of the %s recorded on %u thread.",
                            "That is %s of the %s recorded on %u threads.", summary->n_tracks),
                  share, duration, summary->n_tracks);
  add_sentence (text, _ ("The worst pause is %s, in the collection at %s."), longest, time);
  if (summary->early_ns > 0)
    add_sentence (text, _ ("Incremental marking took another %s."), marking);

  return g_string_free (text, FALSE);
}

char *
bd_describe_pause_blame (const BdPauseBlame *blame)
{
  double total_ns = blame->attributed_ns + bd_pause_blame_get_unattributed (blame);
  g_autofree char *total = bd_format_duration (total_ns);
  g_autofree char *attributed = bd_format_duration (blame->attributed_ns);
  g_autofree char *untriggered = bd_format_duration (blame->untriggered_ns);
  g_autofree char *unsampled = bd_format_duration (blame->unsampled_ns);
  g_autofree char *filtered = bd_format_duration (blame->filtered_ns);
  g_autofree char *during = bd_format_value (blame->bytes_during_cycles, BD_UNIT_BYTES);
  g_autofree char *during_share = bd_format_share (blame->bytes_during_cycles, blame->bytes);
  g_autofree char *outside = bd_format_value (blame->bytes_in_no_window, BD_UNIT_BYTES);
  g_autofree char *outside_share = bd_format_share (blame->bytes_in_no_window, blame->bytes);
  GString *text = g_string_new (NULL);

  add_sentence (text,
                blame->is_inferred
                    ? _ ("%s of the %s of pause goes to the stacks that called the collector.")
                    : _ ("%s of the %s of pause is shared out by the bytes in each window."),
                attributed, total);
  if (blame->untriggered_ns > 0)
    add_sentence (text, _ ("%s had other causes than allocation."), untriggered);
  if (blame->unsampled_ns > 0)
    add_sentence (text, _ ("For %s, no stack tells who allocated."), unsampled);
  if (blame->filtered_ns > 0)
    add_sentence (text, _ ("%s comes from stacks that are filtered out."), filtered);
  if (blame->bytes_during_cycles > 0)
    add_sentence (text, _ ("%s (%s) was allocated during major cycles, and is in no major window."),
                  during, during_share);
  if (blame->bytes_in_no_window > 0)
    add_sentence (text, _ ("%s (%s) is in no window at all."), outside, outside_share);

  return g_string_free (text, FALSE);
}

char *
bd_describe_estimate (double sampled_bytes, double factor)
{
  g_autofree char *sampled = bd_format_value (sampled_bytes, BD_UNIT_BYTES);
  g_autofree char *estimate = bd_format_value (sampled_bytes * factor, BD_UNIT_BYTES);

  return g_strdup_printf (_ ("The %s that were sampled stand for about %s."), sampled, estimate);
}
