/* Gathers the points of all counters, and reads those that are polled from /proc. */

#include "formats/perfetto/bd-perfetto-reader.h"

enum
{
  STATS_PROCESS = 1,
  PROCESS_PID = 1,
  PROCESS_RESIDENT_KIB = 3,

  STATS_MEMORY = 1,
  MEMORY_KEY = 1,
  MEMORY_KIB = 2,
};

#define BYTES_PER_KIB 1024.0

typedef struct BdPerfettoCounter
{
  BdPerfettoCounterKey key;
  BdTimeColumn times_ns;
  BdWeightColumn values;
} Counter;

void
bd_perfetto_add_point (BdPerfettoReader *self,
                       const BdPerfettoCounterKey *key,
                       gint64 time_ns,
                       double value)
{
  guint64 scope = (guint64) key->pid << 32 | key->name;
  guint32 index = bd_id_map_get (&self->counter_indexes, scope, key->id);

  if (time_ns == BD_TIME_NEVER)
    {
      self->n_without_time++;
      return;
    }

  if (index == BD_NONE)
    {
      if (!bd_column_reserve (&self->allocator, &self->counters, 1))
        return;

      index = self->counters.len++;
      self->counters.items[index] = (Counter){ *key };
      if (key->pid != BD_NONE && key->thread == BD_NONE)
        self->counters.items[index].key.thread =
            bd_perfetto_ensure_thread (self, key->pid, key->pid);
      bd_id_map_set (&self->counter_indexes, &self->allocator, scope, key->id, index);
    }

  bd_column_append (&self->allocator, &self->counters.items[index].times_ns, time_ns);
  bd_column_append (&self->allocator, &self->counters.items[index].values, value);
}

static void
add_memory (BdPerfettoReader *self, const char *name, guint32 pid, gint64 time_ns, guint64 kib)
{
  BdPerfettoCounterKey key = { bd_perfetto_add_text (self, bd_slice_from_string (name)), pid,
                               BD_NONE, BD_UNIT_BYTES };

  bd_perfetto_add_point (self, &key, time_ns, (double) kib * BYTES_PER_KIB);
}

void
bd_perfetto_read_process_stats (BdPerfettoReader *self, const BdPerfettoPacket *packet)
{
  BdProtobuf stats = packet->data;

  for (BdProtobufField field; bd_protobuf_next (&stats, &field);)
    if (field.number == STATS_PROCESS)
      {
        BdProtobuf process = bd_protobuf_enter (&field);
        guint64 kib = bd_protobuf_find_number (process, PROCESS_RESIDENT_KIB);

        /* A value that has not changed is left out. */
        if (kib > 0)
          add_memory (self, "Resident memory",
                      (guint32) bd_protobuf_find_number (process, PROCESS_PID), packet->time_ns,
                      kib);
      }
}

void
bd_perfetto_read_system_stats (BdPerfettoReader *self, const BdPerfettoPacket *packet)
{
  static const char *const names[] = { [2] = "MemFree", [3] = "MemAvailable", [5] = "Cached" };
  BdProtobuf stats = packet->data;

  for (BdProtobufField field; bd_protobuf_next (&stats, &field);)
    if (field.number == STATS_MEMORY)
      {
        BdProtobuf entry = bd_protobuf_enter (&field);
        guint64 key = bd_protobuf_find_number (entry, MEMORY_KEY);

        if (key < G_N_ELEMENTS (names) && names[key] != NULL)
          add_memory (self, names[key], BD_NONE, packet->time_ns,
                      bd_protobuf_find_number (entry, MEMORY_KIB));
      }
}

void
bd_perfetto_commit_counters (BdPerfettoReader *self)
{
  BdTraceReader *trace = self->trace;

  for (guint32 i = 0; i < self->counters.len && !bd_allocator_failed (&self->allocator); i++)
    {
      Counter *counter = &self->counters.items[i];
      const BdTrackBuilder *track = bd_perfetto_commit_track (self, counter->key.thread);
      BdCounterBuilder *added = bd_builder_add_counter (trace->builder);

      if (bd_allocator_failed (trace->allocator))
        return;

      *added = (BdCounterBuilder){
        .name =
            bd_builder_add_slice (trace->builder, bd_perfetto_get_text (self, counter->key.name)),
        .unit = counter->key.unit,
        .track = track != NULL ? track->index : BD_NONE,
        .times_ns = counter->times_ns,
        .values = counter->values,
      };
      *counter = (Counter){ 0 };
      bd_column_append (trace->allocator, &trace->counters, added);
    }
}

void
bd_perfetto_clear_counters (BdPerfettoReader *self)
{
  for (guint32 i = 0; i < self->counters.len; i++)
    {
      bd_column_clear (&self->counters.items[i].times_ns);
      bd_column_clear (&self->counters.items[i].values);
    }

  bd_column_clear (&self->counters);
  bd_id_map_clear (&self->counter_indexes);
}
