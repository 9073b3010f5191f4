#include "formats/perfetto/bd-perfetto-schema.h"

/* The field numbers of descriptor.proto. */
enum
{
  EXTENSION_FILES = 1,
  FILES_FILE = 1,

  FILE_PACKAGE = 2,
  FILE_MESSAGE = 4,
  FILE_ENUM = 5,
  FILE_EXTENSION = 7,

  ANY_NAME = 1,

  MESSAGE_FIELD = 2,
  MESSAGE_MESSAGE = 3,
  MESSAGE_ENUM = 4,
  MESSAGE_EXTENSION = 6,

  FIELD_EXTENDEE = 2,
  FIELD_NUMBER = 3,
  FIELD_LABEL = 4,
  FIELD_KIND = 5,
  FIELD_TYPE = 6,

  ENUM_VALUE = 2,
  VALUE_NUMBER = 2,

  LABEL_REPEATED = 3,
};

#define TRACK_EVENT ".perfetto.protos.TrackEvent"
#define SOURCE_LOCATION ".perfetto.protos.SourceLocation"

static const struct
{
  const char *owner;
  guint32 number;
  const char *name;
  BdProtoKind kind;
  const char *type;
} built_in[] = {
  { TRACK_EVENT, 32, "chrome_frame_reporter", BD_PROTO_MESSAGE, "frame" },
  { TRACK_EVENT, 33, "source", BD_PROTO_MESSAGE, SOURCE_LOCATION },
  { TRACK_EVENT, 38, "chrome_mojo_event_info", BD_PROTO_MESSAGE, "mojo" },
  { TRACK_EVENT, 1002, "chrome_task_annotator", BD_PROTO_MESSAGE, "task" },
  { TRACK_EVENT, 1075, "frame_reporter", BD_PROTO_MESSAGE, "frame" },
  { SOURCE_LOCATION, 2, "file_name", BD_PROTO_STRING },
  { SOURCE_LOCATION, 3, "function_name", BD_PROTO_STRING },
  { SOURCE_LOCATION, 4, "line_number", BD_PROTO_UINT64 },
  { "mojo", 1, "watcher_notify_interface_tag", BD_PROTO_STRING },
  { "mojo", 2, "ipc_hash", BD_PROTO_UINT64 },
  { "mojo", 3, "mojo_interface_tag", BD_PROTO_STRING },
  { "mojo", 5, "is_reply", BD_PROTO_BOOL },
  { "mojo", 6, "payload_size", BD_PROTO_UINT64 },
  { "mojo", 7, "data_num_bytes", BD_PROTO_UINT64 },
  { "task", 2, "task_delay_us", BD_PROTO_UINT64 },
  { "frame", 1, "state", BD_PROTO_ENUM, "state" },
  { "frame", 3, "frame_source", BD_PROTO_UINT64 },
  { "frame", 4, "frame_sequence", BD_PROTO_UINT64 },
  { "frame", 5, "affects_smoothness", BD_PROTO_BOOL },
  { "frame", 11, "layer_tree_host_id", BD_PROTO_UINT64 },
  { "state", 0, "STATE_NO_UPDATE_DESIRED" },
  { "state", 1, "STATE_PRESENTED_ALL" },
  { "state", 2, "STATE_PRESENTED_PARTIAL" },
  { "state", 3, "STATE_DROPPED" },
};

/* A message whose members are still to be read. */
typedef struct
{
  BdPerfettoType outer;
  BdProtobuf descriptor;
} Pending;

typedef BD_COLUMN (Pending) PendingColumn;

/* The hash goes byte by byte, so a nested type's follows from that of the type around it. */
static BdPerfettoType
extend_type (BdPerfettoType type, BdSlice text)
{
  for (gsize i = 0; i < text.len; i++)
    type = (type ^ (guint8) text.data[i]) * G_GUINT64_CONSTANT (0x100000001b3);

  return type;
}

static BdPerfettoType
name_type (const char *name)
{
  return name != NULL ? extend_type (1, bd_slice_from_string (name)) : 0;
}

static BdPerfettoType
nest_type (BdPerfettoType outer, BdSlice name)
{
  return extend_type (extend_type (outer, bd_slice_from_string (".")), name);
}

static void
add_field (BdPerfettoSchema *self,
           BdPerfettoType owner,
           guint64 number,
           BdSlice name,
           BdPerfettoField field)
{
  field.name = bd_interner_add (&self->names, self->allocator, name);
  if (field.name == BD_NONE)
    return;

  bd_id_map_set (&self->indexes, self->allocator, owner, number, self->fields.len);
  bd_column_append (self->allocator, &self->fields, field);
}

