#include "config.h"

#include "formats/firefox/bd-firefox-document.h"

#include <glib/gi18n.h>

#include "formats/firefox/bd-firefox-pace.h"
#include "formats/firefox/bd-firefox-stacks.h"
#include "formats/saved/bd-saved.h"
#include "io/json/bd-json-path.h"

gint64
bd_firefox_process_get_shift (const BdFirefoxProcess *self)
{
  gint64 origin_ns = self->document->processes.items[0]->meta.start_time_ns;

  return origin_ns > 0 && self->meta.start_time_ns > 0 ? self->meta.start_time_ns - origin_ns : 0;
}

static void
read_counter_samples (BdFirefoxReader *reader, BdFirefoxCounter *counter)
{
  BdFirefoxColumn columns[] = {
    { "timeDeltas", BD_CELL_TIME, &counter->time },
    { "time", BD_CELL_TIME, &counter->time },
    { "count", BD_CELL_NUMBER, &counter->count },
    { NULL },
  };

  /* Old versions allow several groups of samples. No writer made more than one. */
  if (counter->n_rows > 0)
    {
      bd_json_skip (reader->json);
      return;
    }

  counter->n_rows = bd_firefox_read_table (reader, columns, NULL);
  if (columns[0].n_cells > 0)
    bd_cells_accumulate_times (&counter->time);
}

static void
read_counter_group (BdFirefoxReader *reader, BdFirefoxCounter *counter)
{
  BD_FOR_EACH_MEMBER (key, reader)
    if (bd_slice_is (key, "name"))
      counter->name = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "category"))
      counter->category = bd_firefox_read_string (reader);
    else if (bd_slice_is (key, "mainThreadIndex"))
      counter->main_thread = (guint32) bd_json_read_int (reader->json, BD_NONE);
    else if (bd_slice_is (key, "samples"))
      read_counter_samples (reader, counter);
    else if (!bd_slice_is (key, "sampleGroups") && !bd_slice_is (key, "sample_groups"))
      bd_json_skip (reader->json);
    else if (bd_json_peek (reader->json) == BD_JSON_ARRAY)
      BD_FOR_EACH_ELEMENT (reader)
        read_counter_group (reader, counter);
    else
      read_counter_group (reader, counter);
}

static void
clear_counter (BdFirefoxCounter *counter)
{
  bd_column_clear (&counter->time);
  bd_column_clear (&counter->count);
}

static void
read_counter (BdFirefoxReader *reader, BdFirefoxProcess *process)
{
  BdFirefoxCounter counter = { .main_thread = BD_NONE };

  read_counter_group (reader, &counter);
  if (!bd_json_failed (reader->json) &&
      bd_column_reserve (reader->allocator, &process->counters, 1))
    process->counters.items[process->counters.len++] = counter;
  else
    clear_counter (&counter);
}

static BdStringId
add_page_id (BdBuilder *builder, BdSlice page, const char *key)
{
  return bd_firefox_add_window_id (builder, bd_json_path_get_double (page, key, 0));
}

/* Pages refer to no table, so they go straight to the builder. Those of the oldest versions have
 * no window, and nothing else that is read could refer to them.
 */
static void
read_page (BdFirefoxReader *reader)
{
  BdBuilder *builder = reader->builder;
  BdSlice text = bd_json_read_raw (reader->json);

  if (bd_json_failed (reader->json))
    return;

  BdWebPage page = { add_page_id (builder, text, "innerWindowID") };

  page.embedder = add_page_id (builder, text, "embedderInnerWindowID");
  page.tab = add_page_id (builder, text, "tabID");
  if (page.tab == 0)
    page.tab = add_page_id (builder, text, "browsingContextID");
  page.url = bd_firefox_add_member (builder, text, "url");
  page.icon = bd_firefox_add_member (builder, text, "favicon");
  page.is_private = bd_json_path_get_boolean (text, "isPrivateBrowsing");
  if (page.window != 0)
    bd_builder_add_page (builder, &page);
}

/* Counts a thread or process. Each costs far more memory than the few bytes that declare it. */
static gboolean
admit (BdFirefoxReader *reader, guint32 n_so_far)
{
  if (n_so_far >= BD_BUILDER_MAX_TRACKS)
    bd_input_fail (reader->json->input, BD_ERROR_TOO_LARGE,
                   _ ("there are more than %d threads or processes"), BD_BUILDER_MAX_TRACKS);
  else if (bd_allocator_failed (reader->allocator))
    bd_input_fail (reader->json->input, BD_ERROR_TOO_LARGE, "%s",
                   reader->allocator->error->message);

  return !bd_json_failed (reader->json);
}

static void
read_thread (BdFirefoxReader *reader, BdFirefoxProcess *process)
{
  /* Before version 5, child processes are strings among the threads. */
  if (bd_json_peek (reader->json) == BD_JSON_STRING && process->meta.processed_version == 0)
    {
      bd_firefox_take_text (
          reader, bd_firefox_copy_text (reader->allocator, bd_json_read_string (reader->json)));
      bd_firefox_document_read (process->document, reader);
      return;
    }

  BdFirefoxThread *thread = bd_column_reserve (reader->allocator, &process->threads, 1)
                                ? bd_allocator_new0 (reader->allocator, BdFirefoxThread, 1)
                                : NULL;

  if (thread != NULL)
    process->threads.items[process->threads.len++] = thread;
  if (!admit (reader, process->document->n_threads++) || thread == NULL)
    return;

  thread->payload_shift_ns = bd_firefox_process_get_shift (process);
  bd_firefox_thread_read (thread, reader);
}

