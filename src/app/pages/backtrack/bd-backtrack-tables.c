#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/backtrack/bd-backtrack-page-private.h"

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

static BdCriticalPathTally *
get_blockers_tally (BdBacktrackPage *self)
{
  if (self->choice.is_whole_group)
    return self->tally;

  return self->walk != NULL ? self->walk->tally : NULL;
}

static void
fill_blockers (BdBacktrackPage *self)
{
  BdCriticalPathTally *tally = get_blockers_tally (self);
  gboolean is_whole_group = self->choice.is_whole_group;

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

static void
activated_cb (GtkWidget *page)
{
  gtk_widget_activate_action (page, "win.backtrack-zoom-to-selection", NULL);
}

static void
context_menu_cb (BdBacktrackPage *self, BdItem item, double x, double y, BdTable *table)
{
  bd_page_popup_table_menu (BD_PAGE (self), table != self->kinds ? "backtrack-menu" : NULL, table,
                            x, y);
}

static BdTable *
add_table (BdBacktrackPage *self, const char *name, BdTable *table)
{
  gtk_stack_add_named (self->sections, GTK_WIDGET (table), name);
  g_signal_connect_swapped (table, "context-menu", G_CALLBACK (context_menu_cb), self);
  if (!g_str_equal (name, "kinds"))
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

  self->blockers =
      add_table (self, "blockers", bd_table_new (_ ("Blockers"), &bd_blocker_source, blockers));
  self->segments =
      add_table (self, "segments", bd_table_new (_ ("Segments"), &bd_segment_source, segments));
  self->kinds = add_table (self, "kinds", bd_table_new (_ ("Kinds"), &bd_kind_source, kinds));
  self->needs =
      add_table (self, "needs", bd_table_new (_ ("Sub-objectives"), &bd_need_source, needs));
  bd_table_set_empty_text (self->needs, _ ("Marks set during the path can be added here."));
}
