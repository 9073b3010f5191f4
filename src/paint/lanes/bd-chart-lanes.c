#include "config.h"

#include <glib/gi18n.h>

#include "paint/lanes/bd-chart-lanes.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-box-labels.h"
#include "report/wording/bd-chart-text.h"

#define MIN_USUAL_CALL_ROWS 8

typedef struct
{
  BdChartLane calls;
  BdChartLane rate; /* of allocation; its kind is NULL if there is none */
  GPtrArray *lanes; /* all of the thread's, from the top down */
  const char *search_key;
  gboolean is_hidden;
} Thread;

/* Working out a fill costs far more than drawing it. */
typedef struct
{
  BdCategoryIndex category_plus_one;
  BdColor fill;
} RememberedFill;

struct BdChartLanes
{
  BdChart *chart;
  BdChartMatches *matches;
  GStringChunk *texts;
  GStrv filter_words;

  Thread *threads;
  BdChartLane *counters;
  BdChartLane *events;

  BdColorBy color_by;
  const BdPalette *palette; /* of the fills below; NULL when they are stale */
  RememberedFill *function_fills;
};

static const BdCall *
get_call (const BdLane *lane, guint32 item)
{
  return (const BdCall *) lane->boxes->boxes + item;
}

static const BdProfile *
get_profile (const BdLane *lane)
{
  return bd_chart_lane_from_lane (lane)->owner->chart->profile;
}

static BdColor
get_call_fill (const BdLane *lane, guint32 item, const BdPalette *palette)
{
  BdChartLanes *self = bd_chart_lane_from_lane (lane)->owner;
  const BdCall *call = get_call (lane, item);
  BdCategoryIndex category = self->chart->paths->categories.items[call->path];

  if (self->palette != palette)
    {
      self->palette = palette;
      g_free (self->function_fills);
      self->function_fills = g_new0 (RememberedFill, self->chart->profile->n_functions);
    }

  RememberedFill *slot = &self->function_fills[call->function];

  if (slot->category_plus_one != category + 1)
    *slot = (RememberedFill){ category + 1,
                              bd_palette_get_fill (palette, self->chart->profile, self->color_by,
                                                   call->function, category) };

  return slot->fill;
}

static const char *
get_call_label (const BdLane *lane, guint32 item)
{
  return bd_box_labels_get (get_profile (lane), get_call (lane, item)->function);
}

static char *
describe_call (const BdLane *lane, guint32 item)
{
  const BdChartLane *chart_lane = bd_chart_lane_from_lane (lane);
  const BdChart *chart = chart_lane->owner->chart;
  const BdCall *call = get_call (lane, item);

  return bd_chart_text_describe_call (
      chart->profile, call->function, (BdRange){ call->start_ns, call->end_ns },
      bd_call_sequence_is_exact (chart->threads[chart_lane->track].calls, chart->profile, item));
}

static BdColor
get_counter_fill (const BdLane *lane, guint32 item, const BdPalette *palette)
{
  static const BdRole roles[] = {
    [BD_COUNTER_OTHER] = BD_ROLE_OTHER,
    [BD_COUNTER_MEMORY] = BD_ROLE_GC,
    [BD_COUNTER_CPU] = BD_ROLE_DOM,
    [BD_COUNTER_INPUT_DELAY] = BD_ROLE_KERNEL,
  };

  return bd_color_mix (bd_palette_get_role_color (palette, roles[lane->graph->counter->kind]),
                       palette->background, 0.2);
}

static char *
describe_point (const BdLane *lane, guint32 item)
{
  return bd_chart_text_describe_point (get_profile (lane), lane->graph->counter, item);
}

static const char *
keep_text (BdChartLanes *self, char *text)
{
  g_autofree char *taken = text;

  return taken != NULL ? g_string_chunk_insert (self->texts, taken) : NULL;
}

static char *
count_events (const BdBoxRows *rows)
{
  guint32 n_drawn = rows->row_starts[rows->n_rows];
  g_autofree char *all = bd_format_value (n_drawn + rows->n_left_out, BD_UNIT_COUNT);
  g_autofree char *drawn = bd_format_value (n_drawn, BD_UNIT_COUNT);

  /* Translators: two numbers of markers. The others overlap too much to be drawn. */
  return rows->n_left_out > 0 ? g_strdup_printf (_ ("%s of %s fit"), drawn, all)
                              : g_steal_pointer (&all);
}

static BdColor
get_rate_fill (const BdLane *lane, guint32 item, const BdPalette *palette)
{
  return bd_color_mix (palette->accent, palette->background, 0.4);
}

