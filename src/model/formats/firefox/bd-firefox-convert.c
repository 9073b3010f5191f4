#include "config.h"

#include "formats/firefox/bd-firefox-convert.h"

#include <glib/gi18n.h>

#include "formats/firefox/bd-firefox-finders.h"
#include "formats/saved/bd-saved.h"

#define NEWEST_RAW_VERSION 36
#define NEWEST_PROCESSED_VERSION 75

static gboolean
is_raw (const BdFirefoxDocument *document)
{
  const BdFirefoxProcess *root = document->processes.items[0];

  /* The first processed files have no version of their own. */
  for (guint32 i = 0; i < root->threads.len; i++)
    if (root->threads.items[i]->tables.funcs.n_rows > 0)
      return FALSE;

  return root->meta.processed_version == 0;
}

static BdTrackBuilder *
add_track (const BdFirefoxConversion *self, const BdFirefoxThread *thread)
{
  BdBuilder *builder = self->builder;
  BdTrackBuilder *track = bd_builder_add_track (builder);
  BdStringId pid =
      thread->pid != 0 ? thread->pid : bd_builder_add_number (builder, self->process_number);
  BdStringId process_name = thread->process_name;

  track->name = thread->name;
  track->tid = thread->tid != 0 ? thread->tid : bd_builder_add_number (builder, track->index + 1);
  track->is_private = thread->is_private;
  track->user_context = thread->user_context;
  track->is_main =
      thread->says_if_main
          ? thread->is_main
          : (thread->pid != 0 && thread->pid == thread->tid) ||
                bd_slice_is (bd_builder_get_string (builder, thread->name), "GeckoMain");

  if (process_name == 0 && track->is_main &&
      !bd_slice_is (bd_builder_get_string (builder, thread->process_type), "default"))
    process_name = thread->process_type;

  track->process = bd_builder_add_process (builder, pid, process_name);
  return track;
}

static void
convert_thread (BdFirefoxConversion *self, BdFirefoxThread *thread)
{
  BdFirefoxTables *tables = &thread->tables;
  gboolean shares_stacks = !tables->has_stacks && self->process->shared.has_stacks;
  gboolean is_self_contained = tables->has_stacks && tables->has_strings;

  if (!thread->is_whole ||
      (self->is_cut_short && !is_self_contained && !self->process->shared_is_whole))
    return;

  g_autoptr (BdFirefoxStacks) own_stacks =
      shares_stacks ? NULL : bd_firefox_stacks_new (self->process, thread);

  /* After a cut this leaves the input's error as it is, and the thread is merely left out. */
  if (own_stacks != NULL && own_stacks->error != NULL)
    {
      g_prefix_error (&own_stacks->error, _ ("byte %llu: in the thread “%s”, "),
                      (unsigned long long) thread->offset,
                      bd_builder_get_string (self->builder, thread->name).data);
      bd_input_take_error (self->input, g_steal_pointer (&own_stacks->error));
      return;
    }

  thread->track = add_track (self, thread);
  if (bd_builder_should_stop (self->builder))
    return;

  self->stacks = shares_stacks ? self->process->stacks : own_stacks;
  bd_firefox_convert_samples (self, thread);
  bd_firefox_convert_allocations (self, thread);
  if (!bd_builder_should_stop (self->builder))
    bd_firefox_convert_markers (self, thread);
  self->stacks = NULL;

  bd_firefox_move_column (&thread->track->payload_strings, &tables->strings);
  bd_firefox_tables_clear (tables);
}

static BdTrackIndex
find_counter_track (const BdFirefoxProcess *process, const BdFirefoxCounter *counter)
{
  BdFirefoxThread *const *threads = process->threads.items;

  if (counter->main_thread < process->threads.len)
    {
      const BdTrackBuilder *track = threads[counter->main_thread]->track;

      return track != NULL ? track->index : BD_NONE;
    }

  for (guint32 i = 0; i < process->threads.len; i++)
    if (threads[i]->track != NULL && threads[i]->track->is_main)
      return threads[i]->track->index;

  return BD_NONE;
}

static void
convert_process (BdFirefoxConversion *self, BdFirefoxProcess *process)
{
  self->process = process;
  self->meta = &process->meta;
  self->pace = bd_firefox_pace_find (process, self->builder);
  self->shift_ns = bd_firefox_process_get_shift (process);
  bd_firefox_convert_marker_schemas (self);
  if (self->process_number == 1 && self->pace.kind != BD_FIREFOX_PACE_LATE)
    bd_builder_set_interval (self->builder, self->pace.interval_ns);

  if (process->stacks == NULL)
    process->stacks = bd_firefox_stacks_new (process, NULL);
  if (process->stacks->error != NULL)
    {
      g_prefix_error (&process->stacks->error, "%s", _ ("in the shared tables, "));
      bd_input_take_error (self->input, g_steal_pointer (&process->stacks->error));
      return;
    }

  for (guint32 i = 0; i < process->threads.len && !bd_builder_should_stop (self->builder); i++)
    convert_thread (self, process->threads.items[i]);

  for (guint32 i = 0; i < process->counters.len; i++)
    bd_firefox_convert_counter (self, &process->counters.items[i],
                                find_counter_track (process, &process->counters.items[i]));
}

/* Converters that know nothing of CPU use write zeros, which must not make every sample idle. */
static gboolean
has_used_cpu (const BdWeightColumn *cpu)
{
  for (guint32 row = 0; row < cpu->len; row++)
    if (cpu->items[row] > 0)
      return TRUE;

  return FALSE;
}

