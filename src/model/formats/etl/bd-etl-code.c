#include "formats/etl/bd-etl-code.h"

#include "base/bd-time-sort.h"
#include "formats/common/bd-native-frame.h"
#include "formats/etl/bd-etl-code-events.h"
#include "symbols/bd-named-frame.h"
#include "symbols/jit/bd-runtime-code.h"
#include "symbols/names/bd-jit-name.h"

/* To the mappings, each life of a process is a pid of its own, and so is the kernel. */
#define KERNEL_SPACE (-2)

/* An image or a method, from its load to its unloading. The first three index the events. */
typedef struct
{
  guint32 event;
  guint32 stamp; /* may be BD_NONE, like the next */
  guint32 pdb;
  gint32 space;
  gint64 start_ns;
  gint64 end_ns; /* BD_TIME_NEVER if it stays */
} Piece;

/* What has lain at one address of one process so far. Each is BD_NONE if there was none. */
typedef struct
{
  guint32 piece;
  guint32 stamp; /* the events that wait for their image */
  guint32 pdb;
} Site;

struct BdEtlCode
{
  BdEtlTasks *tasks;
  BdBuilder *builder;
  BdAllocator *allocator;
  BdInterner texts;
  BD_COLUMN (BdCodeEvent) events;

  BD_COLUMN (Site) sites;
  BdIdMap site_indexes;
  BD_COLUMN (Piece) pieces;
  BdIdMap owner_names;  /* the texts of scripts and modules, by space and id */
  BdMappings *mappings; /* their `file` is a piece, or BD_NONE where one was unloaded */

  BdIdMap frames; /* by piece and address */
  gboolean has_pdb_ids;
  gboolean has_image_frames;
};

BdEtlCode *
bd_etl_code_new (BdEtlTasks *tasks)
{
  BdEtlCode *self = g_new0 (BdEtlCode, 1);

  self->tasks = tasks;
  self->builder = tasks->builder;
  self->allocator = bd_builder_get_allocator (tasks->builder);
  self->mappings = bd_mappings_new (self->allocator);
  return self;
}

void
bd_etl_code_free (BdEtlCode *self)
{
  bd_interner_clear (&self->texts);
  bd_column_clear (&self->events);
  bd_column_clear (&self->sites);
  bd_id_map_clear (&self->site_indexes);
  bd_column_clear (&self->pieces);
  bd_id_map_clear (&self->owner_names);
  bd_mappings_free (self->mappings);
  bd_id_map_clear (&self->frames);
  g_free (self);
}

gboolean
bd_etl_code_read (BdEtlCode *self, const BdEtlEvent *event, const BdEtlHeader *header)
{
  BdCodeEvent decoded;

  if (!bd_code_event_decode (&decoded, event, header, &self->texts, self->allocator))
    return FALSE;

  self->has_pdb_ids |= decoded.kind == BD_CODE_IMAGE_PDB;
  bd_etl_lives_mention (&self->tasks->processes, self->allocator, decoded.pid);
  bd_column_append (self->allocator, &self->events, decoded);
  return TRUE;
}

static gboolean
is_method (const BdCodeEvent *event)
{
  return event->kind == BD_CODE_JS_METHOD || event->kind == BD_CODE_DOTNET_METHOD;
}

/* Returns NULL on failure. */
static Site *
ensure_site (BdEtlCode *self, gint32 space, const BdCodeEvent *event)
{
  guint64 scope = (guint64) space << 1 | (guint64) is_method (event);
  guint32 index = bd_id_map_get (&self->site_indexes, scope, event->address);

  if (index == BD_NONE)
    {
      index = self->sites.len;
      bd_id_map_set (&self->site_indexes, self->allocator, scope, event->address, index);
      bd_column_append (self->allocator, &self->sites, (Site){ BD_NONE, BD_NONE, BD_NONE });
    }

  return bd_allocator_failed (self->allocator) ? NULL : &self->sites.items[index];
}

