/* Writes the arguments of a track event as the `args` that a JSON trace has for it.
 *
 * They come in three forms, all of which nest: annotations with names of their own, an older tree
 * of keys and values, and typed messages that only the schema can name.
 */

#include "formats/perfetto/bd-perfetto-reader.h"

#include "io/json/bd-json-writer.h"

enum
{
  EVENT_ANNOTATION = 4,
  EVENT_TASK = 5,
  EVENT_LOG_MESSAGE = 21,
  EVENT_LOCATION_ID = 34,

  TASK_LOCATION_ID = 1,
  LOG_BODY_ID = 2,

  ANNOTATION_NAME_ID = 1,
  ANNOTATION_BOOLEAN = 2,
  ANNOTATION_UINT = 3,
  ANNOTATION_INT = 4,
  ANNOTATION_DOUBLE = 5,
  ANNOTATION_TEXT = 6,
  ANNOTATION_POINTER = 7,
  ANNOTATION_TREE = 8,
  ANNOTATION_JSON = 9,
  ANNOTATION_NAME = 10,
  ANNOTATION_MEMBER = 11,
  ANNOTATION_ELEMENT = 12,
  ANNOTATION_TEXT_ID = 17,

  TREE_KIND = 1,
  TREE_KEY = 2,
  TREE_VALUE = 3,
  TREE_ELEMENT = 4,
  TREE_INT = 5,
  TREE_DOUBLE = 6,
  TREE_BOOLEAN = 7,
  TREE_TEXT = 8,

  TREE_KIND_OBJECT = 1,
  TREE_KIND_ARRAY = 2,
};

/* What lies deeper is written as null. */
#define MAX_DEPTH 64

typedef enum
{
  LEVEL_EVENT,
  LEVEL_MESSAGE,
  LEVEL_MEMBERS,
  LEVEL_ELEMENTS,
  LEVEL_TREE_OBJECT,
  LEVEL_TREE_ARRAY,
} LevelKind;

/* An object or an array that is open. */
typedef struct
{
  LevelKind kind;
  BdProtobuf rest;
  BdProtobuf keys;     /* of a tree, which lists them apart from the values */
  BdPerfettoType type; /* of a message */
  guint32 repeated;    /* the number of the field whose array is open, or 0 */
} Level;

typedef struct
{
  BdPerfettoReader *reader;
  const BdPerfettoSequence *sequence;
  BdJsonWriter json;
  guint depth;
  Level levels[MAX_DEPTH];
} Writer;

static gboolean
is_array (LevelKind kind)
{
  return kind == LEVEL_ELEMENTS || kind == LEVEL_TREE_ARRAY;
}

static void
enter (Writer *self, const char *key, LevelKind kind, BdProtobuf message, BdPerfettoType type)
{
  if (self->depth == MAX_DEPTH)
    {
      bd_json_writer_add_null (&self->json, key);
      return;
    }

  self->levels[self->depth++] = (Level){ kind, message, message, type };
  (is_array (kind) ? bd_json_writer_begin_array : bd_json_writer_begin_object) (&self->json, key);
}

static inline void
end_repeated (Writer *self, Level *level)
{
  if (level->repeated != 0)
    bd_json_writer_end_array (&self->json);
  level->repeated = 0;
}

static void
leave (Writer *self)
{
  Level *level = &self->levels[--self->depth];

  end_repeated (self, level);
  (is_array (level->kind) ? bd_json_writer_end_array : bd_json_writer_end_object) (&self->json);
}

static inline BdSlice
get_interned (const Writer *self, BdInternedKind kind, guint64 id)
{
  return bd_perfetto_get_text (self->reader, bd_perfetto_find_text (self->sequence, kind, id));
}

/* The writer wants keys that end in a NUL. */
static const char *
read_key (Writer *self, const BdProtobufField *field)
{
  return bd_perfetto_get_text (self->reader, bd_perfetto_read_text (self->reader, field)).data;
}

