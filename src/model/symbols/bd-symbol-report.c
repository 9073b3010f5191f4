#include "config.h"

#include "symbols/bd-symbol-report.h"

#include <glib/gi18n.h>
#include <math.h>

#include "profile/bd-diagnostic-codes.h"

/* A profile from another machine mismatches dozens of system libraries. */
#define MAX_SPELLED_OUT 3

/* Of the cost of all scripts. */
#define MIN_MINIFIED_SHARE 0.1

const BdSymbolStatusWords bd_symbol_status_words[] = {
  [BD_SYMBOLS_RECORDED] = { "recorded", N_ ("Named in the profile") },
  [BD_SYMBOLS_DWARF] = { "dwarf", N_ ("DWARF") },
  [BD_SYMBOLS_ELF] = { "elf", N_ ("ELF symbols, without lines") },
  [BD_SYMBOLS_PDB] = { "pdb", N_ ("PDB") },
  [BD_SYMBOLS_PDB_PUBLICS] = { "pdb-publics", N_ ("PDB symbols, without lines") },
  [BD_SYMBOLS_MACHO] = { "macho", N_ ("Mach-O symbols, without lines") },
  [BD_SYMBOLS_BREAKPAD] = { "breakpad", N_ ("Breakpad symbols") },
  [BD_SYMBOLS_SIDECAR] = { "sidecar", N_ ("Saved by samply") },
  [BD_SYMBOLS_JIT_MAP] = { "jit-map", N_ ("JIT map") },
  [BD_SYMBOLS_KALLSYMS] = { "kallsyms", N_ ("Kernel symbols") },
  [BD_SYMBOLS_SOURCE_MAP] = { "source-map", N_ ("Source map") },
  [BD_SYMBOLS_NOT_FOUND] = { "not-found", N_ ("No file was found") },
  [BD_SYMBOLS_STRIPPED] = { "stripped", N_ ("No symbols for these addresses") },
  [BD_SYMBOLS_NO_BINARY] = { "no-binary", N_ ("The binary is needed as well") },
  [BD_SYMBOLS_OTHER_BUILD] = { "other-build", N_ ("Only another build was found") },
  [BD_SYMBOLS_BROKEN] = { "broken", N_ ("The file cannot be read") },
  [BD_SYMBOLS_NO_ADDRESSES] = { "no-addresses", N_ ("The profile has no addresses to look up") },
  [BD_SYMBOLS_NOT_SOUGHT] = { "not-sought", N_ ("Not looked up") },
};

void
bd_symbol_outcome_refuse (BdSymbolOutcome *self, BdDiagnostic *refusal)
{
  self->problem = refusal;
  if (refusal != NULL && !bd_symbol_status_has_names (self->status))
    self->status = bd_diagnostic_is (refusal, BD_REASON_FILE_UNREADABLE) ? BD_SYMBOLS_BROKEN
                                                                         : BD_SYMBOLS_OTHER_BUILD;
}

static void
outcome_clear (gpointer data)
{
  BdSymbolOutcome *outcome = data;

  bd_symbol_file_unref (outcome->file);
  bd_diagnostic_free (outcome->problem);
}

BdSymbolReport *
bd_symbol_report_new (const BdProfile *profile, GError **error)
{
  const BdSymbolReport *earlier = profile->symbol_report;
  const BdScripts *scripts = earlier != NULL
                                 ? earlier->recorded_scripts
                                 : bd_profile_get_side_tables (profile, &bd_scripts_type, error);
  const BdHeapGraph *heap = earlier != NULL ? earlier->recorded_heap : NULL;

  if (scripts == NULL)
    return NULL;
  if (earlier == NULL && bd_profile_has_heap (profile) &&
      (heap = bd_profile_get_side_tables (profile, &bd_heap_graph_type, error)) == NULL)
    return NULL;

  BdSymbolReport *self = g_new0 (BdSymbolReport, 1);

  self->recorded_scripts = scripts;
  self->recorded_heap = heap;
  self->outcomes = g_array_new (FALSE, TRUE, sizeof (BdSymbolOutcome));
  g_array_set_clear_func (self->outcomes, outcome_clear);
  g_array_set_size (self->outcomes, profile->n_libraries);
  self->n_libraries = profile->n_libraries;

  self->n_recorded_frames = earlier != NULL ? earlier->n_recorded_frames : profile->n_frames;
  self->recorded_warnings = bd_diagnostics_new ();
  bd_diagnostics_add_all (self->recorded_warnings,
                          earlier != NULL ? bd_diagnostics_get (earlier->recorded_warnings)
                                          : profile->warnings);

  return self;
}

void
bd_symbol_report_free (BdSymbolReport *self)
{
  g_array_unref (self->outcomes);
  bd_id_map_clear (&self->function_outcomes);
  g_ptr_array_unref (self->recorded_warnings);
  g_free (self->origins);
  g_free (self);
}

typedef struct
{
  GPtrArray *warnings;
  guint n_problems;
  guint n_unchecked;

  /* The names of what was looked up. An open one was neither named nor refused, so whatever an
   * earlier search said of it still holds.
   */
  GHashTable *settled;
  GHashTable *open;
} Survey;

