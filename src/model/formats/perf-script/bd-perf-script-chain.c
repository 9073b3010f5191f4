#include "formats/perf-script/bd-perf-script-chain.h"

#include "base/bd-tokens.h"
#include "formats/common/bd-native-frame.h"
#include "formats/perf-script/bd-perf-script.h"
#include "symbols/jit/bd-runtime-code.h"

/* Known lines and paths are forgotten past this size, since garbage addresses never repeat. */
#define MAX_KNOWN_BYTES (32 << 20)

typedef struct
{
  guint64 address;
  BdFrameIndex frame;
  guint32 first_callee; /* in the chain's @frames: those that the name lists as inlined there */
  guint32 n_callees;
  guint32 likely_caller; /* the line that followed this one last time, or BD_NONE */
  gboolean is_inlined;
  gboolean has_module;
  BdFrameIndex host; /* the frame for which an inlined @frame was last fitted, or BD_NONE */
} Line;

struct BdPerfScriptChain
{
  BdBuilder *builder;
  BdAllocator *allocator;

  BdInterner texts;
  BD_COLUMN (Line) lines; /* for each of @texts */
  BdIndexColumn frames;   /* of all @lines */

  BdInterner paths;     /* arrays of frames, root first */
  BdIndexColumn stacks; /* for each of @paths */

  BdIndexColumn chain; /* of @lines, leaf first */
  BdIndexColumn path;  /* the frames of @chain */
};

BdPerfScriptChain *
bd_perf_script_chain_new (BdBuilder *builder)
{
  BdPerfScriptChain *self = g_new0 (BdPerfScriptChain, 1);

  self->builder = builder;
  self->allocator = bd_builder_get_allocator (builder);

  return self;
}

void
bd_perf_script_chain_free (BdPerfScriptChain *self)
{
  bd_interner_clear (&self->texts);
  bd_column_clear (&self->lines);
  bd_column_clear (&self->frames);
  bd_interner_clear (&self->paths);
  bd_column_clear (&self->stacks);
  bd_column_clear (&self->chain);
  bd_column_clear (&self->path);
  g_free (self);
}

static gboolean
is_kernel_module (BdSlice name)
{
  return bd_slice_has_prefix (name, "[kernel") || bd_slice_has_prefix (name, "[guest.kernel") ||
         bd_slice_has_prefix (name, "vmlinux") || bd_slice_has_suffix (name, ".ko") ||
         bd_slice_find (name, ".ko.") != NULL;
}

/* Appends one frame or more to @frames. */
static void
add_frames (BdBuilder *builder, const BdPerfScriptFrame *parsed, BdIndexColumn *frames)
{
  BdSlice module = bd_tokens_get_base_name (parsed->module);
  BdLibraryIndex library = bd_symbol_frame_add_module (builder, parsed->module);
  gboolean is_unnamed = parsed->symbol.len == 0 || bd_slice_is (parsed->symbol, "[unknown]");
  gboolean is_kernel = is_kernel_module (module) || parsed->address >> 56 == 0xff;

  if (!is_unnamed)
    {
      bd_symbol_frame_add_all (builder, parsed->symbol,
                               &(BdSymbolSite){ .library = library, .is_kernel = is_kernel },
                               frames);
      return;
    }

  /* The text does not say where the module lay, so its addresses cannot be named later. */
  BdFrame frame = bd_native_frame_describe_address (
      builder, library,
      bd_symbol_frame_is_jit_module (module) ? bd_slice_from_string (BD_JIT_LIBRARY_NAME) : module,
      0, BD_ADDRESS_NONE);

  if (is_kernel)
    frame.category = bd_symbol_frame_add_kernel_category (builder);

  bd_column_append (bd_builder_get_allocator (builder), frames,
                    bd_builder_add_frame (builder, &frame));
}

/* Returns BD_NONE for text that is no frame, and on failure. */
static guint32
find_or_parse_line (BdPerfScriptChain *self, BdSlice text)
{
  guint32 index = bd_interner_find (&self->texts, text);
  BdPerfScriptFrame parsed;

  if (index != BD_NONE || !bd_perf_script_parse_frame (text, &parsed) ||
      !bd_column_reserve (self->allocator, &self->lines, 1))
    return index;

  guint32 first = self->frames.len;

  add_frames (self->builder, &parsed, &self->frames);
  if (bd_allocator_failed (self->allocator))
    return BD_NONE;

  index = bd_interner_add (&self->texts, self->allocator, text);
  if (index != BD_NONE)
    self->lines.items[self->lines.len++] = (Line){
      .address = parsed.address,
      .frame = self->frames.items[first],
      .first_callee = first + 1,
      .n_callees = self->frames.len - first - 1,
      .likely_caller = BD_NONE,
      .is_inlined = parsed.is_inlined,
      .has_module = parsed.module.len > 0,
      .host = BD_NONE,
    };

  return index;
}

