#pragma once

#include "base/bd-id-map.h"
#include "io/bd-unpacker.h"

/* The types that a chunk of a flight recording declares in its metadata, and the reading of their
 * values. Ids and the order of fields differ between writers, so both are known by name only.
 */

/* The fields that Backdraft uses, in whichever type they occur. */
typedef enum
{
  BD_JFR_ALLOCATION_SIZE,
  BD_JFR_AMOUNT,
  BD_JFR_CAUSE,
  BD_JFR_DESCRIPTOR,
  BD_JFR_DURATION,
  BD_JFR_FRAMES,
  BD_JFR_GC_ID,
  BD_JFR_HEAP_USED,
  BD_JFR_ID,
  BD_JFR_JAVA_ARGUMENTS,
  BD_JFR_JAVA_NAME,
  BD_JFR_JVM_START_TIME,
  BD_JFR_LINE_NUMBER,
  BD_JFR_LONGEST_PAUSE,
  BD_JFR_METHOD,
  BD_JFR_NAME,
  BD_JFR_OBJECT_CLASS, /* of what is allocated or waited on */
  BD_JFR_OS_NAME,
  BD_JFR_OS_THREAD_ID,
  BD_JFR_OTHER_THREAD, /* that held a monitor, or notified it */
  BD_JFR_PID,
  BD_JFR_SAMPLES,
  BD_JFR_SAMPLING_PERIOD,
  BD_JFR_STACK_TRACE,
  BD_JFR_START_TIME,
  BD_JFR_STATE,
  BD_JFR_SUM_OF_PAUSES,
  BD_JFR_THREAD,
  BD_JFR_TRUNCATED,
  BD_JFR_TYPE,
  BD_JFR_VALUE,
  BD_JFR_VIRTUAL,
  BD_JFR_WEIGHT, /* the bytes that an allocation stands for */
  BD_JFR_WHEN,
  BD_JFR_UNUSED_FIELD,
} BdJfrName;

/* What a type is to Backdraft. */
typedef enum
{
  BD_JFR_OTHER_STRUCT,

  BD_JFR_BYTE,
  BD_JFR_VARINT,
  BD_JFR_FLOAT,
  BD_JFR_DOUBLE,
  BD_JFR_STRING,

  BD_JFR_THREAD_STRUCT,

  BD_JFR_SETTING,
  BD_JFR_JVM_INFORMATION,

  /* These are the events that become a part of the profile. */
  BD_JFR_EXECUTION_SAMPLE,
  BD_JFR_CPU_TIME_SAMPLE,
  BD_JFR_WALL_CLOCK_SAMPLE,
  BD_JFR_SAMPLES_LOST,
  BD_JFR_DATA_LOSS,
  BD_JFR_THREAD_START,
  BD_JFR_ALLOCATION_SAMPLE,
  BD_JFR_ALLOCATION_IN_TLAB,
  BD_JFR_ALLOCATION_OUTSIDE_TLAB,
  BD_JFR_COLLECTION,
  BD_JFR_GC_PAUSE,
  BD_JFR_HEAP_SUMMARY,
  BD_JFR_ALLOCATION_STALL,
  BD_JFR_MONITOR_ENTER,
  BD_JFR_MONITOR_WAIT,
  BD_JFR_THREAD_PARK,
  BD_JFR_THREAD_SLEEP,
} BdJfrKind;

typedef struct
{
  guint64 id;
  BdJfrKind kind;
  guint32 first_field;
  guint32 n_fields;
} BdJfrType;

typedef struct
{
  BdJfrName name;
  guint64 type_id;
  const BdJfrType *type; /* NULL if it is not declared, which is a fault once a value needs it */
  gboolean is_constant;  /* the value is a key in its type's pool */
  gboolean is_array;
} BdJfrField;

/* A zeroed value is empty. */
typedef struct
{
  BD_COLUMN (BdJfrType) types;
  BD_COLUMN (BdJfrField) fields;
  BdIdMap indexes;
  guint64 string_id;
} BdJfrTypes;

/* The fields of one event or constant. Only those in @present are set. */
typedef struct
{
  guint64 present;
  struct
  {
    const BdJfrField *field;
    guint64 number; /* an integer, a key, or the length of an array */
    BdSlice bytes;  /* without that length */
  } values[BD_JFR_UNUSED_FIELD + 1];
} BdJfrObject;

/* The first byte of a string. */
typedef enum
{
  BD_JFR_TEXT_NULL,
  BD_JFR_TEXT_EMPTY,
  BD_JFR_TEXT_CONSTANT,
  BD_JFR_TEXT_UTF8,
  BD_JFR_TEXT_UTF16,
  BD_JFR_TEXT_LATIN1,
} BdJfrEncoding;

/* Names are cut at this many bytes or characters, since many constants can share one. */
#define BD_JFR_MAX_TEXT 2048

/* Seven bits a byte, low bits first, but a ninth byte gives all its eight. */
static inline guint64
bd_jfr_unpack_varint (BdUnpacker *bytes)
{
  guint64 value = 0;

  for (guint shift = 0; shift < 56; shift += 7)
    {
      guint64 byte = bd_unpack_uint (bytes, 1);

      value |= (byte & 0x7f) << shift;
      if (byte < 0x80)
        return value;
    }

  return value | bd_unpack_uint (bytes, 1) << 56;
}

/* Takes a string, and puts it in @text as UTF-8 unless that is NULL. For a string that lies in the
 * pool, it returns TRUE and sets @key instead.
 */
gboolean bd_jfr_unpack_string (BdUnpacker *bytes, GString *text, guint64 *key);

/* Reads the body of a metadata record into the empty @self. Returns FALSE if it is damaged. */
gboolean bd_jfr_types_read (BdJfrTypes *self, BdAllocator *allocator, BdSlice record);
void bd_jfr_types_clear (BdJfrTypes *self);

/* Returns NULL for an id that is not declared. */
const BdJfrType *bd_jfr_types_find (const BdJfrTypes *self, guint64 id);

/* Takes a value of @type, and notes its fields in @object. Any fault shows as an overrun of @bytes.
 */
void bd_jfr_types_unpack (const BdJfrTypes *self,
                          const BdJfrType *type,
                          BdUnpacker *bytes,
                          BdJfrObject *object);

static inline gboolean
bd_jfr_object_has (const BdJfrObject *self, BdJfrName name)
{
  return (self->present >> name & 1) != 0;
}

/* Returns 0 for a field that the object lacks. */
static inline guint64
bd_jfr_object_get_number (const BdJfrObject *self, BdJfrName name)
{
  return bd_jfr_object_has (self, name) ? self->values[name].number : 0;
}
