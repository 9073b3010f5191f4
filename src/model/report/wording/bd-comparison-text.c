#include "config.h"

#include "report/wording/bd-comparison-text.h"

#include <glib/gi18n.h>
#include <math.h>

#include "profile/bd-format.h"
#include "profile/bd-wording.h"

static const struct
{
  const char *id;
  const char *title;
} verdicts[] = {
  [BD_VERDICT_NOISE] = { "noise", NC_ ("verdict", "noise") },
  [BD_VERDICT_UNTESTED] = { "noise", NC_ ("verdict", "not tested") },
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
    [BD_METHOD_NONE] = "none", [BD_METHOD_POISSON] = "poisson", [BD_METHOD_WELCH] = "welch"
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
bd_change_format_percent (const BdChange *self)
{
  double percent = 100 * bd_change_get_difference (self) / fabs (self->before);

  /* Translators: a change in percent, with its sign. */
  return isfinite (percent) && percent != 0 ? g_strdup_printf (_ ("%+.1f%%"), percent)
                                            : g_strdup ("");
}

char *
bd_change_format_margin (const BdChange *self, BdUnit unit)
{
  double margin = bd_change_get_margin (self);

  if (isnan (margin))
    return g_strdup ("");

  g_autofree char *size =
      bd_format_value (margin >= 10 ? ceil (margin) : ceil (margin * 10) / 10, unit);

  return g_strconcat ("±", size, NULL);
}

char *
bd_change_describe (const BdChange *change, BdUnit unit, const char *verdict)
{
  g_autofree char *before = bd_format_value (change->before, unit);
  g_autofree char *after = bd_format_value (change->after, unit);
  g_autofree char *difference = bd_change_format_difference (change, unit);
  g_autofree char *margin = bd_change_format_margin (change, unit);
  g_autofree char *percent = bd_change_format_percent (change);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s → %s, %s", before, after, difference);
  if (margin[0] != '\0')
    g_string_append_printf (text, " %s", margin);
  if (percent[0] != '\0')
    g_string_append_printf (text, " (%s)", percent);
  if (verdict != NULL)
    g_string_append_printf (text, ", %s", verdict);

  return g_string_free (text, FALSE);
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

static char *
format_size (const BdChange *change, BdUnit unit)
{
  g_autofree char *difference = bd_change_format_difference (change, unit);
  g_autofree char *margin = bd_change_format_margin (change, unit);
  g_autofree char *percent = bd_change_format_percent (change);

  return g_strconcat (difference, margin[0] != '\0' ? " " : "", margin,
                      percent[0] != '\0' ? ", " : "", percent, NULL);
}

char *
bd_comparison_dup_headline (const BdComparison *self)
{
  BdUnit unit = bd_comparison_get_unit (self);
  g_autofree char *before = bd_format_value (self->total.before, unit);
  g_autofree char *after = bd_wording_amount (self->catalog, 0, self->total.after);
  g_autofree char *size = format_size (&self->total, unit);

  if (self->total.before == self->total.after)
    return g_strdup_printf (_ ("The total is unchanged at %s."), after);

  /* Translators: as in "B costs more overall: from 410 to 520 samples (+110 ±30, +26.8%)." */
  if (self->total.verdict == BD_VERDICT_SLOWER)
    return g_strdup_printf (_ ("B costs more overall: from %s to %s (%s)."), before, after, size);
  if (self->total.verdict == BD_VERDICT_FASTER)
    return g_strdup_printf (_ ("B costs less overall: from %s to %s (%s)."), before, after, size);
  if (self->judge.method == BD_METHOD_NONE)
    return g_strdup_printf (_ ("The total went from %s to %s (%s)."), before, after, size);

  return g_strdup_printf (_ ("The total is within noise: from %s to %s (%s)."), before, after,
                          size);
}

static char *
describe_test (const BdJudge *judge)
{
  switch (judge->method)
    {
    case BD_METHOD_WELCH:
      return g_strdup_printf (_ ("Verdicts are by Welch’s test over %u and %u runs, at a false "
                                 "discovery rate of 5%%; ± is the 95%% interval."),
                              judge->n_runs[BD_BEFORE], judge->n_runs[BD_AFTER]);
    case BD_METHOD_POISSON:
      return g_strdup (_ ("A verdict only means “beyond sampling noise”: a busy machine could have "
                          "caused it too. Record three or more runs a side to tell."));
    default:
      return g_strdup (_ ("No test was possible: this metric has no sample counts behind it, and a "
                          "side has only one run. Record more runs to tell change from noise."));
    }
}

char *
bd_comparison_dup_method (const BdComparison *self)
{
  double min_change = self->judge.min_change;
  g_autofree char *test = describe_test (&self->judge);
  g_autofree char *least = bd_wording_amount (
      self->catalog, 0, min_change >= 1 ? round (min_change * 10) / 10 : min_change);
  g_autofree char *share = bd_format_share (min_change, fabs (self->total.before));
  g_autofree char *effect =
      g_strdup_printf (_ ("The minimum effect is %s (%s of A’s total)."), least, share);

  return g_strjoin (" ", test, effect,
                    self->options.normalize ? _ ("Each run is scaled to A’s mean total.") : NULL,
                    NULL);
}
