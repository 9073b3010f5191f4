#include "config.h"

#include "analysis/events/bd-jank.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/query/bd-row-filter.h"
#include "profile/bd-series-cursor.h"
#include "profile/bd-series-lookup.h"

static const struct
{
  const char *label;
  BdRole role;
} works[BD_N_WORKS] = {
  /* Translators: this and the next four are kinds of work in a browser. */
  { N_ ("Script"), BD_ROLE_SCRIPT }, { N_ ("Layout"), BD_ROLE_LAYOUT },
  { N_ ("GC"), BD_ROLE_GC },         { N_ ("Graphics"), BD_ROLE_GRAPHICS },
  { N_ ("Other"), BD_ROLE_OTHER },
};

const char *
bd_work_get_label (BdWork work)
{
  return _ (works[work].label);
}

BdRole
bd_work_get_role (BdWork work)
{
  return works[work].role;
}

char *
bd_jank_format_title (const BdJank *self)
{
  if (self->kind == BD_JANK_DROPPED_FRAMES)
    return g_strdup_printf (ngettext ("%'u dropped frame", "%'u dropped frames", self->n_frames),
                            self->n_frames);

  return g_strdup (self->kind == BD_JANK_LONG_TASK ? _ ("Long task") : _ ("Input delay"));
}

gboolean
bd_janks_select (const BdJanks *self, const BdQuery *query, BdIndexColumn *rows, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };

  for (guint32 i = 0; i < self->rows.len; i++)
    if (bd_query_has_track (query, self->rows.items[i].track) &&
        bd_stretch_touches (self->rows.items[i].range, query->range))
      bd_column_append (&allocator, rows, i);

  return bd_allocator_check (&allocator, error);
}

/* The counter climbs while an event would wait and falls when it would be served, so each peak
 * ends a wait that began that long before.
 */
static void
add_input_delays (BdJanks *self, const BdProfile *profile, const BdCounter *counter)
{
  for (guint32 i = 0; i < counter->n_points; i++)
    {
      double value = counter->values[i];
      gboolean is_peak = (i == 0 || counter->values[i - 1] < value) &&
                         (i + 1 == counter->n_points || counter->values[i + 1] < value);

      if (!is_peak || !(value > BD_JANK_THRESHOLD_NS && value < 0x1p61))
        continue;

      gint64 delay_ns = llround (value);
      gint64 end_ns = counter->times_ns[i];
      BdRange range = { MAX (end_ns - delay_ns, profile->range.start_ns), end_ns };
      BdJank jank = { range, counter->track, BD_JANK_INPUT_DELAY, delay_ns };

      while (bd_jank_column_absorb_last (&self->rows, &jank, 0))
        continue;
      bd_column_append (&self->allocator, &self->rows, jank);
    }
}

static BdWork
get_work (const BdProfile *profile, BdStackIndex stack)
{
  BdRole role = profile->categories[profile->stack_categories[stack]].role;
  BdWork work = 0;

  while (work < BD_WORK_OTHER && works[work].role != role)
    work++;

  return work;
}

static void
split_by_work (BdJank *self, const BdProfile *profile)
{
  const BdTrack *track = &profile->tracks[self->track];
  const BdSeries *time = bd_series_find_timed (profile, track, BD_METRIC_TIME);
  BdSeriesCursor cursor = bd_series_cursor (
      time != NULL ? time : bd_series_find_timed (profile, track, BD_METRIC_SAMPLE_TIME),
      self->range, FALSE);
  gint64 length_ns = self->range.end_ns - self->range.start_ns;
  double sums[BD_N_WORKS] = { 0 };
  double total = 0;

  while (bd_series_cursor_next (&cursor))
    {
      sums[get_work (profile, cursor.stack)] += fmax (cursor.weight, 0);
      total += fmax (cursor.weight, 0);
    }

  /* A sampler falls behind under load, so samples give only the shares. */
  self->is_sampled = total > 0 && track->n_spans == 0;
  double scale = self->is_sampled ? (double) length_ns / total : 1;

  for (BdWork work = 0; work < BD_WORK_OTHER; work++)
    {
      self->work_ns[work] = MIN (llround (fmin (sums[work] * scale, 0x1p62)), length_ns);
      length_ns -= self->work_ns[work];
    }
  self->work_ns[BD_WORK_OTHER] = length_ns;
  self->hottest = BD_NONE;
}

static int
compare_worst_first (const void *first, const void *second, gpointer data)
{
  const BdJank *a = first;
  const BdJank *b = second;

  if (a->delay_ns != b->delay_ns)
    return a->delay_ns > b->delay_ns ? -1 : 1;
  if (a->range.start_ns != b->range.start_ns)
    return a->range.start_ns < b->range.start_ns ? -1 : 1;
  if (a->track != b->track)
    return a->track < b->track ? -1 : 1;

  return (int) a->kind - (int) b->kind;
}

void
bd_janks_free (BdJanks *self)
{
  bd_column_clear (&self->rows);
  bd_allocator_clear (&self->allocator);
  g_free (self);
}

static gpointer
derive_janks (const BdProfile *profile, GError **error)
{
  const BdJankLog *log = bd_profile_get_side_tables (profile, &bd_jank_log_type, error);

  if (log == NULL)
    return NULL;

  BdJanks *self = g_new0 (BdJanks, 1);

  bd_column_extend (&self->allocator, &self->rows, log->rows.items, log->rows.len);

  /* Other threads have event queues too, but no input waits in them. */
  for (guint32 i = 0; i < profile->n_counters; i++)
    {
      const BdCounter *counter = &profile->counters[i];

      if (counter->kind == BD_COUNTER_INPUT_DELAY && counter->track != BD_NONE &&
          profile->tracks[counter->track].is_main)
        add_input_delays (self, profile, counter);
    }

  for (guint32 i = 0; i < self->rows.len; i++)
    split_by_work (&self->rows.items[i], profile);
  g_qsort_with_data (self->rows.items, (int) self->rows.len, sizeof (BdJank), compare_worst_first,
                     NULL);

  if (!bd_allocator_check (&self->allocator, error))
    g_clear_pointer (&self, bd_janks_free);

  return self;
}

