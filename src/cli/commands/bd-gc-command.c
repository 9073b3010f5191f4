#include "config.h"

#include <glib/gi18n.h>

#include "cli/bd-command.h"
#include "cli/bd-option-values.h"
#include "cli/gc/bd-gc-report.h"

#define DEFAULT_TOP 10
#define KIND_WORDS "minor|major"

static char *kind_text;
static char *top_text;

static gboolean
run (BdInvocation *invocation, GError **error)
{
  g_auto (BdGcReport) report = { .kind = BD_NONE, .n_top = DEFAULT_TOP };

  if (!bd_option_parse_word ("--kind", kind_text, KIND_WORDS, &report.kind, error) ||
      !bd_option_parse_count ("--top", top_text, &report.n_top, error))
    return FALSE;
  if (report.n_top == 0)
    report.n_top = G_MAXUINT32;

  report.query = bd_invocation_load (invocation, &report.profile, error);
  if (report.query == NULL || !bd_gc_report_analyze (&report, error))
    return FALSE;

  bd_loading_warn (invocation->files[0], report.collections->warnings);

  if (invocation->json)
    bd_gc_report_write_json (&report, invocation->output);
  else
    bd_gc_report_write_text (&report, invocation->output);

  return TRUE;
}

static const GOptionEntry options[] = {
  { "kind", 0, 0, BD_OPTION_TEXT, &kind_text,
    N_ ("List only this kind; the totals still count both"), KIND_WORDS },
  { "top", 0, 0, BD_OPTION_TEXT, &top_text,
    N_ ("How many functions in each ranking; 0 for all (default: 10)"), N_ ("N") },
  G_OPTION_ENTRY_NULL,
};

static const BdExample examples[] = {
  { "profile.json.gz --kind major", N_ ("Which functions made the collector run?") },
  { "trace.json --range 1200..1500 --json", N_ ("The collections during one slow moment") },
  { NULL },
};

const BdCommand bd_gc_command = {
  .name = "gc",
  .operands = N_ ("FILE"),
  .summary = N_ ("List garbage collections and what triggered them"),
  .examples = examples,
  .min_files = 1,
  .max_files = 1,
  .shared_options =
      BD_OPTIONS_LOAD | BD_OPTIONS_THREADS | BD_OPTIONS_RANGE | BD_OPTIONS_FRAMES | BD_OPTIONS_JSON,
  .options = options,
  .run = run,
};
