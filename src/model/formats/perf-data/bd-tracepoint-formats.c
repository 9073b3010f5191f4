#include "formats/perf-data/bd-tracepoint-formats.h"

#include <limits.h>

#include "base/bd-tokens.h"
#include "io/bd-unpacker.h"

#define MAGIC "\027\010\104tracing"

/* Bounds on the work for each sample, far above what real tracepoints have. */
#define MAX_FIELDS 256
#define MAX_STATES 64
#define MAX_ARRAY_ITEMS 256

typedef enum
{
  VALUE_NUMBER,
  VALUE_POINTER,
  VALUE_TEXT,
  VALUE_ARRAY,
  VALUE_TASK_STATE,
} ValueKind;

/* A field of varying length holds only where its bytes are, and how many. */
typedef enum
{
  PLACE_FIXED,
  PLACE_FROM_START, /* __data_loc */
  PLACE_FROM_FIELD, /* __rel_loc */
} Place;

typedef struct BdTracepointField
{
  BdStringId name;
  ValueKind kind;
  Place place;
  guint64 offset;
  guint64 size;
  gsize item_size; /* 1, 2, 4 or 8 */
  gboolean is_signed;
} Field;

typedef struct BdTaskState
{
  guint64 bit;
  char letter;
} TaskState;

typedef struct BdTracepoint
{
  BdStringId name;
  guint32 first_field, n_fields;
  guint32 first_state, n_states;
} Tracepoint;

/* Returns what lies between @lead and the next @stop, and moves @text past both. */
static BdSlice
take_between (BdSlice *text, const char *lead, const char *stop)
{
  bd_tokens_skip_past (text, lead);

  const char *start = text->data;

  return bd_tokens_skip_past (text, stop)
             ? bd_slice_trim (bd_slice_between (start, text->data - strlen (stop)))
             : BD_SLICE_EMPTY;
}

static guint64
parse_number (BdSlice text)
{
  g_autofree char *copy = bd_slice_dup (text);

  return g_ascii_strtoull (copy, NULL, 0);
}

static gboolean
is_integer_size (guint64 size)
{
  return size == 1 || size == 2 || size == 4 || size == 8;
}

/* @declaration is C, such as `char comm[16]` or `__data_loc char[] name`. Returns the name. */
static BdSlice
parse_declaration (BdSlice declaration, Field *field)
{
  BdSlice brackets = declaration;
  guint64 n_items = parse_number (take_between (&brackets, "[", "]"));
  const char *bracket = bd_slice_find (declaration, "[");
  BdSlice named = bracket != NULL && bd_slice_has_suffix (declaration, "]")
                      ? bd_slice_between (declaration.data, bracket)
                      : declaration;
  BdSlice type = named;

  while (type.len > 0 &&
         (g_ascii_isalnum (type.data[type.len - 1]) || type.data[type.len - 1] == '_'))
    type.len--;

  gboolean is_pointer = bd_slice_find (type, "*") != NULL;

  if (bd_slice_has_prefix (type, "__data_loc "))
    field->place = PLACE_FROM_START;
  else if (bd_slice_has_prefix (type, "__rel_loc "))
    field->place = PLACE_FROM_FIELD;

  field->item_size = 1;
  if (field->place == PLACE_FIXED && bracket == NULL && is_integer_size (field->size))
    {
      field->kind = is_pointer ? VALUE_POINTER : VALUE_NUMBER;
      field->item_size = field->size;
    }
  else if (!is_pointer && bd_slice_find (type, "char") != NULL &&
           bd_slice_find (type, "unsigned") == NULL)
    field->kind = VALUE_TEXT;
  else
    {
      field->kind = VALUE_ARRAY;
      if (n_items > 0 && is_integer_size (field->size / n_items))
        field->item_size = field->size / n_items;
    }

  return (BdSlice){ bd_slice_end (type), named.len - type.len };
}

/* The letters are in the print format: `__print_flags(REC->prev_state..., { 0x01, "S" }, ...)`. */
static void
read_states (BdTracepointFormats *self, BdAllocator *allocator, BdSlice text)
{
  bd_tokens_skip_past (&text, "__print_flags(REC->prev_state");
  for (guint i = 0; i < MAX_STATES && text.len > 0; i++)
    {
      BdSlice entry = take_between (&text, "{", "}");
      guint64 bit = parse_number (entry);
      BdSlice letter = take_between (&entry, "\"", "\"");

      if (bit != 0 && letter.len == 1)
        bd_column_append (allocator, &self->states, (TaskState){ bit, letter.data[0] });
    }
}

