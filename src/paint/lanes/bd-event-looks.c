#include "config.h"

#include "paint/lanes/bd-event-looks.h"

#include <glib/gi18n.h>

#include "analysis/events/bd-packet-text.h"
#include "paint/bd-packet-colors.h"
#include "paint/bd-screenshot.h"
#include "profile/bd-format.h"
#include "report/wording/bd-chart-text.h"

/* The web platform calls an interaction good up to here. */
#define SLOW_INTERACTION_NS (200 * G_GINT64_CONSTANT (1000000))

#define FILMSTRIP_ROWS 3
#define THUMBNAIL_GAP 2
#define THUMBNAIL_SCALE 2 /* fine enough for any screen */
#define MIN_THUMBNAIL_WIDTH 16
#define MAX_THUMBNAILS 512

/* Among several categories, one with more rows than this starts collapsed. */
#define MAX_OPEN_CATEGORY_ROWS 2

static BdEventLook *
from_lane (const BdLane *lane)
{
  return bd_unconst (lane);
}

static const BdWebEvent *
get_event (const BdLane *lane, guint32 item)
{
  return bd_event_lane_get_web_event (from_lane (lane)->events, item);
}

static const BdRequest *
get_request (const BdLane *lane, guint32 item)
{
  return bd_event_lane_get_request (from_lane (lane)->events, item);
}

static const BdMarker *
get_marker (const BdLane *lane, guint32 item)
{
  return (const BdMarker *) lane->boxes->boxes + item;
}

static const char *
keep_label (const BdLane *lane, char *label)
{
  g_free (from_lane (lane)->label);
  return from_lane (lane)->label = label;
}

/* Working out a fill costs far more than drawing it. */
static BdColor
get_role_fill (const BdLane *lane, BdRole role, const BdPalette *palette)
{
  BdEventLook *self = from_lane (lane);

  for (BdRole other = 0; self->palette != palette && other < BD_ACTIVITY_N_ROLES; other++)
    self->fills[other] =
        bd_color_mix (bd_palette_get_role_color (palette, other), palette->background, 0.35);

  self->palette = palette;
  return self->fills[role];
}

static BdColor
get_marker_fill (const BdLane *lane, guint32 item, const BdPalette *palette)
{
  BdCategoryIndex category = get_marker (lane, item)->category;

  return get_role_fill (lane,
                        category != BD_NONE ? from_lane (lane)->profile->categories[category].role
                                            : BD_ROLE_OTHER,
                        palette);
}

static const char *
get_marker_label (const BdLane *lane, guint32 item)
{
  return bd_profile_get_string (from_lane (lane)->profile, get_marker (lane, item)->name);
}

static char *
describe_marker (const BdLane *lane, guint32 item)
{
  return bd_chart_text_describe_marker (from_lane (lane)->profile, get_marker (lane, item));
}

/* The hues are those of the browsers' own tools. */
static BdColor
get_event_fill (const BdLane *lane, guint32 item, const BdPalette *palette)
{
  static const BdRole roles[BD_WEB_SCREENSHOT + 1] = {
    [BD_WEB_MARK] = BD_ROLE_IPC,
    [BD_WEB_MEASURE] = BD_ROLE_IPC,
    [BD_WEB_MILESTONE] = BD_ROLE_DOM,
    [BD_WEB_INTERACTION] = BD_ROLE_SCRIPT,
    [BD_WEB_LAYOUT_SHIFT] = BD_ROLE_LAYOUT,
    [BD_WEB_FRAME] = BD_ROLE_GRAPHICS,
    [BD_WEB_PARTIAL_FRAME] = BD_ROLE_SCRIPT,
  };
  const BdWebEvent *event = get_event (lane, item);

  if (event->kind == BD_WEB_DROPPED_FRAME ||
      (event->kind == BD_WEB_INTERACTION &&
       event->range.end_ns - event->range.start_ns > SLOW_INTERACTION_NS))
    return bd_color_mix (palette->alert, palette->background, 0.45);

  return get_role_fill (lane, roles[event->kind], palette);
}

static const char *
get_event_label (const BdLane *lane, guint32 item)
{
  const BdWebEvent *event = get_event (lane, item);
  g_autofree char *length =
      bd_format_duration ((double) (event->range.end_ns - event->range.start_ns));

  if (event->kind == BD_WEB_FRAME)
    return keep_label (lane, g_steal_pointer (&length));
  if (event->kind == BD_WEB_INTERACTION || event->kind == BD_WEB_MEASURE)
    return keep_label (lane, g_strjoin (" · ", event->name, length, NULL));

  return bd_web_event_get_title (event);
}

