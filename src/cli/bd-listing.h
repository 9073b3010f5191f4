#pragma once

#include "cli/bd-command.h"
#include "report/results/bd-call-tables.h"
#include "report/results/bd-event-tables.h"

/* What the commands that list costs or moments have in common. */

/* Loads the invocation's first file and answers its query. Warns if nothing is left. */
BdBreakdown *bd_listing_load_breakdown (const BdInvocation *invocation, GError **error);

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

/* Reads --limit. Without it, programs get all rows and people the first @default_limit. */
gboolean bd_listing_parse_limit (const BdReport *report,
                                 const char *text,
                                 guint32 default_limit,
                                 guint32 *limit,
                                 GError **error);

/* Writes a whole report of the BdEventRows in @table, which says how many rows it leaves out. */
gboolean bd_listing_write_events (BdReport *report,
                                  BdReportTable table,
                                  const char *empty_text,
                                  GError **error);
