#include "config.h"

#include "report/wording/bd-outcome-text.h"

#include <glib/gi18n.h>
#include <math.h>

#include "profile/bd-diagnostic-codes.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-comparison-text.h"
#include "report/wording/bd-diagnostic-text.h"

#define MAX_NAMED_REASONS 3

/* An objective that one run cannot confirm is the headline only if it moved by both of these. */
#define NOTABLE_SHARE 0.1
#define NOTABLE_NS 16e6

/* More runs than this are no advice. */
#define MAX_ADVISED_RUNS 200

/* "34%", or "2.5%" where whole numbers would say too little. */
static char *
format_rough_share (double share)
{
  /* Translators: a percentage. */
  return g_strdup_printf (_ ("%.*f%%"),
                          fabs (share) < 0.0995 && fabs (100 * share - round (100 * share)) >= 0.05,
                          100 * fabs (share));
}

static double
get_share (const BdChange *change)
{
  return bd_change_get_adjusted (change) / fabs (change->before);
}

static const char *
get_name (const BdChanged *self)
{
  if (self->kind == BD_CHANGED_TOTAL)
    return _ ("the total");

  return self->name[0] != '\0' ? self->name : _ ("(none)");
}

char *
bd_changed_describe (const BdChanged *self)
{
  if (self->change->before == 0)
    {
      g_autofree char *size = bd_change_format_adjusted (self->change, self->unit);

      /* Translators: the name of a function that A lacks, and what it costs. */
      return g_strdup_printf (_ ("%s %s (new)"), get_name (self), size);
    }

  g_autofree char *share = format_rough_share (get_share (self->change));

  return g_strdup_printf ("%s %s%s", get_name (self), get_share (self->change) > 0 ? "+" : "-",
                          share);
}

static char *
describe_pass (const BdOutcome *self)
{
  g_autofree char *share = format_rough_share (self->min_share);

  if (self->comparison->judge.method == BD_METHOD_NONE)
    return g_strdup (_ ("PASSED, but only because nothing could be tested"));
  if (self->paths != NULL && isnan (self->paths->total_ns.p))
    return g_strdup_printf (_ ("PASSED, but the path to “%s” could not be tested"),
                            self->paths->objective);
  if (self->min_share > 0)
    return g_strdup_printf (_ ("PASSED: no cost has a confirmed increase of %s of the total"),
                            share);

  return g_strdup (_ ("PASSED: no cost has a confirmed increase"));
}

char *
bd_outcome_dup_check (const BdOutcome *self)
{
  if (!self->is_checked)
    return NULL;
  if (self->n_failures == 0)
    return describe_pass (self);

  g_autoptr (GString) reasons = g_string_new (NULL);
  guint n_named = 0;

  for (guint i = 0; i < self->changes->len && n_named < MAX_NAMED_REASONS; i++)
    if (g_array_index (self->changes, BdChanged, i).fails)
      {
        g_autofree char *reason =
            bd_changed_describe (&g_array_index (self->changes, BdChanged, i));

        g_string_append_printf (reasons, "%s%s", n_named++ > 0 ? ", " : "", reason);
      }

  guint n_more = self->n_failures - n_named;

  if (n_more > 0)
    return g_strdup_printf (ngettext ("FAILED: %s and %u more", "FAILED: %s and %u more", n_more),
                            reasons->str, n_more);

  return g_strdup_printf (_ ("FAILED: %s"), reasons->str);
}

static char *
describe_cost (const BdComparison *comparison, const BdChanged *changed)
{
  const BdChange *change = changed->change;
  const char *name = get_name (changed);
  gboolean is_timelike = comparison->judge.facts.is_timelike;
  g_autofree char *share = format_rough_share (get_share (change));
  g_autofree char *amount =
      bd_wording_amount (comparison->catalog, 0, fabs (bd_change_get_adjusted (change)));

  if (change->verdict == BD_VERDICT_ADDED)
    return g_strdup_printf (_ ("%s is new, and costs %s."), name, amount);
  if (change->verdict == BD_VERDICT_REMOVED)
    return g_strdup_printf (_ ("%s is gone, which saves %s."), name, amount);
  if (change->before == 0)
    return g_strdup_printf (_ ("%s costs %s more."), name, amount);
  if (change->verdict == BD_VERDICT_SLOWER)
    return g_strdup_printf (is_timelike ? _ ("%s is %s slower.") : _ ("%s costs %s more."), name,
                            share);

  return g_strdup_printf (is_timelike ? _ ("%s takes %s less time.") : _ ("%s costs %s less."),
                          name, share);
}

static char *
describe_objective (const char *name, const BdChange *change)
{
  g_autofree char *size = bd_format_duration (fabs (bd_change_get_adjusted (change)));
  g_autofree char *before = bd_format_duration (change->before);
  g_autofree char *after = bd_format_duration (change->after);

  return g_strdup_printf (bd_change_get_adjusted (change) > 0
                              ? _ ("“%s” is reached %s later (%s → %s).")
                              : _ ("“%s” is reached %s sooner (%s → %s)."),
                          name, size, before, after);
}

