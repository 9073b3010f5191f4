#pragma once

#include "io/bd-unpacker.h"
#include "profile/bd-builder.h"

/* One event of a Windows event trace, in the same terms for each of the headers that it may have.
 * Its slices point into the buffer that holds it.
 */

#define BD_ETL_NO_ID G_MAXUINT32
#define BD_ETL_GUID_BYTES 16

/* The time of what was there before the trace began. */
#define BD_ETL_ALWAYS (-BD_TIME_LIMIT - 1)

typedef enum
{
  BD_ETL_KERNEL,  /* it has a group and an opcode */
  BD_ETL_CLASSIC, /* it has a provider and an opcode */
  BD_ETL_MODERN,  /* it has a provider, an id, an opcode and perhaps items */
  BD_ETL_OPAQUE,  /* only its size is known, as for a driver's debug messages */
} BdEtlKind;

/* The kernel's groups of events that are read. */
typedef enum
{
  BD_ETL_GROUP_HEADER = 0,
  BD_ETL_GROUP_PROCESS = 3,
  BD_ETL_GROUP_THREAD = 5,
  BD_ETL_GROUP_CONFIG = 11,
  BD_ETL_GROUP_PERF_INFO = 15,
  BD_ETL_GROUP_IMAGE = 20,
  BD_ETL_GROUP_STACK_WALK = 24,
} BdEtlGroup;

/* The opcodes that all providers share. A rundown lists what exists when a trace starts or ends. */
typedef enum
{
  BD_ETL_INFO = 0,
  BD_ETL_START = 1,
  BD_ETL_END = 2,
  BD_ETL_FIRST_RUNDOWN = 3,
  BD_ETL_LAST_RUNDOWN = 4,
} BdEtlOpcode;

typedef struct
{
  guint64 high; /* the first three fields, as the GUID is written */
  guint64 low;
} BdGuid;

typedef struct
{
  BdEtlKind kind;
  guint8 pointer_bytes; /* in the payload: 4 or 8 */
  guint8 group;
  guint8 opcode;
  guint8 version;
  guint16 id;
  guint32 pid; /* of the thread that logged it; either may be BD_ETL_NO_ID */
  guint32 tid;
  guint64 ticks;
  gint64 time_ns; /* left to the reader of the buffer, which knows the clock */
  BdSlice payload;

  /* The kernel's events leave the rest unset. */
  BdGuid provider;
  BdGuid activity;

  /* Items that may come before the payload. Each is empty if it does not. */
  BdSlice schema;
  BdSlice provider_name;
  BdSlice stack;
  guint8 stack_pointer_bytes;
} BdEtlEvent;

/* Reads the event at the start of @bytes. Returns its size without padding, or 0 if it is damaged.
 */
gsize bd_etl_event_parse (BdEtlEvent *self, BdSlice bytes);

/* Returns an unpacker for the payload, from @offset on. */
static inline BdUnpacker
bd_etl_event_unpack (const BdEtlEvent *self, gsize offset)
{
  BdUnpacker fields = bd_unpacker (self->payload);

  bd_unpack_bytes (&fields, offset);
  return fields;
}

static inline guint64
bd_etl_unpack_pointer (BdUnpacker *fields, guint pointer_bytes)
{
  return pointer_bytes == 8 ? bd_unpack_u64 (fields) : bd_unpack_u32 (fields);
}

/* Takes a string of UTF-16 and its NUL, which the last field of a payload may lack. */
BdSlice bd_etl_unpack_wide_string (BdUnpacker *fields);

/* Returns UTF-8 for g_free(). Half of a surrogate pair is left out. */
char *bd_etl_dup_utf8 (BdSlice wide);
BdStringId bd_etl_add_wide_string (BdBuilder *builder, BdSlice wide);

/* Returns what follows the last slash or backslash of @path. */
const char *bd_etl_get_base_name (const char *path);

BdGuid bd_guid_unpack (BdUnpacker *fields);
char *bd_guid_dup_text (BdGuid self);

static inline gboolean
bd_guid_equal (BdGuid self, BdGuid other)
{
  return self.high == other.high && self.low == other.low;
}

/* The providers that are known by their GUIDs. */
#define BD_ETL_MERGE_PROVIDER ((BdGuid){ 0xb3e675d725544f18, 0x830b2762732560de })
#define BD_ETL_METADATA_PROVIDER ((BdGuid){ 0xbbccf6c16cd148c4, 0x80ff839482e37671 })
#define BD_ETL_JSCRIPT_PROVIDER ((BdGuid){ 0x5727774136384a4b, 0xbdba0ac6e45da56c })
#define BD_ETL_DOTNET_PROVIDER ((BdGuid){ 0xe13c0d23ccbc4e12, 0x931bd9cc2eee27e4 })
#define BD_ETL_DOTNET_RUNDOWN_PROVIDER ((BdGuid){ 0xa669021cc4504609, 0xa0355af59af4df18 })
