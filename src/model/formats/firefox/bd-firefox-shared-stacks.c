#include "formats/firefox/bd-firefox-shared-stacks.h"

#include "profile/bd-builder-split.h"

typedef struct
{
  BdFirefoxProcess *process;
  BdBuilder *builder;
} Task;

BdFirefoxSharedStacks *
bd_firefox_shared_stacks_new (const BdFirefoxProcess *process, BdBuilder *builder)
{
  BdFirefoxSharedStacks *self = g_new0 (BdFirefoxSharedStacks, 1);
  const BdFirefoxMeta *meta = &process->meta;

  for (guint32 i = 0; i < meta->categories.len; i++)
    bd_column_append (bd_builder_get_allocator (builder), &self->categories,
                      bd_firefox_add_category (builder, meta->categories.items[i].name));

  self->stacks.frames = (BdFirefoxFrames){
    .builder = builder,
    .meta = meta,
    .categories = &self->categories,
    .libraries = &process->libraries,
    .tables = &process->shared,
    .shared = &process->shared,
    .strings = &process->shared.strings,
  };

  if (process->shared_is_whole)
    bd_firefox_stacks_prepare (&self->stacks, &self->error);

  return self;
}

void
bd_firefox_shared_stacks_free (BdFirefoxSharedStacks *self)
{
  bd_column_clear (&self->categories);
  bd_firefox_stacks_clear (&self->stacks);
  g_clear_error (&self->error);
  g_free (self);
}

/* A saved profile has tables of its own after the threads, which replace these. */
static gboolean
can_start (const BdFirefoxProcess *process)
{
  return process->document->processes.len == 1 && process->threads.len == 0 &&
         process->shared_stacks == NULL && process->meta.is_whole &&
         process->meta.processed_version > 0 && !process->meta.is_from_backdraft &&
         process->libraries.rows.len > 0 && process->shared_is_whole && process->shared.has_stacks;
}

static void
run_task (gpointer data)
{
  Task *task = data;

  task->process->shared_stacks = bd_firefox_shared_stacks_new (task->process, task->builder);
}

void
bd_firefox_shared_stacks_make_during (BdFirefoxProcess *process,
                                      BdFirefoxReader *reader,
                                      BdFirefoxValueFunc read_thread)
{
  if (reader->offload == NULL || !can_start (process))
    {
      bd_firefox_read_array (reader, read_thread, process);
      return;
    }

  Task task = { process, reader->builder };
  BdFirefoxReader side = *reader;
  g_auto (BdIndexColumn) strings = { 0 };

  side.builder = bd_builder_split (task.builder);
  side.allocator = bd_builder_get_allocator (side.builder);

  GError *const *sink_error = bd_input_swap_sink_error (side.json->input, &side.allocator->error);

  bd_json_offload_call (reader->offload, run_task, &task);
  bd_firefox_read_array (&side, read_thread, process);
  bd_json_offload_wait (reader->offload);

  bd_input_swap_sink_error (side.json->input, sink_error);
  bd_builder_rejoin (task.builder, side.builder, &strings);
  for (guint32 i = 0; i < process->threads.len; i++)
    bd_firefox_thread_map_strings (process->threads.items[i], &strings);
}
