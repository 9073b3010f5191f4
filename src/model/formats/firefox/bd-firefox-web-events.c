#include "base/bd-id-map.h"
#include "base/bd-time-sort.h"
#include "formats/firefox/bd-firefox-finders.h"
#include "io/json/bd-json-path.h"

/* The events of one input have its time stamp, up to rounding. */
#define SAME_STAMP_NS 10000

/* Where the causal graph ends an interaction. */
typedef struct
{
  gint64 task; /* the key of the sort */
  gint64 time_ns;
} Result;

typedef struct
{
  const BdProfile *profile;
  BdWebEventLog *log;

  /* Only the causal graph can tell a user's input from an event that a script dispatched. It is
   * made when the first such event is met.
   */
  const BdCausalGraph *graph;
  BdIdMap inputs; /* (track, time of dispatch) -> task */
  BD_COLUMN (Result) results;

  BdIdMap windows;       /* (0, id) -> its number of screenshots */
  guint64 window;        /* the one with the most, which is the one to show */
  guint32 n_screenshots; /* of that window */

  /* Of the track at hand. Each is BD_NONE until there is one. */
  guint32 interaction;   /* the last row of its kind */
  guint32 largest_paint; /* likewise */
  guint32 tick;          /* the marker of the last tick, unless it is a frame already */
} Finder;

typedef struct
{
  BdMarkerRef ref;
  BdRange range;
  BdSlice payload;
  const char *title; /* from the table of readers */
} Event;

static BdWebEvent *
add (Finder *self, const Event *event, BdWebEventKind kind, const char *name)
{
  return bd_web_event_log_add (self->log, kind, name, event->ref, event->range);
}

static gboolean
ensure_graph (Finder *self)
{
  BdAllocator *allocator = &self->log->side.allocator;
  g_autoptr (GError) error = NULL;

  if (self->graph != NULL || bd_allocator_failed (allocator))
    return !bd_allocator_failed (allocator);

  const BdCausalGraph *graph = self->graph = bd_causal_graph_get (self->profile, &error);

  if (graph == NULL)
    {
      bd_allocator_fail (allocator, error->message);
      return FALSE;
    }

  for (guint32 i = 0; i < graph->n_origins; i++)
    bd_id_map_set (&self->inputs, allocator, graph->tasks[graph->origins[i].task].track,
                   (guint64) graph->origins[i].dispatch_ns, graph->origins[i].task);
  for (guint32 i = 0; i < graph->n_objectives; i++)
    if (graph->objectives[i].kind == BD_OBJECTIVE_INTERACTION)
      bd_column_append (allocator, &self->results,
                        (Result){ graph->objectives[i].task, graph->objectives[i].time_ns });

  bd_time_sort_rows (allocator, self->results.items, self->results.len, sizeof (Result));
  return !bd_allocator_failed (allocator);
}

/* Returns the end of the first paint after @handler, or BD_TIME_NEVER if none followed it soon. */
static gint64
find_paint (const Finder *self, BdTaskIndex handler)
{
  const Result *results = self->results.items;
  guint32 i = self->results.len > 0 ? bd_time_lower_bound (&results->task, sizeof *results,
                                                           self->results.len, handler)
                                    : 0;

  return i < self->results.len && results[i].task != handler &&
                 self->graph->tasks[results[i].task].track == self->graph->tasks[handler].track
             ? results[i].time_ns
             : BD_TIME_NEVER;
}

/* The events that share a time stamp are one interaction, and the last gives it its name. */
static void
read_dom_event (Finder *self, const Event *event)
{
  static const char *const types[] = { "pointerdown", "mousedown", "touchstart", "pointerup",
                                       "mouseup",     "touchend",  "click",      "keydown",
                                       "keypress",    "keyup",     NULL };
  g_autofree char *type = bd_slice_dup (bd_json_path_get_text (event->payload, "eventType"));

  if (!g_strv_contains (types, type) || !ensure_graph (self))
    return;

  BdTaskIndex task =
      bd_id_map_get (&self->inputs, event->ref.track, (guint64) event->range.start_ns);
  gint64 latency_ns = bd_json_path_get_scaled (event->payload, "latency", 6, 0);
  gint64 stamp_ns = bd_time_limit (event->range.start_ns - CLAMP (latency_ns, 0, BD_TIME_LIMIT));
  BdWebEvent *row = self->interaction != BD_NONE ? &self->log->rows.items[self->interaction] : NULL;

  if (row == NULL || ABS (row->range.start_ns - stamp_ns) > SAME_STAMP_NS)
    {
      if (task == BD_NONE || (row = add (self, event, BD_WEB_INTERACTION, type)) == NULL)
        return;

      self->interaction = self->log->rows.len - 1;
      row->range.start_ns = stamp_ns;
    }

  gboolean has_result =
      task != BD_NONE && (g_str_equal (type, "click") || g_str_equal (type, "keydown"));
  gint64 paint_ns = has_result ? find_paint (self, task) : BD_TIME_NEVER;

  row->name = bd_side_tables_add_text (&self->log->side, type);
  row->marker = event->ref;
  row->handlers.end_ns = MAX (row->handlers.end_ns, event->range.end_ns);
  row->range.end_ns =
      MAX (row->range.end_ns, paint_ns != BD_TIME_NEVER ? paint_ns : event->range.end_ns);
}

static void
read_user_timing (Finder *self, const Event *event)
{
  gboolean is_measure =
      event->range.start_ns < event->range.end_ns ||
      bd_slice_is (bd_json_path_get_text (event->payload, "entryType"), "measure");

  add (self, event, is_measure ? BD_WEB_MEASURE : BD_WEB_MARK,
       bd_side_tables_read_text (&self->log->side, event->payload, "name", event->title));
}

