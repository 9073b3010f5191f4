#pragma once

#include "cli/bd-command.h"
#include "report/results/bd-call-tables.h"
#include "report/results/bd-event-tables.h"

/* What the commands that list costs or moments have in common. */

/* Answers @query, and warns if nothing is left. */
BdBreakdown *
bd_listing_new_breakdown (const BdProfile *profile, const BdQuery *query, GError **error);

/* Tells people what is measured and how much of it there is. */
void bd_listing_add_total (BdReport *report, const BdBreakdown *breakdown);

/* Begins a report with those sentences, or with "metric", "unit" and "total". Returns what
 * bd_report_begin() does.
 */
BdJsonWriter *bd_listing_begin (BdReport *report, const BdBreakdown *breakdown);

/* The least cost that --min-share keeps. */
double bd_listing_get_min_cost (const BdBreakdown *breakdown, double min_share);

/* Adds the nodes of the call tree in @table that reach @min_share, and finishes the report. */
gboolean
bd_listing_finish_tree (BdReport *report, BdReportTable table, double min_share, GError **error);

typedef struct
{
  BdEventChoice choice;
  const BdShownColumn *shown;
  const char *empty_text;
  guint32 limit;         /* BD_NONE if none was given: programs then get all rows */
  guint32 default_limit; /* and people this many */
} BdEventListing;

/* Writes a whole report, which says how many rows it leaves out. */
gboolean bd_listing_write_events (BdInvocation *invocation,
                                  const BdQuery *query,
                                  BdEventListing listing,
                                  GError **error);
