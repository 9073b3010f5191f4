#include "formats/etl/bd-etl-event.h"

#include "base/bd-utf8.h"

/* Byte 2 of an event is one of these, if byte 3 has both of the bits in TYPED_HEADER. */
enum
{
  SYSTEM_32 = 0x01,
  SYSTEM_64 = 0x02,
  COMPACT_32 = 0x03,
  COMPACT_64 = 0x04,
  CLASSIC_32 = 0x0a,
  PERF_INFO_32 = 0x10,
  PERF_INFO_64 = 0x11,
  MODERN_32 = 0x12,
  MODERN_64 = 0x13,
  CLASSIC_64 = 0x14,
};

enum
{
  ITEM_STACK_32 = 5,
  ITEM_STACK_64 = 6,
  ITEM_SCHEMA = 11,
  ITEM_PROVIDER_TRAITS = 12,
};

#define TYPED_HEADER 0xc0
#define MIN_EVENT_BYTES 8
#define ITEM_HEADER_BYTES 8
#define HAS_ITEMS 1

/* Narrows @fields, which start at @start, to an event of @size bytes. */
static inline void
limit (BdUnpacker *fields, const char *start, gsize size)
{
  if (size < (gsize) (fields->pos - start) || size > (gsize) (fields->end - start))
    fields->is_overrun = TRUE;
  else
    fields->end = start + size;
}

static inline void
read_kernel_header (BdEtlEvent *self, BdUnpacker *fields, guint type)
{
  const char *start = fields->pos;
  guint version = bd_unpack_u32 (fields) & 0xffff;

  limit (fields, start, bd_unpack_u16 (fields));
  self->kind = BD_ETL_KERNEL;
  self->version = (guint8) version;
  self->opcode = (guint8) bd_unpack_uint (fields, 1);
  self->group = (guint8) bd_unpack_uint (fields, 1);
  self->tid = type < PERF_INFO_32 ? bd_unpack_u32 (fields) : BD_ETL_NO_ID;
  self->pid = type < PERF_INFO_32 ? bd_unpack_u32 (fields) : BD_ETL_NO_ID;
  self->ticks = bd_unpack_u64 (fields);

  /* The thread's CPU times follow in a system header. The version's upper byte then counts the
   * processor's counters that were logged with the event, and says whether a PEBS index was.
   */
  bd_unpack_array (fields, (type <= SYSTEM_64) + (version >> 8 & 7) + (version >> 15), 8);
}

static void
read_item (BdEtlEvent *self, guint type, BdUnpacker data)
{
  if (type == ITEM_SCHEMA)
    self->schema = bd_unpacker_get_rest (&data);
  else if (type == ITEM_PROVIDER_TRAITS)
    {
      bd_unpack_u16 (&data);
      self->provider_name = bd_unpack_string (&data);
    }
  else if (type == ITEM_STACK_32 || type == ITEM_STACK_64)
    {
      bd_unpack_u64 (&data);
      self->stack = bd_unpacker_get_rest (&data);
      self->stack_pointer_bytes = type == ITEM_STACK_64 ? 8 : 4;
    }
}

static void
read_items (BdEtlEvent *self, BdUnpacker *fields)
{
  for (gboolean more = TRUE; more && !fields->is_overrun;)
    {
      guint size = bd_unpack_u16 (fields);
      guint type = bd_unpack_u16 (fields);

      more = bd_unpack_u16 (fields) & 1;

      guint data_size = bd_unpack_u16 (fields);
      BdUnpacker body =
          bd_unpacker (bd_unpack_bytes (fields, MAX (size, ITEM_HEADER_BYTES) - ITEM_HEADER_BYTES));

      read_item (self, type, bd_unpacker (bd_unpack_bytes (&body, data_size)));
    }
}

