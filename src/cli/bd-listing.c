#include "config.h"

#include "cli/bd-listing.h"

#include <glib/gi18n.h>

#include "cli/bd-console.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-diagnostic-text.h"

typedef struct
{
  const BdCallTree *tree;
  double min_cost;
} NodeFilter;

static gboolean
is_empty (const BdBreakdown *breakdown)
{
  for (BdCallPathIndex path = 0; path < bd_call_path_table_get_size (breakdown->paths); path++)
    if (breakdown->costs[path].self != 0)
      return FALSE;

  return TRUE;
}

static void
explain_emptiness (const BdProfile *profile, const BdQuery *query)
{
  if (query->range.start_ns >= profile->range.end_ns ||
      query->range.end_ns <= profile->range.start_ns)
    {
      g_autofree char *duration =
          bd_format_duration ((double) (profile->range.end_ns - profile->range.start_ns));

      bd_console_warn (_ ("The range lies outside the profile, which lasts %s."), duration);
    }
  else
    bd_console_warn (_ ("The selection holds nothing in the metric “%s”."),
                     bd_profile_get_string (profile, profile->metrics[query->metric].id));
}

BdBreakdown *
bd_listing_new_breakdown (const BdProfile *profile, const BdQuery *query, GError **error)
{
  BdBreakdown *breakdown = bd_breakdown_new (profile, query, NULL, error);

  if (breakdown != NULL && is_empty (breakdown))
    explain_emptiness (profile, query);

  return breakdown;
}

void
bd_listing_add_total (BdReport *report, const BdBreakdown *breakdown)
{
  if (!bd_report_format_is_for_people (report->format))
    return;

  const BdProfile *profile = breakdown->profile;
  const BdMetric *metric = &profile->metrics[breakdown->metric];
  g_autofree char *label = bd_wording_metric (profile, breakdown->metric);
  g_autofree char *amount = metric->unit == BD_UNIT_OTHER
                                ? bd_wording_amount (profile, breakdown->metric, breakdown->total)
                                : bd_format_value (breakdown->total, metric->unit);
  g_autoptr (BdBreakdown) samples = NULL;

  /* If memory runs out for the samples, the line does without them. */
  bd_breakdown_count_samples (breakdown, &samples, NULL);

  g_autofree char *total = bd_label_with_samples (amount, samples != NULL ? samples->total : 0);

  /* A part of a sum with signs can exceed the whole, so it is no share of it. */
  if (breakdown->total == metric->total || bd_breakdown_is_signed (breakdown))
    /* Translators: as in "CPU time: 738 ms". */
    bd_report_add_line (report, C_ ("metric and total", "%s: %s"), label, total);
  else
    {
      g_autofree char *share = bd_format_share (breakdown->total, metric->total);

      /* Translators: as in "CPU time: 738 ms (34.2% of the profile)". */
      bd_report_add_line (report, _ ("%s: %s (%s of the profile)"), label, total, share);
    }

  if (bd_breakdown_is_signed (breakdown))
    {
      g_autofree char *base =
          bd_label_share_base (profile, breakdown->metric, breakdown->share_base);

      bd_report_add_line (report, "%s", base);
    }

  g_autofree char *note = bd_metric_describe_note (profile, breakdown->metric);

  if (*note != '\0')
    bd_report_add_line (report, "%s", note);
}

BdJsonWriter *
bd_listing_begin (BdReport *report, const BdBreakdown *breakdown)
{
  BdJsonWriter *json = bd_report_begin (report);

  if (json != NULL)
    {
      bd_report_add_metric (json, breakdown->profile, breakdown->metric);
      bd_json_writer_add_double (json, "total", breakdown->total);
    }
  bd_listing_add_total (report, breakdown);

  return json;
}

/* The allowance keeps a row of exactly that share, though 0.07 * 100 is a little over 7. */
double
bd_listing_get_min_cost (const BdBreakdown *breakdown, double min_share)
{
  return min_share * breakdown->share_base * (1 - 1e-12);
}

/* Once memory has run out, a node that could not be expanded would pass for a leaf. */
static gboolean
keeps_node (gconstpointer filter, BdItem node)
{
  const NodeFilter *self = filter;

  return bd_call_tree_check (self->tree, NULL) &&
         bd_call_tree_get_node (self->tree, node)->magnitude >= self->min_cost;
}

gboolean
bd_listing_finish_tree (BdReport *report, BdReportTable table, double min_share, GError **error)
{
  const BdTreeRows *rows = table.data;
  const BdBreakdown *breakdown = bd_call_tree_get_breakdown (rows->tree);
  const NodeFilter filter = { rows->tree, bd_listing_get_min_cost (breakdown, min_share) };

  table.keeps = keeps_node;
  table.filter = &filter;
  table.shows_details = TRUE;
  bd_report_add_gap (report);
  bd_report_add_table (report, &table);

  return bd_call_tree_check (rows->tree, error) &&
         bd_report_finish (report, breakdown->profile, NULL, error);
}

gboolean
bd_listing_write_events (BdInvocation *invocation,
                         const BdQuery *query,
                         BdEventListing listing,
                         GError **error)
{
  BdReport *report = &invocation->report;
  g_auto (BdEventRows) rows = { 0 };

  if (!bd_event_rows_init (&rows, invocation->profile, query, listing.choice, NULL, error))
    return FALSE;
  if (listing.limit == BD_NONE)
    listing.limit = bd_report_format_is_for_people (report->format) ? listing.default_limit : 0;

  guint32 n_more = listing.limit > 0 ? rows.n_rows - MIN (listing.limit, rows.n_rows) : 0;
  BdJsonWriter *json = bd_report_begin (report);

  if (json != NULL)
    bd_json_writer_add_uint (json, "count", rows.n_rows);

  if (bd_report_skips (report, rows.n_rows))
    bd_report_add_line (report, "%s", listing.empty_text);
  else
    bd_report_add_table (report,
                         &(BdReportTable){ rows.table->id, &rows.table->source, &rows, rows.n_rows,
                                           listing.shown, .limit = listing.limit });

  if (n_more > 0)
    {
      bd_report_add_gap (report);
      bd_report_add_line (report,
                          ngettext ("%'u more row is not shown; --limit 0 lists all.",
                                    "%'u more rows are not shown; --limit 0 lists all.", n_more),
                          n_more);
    }

  return bd_report_finish (report, rows.profile, NULL, error);
}
