#include "formats/chrome/bd-trace-reader.h"

#include "io/json/bd-json-path.h"

/* Scopes of BdTraceReader.process_texts. */
enum
{
  PROCESS_NAME,
  PROCESS_LABELS,
};

/* The scope of BdTraceReader.threads_by_ids for the first thread with a tid, in any process. */
#define ANY_PROCESS G_MAXUINT64

static BdStringId
add_id (BdBuilder *builder, BdSlice text)
{
  return text.len > 0 ? bd_builder_add_slice (builder, text) : bd_builder_add_string (builder, "0");
}

/* Several keys can mean one thread: the entries of `samples` leave out the pid. */
static guint32
resolve_key (BdTraceReader *self, const BdTextPair *key)
{
  BdBuilder *builder = self->builder;
  BdAllocator *allocator = self->allocator;
  BdTraceThread thread = { .index = self->threads.len };

  thread.pid = add_id (builder, key->first);
  thread.tid = add_id (builder, key->second);
  thread.process = bd_builder_add_process (builder, thread.pid, 0);

  guint64 scope = key->first.len > 0 ? thread.pid : ANY_PROCESS;
  guint32 known = bd_id_map_get (&self->threads_by_ids, scope, thread.tid);

  if (known != BD_NONE || !bd_column_reserve (allocator, &self->threads, 1))
    return known;

  self->threads.items[self->threads.len++] = thread;
  bd_id_map_set (&self->threads_by_ids, allocator, thread.pid, thread.tid, thread.index);
  if (bd_id_map_get (&self->threads_by_ids, ANY_PROCESS, thread.tid) == BD_NONE)
    bd_id_map_set (&self->threads_by_ids, allocator, ANY_PROCESS, thread.tid, thread.index);

  return thread.index;
}

BdTraceThread *
bd_trace_reader_ensure_thread (BdTraceReader *self, const BdTraceEvent *event)
{
  BdTextPair key = { bd_trace_event_get_text (event, BD_FIELD_PID),
                     bd_trace_event_get_text (event, BD_FIELD_TID) };
  guint32 thread = bd_text_pairs_find (&self->thread_keys, &key);

  if (G_UNLIKELY (thread == BD_NONE))
    {
      if ((thread = resolve_key (self, &key)) == BD_NONE)
        return NULL;

      bd_text_pairs_add (&self->thread_keys, self->allocator, &key, thread);
    }

  return &self->threads.items[thread];
}

static BdStringId
add_argument (BdBuilder *builder, const BdTraceEvent *event, const char *key)
{
  g_autofree char *text =
      bd_json_path_dup_string (bd_trace_event_get_text (event, BD_FIELD_ARGS), key);

  return text != NULL ? bd_builder_add_string (builder, text) : 0;
}

void
bd_trace_reader_add_metadata (BdTraceReader *self, const BdTraceEvent *event)
{
  BdBuilder *builder = self->builder;
  BdSlice name = bd_trace_event_get_text (event, BD_FIELD_NAME);
  BdTraceThread *thread = bd_trace_reader_ensure_thread (self, event);

  if (thread == NULL)
    return;

  if (bd_slice_is (name, "thread_name"))
    thread->name = add_argument (builder, event, "name");
  else if (bd_slice_is (name, "process_name"))
    bd_id_map_set (&self->process_texts, self->allocator, PROCESS_NAME, thread->pid,
                   add_argument (builder, event, "name"));
  else if (bd_slice_is (name, "process_labels"))
    bd_id_map_set (&self->process_texts, self->allocator, PROCESS_LABELS, thread->pid,
                   add_argument (builder, event, "labels"));
}

static BdStringId
get_process_text (const BdTraceReader *self, guint64 which, BdStringId pid)
{
  BdStringId text = bd_id_map_get (&self->process_texts, which, pid);

  return text != BD_NONE ? text : 0;
}

/* Every renderer is called "Renderer"; its labels say which pages it shows. Stripping knows them by
 * their brackets. */
static BdStringId
add_process_name (const BdTraceReader *self, BdStringId pid)
{
  BdBuilder *builder = self->builder;
  BdStringId name = get_process_text (self, PROCESS_NAME, pid);
  BdStringId labels = get_process_text (self, PROCESS_LABELS, pid);

  if (labels == 0)
    return name;

  g_autofree char *both =
      g_strdup_printf ("%s%s(%s)", bd_builder_get_string (builder, name).data, name != 0 ? " " : "",
                       bd_builder_get_string (builder, labels).data);

  return bd_builder_add_string (builder, both);
}

static gboolean
is_main_thread (const BdTraceThread *thread, const BdBuilder *builder)
{
  BdSlice name = bd_builder_get_string (builder, thread->name);

  return thread->pid == thread->tid || bd_slice_is (name, "JavaScriptMainThread") ||
         (bd_slice_has_prefix (name, "Cr") && bd_slice_has_suffix (name, "Main"));
}

void
bd_trace_reader_name_tracks (BdTraceReader *self)
{
  for (guint32 i = 0; i < self->threads.len; i++)
    {
      const BdTraceThread *thread = &self->threads.items[i];

      if (thread->track == NULL)
        continue;

      thread->track->name = thread->name;
      bd_builder_add_process (self->builder, thread->pid, add_process_name (self, thread->pid));
      thread->track->is_main = is_main_thread (thread, self->builder);
    }
}