static void
read_provider_header (BdEtlEvent *self, BdUnpacker *fields, BdEtlKind kind)
{
  const char *start = fields->pos;

  *self = (BdEtlEvent){ kind, .pid = BD_ETL_NO_ID, .tid = BD_ETL_NO_ID };
  self->schema = self->provider_name = self->stack = BD_SLICE_EMPTY;
  limit (fields, start, bd_unpack_u32 (fields) & 0xffff);

  guint32 flags = bd_unpack_u32 (fields);

  if (kind == BD_ETL_OPAQUE)
    return;

  self->tid = bd_unpack_u32 (fields);
  self->pid = bd_unpack_u32 (fields);
  self->ticks = bd_unpack_u64 (fields);
  self->provider = bd_guid_unpack (fields);
  if (kind == BD_ETL_CLASSIC)
    {
      self->opcode = (guint8) flags;
      bd_unpack_u64 (fields); /* the thread's CPU times */
      return;
    }

  self->id = bd_unpack_u16 (fields);
  self->version = (guint8) bd_unpack_uint (fields, 1);
  bd_unpack_u16 (fields); /* the channel and the level */
  self->opcode = (guint8) bd_unpack_uint (fields, 1);
  bd_unpack_bytes (fields, 2 + 8 + 8); /* the task, the keywords and the CPU times */
  self->activity = bd_guid_unpack (fields);
  if (flags & HAS_ITEMS)
    read_items (self, fields);
}

gsize
bd_etl_event_parse (BdEtlEvent *self, BdSlice bytes)
{
  if (bytes.len < MIN_EVENT_BYTES)
    return 0;

  BdUnpacker fields = bd_unpacker (bytes);
  guint type = (bytes.data[3] & TYPED_HEADER) == TYPED_HEADER ? (guint8) bytes.data[2] : 0;

  if ((type >= SYSTEM_32 && type <= COMPACT_64) || type == PERF_INFO_32 || type == PERF_INFO_64)
    read_kernel_header (self, &fields, type);
  else if (type == CLASSIC_32 || type == CLASSIC_64)
    read_provider_header (self, &fields, BD_ETL_CLASSIC);
  else if (type == MODERN_32 || type == MODERN_64)
    read_provider_header (self, &fields, BD_ETL_MODERN);
  else
    read_provider_header (self, &fields, BD_ETL_OPAQUE);

  gboolean is_32 = type == SYSTEM_32 || type == COMPACT_32 || type == PERF_INFO_32 ||
                   type == CLASSIC_32 || type == MODERN_32;

  self->pointer_bytes = is_32 ? 4 : 8;
  self->payload = bd_unpacker_get_rest (&fields);
  return fields.is_overrun ? 0 : (gsize) (fields.end - bytes.data);
}

BdSlice
bd_etl_unpack_wide_string (BdUnpacker *fields)
{
  BdSlice rest = bd_unpacker_get_rest (fields);
  gsize len = 0;

  while (len + 2 <= rest.len && (rest.data[len] != 0 || rest.data[len + 1] != 0))
    len += 2;

  bd_unpack_bytes (fields, MIN (len + 2, rest.len));
  return (BdSlice){ rest.data, len };
}

char *
bd_etl_dup_utf8 (BdSlice wide)
{
  GString *text = g_string_sized_new (wide.len / 2);
  BdUnpacker units = bd_unpacker (wide);
  gunichar high = 0;

  for (guint16 unit; (unit = bd_unpack_u16 (&units)) != 0;)
    bd_utf8_append_utf16 (text, unit, &high);

  return g_string_free (text, FALSE);
}

BdStringId
bd_etl_add_wide_string (BdBuilder *builder, BdSlice wide)
{
  g_autofree char *text = bd_etl_dup_utf8 (wide);

  return bd_builder_add_string (builder, text);
}

const char *
bd_etl_get_base_name (const char *path)
{
  const char *name = path + strlen (path);

  while (name > path && name[-1] != '\\' && name[-1] != '/')
    name--;

  return name;
}

BdGuid
bd_guid_unpack (BdUnpacker *fields)
{
  guint64 high = (guint64) bd_unpack_u32 (fields) << 32;

  high |= (guint64) bd_unpack_u16 (fields) << 16;
  high |= bd_unpack_u16 (fields);

  guint64 low = bd_unpack_u64 (fields);

  return (BdGuid){ high, GUINT64_SWAP_LE_BE (low) };
}

char *
bd_guid_dup_text (BdGuid self)
{
  return g_strdup_printf ("%08x-%04x-%04x-%04x-%012" G_GINT64_MODIFIER "x",
                          (guint) (self.high >> 32), (guint16) (self.high >> 16),
                          (guint16) self.high, (guint) (self.low >> 48), self.low << 16 >> 16);
}