static char *
describe_findings (const BdOutcome *self)
{
  const BdChanged *first = &g_array_index (self->changes, BdChanged, 0);

  if (first->kind == BD_CHANGED_TOTAL)
    {
      g_autofree char *share = format_rough_share (get_share (first->change));

      if (first->change->before == 0 || first->change->after == 0)
        return g_strdup (_ ("Only one side has a cost."));

      return g_strdup_printf (get_share (first->change) > 0
                                  ? _ ("B costs %s more overall, and no one function stands out.")
                                  : _ ("B costs %s less overall, and no one function stands out."),
                              share);
    }

  g_autofree char *sentence = first->kind == BD_CHANGED_OBJECTIVE
                                  ? describe_objective (first->name, first->change)
                                  : describe_cost (self->comparison, first);
  guint n_more =
      self->changes->len - 1 - (bd_verdict_get_direction (self->comparison->total.verdict) != 0);

  if (n_more == 0)
    return g_steal_pointer (&sentence);

  return g_strdup_printf (
      ngettext ("%s %u more change is confirmed.", "%s %u more changes are confirmed.", n_more),
      sentence, n_more);
}

/* The objective that the user has named, or else the one that moved most. */
static char *
describe_open_objective (const BdOutcome *self)
{
  const BdComparison *comparison = self->comparison;
  double most_ns = NOTABLE_NS;
  const BdObjectiveChange *found = NULL;

  if (self->paths != NULL && bd_verdict_is_open (self->paths->total_ns.verdict))
    return describe_objective (self->paths->objective, &self->paths->total_ns);

  for (guint32 i = 0; i < comparison->objectives.len; i++)
    {
      const BdChange *change = &comparison->objectives.items[i].time_ns;
      double size_ns = fabs (bd_change_get_difference (change));

      if (bd_verdict_is_open (change->verdict) && size_ns > most_ns &&
          size_ns >= NOTABLE_SHARE * change->before)
        {
          most_ns = size_ns;
          found = &comparison->objectives.items[i];
        }
    }

  return found != NULL ? describe_objective (found->name, &found->time_ns) : NULL;
}

static char *
describe_open_function (const BdComparison *comparison)
{
  for (const BdFunctionChange *row = comparison->functions;
       row < comparison->functions + comparison->n_functions; row++)
    if (bd_verdict_is_open (row->self.verdict) && row->renamed == BD_NONE)
      {
        g_autofree char *difference =
            bd_change_format_difference (&row->self, bd_comparison_get_unit (comparison));
        g_autofree char *percent =
            bd_change_format_percent (&(BdChange){ row->self.before, row->self.after });
        g_autofree char *size = percent[0] != '\0'
                                    ? g_strdup_printf ("%s (%s)", difference, percent)
                                    : g_strdup (difference);

        return g_strdup_printf (_ ("The largest difference is in %s: %s."),
                                bd_profile_get_function_name (comparison->catalog, row->function),
                                size);
      }

  return NULL;
}

char *
bd_outcome_dup_headline (const BdOutcome *self)
{
  const BdComparison *comparison = self->comparison;

  if (self->changes->len > 0)
    return describe_findings (self);

  g_autofree char *open = describe_open_objective (self);

  if (open == NULL)
    open = describe_open_function (comparison);
  if (open != NULL && bd_comparison_is_of_two_snapshots (comparison))
    return g_steal_pointer (&open);
  if (open != NULL)
    return g_strjoin (" ", open, _ ("One run cannot confirm that."), NULL);

  if (bd_judge_suspects_machine (&comparison->judge))
    {
      double shift = comparison->judge.machine_ratio - 1;
      g_autofree char *share = format_rough_share (shift);

      return g_strdup_printf (
          shift > 0 ? _ ("Most functions are about %s slower in B, which may be the machine.")
                    : _ ("Most functions take about %s less time in B, which may be the machine."),
          share);
    }

  /* Without a test, nothing is known of the noise. */
  if (comparison->judge.method == BD_METHOD_NONE)
    return g_strdup (_ ("No self cost differs by as much as the minimum effect."));

  return g_strdup (_ ("No function has changed by more than noise."));
}

char *
bd_comparison_dup_total (const BdComparison *self)
{
  const BdChange *total = &self->total;
  BdUnit unit = bd_comparison_get_unit (self);
  gboolean is_in_doubt = bd_judge_suspects_machine (&self->judge) ||
                         bd_comparison_shows_open_changes (self) || isnan (total->p);
  g_autofree char *before = bd_format_value (total->before, unit);
  g_autofree char *after = bd_wording_amount (self->catalog, 0, total->after);
  g_autofree char *size = bd_change_format_size (total, unit);

  if (total->before == total->after)
    return g_strdup_printf (_ ("The total is unchanged at %s."), after);

  /* Translators: as in "B costs more overall, from 410 to 520 samples: +110 ±30 (+26.8%)." */
  if (total->verdict == BD_VERDICT_SLOWER)
    return g_strdup_printf (_ ("B costs more overall, from %s to %s: %s."), before, after, size);
  if (total->verdict == BD_VERDICT_FASTER)
    return g_strdup_printf (_ ("B costs less overall, from %s to %s: %s."), before, after, size);
  if (is_in_doubt || total->verdict == BD_VERDICT_SMALL)
    return g_strdup_printf (_ ("The total went from %s to %s: %s."), before, after, size);

  return g_strdup_printf (_ ("The total is within noise, from %s to %s: %s."), before, after, size);
}

