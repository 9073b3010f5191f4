#include "bd-test.h"

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

char *
bd_test_fold_breakdown (const BdBreakdown *breakdown)
{
  const BdCallPathTable *paths = breakdown->paths;
  g_autoptr (GPtrArray) lines = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (BdCallPathIndex leaf = 0; leaf < bd_call_path_table_get_size (paths); leaf++)
    {
      if (breakdown->costs[leaf].self == 0)
        continue;

      GString *line = g_string_new (NULL);

      for (BdCallPathIndex path = leaf; path != BD_NONE;
           path = bd_call_path_table_get_parent (paths, path))
        {
          g_string_prepend_c (line, path == leaf ? ' ' : ';');
          g_string_prepend (
              line, bd_profile_get_function_name (breakdown->profile,
                                                  bd_call_path_table_get_function (paths, path)));
        }
      g_string_append_printf (line, "%.15g\n", breakdown->costs[leaf].self);
      g_ptr_array_add (lines, g_string_free (line, FALSE));
    }

  g_ptr_array_sort (lines, compare_lines);
  return g_strjoinv ("", (char **) lines->pdata);
}

char *
bd_test_fold (const BdProfile *profile, const BdQuery *query)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, &error);

  g_assert_no_error (error);
  return bd_test_fold_breakdown (breakdown);
}

char *
bd_test_dump_tree (BdCallTree *tree)
{
  const BdProfile *profile = bd_call_tree_get_breakdown (tree)->profile;
  g_autoptr (GArray) pending = g_array_new (FALSE, TRUE, sizeof (BdNodeIndex));
  GString *out = g_string_new (NULL);

  g_array_set_size (pending, 1);
  while (pending->len > 0)
    {
      BdNodeIndex node = g_array_index (pending, BdNodeIndex, pending->len - 1);
      BdCallNode call = *bd_call_tree_get_node (tree, node);
      BdNodeIndex first_child;
      guint32 n_children = bd_call_tree_expand (tree, node, &first_child);

      g_array_set_size (pending, pending->len - 1);
      for (BdNodeIndex child = first_child + n_children; child-- > first_child;)
        g_array_append_val (pending, child);

      if (node != BD_NODE_ROOT)
        g_string_append_printf (out, "%*s%s %.15g %.15g\n", (int) call.depth - 1, "",
                                bd_profile_get_function_name (profile, call.function),
                                call.cost.total, call.cost.self);
    }

  return g_string_free (out, FALSE);
}

#define STRING(id) bd_profile_get_string (profile, id)
#define PAYLOAD(id) bd_profile_get_payload (profile, id).data
#define TIME G_GINT64_FORMAT

static void
dump_stacks (GString *out, const BdProfile *profile)
{
  for (BdStackIndex stack = 0; stack < profile->n_stacks; stack++)
    {
      const BdFrame *frame = &profile->frames[profile->stack_frames[stack]];
      const BdFunction *function = &profile->functions[frame->function];
      const BdLibrary *library = &profile->libraries[function->library];

      g_assert_true (profile->stack_parents[stack] + 1 <= stack);
      g_string_append_printf (
          out,
          "stack %d: %s %s:%u:%u %s %s flags %d, at %" G_GINT64_MODIFIER "x line %u+%u %s %s\n",
          (int) profile->stack_parents[stack], STRING (function->name), STRING (function->file),
          function->line, function->column, STRING (library->name), STRING (library->build_id),
          function->flags, frame->address, frame->line, frame->inline_depth, STRING (frame->tier),
          STRING (profile->categories[profile->stack_categories[stack]].name));
    }
}

static void
dump_series (GString *out, const BdProfile *profile, const BdSeries *series)
{
  g_string_append_printf (out, " series %s\n", STRING (profile->metrics[series->metric].id));
  for (guint32 row = 0; row < series->n_rows; row++)
    {
      g_string_append_printf (out, "  %d %.17g", (int) series->stacks[row],
                              bd_series_get_weight (series, row));
      if (series->times_ns != NULL)
        g_string_append_printf (out, " at %" TIME, series->times_ns[row]);
      if (series->durations_ns != NULL)
        g_string_append_printf (out, " for %" TIME, series->durations_ns[row]);
      if (series->idle != NULL && series->idle[row])
        g_string_append (out, " idle");
      if (series->classes != NULL)
        g_string_append_printf (out, " class %s", STRING (series->classes[row]));
      if (series->freed_ns != NULL)
        g_string_append_printf (out, " freed %" TIME, series->freed_ns[row]);
      g_string_append_c (out, '\n');
    }
}

static void
dump_track (GString *out, const BdProfile *profile, const BdTrack *track)
{
  g_string_append_printf (out, "track %s/%s %s/%s\n",
                          STRING (profile->processes[track->process].pid), STRING (track->tid),
                          STRING (profile->processes[track->process].name), STRING (track->name));

  for (guint32 i = 0; i < track->n_series; i++)
    dump_series (out, profile, &track->series[i]);

  for (guint32 i = 0; i < track->n_spans; i++)
    g_string_append_printf (out, " span %" TIME "..%" TIME " %d %s\n", track->spans[i].start_ns,
                            track->spans[i].end_ns, (int) track->spans[i].stack,
                            PAYLOAD (track->spans[i].payload));

  for (guint32 i = 0; i < track->n_markers; i++)
    {
      const BdMarker *marker = &track->markers[i];

      g_assert_true (marker->stack == BD_NONE || marker->stack < profile->n_stacks);
      g_string_append_printf (out, " marker %" TIME "..%" TIME " %s %s %s %d flags %d %s\n",
                              marker->start_ns, marker->end_ns, STRING (marker->name),
                              STRING (profile->categories[marker->category].name),
                              STRING (marker->type), (int) marker->stack, marker->flags,
                              PAYLOAD (marker->payload));
    }

  for (guint32 i = 0; i < track->n_flow_events; i++)
    g_string_append_printf (out, " flow %" TIME " %" G_GUINT64_FORMAT " %s %d\n",
                            track->flow_events[i].time_ns, track->flow_events[i].key,
                            STRING (track->flow_events[i].name), track->flow_events[i].phase);
}

char *
bd_test_dump_profile (const BdProfile *profile)
{
  GString *out = g_string_new (NULL);

  g_string_append_printf (out, "%s %" TIME "..%" TIME "\n", profile->format,
                          profile->range.start_ns, profile->range.end_ns);
  for (const BdDiagnostic *const *warning = profile->warnings; *warning != NULL; warning++)
    g_string_append_printf (out, "warning %s\n", bd_diagnostic_get_json (*warning));

  for (BdMetricIndex i = 0; i < profile->n_metrics; i++)
    g_string_append_printf (out, "metric %s %.17g %s\n", STRING (profile->metrics[i].id),
                            profile->metrics[i].total, STRING (profile->metrics[i].unit_name));

  dump_stacks (out, profile);
  for (BdTrackIndex i = 0; i < profile->n_tracks; i++)
    dump_track (out, profile, &profile->tracks[i]);

  for (guint32 i = 0; i < profile->n_counters; i++)
    {
      const BdCounter *counter = &profile->counters[i];

      g_string_append_printf (out, "counter %s %d\n", STRING (counter->name), (int) counter->track);
      for (guint32 point = 0; point < counter->n_points; point++)
        g_string_append_printf (out, " %" TIME " %.17g\n", counter->times_ns[point],
                                counter->values[point]);
    }

  return g_string_free (out, FALSE);
}
