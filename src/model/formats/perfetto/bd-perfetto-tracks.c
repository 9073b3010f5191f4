/* Keeps the tracks, threads and processes that a trace describes, and names them in the end. */

#include "formats/perfetto/bd-perfetto-reader.h"

#include "base/bd-tokens.h"
#include "io/json/bd-json-writer.h"

enum
{
  TRACK_UUID = 1,
  TRACK_NAME = 2,
  TRACK_PROCESS = 3,
  TRACK_THREAD = 4,
  TRACK_PARENT = 5,
  TRACK_CHROME_PROCESS = 6,
  TRACK_CHROME_THREAD = 7,
  TRACK_COUNTER = 8,
  TRACK_STATIC_NAME = 10,
  TRACK_ATRACE_NAME = 13,

  PROCESS_PID = 1,
  PROCESS_NAME = 6,
  PROCESS_LABEL = 8,

  THREAD_PID = 1,
  THREAD_TID = 2,
  THREAD_NAME = 5,

  CHROME_TYPE = 1,

  COUNTER_TYPE = 1,
  COUNTER_UNIT = 3,
  COUNTER_MULTIPLIER = 4,
  COUNTER_IS_INCREMENTAL = 5,

  TREE_PROCESS = 1,
  TREE_THREAD = 2,
  TREE_ID = 1,
  TREE_THREAD_NAME = 2,
  TREE_THREAD_PID = 3,
  TREE_PROCESS_COMMAND = 3,
};

/* The scopes of BdPerfettoReader.process_texts. Of the names, the first that a process has wins. */
enum
{
  TEXT_OWN_NAME,
  TEXT_KIND_NAME,
  TEXT_COMMAND,
  TEXT_LABELS,
};

/* A track's ancestors are followed this far, which also ends a cycle. */
#define MAX_ANCESTORS 32

/* A process's name and labels are repeated for each of its threads. */
#define MAX_PROCESS_TEXT_BYTES 4096

/* Where Chromium leaves names out for privacy, it still gives the kinds that views go by. */
static const char *const process_kinds[] = {
  [1] = "Browser",
  [2] = "Renderer",
  [3] = "Utility",
  [6] = "GPU Process",
};
static const char *const thread_kinds[] = {
  [8] = "Compositor",       [9] = "VizCompositorThread", [13] = "Chrome_ChildIOThread",
  [14] = "Chrome_IOThread", [15] = "CrBrowserMain",      [16] = "CrRendererMain",
  [17] = "CrUtilityMain",   [18] = "CrGpuMain",
};

static BdPerfettoText
add_id (BdPerfettoReader *self, const char *prefix, guint64 id)
{
  char text[32];

  g_snprintf (text, sizeof text, "%s%" G_GUINT64_FORMAT, prefix, id);
  return bd_perfetto_add_text (self, bd_slice_from_string (text));
}

static guint32
add_thread (BdPerfettoReader *self, guint32 pid, guint32 tid, BdPerfettoText tid_text)
{
  BdPerfettoThread thread = { pid, tid, pid != BD_NONE ? add_id (self, "", pid) : 0, tid_text };

  if (!bd_column_reserve (&self->allocator, &self->threads, 1))
    return BD_NONE;

  self->threads.items[self->threads.len] = thread;
  return self->threads.len++;
}

guint32
bd_perfetto_ensure_thread (BdPerfettoReader *self, guint32 pid, guint32 tid)
{
  guint32 index = bd_id_map_get (&self->thread_indexes, pid, tid);

  if (G_LIKELY (index != BD_NONE))
    return index;

  index = bd_id_map_get (&self->thread_indexes, BD_NONE, tid);
  if (index != BD_NONE && self->threads.items[index].pid == BD_NONE)
    {
      self->threads.items[index].pid = pid;
      self->threads.items[index].pid_text = add_id (self, "", pid);
    }
  else
    index = add_thread (self, pid, tid, add_id (self, "", tid));

  bd_id_map_set (&self->thread_indexes, &self->allocator, pid, tid, index);
  bd_id_map_set (&self->thread_indexes, &self->allocator, BD_NONE, tid, index);
  return index;
}

