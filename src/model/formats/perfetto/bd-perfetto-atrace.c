/* Reads the lines that Android's programs write into the kernel's trace:
 *
 *   B|pid|name    E|pid           a span of the writing thread
 *   S|pid|name|cookie             an asynchronous operation, which F ends
 *   G|pid|track|name|cookie       the same on a named track, which H|pid|track|cookie ends
 *   I|pid|name    N|pid|track|name    an instant
 *   C|pid|name|value              a counter of the process
 *
 * A thread's process may be told only later, so the rows wait until the end.
 */

#include "formats/perfetto/bd-perfetto-reader.h"

#include "base/bd-number.h"
#include "base/bd-tokens.h"

typedef struct BdPerfettoAtraceRow
{
  gint64 time_ns;
  guint64 operation; /* the same for the begin and the end of an asynchronous one */
  guint32 thread;
  BdPerfettoText name;
  char phase; /* as in a JSON trace */
} Row;

/* Takes what follows the last bar, since a name may hold bars itself. */
static BdSlice
take_last (BdSlice *text)
{
  const char *bar = memrchr (text->data, '|', text->len);
  BdSlice last = bar != NULL ? bd_slice_between (bar + 1, bd_slice_end (*text)) : BD_SLICE_EMPTY;

  if (bar != NULL)
    text->len = (gsize) (bar - text->data);

  return last;
}

static void
read_counter (BdPerfettoReader *self, gint64 time_ns, guint32 pid, BdSlice rest)
{
  BdPerfettoCounterKey key = { bd_perfetto_add_text (self, bd_tokens_take_until (&rest, '|')), pid,
                               BD_NONE };
  double value;

  if (bd_number_scan_double (rest, &value) > 0)
    bd_perfetto_add_point (self, &key, time_ns, value);
}

static guint64
hash_operation (guint64 pid, BdSlice name, BdSlice cookie)
{
  return bd_hash_mix (bd_hash_mix (bd_hash_bytes (name), pid), bd_hash_bytes (cookie));
}

void
bd_perfetto_read_atrace (BdPerfettoReader *self, gint64 time_ns, guint32 tid, BdSlice line)
{
  BdSlice whole = bd_slice_trim (line);
  BdSlice rest = whole;
  BdSlice letter = bd_tokens_take_until (&rest, '|');
  guint64 pid = 0;
  gboolean has_pid = bd_tokens_parse_decimal (bd_tokens_take_until (&rest, '|'), &pid);
  char kind = letter.len == 1 && (has_pid || letter.data[0] == 'E') ? letter.data[0] : '\0';
  Row row = { time_ns, .phase = 'I' };
  BdSlice cookie;

  switch (kind)
    {
    case 'B':
      bd_perfetto_describe_task (self, tid, pid != 0 ? (guint32) pid : BD_NONE, 0);
      row.phase = 'B';
      break;
    case 'E':
      row.phase = 'E';
      rest.len = 0;
      break;
    case 'S':
    case 'F':
      cookie = take_last (&rest);
      row.operation = hash_operation (pid, rest, cookie);
      row.phase = kind == 'S' ? 'b' : 'e';
      break;
    case 'G':
    case 'H':
      cookie = take_last (&rest);
      row.operation = hash_operation (pid, bd_tokens_take_until (&rest, '|'), cookie);
      row.phase = kind == 'G' ? 'b' : 'e';
      break;
    case 'N':
      bd_tokens_take_until (&rest, '|');
      break;
    case 'I':
      break;
    case 'C':
      read_counter (self, time_ns, pid != 0 ? (guint32) pid : BD_NONE, rest);
      return;
    default:
      if (bd_slice_has_prefix (whole, "trace_event_clock_sync"))
        return;
      rest = whole;
    }

  row.name = bd_perfetto_add_text (self, rest);
  row.thread = bd_perfetto_ensure_thread (self, BD_NONE, tid);
  if (row.thread != BD_NONE)
    bd_column_append (&self->allocator, &self->atrace_rows, row);
}

void
bd_perfetto_commit_atrace (BdPerfettoReader *self)
{
  for (guint32 i = 0; i < self->atrace_rows.len; i++)
    {
      const Row *row = &self->atrace_rows.items[i];
      BdTraceEvent event;

      event.present = 0;
      bd_perfetto_set_thread (self, &event, row->thread);
      bd_trace_event_set_time (&event, BD_FIELD_TIME, row->time_ns);
      bd_trace_event_set_text (&event, BD_FIELD_PHASE, (BdSlice){ &row->phase, 1 });
      bd_trace_event_set_text (&event, BD_FIELD_NAME, bd_perfetto_get_text (self, row->name));
      bd_trace_event_set_text (&event, BD_FIELD_TRACK,
                               (BdSlice){ (const char *) &row->operation, sizeof row->operation });
      bd_trace_reader_add_event (self->trace, &event);
    }

  bd_column_clear (&self->atrace_rows);
}
