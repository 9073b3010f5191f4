#include "config.h"

#include "cli/bd-report.h"

#include <glib/gi18n.h>

#include "cli/bd-console.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-diagnostic-text.h"

#define NS_TO_MS_DECIMALS 6

/* Deeper rows state their depth instead, or the output would grow with its square. */
#define MAX_INDENTED_DEPTH 40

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
bd_report_load_breakdown (const BdInvocation *invocation, GError **error)
{
  g_autoptr (BdProfile) profile = NULL;
  g_autoptr (BdQuery) query = bd_invocation_load (invocation, &profile, error);
  if (query == NULL)
    return NULL;

  BdBreakdown *breakdown = bd_breakdown_new (profile, query, NULL, error);

  if (breakdown != NULL && is_empty (breakdown))
    explain_emptiness (profile, query);

  return breakdown;
}

void
bd_report_print_line (BdOutput *output, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *line = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *printable = bd_format_printable (line);

  bd_output_print (output, printable);
  bd_output_put (output, '\n');
}

void
bd_report_print_total (BdOutput *output, const BdBreakdown *breakdown)
{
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
    bd_report_print_line (output, C_ ("metric and total", "%s: %s"), label, total);
  else
    {
      g_autofree char *share = bd_format_share (breakdown->total, metric->total);

      /* Translators: as in "CPU time: 738 ms (34.2% of the profile)". */
      bd_report_print_line (output, _ ("%s: %s (%s of the profile)"), label, total, share);
    }

  if (bd_breakdown_is_signed (breakdown))
    {
      g_autofree char *base =
          bd_label_share_base (profile, breakdown->metric, breakdown->share_base);

      bd_report_print_line (output, "%s", base);
    }

  g_autofree char *note = bd_metric_describe_note (profile, breakdown->metric);

  if (*note != '\0')
    bd_report_print_line (output, "%s", note);
}

char *
bd_report_describe_node (const BdProfile *profile, BdFunctionIndex function, guint32 depth)
{
  g_autofree char *origin = bd_wording_origin (profile, function);
  int indent = 2 * (int) MIN (depth - 1, MAX_INDENTED_DEPTH);
  GString *text = g_string_new (NULL);

  g_string_append_printf (text, "%*s", indent, "");
  if (depth > MAX_INDENTED_DEPTH)
    g_string_append_printf (text, "[%u] ", depth);
  g_string_append (text, bd_profile_get_function_name (profile, function));
  if (*origin != '\0')
    g_string_append_printf (text, "  (%s)", origin);

  return g_string_free (text, FALSE);
}

/* The allowance keeps a row of exactly that share, though 0.07 * 100 is a little over 7. */
double
bd_report_get_min_cost (const BdBreakdown *breakdown, double min_share)
{
  return min_share * breakdown->share_base * (1 - 1e-12);
}

BdJsonWriter
bd_report_begin_json (BdOutput *output)
{
  BdJsonWriter json = bd_json_writer (output);

  json.line_depth = 2;
  bd_json_writer_begin_object (&json, NULL);

  return json;
}

void
bd_report_end_json (BdJsonWriter *json)
{
  bd_json_writer_end_object (json);
  bd_output_put (json->output, '\n');
}

void
bd_report_add_duration (BdJsonWriter *json, const char *key, gint64 duration_ns)
{
  bd_json_writer_add_scaled (json, key, duration_ns, NS_TO_MS_DECIMALS);
}

void
bd_report_add_time (BdJsonWriter *json, const char *key, const BdProfile *profile, gint64 time_ns)
{
  bd_report_add_duration (json, key, time_ns - profile->range.start_ns);
}

void
bd_report_add_string (BdJsonWriter *json, const char *key, const BdProfile *profile, BdStringId id)
{
  bd_json_writer_add_slice (json, key, bd_interner_get (&profile->strings, id));
}

void
bd_report_add_nonzero (BdJsonWriter *json, const char *key, guint32 number)
{
  if (number == 0)
    bd_json_writer_add_null (json, key);
  else
    bd_json_writer_add_uint (json, key, number);
}

void
bd_report_add_metric (BdJsonWriter *json, const BdProfile *profile, BdMetricIndex metric)
{
  bd_report_add_string (json, "metric", profile, profile->metrics[metric].id);
  bd_report_add_string (json, "unit", profile, profile->metrics[metric].unit_name);
}

void
bd_report_add_function (BdJsonWriter *json, const BdProfile *profile, BdFunctionIndex function)
{
  const BdFunction *row = &profile->functions[function];

  bd_report_add_string (json, "name", profile, row->name);
  bd_report_add_string (json, "file", profile, row->file);
  bd_report_add_nonzero (json, "line", row->line);
  bd_report_add_nonzero (json, "column", row->column);
  bd_report_add_string (json, "library", profile, profile->libraries[row->library].name);
}

void
bd_report_add_node (BdJsonWriter *json, const BdProfile *profile, const BdTreeWalk *walk)
{
  if (walk->parent_position == BD_NONE)
    bd_json_writer_add_null (json, "parent");
  else
    bd_json_writer_add_uint (json, "parent", walk->parent_position);
  bd_json_writer_add_uint (json, "depth", walk->node.depth);
  bd_report_add_function (json, profile, walk->node.function);
}

void
bd_report_add_cost (BdJsonWriter *json, BdCost cost)
{
  bd_json_writer_add_double (json, "self", cost.self);
  bd_json_writer_add_double (json, "total", cost.total);
}

void
bd_report_add_warnings (BdJsonWriter *json, const BdProfile *profile)
{
  bd_diagnostics_write_json (profile->warnings, json);
}

void
bd_report_add_more_warnings (BdJsonWriter *json,
                             const BdProfile *profile,
                             const BdDiagnostic *const *more)
{
  g_autoptr (GPtrArray) all = bd_diagnostics_new ();

  bd_diagnostics_add_all (all, profile->warnings);
  bd_diagnostics_add_all (all, more);
  bd_diagnostics_write_json (bd_diagnostics_get (all), json);
}