static void
write_double (Writer *self, const char *key, guint64 bits)
{
  double value;

  memcpy (&value, &bits, sizeof value);
  bd_json_writer_add_double (&self->json, key, value);
}

static void
write_pointer (Writer *self, const char *key, guint64 address)
{
  char text[sizeof "0x" + 2 * sizeof address];
  char *end = text + sizeof text;
  char *start = end;

  do
    *--start = "0123456789abcdef"[address & 0xf];
  while ((address >>= 4) != 0);
  *--start = 'x';
  *--start = '0';

  bd_json_writer_add_slice (&self->json, key, bd_slice_between (start, end));
}

/* Text that is not one whole value stays text, or it would break the object around it. */
static void
write_json (Writer *self, const char *key, BdSlice text)
{
  g_auto (BdInput) input;
  g_auto (BdJson) json;

  bd_input_init_for_slice (&input, text);
  bd_json_init (&json, &input);
  bd_json_skip (&json);
  bd_json_expect_end (&json);
  (bd_json_failed (&json) ? bd_json_writer_add_slice : bd_json_writer_add_raw) (&self->json, key,
                                                                                text);
}

static void
write_tree (Writer *self, const char *key, BdProtobuf tree)
{
  BdProtobuf rest = tree;

  for (BdProtobufField field; bd_protobuf_next (&rest, &field);)
    {
      guint64 number = field.type != BD_WIRE_BYTES ? bd_protobuf_get_number (&field) : 0;
      guint64 kind = field.number == TREE_KIND ? number : 0;

      if (kind == TREE_KIND_OBJECT || field.number == TREE_KEY)
        enter (self, key, LEVEL_TREE_OBJECT, tree, 0);
      else if (kind == TREE_KIND_ARRAY || field.number == TREE_ELEMENT)
        enter (self, key, LEVEL_TREE_ARRAY, tree, 0);
      else if (field.number == TREE_INT)
        bd_json_writer_add_int (&self->json, key, (gint64) number);
      else if (field.number == TREE_DOUBLE)
        write_double (self, key, number);
      else if (field.number == TREE_BOOLEAN)
        bd_json_writer_add_boolean (&self->json, key, number != 0);
      else if (field.number == TREE_TEXT)
        bd_json_writer_add_slice (&self->json, key, bd_protobuf_get_bytes (&field));
      else
        continue;

      return;
    }

  bd_json_writer_add_null (&self->json, key);
}

static void
write_tree_member (Writer *self, Level *level, BdProtobuf value)
{
  for (BdProtobufField field; bd_protobuf_next (&level->keys, &field);)
    if (field.number == TREE_KEY)
      {
        write_tree (self, read_key (self, &field), value);
        return;
      }
}

static void
write_annotation (Writer *self, BdProtobuf annotation, gboolean has_key)
{
  BdProtobufField value = { 0 };
  BdProtobuf rest = annotation;
  const char *key = has_key ? "" : NULL;

  for (BdProtobufField field; bd_protobuf_next (&rest, &field);)
    if (field.number != ANNOTATION_NAME_ID && field.number != ANNOTATION_NAME)
      value = field;
    else if (has_key && field.number == ANNOTATION_NAME)
      key = read_key (self, &field);
    else if (has_key)
      key = get_interned (self, BD_INTERNED_ARGUMENT_NAME, bd_protobuf_get_number (&field)).data;

  switch (value.number)
    {
    case ANNOTATION_BOOLEAN:
      bd_json_writer_add_boolean (&self->json, key, bd_protobuf_get_number (&value) != 0);
      break;
    case ANNOTATION_UINT:
      bd_json_writer_add_uint (&self->json, key, bd_protobuf_get_number (&value));
      break;
    case ANNOTATION_INT:
      bd_json_writer_add_int (&self->json, key, (gint64) bd_protobuf_get_number (&value));
      break;
    case ANNOTATION_DOUBLE:
      write_double (self, key, bd_protobuf_get_number (&value));
      break;
    case ANNOTATION_TEXT:
      bd_json_writer_add_slice (&self->json, key, bd_protobuf_get_bytes (&value));
      break;
    case ANNOTATION_TEXT_ID:
      bd_json_writer_add_slice (
          &self->json, key,
          get_interned (self, BD_INTERNED_ARGUMENT_TEXT, bd_protobuf_get_number (&value)));
      break;
    case ANNOTATION_POINTER:
      write_pointer (self, key, bd_protobuf_get_number (&value));
      break;
    case ANNOTATION_TREE:
      write_tree (self, key, bd_protobuf_enter (&value));
      break;
    case ANNOTATION_JSON:
      write_json (self, key, bd_protobuf_get_bytes (&value));
      break;
    case ANNOTATION_MEMBER:
      enter (self, key, LEVEL_MEMBERS, annotation, 0);
      break;
    case ANNOTATION_ELEMENT:
      enter (self, key, LEVEL_ELEMENTS, annotation, 0);
      break;
    default:
      bd_json_writer_add_null (&self->json, key);
    }
}

