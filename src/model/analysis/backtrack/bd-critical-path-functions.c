#include "analysis/backtrack/bd-critical-path-functions.h"

#include "base/bd-id-map.h"
#include "profile/bd-series-cursor.h"
#include "profile/bd-series-lookup.h"

typedef struct
{
  double self;
  double total;
  BdFunctionIndex function;
  guint32 last_row; /* that counted towards the total, so that recursion counts once */
} Tally;

typedef struct
{
  const BdProfile *profile;
  BdAllocator allocator;
  BdIdMap places;
  BD_COLUMN (Tally) tallies;
} Counter;

static Tally *
ensure_tally (Counter *counter, BdFunctionIndex function)
{
  guint32 place = bd_id_map_get (&counter->places, 0, function);

  if (place == BD_NONE)
    {
      place = counter->tallies.len;
      bd_id_map_set (&counter->places, &counter->allocator, 0, function, place);
      bd_column_append (&counter->allocator, &counter->tallies, (Tally){ 0, 0, function, BD_NONE });
    }

  return place < counter->tallies.len ? &counter->tallies.items[place] : NULL;
}

static void
count_row (Counter *counter, const BdSeriesCursor *cursor, BdFunctionFlags required)
{
  const BdProfile *profile = counter->profile;
  gboolean is_innermost = TRUE;

  for (BdStackIndex stack = cursor->stack; stack != BD_NONE; stack = profile->stack_parents[stack])
    {
      BdFunctionIndex function = bd_profile_get_stack_function (profile, stack);
      Tally *tally;

      if ((profile->functions[function].flags & required) != required ||
          (tally = ensure_tally (counter, function)) == NULL)
        continue;

      tally->self += is_innermost ? cursor->weight : 0;
      tally->total += tally->last_row != cursor->row ? cursor->weight : 0;
      tally->last_row = cursor->row;
      is_innermost = FALSE;
    }
}

static void
count_series (Counter *counter, const BdSeries *series, BdRange range, BdFunctionFlags required)
{
  if (series == NULL || series->times_ns == NULL || counter->tallies.len > 0)
    return;

  BdSeriesCursor cursor = bd_series_cursor (series, range, TRUE);

  while (bd_series_cursor_next (&cursor))
    count_row (counter, &cursor, required);
}

/* The sort is stable and callees are met first, so among equals the inner function comes first. */
static int
compare_tallies (gconstpointer a, gconstpointer b, gpointer data)
{
  const Tally *first = a;
  const Tally *second = b;
  double excess =
      first->self != second->self ? first->self - second->self : first->total - second->total;

  return (excess < 0) - (excess > 0);
}

BdCriticalPathFunctions
bd_critical_path_functions_for_range (const BdProfile *profile, BdTrackIndex track, BdRange range)
{
  const BdTrack *thread = &profile->tracks[track];
  const BdSeries *samples = bd_series_find (profile, thread, BD_METRIC_SAMPLES);
  Counter counter = { .profile = profile };
  BdCriticalPathFunctions functions = { .len = 0 };

  count_series (&counter, samples, range, BD_FUNCTION_JS);
  count_series (&counter, samples, range, 0);
  if (samples == NULL && thread->n_spans > 0)
    count_series (&counter, bd_series_find (profile, thread, BD_METRIC_TIME), range, 0);

  g_qsort_with_data (counter.tallies.items, (int) counter.tallies.len, sizeof (Tally),
                     compare_tallies, NULL);
  for (guint32 i = 0; i < MIN (counter.tallies.len, BD_MAX_PATH_FUNCTIONS); i++)
    functions.items[functions.len++] = counter.tallies.items[i].function;

  bd_column_clear (&counter.tallies);
  bd_id_map_clear (&counter.places);
  bd_allocator_clear (&counter.allocator);
  return functions;
}

/* Every wait ends in the same functions of the scheduler, and they would crowd out the program's.
 * A stack that lies wholly in the kernel stays whole.
 */
static BdStackIndex
skip_kernel (const BdProfile *profile, BdStackIndex leaf)
{
  for (BdStackIndex stack = leaf; stack < profile->n_stacks; stack = profile->stack_parents[stack])
    if (profile->categories[profile->stack_categories[stack]].role != BD_ROLE_KERNEL)
      return stack;

  return leaf;
}

BdCriticalPathFunctions
bd_critical_path_functions_for_segment (const BdProfile *profile,
                                        const BdCausalGraph *graph,
                                        const BdSegment *segment)
{
  BdCriticalPathFunctions functions = { .len = 0 };

  if (segment->kind == BD_SEGMENT_RUN)
    return bd_critical_path_functions_for_range (profile, segment->track,
                                                 (BdRange){ segment->start_ns, segment->end_ns });

  if (segment->wait == BD_NONE)
    return functions;

  for (BdStackIndex stack = skip_kernel (profile, graph->waits[segment->wait].stack);
       stack < profile->n_stacks && functions.len < BD_MAX_PATH_FUNCTIONS;
       stack = profile->stack_parents[stack])
    functions.items[functions.len++] = bd_profile_get_stack_function (profile, stack);

  return functions;
}