static void
read_format (BdTracepointFormats *self, BdBuilder *builder, BdSlice system, BdSlice text)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  g_autofree char *event = bd_slice_dup (take_between (&text, "name:", "\n"));
  g_autofree char *name =
      g_strdup_printf ("%.*s:%s", (int) MIN (system.len, NAME_MAX), system.data, event);
  guint64 id = parse_number (take_between (&text, "ID:", "\n"));
  Tracepoint tracepoint = {
    .name = bd_builder_add_string (builder, name),
    .first_field = self->fields.len,
    .first_state = self->states.len,
  };

  read_states (self, allocator, text);
  tracepoint.n_states = self->states.len - tracepoint.first_state;

  for (guint i = 0; i < MAX_FIELDS && text.len > 0; i++)
    {
      BdSlice line = take_between (&text, "\tfield", "\n");
      BdSlice declaration = take_between (&line, ":", ";");
      Field field = { .offset = parse_number (take_between (&line, "offset:", ";")) };

      field.size = parse_number (take_between (&line, "size:", ";"));
      field.is_signed = parse_number (take_between (&line, "signed:", ";")) != 0;

      BdSlice key = parse_declaration (declaration, &field);

      if (key.len == 0 ||
          (bd_slice_has_prefix (key, "common_") && !bd_slice_is (key, "common_flags")))
        continue;

      if (field.kind == VALUE_NUMBER && tracepoint.n_states > 0 && bd_slice_is (key, "prev_state"))
        field.kind = VALUE_TASK_STATE;

      field.name = bd_builder_add_slice (builder, key);
      bd_column_append (allocator, &self->fields, field);
    }

  tracepoint.n_fields = self->fields.len - tracepoint.first_field;
  bd_id_map_set (&self->by_id, allocator, 0, id, self->tracepoints.len);
  bd_column_append (allocator, &self->tracepoints, tracepoint);
}

static BdSlice
unpack_file (BdUnpacker *bytes)
{
  return bd_unpack_bytes (bytes, bd_unpack_u64 (bytes));
}

static void
read_system (BdTracepointFormats *self, BdBuilder *builder, BdSlice system, BdUnpacker *bytes)
{
  for (guint32 n = bd_unpack_u32 (bytes); n > 0 && !bytes->is_overrun; n--)
    read_format (self, builder, system, unpack_file (bytes));
}

gboolean
bd_tracepoint_formats_read (BdTracepointFormats *self, BdBuilder *builder, BdSlice bytes)
{
  if (!bd_tokens_skip_past (&bytes, MAGIC))
    return FALSE;

  BdUnpacker rest = bd_unpacker (bytes);

  bd_unpack_string (&rest);   /* the version */
  bd_unpack_bytes (&rest, 6); /* the byte order, and the sizes of a long and a page */
  for (guint i = 0; i < 2; i++)
    {
      bd_unpack_string (&rest); /* "header_page" and "header_event", which only ftrace needs */
      unpack_file (&rest);
    }

  read_system (self, builder, bd_slice_from_string ("ftrace"), &rest);
  for (guint32 n = bd_unpack_u32 (&rest); n > 0 && !rest.is_overrun; n--)
    read_system (self, builder, bd_unpack_string (&rest), &rest);

  return !rest.is_overrun;
}

static const Tracepoint *
find_tracepoint (const BdTracepointFormats *self, guint64 id)
{
  guint32 index = bd_id_map_get (&self->by_id, 0, id);

  return index < self->tracepoints.len ? &self->tracepoints.items[index] : NULL;
}

BdStringId
bd_tracepoint_formats_get_name (const BdTracepointFormats *self, guint64 id)
{
  const Tracepoint *tracepoint = find_tracepoint (self, id);

  return tracepoint != NULL ? tracepoint->name : 0;
}