static void
write_typed_number (Writer *self, const char *key, const BdPerfettoField *field, guint64 bits)
{
  const BdPerfettoSchema *schema = &self->reader->schema;
  const BdPerfettoField *word =
      field->kind == BD_PROTO_ENUM ? bd_perfetto_schema_find (schema, field->type, bits) : NULL;
  guint32 low_bits = (guint32) bits;
  float single;

  switch (field->kind)
    {
    case BD_PROTO_DOUBLE:
      write_double (self, key, bits);
      break;
    case BD_PROTO_FLOAT:
      memcpy (&single, &low_bits, sizeof single);
      bd_json_writer_add_double (&self->json, key, single);
      break;
    case BD_PROTO_BOOL:
      bd_json_writer_add_boolean (&self->json, key, bits != 0);
      break;
    case BD_PROTO_INT64:
    case BD_PROTO_SFIXED64:
      bd_json_writer_add_int (&self->json, key, (gint64) bits);
      break;
    case BD_PROTO_INT32:
    case BD_PROTO_SFIXED32:
    case BD_PROTO_ENUM:
      if (word != NULL)
        bd_json_writer_add_string (&self->json, key, bd_perfetto_schema_get_name (schema, word));
      else
        bd_json_writer_add_int (&self->json, key, (gint32) low_bits);
      break;
    case BD_PROTO_SINT32:
    case BD_PROTO_SINT64:
      bd_json_writer_add_int (&self->json, key, (gint64) (bits >> 1 ^ -(bits & 1)));
      break;
    default:
      bd_json_writer_add_uint (&self->json, key, bits);
    }
}

/* A field is left out if the schema lacks it, or has another type for it. */
static void
write_typed (Writer *self, Level *level, const BdProtobufField *value)
{
  const BdPerfettoSchema *schema = &self->reader->schema;
  const BdPerfettoField *field = bd_perfetto_schema_find (schema, level->type, value->number);

  if (field == NULL || field->kind == BD_PROTO_BYTES ||
      (field->kind == BD_PROTO_MESSAGE || field->kind == BD_PROTO_STRING) !=
          (value->type == BD_WIRE_BYTES))
    return;

  const char *key = bd_perfetto_schema_get_name (schema, field);

  if (field->is_repeated)
    {
      if (level->repeated == 0)
        bd_json_writer_begin_array (&self->json, key);
      level->repeated = value->number;
      key = NULL;
    }

  if (field->kind == BD_PROTO_MESSAGE)
    enter (self, key, LEVEL_MESSAGE, bd_protobuf_enter (value), field->type);
  else if (field->kind == BD_PROTO_STRING)
    bd_json_writer_add_slice (&self->json, key, bd_protobuf_get_bytes (value));
  else
    write_typed_number (self, key, field, bd_protobuf_get_number (value));
}