/* A milestone's marker ends at it. That of a paint has the document's URL in its text. */
static void
read_milestone (Finder *self, const Event *event)
{
  BdSlice text = bd_json_path_get_text (event->payload, "name");

  if (bd_slice_find (text, " about:") == NULL && bd_slice_find (text, " chrome:") == NULL)
    bd_web_event_log_add (self->log, BD_WEB_MILESTONE, event->title, event->ref,
                          (BdRange){ event->range.end_ns, event->range.end_ns });
}

/* The candidates of one document all start at its navigation, and the latest counts. */
static void
read_largest_paint (Finder *self, const Event *event)
{
  BdWebEvent *last =
      self->largest_paint != BD_NONE ? &self->log->rows.items[self->largest_paint] : NULL;
  BdRange instant = { event->range.end_ns, event->range.end_ns };

  if (last == NULL ||
      bd_marker_ref_get (last->marker, self->profile).start_ns != event->range.start_ns)
    {
      if (bd_web_event_log_add (self->log, BD_WEB_MILESTONE, event->title, event->ref, instant) !=
          NULL)
        self->largest_paint = self->log->rows.len - 1;
    }
  else if (instant.start_ns > last->range.start_ns)
    {
      last->range = instant;
      last->marker = event->ref;
    }
}

static void
read_tick (Finder *self, const Event *event)
{
  self->tick = event->ref.index;
}

/* A tick of the refresh driver is a frame if it paints. */
static void
read_paint (Finder *self, const Event *event)
{
  const BdMarker *tick =
      self->tick != BD_NONE ? &self->profile->tracks[event->ref.track].markers[self->tick] : NULL;

  if (tick != NULL && event->range.end_ns <= tick->end_ns)
    bd_web_event_log_add (self->log, BD_WEB_FRAME, "",
                          (BdMarkerRef){ event->ref.track, self->tick },
                          (BdRange){ tick->start_ns, tick->end_ns });
  self->tick = BD_NONE;
}

static void
read_skipped_frame (Finder *self, const Event *event)
{
  add (self, event, BD_WEB_DROPPED_FRAME, "");
}

static guint64
get_window (BdSlice payload)
{
  g_autofree char *id = bd_slice_dup (bd_json_path_get_text (payload, "windowID"));

  return g_str_hash (id);
}

static void
read_screenshot (Finder *self, const Event *event)
{
  guint64 window = get_window (event->payload);
  guint32 n_before = bd_id_map_get (&self->windows, 0, window);
  guint32 count = n_before != BD_NONE ? n_before + 1 : 1;

  if (bd_json_path_find (event->payload, "url").len == 0)
    return;

  bd_id_map_set (&self->windows, &self->log->side.allocator, 0, window, count);
  if (count > self->n_screenshots)
    {
      self->window = window;
      self->n_screenshots = count;
    }

  bd_web_event_log_add (self->log, BD_WEB_SCREENSHOT, "url", event->ref,
                        (BdRange){ event->range.start_ns, event->range.start_ns });
}

/* Menus and tooltips are windows of their own, whose pictures would interrupt the page's. */
static void
drop_other_windows (Finder *self)
{
  BdWebEventLog *log = self->log;
  guint32 n_kept = 0;

  for (guint32 i = 0; i < log->rows.len; i++)
    {
      BdWebEvent row = log->rows.items[i];

      if (row.kind != BD_WEB_SCREENSHOT ||
          get_window (bd_profile_get_payload (
              self->profile, bd_marker_ref_get (row.marker, self->profile).payload)) ==
              self->window)
        log->rows.items[n_kept++] = row;
    }

  log->rows.len = n_kept;
}

static const struct
{
  const char *name; /* of the marker or of its type */
  void (*read) (Finder *self, const Event *event);
  const char *title;
} readers[] = {
  /* It comes first, since a page may call its marks what it likes. */
  { "UserTiming", read_user_timing, "UserTiming" },
  { "DOMEvent", read_dom_event },
  { "FirstContentfulPaint", read_milestone, "FCP" },
  { "LargestContentfulPaint", read_largest_paint, "LCP" },
  { "DOMContentLoaded", read_milestone, "DCL" },
  { "DocumentLoad", read_milestone, "Load" },
  { "RefreshDriverTick", read_tick },
  { "DisplayList", read_paint },
  { "SkippedComposite", read_skipped_frame },
  { "CompositorScreenshot", read_screenshot },
};

static void
read_track (Finder *self, BdTrackIndex index, const BdStringId *names)
{
  const BdTrack *track = &self->profile->tracks[index];

  self->interaction = self->largest_paint = self->tick = BD_NONE;
  for (guint32 i = 0; i < track->n_markers; i++)
    {
      const BdMarker *marker = &track->markers[i];
      gsize reader = 0;

      while (reader < G_N_ELEMENTS (readers) && marker->type != names[reader] &&
             marker->name != names[reader])
        reader++;

      if (reader < G_N_ELEMENTS (readers) &&
          (readers[reader].read == read_screenshot ||
           !(marker->flags & (BD_MARKER_NO_START | BD_MARKER_NO_END))))
        readers[reader].read (self,
                              &(Event){ { index, i },
                                        { marker->start_ns, marker->end_ns },
                                        bd_profile_get_payload (self->profile, marker->payload),
                                        readers[reader].title });
    }
}

void
bd_firefox_find_web_events (const BdProfile *profile, BdWebEventLog *log)
{
  Finder self = { profile, log };
  BdStringId names[G_N_ELEMENTS (readers)];

  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++)
    names[i] = bd_profile_find_string (profile, readers[i].name);
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    read_track (&self, track, names);
  drop_other_windows (&self);

  bd_id_map_clear (&self.inputs);
  bd_id_map_clear (&self.windows);
  bd_column_clear (&self.results);
}
