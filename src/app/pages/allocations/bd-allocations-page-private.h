#pragma once

#include "analysis/chart/bd-time-mark.h"
#include "app/pages/allocations/bd-allocations-result.h"
#include "app/pages/bd-page.h"
#include "report/results/bd-call-tables.h"
#include "report/results/bd-gc-table.h"
#include "widgets/flame/bd-flame-graph.h"
#include "widgets/table/bd-call-tree-view.h"
#include "widgets/time/bd-memory-graph.h"

/* The Allocations view: what allocated, above the list of garbage collections. */
G_DECLARE_FINAL_TYPE (BdAllocationsPage, bd_allocations_page, BD, ALLOCATIONS_PAGE, BdPage)

struct _BdAllocationsPage
{
  BdPage parent_instance;

  BdAllocationsResult *result; /* NULL until the first is in */

  GtkStack *screens;
  BdMemoryGraph *graph;
  GtkStack *views;
  GtkWidget *view_buttons;
  GtkWidget *classes_button;
  GtkWidget *causes_button;
  GtkWidget *sets;
  GtkLabel *note;
  GtkWidget *how_button;

  BdCallTreeView *tree;
  BdCallTreeView *running; /* in place of the tree, for a metric that is not one of allocations */
  BdFlameGraph *flame;
  BdTable *classes;
  BdTable *causes;
  BdClassRows class_rows;
  BdCauseRows cause_rows;

  GtkWidget *sizes_button;
  GtkWidget *sizes_pane;
  BdTable *sizes;
  gboolean shows_sizes;

  GtkWidget *gc_pane;
  GtkLabel *summary;
  GtkToggleButton *major_only;
  BdTable *list;
  BdGcRows gc_rows;
  GArray *listed;    /* the row of the collections for each item of the list */
  guint32 selected;  /* a row of the collections, or BD_NONE */
  BdTimeMark wanted; /* was clicked, and waits for the result; its track is BD_NONE if none was */
  gboolean wants_top_function; /* to be selected when the details are in */
};

/* bd-allocation-recipes.c: a list of the ways to record allocations, with commands to copy. */
GtkWidget *bd_allocation_recipes_new (void);

/* bd-allocations-views.c: the tree, the flame graph and the two rankings. */
void bd_allocations_page_init_views (BdAllocationsPage *self);
void bd_allocations_page_fill_views (BdAllocationsPage *self);
void bd_allocations_page_show_search (BdAllocationsPage *self);
void bd_allocations_page_show_selection (BdAllocationsPage *self);

/* bd-allocations-sizes.c: the histogram, whose selected bin is the sizes that the query keeps. */
void bd_allocations_page_init_sizes (BdAllocationsPage *self);
void bd_allocations_page_fill_sizes (BdAllocationsPage *self);

/* bd-allocations-gcs.c: the list of collections, and the selected one. */
void bd_allocations_page_init_gcs (BdAllocationsPage *self);
void bd_allocations_page_fill_gcs (BdAllocationsPage *self);
void bd_allocations_page_select_gc (BdAllocationsPage *self, guint32 row);

/* Selects the collection of the wanted mark, once the list has its thread. */
void bd_allocations_page_pick_wanted (BdAllocationsPage *self);
void bd_allocations_page_step_gc (BdAllocationsPage *self, int step);
void bd_allocations_page_show_triggers (BdAllocationsPage *self);

/* Gives the details pane back to the selected function. */
void bd_allocations_page_hide_details (BdAllocationsPage *self);
