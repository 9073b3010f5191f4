#include "config.h"

#include "report/wording/bd-comparison-text.h"

#include <glib/gi18n.h>
#include <math.h>

#include "profile/bd-heap-graph.h"
#include "profile/bd-wording.h"

static const struct
{
  const char *id;
  const char *title;
} verdicts[] = {
  [BD_VERDICT_NOISE] = { "noise", NC_ ("verdict", "noise") },
  [BD_VERDICT_SMALL] = { "noise", NC_ ("verdict", "too small") },
  [BD_VERDICT_UNTESTED] = { "noise", NC_ ("verdict", "not tested") },
  [BD_VERDICT_UNCONFIRMED] = { "noise", NC_ ("verdict", "unconfirmed") },
  [BD_VERDICT_SLOWER] = { "slower", NC_ ("verdict", "slower") },
  [BD_VERDICT_FASTER] = { "faster", NC_ ("verdict", "faster") },
  [BD_VERDICT_ADDED] = { "added", NC_ ("verdict", "added") },
  [BD_VERDICT_REMOVED] = { "removed", NC_ ("verdict", "removed") },
  [BD_VERDICT_RENAMED] = { "renamed", NC_ ("verdict", "renamed") },
};

const char *
bd_verdict_get_id (BdVerdict verdict)
{
  return verdicts[verdict].id;
}

const char *
bd_verdict_get_title (BdVerdict verdict, BdUnit unit)
{
  if (unit == BD_UNIT_BYTES && verdict == BD_VERDICT_SLOWER)
    return C_ ("verdict", "more");
  if (unit == BD_UNIT_BYTES && verdict == BD_VERDICT_FASTER)
    return C_ ("verdict", "less");

  return g_dpgettext2 (NULL, "verdict", verdicts[verdict].title);
}

const char *
bd_method_get_id (BdMethod method)
{
  static const char *const ids[] = {
    [BD_METHOD_NONE] = "none", [BD_METHOD_ONE_RUN] = "one-run", [BD_METHOD_RUNS] = "runs"
  };

  return ids[method];
}

char *
bd_change_format_difference (const BdChange *self, BdUnit unit)
{
  double difference = bd_change_get_difference (self);

  return difference == 0 ? g_strdup ("0") : bd_format_change (difference, unit);
}

char *
bd_change_format_adjusted (const BdChange *self, BdUnit unit)
{
  return bd_change_format_difference (&(BdChange){ 0, bd_change_get_adjusted (self) }, unit);
}

char *
bd_change_format_percent (const BdChange *self)
{
  double percent = 100 * bd_change_get_adjusted (self) / fabs (self->before);

  /* Translators: a change in percent, with its sign. */
  return isfinite (percent) && percent != 0 ? g_strdup_printf (_ ("%+.1f%%"), percent)
                                            : g_strdup ("");
}

char *
bd_change_format_margin (const BdChange *self, const BdPrecision *precision)
{
  double margin = bd_change_get_margin (self) / precision->step;
  double size = round (fabs (bd_change_get_adjusted (self)) / precision->step);

  if (isnan (margin))
    return g_strdup ("");

  margin = self->p <= bd_change_get_level (self) ? CLAMP (round (margin), 0, MAX (size - 1, 0))
                                                 : MAX (round (margin), size);

  g_autofree char *text = bd_precision_format (precision, margin * precision->step, FALSE);

  return g_strconcat ("±", text, NULL);
}

char *
bd_change_format_size (const BdChange *self, BdUnit unit)
{
  double adjusted = bd_change_get_adjusted (self);
  double finest = fmax (fabs (adjusted), bd_change_get_margin (self) / 10) / 100;
  gboolean is_whole = adjusted == round (adjusted) && finest >= 0.1;
  BdPrecision precision = bd_precision_for (is_whole ? MAX (finest, 1) : finest, unit);
  g_autofree char *difference = bd_change_format_difference (self, unit);
  g_autofree char *size = isnan (self->p) ? bd_change_format_adjusted (self, unit)
                                          : bd_precision_format (&precision, adjusted, TRUE);
  g_autofree char *margin = bd_change_format_margin (self, &precision);
  g_autofree char *percent = bd_change_format_percent (self);
  GString *text = g_string_new (size);

  if (self->correction != 0)
    /* Translators: a difference as it was recorded, and once the machine is allowed for. */
    g_string_printf (text, _ ("%s, adjusted %s"), difference, size);
  if (margin[0] != '\0' && self->verdict != BD_VERDICT_UNCONFIRMED)
    g_string_append_printf (text, " %s", margin);
  if (percent[0] != '\0')
    g_string_append_printf (text, " (%s)", percent);

  return g_string_free (text, FALSE);
}

