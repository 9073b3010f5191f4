#include "profile/bd-builder-private.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "base/bd-time-sort.h"

/* Below this many rows, starting a thread takes longer than the work. */
#define MIN_PARALLEL_ROWS 50000

typedef struct
{
  GCancellable *cancellable;
  BdParallelFunc func;
  gpointer data;
} TrackLoop;

static guint
choose_n_threads (const BdBuilder *self)
{
  guint64 n_rows = 0;

  for (guint t = 0; t < self->tracks->len; t++)
    {
      const BdTrackBuilder *track = self->tracks->pdata[t];

      n_rows += (guint64) track->spans.len + track->markers.len;
      for (guint r = 0; r < track->rows->len; r++)
        n_rows += ((const BdRows *) track->rows->pdata[r])->stacks.len;
    }

  return n_rows < MIN_PARALLEL_ROWS ? 1 : bd_parallel_get_n_threads ();
}

static void
visit_track (guint32 index, BdAllocator *allocator, gpointer data)
{
  const TrackLoop *loop = data;

  if (!g_cancellable_is_cancelled (loop->cancellable))
    loop->func (index, allocator, loop->data);
}

void
bd_builder_for_each_track (BdBuilder *self, BdParallelFunc func, gpointer data)
{
  if (bd_builder_should_stop (self))
    return;

  bd_parallel_for (self->tracks->len, self->n_threads, &self->allocator, visit_track,
                   &(TrackLoop){ self->cancellable, func, data });
  bd_builder_should_stop (self);
}

static gboolean
check_columns (const BdBuilder *self, GError **error)
{
  gboolean are_whole = TRUE;

  for (guint t = 0; t < self->tracks->len; t++)
    {
      const BdTrackBuilder *track = self->tracks->pdata[t];

      for (guint r = 0; r < track->rows->len; r++)
        are_whole = are_whole && bd_rows_are_whole (track->rows->pdata[r]);
    }

  for (guint i = 0; i < self->counters->len; i++)
    {
      const BdCounterBuilder *counter = self->counters->pdata[i];

      are_whole = are_whole && counter->times_ns.len == counter->values.len;
    }

  if (!are_whole)
    g_set_error_literal (error, BD_ERROR, BD_ERROR_MALFORMED,
                         _ ("the columns of a table differ in length"));

  return are_whole;
}

static BdFunctionIndex
add_stand_in (BdBuilder *self, const char *name)
{
  BdFunction function = { bd_builder_add_string (self, name), .flags = BD_FUNCTION_STAND_IN };

  return bd_builder_add_function (self, &function);
}

void
bd_builder_finish_stacks (BdBuilder *self)
{
  BdProfile *profile = self->profile;

  profile->no_js_function = add_stand_in (self, "(no JavaScript)");
  profile->no_native_function = add_stand_in (self, "(no native code)");
  profile->hidden_function = add_stand_in (self, "(hidden frames)");

  profile->n_categories = self->categories.rows.len;
  profile->categories = bd_profile_keep_column (profile, &self->categories.rows);
  profile->n_libraries = self->libraries.rows.len;
  profile->libraries = bd_profile_keep_column (profile, &self->libraries.rows);
  profile->n_functions = self->functions.rows.len;
  profile->functions = bd_profile_keep_column (profile, &self->functions.rows);
  profile->n_frames = self->frames.rows.len;
  profile->frames = bd_profile_keep_column (profile, &self->frames.rows);
  profile->n_stacks = self->stacks.keys.len;
  profile->stack_parents = bd_profile_keep_column (profile, &self->stacks.parents);
  profile->stack_frames = bd_profile_keep_column (profile, &self->stacks.keys);
  bd_hash_index_clear (&self->stacks.index);

  BdCategoryIndex *categories = bd_profile_keep (
      profile, bd_allocator_new0 (&self->allocator, BdCategoryIndex, profile->n_stacks));

  for (BdStackIndex stack = 0; categories != NULL && stack < profile->n_stacks; stack++)
    {
      BdCategoryIndex own = profile->frames[profile->stack_frames[stack]].category;
      BdStackIndex parent = profile->stack_parents[stack];

      if (own != BD_NONE)
        categories[stack] = own;
      else if (parent != BD_NONE)
        categories[stack] = categories[parent];
    }
  profile->stack_categories = categories;
}

