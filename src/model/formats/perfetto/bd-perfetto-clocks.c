#include "formats/perfetto/bd-perfetto-clocks.h"

#include "base/bd-time-sort.h"

enum
{
  SNAPSHOT_CLOCK = 1,
  SNAPSHOT_TRACE_CLOCK = 2,

  CLOCK_FIELD_ID = 1,
  CLOCK_FIELD_VALUE = 2,
  CLOCK_FIELD_IS_INCREMENTAL = 3,
  CLOCK_FIELD_UNIT = 4,
};

/* How many snapshots may lie on the way from a clock to the trace's. */
#define MAX_HOPS 3

typedef struct BdPerfettoReading
{
  guint32 snapshot;
  guint32 clock;
  guint64 value;
  guint64 unit_ns;
  gboolean is_incremental;
} Reading;

typedef struct
{
  gint64 time_ns;
  guint64 offset_ns; /* to the trace's clock, modulo 2^64 */
} Point;

typedef struct BdPerfettoClock
{
  guint64 unit_ns;
  guint hops;
  BD_COLUMN (Point) points;
} Clock;

static gboolean
is_private (guint32 clock)
{
  return clock >= 64 && clock < 128;
}

static Reading
read_clock (BdProtobuf message)
{
  Reading reading = { .unit_ns = 1 };

  for (BdProtobufField field; bd_protobuf_next (&message, &field);)
    if (field.number == CLOCK_FIELD_ID)
      reading.clock = (guint32) bd_protobuf_get_number (&field);
    else if (field.number == CLOCK_FIELD_VALUE)
      reading.value = bd_protobuf_get_number (&field);
    else if (field.number == CLOCK_FIELD_IS_INCREMENTAL)
      reading.is_incremental = bd_protobuf_get_number (&field) != 0;
    else if (field.number == CLOCK_FIELD_UNIT)
      reading.unit_ns = MAX (bd_protobuf_get_number (&field), 1);

  return reading;
}

void
bd_perfetto_clocks_add_snapshot (BdPerfettoClocks *self,
                                 BdAllocator *allocator,
                                 BdProtobuf snapshot)
{
  for (BdProtobufField field; bd_protobuf_next (&snapshot, &field);)
    if (field.number == SNAPSHOT_TRACE_CLOCK && self->trace_clock == 0)
      self->trace_clock = (guint32) bd_protobuf_get_number (&field);
    else if (field.number == SNAPSHOT_CLOCK)
      {
        Reading reading = read_clock (bd_protobuf_enter (&field));

        reading.snapshot = self->n_snapshots;
        if (reading.clock != 0 && !is_private (reading.clock))
          bd_column_append (allocator, &self->readings, reading);
      }

  self->n_snapshots++;
}

static Clock *
find_clock (const BdPerfettoClocks *self, guint32 id)
{
  guint32 index = bd_id_map_get (&self->indexes, 0, id);

  return index < self->clocks.len ? &self->clocks.items[index] : NULL;
}

static guint64
apply_offset (const Clock *clock, guint64 time_ns)
{
  if (clock->points.len == 0)
    return time_ns;

  guint32 next = bd_time_lower_bound (&clock->points.items->time_ns, sizeof (Point),
                                      clock->points.len, (gint64) (time_ns + 1));

  return time_ns + clock->points.items[MAX (next, 1) - 1].offset_ns;
}

static Clock *
add_clock (BdPerfettoClocks *self, BdAllocator *allocator, guint32 id, Clock clock)
{
  bd_id_map_set (&self->indexes, allocator, 0, id, self->clocks.len);
  bd_column_append (allocator, &self->clocks, clock);
  return find_clock (self, id);
}

/* Relates the clocks of one snapshot to the trace's, by one of them that took fewer @hops. */
static void
relate (BdPerfettoClocks *self,
        BdAllocator *allocator,
        const Reading *first,
        const Reading *end,
        guint hops)
{
  const Reading *known = first;
  const Clock *base = NULL;

  while (known < end && ((base = find_clock (self, known->clock)) == NULL || base->hops >= hops))
    known++;
  if (known == end)
    return;

  guint64 now_ns = apply_offset (base, known->value * known->unit_ns);

  for (const Reading *reading = first; reading < end; reading++)
    {
      Clock *clock = find_clock (self, reading->clock);
      guint64 time_ns = reading->value * reading->unit_ns;

      if (clock == NULL)
        clock = add_clock (self, allocator, reading->clock, (Clock){ reading->unit_ns, hops });
      if (clock != NULL && clock->hops == hops && time_ns <= BD_TIME_LIMIT)
        bd_column_append (allocator, &clock->points, (Point){ (gint64) time_ns, now_ns - time_ns });
    }
}

static gboolean
has_reading (const BdPerfettoClocks *self, guint32 clock)
{
  for (guint32 i = 0; i < self->readings.len; i++)
    if (self->readings.items[i].clock == clock)
      return TRUE;

  return FALSE;
}