static void
write_location (Writer *self, guint64 id, const char *const keys[3])
{
  const BdPerfettoReader *reader = self->reader;
  guint32 index = bd_perfetto_find_interned (self->sequence, BD_INTERNED_LOCATION, id);

  if (index >= reader->locations.len)
    return;

  const BdPerfettoLocation *location = &reader->locations.items[index];

  bd_json_writer_add_slice (&self->json, keys[0], bd_perfetto_get_text (reader, location->file));
  bd_json_writer_add_slice (&self->json, keys[1],
                            bd_perfetto_get_text (reader, location->function));
  if (location->line != 0)
    bd_json_writer_add_uint (&self->json, keys[2], location->line);
}

static void
write_event_field (Writer *self, Level *level, const BdProtobufField *field)
{
  static const char *const task_keys[] = { "src_file", "src_func", "src_line" };
  static const char *const source_keys[] = { "file_name", "function_name", "line_number" };

  switch (field->number)
    {
    case EVENT_ANNOTATION:
      write_annotation (self, bd_protobuf_enter (field), TRUE);
      break;
    case EVENT_TASK:
      write_location (self, bd_protobuf_find_number (bd_protobuf_enter (field), TASK_LOCATION_ID),
                      task_keys);
      break;
    case EVENT_LOCATION_ID:
      bd_json_writer_begin_object (&self->json, "source");
      write_location (self, bd_protobuf_get_number (field), source_keys);
      bd_json_writer_end_object (&self->json);
      break;
    case EVENT_LOG_MESSAGE:
      bd_json_writer_add_slice (
          &self->json, "message",
          get_interned (self, BD_INTERNED_LOG_BODY,
                        bd_protobuf_find_number (bd_protobuf_enter (field), LOG_BODY_ID)));
      break;
    default:
      write_typed (self, level, field);
    }
}

static inline void
write_field (Writer *self, Level *level, const BdProtobufField *field)
{
  if (field->number != level->repeated)
    end_repeated (self, level);

  if (level->kind == LEVEL_EVENT)
    write_event_field (self, level, field);
  else if (level->kind == LEVEL_MESSAGE)
    write_typed (self, level, field);
  else if (level->kind == LEVEL_MEMBERS && field->number == ANNOTATION_MEMBER)
    write_annotation (self, bd_protobuf_enter (field), TRUE);
  else if (level->kind == LEVEL_ELEMENTS && field->number == ANNOTATION_ELEMENT)
    write_annotation (self, bd_protobuf_enter (field), FALSE);
  else if (level->kind == LEVEL_TREE_OBJECT && field->number == TREE_VALUE)
    write_tree_member (self, level, bd_protobuf_enter (field));
  else if (level->kind == LEVEL_TREE_ARRAY && field->number == TREE_ELEMENT)
    write_tree (self, NULL, bd_protobuf_enter (field));
}

BdSlice
bd_perfetto_write_arguments (BdPerfettoReader *self,
                             const BdPerfettoSequence *sequence,
                             BdProtobuf event)
{
  Writer writer;

  writer.reader = self;
  writer.sequence = sequence;
  writer.json = bd_json_writer (&self->output);
  writer.depth = 0;
  self->json.len = 0;

  enter (&writer, NULL, LEVEL_EVENT, event, self->schema.track_event);
  while (writer.depth > 0)
    {
      Level *level = &writer.levels[writer.depth - 1];
      BdProtobufField field;

      if (!bd_allocator_failed (&self->allocator) && bd_protobuf_next (&level->rest, &field))
        write_field (&writer, level, &field);
      else
        leave (&writer);
    }

  bd_output_flush (&self->output, NULL);
  return bd_column_reserve (&self->allocator, &self->json, BD_INPUT_PADDING)
             ? (BdSlice){ (const char *) self->json.items, self->json.len }
             : bd_perfetto_get_text (self, 0);
}
