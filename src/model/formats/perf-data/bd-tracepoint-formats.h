#pragma once

#include "base/bd-id-map.h"
#include "formats/common/bd-arguments.h"

/* The layouts of the recording kernel's tracepoints. A zeroed value is empty. */
typedef struct
{
  /* private */
  BD_COLUMN (struct BdTracepoint) tracepoints;
  BD_COLUMN (struct BdTracepointField) fields;
  BD_COLUMN (struct BdTaskState) states;
  BdIdMap by_id;
} BdTracepointFormats;

/* Reads perf's "tracing data", which may start a few bytes into @bytes. Returns FALSE if it is
 * malformed.
 */
gboolean bd_tracepoint_formats_read (BdTracepointFormats *self, BdBuilder *builder, BdSlice bytes);

/* Returns a name such as `sched:sched_switch`, or 0. @id is the event's `config`. */
BdStringId bd_tracepoint_formats_get_name (const BdTracepointFormats *self, guint64 id);

/* Adds the fields in @raw to @arguments, unless the tracepoint is unknown. Integers are numbers,
 * pointers are hex text, and `prev_state` has the kernel's letters ("S", "R+"). Of the fields that
 * all tracepoints share it adds `common_flags`, which tells interrupts from threads.
 */
void bd_tracepoint_formats_decode (const BdTracepointFormats *self,
                                   const BdBuilder *builder,
                                   guint64 id,
                                   BdSlice raw,
                                   BdArguments *arguments);

void bd_tracepoint_formats_clear (BdTracepointFormats *self);
