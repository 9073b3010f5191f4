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
bd_wording_gc_remark (const BdGc *collection)
{
  if (collection->status == BD_GC_ABORTED)
    return C_ ("garbage collection", "Aborted");
  if (collection->status == BD_GC_UNFINISHED)
    return C_ ("garbage collection", "Unfinished");

  return collection->is_nonincremental ? C_ ("garbage collection", "Non-incremental") : "";
}

const char *
bd_wording_gc_reason (const BdGc *collection)
{
  return *collection->start_reason != '\0' ? collection->start_reason : collection->reason;
}

char *
bd_wording_gc_heap (const BdGc *collection)
{
  if (collection->heap_before_bytes == BD_BYTES_UNKNOWN ||
      collection->heap_after_bytes == BD_BYTES_UNKNOWN)
    return g_strdup ("");

  g_autofree char *before = bd_format_value (collection->heap_before_bytes, BD_UNIT_BYTES);
  g_autofree char *after = bd_format_value (collection->heap_after_bytes, BD_UNIT_BYTES);

  /* Translators: the size of the heap before and after a garbage collection. */
  return g_strdup_printf (C_ ("heap sizes", "%s → %s"), before, after);
}
