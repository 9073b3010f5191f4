#include "formats/etl/bd-etl-tasks.h"

#define OPCODE_THREAD_NAME 72

/* Stands for the process of a thread's id that was noted in several. */
#define SEVERAL_PIDS (BD_ETL_NO_ID - 1)

static BdAllocator *
get_allocator (const BdEtlTasks *self)
{
  return bd_builder_get_allocator (self->builder);
}

/* The user's SID follows two words that point to it. Without a user there is only a zero. */
static void
skip_user (BdUnpacker *fields, guint pointer_bytes)
{
  if (bd_unpack_u32 (fields) == 0)
    return;

  bd_unpack_bytes (fields, 2 * pointer_bytes - 4 + 1);

  guint64 n_authorities = bd_unpack_uint (fields, 1);

  bd_unpack_bytes (fields, 6 + 4 * n_authorities);
}

static gboolean
read_process (BdEtlTasks *self, const BdEtlEvent *event)
{
  BdUnpacker fields = bd_etl_event_unpack (event, event->pointer_bytes);
  BdEtlSighting sighting = { event->time_ns, bd_unpack_u32 (&fields), event->opcode, BD_ETL_NO_ID };

  if (fields.is_overrun || event->version < 1)
    return FALSE;

  /* The parent, the session and the exit status; then the page table, and flags. */
  bd_unpack_bytes (&fields, 12u + (event->version >= 3 ? event->pointer_bytes : 0) +
                                (event->version >= 4 ? 4 : 0));
  skip_user (&fields, event->pointer_bytes);
  sighting.name = bd_builder_add_slice (self->builder, bd_unpack_string (&fields));
  bd_etl_lives_add (&self->processes, get_allocator (self), sighting);
  return TRUE;
}

static gboolean
read_thread (BdEtlTasks *self, const BdEtlEvent *event)
{
  BdUnpacker fields = bd_unpacker (event->payload);
  gboolean is_naming = event->opcode == OPCODE_THREAD_NAME;
  BdEtlSighting sighting = { event->time_ns, .opcode = is_naming ? BD_ETL_INFO : event->opcode };

  sighting.pid = bd_unpack_u32 (&fields);
  sighting.id = bd_unpack_u32 (&fields);
  if (fields.is_overrun || event->version < 1)
    return FALSE;

  /* Seven addresses, a tag and four priorities and flags come before the name. */
  if (!is_naming)
    bd_unpack_bytes (&fields, 7u * event->pointer_bytes + 8);

  sighting.name = bd_etl_add_wide_string (self->builder, bd_etl_unpack_wide_string (&fields));
  bd_etl_lives_add (&self->threads, get_allocator (self), sighting);
  bd_etl_lives_mention (&self->processes, get_allocator (self), sighting.pid);
  return TRUE;
}

gboolean
bd_etl_tasks_read (BdEtlTasks *self, const BdEtlEvent *event)
{
  gboolean is_sighting = event->opcode >= BD_ETL_START && event->opcode <= BD_ETL_LAST_RUNDOWN;

  if (event->group == BD_ETL_GROUP_PROCESS && is_sighting)
    return read_process (self, event);
  if (event->group == BD_ETL_GROUP_THREAD && (is_sighting || event->opcode == OPCODE_THREAD_NAME))
    return read_thread (self, event);

  return FALSE;
}

void
bd_etl_tasks_note_thread (BdEtlTasks *self, guint32 tid, guint32 pid)
{
  BdAllocator *allocator = get_allocator (self);
  guint32 known = bd_id_map_get (&self->noted_pids, 0, tid);

  bd_etl_lives_mention (&self->threads, allocator, tid);
  if (pid == BD_ETL_NO_ID || pid == known)
    return;

  bd_id_map_set (&self->noted_pids, allocator, 0, tid, known == BD_NONE ? pid : SEVERAL_PIDS);
  bd_etl_lives_mention (&self->processes, allocator, pid);
}

