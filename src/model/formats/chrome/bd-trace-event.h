#pragma once

#include "base/bd-column.h"
#include "io/json/bd-json.h"

/* The parser of single trace events. An event that lies whole in the read window, with no escapes
 * in its names, is scanned in place. Any other goes through the general JSON reader, with the same
 * result.
 */

/* The members of a trace event that matter to us, grouped by the kind of their value. */
typedef enum
{
  BD_FIELD_PHASE,
  BD_FIELD_NAME,
  BD_FIELD_CATEGORY,
  BD_FIELD_PID,
  BD_FIELD_TID,
  BD_FIELD_ID,
  BD_FIELD_SCOPE,
  BD_FIELD_BINDING_POINT,
  BD_FIELD_BIND_ID,
  BD_FIELD_FLOW_IN,
  BD_FIELD_FLOW_OUT,
  BD_FIELD_STACK_FRAME,
  BD_FIELD_WEIGHT,
  BD_FIELD_TRACK, /* not in JSON: the 8 bytes of the id of a Perfetto track, whose slices nest */

  BD_FIELD_ARGS,
  BD_FIELD_ID2,

  BD_FIELD_TIME,
  BD_FIELD_DURATION,
  BD_FIELD_CPU_TIME,
  BD_FIELD_CPU_DURATION,

  BD_FIELD_UNKNOWN,
} BdTraceField;

#define BD_FIELD_FIRST_OBJECT BD_FIELD_ARGS
#define BD_FIELD_FIRST_TIME BD_FIELD_TIME

/* One event, valid until the next is read. Its texts are padded like the window that they lie in.
 */
typedef struct
{
  guint64 offset;  /* of its first byte in the file */
  guint32 present; /* a bit for each field */
  BdSlice texts[BD_FIELD_FIRST_TIME];
  gint64 times_ns[BD_FIELD_UNKNOWN - BD_FIELD_FIRST_TIME];

  /* private */
  BdByteColumn copies[BD_FIELD_FIRST_TIME];
} BdTraceEvent;

/* Reads the next value of @json into @self, which starts out zeroed. Returns FALSE for a null and
 * after a failure.
 */
gboolean bd_trace_event_read (BdTraceEvent *self, BdJson *json, BdAllocator *allocator);
void bd_trace_event_clear (BdTraceEvent *self);

/* Hashes the event's `id` or `id2` with its `scope`. @is_local tells whether the id
 * holds only within the event's process.
 */
guint64 bd_trace_event_hash_id (const BdTraceEvent *self, gboolean *is_local);

static inline gboolean
bd_trace_event_has (const BdTraceEvent *self, BdTraceField field)
{
  return (self->present >> field & 1) != 0;
}

static inline void
bd_trace_event_set_text (BdTraceEvent *self, BdTraceField field, BdSlice text)
{
  self->present |= 1U << field;
  self->texts[field] = text;
}

static inline void
bd_trace_event_set_time (BdTraceEvent *self, BdTraceField field, gint64 time_ns)
{
  self->present |= 1U << field;
  self->times_ns[field - BD_FIELD_FIRST_TIME] = time_ns;
}

/* Gives a string decoded, an object as JSON, another value as written, or else the empty slice. */
static inline BdSlice
bd_trace_event_get_text (const BdTraceEvent *self, BdTraceField field)
{
  static const char padding[BD_INPUT_PADDING];

  return bd_trace_event_has (self, field) ? self->texts[field] : (BdSlice){ padding, 0 };
}

static inline gint64
bd_trace_event_get_time (const BdTraceEvent *self, BdTraceField field, gint64 fallback)
{
  return bd_trace_event_has (self, field) ? self->times_ns[field - BD_FIELD_FIRST_TIME] : fallback;
}

/* Returns 0 unless the phase is one byte. */
static inline char
bd_trace_event_get_phase (const BdTraceEvent *self)
{
  BdSlice phase = bd_trace_event_get_text (self, BD_FIELD_PHASE);

  return phase.len == 1 ? phase.data[0] : '\0';
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdTraceEvent, bd_trace_event_clear)