BdDiagnostic *
bd_comparison_describe_machine (const BdComparison *self)
{
  double shift = self->judge.machine_ratio - 1;

  if (!bd_judge_suspects_machine (&self->judge))
    return NULL;

  return shift > 0 ? bd_diagnostic_new (BD_WARN_MACHINE_SLOWER, shift)
                   : bd_diagnostic_new (BD_WARN_MACHINE_FASTER, -shift);
}

static void
add_sentence (GString *text, const char *sentence)
{
  g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", sentence);
}

/* Takes @opening, which says what could have been missed. */
static void
add_sensitivity (GString *text,
                 const BdJudge *judge,
                 const BdSensitivity *sensitivity,
                 char *opening)
{
  guint32 n_runs = MIN (judge->facts.n_runs[BD_BEFORE], judge->facts.n_runs[BD_AFTER]);
  guint32 n_needed = sensitivity->n_needed_runs;
  guint32 n_more = n_needed > n_runs ? n_needed - n_runs : 1;
  g_autofree char *aim = format_rough_share (sensitivity->aim);
  g_autofree char *advice = NULL;

  add_sentence (text, opening);
  g_free (opening);
  if (sensitivity->missed_share <= sensitivity->aim)
    return;

  if (n_needed > MAX_ADVISED_RUNS)
    advice = g_strdup_printf (_ ("One of %s would take more than %u runs a side."), aim,
                              MAX_ADVISED_RUNS);
  else if (judge->order.is_in_turns || !judge->facts.is_timelike)
    advice = g_strdup_printf (ngettext ("About %u more run a side would show one of %s.",
                                        "About %u more runs a side would show one of %s.", n_more),
                              n_more, aim);
  else
    advice = g_strdup_printf (ngettext ("About %u run a side, in turns, would show one of %s.",
                                        "About %u runs a side, in turns, would show one of %s.",
                                        n_needed),
                              n_needed, aim);
  add_sentence (text, advice);
}

static void
add_sensitivities (GString *text, const BdComparison *comparison)
{
  const BdJudge *judge = &comparison->judge;
  const BdFunctionChange *costliest = bd_comparison_find_costliest (comparison);
  BdSensitivity sensitivity;

  if (costliest != NULL &&
      bd_comparison_get_sensitivity (comparison, &costliest->self, &sensitivity))
    {
      g_autofree char *share = format_rough_share (sensitivity.missed_share);

      add_sensitivity (
          text, judge, &sensitivity,
          g_strdup_printf (
              _ ("In %s, the costliest function, an increase of up to %s could have been missed."),
              bd_profile_get_function_name (comparison->catalog, costliest->function), share));
    }

  /* Otherwise an even increase of any size could have been. */
  if ((judge->order.is_in_turns || !judge->facts.is_timelike) &&
      bd_comparison_get_sensitivity (comparison, &comparison->total, &sensitivity))
    {
      g_autofree char *share = format_rough_share (sensitivity.missed_share);

      add_sensitivity (
          text, judge, &sensitivity,
          g_strdup_printf (_ ("In the total, an increase of up to %s could have been missed."),
                           share));
    }
}

char *
bd_outcome_dup_limits (const BdOutcome *self)
{
  const BdJudge *judge = &self->comparison->judge;
  g_autoptr (BdDiagnostic) machine = bd_comparison_describe_machine (self->comparison);
  g_autofree char *warning = machine != NULL ? bd_diagnostic_describe (machine) : NULL;
  gboolean may_drift =
      judge->facts.is_timelike && !judge->order.is_in_turns && !self->comparison->options.normalize;
  GString *text = g_string_new (NULL);

  /* With nothing else to tell, the headline is about the machine already. */
  if (machine != NULL && self->changes->len == 0 &&
      !bd_comparison_shows_open_changes (self->comparison))
    add_sentence (
        text,
        _ ("The runs did not take turns, so an even change gets no verdict. To find out, record A, B, A, B and so on, on one machine."));
  else if (machine != NULL)
    add_sentence (text, warning);

  if (may_drift && isnan (judge->machine_ratio) && self->changes->len > 0)
    add_sentence (
        text, _ ("The runs did not take turns, and have too few functions to tell a change of the "
                 "machine from one of the code."));
  else if (may_drift && machine == NULL && self->changes->len == 0 &&
           judge->method == BD_METHOD_RUNS)
    add_sentence (
        text,
        _ ("The runs did not take turns, so an even change of all functions would get no verdict."));

  if (self->changes->len == 0)
    add_sensitivities (text, self->comparison);

  return g_string_free (text, FALSE);
}