static char *
describe_event (const BdLane *lane, guint32 item)
{
  return bd_chart_text_describe_web_event (from_lane (lane)->profile, get_event (lane, item));
}

static BdRange
get_handlers (const BdLane *lane, guint32 item)
{
  return get_event (lane, item)->handlers;
}

static BdColor
get_request_fill (const BdLane *lane, guint32 item, const BdPalette *palette)
{
  static const struct
  {
    const char *part; /* of the MIME type */
    BdRole role;
  } roles[] = {
    { "html", BD_ROLE_DOM },        { "javascript", BD_ROLE_SCRIPT }, { "css", BD_ROLE_LAYOUT },
    { "image/", BD_ROLE_GRAPHICS }, { "font", BD_ROLE_IPC },
  };
  const BdRequest *request = get_request (lane, item);

  for (gsize i = 0; i < G_N_ELEMENTS (roles); i++)
    if (strstr (request->mime_type, roles[i].part) != NULL)
      return get_role_fill (lane, roles[i].role, palette);

  return get_role_fill (lane, BD_ROLE_NETWORK, palette);
}

static const char *
get_request_label (const BdLane *lane, guint32 item)
{
  return keep_label (lane, bd_request_dup_short_name (get_request (lane, item)));
}

static char *
describe_request (const BdLane *lane, guint32 item)
{
  return bd_chart_text_describe_request (from_lane (lane)->profile, get_request (lane, item));
}

/* From the sending to the last byte, or all of a request whose phases are not known. */
static BdRange
get_transfer (const BdLane *lane, guint32 item)
{
  const BdRequest *request = get_request (lane, item);
  BdRange transfer = { request->phases[BD_PHASE_SERVER].start_ns,
                       request->phases[BD_PHASE_DOWNLOAD].end_ns };

  return transfer.start_ns < transfer.end_ns ? transfer : request->range;
}

static const BdPacketBox *
get_packet_box (const BdLane *lane, guint32 item)
{
  return (const BdPacketBox *) lane->boxes->boxes + item;
}

static BdColor
get_packet_fill (const BdLane *lane, guint32 item, const BdPalette *palette)
{
  return bd_packet_part_get_fill (get_packet_box (lane, item)->part, palette);
}

static const char *
get_packet_label (const BdLane *lane, guint32 item)
{
  return bd_packet_part_get_label (get_packet_box (lane, item)->part);
}

static char *
describe_packets (const BdLane *lane, guint32 item)
{
  return bd_chart_text_describe_packets (from_lane (lane)->profile, get_packet_box (lane, item));
}

/* Borrowed until the next call. Returns NULL for a picture that cannot be shown. */
static cairo_surface_t *
get_thumbnail (BdEventLook *self, guint32 item, int height)
{
  gpointer thumbnail;

  if (self->thumbnails == NULL)
    self->thumbnails =
        g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) cairo_surface_destroy);
  if (height != self->thumbnail_height || g_hash_table_size (self->thumbnails) >= MAX_THUMBNAILS)
    g_hash_table_remove_all (self->thumbnails);
  self->thumbnail_height = height;

  if (!g_hash_table_lookup_extended (self->thumbnails, GUINT_TO_POINTER (item), NULL, &thumbnail))
    {
      thumbnail = bd_screenshot_decode (
          bd_web_event_get_picture (get_event (&self->lane, item), self->profile),
          height * THUMBNAIL_SCALE);
      if (thumbnail != NULL)
        cairo_surface_set_device_scale (thumbnail, THUMBNAIL_SCALE, THUMBNAIL_SCALE);
      g_hash_table_insert (self->thumbnails, GUINT_TO_POINTER (item), thumbnail);
    }

  return thumbnail;
}

/* Pictures stand side by side, and each shows the screen as it was at its left edge. So no more are
 * decoded than fit the view.
 */
