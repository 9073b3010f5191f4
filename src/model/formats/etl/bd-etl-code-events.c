#include "formats/etl/bd-etl-code-events.h"

enum
{
  OPCODE_IMAGE_LOAD = 10,
  OPCODE_IMAGE_STAMP = 0,
  OPCODE_IMAGE_PDB = 36,
};

typedef struct
{
  BdCodeEvent *out;
  BdUnpacker fields;
  guint pointer_bytes;
  BdInterner *texts;
  BdAllocator *allocator;
} Decoder;

typedef struct
{
  guint16 id;
  BdCodeKind kind;
  BdEtlOpcode opcode;
} Meaning;

/* Each list ends with the id 0. */
static const Meaning jscript_events[] = {
  { 5, BD_CODE_JS_METHOD, BD_ETL_FIRST_RUNDOWN },  { 6, BD_CODE_JS_METHOD, BD_ETL_LAST_RUNDOWN },
  { 9, BD_CODE_JS_METHOD, BD_ETL_START },          { 10, BD_CODE_JS_METHOD, BD_ETL_END },
  { 39, BD_CODE_JS_SOURCE, BD_ETL_FIRST_RUNDOWN }, { 40, BD_CODE_JS_SOURCE, BD_ETL_LAST_RUNDOWN },
  { 41, BD_CODE_JS_SOURCE, BD_ETL_START },         { 0 },
};

static const Meaning dotnet_events[] = {
  { 143, BD_CODE_DOTNET_METHOD, BD_ETL_START },
  { 144, BD_CODE_DOTNET_METHOD, BD_ETL_END },
  { 152, BD_CODE_DOTNET_MODULE, BD_ETL_START },
  { 153, BD_CODE_DOTNET_MODULE, BD_ETL_END },
  { 0 },
};

static const Meaning dotnet_rundown_events[] = {
  { 143, BD_CODE_DOTNET_METHOD, BD_ETL_FIRST_RUNDOWN },
  { 144, BD_CODE_DOTNET_METHOD, BD_ETL_LAST_RUNDOWN },
  { 153, BD_CODE_DOTNET_MODULE, BD_ETL_FIRST_RUNDOWN },
  { 154, BD_CODE_DOTNET_MODULE, BD_ETL_LAST_RUNDOWN },
  { 0 },
};

static gboolean
classify_by_id (BdCodeEvent *out, const Meaning *meaning, guint16 id)
{
  while (meaning->id != 0 && meaning->id != id)
    meaning++;

  out->kind = meaning->kind;
  out->opcode = meaning->opcode;
  return meaning->id != 0;
}

static gboolean
classify (BdCodeEvent *out, const BdEtlEvent *event)
{
  if (event->kind == BD_ETL_KERNEL)
    {
      /* For old reasons, the load of an image is logged in the group of processes. */
      gboolean is_load =
          event->opcode == OPCODE_IMAGE_LOAD &&
          (event->group == BD_ETL_GROUP_PROCESS || event->group == BD_ETL_GROUP_IMAGE);

      out->kind = BD_CODE_IMAGE;
      out->opcode = is_load ? BD_ETL_START : event->opcode;
      return event->version >= 2 &&
             (is_load || (event->group == BD_ETL_GROUP_IMAGE && event->opcode >= BD_ETL_END &&
                          event->opcode <= BD_ETL_LAST_RUNDOWN));
    }

  if (bd_guid_equal (event->provider, BD_ETL_MERGE_PROVIDER))
    {
      out->kind = event->opcode == OPCODE_IMAGE_PDB ? BD_CODE_IMAGE_PDB : BD_CODE_IMAGE_STAMP;
      return event->opcode == OPCODE_IMAGE_PDB || event->opcode == OPCODE_IMAGE_STAMP;
    }

  if (bd_guid_equal (event->provider, BD_ETL_JSCRIPT_PROVIDER))
    return classify_by_id (out, jscript_events, event->id);
  if (bd_guid_equal (event->provider, BD_ETL_DOTNET_PROVIDER))
    return classify_by_id (out, dotnet_events, event->id);
  if (bd_guid_equal (event->provider, BD_ETL_DOTNET_RUNDOWN_PROVIDER))
    return classify_by_id (out, dotnet_rundown_events, event->id);

  return FALSE;
}

static guint64
take_pointer (Decoder *self)
{
  return bd_etl_unpack_pointer (&self->fields, self->pointer_bytes);
}