void
bd_perfetto_describe_task (BdPerfettoReader *self, guint32 tid, guint32 pid, BdPerfettoText name)
{
  guint32 index = bd_perfetto_ensure_thread (self, BD_NONE, tid);

  if (index == BD_NONE)
    return;

  if (pid != BD_NONE && self->threads.items[index].pid == BD_NONE)
    bd_perfetto_ensure_thread (self, pid, tid);
  if (name != 0 && !self->threads.items[index].has_own_name)
    self->threads.items[index].name = name;
}

guint32
bd_perfetto_ensure_track (BdPerfettoReader *self, guint64 uuid)
{
  guint32 index = bd_id_map_get (&self->track_indexes, 0, uuid);

  if (G_LIKELY (index != BD_NONE) || !bd_column_reserve (&self->allocator, &self->tracks, 1))
    return index;

  index = self->tracks.len++;
  self->tracks.items[index] = (BdPerfettoTrack){
    uuid, .pid = BD_NONE, .thread = BD_NONE, .lane = BD_NONE, .multiplier = 1,
  };
  bd_id_map_set (&self->track_indexes, &self->allocator, 0, uuid, index);
  return index;
}

guint32
bd_perfetto_ensure_lane (BdPerfettoReader *self, BdPerfettoTrack *track)
{
  if (track->lane == BD_NONE &&
      (track->lane =
           add_thread (self, track->pid, BD_NONE, add_id (self, "track-", track->uuid))) != BD_NONE)
    self->threads.items[track->lane].name = track->name;

  return track->lane;
}

static void
set_process_text (BdPerfettoReader *self, guint64 which, guint32 pid, BdSlice text)
{
  text.len = MIN (text.len, MAX_PROCESS_TEXT_BYTES);
  if (text.len > 0)
    bd_id_map_set (&self->process_texts, &self->allocator, which, pid,
                   bd_perfetto_add_text (self, text));
}

/* Keeps the name of the program, without its folder or its options. */
static void
set_command (BdPerfettoReader *self, guint32 pid, BdSlice command)
{
  const char *options = bd_slice_find (command, " -");

  if (options != NULL)
    command.len = (gsize) (options - command.data);

  set_process_text (self, TEXT_COMMAND, pid,
                    bd_slice_has_prefix (command, "/") ? bd_tokens_get_base_name (command)
                                                       : command);
}

static BdPerfettoText
get_process_text (const BdPerfettoReader *self, guint64 which, guint32 pid)
{
  guint32 text = bd_id_map_get (&self->process_texts, which, pid);

  return text != BD_NONE ? text : 0;
}

BdPerfettoText
bd_perfetto_get_process_name (const BdPerfettoReader *self, guint32 pid)
{
  BdPerfettoText name = 0;

  for (guint64 which = TEXT_OWN_NAME; which <= TEXT_COMMAND && name == 0; which++)
    name = get_process_text (self, which, pid);

  return name;
}

guint32
bd_perfetto_read_thread (BdPerfettoReader *self, BdProtobuf descriptor)
{
  BdPerfettoText name =
      bd_perfetto_add_text (self, bd_protobuf_find_bytes (descriptor, THREAD_NAME));
  guint32 index =
      bd_perfetto_ensure_thread (self, (guint32) bd_protobuf_find_number (descriptor, THREAD_PID),
                                 (guint32) bd_protobuf_find_number (descriptor, THREAD_TID));

  if (index != BD_NONE && name != 0)
    {
      self->threads.items[index].name = name;
      self->threads.items[index].has_own_name = TRUE;
    }

  return index;
}

guint32
bd_perfetto_read_process (BdPerfettoReader *self, BdProtobuf descriptor)
{
  guint32 pid = (guint32) bd_protobuf_find_number (descriptor, PROCESS_PID);
  BdByteColumn *labels = &self->joined;
  BdSlice last_label = BD_SLICE_EMPTY;

  labels->len = 0;
  for (BdProtobufField field; bd_protobuf_next (&descriptor, &field);)
    if (field.number == PROCESS_LABEL)
      {
        BdSlice label = bd_protobuf_get_bytes (&field);

        if (bd_slice_equal (label, last_label))
          continue;

        last_label = label;
        if (labels->len > 0)
          bd_column_append (&self->allocator, labels, ',');
        bd_column_extend (&self->allocator, labels, label.data, label.len);
      }
    else if (field.number == PROCESS_NAME)
      {
        /* Until a process of Chromium's knows its role, its name is its whole command line. */
        BdSlice name = bd_protobuf_get_bytes (&field);

        if (bd_slice_find (name, " --") != NULL)
          set_command (self, pid, name);
        else
          set_process_text (self, TEXT_OWN_NAME, pid, name);
      }

  set_process_text (self, TEXT_LABELS, pid, (BdSlice){ (const char *) labels->items, labels->len });
  return pid;
}