/* Returns FALSE if the field does not lie within @raw. */
static gboolean
locate (const Field *field, BdSlice raw, BdUnpacker *value)
{
  BdUnpacker fixed = bd_unpacker (raw);
  BdUnpacker moved = bd_unpacker (raw);

  bd_unpack_bytes (&fixed, field->offset);
  *value = bd_unpacker (bd_unpack_bytes (&fixed, field->size));

  if (field->place != PLACE_FIXED)
    {
      guint64 base = field->place == PLACE_FROM_FIELD ? field->offset + field->size : 0;

      bd_unpack_bytes (&moved, base + bd_unpack_u16 (value));
      *value = bd_unpacker (bd_unpack_bytes (&moved, bd_unpack_u16 (value)));
    }

  return !fixed.is_overrun && !moved.is_overrun;
}

static void
add_number (BdArguments *arguments, BdSlice key, const Field *field, BdUnpacker *value)
{
  guint64 number = bd_unpack_uint (value, field->item_size);
  guint64 sign = G_GUINT64_CONSTANT (1) << (8 * field->item_size - 1);

  if (field->is_signed)
    bd_arguments_add_int (arguments, key, (gint64) ((number ^ sign) - sign));
  else
    bd_arguments_add_uint (arguments, key, number);
}

/* A bit past those with letters marks a thread that was preempted. */
static void
add_task_state (BdArguments *arguments,
                BdSlice key,
                const TaskState *states,
                guint32 n,
                guint64 bits)
{
  char text[2 * MAX_STATES + 2];
  guint64 unnamed = bits;
  gsize len = 0;

  for (guint32 i = 0; i < n; i++)
    if (bits & states[i].bit)
      {
        if (len > 0)
          text[len++] = '|';
        text[len++] = states[i].letter;
        unnamed &= ~states[i].bit;
      }

  if (len == 0)
    text[len++] = 'R';
  if (unnamed != 0)
    text[len++] = '+';

  bd_arguments_add_text (arguments, key, (BdSlice){ text, len });
}

static void
add_field (const BdTracepointFormats *self,
           const Tracepoint *tracepoint,
           const Field *field,
           BdUnpacker *value,
           BdArguments *arguments,
           BdSlice key)
{
  char text[24];

  switch (field->kind)
    {
    case VALUE_NUMBER:
      add_number (arguments, key, field, value);
      break;

    case VALUE_POINTER:
      g_snprintf (text, sizeof text, "0x%" G_GINT64_MODIFIER "x",
                  bd_unpack_uint (value, field->item_size));
      bd_arguments_add_text (arguments, key, bd_slice_from_string (text));
      break;

    case VALUE_TEXT:
      bd_arguments_add_text (arguments, key, bd_slice_until_nul (bd_unpacker_get_rest (value)));
      break;

    case VALUE_ARRAY:
      bd_arguments_begin_array (arguments, key);
      for (guint i = 0; i < MAX_ARRAY_ITEMS && value->pos < value->end; i++)
        add_number (arguments, BD_SLICE_EMPTY, field, value);
      bd_arguments_end_array (arguments);
      break;

    case VALUE_TASK_STATE:
      add_task_state (arguments, key, &self->states.items[tracepoint->first_state],
                      tracepoint->n_states, bd_unpack_uint (value, field->item_size));
      break;
    }
}

void
bd_tracepoint_formats_decode (const BdTracepointFormats *self,
                              const BdBuilder *builder,
                              guint64 id,
                              BdSlice raw,
                              BdArguments *arguments)
{
  const Tracepoint *tracepoint = find_tracepoint (self, id);

  for (guint32 i = 0; tracepoint != NULL && i < tracepoint->n_fields; i++)
    {
      /* `common_flags` is first, and goes last so that a summary starts with the others. */
      const Field *field =
          &self->fields.items[tracepoint->first_field + (i + 1) % tracepoint->n_fields];
      BdUnpacker value;

      if (locate (field, raw, &value))
        add_field (self, tracepoint, field, &value, arguments,
                   bd_builder_get_string (builder, field->name));
    }
}

void
bd_tracepoint_formats_clear (BdTracepointFormats *self)
{
  bd_column_clear (&self->tracepoints);
  bd_column_clear (&self->fields);
  bd_column_clear (&self->states);
  bd_id_map_clear (&self->by_id);
}