/* A saved profile has tables of its own after the threads, which replace the shared ones. */
static gboolean
can_make_shared_stacks (const BdFirefoxProcess *process)
{
  return process->document->processes.len == 1 && process->threads.len == 0 &&
         process->stacks == NULL && process->meta.is_whole && process->meta.processed_version > 0 &&
         !process->meta.is_from_backdraft && process->libraries.rows.len > 0 &&
         process->shared_is_whole && process->shared.has_stacks;
}

static void
make_shared_stacks (gpointer data)
{
  BdFirefoxProcess *process = data;

  process->stacks = bd_firefox_stacks_new (process, NULL);
}

/* A processed file has all that its stacks take before its threads, so a second processor can make
 * them while those are read.
 */
static void
read_threads (BdFirefoxReader *reader, BdFirefoxProcess *process)
{
  if (reader->offload == NULL || !can_make_shared_stacks (process))
    {
      BD_FOR_EACH_ELEMENT (reader)
        read_thread (reader, process);
      return;
    }

  BdFirefoxReader side = *reader;
  g_auto (BdIndexColumn) strings = { 0 };

  side.builder = bd_builder_split (reader->builder);
  side.allocator = bd_builder_get_allocator (side.builder);

  GError *const *sink_error = bd_input_swap_sink_error (side.json->input, &side.allocator->error);

  bd_json_offload_call (reader->offload, make_shared_stacks, process);
  BD_FOR_EACH_ELEMENT (&side)
    read_thread (&side, process);
  bd_json_offload_wait (reader->offload);

  bd_input_swap_sink_error (side.json->input, sink_error);
  bd_builder_rejoin (reader->builder, side.builder, &strings);
  for (guint32 i = 0; i < process->threads.len; i++)
    bd_firefox_thread_map_strings (process->threads.items[i], &strings);
}

static void
read_process_member (BdFirefoxReader *reader, BdSlice key, BdFirefoxProcess *process)
{
  /* A key that comes twice changes what the stacks were made of. */
  if (bd_slice_is (key, "meta") || bd_slice_is (key, "libs") || bd_slice_is (key, "shared"))
    g_clear_pointer (&process->stacks, bd_firefox_stacks_free);

  if (bd_slice_is (key, "meta"))
    bd_firefox_meta_read (&process->meta, reader);
  else if (bd_slice_is (key, "libs"))
    bd_firefox_libraries_read (&process->libraries, reader);
  else if (bd_slice_is (key, "threads"))
    read_threads (reader, process);
  else if (bd_slice_is (key, "pages"))
    BD_FOR_EACH_ELEMENT (reader)
      read_page (reader);
  else if (bd_slice_is (key, "counters"))
    BD_FOR_EACH_ELEMENT (reader)
      read_counter (reader, process);
  else if (bd_slice_is (key, "pausedRanges"))
    bd_firefox_pauses_read (&process->pauses_ns, reader);
  else if (bd_slice_is (key, "processes"))
    BD_FOR_EACH_ELEMENT (reader)
      bd_firefox_document_read (process->document, reader);
  else if (bd_slice_is (key, "profile")) /* the old DevTools wrapped their recordings */
    BD_FOR_EACH_MEMBER (inner, reader)
      read_process_member (reader, inner, process);
  else if (bd_slice_is (key, BD_SAVED_KEY) && process->saved == NULL)
    process->saved = bd_saved_read (reader);
  else if (bd_slice_is (key, "shared"))
    {
      BD_FOR_EACH_MEMBER (table, reader)
        bd_firefox_tables_read_member (&process->shared, reader, table);
      process->shared_is_whole = !bd_json_failed (reader->json);
    }
  else
    bd_json_skip (reader->json);
}

void
bd_firefox_document_read (BdFirefoxDocument *self, BdFirefoxReader *reader)
{
  BdFirefoxProcess *process = bd_column_reserve (reader->allocator, &self->processes, 1)
                                  ? bd_allocator_new0 (reader->allocator, BdFirefoxProcess, 1)
                                  : NULL;

  if (process != NULL)
    {
      process->document = self;
      self->processes.items[self->processes.len++] = process;
    }

  /* If it is not admitted, the input has failed and the loop is empty. */
  admit (reader, self->processes.len);
  BD_FOR_EACH_MEMBER (key, reader)
    read_process_member (reader, key, process);
}

static void
free_process (BdFirefoxProcess *process)
{
  for (guint32 i = 0; i < process->threads.len; i++)
    bd_firefox_thread_free (process->threads.items[i]);
  for (guint32 i = 0; i < process->counters.len; i++)
    clear_counter (&process->counters.items[i]);

  bd_column_clear (&process->threads);
  bd_column_clear (&process->counters);
  bd_column_clear (&process->pauses_ns);
  bd_firefox_libraries_clear (&process->libraries);
  bd_firefox_tables_clear (&process->shared);
  bd_firefox_meta_clear (&process->meta);
  g_clear_pointer (&process->stacks, bd_firefox_stacks_free);
  g_clear_pointer (&process->saved, bd_saved_free);
  g_free (process);
}

void
bd_firefox_document_clear (BdFirefoxDocument *self)
{
  for (guint32 i = 0; i < self->processes.len; i++)
    free_process (self->processes.items[i]);

  bd_column_clear (&self->processes);
}