const BdJanks *
bd_janks_get (const BdProfile *profile, GError **error)
{
  static const BdDerivation derivation = { derive_janks, (GDestroyNotify) bd_janks_free };

  return bd_profile_get_derived (profile, &derivation, error);
}

/* Finds the function that a stretch was mostly in, on the stacks as a query shows them. */
typedef struct
{
  const BdProfile *profile;
  BdCallPathTable *paths;
  BdRowFilter *filter;
  double *sums; /* a zero for each function, between calls */
  BdAllocator *allocator;
} Blamer;

static void
blamer_clear (Blamer *self)
{
  g_clear_pointer (&self->paths, bd_call_path_table_unref);
  g_clear_pointer (&self->filter, bd_row_filter_free);
  g_free (self->sums);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Blamer, blamer_clear)

static gboolean
blamer_prepare (Blamer *self, const BdQuery *query, GError **error)
{
  g_autoptr (BdQuery) busy = bd_query_copy (query);

  busy->hide_idle = TRUE;
  self->paths = bd_call_path_table_new (self->profile, busy, error);
  self->filter = self->paths != NULL ? bd_row_filter_new (self->profile, busy, error) : NULL;
  self->sums = bd_allocator_new0 (self->allocator, double, self->profile->n_functions);
  return self->filter != NULL && bd_allocator_check (self->allocator, error);
}

/* The innermost script of the stack, or else its innermost function that has a name. */
static BdFunctionIndex
get_culprit (const Blamer *self, BdStackIndex stack)
{
  BdFunctionIndex named = BD_NONE;

  for (BdCallPathIndex path = self->paths->stack_paths[stack]; path != BD_NONE;
       path = bd_call_path_table_get_parent (self->paths, path))
    {
      BdFunctionIndex function = bd_call_path_table_get_function (self->paths, path);
      BdFunctionFlags flags = self->profile->functions[function].flags;

      if (flags & BD_FUNCTION_JS)
        return function;
      if (named == BD_NONE && !(flags & BD_FUNCTION_UNRESOLVED))
        named = function;
    }

  return named;
}

/* Sets @has_rows if the query leaves any in the stretch. */
static BdFunctionIndex
find_hottest (Blamer *self, const BdJank *jank, const char *metric_id, gboolean *has_rows)
{
  const BdSeries *series =
      bd_series_find_timed (self->profile, &self->profile->tracks[jank->track], metric_id);

  if (series == NULL)
    return BD_NONE;

  BdSeriesCursor cursor =
      bd_row_filter_walk (self->filter, jank->track, series->metric, jank->range);
  g_auto (BdIndexColumn) seen = { 0 };
  BdFunctionIndex hottest = BD_NONE;
  double *sums = self->sums;

  while (bd_series_cursor_next (&cursor))
    {
      BdFunctionIndex function = get_culprit (self, cursor.stack);

      *has_rows = TRUE;
      if (function == BD_NONE || !(cursor.weight > 0))
        continue;
      if (sums[function] == 0)
        bd_column_append (self->allocator, &seen, function);

      sums[function] += cursor.weight;
      if (hottest == BD_NONE || sums[function] > sums[hottest])
        hottest = function;
    }

  for (guint32 i = 0; i < seen.len; i++)
    sums[seen.items[i]] = 0;

  return hottest;
}

/* Returns whether the query leaves anything in the stretch. */
static gboolean
blame (Blamer *self, BdJank *jank)
{
  gboolean has_rows = FALSE;

  /* Samples name the scripts, where spans only say that one ran. */
  jank->hottest = find_hottest (self, jank, BD_METRIC_SAMPLE_TIME, &has_rows);
  if (jank->hottest == BD_NONE || !(self->profile->functions[jank->hottest].flags & BD_FUNCTION_JS))
    {
      /* Spans alone count all scripts as one, so they serve only where nothing was sampled. */
      BdFunctionIndex timed = jank->hottest != BD_NONE
                                  ? find_hottest (self, jank, BD_METRIC_ACTIVITY, &has_rows)
                                  : BD_NONE;

      if (timed == BD_NONE)
        timed = find_hottest (self, jank, BD_METRIC_TIME, &has_rows);
      jank->hottest = timed != BD_NONE ? timed : jank->hottest;
    }

  return has_rows;
}

BdJanks *
bd_janks_new (const BdProfile *profile, const BdQuery *query, GError **error)
{
  const BdJanks *all = bd_janks_get (profile, error);
  g_autoptr (BdJanks) self = g_new0 (BdJanks, 1);
  g_auto (Blamer) blamer = { profile, .allocator = &self->allocator };

  if (all == NULL || (all->rows.len > 0 && !blamer_prepare (&blamer, query, error)))
    return NULL;

  for (guint32 i = 0; i < all->rows.len; i++)
    {
      BdJank jank = all->rows.items[i];

      if (blame (&blamer, &jank) || bd_query_get_n_transforms (query) == 0)
        bd_column_append (&self->allocator, &self->rows, jank);
    }

  return bd_allocator_check (&self->allocator, error) ? g_steal_pointer (&self) : NULL;
}
