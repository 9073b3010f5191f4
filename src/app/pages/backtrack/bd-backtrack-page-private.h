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
} BdBacktrackChoice;

struct _BdBacktrackPage
{
  BdPage parent_instance;

  /* Each is NULL until it is in. */
  BdCatalog *catalog;
  BdWalk *walk;
  BdCriticalPathTally *tally;        /* of the chosen group, if that has several occurrences */
  const BdCriticalPathTally *ranked; /* whose blockers are listed: that one or the walk's */

  BdBacktrackChoice choice;
  BdRange wanted_blocker; /* to be selected once the walk is in; empty for none */
  GHashTable *own_needs;  /* the name of an objective -> the set of names of its sub-objectives */
  GArray *listed_groups;  /* those that match the filter, ascending */

  GtkStack *states;
  AdwStatusPage *message;
  GtkLabel *caption;
  GtkLabel *answer;
  GtkWidget *warning_box;
  GtkLabel *warning;
  BdCriticalPathBar *bar;
  BdLaneView *view;
  GtkEditable *filter;
  GtkBox *objectives_box;
  GtkBox *section_buttons;
  GtkStack *sections;

  BdTable *objectives;
  BdTable *blockers;
  BdTable *segments;
  BdTable *kinds;
  BdTable *needs;
  BdObjectiveRows objective_rows;
  BdCriticalPathRows path_rows; /* of the segments and the sub-objectives */
  BdCriticalPathRows kind_rows;
};

/* bd-backtrack-tables.c */
void bd_backtrack_page_add_objectives (BdBacktrackPage *self);
void bd_backtrack_page_list_objectives (BdBacktrackPage *self);
void bd_backtrack_page_mark_choice (BdBacktrackPage *self);
void bd_backtrack_page_add_tables (BdBacktrackPage *self);
void bd_backtrack_page_fill_path_tables (BdBacktrackPage *self);
void bd_backtrack_page_fill_tally_tables (BdBacktrackPage *self);