static BdEtlProcess
find_process (const BdEtlTasks *self, const BdEtlLife *thread, gint64 time_ns)
{
  if (thread->pid != BD_ETL_NO_ID)
    return bd_etl_lives_find (&self->processes, thread->pid, thread->seen_ns);

  guint32 pid = bd_id_map_get (&self->noted_pids, 0, thread->id);

  return pid < SEVERAL_PIDS ? bd_etl_lives_find (&self->processes, pid, time_ns) : BD_NONE;
}

/* The main thread is the first to start. A rundown lists threads in that order too. */
static void
find_main_threads (BdEtlTasks *self)
{
  const BdEtlLife *threads = self->threads.lives.items;

  for (guint32 i = 0; i < self->threads.lives.len; i++)
    if (threads[i].pid != BD_ETL_NO_ID)
      {
        guint32 *first = &self->main_threads[find_process (self, &threads[i], 0)];

        if (*first == 0 || threads[i].start_ns < threads[*first - 1].start_ns ||
            (threads[i].start_ns == threads[*first - 1].start_ns &&
             threads[i].seen_ns < threads[*first - 1].seen_ns))
          *first = i + 1;
      }
}

void
bd_etl_tasks_seal (BdEtlTasks *self)
{
  BdAllocator *allocator = get_allocator (self);

  bd_etl_lives_seal (&self->processes, allocator);
  bd_etl_lives_seal (&self->threads, allocator);
  self->built = bd_allocator_new0 (allocator, BdProcessIndex, self->processes.lives.len);
  self->main_threads = bd_allocator_new0 (allocator, guint32, self->processes.lives.len);
  self->tracks = bd_allocator_new0 (allocator, BdTrackBuilder *, self->threads.lives.len);
  if (!bd_allocator_failed (allocator))
    find_main_threads (self);
}

/* An id that comes again within @scope gets a suffix, as it does in a join: "42.2". */
static BdStringId
add_unique_id (BdEtlTasks *self, guint64 scope, guint32 id)
{
  guint32 n_earlier = bd_id_map_get (&self->n_namesakes, scope, id);
  guint32 number = n_earlier == BD_NONE ? 1 : n_earlier + 1;
  char text[32];

  bd_id_map_set (&self->n_namesakes, get_allocator (self), scope, id, number);
  if (number == 1)
    return bd_builder_add_number (self->builder, id);

  g_snprintf (text, sizeof text, "%u.%u", id, number);
  return bd_builder_add_string (self->builder, text);
}

static BdProcessIndex
ensure_process (BdEtlTasks *self, BdEtlProcess process)
{
  if (process == BD_NONE)
    return 0;

  const BdEtlLife *life = &self->processes.lives.items[process];

  if (self->built[process] == 0)
    self->built[process] =
        bd_builder_add_process (self->builder, add_unique_id (self, 0, life->id), life->name);

  return self->built[process];
}

BdEtlThread
bd_etl_tasks_ensure_thread (BdEtlTasks *self, guint32 tid, gint64 time_ns)
{
  guint32 index = bd_etl_lives_find (&self->threads, tid, time_ns);
  const BdEtlLife *life = &self->threads.lives.items[index];
  gboolean is_last = index + 1 == self->threads.lives.len || life[1].id != tid;
  BdEtlThread thread = { self->tracks[index], find_process (self, life, time_ns),
                         is_last ? BD_TIME_NEVER : life[1].start_ns };

  if (thread.track != NULL)
    return thread;

  thread.track = self->tracks[index] = bd_builder_add_track (self->builder);
  thread.track->process = ensure_process (self, thread.process);
  thread.track->name = life->name;
  thread.track->is_main =
      thread.process != BD_NONE && self->main_threads[thread.process] == index + 1;
  if (tid != BD_ETL_NO_ID)
    thread.track->tid = add_unique_id (self, (guint64) thread.track->process + 1, tid);

  return thread;
}

void
bd_etl_tasks_clear (BdEtlTasks *self)
{
  bd_etl_lives_clear (&self->processes);
  bd_etl_lives_clear (&self->threads);
  bd_id_map_clear (&self->noted_pids);
  bd_id_map_clear (&self->n_namesakes);
  g_free (self->built);
  g_free (self->main_threads);
  g_free (self->tracks);
}
