#include "formats/chrome/bd-trace-event.h"

#include "base/bd-hash-index.h"
#include "base/bd-number.h"
#include "base/bd-swar-word.h"
#include "io/json/bd-json-path.h"

#define MICROSECOND_DECIMALS 3

void
bd_trace_event_clear (BdTraceEvent *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->copies); i++)
    bd_column_clear (&self->copies[i]);
}

/* Each key is written as compact JSON has it. The common ones come first. */
static const struct
{
  const char *prefix;
  BdTraceField field;
} members[] = {
  { "\"args\":", BD_FIELD_ARGS },         { "\"cat\":", BD_FIELD_CATEGORY },
  { "\"dur\":", BD_FIELD_DURATION },      { "\"name\":", BD_FIELD_NAME },
  { "\"ph\":", BD_FIELD_PHASE },          { "\"pid\":", BD_FIELD_PID },
  { "\"tdur\":", BD_FIELD_CPU_DURATION }, { "\"tid\":", BD_FIELD_TID },
  { "\"ts\":", BD_FIELD_TIME },           { "\"tts\":", BD_FIELD_CPU_TIME },
  { "\"s\":", BD_FIELD_UNKNOWN },         { "\"id\":", BD_FIELD_ID },
  { "\"bp\":", BD_FIELD_BINDING_POINT },  { "\"id2\":", BD_FIELD_ID2 },
  { "\"scope\":", BD_FIELD_SCOPE },       { "\"bind_id\":", BD_FIELD_BIND_ID },
  { "\"flow_in\":", BD_FIELD_FLOW_IN },   { "\"flow_out\":", BD_FIELD_FLOW_OUT },
  { "\"sf\":", BD_FIELD_STACK_FRAME },    { "\"weight\":", BD_FIELD_WEIGHT },
};

static BdTraceField
find_field (BdSlice key)
{
  for (gsize i = 0; i < G_N_ELEMENTS (members); i++)
    {
      BdSlice known = { members[i].prefix + 1, strlen (members[i].prefix) - strlen ("\"\":") };

      if (bd_slice_equal (key, known))
        return members[i].field;
    }

  return BD_FIELD_UNKNOWN;
}

/* The general way to read an event. The window may move at any member, so texts are copied. */

static void
copy_text (BdTraceEvent *self, BdAllocator *allocator, BdTraceField field, BdSlice text)
{
  BdByteColumn *copy = &self->copies[field];

  if (!bd_column_reserve (allocator, copy, text.len + BD_INPUT_PADDING))
    return;

  memcpy (copy->items, text.data, text.len);
  memset (copy->items + text.len, 0, BD_INPUT_PADDING);
  bd_trace_event_set_text (self, field, (BdSlice){ (const char *) copy->items, text.len });
}

static void
read_value (BdTraceEvent *self, BdJson *json, BdAllocator *allocator, BdTraceField field)
{
  BdJsonKind kind = bd_json_peek (json);

  if (field == BD_FIELD_UNKNOWN || kind == BD_JSON_NULL)
    bd_json_skip (json);
  else if (field >= BD_FIELD_FIRST_TIME)
    bd_trace_event_set_time (self, field, bd_json_read_scaled (json, MICROSECOND_DECIMALS, 0));
  else if (field >= BD_FIELD_FIRST_OBJECT && kind == BD_JSON_OBJECT)
    copy_text (self, allocator, field, bd_json_read_raw (json));
  else if (field < BD_FIELD_FIRST_OBJECT && kind != BD_JSON_OBJECT && kind != BD_JSON_ARRAY)
    copy_text (self, allocator, field, bd_json_read_text (json));
  else
    bd_json_skip (json);
}

G_NO_INLINE static gboolean
read_any_event (BdTraceEvent *self, BdJson *json, BdAllocator *allocator)
{
  BdSlice key;

  self->present = 0;
  if (!bd_json_enter_object (json))
    return FALSE;

  while (bd_json_next_member (json, &key))
    read_value (self, json, allocator, find_field (key));

  return !bd_json_failed (json);
}

/* The quick way, for an event that lies whole in the window and has nothing unusual in it. Each
 * function returns the byte after what it scanned, or NULL to leave the event to the general way.
 * They may run a few bytes into the window's padding, which their callers then notice.
 */

static inline const char *
skip_space (const char *pos, const char *end)
{
  while (G_UNLIKELY ((guint8) *pos <= ' ') && pos < end &&
         (*pos == ' ' || *pos == '\n' || *pos == '\r' || *pos == '\t'))
    pos++;

  return pos;
}

/* @pos is at the opening quote. */
G_ALWAYS_INLINE static inline const char *
scan_string (const BdJsonScanner *scanner, const char *pos, const char *end, BdSlice *text)
{
  gboolean is_one_letter = pos[2] == '"' && pos[1] != '"' && pos[1] != '\\';
  const char *stop = is_one_letter ? pos + 2 : scanner->find_quote (pos + 1, end);

  *text = bd_slice_between (pos + 1, stop);
  return G_LIKELY (*stop == '"') ? stop + 1 : NULL;
}