static guint32
take_wide_text (Decoder *self)
{
  return bd_interner_add (self->texts, self->allocator, bd_etl_unpack_wide_string (&self->fields));
}

static void
decode_image (Decoder *self)
{
  BdCodeEvent *out = self->out;

  out->address = take_pointer (self);
  out->size = take_pointer (self);
  out->pid = bd_unpack_u32 (&self->fields);
  if (out->kind == BD_CODE_IMAGE_STAMP)
    {
      out->stamp = bd_unpack_u32 (&self->fields);
      return;
    }

  /* The checksum, a stamp that is often 0, the signature's level, the preferred base and padding.
   */
  bd_unpack_bytes (&self->fields, 12 + self->pointer_bytes + 16);
  out->name = take_wide_text (self);
}

static void
decode_pdb (Decoder *self)
{
  BdCodeEvent *out = self->out;
  char id[48];

  out->address = take_pointer (self);
  out->pid = bd_unpack_u32 (&self->fields);

  BdGuid guid = bd_guid_unpack (&self->fields);

  g_snprintf (id, sizeof id, "%016" G_GINT64_MODIFIER "X%016" G_GINT64_MODIFIER "X%X", guid.high,
              guid.low, bd_unpack_u32 (&self->fields));
  out->pdb_id = bd_interner_add (self->texts, self->allocator, bd_slice_from_string (id));
  out->name = bd_interner_add (self->texts, self->allocator, bd_unpack_string (&self->fields));
}

/* Each context, such as a worker, numbers its scripts by itself. */
static guint64
identify_script (guint64 context, guint64 source_id)
{
  return bd_hash_mix (bd_hash_mix (0, context), source_id);
}

static void
decode_js_method (Decoder *self)
{
  BdCodeEvent *out = self->out;
  guint64 context = take_pointer (self);

  out->address = take_pointer (self);
  out->size = bd_unpack_u64 (&self->fields);
  bd_unpack_u64 (&self->fields); /* the method's id, its flags and the number of its range */
  out->owner = identify_script (context, bd_unpack_u64 (&self->fields));
  out->line = bd_unpack_u32 (&self->fields);
  out->column = bd_unpack_u32 (&self->fields);
  out->name = take_wide_text (self);
}

static void
decode_js_source (Decoder *self)
{
  guint64 source_id = bd_unpack_u64 (&self->fields);

  self->out->owner = identify_script (take_pointer (self), source_id);
  bd_unpack_u32 (&self->fields); /* flags */
  self->out->name = take_wide_text (self);
}

/* .NET's addresses have 64 bits in any process. */
static void
decode_dotnet_method (Decoder *self)
{
  BdCodeEvent *out = self->out;

  bd_unpack_u64 (&self->fields); /* the method's id */
  out->owner = bd_unpack_u64 (&self->fields);
  out->address = bd_unpack_u64 (&self->fields);
  out->size = bd_unpack_u32 (&self->fields);
  bd_unpack_u64 (&self->fields); /* the token and flags */
  out->class_name = take_wide_text (self);
  out->name = take_wide_text (self);
}

static void
decode_dotnet_module (Decoder *self)
{
  self->out->owner = bd_unpack_u64 (&self->fields);
  bd_unpack_bytes (&self->fields, 16); /* the assembly's id and flags */
  self->out->name = take_wide_text (self);
}

gboolean
bd_code_event_decode (BdCodeEvent *self,
                      const BdEtlEvent *event,
                      const BdEtlHeader *header,
                      BdInterner *texts,
                      BdAllocator *allocator)
{
  static void (*const decoders[]) (Decoder *) = {
    [BD_CODE_IMAGE] = decode_image,
    [BD_CODE_IMAGE_STAMP] = decode_image,
    [BD_CODE_IMAGE_PDB] = decode_pdb,
    [BD_CODE_JS_METHOD] = decode_js_method,
    [BD_CODE_JS_SOURCE] = decode_js_source,
    [BD_CODE_DOTNET_METHOD] = decode_dotnet_method,
    [BD_CODE_DOTNET_MODULE] = decode_dotnet_module,
  };
  Decoder decoder = { self, bd_unpacker (event->payload), event->pointer_bytes, texts, allocator };

  *self = (BdCodeEvent){ event->time_ns, .pid = event->pid, .name = BD_NONE };
  if (!classify (self, event))
    return FALSE;

  decoders[self->kind](&decoder);
  self->address = bd_etl_header_widen_address (header, self->address);
  return !decoder.fields.is_overrun;
}
