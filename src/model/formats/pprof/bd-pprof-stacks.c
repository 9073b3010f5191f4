#include "formats/common/bd-native-frame.h"
#include "formats/pprof/bd-pprof-convert.h"
#include "symbols/bd-named-frame.h"

/* Returns BD_NONE for the id 0, which is none. */
static guint32
find_function (const BdPprofDocument *document, guint32 line)
{
  guint64 id = document->lines.items[line].function_id;

  return id != 0 ? bd_pprof_document_find_row (document, BD_PPROF_FUNCTION, id) : BD_NONE;
}

/* A Go name belongs to one function. But when `go tool pprof` names addresses, it lists a function
 * again for each file whose code was inlined into it, and its reports merge those entries by name.
 *
 * Returns the row that stands for each of the document's functions, for g_free(): for Go, the
 * most used namesake that starts on the same line. Returns NULL if there are none or after a
 * failure.
 */
static guint32 *
unite_go_functions (const BdPprofDocument *document)
{
  const BdPprofFunction *functions = document->functions.items;
  guint32 n_functions = document->functions.len;
  g_autofree guint32 *n_uses = bd_allocator_new0 (document->allocator, guint32, n_functions);
  guint32 *rows =
      n_uses != NULL ? bd_allocator_new0 (document->allocator, guint32, n_functions) : NULL;
  g_auto (BdIdMap) most_used = { 0 }; /* by first line and name */

  if (rows == NULL)
    return NULL;

  for (guint32 i = 0; i < document->lines.len; i++)
    {
      guint32 row = find_function (document, i);

      if (row == BD_NONE || functions[row].name == 0 ||
          !bd_slice_has_suffix (bd_pprof_document_get_string (document, functions[row].file),
                                ".go"))
        continue;

      guint32 rival = bd_id_map_get (&most_used, functions[row].line, functions[row].name);

      n_uses[row]++;
      if (rival == BD_NONE || n_uses[row] > n_uses[rival])
        bd_id_map_set (&most_used, document->allocator, functions[row].line, functions[row].name,
                       row);
    }

  for (guint32 row = 0; row < n_functions; row++)
    {
      guint32 chosen = n_uses[row] > 0
                           ? bd_id_map_get (&most_used, functions[row].line, functions[row].name)
                           : BD_NONE;

      rows[row] = chosen != BD_NONE ? chosen : row;
    }

  return rows;
}

typedef struct
{
  BdLibraryIndex library;
  BdSlice path;
  gboolean is_kernel;
  BdPprofMapping range;
} Module;

/* What `drop_frames` does to a location, or has done to a stack so far. */
typedef enum
{
  LOCATION_KEPT,
  LOCATION_ENDS_STACK, /* a function that is inlined into it is dropped */
  LOCATION_DROPPED,
} LocationFate;

typedef enum
{
  STACK_OPENING, /* all its locations match, and stay, so that no stack is dropped whole */
  STACK_OPEN,
  STACK_CLOSED,
} StackState;

typedef struct
{
  const BdPprofDocument *document;
  BdBuilder *builder;
  BdAllocator *allocator;
  BD_COLUMN (Module) modules; /* for each mapping */
  BdIndexColumn frames;       /* of all locations, each outermost first */
  BdIndexColumn first_frames; /* for each location, and for the end */
  guint32 *united_rows;       /* for each function */
  BdInlineBudget budget;

  /* These are NULL or empty unless the file drops frames. */
  guint8 *dropped;           /* for each function */
  BD_COLUMN (guint8) fates;  /* a LocationFate for each location */
  BD_COLUMN (guint8) states; /* a StackState for each node that is resolved */
} Converter;

/* The field may hold any text that identifies a build. Only hex digits can match an ELF note. */
static gboolean
is_hex (BdSlice text)
{
  return strspn (text.data, "0123456789abcdefABCDEF") == text.len;
}

static Module
convert_mapping (Converter *self, const BdPprofMapping *mapping)
{
  BdSlice path = bd_pprof_document_get_string (self->document, mapping->path);
  BdSlice id = bd_pprof_document_get_string (self->document, mapping->build_id);

  return (Module){
    .library = bd_native_frame_add_library (self->builder, path, is_hex (id) ? id : BD_SLICE_EMPTY),
    .path = path,
    .is_kernel = bd_slice_has_prefix (path, "[kernel"),
    .range = *mapping,
  };
}

static Module
find_module (const Converter *self, guint64 mapping_id)
{
  guint32 row = mapping_id != 0
                    ? bd_pprof_document_find_row (self->document, BD_PPROF_MAPPING, mapping_id)
                    : BD_NONE;

  return row < self->modules.len ? self->modules.items[row] : (Module){ .path = BD_SLICE_EMPTY };
}

/* Writers have already moved return addresses back into the call. */
static BdFrame
describe_address (Converter *self, const Module *module, guint64 address)
{
  const BdPprofMapping *range = &module->range;
  BdAddressKind kind = BD_ADDRESS_ABSOLUTE;

  if (module->library != 0 && !module->is_kernel && address >= range->start &&
      address < range->limit)
    {
      address = address - range->start + range->file_offset;
      kind = BD_ADDRESS_FILE_OFFSET;
    }

  return bd_native_frame_describe_address (self->builder, module->library, module->path, address,
                                           kind);
}

