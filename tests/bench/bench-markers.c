/* Times what the Markers page asks of the model: bench-markers FILE. */

#include "analysis/events/bd-jank.h"
#include "analysis/events/bd-marker-summary.h"
#include "analysis/events/bd-requests.h"
#include "formats/bd-load.h"

#define N_RUNS 5

static void
report (const char *name, guint32 n_rows, gint64 duration_us)
{
  g_print ("%-24s %9u rows %8.1f ms\n", name, n_rows, (double) duration_us / 1000);
}

/* Gives the best of a few runs. A list that is not sorted is summarized. */
static void
time_list (const char *name, const BdProfile *profile, const BdQuery *query, BdMarkerOrder order)
{
  gint64 best_us = G_MAXINT64;
  guint32 n_rows = 0;

  for (int run = 0; run < N_RUNS; run++)
    {
      gint64 start_us = g_get_monotonic_time ();
      g_autoptr (BdMarkerList) list =
          bd_marker_list_new (profile, query, order, order == BD_MARKERS_BY_DURATION, NULL, NULL);

      if (order == BD_MARKERS_AS_STORED)
        bd_marker_summary_free (bd_marker_summary_new (list, NULL));
      best_us = MIN (best_us, g_get_monotonic_time () - start_us);
      n_rows = list->n_rows;
    }

  report (name, n_rows, best_us);
}

static void
time_derivations (const BdProfile *profile)
{
  gint64 start_us = g_get_monotonic_time ();
  guint32 n_rows = bd_request_log_get (profile, NULL)->rows.len;

  report ("requests", n_rows, g_get_monotonic_time () - start_us);

  start_us = g_get_monotonic_time ();
  n_rows = bd_janks_get (profile, NULL)->rows.len;
  report ("jank", n_rows, g_get_monotonic_time () - start_us);
}

int
main (int argc, char **argv)
{
  static const char *const searches[] = { "click", "e", "/^Run.*k$/" };
  g_autoptr (GError) error = NULL;

  if (argc != 2)
    {
      g_printerr ("Usage: bench-markers FILE\n");
      return 77;
    }

  g_autoptr (BdProfile) profile = bd_load_file (argv[1], NULL, NULL, &error);
  if (profile == NULL)
    {
      g_printerr ("%s\n", error->message);
      return 1;
    }

  g_autoptr (BdQuery) query = bd_query_new (profile);

  time_derivations (profile);
  time_list ("by start", profile, query, BD_MARKERS_BY_START);
  time_list ("by duration", profile, query, BD_MARKERS_BY_DURATION);
  time_list ("by name", profile, query, BD_MARKERS_BY_NAME);
  time_list ("summary", profile, query, BD_MARKERS_AS_STORED);

  for (gsize i = 0; i < G_N_ELEMENTS (searches); i++)
    {
      bd_query_set_search (query, searches[i]);
      time_list (searches[i], profile, query, BD_MARKERS_BY_START);
    }

  return 0;
}
