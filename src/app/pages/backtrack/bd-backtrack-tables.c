#include "config.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-matcher.h"
#include "app/pages/backtrack/bd-backtrack-page-private.h"

#define OBJECTIVE_LATENCY 0
#define OBJECTIVE_P95 1
#define OBJECTIVE_COUNT 2
#define BLOCKER_DELAY 0
#define BLOCKER_PATHS 1
#define KIND_MEDIAN 1
#define KIND_P95 2
#define KIND_BUDGET 3

void
bd_backtrack_page_fill_path_tables (BdBacktrackPage *self)
{
  BdWalk *walk = self->walk;
  BdItem need = bd_table_get_selected (self->needs);
  guint32 n_needs = bd_table_get_n_rows (self->needs);

  if (walk == NULL)
    {
      bd_table_clear (self->segments);
      bd_table_clear (self->needs);
      return;
    }

  self->path_rows =
      (BdCriticalPathRows){ walk->profile, walk->graph, walk->path, walk->choices.items };
  bd_table_set_rows (self->segments, &self->path_rows, walk->path->segments.len);
  bd_table_set_rows (self->needs, &self->path_rows, walk->choices.len);

  /* Ticking a row makes a new walk with the same rows. */
  if (n_needs == walk->choices.len && gtk_widget_has_focus (GTK_WIDGET (self->needs)))
    bd_table_select (self->needs, need);
}

static void
fill_blockers (BdBacktrackPage *self)
{
  gboolean is_whole_group = self->choice.is_whole_group;
  BdCriticalPathTally *own = self->walk != NULL ? self->walk->tally : NULL;
  BdCriticalPathTally *tally = is_whole_group ? self->tally : own;

  /* Selecting a row can lead to another occurrence, and the row stays selected meanwhile. */
  if (tally != NULL && tally == self->ranked)
    return;

  self->ranked = tally;
  bd_table_set_column_title (self->blockers, BLOCKER_DELAY,
                             is_whole_group ? _ ("Delay of All Paths") : _ ("Delay"));
  bd_table_set_column_visible (self->blockers, BLOCKER_PATHS, is_whole_group);
  bd_table_set_empty_text (self->blockers, tally != NULL ? _ ("Nothing ran while the path waited.")
                                                         : _ ("Following every occurrence…"));
  bd_table_clear (self->blockers);
  g_clear_pointer (&self->blocker_rows, g_free);
  if (tally == NULL)
    return;

  self->blocker_rows = bd_folded_blockers_new (&tally->ranking);
  bd_table_set_rows (self->blockers, self->blocker_rows, 0);
}

void
bd_backtrack_page_fill_tally_tables (BdBacktrackPage *self)
{
  const BdCriticalPathTally *all = bd_backtrack_page_get_all_paths (self);
  gboolean has_many = all != NULL && all == self->tally;
  BdItem selected = bd_table_get_selected (self->kinds);

  fill_blockers (self);
  bd_table_set_column_visible (self->kinds, KIND_MEDIAN, has_many);
  bd_table_set_column_visible (self->kinds, KIND_P95, has_many);
  bd_table_set_column_visible (self->kinds, KIND_BUDGET, bd_budgets_has_any (&self->budgets));
  bd_table_clear (self->kinds);
  if (self->walk == NULL)
    return;

  self->kind_rows = (BdCriticalPathRows){ .path = self->walk->path };
  if (all != NULL)
    {
      self->kind_times = bd_kind_times (all->summary, self->budgets.counted);
      self->kind_rows.times = &self->kind_times;
      self->kind_rows.budgets = &self->budgets;
      self->kind_rows.summary = all->summary;
    }

  guint32 n_kinds = bd_critical_path_rows_count_kinds (&self->kind_rows);

  /* Ticking a kind fills the table again, and must not move the keyboard's place. */
  bd_table_set_rows (self->kinds, &self->kind_rows, n_kinds);
  if (selected < n_kinds)
    bd_table_select (self->kinds, selected);
}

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
  gboolean has_repeats = FALSE;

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

  for (guint32 i = 0; i < list->groups.len; i++)
    has_repeats |= list->groups.items[i].n_occurrences > 1;

  bd_table_set_column_title (self->objectives, OBJECTIVE_LATENCY,
                             has_repeats ? _ ("Median") : _ ("Latency"));
  bd_table_set_column_visible (self->objectives, OBJECTIVE_P95, has_repeats);
  bd_table_set_column_visible (self->objectives, OBJECTIVE_COUNT, has_repeats);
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
