#pragma once

#include "base/bd-id-map.h"
#include "base/bd-interner.h"
#include "io/protobuf/bd-protobuf.h"

/* The names and types of a track event's typed arguments. Chromium writes their schema at the end
 * of a trace. The few that the views depend on are built in as well, for a trace that lacks its
 * end.
 */

/* A message or an enum, as a hash of its full name. */
typedef guint64 BdPerfettoType;

/* The numbers are those of protobuf's own descriptors. */
typedef enum
{
  BD_PROTO_DOUBLE = 1,
  BD_PROTO_FLOAT = 2,
  BD_PROTO_INT64 = 3,
  BD_PROTO_UINT64 = 4,
  BD_PROTO_INT32 = 5,
  BD_PROTO_BOOL = 8,
  BD_PROTO_STRING = 9,
  BD_PROTO_MESSAGE = 11,
  BD_PROTO_BYTES = 12,
  BD_PROTO_ENUM = 14,
  BD_PROTO_SFIXED32 = 15,
  BD_PROTO_SFIXED64 = 16,
  BD_PROTO_SINT32 = 17,
  BD_PROTO_SINT64 = 18,
} BdProtoKind;

typedef struct
{
  guint32 name;
  guint32 kind; /* a BdProtoKind; the others are unsigned numbers */
  gboolean is_repeated;
  BdPerfettoType type; /* of a message or an enum */
} BdPerfettoField;

typedef struct
{
  BdPerfettoType track_event;

  /* private */
  BdAllocator *allocator;
  BdInterner names;
  BD_COLUMN (BdPerfettoField) fields;
  BdIdMap indexes; /* by type and number. The values of an enum are fields too */
} BdPerfettoSchema;

void bd_perfetto_schema_init (BdPerfettoSchema *self, BdAllocator *allocator);
void bd_perfetto_schema_clear (BdPerfettoSchema *self);

/* Reads an ExtensionDescriptor, which overrides what is built in. */
void bd_perfetto_schema_add (BdPerfettoSchema *self, BdProtobuf descriptor);

/* Returns a field of a message or a value of an enum, or NULL. */
static inline const BdPerfettoField *
bd_perfetto_schema_find (const BdPerfettoSchema *self, BdPerfettoType type, guint64 number)
{
  guint32 index = bd_id_map_get (&self->indexes, type, number);

  return index < self->fields.len ? &self->fields.items[index] : NULL;
}

static inline const char *
bd_perfetto_schema_get_name (const BdPerfettoSchema *self, const BdPerfettoField *field)
{
  return bd_interner_get (&self->names, field->name).data;
}
