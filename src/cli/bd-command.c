#include "config.h"

#include "cli/bd-command.h"

#include <glib/gi18n.h>

#include "base/bd-language.h"
#include "cli/bd-help.h"

/* An option, and the commands that have it. */
typedef struct
{
  BdSharedOptions group;
  GOptionEntry entry;
} SharedEntry;

/* Appends the shared options in @groups, bound to the fields of @invocation. */
static void
add_shared_entries (GArray *entries, BdSharedOptions groups, BdInvocation *invocation)
{
  BdQueryChoice *query = &invocation->query;
  const SharedEntry shared[] = {
    { BD_OPTIONS_RANGE,
      { "as-window", 0, 0, G_OPTION_ARG_NONE, &query->starts_from_first,
        N_ ("Start from the thread, frames and idle samples that the window chooses") } },
    { BD_OPTIONS_METRIC,
      { "metric", 0, 0, BD_OPTION_TEXT, &query->metric,
        N_ ("What to measure; “info” lists the choices"), N_ ("ID") } },
    { BD_OPTIONS_THREADS,
      { "tid", 0, 0, BD_OPTION_TEXTS, &query->tracks.tids,
        N_ ("Only the thread with this id; repeats"), N_ ("ID") } },
    { BD_OPTIONS_THREADS,
      { "thread", 0, 0, BD_OPTION_TEXTS, &query->tracks.threads,
        N_ ("Only threads with this in their name; repeats"), N_ ("TEXT") } },
    { BD_OPTIONS_THREADS,
      { "pid", 0, 0, BD_OPTION_TEXTS, &query->tracks.pids,
        N_ ("Only the process with this id; repeats"), N_ ("ID") } },
    { BD_OPTIONS_THREADS,
      { "process", 0, 0, BD_OPTION_TEXTS, &query->tracks.processes,
        N_ ("Only processes with this in their name; repeats"), N_ ("TEXT") } },
    { BD_OPTIONS_PAGE,
      { "all-processes", 0, 0, G_OPTION_ARG_NONE, &query->all_processes,
        N_ ("Cover a browser’s own processes too, and not only the page’s") } },
    { BD_OPTIONS_RANGE,
      { "range", 0, 0, BD_OPTION_TEXT, &query->range,
        N_ ("Only this time, in ms from the profile’s start"), N_ ("FROM..TO") } },
    { BD_OPTIONS_IDLE,
      { "hide-idle", 0, 0, G_OPTION_ARG_NONE, &query->hide_idle,
        N_ ("Leave out samples that the file marks as idle") } },
    { BD_OPTIONS_IDLE,
      { "keep-idle", 0, 0, G_OPTION_ARG_NONE, &query->keep_idle, N_ ("Count idle samples too") } },
    { BD_OPTIONS_FRAMES,
      { "frames", 0, 0, BD_OPTION_WORD, &query->frames, N_ ("Which frames to keep (default: all)"),
        "all|js|native" } },
    { BD_OPTIONS_FORMAT,
      { "format", 0, 0, BD_OPTION_WORD, &invocation->format, N_ ("What to write (default: text)"),
        BD_REPORT_FORMAT_IDS } },
    { BD_OPTIONS_FORMAT,
      { "json", 0, 0, G_OPTION_ARG_NONE, &invocation->json, N_ ("Write one JSON document") } },
    { BD_OPTIONS_LOAD,
      { "member", 0, 0, BD_OPTION_TEXTS, &invocation->load.members,
        N_ ("What to take from a zip or tar file; may have * and ?; repeats"), N_ ("NAME") } },
    { BD_OPTIONS_LOAD,
      { "symbols", 0, 0, BD_OPTION_TEXTS, &invocation->load.symbol_places,
        N_ ("A folder, archive or file with symbols; repeats"), N_ ("PATH") } },
    { BD_OPTIONS_LOAD,
      { "debuginfod", 0, 0, G_OPTION_ARG_NONE, &invocation->load.use_debuginfod,
        N_ ("Download symbols from the servers in DEBUGINFOD_URLS") } },
    { BD_OPTIONS_LOAD,
      { "no-symbols", 0, 0, G_OPTION_ARG_NONE, &invocation->load.skip_symbols,
        N_ ("Leave addresses as they were recorded") } },
    { BD_OPTIONS_LOAD,
      { "join", 0, 0, BD_OPTION_TEXTS, &invocation->load.edits.joined_paths,
        N_ ("Read this profile or packet capture too, as a part of the first; repeats"),
        N_ ("FILE") } },
    { BD_OPTIONS_LOAD,
      { "labels", 0, 0, BD_OPTION_TEXTS, &invocation->load.edits.label_sources,
        N_ ("Group functions by the rules of a TOML file, “firefox”, “chromium” or “browsers”; repeats"),
        N_ ("FILE") } },
    { BD_OPTIONS_LOAD,
      { "no-progress", 0, 0, G_OPTION_ARG_NONE, &invocation->load.hide_progress,
        N_ ("Show no progress, even on a terminal") } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (shared); i++)
    if (shared[i].group & groups)
      g_array_append_val (entries, shared[i].entry);
}

static const char *const operand_names[] = {
  [BD_OPERAND_NODE] = N_ ("PATH"),       [BD_OPERAND_FUNCTIONS] = N_ ("FUNCTION"),
  [BD_OPERAND_CATEGORY] = N_ ("NAME"),   [BD_OPERAND_LIBRARY] = N_ ("NAME"),
  [BD_OPERAND_PATTERN] = N_ ("PATTERN"), [BD_OPERAND_SIZES] = N_ ("BYTES"),
};

static void
transform_choice_clear (gpointer option)
{
  g_free (((BdTransformChoice *) option)->operand);
}

/* The order of the command line is kept, since each transform works on what the last one left. */
static gboolean
transform_option_cb (const char *name, const char *value, gpointer data, GError **error)
{
  GArray **options = data;
  BdTransformChoice option = { .operand = g_utf8_make_valid (value, -1) };

  if (*options == NULL)
    {
      *options = g_array_new (FALSE, FALSE, sizeof option);
      g_array_set_clear_func (*options, transform_choice_clear);
    }

  bd_transform_kind_from_id (name + strlen ("--"), &option.kind);
  g_array_append_val (*options, option);
  return TRUE;
}

static void
add_transform_entries (GArray *entries)
{
  for (BdTransformKind kind = 0; kind < BD_N_TRANSFORM_KINDS; kind++)
    {
      GOptionEntry entry = {
        .long_name = bd_transform_types[kind].id,
        .flags = G_OPTION_FLAG_FILENAME,
        .arg = G_OPTION_ARG_CALLBACK,
        .arg_data = G_GNUC_EXTENSION (gpointer) transform_option_cb,
        .description = bd_transform_types[kind].help,
        .arg_description = operand_names[bd_transform_types[kind].operand],
      };

      g_array_append_val (entries, entry);
    }
}

/* Returns all of a command's options, zero-terminated. */
static GArray *
collect_entries (const BdCommand *self, BdInvocation *invocation, gboolean *wants_help)
{
  GArray *entries = g_array_new (TRUE, TRUE, sizeof (GOptionEntry));
  const GOptionEntry common[] = {
    { "help", 'h', 0, G_OPTION_ARG_NONE, wants_help, N_ ("Show this help") },
    { G_OPTION_REMAINING, 0, G_OPTION_FLAG_HIDDEN, BD_OPTION_TEXTS, &invocation->files },
  };
  const GOptionEntry table = { "table",
                               0,
                               0,
                               BD_OPTION_TEXT,
                               &invocation->table,
                               N_ ("Write this table as CSV (default: the first)"),
                               self->tables };

  for (const GOptionEntry *own = self->options; own != NULL && own->long_name != NULL; own++)
    g_array_append_vals (entries, own, 1);
  if (self->tables != NULL)
    g_array_append_val (entries, table);
  add_shared_entries (entries,
                      self->shared_options |
                          (self->page_scope != BD_PAGE_SCOPE_NEVER ? BD_OPTIONS_PAGE : 0),
                      invocation);
  if (self->shared_options & BD_OPTIONS_FRAMES)
    add_transform_entries (entries);

  return g_array_append_vals (entries, common, G_N_ELEMENTS (common));
}

static gboolean
check_files (const BdCommand *self, const BdInvocation *invocation, GError **error)
{
  guint max_files = self->operands != NULL ? self->max_files : 1;

  if (invocation->n_files < (self->operands != NULL ? self->min_files : 1))
    return bd_option_refuse (error, _ ("A file is missing. Name one, or “-” for standard input."));

  return invocation->n_files <= max_files ||
         bd_option_refuse (error, _ ("“%s” is one file too many."), invocation->files[max_files]);
}

/* Finds the mistakes that show without a profile, which may take a while to load. */
static gboolean
check_query (BdQueryChoice *query, GError **error)
{
  query->has_frames = query->frames != BD_NONE;
  query->frames = query->has_frames ? query->frames : BD_FRAMES_ALL;

  return query->range == NULL || bd_parse_range (query->range, &(BdRange){ 0 }, error);
}

static gboolean
choose_format (const BdCommand *self, BdInvocation *invocation, GError **error)
{
  BdReportFormat format = invocation->format != BD_NONE ? invocation->format
                          : invocation->json            ? BD_REPORT_JSON
                          : invocation->table != NULL   ? BD_REPORT_CSV
                                                        : BD_REPORT_TEXT;

  if (!bd_option_parse_word ("--table", invocation->table, self->tables, &(guint){ 0 }, error))
    return FALSE;
  if (invocation->json && format != BD_REPORT_JSON)
    return bd_option_refuse (error, _ ("--json and --format ask for different formats."));
  if (invocation->table != NULL && format != BD_REPORT_CSV)
    return bd_option_refuse (error, _ ("--table is for CSV. The other formats have all tables."));

  if (invocation->table == NULL && self->tables != NULL)
    invocation->table = g_strndup (self->tables, strcspn (self->tables, "|"));
  invocation->report =
      (BdReport){ invocation->output, format, self->name, .csv_table = invocation->table };

  /* All but text is for files and programs, which must not depend on who made them. */
  if (format != BD_REPORT_TEXT)
    bd_language_use_neutral ();

  return TRUE;
}

gboolean
bd_command_invoke (const BdCommand *self,
                   GStrv arguments,
                   BdOutput *output,
                   gboolean *gate_failed,
                   GError **error)
{
  g_auto (GStrv) words = g_strdupv (arguments);
  g_auto (BdInvocation) invocation = {
    .words = words, .query.frames = BD_NONE, .format = BD_NONE, .output = output
  };
  gboolean wants_help = FALSE;
  g_autoptr (GArray) entries = collect_entries (self, &invocation, &wants_help);

  if (!bd_options_parse (entries, arguments, &invocation.query.transforms, error))
    return FALSE;

  if (wants_help)
    {
      bd_help_print_command (output, self, &g_array_index (entries, GOptionEntry, 0));
      return TRUE;
    }

  invocation.query.page_scope = self->page_scope;
  invocation.n_files = invocation.files != NULL ? g_strv_length (invocation.files) : 0;
  if (!choose_format (self, &invocation, error) || !check_files (self, &invocation, error) ||
      !bd_loading_prepare (&invocation.load, error) || !check_query (&invocation.query, error) ||
      (self->run != NULL && !self->run (&invocation, error)))
    return FALSE;

  if (self->run_on_profile != NULL)
    {
      g_autoptr (BdQuery) query = bd_invocation_load (&invocation, error);

      if (query == NULL || !self->run_on_profile (&invocation, query, error))
        return FALSE;
      if (self->shared_options & BD_OPTIONS_FORMAT)
        bd_invocation_note_page (&invocation, invocation.profile, query);
    }

  *gate_failed = invocation.gate_failed;
  return TRUE;
}
