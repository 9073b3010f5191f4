#include "config.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-matcher.h"
#include "app/bd-menus.h"
#include "app/pages/backtrack/bd-backtrack-page-private.h"

#define OBJECTIVE_LATENCY 0
#define OBJECTIVE_P95 1
#define OBJECTIVE_COUNT 2
#define BLOCKER_DELAY 0
#define BLOCKER_PATHS 1
#define KIND_MEDIAN 1
#define KIND_P95 2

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
  if (tally != NULL)
    bd_table_set_rows (self->blockers, &tally->ranking, tally->ranking.n_blockers);
  else
    bd_table_clear (self->blockers);
}

void
bd_backtrack_page_fill_tally_tables (BdBacktrackPage *self)
{
  fill_blockers (self);
  bd_table_set_column_visible (self->kinds, KIND_MEDIAN, self->tally != NULL);
  bd_table_set_column_visible (self->kinds, KIND_P95, self->tally != NULL);
  bd_table_clear (self->kinds);
  if (self->walk == NULL)
    return;

  self->kind_rows =
      (BdCriticalPathRows){ .path = self->walk->path,
                            .times = self->tally != NULL ? &self->tally->times : NULL };
  bd_table_set_rows (self->kinds, &self->kind_rows,
                     bd_critical_path_rows_count_kinds (&self->kind_rows));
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

static void
objective_selected_cb (BdBacktrackPage *self, BdItem item)
{
  if (item == BD_NONE)
    return;

  guint32 occurrence;
  guint32 group = bd_objective_rows_get_group (&self->objective_rows, item, &occurrence);

  bd_backtrack_page_choose (self, group, occurrence);
}

static void
take_first_match_cb (BdBacktrackPage *self)
{
  if (bd_table_get_n_rows (self->objectives) == 0)
    return;

  if (bd_table_get_selected (self->objectives) == BD_NONE)
    objective_selected_cb (self, bd_table_get_item (self->objectives, 0));
  gtk_widget_grab_focus (GTK_WIDGET (self->objectives));
}

static void
blocker_selected_cb (BdBacktrackPage *self, BdItem item)
{
  if (item == BD_NONE || self->walk == NULL)
    return;

  const BdRankedBlocker *blocker = &self->ranked->ranking.blockers[item];

  bd_backtrack_page_seek_blocker (
      self, self->choice.is_whole_group ? blocker->worst_path : self->choice.occurrence,
      blocker->worst.range);
}

static void
segment_selected_cb (BdBacktrackPage *self, BdItem item)
{
  bd_backtrack_page_select (self, item != BD_NONE
                                      ? (BdLaneSpot){ &self->walk->lanes->whole.lane,
                                                      BD_CRITICAL_PATH_ROW_SEGMENTS, item }
                                      : BD_LANE_SPOT_NONE);
}

static void
need_selected_cb (BdBacktrackPage *self, BdItem item)
{
  guint32 need = item != BD_NONE ? self->walk->choices.items[item].need : BD_NONE;

  bd_backtrack_page_select (self, need != BD_NONE && self->walk->path->segments.len > 0
                                      ? (BdLaneSpot){ &self->walk->lanes->needs.lane, need, need }
                                      : BD_LANE_SPOT_NONE);
}

static void
need_toggled_cb (BdBacktrackPage *self, BdItem item)
{
  const BdNeedChoice *choice = &self->walk->choices.items[item];

  if (choice->is_optional)
    bd_backtrack_page_toggle_need (self,
                                   bd_causal_graph_get_name (self->walk->graph, choice->name));
}

static void
stop_filter_cb (BdBacktrackPage *self)
{
  gtk_editable_set_text (self->filter, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->objectives));
}

static void
add_objectives (BdBacktrackPage *self)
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

  bd_page_give_table_menu (table, NULL);
  g_signal_connect_swapped (table, "activated", G_CALLBACK (gtk_widget_grab_focus), self);
  g_signal_connect_swapped (self->filter, "changed", G_CALLBACK (bd_backtrack_page_list_objectives),
                            self);
  g_signal_connect_swapped (self->filter, "stop-search", G_CALLBACK (stop_filter_cb), self);
  g_signal_connect_swapped (self->filter, "activate", G_CALLBACK (take_first_match_cb), self);
  g_signal_connect_swapped (table, "selection-changed", G_CALLBACK (objective_selected_cb), self);
}

static void
activated_cb (GtkWidget *page)
{
  gtk_widget_activate_action (page, "win.backtrack-zoom-to-selection", NULL);
}

/* A table whose rows are in the lanes has a @selected_cb. */
static BdTable *
add_table (BdBacktrackPage *self,
           const char *name,
           const char *title,
           const BdTableSource *source,
           const BdShownColumn *shown,
           void (*selected_cb) (BdBacktrackPage *self, BdItem item))
{
  BdTable *table = bd_table_new (title, source, shown);

  bd_add_choice (self->section_buttons, "win.backtrack-section", name, title, NULL);
  gtk_stack_add_named (self->sections, GTK_WIDGET (table), name);
  bd_page_give_table_menu (table, selected_cb != NULL ? "backtrack-menu" : NULL);
  if (selected_cb == NULL)
    return table;

  g_signal_connect_swapped (table, "selection-changed", G_CALLBACK (selected_cb), self);
  g_signal_connect_swapped (table, "activated", G_CALLBACK (activated_cb), self);
  return table;
}

void
bd_backtrack_page_add_tables (BdBacktrackPage *self)
{
  static const BdShownColumn blockers[] = {
    { "blocked_ms" }, { "paths", .width_chars = 5 }, { "relation", .width_chars = 9 }, { "name" },
    { NULL },
  };
  static const BdShownColumn segments[] = {
    { "start_ms", .width_chars = 7 },
    { "duration_ms" },
    { "kind", .width_chars = 8 },
    { "short_name" },
    { NULL },
  };
  static const BdShownColumn kinds[] = {
    { "path_ms" }, { "median_ms", .width_chars = 7 }, { "p95_ms", .width_chars = 7 }, { "kind" },
    { NULL },
  };
  static const BdShownColumn needs[] = {
    { "time_ms", .width_chars = 7 },
    { "slack_ms", .width_chars = 11 },
    { "name" },
    { NULL },
  };

  add_objectives (self);
  self->blockers = add_table (self, "blockers", _ ("Blockers"), &bd_blocker_source, blockers,
                              blocker_selected_cb);
  self->segments = add_table (self, "segments", _ ("Segments"), &bd_segment_source, segments,
                              segment_selected_cb);
  self->kinds = add_table (self, "kinds", _ ("Kinds"), &bd_kind_source, kinds, NULL);
  self->needs =
      add_table (self, "needs", _ ("Sub-objectives"), &bd_need_source, needs, need_selected_cb);
  g_signal_connect_swapped (self->needs, "toggled", G_CALLBACK (need_toggled_cb), self);
  bd_table_set_empty_text (self->needs, _ ("Marks set during the path can be added here."));
}