gboolean
bd_perf_script_chain_add_line (BdPerfScriptChain *self, BdSlice line)
{
  guint32 callee = self->chain.len > 0 ? self->chain.items[self->chain.len - 1] : BD_NONE;
  guint32 index = callee != BD_NONE ? self->lines.items[callee].likely_caller : BD_NONE;

  /* A right guess saves hashing the line. */
  if (index == BD_NONE || !bd_slice_equal (line, bd_interner_get (&self->texts, index)))
    {
      index = find_or_parse_line (self, line);
      if (index == BD_NONE)
        return FALSE;
      if (callee != BD_NONE)
        self->lines.items[callee].likely_caller = index;
    }

  bd_column_append (self->allocator, &self->chain, index);
  return TRUE;
}

/* An inlined frame names no module: it lies in that of the frame it was inlined into. */
static void
fit_into_host (BdBuilder *builder, Line *line, BdFrameIndex host)
{
  BdFrame frame = bd_builder_get_frame (builder, line->frame);
  BdFunction function = bd_builder_get_function (builder, frame.function);

  function.library = 0;
  frame.inline_depth = 0;
  if (host != BD_NONE)
    {
      BdFrame host_frame = bd_builder_get_frame (builder, host);

      function.library = bd_builder_get_function (builder, host_frame.function).library;
      frame.inline_depth = host_frame.inline_depth + 1;
    }

  frame.function = bd_builder_add_function (builder, &function);
  line->frame = bd_builder_add_frame (builder, &frame);
  line->host = host;
}

/* @caller is NULL for the root. */
static BdFrameIndex
resolve_frame (BdPerfScriptChain *self, Line *line, const Line *caller)
{
  gboolean shares_address = caller != NULL && caller->address == line->address;

  /* `-F +srcline` moves the mark to the next line, but still leaves out the module. */
  if (shares_address && !line->has_module && (caller->has_module || caller->is_inlined))
    line->is_inlined = TRUE;

  if (G_UNLIKELY (line->is_inlined))
    {
      /* perf also marks a real function whose DWARF and ELF names differ. No host follows that. */
      BdFrameIndex host = shares_address ? caller->frame : BD_NONE;

      if (host != line->host)
        fit_into_host (self->builder, line, host);
    }

  return line->frame;
}

/* One look-up of a whole path misses the cache far less than one for each of its frames. */
static BdStackIndex
find_or_add_stack (BdPerfScriptChain *self)
{
  BdSlice key = { (const char *) self->path.items, self->path.len * sizeof *self->path.items };
  guint32 index = bd_interner_add (&self->paths, self->allocator, key);
  BdStackIndex stack = BD_NONE;

  if (index < self->stacks.len)
    return self->stacks.items[index];

  for (guint32 i = 0; i < self->path.len; i++)
    stack = bd_builder_add_stack (self->builder, stack, self->path.items[i]);
  bd_column_append (self->allocator, &self->stacks, stack);

  return stack;
}

BdStackIndex
bd_perf_script_chain_take_stack (BdPerfScriptChain *self)
{
  const Line *caller = NULL;

  self->path.len = 0;
  for (guint32 i = self->chain.len; i-- > 0;)
    {
      Line *line = &self->lines.items[self->chain.items[i]];

      bd_column_append (self->allocator, &self->path, resolve_frame (self, line, caller));
      for (guint32 k = 0; k < line->n_callees; k++)
        bd_column_append (self->allocator, &self->path, self->frames.items[line->first_callee + k]);
      caller = line;
    }

  BdStackIndex stack = self->path.len > 0 ? find_or_add_stack (self) : BD_NONE;

  bd_perf_script_chain_discard (self);
  return stack;
}

void
bd_perf_script_chain_discard (BdPerfScriptChain *self)
{
  self->chain.len = 0;

  if (G_UNLIKELY (self->texts.bytes.len > MAX_KNOWN_BYTES))
    {
      bd_interner_clear (&self->texts);
      self->lines.len = 0;
      self->frames.len = 0;
    }
  if (G_UNLIKELY (self->paths.bytes.len > MAX_KNOWN_BYTES))
    {
      bd_interner_clear (&self->paths);
      self->stacks.len = 0;
    }
}
