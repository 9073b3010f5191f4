#pragma once

#include "base/bd-id-map.h"
#include "io/protobuf/bd-protobuf.h"
#include "profile/bd-tables.h"

/* The clocks of a Perfetto trace, and how to turn a time on one into a time on the trace's own.
 *
 * A snapshot reads several clocks at one moment. Clocks drift apart, as when a phone sleeps, so a
 * time is converted by the last snapshot before it. With the snapshots (monotonic 10, boot 10) and
 * (monotonic 50, boot 90), monotonic 20 is boot 20, and monotonic 60 is boot 100.
 */

enum
{
  BD_PERFETTO_CLOCK_REALTIME = 1,
  BD_PERFETTO_CLOCK_MONOTONIC = 3,
  BD_PERFETTO_CLOCK_COARSE = 4,
  BD_PERFETTO_CLOCK_RAW = 5,
  BD_PERFETTO_CLOCK_BOOT = 6,
};

/* A zeroed value has no snapshots. */
typedef struct
{
  guint32 trace_clock; /* 0 until it is known */

  /* private */
  guint32 n_snapshots;
  BD_COLUMN (struct BdPerfettoReading) readings;
  BD_COLUMN (struct BdPerfettoClock) clocks;
  BdIdMap indexes; /* by id */
} BdPerfettoClocks;

/* A clock that only one sequence of packets knows. Its times may count from the one before. */
typedef struct
{
  guint32 id;
  guint32 base; /* the shared clock that it is tied to */
  gboolean is_incremental;
  guint64 unit_ns;
  guint64 last;      /* in its own unit */
  guint64 offset_ns; /* to the base, modulo 2^64 */
} BdPerfettoPrivateClock;

typedef BD_COLUMN (BdPerfettoPrivateClock) BdPerfettoPrivateClocks;

/* Add all snapshots, and then seal @self. The trace's clock becomes @preferred if a snapshot has
 * it, and is otherwise the one that the trace names.
 */
void bd_perfetto_clocks_add_snapshot (BdPerfettoClocks *self,
                                      BdAllocator *allocator,
                                      BdProtobuf snapshot);
void bd_perfetto_clocks_seal (BdPerfettoClocks *self, BdAllocator *allocator, guint32 preferred);

/* Sets the private clocks that @snapshot reads. */
void bd_perfetto_clocks_set_private (const BdPerfettoClocks *self,
                                     BdAllocator *allocator,
                                     BdProtobuf snapshot,
                                     BdPerfettoPrivateClocks *clocks);

/* Returns BD_TIME_NEVER if the time is out of range, or no snapshot relates the clock. The @clock 0
 * stands for a time that names none. @private_clocks may be NULL; an incremental one advances.
 */
gint64 bd_perfetto_clocks_convert (BdPerfettoClocks *self,
                                   BdPerfettoPrivateClocks *private_clocks,
                                   guint32 clock,
                                   guint64 time);

BdClock bd_perfetto_clocks_get_kind (const BdPerfettoClocks *self);
void bd_perfetto_clocks_clear (BdPerfettoClocks *self);