/* Returns the piece of which an event tells, which may be new, or NULL on failure. */
static Piece *
follow_site (BdEtlCode *self, Site *site, gint32 space, guint32 index)
{
  const BdCodeEvent *event = &self->events.items[index];
  Piece *last = site->piece != BD_NONE ? &self->pieces.items[site->piece] : NULL;
  gint64 start_ns = event->time_ns;

  if (event->opcode != BD_ETL_START)
    {
      if (last == NULL)
        start_ns = BD_ETL_ALWAYS;
      else if (last->end_ns != BD_TIME_NEVER)
        start_ns = last->end_ns;
      else if (self->events.items[last->event].size == event->size &&
               (!is_method (event) || self->events.items[last->event].name == event->name))
        return last;
    }

  site->piece = self->pieces.len;
  bd_column_append (self->allocator, &self->pieces,
                    (Piece){ index, BD_NONE, BD_NONE, space, start_ns, BD_TIME_NEVER });
  return bd_allocator_failed (self->allocator) ? NULL : &self->pieces.items[site->piece];
}

static void
place_code (BdEtlCode *self, Site *site, gint32 space, guint32 index)
{
  const BdCodeEvent *event = &self->events.items[index];
  Piece *piece = follow_site (self, site, space, index);

  if (piece == NULL)
    return;

  if (piece->pdb == BD_NONE)
    {
      piece->stamp = site->stamp;
      piece->pdb = site->pdb;
    }
  if (event->opcode == BD_ETL_END)
    piece->end_ns = event->time_ns;

  site->stamp = site->pdb = BD_NONE;
}

static void
apply_event (BdEtlCode *self, guint32 index)
{
  const BdCodeEvent *event = &self->events.items[index];
  gint32 space =
      bd_etl_is_kernel_address (event->address)
          ? KERNEL_SPACE
          : (gint32) bd_etl_lives_find (&self->tasks->processes, event->pid, event->time_ns);

  if (event->kind == BD_CODE_JS_SOURCE || event->kind == BD_CODE_DOTNET_MODULE)
    {
      /* An id that stood for two files says nothing of either. */
      guint32 known = bd_id_map_get (&self->owner_names, (guint64) space, event->owner);

      bd_id_map_set (&self->owner_names, self->allocator, (guint64) space, event->owner,
                     known == BD_NONE || known == event->name ? event->name : BD_NONE - 1);
      return;
    }

  Site *site = ensure_site (self, space, event);

  if (site == NULL)
    return;

  if (event->kind == BD_CODE_IMAGE_STAMP)
    site->stamp = index;
  else if (event->kind == BD_CODE_IMAGE_PDB)
    site->pdb = index;
  else
    place_code (self, site, space, index);
}

static void
add_mapping (BdEtlCode *self, const Piece *piece, gint64 time_ns, guint32 file)
{
  const BdCodeEvent *event = &self->events.items[piece->event];

  bd_mappings_add (self->mappings,
                   &(BdMapping){ time_ns, piece->space, is_method (event) ? BD_MAPPING_JIT : 0,
                                 event->address, event->size, .file = file });
}

void
bd_etl_code_seal (BdEtlCode *self)
{
  bd_time_sort_rows (self->allocator, self->events.items, self->events.len, sizeof (BdCodeEvent));
  for (guint32 i = 0; i < self->events.len && !bd_allocator_failed (self->allocator); i++)
    apply_event (self, i);

  bd_column_clear (&self->sites);
  bd_id_map_clear (&self->site_indexes);

  /* Of two changes at one time, the last to be added counts. So code replaces what is unloaded at
   * that moment, and of overlapping code that was always there, the first to be seen lies on top.
   */
  for (guint32 i = 0; i < self->pieces.len; i++)
    if (self->pieces.items[i].end_ns != BD_TIME_NEVER)
      add_mapping (self, &self->pieces.items[i], self->pieces.items[i].end_ns, BD_NONE);
  for (guint32 i = self->pieces.len; i-- > 0;)
    if (self->pieces.items[i].start_ns < self->pieces.items[i].end_ns)
      add_mapping (self, &self->pieces.items[i], self->pieces.items[i].start_ns, i);

  bd_mappings_seal (self->mappings);
}

