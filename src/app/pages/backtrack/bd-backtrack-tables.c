#include "config.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "app/pages/backtrack/bd-backtrack-page-private.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-critical-path-box-text.h"

enum
{
  BLOCKER_DELAY,
  BLOCKER_PATHS,
  BLOCKER_RELATION,
  BLOCKER_NAME,
};

enum
{
  SEGMENT_START,
  SEGMENT_DURATION,
  SEGMENT_KIND,
  SEGMENT_NAME,
};

enum
{
  KIND_TIME,
  KIND_MEDIAN,
  KIND_P95,
  KIND_NAME,
};

enum
{
  NEED_DONE,
  NEED_SLACK,
  NEED_NAME,
};

static BdCell
time_cell (gint64 time_ns)
{
  return bd_cell_value ((double) time_ns, BD_UNIT_NS);
}

static BdCell
share_cell (gint64 time_ns, gint64 total_ns)
{
  return bd_cell_cost ((double) time_ns, (double) total_ns, BD_UNIT_NS);
}

static BdCell
get_blocker_cell (gpointer data, BdItem item, guint column)
{
  const BdCriticalPathTally *tally = data;
  const BdRankedBlocker *blocker = &tally->blockers[item];
  BdCell cell;

  switch (column)
    {
    case BLOCKER_DELAY:
      return share_cell (blocker->blocked_ns, tally->total_ns);
    case BLOCKER_PATHS:
      return bd_cell_value (blocker->n_paths, BD_UNIT_COUNT);
    case BLOCKER_RELATION:
      cell = bd_cell_text (blocker->is_related ? _ ("Related") : _ ("Unrelated"));
      cell.flags = blocker->is_related ? BD_CELL_DIM : 0;
      return cell;
    default:
      return bd_cell_take_text (
          g_strdup (blocker->name),
          blocker->started_by != NULL
              /* Translators: an input and a thread, as in "after click, on Main". */
              ? g_strdup_printf (_ ("after %s, on %s"), blocker->started_by, blocker->thread)
              : g_strdup_printf (C_ ("thread", "on %s"), blocker->thread));
    }
}

static BdCell
get_segment_cell (gpointer data, BdItem item, guint column)
{
  const BdWalk *walk = data;
  const BdSegment *segment = &walk->path->segments.items[item];

  switch (column)
    {
    case SEGMENT_START:
      return time_cell (segment->start_ns - walk->path->range.start_ns);
    case SEGMENT_DURATION:
      return share_cell (segment->end_ns - segment->start_ns, walk->tally->total_ns);
    case SEGMENT_KIND:
      return bd_cell_text (bd_segment_kind_get_title (segment->kind));
    default:
      break;
    }

  g_autofree char *name = bd_causal_name_dup_short (walk->graph, segment->name);

  return bd_cell_take_text (g_strconcat (name, segment->is_inferred ? _ (" [inferred]") : "", NULL),
                            bd_wording_track (walk->profile, segment->track));
}

/* The kinds that took time on any path come first, and then their total. */
static guint
list_kinds (const BdBacktrackPage *self, guint kinds[BD_N_SEGMENT_KINDS + 1])
{
  guint n_kinds = 0;

  for (guint kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    if (self->walk->path->by_kind_ns[kind] > 0 ||
        (self->tally != NULL && self->tally->p95_ns[kind] > 0))
      kinds[n_kinds++] = kind;

  kinds[n_kinds++] = BD_N_SEGMENT_KINDS;
  return n_kinds;
}

static BdCell
get_kind_cell (gpointer data, BdItem item, guint column)
{
  const BdBacktrackPage *self = data;
  const BdCriticalPathTally *own = self->walk->tally;
  guint kinds[BD_N_SEGMENT_KINDS + 1];

  list_kinds (self, kinds);

  guint kind = kinds[item];
  gboolean is_total = kind == BD_N_SEGMENT_KINDS;
  BdCell cell = BD_CELL_NOTHING;

  if (column == KIND_NAME)
    cell = bd_cell_text (is_total ? _ ("Total") : bd_segment_kind_get_title (kind));
  else if (column == KIND_TIME)
    cell = share_cell (own->median_ns[kind], own->total_ns);
  else if (self->tally != NULL)
    cell = time_cell ((column == KIND_MEDIAN ? self->tally->median_ns : self->tally->p95_ns)[kind]);

  if (is_total && column == KIND_NAME && self->tally != NULL &&
      bd_critical_path_summary_get_n_incomplete (self->tally->summary) > 0)
    cell.detail = _ ("at least: some origins are unknown");
  cell.flags = is_total ? BD_CELL_STRONG : 0;
  return cell;
}

static BdCell
get_slack_cell (const BdNeed *need)
{
  return need->is_on_path ? bd_cell_take_number (0, g_strdup (_ ("on the path")))
                          : time_cell (need->slack_ns);
}

static BdCell
get_need_cell (gpointer data, BdItem item, guint column)
{
  const BdWalk *walk = data;
  const BdNeedChoice *choice = &walk->choices.items[item];
  gboolean is_need = choice->need != BD_NONE;

  if (column == NEED_DONE)
    return time_cell (choice->time_ns - walk->path->range.start_ns);
  if (column == NEED_SLACK)
    return is_need ? get_slack_cell (&walk->path->needs.items[choice->need]) : BD_CELL_NOTHING;

  BdCell cell = bd_cell_take_text (bd_causal_name_dup_short (walk->graph, choice->name),
                                   is_need ? NULL : g_strdup (_ ("tick it if it is needed")));

  if (choice->is_optional)
    cell.check = is_need ? BD_CHECK_ON : BD_CHECK_OFF;
  return cell;
}

static const BdTableSource blocker_source = { get_blocker_cell };
static const BdTableSource segment_source = { get_segment_cell };
static const BdTableSource kind_source = { get_kind_cell };
static const BdTableSource need_source = { get_need_cell };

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

  bd_table_set_rows (self->segments, &segment_source, walk, walk->path->segments.len);
  bd_table_set_rows (self->needs, &need_source, walk, walk->choices.len);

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
  bd_table_set_rows (self->blockers, &blocker_source, tally, tally != NULL ? tally->n_blockers : 0);
}

