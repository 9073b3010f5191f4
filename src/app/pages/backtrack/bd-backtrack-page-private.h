#pragma once

#include "app/pages/backtrack/bd-backtrack-work.h"
#include "app/pages/bd-page.h"
#include "widgets/table/bd-table.h"
#include "widgets/time/bd-critical-path-bar.h"
#include "widgets/time/bd-lane-view.h"

/* The Backtrack view: the critical path that led to an objective, with tables about it. */
G_DECLARE_FINAL_TYPE (BdBacktrackPage, bd_backtrack_page, BD, BACKTRACK_PAGE, BdPage)

/* What the page walks back from: an occurrence of a group, a point, or nothing yet. */
typedef struct
{
  guint32 group; /* in the catalog, or BD_NONE */
  guint32 occurrence;
  gboolean is_whole_group; /* blockers are ranked across all occurrences */
  BdTrackIndex track;      /* of a point, or BD_NONE */
  gint64 time_ns;
  gboolean seeks_objective; /* one that was reached at the point is chosen in its place */
} BdBacktrackChoice;

#define BD_BACKTRACK_NO_CHOICE ((BdBacktrackChoice){ .group = BD_NONE, .track = BD_NONE })

struct _BdBacktrackPage
{
  BdPage parent_instance;

  /* Each is NULL until it is in. */
  BdCatalog *catalog;
  BdWalk *walk;
  BdCriticalPathTally *tally;        /* of the chosen group, if that has several paths */
  const BdCriticalPathTally *ranked; /* whose blockers are listed: that one or the walk's */

  BdBacktrackChoice choice;
  BdRange wanted_blocker; /* to be selected once the walk is in; empty for none */
  GHashTable *own_needs;  /* the name of an objective -> the set of names of its sub-objectives */
  GArray *listed_groups;  /* those that match the filter, ascending */

  gboolean includes_browser; /* the catalog has the objectives of the browser's own processes too */
  GHashTable *recordings;    /* from bd_recordings_new(): the further ones */
  GStrv awaited_paths;       /* of those that are being opened; NULL for none */
  BdBudgets budgets;

  GtkStack *states;
  AdwStatusPage *message;
  GtkLabel *caption;
  GtkLabel *answer;
  GtkLabel *advice;
  GtkLabel *summary;
  AdwBin *warning;
  BdCriticalPathBar *bar;
  BdLaneView *view;
  GtkEditable *filter;
  GtkBox *objectives_box;
  GtkBox *section_buttons;
  GtkStack *sections;
  GtkWidget *browser_button;
  GtkBox *kinds_box;
  GtkBox *budget_row;
  GtkEditable *budget_entry;
  GtkAdjustment *percentile;
  GtkWidget *remove_button;

  BdTable *objectives;
  BdTable *blockers;
  BdTable *segments;
  BdTable *kinds;
  BdTable *needs;
  BdObjectiveRows objective_rows;
  BdCriticalPathRows path_rows; /* of the segments and the sub-objectives */
  BdCriticalPathRows kind_rows;
  BdKindTimes kind_times;
  BdFoldedBlockers *blocker_rows;
};

/* NULL when a point or nothing is chosen. */
static inline const BdObjectiveGroup *
bd_backtrack_page_get_group (BdBacktrackPage *self)
{
  return self->choice.group != BD_NONE ? &self->catalog->list->groups.items[self->choice.group]
                                       : NULL;
}

/* Whether the chosen objective may have further paths, in this recording or in others. */
static inline gboolean
bd_backtrack_page_has_many_paths (BdBacktrackPage *self)
{
  const BdObjectiveGroup *group = bd_backtrack_page_get_group (self);

  return group != NULL && (group->n_occurrences > 1 || g_hash_table_size (self->recordings) > 0);
}

/* All paths of the chosen objective, which budgets are held against. NULL until they are in. */
static inline const BdCriticalPathTally *
bd_backtrack_page_get_all_paths (BdBacktrackPage *self)
{
  if (self->walk == NULL)
    return NULL;

  return bd_backtrack_page_has_many_paths (self) ? self->tally : self->walk->tally;
}

/* bd-backtrack-answer.c shows a walk. It takes @walk, which may be NULL. */
void bd_backtrack_page_take_walk (BdBacktrackPage *self, BdWalk *walk);
void bd_backtrack_page_show_message (BdBacktrackPage *self, const char *title, const char *text);
void bd_backtrack_page_show_selection (BdBacktrackPage *self);
void bd_backtrack_page_select (BdBacktrackPage *self, BdLaneSpot spot);
void bd_backtrack_page_follow_range (BdBacktrackPage *self);

/* After a change to the tally or the budgets. */
void bd_backtrack_page_show_summary (BdBacktrackPage *self);

/* bd-backtrack-choice.c decides what to walk back from, and runs the jobs. */
void bd_backtrack_page_load (BdBacktrackPage *self);
void bd_backtrack_page_include_browser (BdBacktrackPage *self, gboolean includes_browser);

/* Opens further recordings for the summary. NULL removes all of them. */
void bd_backtrack_page_add_recordings (BdBacktrackPage *self, const char *const *paths);

/* An @occurrence of BD_NONE is the whole group, of which the slowest is drawn. */
void bd_backtrack_page_choose (BdBacktrackPage *self, guint32 group, guint32 occurrence);

/* Shows the path that led to what a track ran at some time. */
void bd_backtrack_page_walk_from (BdBacktrackPage *self,
                                  BdTrackIndex track,
                                  gint64 time_ns,
                                  gboolean seeks_objective);

/* Selects a blocker on the path of an occurrence of the chosen group, walking to it if need be. */
void bd_backtrack_page_seek_blocker (BdBacktrackPage *self, guint32 occurrence, BdRange range);

/* Adds or removes one of the user's own sub-objectives. */
void bd_backtrack_page_toggle_need (BdBacktrackPage *self, const char *name);

/* bd-backtrack-commands.c */
extern const BdCommand bd_backtrack_page_commands[];

/* bd-backtrack-tables.c fills the tables. */
void bd_backtrack_page_list_objectives (BdBacktrackPage *self);
void bd_backtrack_page_mark_choice (BdBacktrackPage *self);
void bd_backtrack_page_fill_path_tables (BdBacktrackPage *self);
void bd_backtrack_page_fill_tally_tables (BdBacktrackPage *self);

/* bd-backtrack-details.c: the details of @box, or of the whole path if it is NULL. */
GtkWidget *bd_backtrack_details_new (const BdWalk *walk, const BdCriticalPathBox *box);