/* @shared holds the payload strings of the tracks that have none of their own. */
static void
finish_track (BdBuilder *self, BdTrackBuilder *track, const BdTrack *shared, BdTrack *out)
{
  BdProfile *profile = self->profile;

  out->kind = track->kind;
  out->process = track->process;
  out->tid = track->tid;
  out->name = track->name;
  out->is_main = track->is_main;
  out->is_private = track->is_private;
  out->user_context = track->user_context;
  out->cut_ns = track->cut_ns;

  if (track->nested_spans.len > 0)
    {
      out->cut_ns = track->nested_cut_ns;
      out->n_spans = track->nested_spans.len;
      out->spans = bd_profile_keep_column (profile, &track->nested_spans);
    }

  out->n_markers = track->markers.len;
  out->markers = bd_profile_keep_column (profile, &track->markers);

  out->n_flow_events = track->flow_events.len;
  out->flow_events = bd_profile_keep_column (profile, &track->flow_events);

  out->n_payload_strings = shared->n_payload_strings;
  out->payload_strings = shared->payload_strings;
  if (track->payload_strings.len > 0)
    {
      out->n_payload_strings = track->payload_strings.len;
      out->payload_strings = bd_profile_keep_column (profile, &track->payload_strings);
    }
}

static void
finish_tracks (BdBuilder *self, BdTrack *tracks)
{
  BdProfile *profile = self->profile;
  BdTrack shared = { .n_payload_strings = self->payload_strings.len };

  shared.payload_strings = bd_profile_keep_column (profile, &self->payload_strings);
  for (guint i = 0; i < self->tracks->len; i++)
    finish_track (self, self->tracks->pdata[i], &shared, &tracks[i]);

  profile->n_processes = self->processes.len;
  profile->processes = bd_profile_keep_column (profile, &self->processes);
  profile->tracks = tracks;
  profile->n_tracks = self->tracks->len;
  profile->payloads = bd_profile_keep_column (profile, &self->payloads.bytes);
  profile->n_marker_schemas = self->marker_schemas.len;
  profile->marker_schemas = bd_profile_keep_column (profile, &self->marker_schemas);
  profile->n_marker_fields = self->marker_fields.len;
  profile->marker_fields = bd_profile_keep_column (profile, &self->marker_fields);
  profile->n_pages = self->pages.rows.len;
  profile->pages = bd_profile_keep_column (profile, &self->pages.rows);
}

static BdCounter
finish_counter (BdBuilder *self, BdCounterBuilder *counter)
{
  guint32 n_points = counter->times_ns.len;
  gint64 *times_ns = bd_profile_keep_column (self->profile, &counter->times_ns);
  double *values = bd_profile_keep_column (self->profile, &counter->values);
  g_autofree guint32 *order =
      bd_time_sort_order (&self->allocator, times_ns, sizeof *times_ns, n_points);

  bd_time_sort_apply (&self->allocator, order, n_points, times_ns, sizeof *times_ns);
  bd_time_sort_apply (&self->allocator, order, n_points, values, sizeof *values);
  for (guint32 i = 1; counter->values_are_changes && i < n_points; i++)
    values[i] = CLAMP (values[i - 1] + values[i], -G_MAXDOUBLE, G_MAXDOUBLE);

  return (BdCounter){
    counter->name, counter->kind, counter->unit, counter->track, n_points, times_ns, values,
  };
}

static void
finish_counters (BdBuilder *self)
{
  BdProfile *profile = self->profile;
  BdCounter *counters = bd_profile_keep (
      profile, bd_allocator_new0 (&self->allocator, BdCounter, self->counters->len));

  for (guint i = 0; counters != NULL && i < self->counters->len; i++)
    {
      BdCounterBuilder *counter = self->counters->pdata[i];

      if (counter->times_ns.len > 0)
        counters[profile->n_counters++] = finish_counter (self, counter);
    }
  profile->counters = counters;
}

BdProfile *
bd_builder_release (BdBuilder *self, GError **error)
{
  if (!bd_allocator_check (&self->allocator, error))
    return NULL;

  self->profile->warnings = bd_diagnostics_get (self->profile->storage->warnings);
  return g_steal_pointer (&self->profile);
}

BdProfile *
bd_builder_finish (BdBuilder *self, GError **error)
{
  BdTrack *tracks = bd_profile_keep (
      self->profile, bd_allocator_new0 (&self->allocator, BdTrack, self->tracks->len));

  self->n_threads = choose_n_threads (self);
  if (!bd_allocator_check (&self->allocator, error) || !check_columns (self, error) ||
      !bd_builder_settle_times (self, error))
    return NULL;

  bd_builder_nest_spans (self, tracks);
  bd_builder_merge_activity (self, tracks);
  bd_builder_finish_stacks (self);
  if (!bd_allocator_check (&self->allocator, error) ||
      !bd_builder_finish_series (self, tracks, error))
    return NULL;

  finish_tracks (self, tracks);
  finish_counters (self);
  return bd_builder_release (self, error);
}
