#include "formats/jfr/bd-jfr-types.h"

#include "base/bd-interner.h"
#include "base/bd-utf8.h"

/* Real types nest three deep, and real metadata five. */
#define MAX_DEPTH 12

typedef struct
{
  const char *text;
  guint meaning;
} Word;

static const Word field_words[] = {
  { "allocationSize", BD_JFR_ALLOCATION_SIZE },
  { "amount", BD_JFR_AMOUNT },
  { "cause", BD_JFR_CAUSE },
  { "descriptor", BD_JFR_DESCRIPTOR },
  { "duration", BD_JFR_DURATION },
  { "eventThread", BD_JFR_THREAD },
  { "frames", BD_JFR_FRAMES },
  { "gcId", BD_JFR_GC_ID },
  { "heapUsed", BD_JFR_HEAP_USED },
  { "id", BD_JFR_ID },
  { "javaArguments", BD_JFR_JAVA_ARGUMENTS },
  { "javaName", BD_JFR_JAVA_NAME },
  { "jvmStartTime", BD_JFR_JVM_START_TIME },
  { "lineNumber", BD_JFR_LINE_NUMBER },
  { "longestPause", BD_JFR_LONGEST_PAUSE },
  { "lostSamples", BD_JFR_SAMPLES },
  { "method", BD_JFR_METHOD },
  { "monitorClass", BD_JFR_OBJECT_CLASS },
  { "name", BD_JFR_NAME },
  { "notifier", BD_JFR_OTHER_THREAD },
  { "objectClass", BD_JFR_OBJECT_CLASS },
  { "osName", BD_JFR_OS_NAME },
  { "osThreadId", BD_JFR_OS_THREAD_ID },
  { "parkedClass", BD_JFR_OBJECT_CLASS },
  { "pid", BD_JFR_PID },
  { "previousOwner", BD_JFR_OTHER_THREAD },
  { "sampledThread", BD_JFR_THREAD },
  { "samples", BD_JFR_SAMPLES },
  { "samplingPeriod", BD_JFR_SAMPLING_PERIOD },
  { "stackTrace", BD_JFR_STACK_TRACE },
  { "startTime", BD_JFR_START_TIME },
  { "state", BD_JFR_STATE },
  { "sumOfPauses", BD_JFR_SUM_OF_PAUSES },
  { "thread", BD_JFR_THREAD },
  { "tlabSize", BD_JFR_WEIGHT },
  { "truncated", BD_JFR_TRUNCATED },
  { "type", BD_JFR_TYPE },
  { "value", BD_JFR_VALUE },
  { "virtual", BD_JFR_VIRTUAL },
  { "weight", BD_JFR_WEIGHT },
  { "when", BD_JFR_WHEN },
  { NULL, BD_JFR_UNUSED_FIELD },
};

static const Word type_words[] = {
  { "boolean", BD_JFR_BYTE },
  { "byte", BD_JFR_BYTE },
  { "char", BD_JFR_VARINT },
  { "short", BD_JFR_VARINT },
  { "int", BD_JFR_VARINT },
  { "long", BD_JFR_VARINT },
  { "float", BD_JFR_FLOAT },
  { "double", BD_JFR_DOUBLE },
  { "java.lang.String", BD_JFR_STRING },
  { "java.lang.Thread", BD_JFR_THREAD_STRUCT },
  { "jdk.ActiveSetting", BD_JFR_SETTING },
  { "jdk.JVMInformation", BD_JFR_JVM_INFORMATION },
  { "jdk.ExecutionSample", BD_JFR_EXECUTION_SAMPLE },
  { "jdk.CPUTimeSample", BD_JFR_CPU_TIME_SAMPLE },
  { "profiler.WallClockSample", BD_JFR_WALL_CLOCK_SAMPLE },
  { "jdk.CPUTimeSamplesLost", BD_JFR_SAMPLES_LOST },
  { "jdk.DataLoss", BD_JFR_DATA_LOSS },
  { "jdk.ThreadStart", BD_JFR_THREAD_START },
  { "jdk.ObjectAllocationSample", BD_JFR_ALLOCATION_SAMPLE },
  { "jdk.ObjectAllocationInNewTLAB", BD_JFR_ALLOCATION_IN_TLAB },
  { "jdk.ObjectAllocationOutsideTLAB", BD_JFR_ALLOCATION_OUTSIDE_TLAB },
  { "jdk.GarbageCollection", BD_JFR_COLLECTION },
  { "jdk.GCPhasePause", BD_JFR_GC_PAUSE },
  { "jdk.GCHeapSummary", BD_JFR_HEAP_SUMMARY },
  { "jdk.ZAllocationStall", BD_JFR_ALLOCATION_STALL },
  { "jdk.JavaMonitorEnter", BD_JFR_MONITOR_ENTER },
  { "jdk.JavaMonitorWait", BD_JFR_MONITOR_WAIT },
  { "jdk.ThreadPark", BD_JFR_THREAD_PARK },
  { "jdk.ThreadSleep", BD_JFR_THREAD_SLEEP },
  { NULL, BD_JFR_OTHER_STRUCT },
};

