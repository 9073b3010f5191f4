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

/* bd-chart-page-lanes.c has the chart made in a worker, and shows its lanes. */
void bd_chart_page_ask_for_chart (BdChartPage *self, const BdQueryResult *result);
void bd_chart_page_drop_lanes (BdChartPage *self);

/* Shows the lanes again after a change to them. */
void bd_chart_page_list_lanes (BdChartPage *self);

/* bd-chart-page-commands.c */
extern const BdCommand bd_chart_page_commands[];

/* bd-chart-page-selection.c: the selection's two ways between the view and the document. */
void bd_chart_page_share_selection (BdChartPage *self);
void bd_chart_page_follow_selection (BdChartPage *self);

/* bd-chart-details.c */

/* All about a call, a marker, a counter's point or a thread. Returns NULL for nothing. */
GtkWidget *bd_chart_details_new (const BdChart *chart, BdLaneSpot spot);

/* The names in the stack of an item, innermost first. They are borrowed from the profile. */
GPtrArray *bd_chart_details_list_stack (const BdChart *chart, BdLaneSpot spot);