BdEtlMemory
bd_etl_code_find_memory (const BdEtlCode *self, BdEtlProcess process, gint64 time_ns)
{
  return (BdEtlMemory){ process, bd_mappings_find_epoch (self->mappings, (gint32) process, time_ns),
                        bd_mappings_find_epoch (self->mappings, KERNEL_SPACE, time_ns) };
}

static BdSlice
get_text (const BdEtlCode *self, guint32 text)
{
  return text < bd_interner_get_size (&self->texts) ? bd_interner_get (&self->texts, text)
                                                    : BD_SLICE_EMPTY;
}

static char *
dup_wide_text (const BdEtlCode *self, guint32 text)
{
  return bd_etl_dup_utf8 (get_text (self, text));
}

static char *
dup_owner_name (const BdEtlCode *self, const Piece *piece)
{
  return dup_wide_text (self, bd_id_map_get (&self->owner_names, (guint64) piece->space,
                                             self->events.items[piece->event].owner));
}

static BdLibraryIndex
add_image (BdEtlCode *self, const Piece *piece, const char *path)
{
  BdBuilder *builder = self->builder;
  BdLibrary library = { .name = bd_builder_add_string (builder, bd_etl_get_base_name (path)) };

  library.path = bd_builder_add_string (builder, path);
  if (piece->pdb != BD_NONE)
    {
      const BdCodeEvent *pdb = &self->events.items[piece->pdb];
      const char *pdb_path = get_text (self, pdb->name).data;

      library.debug_name = bd_builder_add_string (builder, bd_etl_get_base_name (pdb_path));
      library.debug_path = bd_builder_add_string (builder, pdb_path);
      library.breakpad_id = bd_builder_add_slice (builder, get_text (self, pdb->pdb_id));
    }
  if (piece->pdb != BD_NONE && piece->stamp != BD_NONE)
    {
      const BdCodeEvent *stamp = &self->events.items[piece->stamp];
      g_autofree char *code_id = g_strdup_printf ("%08X%x", stamp->stamp, (guint32) stamp->size);

      library.build_id = bd_builder_add_string (builder, code_id);
    }

  return library.name != 0 ? bd_builder_add_library (builder, &library) : 0;
}

static BdFrame
describe_js_method (BdEtlCode *self, const Piece *piece)
{
  const BdCodeEvent *event = &self->events.items[piece->event];
  g_autofree char *name = dup_wide_text (self, event->name);
  g_autofree char *url = dup_owner_name (self, piece);
  BdJitName parts;

  /* Firefox puts the tier and the place into the name, as it does in a perf map. Code that has no
   * place at all is one of the engine's own stubs.
   */
  if (bd_jit_name_split (bd_slice_from_string (name), &parts))
    return bd_named_frame_describe_jit (self->builder, &parts);
  if (*url == '\0' && event->line == 0)
    return bd_symbol_frame_describe (
        self->builder, bd_slice_from_string (name),
        bd_native_frame_add_library (self->builder, bd_slice_from_string (BD_JIT_LIBRARY_NAME),
                                     BD_SLICE_EMPTY),
        FALSE);

  return bd_named_frame_describe_jit (
      self->builder,
      &(BdJitName){ BD_JIT_JAVASCRIPT, bd_slice_from_string (name), bd_slice_from_string (url),
                    event->line, event->column, BD_SLICE_EMPTY, BD_SLICE_EMPTY });
}

