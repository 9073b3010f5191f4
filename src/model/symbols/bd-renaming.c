#include "symbols/bd-renaming.h"

#include "base/bd-id-map.h"
#include "profile/bd-stack-rewrite.h"
#include "symbols/bd-named-frame.h"
#include "symbols/source-map/bd-heap-mapper.h"
#include "symbols/source-map/bd-script-mapper.h"

typedef struct
{
  const BdProfile *profile;
  BdSymbolReport *report;
  BdBuilder *builder;
  BdAllocator *allocator;

  BdFoundRun *runs; /* for each recorded frame, its replacements in @frames; none if it stays */
  BdIndexColumn frames;
} Renaming;

/* Holds what is the same for all frames of one function, since demangling is slow. */
typedef struct
{
  BdIdMap rows;
  BD_COLUMN (BdFrame) frames;
} Described;

static BdFrame
describe (Renaming *self,
          Described *described,
          const BdLookup *lookup,
          const BdFoundFrame *found,
          BdLibraryIndex library)
{
  guint64 place = (guint64) found->file << 32 | found->function_line;
  guint32 row = bd_id_map_get (&described->rows, found->name, place);

  if (row < described->frames.len)
    return described->frames.items[row];

  BdFrame frame = bd_named_frame_describe (
      self->builder, bd_interner_get (&lookup->strings, found->name),
      found->file != BD_NONE ? bd_interner_get (&lookup->strings, found->file) : BD_SLICE_EMPTY,
      found->function_line, library);

  bd_id_map_set (&described->rows, self->allocator, found->name, place, described->frames.len);
  bd_column_append (self->allocator, &described->frames, frame);
  return frame;
}

static void
replace_frame (Renaming *self,
               Described *described,
               const BdLookup *lookup,
               const BdWantedFrame *wanted)
{
  const BdFrame *recorded = &self->profile->frames[wanted->frame];
  BdLibraryIndex library = self->profile->functions[recorded->function].library;
  BdFoundRun run = lookup->runs[bd_lookup_find_first (lookup, wanted->address)];

  self->runs[wanted->frame] = (BdFoundRun){ self->frames.len, run.n_frames };
  for (guint32 depth = 0; depth < run.n_frames; depth++)
    {
      const BdFoundFrame *found = &lookup->frames.items[run.first + depth];
      BdFrame frame = describe (self, described, lookup, found, library);

      frame.address = recorded->address;
      frame.address_kind = recorded->address_kind;
      frame.category = frame.category != 0 ? frame.category : recorded->category;
      frame.subcategory = frame.category == recorded->category ? recorded->subcategory : 0;
      frame.window = recorded->window;
      frame.line = found->line;
      frame.inline_depth = depth;
      bd_column_append (self->allocator, &self->frames,
                        bd_builder_add_frame (self->builder, &frame));
    }
}

static void
add_library (Renaming *self, const BdLibraryLookup *lookup)
{
  Described described = { 0 };

  if (lookup->found.frames.len == 0 || bd_allocator_failed (self->allocator))
    return;

  for (guint32 i = 0; i < lookup->wanted.len; i++)
    if (lookup->wanted.items[i].address != BD_NO_ADDRESS)
      replace_frame (self, &described, &lookup->found, &lookup->wanted.items[i]);

  bd_id_map_clear (&described.rows);
  bd_column_clear (&described.frames);
}

static BdFrameIndex
get_named_frame (const Renaming *self, BdFrameIndex recorded)
{
  return self->runs[recorded].n_frames == 1 ? self->frames.items[self->runs[recorded].first]
                                            : recorded;
}

/* This comes after the libraries, since a JIT map may name minified functions. */
static void
apply_source_maps (Renaming *self, BdSymbolSearch *search)
{
  const BdHeapGraph *heap = self->report->recorded_heap;
  guint32 n_recorded = self->report->n_recorded_frames;
  g_auto (BdIndexColumn) frames = { 0 };

  for (BdFrameIndex i = 0; i < n_recorded && !bd_allocator_failed (self->allocator); i++)
    bd_column_append (self->allocator, &frames, get_named_frame (self, i));
  if (heap != NULL)
    bd_heap_mapper_add_functions (heap, self->builder, &frames);
  if (bd_allocator_failed (self->allocator))
    return;

  bd_script_mapper_run (self->builder, search, self->report, frames.items, frames.len);
  if (heap != NULL)
    bd_heap_mapper_apply (heap, self->builder, frames.items, n_recorded);

  for (BdFrameIndex i = 0; i < n_recorded && !bd_allocator_failed (self->allocator); i++)
    if (frames.items[i] != get_named_frame (self, i))
      {
        self->runs[i] = (BdFoundRun){ self->frames.len, 1 };
        bd_column_append (self->allocator, &self->frames, frames.items[i]);
      }
}

