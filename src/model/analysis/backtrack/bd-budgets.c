#include "config.h"

#include "analysis/backtrack/bd-budgets.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "analysis/query/bd-choices.h"

#define DEFAULT_PERCENTILE 50

BdBudgets
bd_budgets (void)
{
  BdBudgets self = { BD_SEGMENT_KINDS_ALL, DEFAULT_PERCENTILE };

  for (guint budget = 0; budget <= BD_BUDGET_TOTAL; budget++)
    self.limits_ns[budget] = -1;

  return self;
}

const char *
bd_budget_get_id (guint budget)
{
  return budget == BD_BUDGET_TOTAL ? "total" : bd_segment_kind_get_id (budget);
}

/* Returns the one of the first @n_ids whose id is @word, or BD_NONE. */
static guint
parse_id (const char *option, char *word, guint n_ids, GError **error)
{
  g_autoptr (GString) ids = g_string_new (NULL);

  g_strstrip (word);
  for (guint budget = 0; budget < n_ids; budget++)
    {
      if (g_str_equal (word, bd_budget_get_id (budget)))
        return budget;

      g_string_append_printf (ids, budget > 0 ? "|%s" : "%s", bd_budget_get_id (budget));
    }

  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, _ ("%s takes one of %s, not “%s”."),
               option, ids->str, word);
  return BD_NONE;
}

gboolean
bd_budgets_parse_limits (BdBudgets *self, const char *option, const char *text, GError **error)
{
  g_auto (GStrv) limits = g_strsplit (text, ",", -1);
  BdBudgets parsed = bd_budgets ();

  for (GStrv limit = limits; *limit != NULL; limit++)
    {
      g_auto (GStrv) parts = g_strsplit (*limit, "=", 2);
      gboolean is_pair = g_strv_length (parts) == 2;
      guint budget = is_pair ? parse_id (option, parts[0], BD_BUDGET_TOTAL + 1, error) : 0;

      if (is_pair && (budget == BD_NONE ||
                      !bd_parse_duration (g_strstrip (parts[1]), &parsed.limits_ns[budget], error)))
        return FALSE;

      if (!is_pair || parsed.limits_ns[budget] < 0)
        {
          g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                       _ ("%s takes limits such as “total=300,queue=20”, not “%s”."), option,
                       *limit);
          return FALSE;
        }
    }

  memcpy (self->limits_ns, parsed.limits_ns, sizeof parsed.limits_ns);
  return TRUE;
}

gboolean
bd_budgets_parse_without (BdBudgets *self, const char *option, const char *text, GError **error)
{
  g_auto (GStrv) words = g_strsplit (text, ",", -1);
  BdSegmentKinds counted = BD_SEGMENT_KINDS_ALL;

  for (GStrv word = words; *word != NULL; word++)
    {
      guint kind = parse_id (option, *word, BD_N_SEGMENT_KINDS, error);

      if (kind == BD_NONE)
        return FALSE;
      counted &= ~(1u << kind);
    }

  self->counted = counted;
  return TRUE;
}

char *
bd_budgets_format_without (const BdBudgets *self)
{
  GString *text = g_string_new (NULL);

  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    if (!(self->counted >> kind & 1))
      g_string_append_printf (text, text->len > 0 ? ",%s" : "%s", bd_segment_kind_get_id (kind));

  return g_string_free (text, FALSE);
}

gboolean
bd_budgets_has_any (const BdBudgets *self)
{
  for (guint budget = 0; budget <= BD_BUDGET_TOTAL; budget++)
    if (self->limits_ns[budget] >= 0)
      return TRUE;

  return FALSE;
}

gint64
bd_budgets_measure (const BdBudgets *self, BdCriticalPathSummary *summary, guint budget)
{
  return bd_critical_path_summary_get_percentile (
      summary, budget == BD_BUDGET_TOTAL ? self->counted : 1u << budget, self->percentile);
}

GStrv
bd_budgets_list_faults (const BdBudgets *self, BdCriticalPathSummary *summary)
{
  g_autoptr (GStrvBuilder) faults = g_strv_builder_new ();

  for (guint budget = 0; budget <= BD_BUDGET_TOTAL; budget++)
    {
      gint64 limit_ns = self->limits_ns[budget];
      gint64 actual_ns = limit_ns >= 0 ? bd_budgets_measure (self, summary, budget) : limit_ns;

      if (actual_ns <= limit_ns)
        continue;

      g_autofree char *fault = g_strdup_printf (
          _ ("Over budget: %s is %.3f ms at percentile %g, and the limit is %.3f ms."),
          bd_budget_get_id (budget), (double) actual_ns / 1e6, self->percentile,
          (double) limit_ns / 1e6);

      g_strv_builder_add (faults, fault);
    }

  if (bd_budgets_has_any (self) && bd_critical_path_summary_get_n_incomplete (summary) > 0)
    g_strv_builder_add (faults, _ ("A path whose origin is unknown cannot be held to a budget."));

  return g_strv_builder_end (faults);
}