/* The last of @words has no text, and is the fallback. */
static guint
look_up (const Word *words, const char *text)
{
  while (words->text != NULL && (words->text[0] != text[0] || !g_str_equal (words->text, text)))
    words++;

  return words->meaning;
}

static void
spoil (BdUnpacker *bytes)
{
  bytes->pos = bytes->end;
  bytes->is_overrun = TRUE;
}

static void
unpack_utf16 (BdUnpacker *bytes, guint64 n_units, GString *text)
{
  gunichar high = 0;

  for (guint64 i = 0; i < n_units && !bytes->is_overrun; i++)
    {
      guint16 unit = (guint16) bd_jfr_unpack_varint (bytes);

      if (text != NULL && i < BD_JFR_MAX_TEXT)
        bd_utf8_append_utf16 (text, unit, &high);
    }
}

gboolean
bd_jfr_unpack_string (BdUnpacker *bytes, GString *text, guint64 *key)
{
  guint64 encoding = bd_unpack_uint (bytes, 1);
  guint64 number = encoding >= BD_JFR_TEXT_CONSTANT ? bd_jfr_unpack_varint (bytes) : 0;

  if (text != NULL)
    g_string_truncate (text, 0);

  if (encoding == BD_JFR_TEXT_UTF16)
    unpack_utf16 (bytes, number, text);
  else if (encoding == BD_JFR_TEXT_UTF8 || encoding == BD_JFR_TEXT_LATIN1)
    {
      BdSlice raw = bd_unpack_bytes (bytes, number);
      gsize len = text != NULL ? MIN (raw.len, BD_JFR_MAX_TEXT) : 0;

      if (encoding == BD_JFR_TEXT_LATIN1)
        for (gsize i = 0; i < len; i++)
          g_string_append_unichar (text, (guchar) raw.data[i]);
      else if (len > 0)
        g_string_append_len (text, raw.data, (gssize) len);
    }
  else if (encoding > BD_JFR_TEXT_LATIN1)
    spoil (bytes);

  *key = number;
  return encoding == BD_JFR_TEXT_CONSTANT;
}

/* The metadata is a tree of elements with attributes, like XML. All its text is in one table. */
typedef struct
{
  BdJfrTypes *types;
  BdAllocator *allocator;
  BdUnpacker bytes;
  BdInterner texts;
  BdIndexColumn text_ids;
} Metadata;

static const char *
take_text (Metadata *self)
{
  guint64 index = bd_jfr_unpack_varint (&self->bytes);

  if (index < self->text_ids.len)
    return bd_interner_get (&self->texts, self->text_ids.items[index]).data;

  spoil (&self->bytes);
  return "";
}

static void
read_texts (Metadata *self)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint64 key;

  for (guint64 n = bd_jfr_unpack_varint (&self->bytes); n > 0 && !self->bytes.is_overrun; n--)
    {
      bd_jfr_unpack_string (&self->bytes, text, &key);

      guint32 id =
          bd_interner_add (&self->texts, self->allocator, (BdSlice){ text->str, text->len });

      if (id != BD_NONE)
        bd_column_append (self->allocator, &self->text_ids, id);
    }
}

/* Reads an element up to its children, and returns their number. */
static guint64
read_element (Metadata *self)
{
  BdJfrTypes *types = self->types;
  const char *element = take_text (self);
  const char *name = "";
  BdJfrField field = { 0 };
  guint64 id = 0;

  for (guint64 n = bd_jfr_unpack_varint (&self->bytes); n > 0 && !self->bytes.is_overrun; n--)
    {
      const char *key = take_text (self);
      const char *value = take_text (self);

      if (g_str_equal (key, "name"))
        name = value;
      else if (g_str_equal (key, "id"))
        id = g_ascii_strtoull (value, NULL, 10);
      else if (g_str_equal (key, "class"))
        field.type_id = g_ascii_strtoull (value, NULL, 10);
      else if (g_str_equal (key, "constantPool"))
        field.is_constant = g_str_equal (value, "true");
      else if (g_str_equal (key, "dimension"))
        field.is_array = !g_str_equal (value, "0");
    }

  if (g_str_equal (element, "class"))
    {
      BdJfrType type = { id, look_up (type_words, name), types->fields.len };

      if (type.kind == BD_JFR_STRING)
        types->string_id = id;
      bd_id_map_set (&types->indexes, self->allocator, 0, id, types->types.len);
      bd_column_append (self->allocator, &types->types, type);
    }
  else if (g_str_equal (element, "field") && types->types.len > 0)
    {
      field.name = look_up (field_words, name);
      bd_column_append (self->allocator, &types->fields, field);
      types->types.items[types->types.len - 1].n_fields++;
    }

  return bd_jfr_unpack_varint (&self->bytes);
}

