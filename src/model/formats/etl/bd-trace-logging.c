#include "formats/etl/bd-trace-logging.h"

/* How a value is stored. These are the numbers of TraceLoggingProvider.h. */
typedef enum
{
  IN_WIDE_STRING = 1,
  IN_STRING,
  IN_INT8,
  IN_UINT8,
  IN_INT16,
  IN_UINT16,
  IN_INT32,
  IN_UINT32,
  IN_INT64,
  IN_UINT64,
  IN_FLOAT,
  IN_DOUBLE,
  IN_BOOL32,
  IN_BINARY,
  IN_GUID,
  IN_POINTER,
  IN_FILE_TIME,
  IN_SYSTEM_TIME,
  IN_SID,
  IN_HEX32,
  IN_HEX64,
  IN_COUNTED_WIDE_STRING,
  IN_COUNTED_STRING,
  IN_STRUCT,
  IN_COUNTED_BINARY,
} InType;

/* How it is meant to be shown. */
enum
{
  OUT_STRING = 2,
  OUT_BOOLEAN = 3,
};

#define TYPE_MASK 0x1f
#define COUNT_IN_SCHEMA 0x20
#define COUNT_IN_PAYLOAD 0x40
#define CUSTOM (COUNT_IN_SCHEMA | COUNT_IN_PAYLOAD)
#define MORE_FOLLOWS 0x80

#define MAX_NESTING 8

/* An array of structs repeats the names of their fields, which may make an event this much larger.
 */
#define MAX_GROWTH 16

typedef struct
{
  BdSlice name;
  InType type;
  guint count_kind;
  guint count;
  guint out_type; /* for a struct, the number of its fields */
} Field;

typedef struct
{
  BdUnpacker schema;
  BdUnpacker payload;
  guint pointer_bytes;
  BdArguments *arguments;
  gssize budget; /* in bytes of the schema and values of arrays */
} Decoder;

static void
skip_tags (BdUnpacker *schema)
{
  while (bd_unpack_uint (schema, 1) & MORE_FOLLOWS)
    continue;
}

static BdSlice
take_event_name (BdUnpacker *schema)
{
  bd_unpack_u16 (schema); /* its own size */
  skip_tags (schema);
  return bd_unpack_string (schema);
}

BdSlice
bd_trace_logging_get_name (BdSlice schema)
{
  BdUnpacker fields = bd_unpacker (schema);

  return take_event_name (&fields);
}

static Field
take_field (Decoder *self)
{
  BdUnpacker *schema = &self->schema;
  const char *start = schema->pos;
  Field field = { bd_unpack_string (schema) };
  guint in_type = (guint) bd_unpack_uint (schema, 1);
  guint out_type = in_type & MORE_FOLLOWS ? (guint) bd_unpack_uint (schema, 1) : 0;

  if (out_type & MORE_FOLLOWS)
    skip_tags (schema);

  field.type = in_type & TYPE_MASK;
  field.count_kind = in_type & CUSTOM;
  field.out_type = out_type % MORE_FOLLOWS;
  if (field.name.len == 0)
    field.name = bd_slice_from_string ("value");
  if (field.count_kind == COUNT_IN_SCHEMA)
    field.count = bd_unpack_u16 (schema);
  if (field.count_kind == CUSTOM)
    {
      bd_unpack_bytes (schema, bd_unpack_u16 (schema));
      field = (Field){ field.name, IN_BINARY };
    }

  self->budget -= schema->pos - start;
  return field;
}

static char *
dup_hex (BdSlice bytes)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < bytes.len; i++)
    g_string_append_printf (text, "%02x", (guint8) bytes.data[i]);

  return g_string_free (text, FALSE);
}

static char *
dup_file_time (guint64 ticks)
{
  const gint64 seconds_before_1970 = 11644473600;
  g_autoptr (GDateTime) date =
      g_date_time_new_from_unix_utc ((gint64) (ticks / 10000000) - seconds_before_1970);
  g_autofree char *seconds = date != NULL ? g_date_time_format (date, "%FT%T") : NULL;

  return seconds != NULL ? g_strdup_printf ("%s.%07uZ", seconds, (guint) (ticks % 10000000))
                         : g_strdup_printf ("%" G_GUINT64_FORMAT, ticks);
}

static char *
dup_system_time (BdUnpacker *payload)
{
  guint parts[8]; /* the third is the day of the week */

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    parts[i] = bd_unpack_u16 (payload);

  return g_strdup_printf ("%04u-%02u-%02uT%02u:%02u:%02u.%03u", parts[0], parts[1], parts[3],
                          parts[4], parts[5], parts[6], parts[7]);
}

static char *
dup_sid (BdUnpacker *payload)
{
  guint64 head = bd_unpack_u64 (payload);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "S-%u-%" G_GUINT64_FORMAT, (guint8) head,
                   GUINT64_SWAP_LE_BE (head >> 16) >> 16);
  for (guint i = 0; i < (guint8) (head >> 8) && !payload->is_overrun; i++)
    g_string_append_printf (text, "-%u", bd_unpack_u32 (payload));

  return g_string_free (text, FALSE);
}

