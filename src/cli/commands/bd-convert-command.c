#include "config.h"

#include <glib/gi18n.h>
#include <unistd.h>

#include "base/bd-language.h"
#include "cli/batch/bd-batch.h"
#include "cli/bd-command.h"
#include "cli/bd-console.h"

/* In the order of bd_exporters and of BdCompression. */
#define FORMAT_WORDS "firefox|pprof|speedscope|folded"
#define COMPRESSION_WORDS "none|gzip|zstd"

static guint format = BD_NONE;
static guint compression = BD_NONE;
static char *output_path;
static char *output_folder;
static guint32 n_jobs;
static gboolean force;
static char *thread_markers;
static gboolean merge_runs;
static gboolean strip_urls;
static gboolean strip_paths;

static BdExportOptions
choose_format (void)
{
  const BdExporter *guess = output_path != NULL ? bd_export_guess_format (output_path) : NULL;
  const BdExporter *exporter = format != BD_NONE ? bd_exporters[format]
                               : guess != NULL   ? guess
                                                 : bd_exporters[0];
  BdCompression usual =
      output_path != NULL ? bd_export_guess_compression (output_path) : exporter->usual_compression;

  return (BdExportOptions){ .exporter = exporter,
                            .compression = compression != BD_NONE ? compression : usual };
}

static gboolean
convert_one (const BdInvocation *invocation, const BdExportOptions *options, GError **error)
{
  /* A file keeps the names as recorded, and those may hold a terminal's commands. */
  if (g_str_equal (output_path, "-") && isatty (STDOUT_FILENO))
    return bd_option_refuse (
        error, _ ("a profile is not written to a terminal; name a file, or use a pipe"));

  const BdSaveRequest save = { .path = output_path,
                               .options = *options,
                               .output =
                                   g_str_equal (output_path, "-") ? invocation->output : NULL };
  g_autofree char *loss = bd_loading_convert (
      &invocation->load, (const char *const *) invocation->files, &invocation->query, save, error);

  if (loss != NULL && loss[0] != '\0')
    bd_console_warn ("%s", loss);
  return loss != NULL;
}

static gboolean
run (BdInvocation *invocation, GError **error)
{
  BdEditPlan *edits = &invocation->load.edits;
  BdExportOptions options = choose_format ();

  edits->keep_shown = TRUE;
  edits->thread_markers = g_steal_pointer (&thread_markers);
  edits->merge_runs = merge_runs;
  edits->strip = (strip_urls ? BD_STRIP_URLS : 0) | (strip_paths ? BD_STRIP_PATHS : 0);

  if ((output_path == NULL) == (output_folder == NULL))
    return bd_option_refuse (error,
                             _ ("Say where to write, with either -o FILE or --out-dir FOLDER."));

  bd_language_use_neutral ();
  if (output_path != NULL)
    return convert_one (invocation, &options, error);

  invocation->load.hide_progress = TRUE;
  return bd_batch_run (invocation, &(BdBatchOptions){ output_folder, options, n_jobs, force },
                       error);
}

static const GOptionEntry options[] = {
  { "to", 0, 0, BD_OPTION_WORD, &format,
    N_ ("The format (default: by the output’s suffix, else firefox)"), FORMAT_WORDS },
  { "output", 'o', 0, BD_OPTION_TEXT, &output_path, N_ ("The file to write; - for standard output"),
    N_ ("FILE") },
  { "compress", 0, 0, BD_OPTION_WORD, &compression,
    N_ ("The compression (default: by the output’s suffix, .gz or .zst)"), COMPRESSION_WORDS },
  { "out-dir", 0, 0, BD_OPTION_TEXT, &output_folder,
    N_ ("Convert each file, and all in each folder, into this folder"), N_ ("FOLDER") },
  { "jobs", 'j', 0, BD_OPTION_COUNT, &n_jobs,
    N_ ("How many files at a time (default: one for each processor)"), N_ ("N") },
  { "force", 0, 0, G_OPTION_ARG_NONE, &force, N_ ("Also convert what is up to date") },
  { "keep-threads-with-markers", 0, 0, BD_OPTION_TEXT, &thread_markers,
    N_ ("Drop the threads that have no marker with this in it"), N_ ("TEXT") },
  { "merge-runs", 0, 0, G_OPTION_ARG_NONE, &merge_runs,
    N_ ("Make one of like-named processes and threads that follow one another") },
  { "strip-urls", 0, 0, G_OPTION_ARG_NONE, &strip_urls, N_ ("Replace URLs with placeholders") },
  { "strip-paths", 0, 0, G_OPTION_ARG_NONE, &strip_paths,
    N_ ("Replace paths of files with placeholders") },
  G_OPTION_ENTRY_NULL,
};

static const BdExample examples[] = {
  { "perf.data --symbols build -o run.json.gz",
    N_ ("Save a recording with its symbols, for Backdraft or the Firefox Profiler") },
  { "trace.json --to folded --metric time -o -", N_ ("Feed another flame graph tool") },
  { "run-*.json --labels firefox --merge-runs -o all.json.gz",
    N_ ("Join the runs of a benchmark, label them, and put them on one process") },
  { NULL },
};

const BdCommand bd_convert_command = {
  .name = "convert",
  .operands = N_ ("FILE-OR-FOLDER…"),
  .summary = N_ ("Save profiles, or write them in another format"),
  .examples = examples,
  .min_files = 1,
  .max_files = G_MAXUINT,
  .shared_options = BD_OPTIONS_LOAD | BD_OPTIONS_QUERY,
  .options = options,
  .run = run,
};
