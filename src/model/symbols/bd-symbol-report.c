#include "config.h"

#include "symbols/bd-symbol-report.h"

#include <glib/gi18n.h>

/* A profile from another machine mismatches dozens of system libraries. */
#define MAX_SPELLED_OUT 3

static const struct
{
  const char *id;
  const char *label;
} statuses[] = {
  [BD_SYMBOLS_RECORDED] = { "recorded", N_ ("Named in the profile") },
  [BD_SYMBOLS_DWARF] = { "dwarf", N_ ("DWARF") },
  [BD_SYMBOLS_ELF] = { "elf", N_ ("ELF symbols, without lines") },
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

const char *
bd_symbol_status_get_id (BdSymbolStatus status)
{
  return statuses[status].id;
}

char *
bd_symbol_outcome_describe (const BdSymbolOutcome *self)
{
  const char *label = _ (statuses[self->status].label);

  if (self->problem != NULL && !bd_symbol_status_has_names (self->status))
    return g_strdup (self->problem);
  if (self->file == NULL)
    return g_strdup (label);

  /* Translators: a kind of symbols, such as “Source map”, and a file. */
  return self->is_unchecked ? g_strdup_printf (_ ("%s: %s (build not checked)"), label, self->file)
                            : g_strdup_printf (_ ("%s: %s"), label, self->file);
}

const BdSymbolReport *
bd_symbol_report_get (const BdProfile *profile)
{
  return bd_profile_get_hook (profile, BD_SYMBOL_REPORT_HOOK);
}

static void
outcome_clear (gpointer data)
{
  BdSymbolOutcome *outcome = data;

  g_free (outcome->file);
  g_free (outcome->problem);
}

static void
script_outcome_clear (gpointer data)
{
  BdScriptOutcome *script = data;

  outcome_clear (&script->outcome);
  g_array_unref (script->functions);
}

BdSymbolReport *
bd_symbol_report_new (const BdProfile *profile)
{
  const BdSymbolReport *earlier = bd_symbol_report_get (profile);
  BdSymbolReport *self = g_new0 (BdSymbolReport, 1);

  self->libraries = g_array_new (FALSE, TRUE, sizeof (BdSymbolOutcome));
  g_array_set_clear_func (self->libraries, outcome_clear);
  g_array_set_size (self->libraries, profile->n_libraries);
  self->scripts = g_array_new (FALSE, TRUE, sizeof (BdScriptOutcome));
  g_array_set_clear_func (self->scripts, script_outcome_clear);

  self->n_recorded_frames = earlier != NULL ? earlier->n_recorded_frames : profile->n_frames;
  self->recorded_warnings =
      g_strdupv (earlier != NULL ? earlier->recorded_warnings : bd_unconst (profile->warnings));

  return self;
}

void
bd_symbol_report_free (BdSymbolReport *self)
{
  g_array_unref (self->libraries);
  g_array_unref (self->scripts);
  g_strfreev (self->recorded_warnings);
  g_free (self->origins);
  g_free (self);
}

typedef struct
{
  GPtrArray *sentences;
  guint n_problems;
  guint n_unchecked;
} Warnings;

static void
add_outcome (Warnings *self, const char *name, const BdSymbolOutcome *outcome)
{
  self->n_unchecked += outcome->is_unchecked;
  if (outcome->problem == NULL || self->n_problems++ >= MAX_SPELLED_OUT)
    return;

  g_ptr_array_add (
      self->sentences,
      bd_symbol_status_has_names (outcome->status)
          /* Translators: a library, and a sentence that says why. */
          ? g_strdup_printf (_ ("%s has only some of its symbols. %s"), name, outcome->problem)
          /* Translators: a library, and a sentence that says why. */
          : g_strdup_printf (_ ("%s has no symbols. %s"), name, outcome->problem));
}

static void
add_counts (Warnings *self)
{
  guint n_more = self->n_problems - MIN (self->n_problems, MAX_SPELLED_OUT);

  if (n_more > 0)
    g_ptr_array_add (
        self->sentences,
        g_strdup_printf (
            ngettext ("Files for %u more library were refused; the list of libraries says why.",
                      "Files for %u more libraries were refused; the list of libraries says why.",
                      n_more),
            n_more));

  if (self->n_unchecked > 0)
    g_ptr_array_add (
        self->sentences,
        g_strdup_printf (
            ngettext (
                "The recording has no build id for %u library. Its names are wrong if it was rebuilt since.",
                "The recording has no build ids for %u libraries. Their names are wrong if they were rebuilt since.",
                self->n_unchecked),
            self->n_unchecked));
}

GStrv
bd_symbol_report_dup_warnings (const BdSymbolReport *self, const BdProfile *profile)
{
  Warnings warnings = { g_ptr_array_new () };

  for (GStrv recorded = self->recorded_warnings; *recorded != NULL; recorded++)
    g_ptr_array_add (warnings.sentences, g_strdup (*recorded));

  for (BdLibraryIndex i = 0; i < self->libraries->len; i++)
    add_outcome (&warnings, bd_profile_get_string (profile, profile->libraries[i].name),
                 &g_array_index (self->libraries, BdSymbolOutcome, i));

  for (guint i = 0; i < self->scripts->len; i++)
    {
      const BdScriptOutcome *script = &g_array_index (self->scripts, BdScriptOutcome, i);

      add_outcome (&warnings, bd_profile_get_string (profile, script->script), &script->outcome);
    }

  add_counts (&warnings);
  if (self->notice != NULL)
    g_ptr_array_add (warnings.sentences, g_strdup (self->notice));

  g_ptr_array_add (warnings.sentences, NULL);
  return (GStrv) g_ptr_array_free (warnings.sentences, FALSE);
}