/* Returns NULL for a type that is not shown as text. */
static char *
dup_text (Decoder *self, InType type)
{
  BdUnpacker *payload = &self->payload;

  if (type == IN_POINTER)
    type = self->pointer_bytes == 8 ? IN_HEX64 : IN_HEX32;

  if (type == IN_WIDE_STRING)
    return bd_etl_dup_utf8 (bd_etl_unpack_wide_string (payload));
  if (type == IN_STRING)
    return bd_slice_dup (bd_unpack_string (payload));
  if (type == IN_COUNTED_WIDE_STRING)
    return bd_etl_dup_utf8 (bd_unpack_bytes (payload, bd_unpack_u16 (payload)));
  if (type == IN_COUNTED_STRING)
    return bd_slice_dup (bd_unpack_bytes (payload, bd_unpack_u16 (payload)));
  if (type == IN_BINARY || type == IN_COUNTED_BINARY)
    return dup_hex (bd_unpack_bytes (payload, bd_unpack_u16 (payload)));
  if (type == IN_HEX32 || type == IN_HEX64)
    return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x",
                            bd_etl_unpack_pointer (payload, type == IN_HEX64 ? 8 : 4));
  if (type == IN_GUID)
    return bd_guid_dup_text (bd_guid_unpack (payload));
  if (type == IN_FILE_TIME)
    return dup_file_time (bd_unpack_u64 (payload));
  if (type == IN_SYSTEM_TIME)
    return dup_system_time (payload);

  return type == IN_SID ? dup_sid (payload) : NULL;
}

/* Single characters, and arrays of them, are numbers that are meant to be shown as text. */
static gboolean
is_character (const Field *field)
{
  return field->out_type == OUT_STRING && (field->type == IN_UINT8 || field->type == IN_UINT16);
}

static char *
dup_characters (Decoder *self, const Field *field, guint count)
{
  BdSlice bytes = bd_unpack_array (&self->payload, count, field->type == IN_UINT16 ? 2 : 1);

  return field->type == IN_UINT16 ? bd_etl_dup_utf8 (bytes) : bd_slice_dup (bytes);
}

/* Takes @text, which may be NULL. */
static gboolean
take_text (Decoder *self, BdSlice key, char *text)
{
  g_autofree char *owned = text;

  if (owned == NULL || self->payload.is_overrun)
    return FALSE;

  bd_arguments_add_text (self->arguments, key, bd_slice_from_string (owned));
  return TRUE;
}

static gboolean
add_number (Decoder *self, const Field *field, BdSlice key)
{
  InType type = field->type;
  guint n_bits = type <= IN_UINT64 ? 8u << (type - IN_INT8) / 2 : type == IN_DOUBLE ? 64 : 32;
  union
  {
    guint64 bits;
    double number;
  } wide = { bd_unpack_uint (&self->payload, n_bits / 8) };
  union
  {
    guint32 bits;
    float number;
  } narrow = { (guint32) wide.bits };

  if (self->payload.is_overrun)
    return FALSE;

  if (type == IN_FLOAT || type == IN_DOUBLE)
    bd_arguments_add_double (self->arguments, key,
                             type == IN_FLOAT ? (double) narrow.number : wide.number);
  else if (type == IN_BOOL32 || field->out_type == OUT_BOOLEAN)
    bd_arguments_add_boolean (self->arguments, key, wide.bits != 0);
  else if ((type - IN_INT8) % 2 == 0)
    bd_arguments_add_int (self->arguments, key,
                          (gint64) (wide.bits << (64 - n_bits)) >> (64 - n_bits));
  else
    bd_arguments_add_uint (self->arguments, key, wide.bits);

  return TRUE;
}

static gboolean add_field (Decoder *self, guint depth);

static gboolean
add_value (Decoder *self, const Field *field, BdSlice key, guint depth)
{
  gboolean ok = depth < MAX_NESTING;

  if (field->type >= IN_INT8 && field->type <= IN_BOOL32)
    return add_number (self, field, key);
  if (field->type != IN_STRUCT)
    return take_text (self, key, dup_text (self, field->type));

  bd_arguments_begin_object (self->arguments, key);
  for (guint i = 0; ok && i < field->out_type; i++)
    ok = add_field (self, depth + 1);
  bd_arguments_end_object (self->arguments);
  return ok;
}

/* The fields of a struct follow it in the schema, even if it is an array without items. */
static void
skip_members (Decoder *self, const Field *field)
{
  for (guint n_left = field->type == IN_STRUCT ? field->out_type : 0;
       n_left > 0 && !self->schema.is_overrun; n_left--)
    {
      Field member = take_field (self);

      n_left += member.type == IN_STRUCT ? member.out_type : 0;
    }
}

static gboolean
add_field (Decoder *self, guint depth)
{
  Field field = take_field (self);
  guint count = field.count_kind == COUNT_IN_PAYLOAD ? bd_unpack_u16 (&self->payload) : field.count;
  const BdUnpacker members = self->schema;
  gboolean ok = TRUE;

  if (self->schema.is_overrun || self->payload.is_overrun || self->budget < 0)
    return FALSE;
  if (is_character (&field))
    return take_text (self, field.name,
                      dup_characters (self, &field, field.count_kind ? count : 1));
  if (field.count_kind == 0)
    return add_value (self, &field, field.name, depth);

  bd_arguments_begin_array (self->arguments, field.name);
  for (guint i = 0; ok && i < count; i++)
    {
      self->schema = members;
      ok = --self->budget >= 0 && add_value (self, &field, BD_SLICE_EMPTY, depth);
    }
  bd_arguments_end_array (self->arguments);

  if (count == 0)
    skip_members (self, &field);
  return ok;
}

gboolean
bd_trace_logging_decode (const BdEtlEvent *event, BdArguments *arguments)
{
  Decoder self = { bd_unpacker (event->schema), bd_unpacker (event->payload), event->pointer_bytes,
                   arguments, (gssize) (MAX_GROWTH * (event->schema.len + event->payload.len)) };
  gboolean ok = TRUE;

  take_event_name (&self.schema);
  while (ok && self.schema.pos < self.schema.end)
    ok = add_field (&self, 0);

  return ok;
}