static BdFrame
describe_dotnet_method (BdEtlCode *self, const Piece *piece)
{
  const BdCodeEvent *event = &self->events.items[piece->event];
  g_autofree char *class_name = dup_wide_text (self, event->class_name);
  g_autofree char *method = dup_wide_text (self, event->name);
  g_autofree char *name = g_strconcat (class_name, *class_name != '\0' ? "." : "", method, NULL);
  g_autofree char *module = dup_owner_name (self, piece);

  return bd_named_frame_describe_jit (
      self->builder,
      &(BdJitName){ BD_JIT_DOTNET, bd_slice_from_string (name), BD_SLICE_EMPTY, 0, 0,
                    bd_slice_from_string (bd_etl_get_base_name (module)), BD_SLICE_EMPTY });
}

static BdFrame
describe (BdEtlCode *self, guint32 index, guint64 address)
{
  if (index == BD_NONE)
    return bd_native_frame_describe_address (self->builder, 0, BD_SLICE_EMPTY, 0, BD_ADDRESS_NONE);

  const Piece *piece = &self->pieces.items[index];
  const BdCodeEvent *event = &self->events.items[piece->event];

  if (event->kind == BD_CODE_JS_METHOD)
    return describe_js_method (self, piece);
  if (event->kind == BD_CODE_DOTNET_METHOD)
    return describe_dotnet_method (self, piece);

  g_autofree char *path = dup_wide_text (self, event->name);

  self->has_image_frames = TRUE;
  return bd_native_frame_describe_address (self->builder, add_image (self, piece, path),
                                           bd_slice_from_string (path), address - event->address,
                                           BD_ADDRESS_RELATIVE);
}

/* A method counts before an image, since .NET also lists those that were compiled into one. */
static guint32
find_piece (const BdEtlCode *self, BdEpoch epoch, guint64 address)
{
  const BdMapping *mapping = bd_mappings_find_jit (self->mappings, epoch, address);

  if (mapping == NULL || mapping->file == BD_NONE)
    mapping = bd_mappings_find (self->mappings, epoch, address);

  return mapping != NULL ? mapping->file : BD_NONE;
}

static BdFrameIndex
ensure_frame (BdEtlCode *self, guint32 piece, guint64 address)
{
  gboolean is_kernel = bd_etl_is_kernel_address (address);
  gboolean is_image =
      piece != BD_NONE && !is_method (&self->events.items[self->pieces.items[piece].event]);

  /* Only an image's addresses can be told apart later. */
  guint64 id = is_image ? address : (guint64) is_kernel;
  BdFrameIndex index = bd_id_map_get (&self->frames, piece, id);

  if (index != BD_NONE)
    return index;

  BdFrame frame = describe (self, piece, address);

  if (is_kernel)
    frame.category = bd_symbol_frame_add_kernel_category (self->builder);

  index = bd_builder_add_frame (self->builder, &frame);
  bd_id_map_set (&self->frames, self->allocator, piece, id, index);
  return index;
}

BdFrameIndex
bd_etl_code_ensure_frame (BdEtlCode *self,
                          const BdEtlMemory *memory,
                          guint64 address,
                          gboolean *is_lasting)
{
  gboolean is_kernel = bd_etl_is_kernel_address (address);
  BdEpoch epoch = is_kernel ? memory->kernel_epoch : memory->epoch;
  BdEpoch last = bd_mappings_find_epoch (
      self->mappings, is_kernel ? KERNEL_SPACE : (gint32) memory->process, BD_TIME_NEVER);
  guint32 piece = find_piece (self, epoch, address);

  /* A piece is mapped only once, so one that is there at both times was not unloaded between. */
  *is_lasting = last == epoch || (piece != BD_NONE && find_piece (self, last, address) == piece);
  return ensure_frame (self, piece, address);
}

gboolean
bd_etl_code_lacks_pdb_ids (const BdEtlCode *self)
{
  return self->has_image_frames && !self->has_pdb_ids;
}
