#include "base/bd-id-map.h"
#include "formats/chrome/bd-trace-finders.h"
#include "formats/chrome/links/bd-trace-linker.h"

typedef struct
{
  const BdProfile *profile;
  BdWebEventLog *log;
  BdIdMap interactions; /* (track and device, end) -> row */
  BdIdMap paints;       /* (track, hash of the navigation's id) -> the row of its largest paint */

  /* Of the track at hand. */
  gboolean has_frame_reports;
  guint32 last_frame; /* a row, or BD_NONE */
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

/* An EventTiming starts at the input's time stamp, and has its other times on the page's clock. */
static gboolean
read_handlers (const Event *event, BdRange *handlers)
{
  gint64 input_ns = bd_trace_get_time (event->payload, "data.timeStamp", BD_DECIMALS_MS);
  gint64 start_ns = bd_trace_get_time (event->payload, "data.processingStart", BD_DECIMALS_MS);
  gint64 end_ns = bd_trace_get_time (event->payload, "data.processingEnd", BD_DECIMALS_MS);

  *handlers = (BdRange){ event->range.start_ns + (start_ns - input_ns),
                         event->range.start_ns + (end_ns - input_ns) };
  return input_ns >= 0 && start_ns >= 0 && end_ns >= start_ns;
}

/* One release of a button is `pointerup`, `mouseup` and `click`. As in DevTools, the events of one
 * device that reach the screen together are one interaction. The last of them gives it its name.
 */
static void
read_interaction (Finder *self, const Event *event)
{
  BdRange handlers;

  if (bd_json_path_get_int (event->payload, "data.interactionId", 0) <= 0 ||
      event->range.start_ns == event->range.end_ns || !read_handlers (event, &handlers))
    return;

  const char *type = bd_side_tables_read_text (&self->log->side, event->payload, "data.type", "");
  guint64 scope = (guint64) event->ref.track << 1 | (guint64) g_str_has_prefix (type, "key");
  guint32 index = bd_id_map_get (&self->interactions, scope, (guint64) event->range.end_ns);

  if (index == BD_NONE)
    {
      if (add (self, event, BD_WEB_INTERACTION, type) == NULL)
        return;

      index = self->log->rows.len - 1;
      self->log->rows.items[index].handlers = handlers;
      bd_id_map_set (&self->interactions, &self->log->side.allocator, scope,
                     (guint64) event->range.end_ns, index);
    }

  BdWebEvent *row = &self->log->rows.items[index];

  row->handlers.start_ns = MIN (row->handlers.start_ns, handlers.start_ns);
  if (handlers.end_ns >= row->handlers.end_ns)
    {
      row->handlers.end_ns = handlers.end_ns;
      row->name = type;
      row->marker = event->ref;
    }
}

static void
read_frame_report (Finder *self, const Event *event)
{
  BdWebEvent *last = self->last_frame != BD_NONE ? &self->log->rows.items[self->last_frame] : NULL;
  BdWebEventKind kind;
  gint64 number;

  if (!bd_trace_read_frame (event->payload, &kind, &number))
    return;

  /* A frame has two reports when the compositor went ahead without the main thread. */
  if (last != NULL && last->range.start_ns == event->range.start_ns)
    {
      if (kind != last->kind)
        last->kind = BD_WEB_PARTIAL_FRAME;
      return;
    }

  if (last != NULL)
    last->range.end_ns = MIN (last->range.end_ns, event->range.start_ns);
  if (add (self, event, kind, "") != NULL)
    self->last_frame = self->log->rows.len - 1;
}

/* Without reports, a frame is a mere instant. */
static void
read_drawn_frame (Finder *self, const Event *event)
{
  if (!self->has_frame_reports)
    add (self, event, BD_WEB_FRAME, "");
}

static void
read_dropped_frame (Finder *self, const Event *event)
{
  if (!self->has_frame_reports)
    add (self, event,
         bd_json_path_get_boolean (event->payload, "hasPartialUpdate") ? BD_WEB_PARTIAL_FRAME
                                                                       : BD_WEB_DROPPED_FRAME,
         "");
}

static gboolean
is_in_iframe (const Event *event)
{
  return bd_slice_is (bd_json_path_find (event->payload, "data.isOutermostMainFrame"), "false") ||
         bd_slice_is (bd_json_path_find (event->payload, "data.isMainFrame"), "false");
}

static void
read_milestone (Finder *self, const Event *event)
{
  if (!is_in_iframe (event))
    add (self, event, BD_WEB_MILESTONE, event->title);
}

/* The empty document that a new frame starts with has a navigation too, but no URL. */
static void
read_navigation (Finder *self, const Event *event)
{
  if (bd_json_path_get_text (event->payload, "data.documentLoaderURL").len > 0)
    read_milestone (self, event);
}

/* Each candidate of a navigation replaces the one before. */
static void
read_largest_paint (Finder *self, const Event *event)
{
  g_autofree char *id = bd_slice_dup (bd_json_path_get_text (event->payload, "data.navigationId"));
  guint32 index = bd_id_map_get (&self->paints, event->ref.track, g_str_hash (id));

  if (is_in_iframe (event))
    return;

  if (index != BD_NONE)
    {
      self->log->rows.items[index].range = event->range;
      self->log->rows.items[index].marker = event->ref;
    }
  else if (add (self, event, BD_WEB_MILESTONE, event->title) != NULL)
    {
      bd_id_map_set (&self->paints, &self->log->side.allocator, event->ref.track, g_str_hash (id),
                     self->log->rows.len - 1);
    }
}

static void
read_time_stamp (Finder *self, const Event *event)
{
  add (self, event, BD_WEB_MARK,
       bd_side_tables_read_text (&self->log->side, event->payload, "data.message", event->title));
}

static void
read_layout_shift (Finder *self, const Event *event)
{
  add (self, event, BD_WEB_LAYOUT_SHIFT, "");
}

static void
read_screenshot (Finder *self, const Event *event)
{
  if (bd_json_path_find (event->payload, "snapshot").len > 0)
    add (self, event, BD_WEB_SCREENSHOT, "snapshot");
}

static const struct
{
  const char *name;
  void (*read) (Finder *self, const Event *event);
  const char *title;
} readers[] = {
  { "EventTiming", read_interaction },
  { "PipelineReporter", read_frame_report },
  { "DrawFrame", read_drawn_frame },
  { "DroppedFrame", read_dropped_frame },
  { "navigationStart", read_navigation, "Nav" },
  { "firstContentfulPaint", read_milestone, "FCP" },
  { "largestContentfulPaint::Candidate", read_largest_paint, "LCP" },
  { "MarkDOMContent", read_milestone, "DCL" },
  { "MarkLoad", read_milestone, "Load" },
  { "TimeStamp", read_time_stamp, "TimeStamp" },
  { "LayoutShift", read_layout_shift },
  { "Screenshot", read_screenshot },
};

static void
read_track (Finder *self, BdTrackIndex index, const BdStringId *names, BdStringId report_name)
{
  const BdProfile *profile = self->profile;
  const BdTrack *track = &profile->tracks[index];

  self->last_frame = BD_NONE;
  self->has_frame_reports = FALSE;
  for (guint32 i = 0; i < track->n_markers && !self->has_frame_reports; i++)
    self->has_frame_reports = track->markers[i].name == report_name;

  for (guint32 i = 0; i < track->n_markers; i++)
    {
      const BdMarker *marker = &track->markers[i];
      Event event = { { index, i }, { marker->start_ns, marker->end_ns } };

      /* A page may call its marks what it likes, so they are told first. */
      if (bd_trace_is_user_mark (profile, TRUE, marker))
        {
          add (self, &event, marker->flags & BD_MARKER_INSTANT ? BD_WEB_MARK : BD_WEB_MEASURE,
               bd_profile_get_string (profile, marker->name));
          continue;
        }

      for (gsize reader = 0; reader < G_N_ELEMENTS (readers); reader++)
        if (marker->name == names[reader] &&
            !(marker->flags & (BD_MARKER_NO_START | BD_MARKER_NO_END)))
          {
            event.payload = bd_profile_get_payload (profile, marker->payload);
            event.title = readers[reader].title;
            readers[reader].read (self, &event);
          }
    }
}

void
bd_trace_find_web_events (const BdProfile *profile, BdWebEventLog *log)
{
  Finder self = { profile, log };
  BdStringId names[G_N_ELEMENTS (readers)];

  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++)
    names[i] = bd_profile_find_string (profile, readers[i].name);
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    read_track (&self, track, names, bd_profile_find_string (profile, "PipelineReporter"));

  bd_id_map_clear (&self.interactions);
  bd_id_map_clear (&self.paints);
}