char *
bd_change_describe (const BdChange *change, BdUnit unit, const char *verdict)
{
  g_autofree char *before = bd_format_value (change->before, unit);
  g_autofree char *after = bd_format_value (change->after, unit);
  g_autofree char *size = bd_change_format_size (change, unit);

  return g_strdup_printf ("%s → %s, %s%s%s", before, after, size, verdict != NULL ? ", " : "",
                          verdict != NULL ? verdict : "");
}

char *
bd_comparison_dup_verdict (const BdComparison *self, const BdFunctionChange *row)
{
  if (row->self.verdict != BD_VERDICT_RENAMED)
    return g_strdup (bd_verdict_get_title (row->self.verdict, bd_comparison_get_unit (self)));

  const char *other = bd_profile_get_function_name (self->catalog, row->renamed);

  return row->total.after == 0 ? g_strdup_printf (_ ("renamed to %s"), other)
                               : g_strdup_printf (_ ("renamed from %s"), other);
}

gboolean
bd_comparison_is_of_two_snapshots (const BdComparison *self)
{
  return self->judge.method == BD_METHOD_NONE &&
         bd_profile_has_heap (bd_side_get_run (self->sides[BD_BEFORE], 0)->profile) &&
         bd_profile_has_heap (bd_side_get_run (self->sides[BD_AFTER], 0)->profile);
}

static char *
describe_test (const BdComparison *comparison)
{
  const BdJudge *judge = &comparison->judge;
  g_autofree char *rate = g_strdup_printf (_ ("%g%%"), 100 * judge->false_alarms);

  if (bd_comparison_is_of_two_snapshots (comparison))
    return g_strdup (_ ("The sizes in a snapshot are exact, so they are not tested."));

  switch (judge->method)
    {
    case BD_METHOD_RUNS:
      return g_strdup_printf (
          _ ("A change is confirmed if it exceeds its ±, which keeps false alarms to %s of comparisons."),
          rate);
    case BD_METHOD_ONE_RUN:
      return g_strdup (
          _ ("With one run a side, only a change that stands far out is confirmed. Record five "
             "runs a side, in turns, to confirm smaller ones."));
    default:
      return g_strdup (
          _ ("No test was possible: each side has one run, and nothing else in them tells how much "
             "they vary. Record five runs a side, in turns, to tell change from noise."));
    }
}

char *
bd_comparison_dup_method (const BdComparison *self)
{
  const BdJudge *judge = &self->judge;
  g_autofree char *test = describe_test (self);
  g_autofree char *least = bd_wording_amount (self->catalog, 0, judge->min_change);
  g_autofree char *share = bd_format_share (judge->min_change, fabs (self->total.before));
  g_autoptr (GString) text = g_string_new (test);

  if (judge->method == BD_METHOD_RUNS && (judge->models[0].has_speeds || judge->n_models > 1))
    g_string_append_printf (text, " %s", _ ("Adjusted figures allow for the machine’s speed."));
  g_string_append_printf (g_string_append_c (text, ' '),
                          _ ("The minimum effect is %s (%s of A’s total)."), least, share);
  if (self->options.normalize)
    g_string_append_printf (text, " %s", _ ("Each run is scaled to A’s mean total."));

  return g_strdup (text->str);
}

gboolean
bd_comparison_shows_open_changes (const BdComparison *self)
{
  return MIN (self->judge.facts.n_runs[BD_BEFORE], self->judge.facts.n_runs[BD_AFTER]) == 1;
}
