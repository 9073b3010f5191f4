#include "config.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-matcher.h"
#include "app/pages/backtrack/bd-backtrack-page-private.h"

enum
{
  COLUMN_LATENCY,
  COLUMN_P95,
  COLUMN_COUNT,
};

void
bd_backtrack_page_mark_choice (BdBacktrackPage *self)
{
  guint32 occurrence = self->choice.is_whole_group ? BD_NONE : self->choice.occurrence;

  if (bd_table_get_n_rows (self->objectives) > 0)
    bd_table_select (self->objectives, bd_objective_rows_find (&self->objective_rows,
                                                               self->choice.group, occurrence));
}

void
bd_backtrack_page_list_objectives (BdBacktrackPage *self)
{
  if (self->catalog == NULL)
    return;

  const BdObjectiveList *list = self->catalog->list;
  const char *pattern = gtk_editable_get_text (self->filter);
  g_autoptr (GError) error = NULL;
  g_autoptr (BdMatcher) matcher = *pattern != '\0' ? bd_matcher_new (pattern, &error) : NULL;
  gboolean has_repeats = list->groups.len < self->catalog->graph->n_objectives;

  bd_table_clear (self->objectives);
  g_array_set_size (self->listed_groups, 0);
  if (error != NULL)
    {
      bd_table_show_error (self->objectives, error);
      return;
    }

  for (guint32 i = 0; i < list->groups.len; i++)
    if (matcher == NULL ||
        bd_matcher_matches (
            matcher, bd_causal_graph_get_name (self->catalog->graph, list->groups.items[i].name)))
      g_array_append_val (self->listed_groups, i);

  bd_table_set_column_title (self->objectives, COLUMN_LATENCY,
                             has_repeats ? _ ("Median") : _ ("Latency"));
  bd_table_set_column_visible (self->objectives, COLUMN_P95, has_repeats);
  bd_table_set_column_visible (self->objectives, COLUMN_COUNT, has_repeats);
  bd_table_set_empty_text (self->objectives, list->groups.len > 0
                                                 ? _ ("No objective matches.")
                                                 : _ ("This recording has no objectives."));
  self->objective_rows = (BdObjectiveRows){ self->catalog->profile,
                                            self->catalog->graph,
                                            list,
                                            self->listed_groups->len,
                                            (const guint32 *) self->listed_groups->data,
                                            self->catalog->group_of_occurrence };
  bd_table_set_rows (self->objectives, &self->objective_rows, 0);
  bd_backtrack_page_mark_choice (self);
}

static void
context_menu_cb (BdBacktrackPage *self, BdItem item, double x, double y)
{
  bd_page_popup_table_menu (BD_PAGE (self), NULL, self->objectives, x, y);
}

static void
stop_filter_cb (BdBacktrackPage *self)
{
  gtk_editable_set_text (self->filter, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->objectives));
}

void
bd_backtrack_page_add_objectives (BdBacktrackPage *self)
{
  static const BdShownColumn shown[] = {
    { "median_ms", .width_chars = 7 },
    { "p95_ms", .width_chars = 7 },
    { "count", .width_chars = 5 },
    { "name" },
    { NULL },
  };
  BdTable *table = self->objectives = bd_table_new (_ ("Objectives"), &bd_objective_source, shown);

  gtk_box_append (self->objectives_box, GTK_WIDGET (table));

  g_signal_connect_swapped (table, "context-menu", G_CALLBACK (context_menu_cb), self);
  g_signal_connect_swapped (table, "activated", G_CALLBACK (gtk_widget_grab_focus), self);
  g_signal_connect_swapped (self->filter, "changed", G_CALLBACK (bd_backtrack_page_list_objectives),
                            self);
  g_signal_connect_swapped (self->filter, "stop-search", G_CALLBACK (stop_filter_cb), self);
}
