#include "config.h"

#include <glib/gi18n.h>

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