gboolean
bd_jfr_types_read (BdJfrTypes *self, BdAllocator *allocator, BdSlice record)
{
  Metadata metadata = { self, allocator, bd_unpacker (record) };

  /* The record starts with a time, a duration and an id. */
  for (guint i = 0; i < 3; i++)
    bd_jfr_unpack_varint (&metadata.bytes);
  read_texts (&metadata);

  /* A field follows its class, so the shape of the tree does not matter. */
  for (guint64 n_left = 1; n_left > 0 && !metadata.bytes.is_overrun; n_left--)
    {
      guint64 n_children = read_element (&metadata);

      n_left += MIN (n_children, record.len);
    }

  bd_interner_clear (&metadata.texts);
  bd_column_clear (&metadata.text_ids);
  if (metadata.bytes.is_overrun || bd_allocator_failed (allocator))
    return FALSE;

  for (guint32 i = 0; i < self->fields.len; i++)
    self->fields.items[i].type = bd_jfr_types_find (self, self->fields.items[i].type_id);

  return TRUE;
}

void
bd_jfr_types_clear (BdJfrTypes *self)
{
  bd_column_clear (&self->types);
  bd_column_clear (&self->fields);
  bd_id_map_clear (&self->indexes);
  *self = (BdJfrTypes){ 0 };
}

const BdJfrType *
bd_jfr_types_find (const BdJfrTypes *self, guint64 id)
{
  guint32 index = bd_id_map_get (&self->indexes, 0, id);

  return index < self->types.len ? &self->types.items[index] : NULL;
}

static guint64 unpack_value (const BdJfrTypes *self,
                             const BdJfrType *type,
                             BdUnpacker *bytes,
                             BdJfrObject *object,
                             guint depth);

static inline guint64
unpack_item (const BdJfrTypes *self, const BdJfrField *field, BdUnpacker *bytes, guint depth)
{
  if (field->is_constant || (field->type != NULL && field->type->kind == BD_JFR_VARINT))
    return bd_jfr_unpack_varint (bytes);

  return unpack_value (self, field->type, bytes, NULL, depth + 1);
}

static void
unpack_fields (const BdJfrTypes *self,
               const BdJfrType *type,
               BdUnpacker *bytes,
               BdJfrObject *object,
               guint depth)
{
  for (guint32 i = 0; i < type->n_fields && !bytes->is_overrun; i++)
    {
      const BdJfrField *field = &self->fields.items[type->first_field + i];
      guint64 number = field->is_array ? bd_jfr_unpack_varint (bytes) : 0;
      const char *start = bytes->pos;

      if (field->is_array)
        for (guint64 n = number; n > 0 && !bytes->is_overrun; n--)
          unpack_item (self, field, bytes, depth);
      else
        number = unpack_item (self, field, bytes, depth);

      if (object != NULL)
        {
          object->present |= (guint64) 1 << field->name;
          object->values[field->name].field = field;
          object->values[field->name].number = number;
          object->values[field->name].bytes = bd_slice_between (start, bytes->pos);
        }
    }
}

/* Returns the value of an integer, and 0 for anything else. @object may be NULL. */
static guint64
unpack_value (const BdJfrTypes *self,
              const BdJfrType *type,
              BdUnpacker *bytes,
              BdJfrObject *object,
              guint depth)
{
  guint64 key;

  if (type == NULL || depth > MAX_DEPTH)
    spoil (bytes);
  else if (type->kind == BD_JFR_BYTE)
    return bd_unpack_uint (bytes, 1);
  else if (type->kind == BD_JFR_VARINT)
    return bd_jfr_unpack_varint (bytes);
  else if (type->kind == BD_JFR_FLOAT || type->kind == BD_JFR_DOUBLE)
    bd_unpack_bytes (bytes, type->kind == BD_JFR_FLOAT ? 4 : 8);
  else if (type->kind == BD_JFR_STRING)
    bd_jfr_unpack_string (bytes, NULL, &key);
  else if (type->n_fields == 0 && depth > 0)
    spoil (bytes); /* Each value must take a byte, or a short file could take forever. */
  else
    unpack_fields (self, type, bytes, object, depth);

  return 0;
}

void
bd_jfr_types_unpack (const BdJfrTypes *self,
                     const BdJfrType *type,
                     BdUnpacker *bytes,
                     BdJfrObject *object)
{
  if (object != NULL)
    object->present = 0;
  unpack_value (self, type, bytes, object, 0);
}