/* Keeps the origins of an earlier pass, whose frames are all still in the table. */
static void
record_origins (Renaming *self)
{
  const BdSymbolReport *earlier = self->profile->symbol_report;
  BdSymbolReport *report = self->report;
  guint32 n_origins = bd_builder_get_n_frames (self->builder);

  report->origins = bd_allocator_new0 (self->allocator, BdFrameIndex, n_origins);
  if (report->origins == NULL)
    return;

  report->n_origins = n_origins;
  for (BdFrameIndex i = 0; i < n_origins; i++)
    report->origins[i] = i < self->profile->n_frames ? bd_symbol_report_get_origin (earlier, i) : i;

  for (BdFrameIndex i = 0; i < report->n_recorded_frames; i++)
    for (guint32 depth = 0; depth < self->runs[i].n_frames; depth++)
      {
        BdFrameIndex frame = self->frames.items[self->runs[i].first + depth];

        if (frame >= report->n_recorded_frames)
          report->origins[frame] = depth == 0 ? i : BD_NONE;
      }
}

/* Named frames keep their addresses, so stacks that were distinct stay so, and need no interning.
 */
static BdStackIndex
add_stack (Renaming *self, BdStackIndex parent, BdFrameIndex frame)
{
  BdFrameIndex recorded = bd_symbol_report_get_origin (self->report, frame);

  if (recorded == BD_NONE)
    return parent;
  if (recorded >= self->report->n_recorded_frames || self->runs[recorded].n_frames == 0)
    return bd_stack_rewrite_append (self->builder, parent, recorded);

  BdFoundRun run = self->runs[recorded];

  for (guint32 i = 0; i < run.n_frames; i++)
    parent = bd_stack_rewrite_append (self->builder, parent, self->frames.items[run.first + i]);

  return parent;
}

static BdProfile *
rewrite_stacks (Renaming *self, GError **error)
{
  const BdProfile *profile = self->profile;
  g_autofree BdStackIndex *stack_map =
      bd_allocator_new0 (self->allocator, BdStackIndex, profile->n_stacks);

  if (!bd_allocator_failed (self->allocator))
    record_origins (self);
  if (!bd_allocator_check (self->allocator, error))
    return NULL;

  for (BdStackIndex stack = 0; stack < profile->n_stacks; stack++)
    {
      BdStackIndex parent = profile->stack_parents[stack];

      stack_map[stack] = add_stack (self, parent != BD_NONE ? stack_map[parent] : BD_NONE,
                                    profile->stack_frames[stack]);
    }

  return bd_stack_rewrite_finish (self->builder, stack_map, error);
}

BdProfile *
bd_rename_frames (const BdProfile *profile,
                  const BdLibraryLookup *lookups,
                  BdSymbolSearch *search,
                  BdSymbolReport *report,
                  GError **error)
{
  g_autoptr (BdBuilder) builder = bd_stack_rewrite_begin (profile);
  Renaming self = { profile, report, builder, bd_builder_get_allocator (builder) };

  self.runs = bd_allocator_new0 (self.allocator, BdFoundRun, report->n_recorded_frames);
  for (BdLibraryIndex library = 0; library < profile->n_libraries; library++)
    add_library (&self, &lookups[library]);
  apply_source_maps (&self, search);

  /* Rewriting the rows takes far longer than all of the above. */
  gboolean is_changed = self.frames.len > 0 || profile->symbol_report != NULL ||
                        report->recorded_scripts->rows.len > 0 ||
                        bd_allocator_failed (self.allocator);
  BdProfile *renamed = is_changed ? rewrite_stacks (&self, error) : bd_profile_ref (profile);

  g_free (self.runs);
  bd_column_clear (&self.frames);
  return renamed;
}