void
bd_perfetto_clocks_seal (BdPerfettoClocks *self, BdAllocator *allocator, guint32 preferred)
{
  const Reading *readings = self->readings.items;

  if (self->readings.len == 0)
    return;

  if (has_reading (self, preferred))
    self->trace_clock = preferred;
  else if (!has_reading (self, self->trace_clock))
    self->trace_clock =
        has_reading (self, BD_PERFETTO_CLOCK_BOOT) ? BD_PERFETTO_CLOCK_BOOT : readings->clock;

  add_clock (self, allocator, self->trace_clock, (Clock){ 1 });
  for (guint hops = 1; hops <= MAX_HOPS; hops++)
    {
      for (guint32 first = 0, end = 0; first < self->readings.len; first = end)
        {
          while (end < self->readings.len && readings[end].snapshot == readings[first].snapshot)
            end++;
          relate (self, allocator, readings + first, readings + end, hops);
        }

      for (guint32 i = 0; i < self->clocks.len; i++)
        bd_time_sort_rows (allocator, self->clocks.items[i].points.items,
                           self->clocks.items[i].points.len, sizeof (Point));
    }

  bd_column_clear (&self->readings);
}

static inline BdPerfettoPrivateClock *
find_private (BdPerfettoPrivateClocks *clocks, guint32 id)
{
  for (guint32 i = 0; clocks != NULL && i < clocks->len; i++)
    if (clocks->items[i].id == id)
      return &clocks->items[i];

  return NULL;
}

void
bd_perfetto_clocks_set_private (const BdPerfettoClocks *self,
                                BdAllocator *allocator,
                                BdProtobuf snapshot,
                                BdPerfettoPrivateClocks *clocks)
{
  BdProtobufField field;
  Reading base = { 0 };

  for (BdProtobuf rest = snapshot; bd_protobuf_next (&rest, &field);)
    if (field.number == SNAPSHOT_CLOCK)
      {
        Reading reading = read_clock (bd_protobuf_enter (&field));

        if (reading.clock == self->trace_clock ||
            (base.clock == 0 && find_clock (self, reading.clock) != NULL))
          base = reading;
      }

  while (base.clock != 0 && bd_protobuf_next (&snapshot, &field))
    {
      if (field.number != SNAPSHOT_CLOCK)
        continue;

      Reading reading = read_clock (bd_protobuf_enter (&field));
      BdPerfettoPrivateClock *known = find_private (clocks, reading.clock);
      BdPerfettoPrivateClock clock = {
        .id = reading.clock,
        .base = base.clock,
        .is_incremental = reading.is_incremental,
        .unit_ns = reading.unit_ns,
        .last = reading.value,
        .offset_ns = base.value * base.unit_ns - reading.value * reading.unit_ns,
      };

      /* Chromium's is its base in whole microseconds, like the times in its events' arguments. The
       * part that was cut off is no offset.
       */
      if (clock.offset_ns < clock.unit_ns)
        clock.offset_ns = 0;

      if (known != NULL)
        *known = clock;
      else if (is_private (clock.id))
        bd_column_append (allocator, clocks, clock);
    }
}

static inline gint64
check_range (guint64 time_ns)
{
  return time_ns + BD_TIME_LIMIT < 2 * (guint64) BD_TIME_LIMIT ? (gint64) time_ns : BD_TIME_NEVER;
}

gint64
bd_perfetto_clocks_convert (BdPerfettoClocks *self,
                            BdPerfettoPrivateClocks *private_clocks,
                            guint32 clock,
                            guint64 time)
{
  gboolean is_in_ns = is_private (clock);

  if (is_private (clock))
    {
      BdPerfettoPrivateClock *own = find_private (private_clocks, clock);

      if (own == NULL)
        return BD_TIME_NEVER;

      own->last = own->is_incremental ? own->last + time : time;
      time = own->last * own->unit_ns + own->offset_ns;
      clock = own->base;
    }

  /* A trace without snapshots is on the clock that it uses first. */
  if (G_UNLIKELY (self->trace_clock == 0))
    self->trace_clock = clock;
  if (G_LIKELY (clock == self->trace_clock))
    return check_range (time);

  const Clock *shared = find_clock (self, clock != 0 ? clock : BD_PERFETTO_CLOCK_BOOT);

  if (shared == NULL)
    return clock == 0 ? check_range (time) : BD_TIME_NEVER;

  return check_range (apply_offset (shared, is_in_ns ? time : time * shared->unit_ns));
}

BdClock
bd_perfetto_clocks_get_kind (const BdPerfettoClocks *self)
{
  switch (self->trace_clock)
    {
    case BD_PERFETTO_CLOCK_REALTIME:
      return BD_CLOCK_REALTIME;
    case BD_PERFETTO_CLOCK_MONOTONIC:
      return BD_CLOCK_MONOTONIC;
    case BD_PERFETTO_CLOCK_RAW:
      return BD_CLOCK_MONOTONIC_RAW;
    case BD_PERFETTO_CLOCK_BOOT:
      return BD_CLOCK_BOOTTIME;
    default:
      return BD_CLOCK_UNKNOWN;
    }
}

void
bd_perfetto_clocks_clear (BdPerfettoClocks *self)
{
  for (guint32 i = 0; i < self->clocks.len; i++)
    bd_column_clear (&self->clocks.items[i].points);

  bd_column_clear (&self->readings);
  bd_column_clear (&self->clocks);
  bd_id_map_clear (&self->indexes);
}