void
bd_perfetto_schema_init (BdPerfettoSchema *self, BdAllocator *allocator)
{
  *self = (BdPerfettoSchema){ name_type (TRACK_EVENT), allocator };

  for (gsize i = 0; i < G_N_ELEMENTS (built_in); i++)
    add_field (self, name_type (built_in[i].owner), built_in[i].number,
               bd_slice_from_string (built_in[i].name),
               (BdPerfettoField){ .kind = built_in[i].kind, .type = name_type (built_in[i].type) });
}

void
bd_perfetto_schema_clear (BdPerfettoSchema *self)
{
  bd_interner_clear (&self->names);
  bd_column_clear (&self->fields);
  bd_id_map_clear (&self->indexes);
}

static void
read_field (BdPerfettoSchema *self, BdPerfettoType owner, BdProtobuf descriptor)
{
  BdSlice extendee = bd_protobuf_find_bytes (descriptor, FIELD_EXTENDEE);
  BdPerfettoField field = {
    .kind = (guint32) bd_protobuf_find_number (descriptor, FIELD_KIND),
    .is_repeated = bd_protobuf_find_number (descriptor, FIELD_LABEL) == LABEL_REPEATED,
    .type = extend_type (1, bd_protobuf_find_bytes (descriptor, FIELD_TYPE)),
  };

  add_field (self, extendee.len > 0 ? extend_type (1, extendee) : owner,
             bd_protobuf_find_number (descriptor, FIELD_NUMBER),
             bd_protobuf_find_bytes (descriptor, ANY_NAME), field);
}

static void
read_enum (BdPerfettoSchema *self, BdPerfettoType outer, BdProtobuf descriptor)
{
  BdPerfettoType type = nest_type (outer, bd_protobuf_find_bytes (descriptor, ANY_NAME));

  for (BdProtobufField field; bd_protobuf_next (&descriptor, &field);)
    if (field.number == ENUM_VALUE)
      {
        BdProtobuf value = bd_protobuf_enter (&field);

        add_field (self, type, bd_protobuf_find_number (value, VALUE_NUMBER),
                   bd_protobuf_find_bytes (value, ANY_NAME), (BdPerfettoField){ 0 });
      }
}

static void
read_message (BdPerfettoSchema *self, Pending message, PendingColumn *pending)
{
  BdPerfettoType type =
      nest_type (message.outer, bd_protobuf_find_bytes (message.descriptor, ANY_NAME));

  for (BdProtobufField field; bd_protobuf_next (&message.descriptor, &field);)
    if (field.number == MESSAGE_FIELD || field.number == MESSAGE_EXTENSION)
      read_field (self, type, bd_protobuf_enter (&field));
    else if (field.number == MESSAGE_ENUM)
      read_enum (self, type, bd_protobuf_enter (&field));
    else if (field.number == MESSAGE_MESSAGE)
      bd_column_append (self->allocator, pending, (Pending){ type, bd_protobuf_enter (&field) });
}

static void
read_file (BdPerfettoSchema *self, BdProtobuf file)
{
  BdSlice name = bd_protobuf_find_bytes (file, FILE_PACKAGE);
  BdPerfettoType package = name.len > 0 ? nest_type (1, name) : 1;
  PendingColumn pending = { 0 };

  for (BdProtobufField field; bd_protobuf_next (&file, &field);)
    if (field.number == FILE_EXTENSION)
      read_field (self, package, bd_protobuf_enter (&field));
    else if (field.number == FILE_ENUM)
      read_enum (self, package, bd_protobuf_enter (&field));
    else if (field.number == FILE_MESSAGE)
      bd_column_append (self->allocator, &pending,
                        (Pending){ package, bd_protobuf_enter (&field) });

  while (pending.len > 0)
    read_message (self, pending.items[--pending.len], &pending);
  bd_column_clear (&pending);
}

void
bd_perfetto_schema_add (BdPerfettoSchema *self, BdProtobuf descriptor)
{
  BdProtobuf files =
      bd_protobuf_start (descriptor.input, bd_protobuf_find_bytes (descriptor, EXTENSION_FILES));

  for (BdProtobufField field; bd_protobuf_next (&files, &field);)
    if (field.number == FILES_FILE)
      read_file (self, bd_protobuf_enter (&field));
}