void
bd_backtrack_page_fill_tally_tables (BdBacktrackPage *self)
{
  guint kinds[BD_N_SEGMENT_KINDS + 1];

  fill_blockers (self);
  bd_table_set_column_visible (self->kinds, KIND_MEDIAN, self->tally != NULL);
  bd_table_set_column_visible (self->kinds, KIND_P95, self->tally != NULL);
  bd_table_set_rows (self->kinds, &kind_source, self,
                     self->walk != NULL ? list_kinds (self, kinds) : 0);
}

static void
blocker_selected_cb (BdBacktrackPage *self, BdItem item)
{
  if (item == BD_NONE || self->walk == NULL)
    return;

  const BdRankedBlocker *blocker = &self->ranked->blockers[item];

  bd_backtrack_page_seek_blocker (
      self, self->choice.is_whole_group ? blocker->worst_path : self->choice.occurrence,
      blocker->worst.range);
}

static void
segment_selected_cb (BdBacktrackPage *self, BdItem item)
{
  bd_backtrack_page_select (
      self, item != BD_NONE ? bd_critical_path_lanes_find_segment (self->walk->lanes, item)
                            : BD_LANE_SPOT_NONE);
}

static void
need_selected_cb (BdBacktrackPage *self, BdItem item)
{
  guint32 need = item != BD_NONE ? self->walk->choices.items[item].need : BD_NONE;

  bd_backtrack_page_select (self, need != BD_NONE && self->walk->path->segments.len > 0
                                      ? bd_critical_path_lanes_find_need (self->walk->lanes, need)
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
add_table (BdBacktrackPage *self, const char *name, const char *title, GCallback selected_cb)
{
  BdTable *table = bd_table_new (title);

  bd_table_set_sort (table, BD_UNSORTED);
  gtk_stack_add_named (self->sections, GTK_WIDGET (table), name);
  g_signal_connect_swapped (table, "context-menu", G_CALLBACK (context_menu_cb), self);
  if (selected_cb != NULL)
    {
      g_signal_connect_swapped (table, "selection-changed", selected_cb, self);
      g_signal_connect_swapped (table, "activated", G_CALLBACK (activated_cb), self);
    }

  return table;
}

void
bd_backtrack_page_add_tables (BdBacktrackPage *self)
{
  self->blockers = add_table (self, "blockers", _ ("Blockers"), G_CALLBACK (blocker_selected_cb));
  bd_table_add_column (self->blockers, _ ("Delay"), BD_TABLE_COST, 0);
  bd_table_add_column (self->blockers, _ ("Paths"), BD_TABLE_NUMBER, 5);
  bd_table_add_column (self->blockers, _ ("Relation"), BD_TABLE_TEXT, 9);
  bd_table_add_column (self->blockers, _ ("Blocker"), BD_TABLE_TEXT, 0);
  bd_table_set_column_tooltip (self->blockers, BLOCKER_RELATION,
                               _ ("Whether the objective needs this work too"));

  self->segments = add_table (self, "segments", _ ("Segments"), G_CALLBACK (segment_selected_cb));
  bd_table_add_column (self->segments, _ ("Start"), BD_TABLE_NUMBER, 7);
  bd_table_add_column (self->segments, _ ("Duration"), BD_TABLE_COST, 0);
  bd_table_add_column (self->segments, _ ("Kind"), BD_TABLE_TEXT, 8);
  bd_table_add_column (self->segments, _ ("What"), BD_TABLE_TEXT, 0);

  self->kinds = add_table (self, "kinds", _ ("Kinds"), NULL);
  bd_table_add_column (self->kinds, _ ("This Path"), BD_TABLE_COST, 0);
  bd_table_add_column (self->kinds, _ ("Median"), BD_TABLE_NUMBER, 7);
  bd_table_add_column (self->kinds, _ ("95th"), BD_TABLE_NUMBER, 7);
  bd_table_add_column (self->kinds, _ ("Kind"), BD_TABLE_TEXT, 0);

  self->needs = add_table (self, "needs", _ ("Sub-objectives"), G_CALLBACK (need_selected_cb));
  bd_table_add_column (self->needs, _ ("Done"), BD_TABLE_NUMBER, 7);
  bd_table_add_column (self->needs, _ ("Slack"), BD_TABLE_NUMBER, 11);
  bd_table_add_column (self->needs, _ ("Sub-objective"), BD_TABLE_TEXT, 0);
  bd_table_set_empty_text (self->needs, _ ("Marks set during the path can be added here."));
  g_signal_connect_swapped (self->needs, "toggled", G_CALLBACK (need_toggled_cb), self);
}
