#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/compare/bd-comparison-private.h"
#include "analysis/compare/bd-sampling-pace.h"
#include "profile/bd-format.h"

#define FEW_MATCHED 0.5
#define GREAT_RATIO 2.0
#define MINIFIED_LENGTH 2
#define MIN_MINIFIED 5
#define MINIFIED_SHARE 0.3
#define UNRESOLVED_SHARE 0.1

static void warn (GPtrArray *warnings, const char *format, ...) G_GNUC_PRINTF (2, 3);

static void
warn (GPtrArray *warnings, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  if (!g_ptr_array_find_with_equal_func (warnings, text, g_str_equal, NULL))
    g_ptr_array_add (warnings, g_steal_pointer (&text));
}

static void
check_totals (const BdComparison *self, GPtrArray *warnings)
{
  double before = fabs (self->total.before);
  double after = fabs (self->total.after);
  double ratio = MAX (before, after) / MIN (before, after);
  gboolean has_before = FALSE, has_after = FALSE;

  /* Weights of both signs can cancel out, so a total of 0 does not show that a side is empty. */
  for (guint32 i = 0; i < self->n_functions; i++)
    {
      has_before |= self->functions[i].self.before != 0;
      has_after |= self->functions[i].self.after != 0;
    }

  if (!has_before && !has_after)
    warn (warnings, _ ("Neither side has a cost in this metric and selection."));
  else if (!has_before)
    warn (warnings, _ ("A has no cost in this metric and selection."));
  else if (!has_after)
    warn (warnings, _ ("B has no cost in this metric and selection."));
  else if (isfinite (ratio) && ratio >= GREAT_RATIO && !self->options.normalize)
    warn (warnings,
          _ ("The totals differ greatly, by a factor of %.1f. If the sides did different amounts "
             "of work, normalize them to compare shares."),
          ratio);
}

static void
check_pace (const BdComparison *self, GPtrArray *warnings)
{
  if (!bd_run_counts_samples (bd_side_get_run (self->sides[BD_BEFORE], 0)))
    return;

  g_autofree char *intervals =
      bd_sides_describe_uneven_pace (self->sides[BD_BEFORE], self->sides[BD_AFTER]);

  if (intervals != NULL)
    warn (warnings,
          _ ("The sampling intervals differ (%s), so the same work gives different numbers of "
             "samples, and these verdicts may be wrong. Compare a metric of time."),
          intervals);
}

static const char *
get_note (const BdRun *run)
{
  return bd_profile_get_string (run->profile, run->profile->metrics[run->query->metric].note);
}

/* One id can stand for samples of different events, or for bytes that are scaled or not. */
static void
check_meanings (const BdComparison *self, GPtrArray *warnings)
{
  const char *before = get_note (bd_side_get_run (self->sides[BD_BEFORE], 0));
  const char *after = get_note (bd_side_get_run (self->sides[BD_AFTER], 0));

  if (bd_comparison_get_unit (self) != BD_UNIT_NS && before[0] != '\0' && after[0] != '\0' &&
      !g_str_equal (before, after))
    warn (warnings, _ ("The sides may not measure the same thing. A: %s B: %s"), before, after);
}

static void
check_runs (const BdComparison *self, GPtrArray *warnings)
{
  const BdCompareLedger *ledger = self->ledger;
  guint n_empty = 0;
  guint n_sampled = 0;

  for (const BdCompareLedgerRun *run = ledger->runs; run < ledger->runs + ledger->n_runs; run++)
    {
      n_empty += run->entries.len == 0;
      n_sampled += run->entries.len > 0 && run->has_samples;
    }

  if (n_sampled > 0 && n_sampled + n_empty < ledger->n_runs)
    warn (warnings, _ ("Some runs are sampled and others are not, so they may not measure the same "
                       "thing."));
  if (n_empty > 0 && self->total.before != 0 && self->total.after != 0)
    warn (warnings,
          ngettext ("%u run is empty, which lowers its side’s mean.",
                    "%u runs are empty, which lowers the means.", n_empty),
          n_empty);
}

static void
check_names (const BdComparison *self, GPtrArray *warnings)
{
  double all = 0;
  double matched = 0;
  double unresolved = 0;
  guint32 n_matched = 0;
  guint32 n_scripted = 0;
  guint32 n_short = 0;

  for (const BdFunctionChange *row = self->functions; row < self->functions + self->n_functions;
       row++)
    {
      const BdFunction *function = &self->catalog->functions[row->function];
      double cost = fabs (row->self.before) + fabs (row->self.after);
      gboolean is_matched = row->total.before != 0 && row->total.after != 0;
      gboolean is_native = function->library != 0 && !(function->flags & BD_FUNCTION_JS);

      all += cost;
      matched += is_matched ? cost : 0;
      unresolved += function->flags & BD_FUNCTION_UNRESOLVED ? cost : 0;
      n_matched += is_matched;
      n_scripted += !is_native;
      n_short += !is_native &&
                 bd_interner_get (&self->catalog->strings, function->name).len <= MINIFIED_LENGTH;
    }

  g_autofree char *matched_share = bd_format_share (matched, all);
  g_autofree char *unresolved_share = bd_format_share (unresolved, all);

  if (self->total.before != 0 && self->total.after != 0 && matched < FEW_MATCHED * all)
    {
      if (n_matched == 0)
        warn (warnings, _ ("No functions match. Are these profiles of the same program, and do "
                           "both have symbols?"));
      else
        warn (warnings,
              _ ("Few functions match: those on both sides have %s of the cost. Are these profiles "
                 "of the same program, and do both have symbols?"),
              matched_share);
    }

  if (unresolved > UNRESOLVED_SHARE * all)
    warn (warnings,
          _ ("%s of the cost is in code without symbols, which is compared only by library."),
          unresolved_share);
  if (n_short >= MIN_MINIFIED && n_short >= MINIFIED_SHARE * n_scripted)
    warn (warnings, _ ("Many names look minified. A minifier gives one name to different functions "
                       "in each build, so matches may be wrong. Compare builds that keep names."));
}

GStrv
bd_comparison_list_warnings (const BdComparison *self)
{
  GPtrArray *warnings = g_ptr_array_new ();

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    for (guint i = 0; i < self->sides[side]->warnings->len; i++)
      warn (warnings, "%s", (const char *) self->sides[side]->warnings->pdata[i]);

  check_meanings (self, warnings);
  check_pace (self, warnings);
  check_names (self, warnings);
  check_totals (self, warnings);
  check_runs (self, warnings);

  g_ptr_array_add (warnings, NULL);
  return (GStrv) g_ptr_array_free (warnings, FALSE);
}