static char *
describe_rate (const BdLane *lane, guint32 item)
{
  const BdCounter *rate = lane->graph->counter;
  g_autofree char *value = bd_format_value (rate->values[item], BD_UNIT_BYTES);
  g_autofree char *time = bd_chart_text_format_time (get_profile (lane), rate->times_ns[item]);

  /* Translators: a number of bytes, and a time. */
  return g_strdup_printf (_ ("Allocation rate: %s/s at %s"), value, time);
}

static void
init_thread (BdChartLanes *self, const BdChart *chart, BdTrackIndex index)
{
  static const BdLaneKind calls_kind = { get_call_fill, get_call_label, BD_TEXT_STYLE_SYMBOL,
                                         describe_call };
  static const BdLaneKind rate_kind = { get_rate_fill, NULL, BD_TEXT_STYLE_PLAIN, describe_rate };
  Thread *thread = &self->threads[index];

  thread->lanes = g_ptr_array_new ();
  thread->calls =
      (BdChartLane){ { { &calls_kind, .is_nested = TRUE } }, BD_CHART_LANE_CALLS, index, self };
  if (chart->threads[index].allocation_rate != NULL)
    {
      /* It stands above the calls, next to their garbage collections. */
      thread->rate = (BdChartLane){ { { &rate_kind } }, BD_CHART_LANE_COUNTER, index, self };
      g_ptr_array_add (thread->lanes, &thread->rate);
    }
  g_ptr_array_add (thread->lanes, &thread->calls);
}

static void
add_child (BdChartLanes *self, BdChartLane *child)
{
  Thread *thread = &self->threads[child->track];

  child->lane.parent = &thread->calls.lane;
  thread->calls.lane.has_children = TRUE;
  g_ptr_array_add (thread->lanes, child);
}

static void
init_events (BdChartLanes *self, const BdEventLane *events, BdChartLane *lane)
{
  *lane = (BdChartLane){ .look = { { NULL } }, BD_CHART_LANE_EVENTS, events->track, self };

  /* A thread's states stand above its calls, where a deep stack cannot push them out of sight. */
  if (events->kind == BD_EVENT_LANE_STATES)
    g_ptr_array_insert (self->threads[events->track].lanes,
                        (int) self->threads[events->track].lanes->len - 1, lane);
  else if (events->track != BD_NONE)
    add_child (self, lane);
}

static void
init_counter (BdChartLanes *self, const BdPeakIndex *graph, BdChartLane *lane)
{
  static const BdLaneKind kind = { get_counter_fill, NULL, BD_TEXT_STYLE_PLAIN, describe_point };

  *lane = (BdChartLane){ { { &kind } }, BD_CHART_LANE_COUNTER, graph->counter->track, self };
  if (graph->lowest == graph->highest)
    lane->lane.fold = BD_LANE_COLLAPSED;
  if (lane->track != BD_NONE)
    add_child (self, lane);
}

static void
word_thread (BdChartLanes *self, BdTrackIndex index)
{
  const BdProfile *profile = self->chart->profile;
  const BdTrack *track = &profile->tracks[index];
  const BdChartThread *source = &self->chart->threads[index];
  Thread *thread = &self->threads[index];
  BdLane *calls = &thread->calls.lane;

  calls->title = keep_text (self, bd_wording_track_distinctly (profile, index));
  if (track->process != 0)
    calls->subtitle = keep_text (self, bd_wording_process (profile, index));

  if (source->allocation_rate != NULL)
    {
      g_autofree char *peak = bd_format_value (source->allocation_rate->highest, BD_UNIT_BYTES);

      thread->rate.lane.title = _ ("Allocation rate");
      thread->rate.lane.subtitle = keep_text (self, g_strdup_printf (_ ("up to %s/s"), peak));
    }

  g_autofree char *key = g_strjoin (
      " ", calls->title,
      bd_profile_get_string (profile, bd_profile_get_track_process (profile, index)->pid),
      bd_profile_get_string (profile, track->tid), calls->subtitle, NULL);

  thread->search_key = keep_text (self, g_utf8_casefold (key, -1));
}

static void
word_counter (BdChartLanes *self, guint32 index)
{
  const BdProfile *profile = self->chart->profile;
  const BdCounter *counter = &profile->counters[index];
  g_autofree char *peak = bd_format_value (self->chart->counters[index]->highest, counter->unit);
  BdLane *lane = &self->counters[index].lane;

  lane->title = keep_text (self, g_strdup (bd_profile_get_string (profile, counter->name)));
  /* Translators: %s is the one value of a flat graph, or else the highest. */
  lane->subtitle = keep_text (self, g_strdup_printf (lane->graph->lowest == lane->graph->highest
                                                         ? _ ("always %s")
                                                         : _ ("peak %s"),
                                                     peak));
}

