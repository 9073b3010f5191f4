#pragma once

#include "app/pages/bd-page.h"
#include "paint/lanes/bd-chart-lanes.h"
#include "widgets/time/bd-lane-view.h"

/* The Chart view: each thread's calls and markers in time order. */
G_DECLARE_FINAL_TYPE (BdChartPage, bd_chart_page, BD, CHART_PAGE, BdPage)

struct _BdChartPage
{
  BdPage parent_instance;

  BdChartLanes *lanes; /* NULL until the first chart is in */
  BdQuery *asked;      /* what the chart job was last started for */
  BdRange range;       /* the query's, as last seen */
  gboolean is_selecting;

  BdLaneView *view;
  GtkWidget *minimap_corner;
  GtkEditable *thread_filter;
  AdwStatusPage *message;
  GtkWidget *show_all_button;
  GtkMenuButton *menu_button;
};

/* The rest is bd-chart-page-selection.c. This is BD_NONE without a selection. */
BdTrackIndex bd_chart_page_get_selected_track (BdChartPage *self);

/* Brings the states of the actions in line with the view. */
void bd_chart_page_refresh_actions (BdChartPage *self);

/* The selection's two ways between the view and the document. */
void bd_chart_page_share_selection (BdChartPage *self);
void bd_chart_page_follow_selection (BdChartPage *self);

/* Returns the selected call's functions or the selected marker's stack as lines, innermost first,
 * or NULL.
 */
char *bd_chart_page_format_stack (BdChartPage *self);
