#include "analysis/backtrack/bd-critical-path-functions.h"

#include "analysis/backtrack/bd-critical-path-text.h"
#include "base/bd-id-map.h"
#include "profile/bd-handler-log.h"
#include "profile/bd-own-code.h"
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
  gboolean skips_kernel;
  gboolean skips_to_own; /* a row's innermost function is the first that says what it is for */
  guint32 n_rows;        /* counted so far, in all series */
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

/* A function that is named for waiting says less than its caller. Returns @leaf if all do. */
static BdStackIndex
skip_to_own (const BdProfile *profile, BdStackIndex leaf)
{
  for (BdStackIndex stack = leaf; stack != BD_NONE; stack = profile->stack_parents[stack])
    {
      BdFunctionIndex function = bd_profile_get_stack_function (profile, stack);
      const char *name = bd_profile_get_function_name (profile, function);

      if (bd_function_is_own (profile, function) &&
          g_ascii_strncasecmp (name, "wait", strlen ("wait")) != 0)
        return stack;
    }

  return leaf;
}

static void
count_row (Counter *counter, const BdSeriesCursor *cursor, BdFunctionFlags required)
{
  const BdProfile *profile = counter->profile;
  BdStackIndex leaf =
      counter->skips_kernel ? bd_stack_skip_kernel (profile, cursor->stack) : cursor->stack;
  guint32 row = counter->n_rows++;
  gboolean is_innermost = TRUE;

  if (counter->skips_to_own)
    leaf = skip_to_own (profile, leaf);

  for (BdStackIndex stack = leaf; stack != BD_NONE; stack = profile->stack_parents[stack])
    {
      BdFunctionIndex function = bd_profile_get_stack_function (profile, stack);
      Tally *tally;

      if ((profile->functions[function].flags & required) != required ||
          (tally = ensure_tally (counter, function)) == NULL)
        continue;

      tally->self += is_innermost ? cursor->weight : 0;
      tally->total += tally->last_row != row ? cursor->weight : 0;
      tally->last_row = row;
      is_innermost = FALSE;
    }
}

static void
count_series (Counter *counter, const BdSeries *series, BdRange range, BdFunctionFlags required)
{
  if (series == NULL || series->times_ns == NULL)
    return;

  BdSeriesCursor cursor = bd_series_cursor (series, range, TRUE);

  while (bd_series_cursor_next (&cursor))
    if (cursor.weight != 0)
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

static void
count_range (Counter *counter, const BdTrack *thread, BdRange range)
{
  const BdProfile *profile = counter->profile;
  const BdSeries *samples = bd_series_find (profile, thread, BD_METRIC_SAMPLES);
  const BdSeries *time = bd_series_find (profile, thread, BD_METRIC_TIME);
  const BdSeries *off_cpu = bd_series_find (profile, thread, BD_METRIC_OFF_CPU);

  /* Among a scheduler's events, the samples may be of switches, and then there is no `time`. */
  if (bd_series_find (profile, thread, BD_METRIC_WALL) != NULL || off_cpu != NULL)
    {
      counter->skips_kernel = TRUE;
      count_series (counter, time, range, 0);
      count_series (counter, off_cpu, range, 0);
      return;
    }

  count_series (counter, samples, range, BD_FUNCTION_JS);
  if (counter->tallies.len == 0)
    count_series (counter, samples == NULL && thread->n_spans > 0 ? time : samples, range, 0);
}

static BdCriticalPathFunctions
rank_functions (const BdProfile *profile, BdTrackIndex track, BdRange range, gboolean skips_to_own)
{
  Counter counter = { .profile = profile, .skips_to_own = skips_to_own };
  BdCriticalPathFunctions functions = { .len = 0 };

  count_range (&counter, &profile->tracks[track], range);
  g_qsort_with_data (counter.tallies.items, (int) counter.tallies.len, sizeof (Tally),
                     compare_tallies, NULL);
  for (guint32 i = 0; i < MIN (counter.tallies.len, BD_MAX_PATH_FUNCTIONS); i++)
    functions.items[functions.len++] = counter.tallies.items[i].function;

  bd_column_clear (&counter.tallies);
  bd_id_map_clear (&counter.places);
  bd_allocator_clear (&counter.allocator);
  return functions;
}

BdCriticalPathFunctions
bd_critical_path_functions_for_range (const BdProfile *profile, BdTrackIndex track, BdRange range)
{
  return rank_functions (profile, track, range, FALSE);
}

/* Adds the script that the browser says ran at the end of @range, if no sample has found it. */
static BdCriticalPathFunctions
find_functions_of_run (const BdProfile *profile, BdTrackIndex track, BdRange range)
{
  BdCriticalPathFunctions functions = bd_critical_path_functions_for_range (profile, track, range);
  BdFunctionIndex handler = bd_handler_log_find (profile, track, range);

  if (handler == BD_NONE)
    return functions;

  /* Events and samples spell some names differently, so positions are compared. */
  const BdFunction *named = &profile->functions[handler];

  for (guint32 i = 0; i < functions.len; i++)
    {
      const BdFunction *sampled = &profile->functions[functions.items[i]];

      if (sampled->file == named->file && sampled->line == named->line &&
          sampled->column == named->column)
        return functions;
    }

  /* Where no script was sampled at all, it says more than what was. */
  guint32 place = functions.len > 0 && profile->functions[functions.items[0]].flags & BD_FUNCTION_JS
                      ? MIN (functions.len, BD_MAX_PATH_FUNCTIONS - 1)
                      : 0;

  functions.len = MIN (functions.len + 1, BD_MAX_PATH_FUNCTIONS);
  memmove (&functions.items[place + 1], &functions.items[place],
           (functions.len - 1 - place) * sizeof *functions.items);
  functions.items[place] = handler;
  return functions;
}

BdCriticalPathFunctions
bd_critical_path_functions_for_segment (const BdProfile *profile,
                                        const BdCausalGraph *graph,
                                        const BdSegment *segment)
{
  BdCriticalPathFunctions functions = { .len = 0 };

  if (segment->kind == BD_SEGMENT_RUN)
    return find_functions_of_run (profile, segment->track,
                                  (BdRange){ segment->start_ns, segment->end_ns });

  for (BdStackIndex stack = bd_stack_skip_kernel (profile, segment->stack);
       stack < profile->n_stacks && functions.len < BD_MAX_PATH_FUNCTIONS;
       stack = profile->stack_parents[stack])
    functions.items[functions.len++] = bd_profile_get_stack_function (profile, stack);

  return functions;
}

BdCriticalPathFunctions
bd_critical_path_functions_keep_own (const BdProfile *profile, BdCriticalPathFunctions all)
{
  BdCriticalPathFunctions own = { .len = 0 };

  for (guint32 i = 0; i < all.len; i++)
    if (bd_function_is_own (profile, all.items[i]))
      own.items[own.len++] = all.items[i];

  return own;
}

const char *
bd_critical_path_name_work (const BdProfile *profile, BdTrackIndex track, BdRange range)
{
  BdCriticalPathFunctions functions = rank_functions (profile, track, range, TRUE);

  return functions.len > 0 ? bd_profile_get_function_name (profile, functions.items[0]) : NULL;
}

const char *
bd_blocker_get_title (const BdBlocker *self, const BdProfile *profile, const BdCausalGraph *graph)
{
  const char *title = bd_task_get_title (graph, self->task);
  const char *thread = bd_profile_get_string (profile, profile->tracks[self->track].name);
  const char *work = g_str_equal (title, thread)
                         ? bd_critical_path_name_work (profile, self->track, self->range)
                         : NULL;

  return work != NULL ? work : title;
}
