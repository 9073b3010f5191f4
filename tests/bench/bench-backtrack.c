/* Times the causal graph and one walk with all its blockers, and weighs them against the load.
 *
 *   bench-backtrack FILE OBJECTIVE
 */

#include <sys/resource.h>

#include "analysis/backtrack/bd-objective-list.h"
#include "formats/bd-load.h"

static double
get_peak_mb (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return (double) usage.ru_maxrss * 1024 / 1e6;
}

/* Returns the milliseconds since the last call. */
static double
lap (GTimer *timer)
{
  double elapsed_ms = g_timer_elapsed (timer, NULL) * 1000;

  g_timer_start (timer);
  return elapsed_ms;
}

static gboolean
measure (const char *file, const char *name, GError **error)
{
  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (BdProfile) profile = bd_load_file (file, NULL, NULL, error);
  if (profile == NULL)
    return FALSE;

  double load_mb = get_peak_mb ();

  g_print ("load   %6.0f ms, peak %.1f MB\n", lap (timer), load_mb);

  const BdCausalGraph *graph = bd_causal_graph_get (profile, error);
  if (graph == NULL)
    return FALSE;

  g_print ("graph  %6.0f ms, %u tasks, %u edges, peak +%.0f%%\n", lap (timer), graph->n_tasks,
           graph->n_edges, 100 * (get_peak_mb () / load_mb - 1));

  BdCausalName wanted = bd_interner_find (&graph->side.names, bd_slice_from_string (name));

  for (guint32 i = 0; i < graph->n_objectives; i++)
    if (graph->objectives[i].name == wanted)
      {
        BdGoal goal = bd_goal_for_objective (graph, i);
        g_autoptr (BdWalker) walker = bd_walker_new (graph, error);
        g_autoptr (BdCriticalPath) path =
            walker != NULL ? bd_walker_walk (walker, &goal, error) : NULL;

        if (path != NULL)
          g_print ("walk   %6.0f ms, %u segments, %u blockers, peak +%.0f%%\n", lap (timer),
                   path->segments.len, path->blockers.len, 100 * (get_peak_mb () / load_mb - 1));
        return path != NULL;
      }

  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "no objective %s", name);
  return FALSE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc == 3 && measure (argv[1], argv[2], &error))
    return 0;

  g_printerr ("%s\n", error != NULL ? error->message : "usage: bench-backtrack FILE OBJECTIVE");
  return 1;
}