static void
read_counter (BdPerfettoTrack *track, BdProtobuf descriptor)
{
  static const BdUnit units[] = { BD_UNIT_NONE, BD_UNIT_NS, BD_UNIT_COUNT, BD_UNIT_BYTES };
  guint64 unit = bd_protobuf_find_number (descriptor, COUNTER_UNIT);
  gint64 multiplier = (gint64) bd_protobuf_find_number (descriptor, COUNTER_MULTIPLIER);

  track->counter_type = (guint8) bd_protobuf_find_number (descriptor, COUNTER_TYPE);
  track->unit = (guint8) (unit < G_N_ELEMENTS (units) ? units[unit] : BD_UNIT_NONE);
  track->multiplier = multiplier != 0 ? (double) multiplier : 1;
  track->is_incremental = bd_protobuf_find_number (descriptor, COUNTER_IS_INCREMENTAL) != 0;
}

static BdSlice
name_kind (const char *const *names, gsize n_names, guint64 kind)
{
  return kind < n_names && names[kind] != NULL ? bd_slice_from_string (names[kind])
                                               : BD_SLICE_EMPTY;
}

void
bd_perfetto_read_track (BdPerfettoReader *self, BdProtobuf descriptor)
{
  guint32 index = bd_perfetto_ensure_track (self, bd_protobuf_find_number (descriptor, TRACK_UUID));
  guint64 process_kind = 0, thread_kind = 0;

  if (index == BD_NONE)
    return;

  BdPerfettoTrack *track = &self->tracks.items[index];

  for (BdProtobufField field; bd_protobuf_next (&descriptor, &field);)
    switch (field.number)
      {
      case TRACK_NAME:
      case TRACK_STATIC_NAME:
      case TRACK_ATRACE_NAME:
        track->name = bd_perfetto_read_text (self, &field);
        break;
      case TRACK_PARENT:
        track->parent_uuid = bd_protobuf_get_number (&field);
        break;
      case TRACK_PROCESS:
        track->pid = bd_perfetto_read_process (self, bd_protobuf_enter (&field));
        track->is_process = TRUE;
        break;
      case TRACK_THREAD:
        track->thread = bd_perfetto_read_thread (self, bd_protobuf_enter (&field));
        track->is_thread = track->thread != BD_NONE;
        break;
      case TRACK_COUNTER:
        read_counter (track, bd_protobuf_enter (&field));
        break;
      case TRACK_CHROME_PROCESS:
        process_kind = bd_protobuf_find_number (bd_protobuf_enter (&field), CHROME_TYPE);
        self->is_chromium = TRUE;
        break;
      case TRACK_CHROME_THREAD:
        thread_kind = bd_protobuf_find_number (bd_protobuf_enter (&field), CHROME_TYPE);
        break;
      default:
        break;
      }

  if (track->is_process)
    set_process_text (self, TEXT_KIND_NAME, track->pid,
                      name_kind (process_kinds, G_N_ELEMENTS (process_kinds), process_kind));
  if (!track->is_thread)
    return;

  BdPerfettoThread *thread = &self->threads.items[track->thread];

  track->pid = thread->pid;
  if (thread->name == 0)
    thread->name =
        track->name != 0
            ? track->name
            : bd_perfetto_add_text (
                  self, name_kind (thread_kinds, G_N_ELEMENTS (thread_kinds), thread_kind));
}

static void
read_tree_process (BdPerfettoReader *self, BdProtobuf process)
{
  guint32 pid = (guint32) bd_protobuf_find_number (process, TREE_ID);

  bd_perfetto_ensure_thread (self, pid, pid);
  for (BdProtobufField field; bd_protobuf_next (&process, &field);)
    if (field.number == TREE_PROCESS_COMMAND)
      {
        set_command (self, pid, bd_protobuf_get_bytes (&field));
        return;
      }
}