static void
survey_outcome (Survey *self, const BdProfile *profile, const BdSymbolOutcome *outcome)
{
  const char *name = bd_profile_get_string (profile, outcome->name);
  gboolean has_names = bd_symbol_status_has_names (outcome->status);

  if (outcome->status != BD_SYMBOLS_RECORDED)
    g_hash_table_add (has_names || outcome->problem != NULL ? self->settled : self->open,
                      bd_unconst (name));

  self->n_unchecked += outcome->is_unchecked;
  if (outcome->problem != NULL && self->n_problems++ < MAX_SPELLED_OUT)
    bd_diagnostics_add_new (self->warnings,
                            has_names ? BD_WARN_SYMBOLS_INCOMPLETE : BD_WARN_SYMBOLS_MISSING, name,
                            outcome->problem);
}

static gboolean
is_outdated (const Survey *self, const BdDiagnostic *warning)
{
  if (bd_diagnostic_is (warning, BD_WARN_SYMBOLS_MISSING) ||
      bd_diagnostic_is (warning, BD_WARN_SYMBOLS_INCOMPLETE))
    {
      g_autoptr (GArray) arguments = bd_diagnostic_list_arguments (warning);
      const BdArgument *library = bd_arguments_find (arguments, "library", BD_ARGUMENT_TEXT);

      return library != NULL && g_hash_table_contains (self->settled, library->value) &&
             !g_hash_table_contains (self->open, library->value);
    }

  if (bd_diagnostic_is (warning, BD_WARN_SCRIPT_MINIFIED))
    return TRUE;

  /* These do not say which libraries they are about. */
  return g_hash_table_size (self->open) == 0 && g_hash_table_size (self->settled) > 0 &&
         (bd_diagnostic_is (warning, BD_WARN_MORE_SYMBOLS_REFUSED) ||
          bd_diagnostic_is (warning, BD_WARN_DEBUGINFOD_WITHOUT_SERVER) ||
          bd_diagnostic_is (warning, BD_WARN_DEBUGINFOD_NOT_INSTALLED));
}

void
bd_symbol_report_find_minified (BdSymbolReport *self, const BdProfile *profile)
{
  g_autofree double *weights = g_new0 (double, self->outcomes->len);
  const BdSymbolOutcome *outcomes = (const BdSymbolOutcome *) (gpointer) self->outcomes->data;
  guint32 heaviest = BD_NONE;
  double minified = 0;
  double scripted = 0;

  for (BdTrackIndex track = 0; self->outcomes->len > self->n_libraries && track < profile->n_tracks;
       track++)
    {
      const BdSeries *series =
          bd_track_get_series (&profile->tracks[track], profile->default_metric);

      for (guint32 row = 0; series != NULL && row < series->n_rows; row++)
        {
          BdFunctionIndex function =
              series->stacks[row] != BD_NONE
                  ? bd_profile_get_stack_function (profile, series->stacks[row])
                  : BD_NONE;

          if (function == BD_NONE || !(profile->functions[function].flags & BD_FUNCTION_JS) ||
              !bd_profile_is_page_track (profile, track))
            continue;

          guint32 script = bd_id_map_get (&self->function_outcomes, 0, function);
          double weight = fabs (bd_series_get_weight (series, row));

          scripted += weight;
          if (script == BD_NONE || !outcomes[script].is_minified ||
              bd_symbol_status_has_names (outcomes[script].status))
            continue;

          minified += weight;
          weights[script] += weight;
          heaviest = heaviest == BD_NONE || weights[script] > weights[heaviest] ? script : heaviest;
        }
    }

  self->minified = minified >= scripted * MIN_MINIFIED_SHARE ? heaviest : BD_NONE;
}

GPtrArray *
bd_symbol_report_list_warnings (const BdSymbolReport *self, const BdProfile *profile)
{
  g_autoptr (GPtrArray) found = bd_diagnostics_new ();
  g_autoptr (GHashTable) settled = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) open = g_hash_table_new (g_str_hash, g_str_equal);
  Survey survey = { found, .settled = settled, .open = open };
  GPtrArray *all = bd_diagnostics_new ();

  for (guint i = 0; i < self->outcomes->len; i++)
    survey_outcome (&survey, profile, &g_array_index (self->outcomes, BdSymbolOutcome, i));

  const BdSymbolOutcome *minified = bd_symbol_report_get_minified (self);

  if (minified != NULL)
    bd_diagnostics_add_new (found, BD_WARN_SCRIPT_MINIFIED,
                            bd_profile_get_string (profile, minified->name));
  if (survey.n_problems > MAX_SPELLED_OUT)
    bd_diagnostics_add_new (found, BD_WARN_MORE_SYMBOLS_REFUSED,
                            survey.n_problems - MAX_SPELLED_OUT);
  if (survey.n_unchecked > 0)
    bd_diagnostics_add_new (found, BD_WARN_BUILDS_UNCHECKED, survey.n_unchecked);

  for (guint i = 0; i < self->recorded_warnings->len; i++)
    if (!is_outdated (&survey, self->recorded_warnings->pdata[i]))
      bd_diagnostics_add (all, self->recorded_warnings->pdata[i]);

  bd_diagnostics_add_all (all, bd_diagnostics_get (found));
  return all;
}
