#include "config.h"

#include "app/workspace/bd-query-labels.h"

#include <glib/gi18n.h>

#include "profile/bd-format.h"

gboolean
bd_query_labels_offer_frames (const BdProfile *profile)
{
  for (BdFunctionIndex function = 0; function < profile->n_functions; function++)
    if ((profile->functions[function].flags & (BD_FUNCTION_JS | BD_FUNCTION_STAND_IN)) ==
        BD_FUNCTION_JS)
      return TRUE;

  return FALSE;
}

const char *
bd_query_labels_get_frames (BdFrameFilter frames)
{
  static const char *const labels[] = {
    [BD_FRAMES_ALL] = N_ ("All Frames"),
    [BD_FRAMES_JS] = N_ ("JavaScript"),
    [BD_FRAMES_NATIVE] = N_ ("Native"),
  };

  return _ (labels[frames]);
}

char *
bd_query_labels_dup_range (const BdProfile *profile, BdRange range)
{
  g_autofree char *start = bd_format_duration ((double) (range.start_ns - profile->range.start_ns));
  g_autofree char *length = bd_format_duration ((double) (range.end_ns - range.start_ns));

  /* Translators: a stretch of time, as in “250 ms from 1.20 s”. */
  return g_strdup_printf (_ ("%s from %s"), length, start);
}