static void
read_tree_thread (BdPerfettoReader *self, BdProtobuf thread)
{
  guint32 tid = (guint32) bd_protobuf_find_number (thread, TREE_ID);

  bd_perfetto_ensure_thread (self, (guint32) bd_protobuf_find_number (thread, TREE_THREAD_PID),
                             tid);
  bd_perfetto_describe_task (
      self, tid, BD_NONE,
      bd_perfetto_add_text (self, bd_protobuf_find_bytes (thread, TREE_THREAD_NAME)));
}

void
bd_perfetto_read_process_tree (BdPerfettoReader *self, BdProtobuf tree)
{
  for (BdProtobufField field; bd_protobuf_next (&tree, &field);)
    if (field.number == TREE_PROCESS)
      read_tree_process (self, bd_protobuf_enter (&field));
    else if (field.number == TREE_THREAD)
      read_tree_thread (self, bd_protobuf_enter (&field));
}

void
bd_perfetto_link_tracks (BdPerfettoReader *self)
{
  for (guint32 i = 0; i < self->tracks.len; i++)
    {
      BdPerfettoTrack *track = &self->tracks.items[i];
      const BdPerfettoTrack *ancestor = track;

      for (guint n = 0; n < MAX_ANCESTORS && ancestor->pid == BD_NONE; n++)
        {
          guint32 parent = bd_id_map_get (&self->track_indexes, 0, ancestor->parent_uuid);

          if (parent == BD_NONE || ancestor->parent_uuid == 0)
            break;
          ancestor = &self->tracks.items[parent];
        }

      track->pid = ancestor->pid;
      track->thread = ancestor->thread;
    }
}

/* A JSON trace gives the same by a metadata event. */
static void
add_metadata (BdPerfettoReader *self,
              BdTraceEvent *event,
              const char *name,
              const char *key,
              BdPerfettoText text)
{
  BdJsonWriter json = bd_json_writer (&self->output);

  if (text == 0)
    return;

  self->json.len = 0;
  bd_json_writer_begin_object (&json, NULL);
  bd_json_writer_add_slice (&json, key, bd_perfetto_get_text (self, text));
  bd_json_writer_end_object (&json);
  bd_output_flush (&self->output, NULL);
  if (!bd_column_reserve (&self->allocator, &self->json, BD_INPUT_PADDING))
    return;

  bd_trace_event_set_text (event, BD_FIELD_NAME, bd_slice_from_string (name));
  bd_trace_event_set_text (event, BD_FIELD_ARGS,
                           (BdSlice){ (const char *) self->json.items, self->json.len });
  bd_trace_reader_add_metadata (self->trace, event);
}

static BdTraceThread *
find_trace_thread (BdPerfettoReader *self, guint32 thread)
{
  BdTraceEvent event = { 0 };

  bd_perfetto_set_thread (self, &event, thread);
  return bd_trace_reader_ensure_thread (self->trace, &event);
}

void
bd_perfetto_commit_threads (BdPerfettoReader *self)
{
  for (guint32 i = 0; i < self->threads.len; i++)
    {
      const BdPerfettoThread *thread = &self->threads.items[i];
      BdPerfettoText process_name = bd_perfetto_get_process_name (self, thread->pid);
      BdTraceThread *known = find_trace_thread (self, i);
      BdTraceEvent event = { 0 };

      if (known == NULL)
        return;

      /* A JSON trace takes a missing pid for 0, which here is the kernel's idle task. */
      if (thread->pid == BD_NONE)
        known->process = known->pid = 0;
      if (known->track != NULL)
        {
          known->track->process = known->process;
          known->track->kind = thread->tid == BD_NONE ? BD_TRACK_LANE : BD_TRACK_THREAD;
        }

      bd_perfetto_set_thread (self, &event, i);
      add_metadata (self, &event, "thread_name", "name",
                    thread->name == 0 && thread->pid == thread->tid ? process_name : thread->name);
      add_metadata (self, &event, "process_name", "name", process_name);
      add_metadata (self, &event, "process_labels", "labels",
                    get_process_text (self, TEXT_LABELS, thread->pid));
    }
}

BdTrackBuilder *
bd_perfetto_commit_track (BdPerfettoReader *self, guint32 thread)
{
  BdTraceThread *known = thread != BD_NONE ? find_trace_thread (self, thread) : NULL;

  return known != NULL ? bd_trace_reader_ensure_track (self->trace, known) : NULL;
}