static char *
paint_filmstrip (const BdLane *lane, const BdTimePainter *time, cairo_t *cr, int y, int height)
{
  int end = (int) time->axis.width;
  double first_x = bd_time_axis_to_x (&time->axis, lane->boxes->ranges[0].start_ns);

  for (int x = (int) CLAMP (first_x, 0, end), width; x < end; x += width + THUMBNAIL_GAP)
    {
      guint32 item =
          bd_lane_find_nearest (lane, 0, bd_time_axis_to_time (&time->axis, x), BD_RANGE_ALL);
      cairo_surface_t *thumbnail =
          item != BD_NONE ? get_thumbnail (from_lane (lane), item, height - 2) : NULL;

      width = thumbnail != NULL ? cairo_image_surface_get_width (thumbnail) / THUMBNAIL_SCALE + 2
                                : height;
      width = MIN (MAX (width, MIN_THUMBNAIL_WIDTH), end - x);
      bd_color_fill (time->palette->neutral, cr, time->x + x, y, width, height);
      if (thumbnail == NULL)
        continue;

      cairo_set_source_surface (cr, thumbnail, time->x + x + 1, y + 1);
      cairo_rectangle (cr, time->x + x + 1, y + 1, width - 1, height - 2);
      cairo_fill (cr);
    }

  return NULL;
}

#define WEB_EVENT_KIND(...)                                                                        \
  {                                                                                                \
    get_event_fill, get_event_label, BD_TEXT_STYLE_PLAIN, describe_event, __VA_ARGS__              \
  }

static const struct
{
  const char *title;
  guint32 n_usual_rows;
  BdLaneKind kind;
} looks[] = {
  [BD_EVENT_LANE_SCREENSHOTS] = { N_ ("Screenshots"), 0,
                                  WEB_EVENT_KIND (.paint_band = paint_filmstrip) },
  [BD_EVENT_LANE_INTERACTIONS] = { N_ ("Interactions"), 2,
                                   WEB_EVENT_KIND (.get_core = get_handlers,
                                                   .has_side_labels = TRUE) },
  [BD_EVENT_LANE_TIMINGS] = { N_ ("Timings"), 3, WEB_EVENT_KIND (.has_side_labels = TRUE) },
  [BD_EVENT_LANE_NETWORK] = { N_ ("Network"),
                              3,
                              { get_request_fill, get_request_label, BD_TEXT_STYLE_PLAIN,
                                describe_request, .get_core = get_transfer,
                                .has_side_labels = TRUE } },
  [BD_EVENT_LANE_PACKETS] = { N_ ("Packets"),
                              3,
                              { get_packet_fill, get_packet_label, BD_TEXT_STYLE_PLAIN,
                                describe_packets } },
  [BD_EVENT_LANE_FRAMES] = { N_ ("Frames"), 1, WEB_EVENT_KIND () },
  [BD_EVENT_LANE_LAYOUT_SHIFTS] = { N_ ("Layout shifts"), 1, WEB_EVENT_KIND () },
  [BD_EVENT_LANE_STATES] = { N_ ("State"),
                             0,
                             { get_marker_fill, get_marker_label, BD_TEXT_STYLE_PLAIN,
                               describe_marker } },
  [BD_EVENT_LANE_MARKERS] = { N_ ("Markers"),
                              4,
                              { get_marker_fill, get_marker_label, BD_TEXT_STYLE_PLAIN,
                                describe_marker } },
};

void
bd_event_look_set_events (BdEventLook *self, const BdProfile *profile, const BdEventLane *events)
{
  if (self->events == NULL && events->category != BD_NONE &&
      events->rows->n_rows > MAX_OPEN_CATEGORY_ROWS)
    self->lane.fold = BD_LANE_COLLAPSED;

  self->profile = profile;
  self->events = events;
  self->lane.kind = &looks[events->kind].kind;
  self->lane.boxes = events->rows;
  self->lane.n_usual_rows = looks[events->kind].n_usual_rows;
  self->lane.n_tall_rows = events->kind == BD_EVENT_LANE_SCREENSHOTS ? FILMSTRIP_ROWS : 0;
}

void
bd_event_look_clear (BdEventLook *self)
{
  g_clear_pointer (&self->thumbnails, g_hash_table_unref);
  g_clear_pointer (&self->label, g_free);
}

const char *
bd_event_look_get_title (const BdEventLook *self)
{
  if (self->events->category != BD_NONE)
    return bd_profile_get_string (self->profile,
                                  self->profile->categories[self->events->category].name);

  return _ (looks[self->events->kind].title);
}