static void
survey (BdFirefoxConversion *self, const BdFirefoxDocument *document)
{
  for (guint32 p = 0; p < document->processes.len; p++)
    for (guint32 t = 0; t < document->processes.items[p]->threads.len; t++)
      {
        const BdFirefoxThread *thread = document->processes.items[p]->threads.items[t];

        self->has_cpu = self->has_cpu || has_used_cpu (&thread->samples.cpu);
        self->has_js_allocations |= thread->js_allocations.n_rows > 0;
      }
}

/* Old versions give a content process no name. Extensions and `about:` pages have their own. */
static gboolean
is_of_page (BdSlice process_name)
{
  return bd_slice_find (process_name, "Web Content") != NULL ||
         bd_slice_has_prefix (process_name, "file://") ||
         bd_slice_has_prefix (process_name, "Isolated ") || bd_slice_is (process_name, "tab") ||
         bd_slice_is (process_name, "Content Process");
}

static gboolean
has_page (BdBuilder *builder)
{
  for (BdTrackIndex t = 0; t < bd_builder_get_n_tracks (builder); t++)
    {
      const BdTrackBuilder *track = bd_builder_get_track (builder, t);
      BdStringId process_name = bd_builder_get_process (builder, track->process)->name;

      if (bd_slice_is (bd_builder_get_string (builder, track->name), "GeckoMain") &&
          is_of_page (bd_builder_get_string (builder, process_name)))
        return TRUE;
    }

  return FALSE;
}

/* With no page beside it, the browser is what the recording is about, and nothing is set apart. */
static void
tell_page_from_browser (BdBuilder *builder, const BdFirefoxDocument *document)
{
  if (!has_page (builder))
    return;

  for (BdTrackIndex t = 0; t < bd_builder_get_n_tracks (builder); t++)
    {
      BdProcess *process =
          bd_builder_get_process (builder, bd_builder_get_track (builder, t)->process);

      process->is_browser = !is_of_page (bd_builder_get_string (builder, process->name));
    }

  for (guint32 p = 0; p < document->processes.len; p++)
    for (guint32 t = 0; t < document->processes.items[p]->threads.len; t++)
      {
        const BdFirefoxThread *thread = document->processes.items[p]->threads.items[t];

        if (thread->track != NULL && thread->track->is_main)
          bd_builder_name_process_after_site (builder, thread->track->process,
                                              bd_builder_get_string (builder, thread->site).data);
      }
}

static void
describe_file (BdBuilder *builder, const BdFirefoxMeta *meta, gboolean is_raw_file)
{
  gint64 version = is_raw_file ? meta->version : meta->processed_version;
  int newest = is_raw_file ? NEWEST_RAW_VERSION : NEWEST_PROCESSED_VERSION;

  if (is_raw_file)
    bd_builder_set_format (builder, "gecko", N_ ("Firefox raw profile"));
  else
    bd_builder_set_format (builder, "firefox", N_ ("Firefox processed profile"));

  bd_builder_set_product (builder, meta->product);
  bd_builder_set_provenance (
      builder, &(BdProvenance){ meta->start_time_ns, meta->update_channel, meta->machine });
  bd_builder_set_interval (builder, meta->interval_ns);

  if (version > newest)
    bd_builder_warn (builder, BD_WARN_NEWER_FORMAT_VERSION, (long long) version, newest);
}

void
bd_firefox_convert (BdFirefoxDocument *document, BdInput *input)
{
  BdBuilder *builder = document->builder;
  BdFirefoxConversion self = { builder, bd_builder_get_allocator (builder), input,
                               g_error_matches (input->error, BD_ERROR, BD_ERROR_CUT_SHORT) };

  bd_firefox_set_finders (builder);
  if (document->processes.len == 0 || (bd_input_failed (input) && !self.is_cut_short))
    return;

  BdFirefoxProcess *root = document->processes.items[0];

  if (!root->meta.is_whole)
    {
      bd_input_fail (input, BD_ERROR_MALFORMED, _ ("the profile has no “meta” object"));
      return;
    }

  self.is_raw = is_raw (document);
  describe_file (builder, &root->meta, self.is_raw);
  if (root->saved != NULL && bd_saved_convert (root, builder))
    return;

  survey (&self, document);

  for (guint32 i = 0; i < document->processes.len; i++)
    {
      BdFirefoxProcess *process = document->processes.items[i];

      self.process_number = i + 1;

      /* Without its start time, a process cannot be put on the clock. */
      if (process->meta.is_whole)
        convert_process (&self, process);
      else if (process->threads.len > 0)
        bd_input_fail (input, BD_ERROR_MALFORMED, _ ("a child process has no “meta” object"));
    }

  if (!bd_builder_should_stop (builder))
    tell_page_from_browser (builder, document);
  bd_firefox_move_column (bd_builder_get_payload_strings (builder), &root->shared.strings);
  if (self.n_dangling_stacks > 0)
    bd_builder_warn (builder, BD_WARN_STACK_REFERENCES_BROKEN, self.n_dangling_stacks);
  if (self.n_untimed_rows > 0)
    bd_builder_warn (builder, BD_WARN_ROWS_WITHOUT_TIME, self.n_untimed_rows);
  if (self.n_unmatched_frees > 0)
    bd_builder_warn (builder, BD_WARN_FREES_UNMATCHED, self.n_unmatched_frees);
}
