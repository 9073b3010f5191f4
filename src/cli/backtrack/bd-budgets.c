#include "config.h"

#include "cli/backtrack/bd-budgets.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "analysis/query/bd-choices.h"
#include "cli/bd-console.h"
#include "cli/bd-options.h"
#include "report/bd-report.h"

#define KIND_WORDS "run|queue|network|timer|frame|lock|io"
#define TOTAL BD_N_SEGMENT_KINDS
#define DEFAULT_SHARE 0.5

/* An option may be repeated, and each of its values may be a list. */
static GStrv
split_lists (GStrv lists)
{
  g_autofree char *joined = lists != NULL ? g_strjoinv (",", lists) : g_strdup ("");

  return g_strsplit (joined, ",", -1);
}

static gboolean
parse_budget (BdBudgets *self, const char *text, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, "=", 2);
  guint kind;

  if (g_strv_length (parts) == 2 &&
      (!bd_option_parse_word ("--budget", parts[0], KIND_WORDS "|total", &kind, error) ||
       !bd_parse_duration (parts[1], &self->limits_ns[kind], error)))
    return FALSE;

  if (g_strv_length (parts) == 2 && self->limits_ns[kind] >= 0)
    return TRUE;

  return bd_option_refuse (
      error, _ ("--budget takes limits such as “total=300,queue=20”, not “%s”."), text);
}

gboolean
bd_budgets_parse (BdBudgets *self,
                  GStrv budgets,
                  GStrv without,
                  const char *percentile,
                  GError **error)
{
  g_auto (GStrv) limits = split_lists (budgets);
  g_auto (GStrv) kinds = split_lists (without);
  double share = DEFAULT_SHARE;
  guint kind;

  self->counted = BD_SEGMENT_KINDS_ALL;
  for (kind = 0; kind <= TOTAL; kind++)
    self->limits_ns[kind] = -1;

  /* An empty variable in a script must not turn the gate off. */
  if (budgets != NULL && limits[0] == NULL)
    return parse_budget (self, "", error);

  for (GStrv text = limits; *text != NULL; text++)
    if (!parse_budget (self, *text, error))
      return FALSE;

  for (GStrv text = kinds; *text != NULL; text++)
    {
      if (!bd_option_parse_word ("--without", *text, KIND_WORDS, &kind, error))
        return FALSE;
      self->counted &= ~(1u << kind);
    }

  if (!bd_option_parse_share ("--percentile", percentile, &share, error))
    return FALSE;

  self->percentile = share * 100;
  return TRUE;
}

static const char *
get_id (guint kind)
{
  return kind == TOTAL ? "total" : bd_segment_kind_get_id (kind);
}

static gint64
measure (const BdBudgets *self, BdCriticalPathSummary *summary, guint kind)
{
  return bd_critical_path_summary_get_percentile (
      summary, kind == TOTAL ? self->counted : 1u << kind, self->percentile);
}

gboolean
bd_budgets_check (const BdBudgets *self, BdCriticalPathSummary *summary)
{
  gboolean has_any = FALSE;
  gboolean are_met = TRUE;

  for (guint kind = 0; kind <= TOTAL; kind++)
    {
      if (self->limits_ns[kind] < 0)
        continue;

      gint64 actual_ns = measure (self, summary, kind);

      has_any = TRUE;
      if (actual_ns > self->limits_ns[kind])
        {
          bd_console_warn (
              _ ("Over budget: %s is %.3f ms at percentile %g, and the limit is %.3f ms."),
              get_id (kind), (double) actual_ns / 1e6, self->percentile,
              (double) self->limits_ns[kind] / 1e6);
          are_met = FALSE;
        }
    }

  if (has_any && bd_critical_path_summary_get_n_incomplete (summary) > 0)
    {
      bd_console_warn (_ ("A path whose origin is unknown cannot be held to a budget."));
      return FALSE;
    }

  return are_met;
}

void
bd_budgets_add_json (const BdBudgets *self, BdCriticalPathSummary *summary, BdJsonWriter *json)
{
  bd_json_writer_begin_array (json, "budgets");
  for (guint kind = 0; kind <= TOTAL; kind++)
    if (self->limits_ns[kind] >= 0)
      {
        gint64 actual_ns = measure (self, summary, kind);

        bd_json_writer_begin_object (json, NULL);
        bd_json_writer_add_string (json, "kind", get_id (kind));
        bd_json_writer_add_double (json, "percentile", self->percentile);
        bd_report_add_duration (json, "limit_ms", self->limits_ns[kind]);
        bd_report_add_duration (json, "actual_ms", actual_ns);
        bd_json_writer_add_boolean (json, "exceeded", actual_ns > self->limits_ns[kind]);
        bd_json_writer_end_object (json);
      }
  bd_json_writer_end_array (json);
}