/* A string, or a whole number as it is written. */
G_ALWAYS_INLINE static inline const char *
scan_text (const BdJsonScanner *scanner, const char *pos, const char *end, BdSlice *text)
{
  if (*pos == '"')
    return scan_string (scanner, pos, end, text);

  guint n_digits = bd_swar_word_count_digits (bd_swar_word_load (pos));

  if (G_UNLIKELY (n_digits == BD_SWAR_WORD_BYTES))
    n_digits += bd_swar_word_count_digits (bd_swar_word_load (pos + BD_SWAR_WORD_BYTES));

  *text = (BdSlice){ pos, n_digits };
  return n_digits > 0 ? pos + n_digits : NULL;
}

G_ALWAYS_INLINE static inline const char *
scan_time (const char *pos, const char *end, gint64 *time_ns)
{
  guint64 microseconds;
  guint n_digits = bd_swar_word_scan_decimal (pos, &microseconds);

  if (G_LIKELY (n_digits > 0 && n_digits < 2 * BD_SWAR_WORD_BYTES &&
                (pos[n_digits] == ',' || pos[n_digits] == '}')))
    {
      *time_ns = (gint64) microseconds * 1000;
      return pos + n_digits;
    }

  gsize used = bd_number_scan_scaled (bd_slice_between (pos, end), MICROSECOND_DECIMALS, time_ns);

  return used > 0 ? pos + used : NULL;
}

G_ALWAYS_INLINE static inline const char *
scan_object (const BdJsonScanner *scanner, const char *pos, const char *end, BdSlice *text)
{
  BdJsonNesting nesting = { .depth = 1 };

  if (*pos != '{')
    return NULL;

  const char *stop = pos[1] == '}' ? pos + 2 : scanner->close_brackets (pos + 1, end, &nesting);

  *text = bd_slice_between (pos, stop);
  return stop;
}

G_ALWAYS_INLINE static inline const char *
scan_value (BdTraceEvent *self,
            const BdJsonScanner *scanner,
            BdTraceField field,
            const char *pos,
            const char *end)
{
  BdSlice ignored;

  pos = skip_space (pos, end);
  if (G_UNLIKELY (pos >= end))
    return NULL;

  if (field == BD_FIELD_UNKNOWN)
    return scan_text (scanner, pos, end, &ignored);

  self->present |= 1U << field;
  if (field >= BD_FIELD_FIRST_TIME)
    return scan_time (pos, end, &self->times_ns[field - BD_FIELD_FIRST_TIME]);
  if (field >= BD_FIELD_FIRST_OBJECT)
    return scan_object (scanner, pos, end, &self->texts[field]);

  return scan_text (scanner, pos, end, &self->texts[field]);
}

/* The loop unrolls into a comparison with a constant and a scan of its own for each key. Keys come
 * in the same order event after event, so the processor predicts the way through.
 */
G_ALWAYS_INLINE static inline const char *
scan_member (BdTraceEvent *self, const BdJsonScanner *scanner, const char *pos, const char *end)
{
  BdSlice key;

#pragma GCC unroll 32
  for (gsize i = 0; i < G_N_ELEMENTS (members); i++)
    if (memcmp (pos, members[i].prefix, strlen (members[i].prefix)) == 0)
      return scan_value (self, scanner, members[i].field, pos + strlen (members[i].prefix), end);

  if (*pos != '"' || (pos = scan_string (scanner, pos, end, &key)) == NULL || *pos != ':')
    return NULL;

  return scan_value (self, scanner, BD_FIELD_UNKNOWN, pos + 1, end);
}

static const char *
scan_plain_event (BdTraceEvent *self,
                  const BdJsonScanner *scanner,
                  const char *pos,
                  const char *end)
{
  self->present = 0;
  pos = skip_space (pos, end);
  if (pos >= end || *pos != '{')
    return NULL;

  do
    {
      pos = scan_member (self, scanner, skip_space (pos + 1, end), end);
      if (G_UNLIKELY (pos == NULL))
        return NULL;

      pos = skip_space (pos, end);
      if (G_UNLIKELY (pos >= end))
        return NULL;
    }
  while (*pos == ',');

  return *pos == '}' ? pos + 1 : NULL;
}

gboolean
bd_trace_event_read (BdTraceEvent *self, BdJson *json, BdAllocator *allocator)
{
  BdInput *input = json->input;
  const char *stop = scan_plain_event (self, json->scanner, input->pos, input->end);

  self->offset = bd_input_get_offset (input);
  if (G_UNLIKELY (stop == NULL))
    return read_any_event (self, json, allocator);

  input->pos = stop;
  return TRUE;
}

guint64
bd_trace_event_hash_id (const BdTraceEvent *self, gboolean *is_local)
{
  BdSlice id = bd_trace_event_get_text (self, BD_FIELD_ID);

  *is_local = FALSE;
  if (bd_trace_event_has (self, BD_FIELD_TRACK))
    return bd_hash_bytes (bd_trace_event_get_text (self, BD_FIELD_TRACK));

  if (bd_trace_event_has (self, BD_FIELD_ID2))
    {
      BdSlice id2 = bd_trace_event_get_text (self, BD_FIELD_ID2);

      id = bd_json_path_get_text (id2, "local");
      *is_local = id.len > 0;
      if (!*is_local)
        id = bd_json_path_get_text (id2, "global");
    }

  guint64 hash = bd_hash_mix (bd_hash_bytes (id), (guint64) *is_local);

  if (bd_trace_event_has (self, BD_FIELD_SCOPE))
    hash = bd_hash_mix (hash, bd_hash_bytes (bd_trace_event_get_text (self, BD_FIELD_SCOPE)));

  return hash;
}
