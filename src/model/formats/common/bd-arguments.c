#include "formats/common/bd-arguments.h"

#include "io/json/bd-json-writer.h"

typedef enum
{
  TYPE_INT,
  TYPE_LARGE_UINT, /* past G_MAXINT64 */
  TYPE_DOUBLE,     /* the value has its bits */
  TYPE_BOOLEAN,
  TYPE_TEXT,
  TYPE_ARRAY_START,
  TYPE_ARRAY_END,
  TYPE_OBJECT_START,
  TYPE_OBJECT_END,
} Type;

typedef struct
{
  Type type;
  guint32 key_offset; /* in the bytes, where a NUL and then any text follow the key */
  guint32 key_len;
  gint64 value; /* for a text, its length */
} Field;

typedef union
{
  double number;
  gint64 bits;
} Double;

struct BdArguments
{
  BdBuilder *builder;
  BdAllocator *allocator;
  BD_COLUMN (Field) fields;
  BD_COLUMN (char) bytes;

  BdOutput output;
  BD_COLUMN (char) json;
};

static gboolean
keep_json (BdSlice bytes, gpointer data, GError **error)
{
  BdArguments *self = data;

  bd_column_extend (self->allocator, &self->json, bytes.data, bytes.len);
  return TRUE;
}

BdArguments *
bd_arguments_new (BdBuilder *builder)
{
  BdArguments *self = g_new0 (BdArguments, 1);

  self->builder = builder;
  self->allocator = bd_builder_get_allocator (builder);
  bd_output_init (&self->output, keep_json, self);
  return self;
}

void
bd_arguments_free (BdArguments *self)
{
  bd_column_clear (&self->fields);
  bd_column_clear (&self->bytes);
  bd_output_clear (&self->output);
  bd_column_clear (&self->json);
  g_free (self);
}

BdArguments *
bd_arguments_reset (BdArguments *self)
{
  self->fields.len = self->bytes.len = 0;
  return self;
}

static inline void
add (BdArguments *self, Type type, BdSlice key, gint64 value, BdSlice text)
{
  gsize size = key.len + 1 + text.len;

  if (!bd_column_reserve (self->allocator, &self->bytes, size))
    return;

  char *out = self->bytes.items + self->bytes.len;

  memcpy (out, key.data, key.len);
  out[key.len] = '\0';
  memcpy (out + key.len + 1, text.data, text.len);
  bd_column_append (self->allocator, &self->fields,
                    (Field){ type, self->bytes.len, (guint32) key.len, value });
  self->bytes.len += (guint32) size;
}

void
bd_arguments_add_int (BdArguments *self, BdSlice key, gint64 value)
{
  add (self, TYPE_INT, key, value, BD_SLICE_EMPTY);
}

void
bd_arguments_add_uint (BdArguments *self, BdSlice key, guint64 value)
{
  add (self, value > G_MAXINT64 ? TYPE_LARGE_UINT : TYPE_INT, key, (gint64) value, BD_SLICE_EMPTY);
}

void
bd_arguments_add_double (BdArguments *self, BdSlice key, double value)
{
  add (self, TYPE_DOUBLE, key, (Double){ value }.bits, BD_SLICE_EMPTY);
}

void
bd_arguments_add_boolean (BdArguments *self, BdSlice key, gboolean value)
{
  add (self, TYPE_BOOLEAN, key, value, BD_SLICE_EMPTY);
}

void
bd_arguments_add_text (BdArguments *self, BdSlice key, BdSlice text)
{
  add (self, TYPE_TEXT, key, (gint64) text.len, text);
}

void
bd_arguments_begin_array (BdArguments *self, BdSlice key)
{
  add (self, TYPE_ARRAY_START, key, 0, BD_SLICE_EMPTY);
}

void
bd_arguments_end_array (BdArguments *self)
{
  add (self, TYPE_ARRAY_END, BD_SLICE_EMPTY, 0, BD_SLICE_EMPTY);
}

void
bd_arguments_begin_object (BdArguments *self, BdSlice key)
{
  add (self, TYPE_OBJECT_START, key, 0, BD_SLICE_EMPTY);
}

void
bd_arguments_end_object (BdArguments *self)
{
  add (self, TYPE_OBJECT_END, BD_SLICE_EMPTY, 0, BD_SLICE_EMPTY);
}

static BdSlice
get_key (const BdArguments *self, const Field *field)
{
  return (BdSlice){ self->bytes.items + field->key_offset, field->key_len };
}

static BdSlice
get_text (const BdArguments *self, const Field *field)
{
  return (BdSlice){ bd_slice_end (get_key (self, field)) + 1, (gsize) field->value };
}

static const Field *
find (const BdArguments *self, const char *key)
{
  BdSlice wanted = bd_slice_from_string (key);

  for (guint32 i = 0; self != NULL && i < self->fields.len; i++)
    if (bd_slice_equal (get_key (self, &self->fields.items[i]), wanted))
      return &self->fields.items[i];

  return NULL;
}

gint64
bd_arguments_get_int (const BdArguments *self, const char *key, gint64 fallback)
{
  const Field *field = find (self, key);

  return field != NULL && field->type == TYPE_INT ? field->value : fallback;
}

BdSlice
bd_arguments_get_text (const BdArguments *self, const char *key)
{
  const Field *field = find (self, key);

  return field != NULL && field->type == TYPE_TEXT ? get_text (self, field) : BD_SLICE_EMPTY;
}

static void
write_field (const BdArguments *self, const Field *field, BdJsonWriter *json)
{
  const char *key = field->key_len > 0 ? get_key (self, field).data : NULL;

  switch (field->type)
    {
    case TYPE_INT:
      bd_json_writer_add_int (json, key, field->value);
      break;
    case TYPE_LARGE_UINT:
      bd_json_writer_add_uint (json, key, (guint64) field->value);
      break;
    case TYPE_DOUBLE:
      bd_json_writer_add_double (json, key, (Double){ .bits = field->value }.number);
      break;
    case TYPE_BOOLEAN:
      bd_json_writer_add_boolean (json, key, field->value != 0);
      break;
    case TYPE_TEXT:
      bd_json_writer_add_slice (json, key, get_text (self, field));
      break;
    case TYPE_ARRAY_START:
      bd_json_writer_begin_array (json, key);
      break;
    case TYPE_ARRAY_END:
      bd_json_writer_end_array (json);
      break;
    case TYPE_OBJECT_START:
      bd_json_writer_begin_object (json, key);
      break;
    case TYPE_OBJECT_END:
      bd_json_writer_end_object (json);
      break;
    }
}

BdPayloadId
bd_arguments_store (BdArguments *self)
{
  /* After a failure, an array may lack one of its ends. */
  if (self == NULL || self->fields.len == 0 || bd_allocator_failed (self->allocator))
    return 0;

  BdJsonWriter json = bd_json_writer (&self->output);

  self->json.len = 0;
  bd_json_writer_begin_object (&json, NULL);
  for (guint32 i = 0; i < self->fields.len; i++)
    write_field (self, &self->fields.items[i], &json);
  bd_json_writer_end_object (&json);
  bd_output_flush (&self->output, NULL);

  return bd_builder_add_payload (self->builder, (BdSlice){ self->json.items, self->json.len });
}