static void
word_events (BdChartLanes *self, BdChartLane *lane)
{
  const BdEventLane *events = lane->look.events;

  lane->lane.title = bd_event_look_get_title (&lane->look);
  lane->lane.subtitle = NULL;
  if (events->kind == BD_EVENT_LANE_STATES)
    lane->lane.subtitle = self->threads[lane->track].calls.lane.title;
  else if (events->kind == BD_EVENT_LANE_MARKERS || events->rows->n_left_out > 0)
    lane->lane.subtitle = keep_text (self, count_events (events->rows));
}

void
bd_chart_lanes_reword (BdChartLanes *self)
{
  g_string_chunk_clear (self->texts);
  for (BdTrackIndex track = 0; track < self->chart->profile->n_tracks; track++)
    word_thread (self, track);
  for (guint32 i = 0; i < self->chart->profile->n_counters; i++)
    word_counter (self, i);
  for (guint32 i = 0; i < self->chart->events->lanes.len; i++)
    word_events (self, &self->events[i]);
}

BdChartLanes *
bd_chart_lanes_new (const BdChart *chart)
{
  const BdProfile *profile = chart->profile;
  BdChartLanes *self = g_new0 (BdChartLanes, 1);

  self->texts = g_string_chunk_new (4096);
  self->filter_words = g_new0 (char *, 1);
  self->threads = g_new0 (Thread, profile->n_tracks);
  self->counters = g_new0 (BdChartLane, profile->n_counters);
  self->events = g_new0 (BdChartLane, chart->events->lanes.len);
  self->color_by = bd_color_by_suggest (profile);

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    init_thread (self, chart, track);
  for (guint32 i = 0; i < chart->events->lanes.len; i++)
    init_events (self, &chart->events->lanes.items[i], &self->events[i]);
  for (guint32 i = 0; i < profile->n_counters; i++)
    init_counter (self, chart->counters[i], &self->counters[i]);

  bd_chart_lanes_set_chart (self, chart);
  bd_chart_lanes_follow_query (self, chart->query);
  return self;
}

void
bd_chart_lanes_free (BdChartLanes *self)
{
  for (BdTrackIndex track = 0; track < self->chart->profile->n_tracks; track++)
    g_ptr_array_unref (self->threads[track].lanes);
  for (guint32 i = 0; i < self->chart->events->lanes.len; i++)
    bd_event_look_clear (&self->events[i].look);

  g_clear_pointer (&self->matches, bd_chart_matches_free);
  bd_chart_unref (self->chart);
  g_string_chunk_free (self->texts);
  g_strfreev (self->filter_words);
  g_free (self->threads);
  g_free (self->counters);
  g_free (self->events);
  g_free (self->function_fills);
  g_free (self);
}

void
bd_chart_lanes_set_chart (BdChartLanes *self, const BdChart *chart)
{
  g_autoptr (BdChart) old = self->chart;

  self->chart = bd_chart_ref (chart);
  self->palette = NULL;
  bd_chart_lanes_take_matches (self, NULL);

  for (BdTrackIndex track = 0; track < chart->profile->n_tracks; track++)
    {
      const BdChartThread *source = &chart->threads[track];
      Thread *thread = &self->threads[track];
      gboolean is_alone = chart->profile->n_tracks == 1 && !thread->calls.lane.has_children;

      bd_lane_set_marks (&thread->calls.lane, chart->marks, track);
      thread->calls.lane.boxes = source->call_rows;
      thread->calls.lane.n_usual_rows =
          is_alone ? 0 : MAX (source->usual_depth, MIN_USUAL_CALL_ROWS);
      thread->rate.lane.graph = source->allocation_rate;
    }

  for (guint32 i = 0; i < chart->profile->n_counters; i++)
    self->counters[i].lane.graph = chart->counters[i];
  for (guint32 i = 0; i < chart->events->lanes.len; i++)
    bd_event_look_set_events (&self->events[i].look, chart->profile,
                              &chart->events->lanes.items[i]);

  bd_chart_lanes_reword (self);
}

const BdChart *
bd_chart_lanes_get_chart (const BdChartLanes *self)
{
  return self->chart;
}

void
bd_chart_lanes_take_matches (BdChartLanes *self, BdChartMatches *matches)
{
  g_clear_pointer (&self->matches, bd_chart_matches_free);
  self->matches = matches;

  for (BdTrackIndex track = 0; track < self->chart->profile->n_tracks; track++)
    self->threads[track].calls.lane.highlights = matches != NULL ? matches->calls[track] : NULL;
  for (guint32 i = 0; i < self->chart->events->lanes.len; i++)
    self->events[i].lane.highlights = matches != NULL ? matches->events[i] : NULL;
}

