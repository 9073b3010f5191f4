#pragma once

#include "analysis/calls/bd-breakdown.h"
#include "analysis/calls/bd-tree-walk.h"
#include "cli/bd-command.h"
#include "io/json/bd-json-writer.h"

/* The parts that reports share, so that one thing has one name and one look in all of them. */

/* Loads the invocation's first file and answers its query. Warns if nothing is left. */
BdBreakdown *bd_report_load_breakdown (const BdInvocation *invocation, GError **error);

/* Prints a line that may hold text from a profile. */
void bd_report_print_line (BdOutput *output, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Says what is measured and how much of it there is. */
void bd_report_print_total (BdOutput *output, const BdBreakdown *breakdown);

/* A function as a row of a tree, indented by its @depth from 1. Free it with g_free(). */
char *bd_report_describe_node (const BdProfile *profile, BdFunctionIndex function, guint32 depth);

/* The least cost that --min-share keeps. */
double bd_report_get_min_cost (const BdBreakdown *breakdown, double min_share);

/* Opens and closes the document's outer object. Each row of its lists gets one line. */
BdJsonWriter bd_report_begin_json (BdOutput *output);
void bd_report_end_json (BdJsonWriter *json);

/* The others add members to the object that is open. */

/* @time_ns is on the profile's clock, and is written as milliseconds from its start. */
void
bd_report_add_time (BdJsonWriter *json, const char *key, const BdProfile *profile, gint64 time_ns);
void bd_report_add_duration (BdJsonWriter *json, const char *key, gint64 duration_ns);
void
bd_report_add_string (BdJsonWriter *json, const char *key, const BdProfile *profile, BdStringId id);

/* Writes null for 0. */
void bd_report_add_nonzero (BdJsonWriter *json, const char *key, guint32 number);

/* "metric", "unit". */
void bd_report_add_metric (BdJsonWriter *json, const BdProfile *profile, BdMetricIndex metric);

/* "name", "file", "line", "column", "library". */
void
bd_report_add_function (BdJsonWriter *json, const BdProfile *profile, BdFunctionIndex function);

/* "parent", "depth" and the function of the node at which @walk stands. */
void bd_report_add_node (BdJsonWriter *json, const BdProfile *profile, const BdTreeWalk *walk);

/* "self", "total". */
void bd_report_add_cost (BdJsonWriter *json, BdCost cost);

/* "warnings", "diagnostics". */
void bd_report_add_warnings (BdJsonWriter *json, const BdProfile *profile);

/* The same, followed by @more, which is NULL or NULL-terminated. */
void bd_report_add_more_warnings (BdJsonWriter *json,
                                  const BdProfile *profile,
                                  const BdDiagnostic *const *more);
