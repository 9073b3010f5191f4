#include "config.h"

#include <glib/gi18n.h>

#include "analysis/events/bd-packet-text.h"
#include "profile/bd-excerpt.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-chart-text.h"

char *
bd_chart_text_format_time (const BdProfile *profile, gint64 time_ns)
{
  /* Translators: a point in time, in milliseconds. */
  return g_strdup_printf (_ ("%.3f ms"), (double) (time_ns - profile->range.start_ns) / 1e6);
}

static char *
join (const char *name, char *facts, const char *origin)
{
  g_autofree char *taken = facts;
  g_autofree char *line = g_strjoin (" · ", name, taken, origin[0] != '\0' ? origin : NULL, NULL);

  return bd_format_printable (line);
}

char *
bd_chart_text_describe_call (const BdProfile *profile,
                             BdFunctionIndex function,
                             BdRange range,
                             gboolean is_exact)
{
  g_autofree char *length = bd_format_duration ((double) (range.end_ns - range.start_ns));
  g_autofree char *start = bd_chart_text_format_time (profile, range.start_ns);
  g_autofree char *origin = bd_wording_origin (profile, function);

  return join (
      bd_profile_get_function_name (profile, function),
      /* Translators: a duration, and the time at which it starts. */
      g_strdup_printf (is_exact ? _ ("%s from %s") : _ ("about %s from %s"), length, start),
      origin);
}

char *
bd_chart_text_describe_marker (const BdProfile *profile, const BdMarker *marker)
{
  const char *name = bd_profile_get_string (profile, marker->name);
  g_autofree char *length = bd_format_duration ((double) (marker->end_ns - marker->start_ns));
  g_autofree char *start = bd_chart_text_format_time (profile, marker->start_ns);
  gboolean is_cut = (marker->flags & (BD_MARKER_NO_START | BD_MARKER_NO_END)) != 0;

  if (marker->flags & BD_MARKER_INSTANT)
    /* Translators: %s is a time. */
    return join (name, g_strdup_printf (_ ("at %s"), start), "");

  return join (
      name, g_strdup_printf (is_cut ? _ ("at least %s from %s") : _ ("%s from %s"), length, start),
      "");
}

char *
bd_chart_text_describe_point (const BdProfile *profile, const BdCounter *counter, guint32 point)
{
  g_autofree char *value = bd_format_value (counter->values[point], counter->unit);
  g_autofree char *time = bd_chart_text_format_time (profile, counter->times_ns[point]);

  return join (bd_profile_get_string (profile, counter->name),
               /* Translators: a counter's value, and a time. */
               g_strdup_printf (_ ("%s at %s"), value, time), "");
}

const char *
bd_web_event_get_title (const BdWebEvent *self)
{
  static const char *const titles[BD_WEB_SCREENSHOT + 1] = {
    [BD_WEB_LAYOUT_SHIFT] = N_ ("Layout shift"),
    [BD_WEB_FRAME] = N_ ("Frame"),
    [BD_WEB_PARTIAL_FRAME] = N_ ("Partly presented frame"),
    [BD_WEB_DROPPED_FRAME] = N_ ("Dropped frame"),
    [BD_WEB_SCREENSHOT] = N_ ("Screenshot"),
  };

  return titles[self->kind] != NULL ? _ (titles[self->kind]) : self->name;
}

static char *
describe_range (const BdProfile *profile, BdRange range)
{
  g_autofree char *length = bd_format_duration ((double) (range.end_ns - range.start_ns));
  g_autofree char *start = bd_chart_text_format_time (profile, range.start_ns);

  return range.start_ns == range.end_ns ? g_strdup_printf (_ ("at %s"), start)
                                        : g_strdup_printf (_ ("%s from %s"), length, start);
}

static char *
describe_stages (const BdWebEvent *event)
{
  g_autofree char *delay =
      bd_format_duration ((double) (event->handlers.start_ns - event->range.start_ns));
  g_autofree char *handlers =
      bd_format_duration ((double) (event->handlers.end_ns - event->handlers.start_ns));
  g_autofree char *presentation =
      event->handlers.end_ns < event->range.end_ns
          ? bd_format_duration ((double) (event->range.end_ns - event->handlers.end_ns))
          : g_strdup (C_ ("duration", "unknown"));

  /* Translators: the three stages of an interaction, each with a duration. */
  return g_strdup_printf (_ ("input delay %s, handlers %s, presentation %s"), delay, handlers,
                          presentation);
}

char *
bd_chart_text_describe_web_event (const BdProfile *profile, const BdWebEvent *event)
{
  g_autofree char *stages =
      event->kind == BD_WEB_INTERACTION ? describe_stages (event) : g_strdup ("");

  return join (bd_web_event_get_title (event), describe_range (profile, event->range), stages);
}

char *
bd_request_dup_short_name (const BdRequest *self)
{
  gsize end = strcspn (self->url, "?#");

  while (end > 0 && self->url[end - 1] == '/')
    end--;

  gsize start = end;

  while (start > 0 && self->url[start - 1] != '/')
    start--;

  return g_strndup (self->url + start, end - start);
}

char *
bd_chart_text_describe_request (const BdProfile *profile, const BdRequest *request)
{
  g_autofree char *name = bd_request_dup_short_name (request);
  g_autofree char *url = bd_excerpt_line (request->url);

  return join (name, describe_range (profile, request->range), url);
}

char *
bd_chart_text_describe_packets (const BdProfile *profile, const BdPacketBox *box)
{
  g_autofree char *name = bd_request_dup_short_name (box->request);

  return join (bd_packet_part_get_label (box->part), describe_range (profile, box->range), name);
}