void
bd_chart_lanes_set_color_by (BdChartLanes *self, BdColorBy color_by)
{
  self->color_by = color_by;
  self->palette = NULL;
}

void
bd_chart_lanes_follow_query (BdChartLanes *self, const BdQuery *query)
{
  for (BdTrackIndex track = 0; track < self->chart->profile->n_tracks; track++)
    {
      BdLane *lane = &self->threads[track].calls.lane;
      gboolean is_outside = !bd_query_has_track (query, track);

      if (is_outside != lane->is_faded && !lane->is_pinned)
        lane->fold = is_outside ? BD_LANE_COLLAPSED : BD_LANE_OPEN;
      lane->is_faded = is_outside;
    }
}

void
bd_chart_lanes_set_filter (BdChartLanes *self, const char *text)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);

  g_strfreev (self->filter_words);
  self->filter_words = g_strsplit (folded, " ", -1);
}

void
bd_chart_lanes_set_pinned (BdChartLanes *self, BdTrackIndex track, gboolean pinned)
{
  const GPtrArray *lanes = self->threads[track].lanes;

  for (guint i = 0; i < lanes->len; i++)
    ((BdLane *) lanes->pdata[i])->is_pinned = pinned;
}

void
bd_chart_lanes_set_hidden (BdChartLanes *self, BdTrackIndex track, gboolean hidden)
{
  self->threads[track].is_hidden = hidden;
}

guint
bd_chart_lanes_count_hidden (const BdChartLanes *self)
{
  guint n_hidden = 0;

  for (BdTrackIndex track = 0; track < self->chart->profile->n_tracks; track++)
    n_hidden += self->threads[track].is_hidden != FALSE;

  return n_hidden;
}

BdLane *
bd_chart_lanes_get_thread (BdChartLanes *self, BdTrackIndex track)
{
  return &self->threads[track].calls.lane;
}

static gboolean
passes_filter (const BdChartLanes *self, const char *search_key)
{
  for (char **word = self->filter_words; *word != NULL; word++)
    if (strstr (search_key, *word) == NULL)
      return FALSE;

  return TRUE;
}

typedef enum
{
  GROUP_PINNED,
  GROUP_QUERIED,
  GROUP_OTHER,
  GROUP_BROWSER,
  GROUP_UNLISTED,
} Group;

static Group
get_group (const BdChartLanes *self, const Thread *thread)
{
  const BdLane *lane = &thread->calls.lane;
  gboolean is_empty =
      lane->boxes->n_rows == 0 && thread->lanes->len == 1 + (thread->rate.lane.kind != NULL);

  if (thread->is_hidden || is_empty)
    return GROUP_UNLISTED;
  if (lane->is_pinned)
    return GROUP_PINNED;
  if (!passes_filter (self, thread->search_key))
    return GROUP_UNLISTED;
  if (!lane->is_faded)
    return GROUP_QUERIED;

  return bd_profile_is_page_track (self->chart->profile, thread->calls.track) ? GROUP_OTHER
                                                                              : GROUP_BROWSER;
}

/* What stands above the calls would not collapse with them, so it is only for the open threads. */
static void
list_threads (BdChartLanes *self, Group group, GPtrArray *lanes)
{
  for (guint32 i = 0; i < self->chart->profile->n_tracks; i++)
    {
      Thread *thread = &self->threads[self->chart->order[i]];
      guint position = 0;

      if (get_group (self, thread) != group)
        continue;

      if (group > GROUP_QUERIED)
        g_ptr_array_find (thread->lanes, &thread->calls, &position);
      for (; position < thread->lanes->len; position++)
        g_ptr_array_add (lanes, thread->lanes->pdata[position]);
    }
}

static void
list_threadless (BdChartLanes *self,
                 BdChartLane *candidates,
                 guint32 n_candidates,
                 GPtrArray *lanes)
{
  for (BdChartLane *lane = candidates; lane != NULL && lane < candidates + n_candidates; lane++)
    {
      g_autofree char *key = lane->track == BD_NONE ? g_utf8_casefold (lane->lane.title, -1) : NULL;

      if (key != NULL && passes_filter (self, key))
        g_ptr_array_add (lanes, lane);
    }
}

GPtrArray *
bd_chart_lanes_list (BdChartLanes *self)
{
  GPtrArray *lanes = g_ptr_array_new ();

  list_threads (self, GROUP_PINNED, lanes);
  list_threadless (self, self->events, self->chart->events->lanes.len, lanes);
  list_threads (self, GROUP_QUERIED, lanes);
  list_threadless (self, self->counters, self->chart->profile->n_counters, lanes);
  list_threads (self, GROUP_OTHER, lanes);
  list_threads (self, GROUP_BROWSER, lanes);

  return lanes;
}