static BdFrame
describe_line (Converter *self, const Module *module, guint32 line, guint64 address)
{
  const BdPprofDocument *document = self->document;
  guint32 row = find_function (document, line);

  if (row == BD_NONE)
    return describe_address (self, module, address);

  const BdPprofFunction *source = &document->functions.items[self->united_rows[row]];
  gboolean is_in_own_file = source->file == document->functions.items[row].file;
  BdSlice name = bd_pprof_document_get_string (document, source->name != 0 ? source->name
                                                                           : source->system_name);
  BdSlice file = bd_pprof_document_get_string (document, source->file);
  BdFunction function = { .library = module->library, .line = source->line };

  if (name.len == 0 && file.len == 0 && address != 0)
    return describe_address (self, module, address);

  /* Go's names are bare already, and `main.(*T).Run` only looks like a signature. */
  function.name = bd_slice_has_suffix (file, ".go") ? bd_builder_add_slice (self->builder, name)
                                                    : bd_named_frame_add_name (self->builder, name);
  function.file = bd_builder_add_slice (self->builder, file);
  return (BdFrame){ .function = bd_builder_add_function (self->builder, &function),
                    .line = is_in_own_file ? document->lines.items[line].line : 0 };
}

/* Returns how many of the location's lines, from the outermost on, precede a dropped function. */
static guint32
count_kept_lines (const Converter *self, const BdPprofLocation *location)
{
  for (guint32 depth = 0; depth < location->n_lines; depth++)
    {
      guint32 row =
          find_function (self->document, location->first_line + location->n_lines - 1 - depth);

      if (row != BD_NONE && self->dropped[row])
        return depth;
    }

  return location->n_lines;
}

static void
convert_location (Converter *self, const BdPprofLocation *location)
{
  Module module = find_module (self, location->mapping_id);
  guint32 n_frames = MAX (location->n_lines, 1);

  if (self->dropped != NULL)
    {
      guint32 n_kept = count_kept_lines (self, location);
      LocationFate fate = n_kept == location->n_lines ? LOCATION_KEPT
                          : n_kept > 0                ? LOCATION_ENDS_STACK
                                                      : LOCATION_DROPPED;

      bd_column_append (self->allocator, &self->fates, (guint8) fate);
      if (fate == LOCATION_ENDS_STACK)
        n_frames = n_kept;
    }

  for (guint32 depth = 0; depth < n_frames; depth++)
    {
      guint32 line = location->first_line + location->n_lines - 1 - depth;
      BdFrame frame = location->n_lines == 0
                          ? describe_address (self, &module, location->address)
                          : describe_line (self, &module, line, location->address);

      frame.inline_depth = depth;
      if (module.is_kernel)
        frame.category = bd_symbol_frame_add_kernel_category (self->builder);
      bd_column_append (self->allocator, &self->frames,
                        bd_builder_add_frame (self->builder, &frame));
    }

  bd_column_append (self->allocator, &self->first_frames, self->frames.len);
}

/* Takes the next node, whose location is @row, as Profile.Prune does in pprof: a dropped frame goes
 * with all that it calls. Returns whether the location's frames are added.
 */
static gboolean
survives_pruning (Converter *self, guint32 row)
{
  guint32 caller = bd_pending_stacks_get_caller (&self->document->stacks, self->states.len);
  StackState before = caller != BD_NONE ? self->states.items[caller] : STACK_OPENING;
  LocationFate fate = row != BD_NONE ? self->fates.items[row] : LOCATION_KEPT;
  StackState after = before;

  if (before == STACK_OPENING && fate == LOCATION_KEPT)
    after = STACK_OPEN;
  else if (before == STACK_OPEN && fate != LOCATION_KEPT)
    after = STACK_CLOSED;
  bd_column_append (self->allocator, &self->states, (guint8) after);

  return after != STACK_CLOSED || (before == STACK_OPEN && fate == LOCATION_ENDS_STACK);
}

static BdStackIndex
push_location (gpointer user_data, BdStackIndex stack, guint64 id)
{
  Converter *self = user_data;
  guint32 row = bd_pprof_document_find_row (self->document, BD_PPROF_LOCATION, id);

  if ((self->dropped != NULL && !survives_pruning (self, row)) || row == BD_NONE)
    return stack;

  guint32 first = self->first_frames.items[row];
  guint32 end = self->first_frames.items[row + 1];

  if (!bd_inline_budget_spend (&self->budget, self->document->input, end - first))
    return stack;

  for (guint32 i = first; i < end; i++)
    stack = bd_builder_add_stack (self->builder, stack, self->frames.items[i]);

  return stack;
}

void
bd_pprof_stacks_resolve (BdPprofDocument *document, BdBuilder *builder)
{
  Converter self = { document, builder, .allocator = document->allocator };

  for (guint32 i = 0; i < document->mappings.len; i++)
    bd_column_append (self.allocator, &self.modules,
                      convert_mapping (&self, &document->mappings.items[i]));

  self.united_rows = unite_go_functions (document);
  self.dropped = bd_pprof_find_dropped_functions (document, builder);
  bd_column_append (self.allocator, &self.first_frames, 0);
  for (guint32 i = 0; i < document->locations.len && !bd_allocator_failed (self.allocator); i++)
    convert_location (&self, &document->locations.items[i]);

  bd_pending_stacks_resolve (&document->stacks, self.allocator, push_location, &self);

  bd_column_clear (&self.modules);
  bd_column_clear (&self.frames);
  bd_column_clear (&self.first_frames);
  bd_column_clear (&self.fates);
  bd_column_clear (&self.states);
  g_free (self.dropped);
  g_free (self.united_rows);
}
