#include "symbols/bd-symbolicate.h"

#include "base/bd-parallel.h"
#include "profile/bd-stack-rewrite.h"
#include "symbols/bd-renaming.h"
#include "symbols/elf/bd-debuginfod.h"
#include "symbols/source-map/bd-script-mapper.h"

typedef struct
{
  const BdProfile *profile;
  BdSymbolSearch *search;
  GCancellable *cancellable;
  BdAllocator allocator;
  BdSymbolReport *report;
  BdLibraryLookup *lookups; /* for each library */
} Step;

static void
step_clear (Step *self)
{
  for (guint32 i = 0; self->lookups != NULL && i < self->profile->n_libraries; i++)
    bd_library_lookup_clear (&self->lookups[i]);

  g_free (self->lookups);
  bd_allocator_clear (&self->allocator);
  g_clear_pointer (&self->report, bd_symbol_report_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Step, step_clear)

/* Returns the number of libraries that have frames to name. */
static guint32
collect_wanted (Step *self)
{
  const BdProfile *profile = self->profile;
  guint32 n_libraries = 0;

  self->lookups = bd_allocator_new0 (&self->allocator, BdLibraryLookup, profile->n_libraries);
  for (BdFrameIndex i = 0; self->lookups != NULL && i < self->report->n_recorded_frames; i++)
    {
      const BdFrame *frame = &profile->frames[i];
      const BdFunction *function = &profile->functions[frame->function];
      BdLibraryLookup *lookup = &self->lookups[function->library];

      if ((function->flags & BD_FUNCTION_UNRESOLVED) == 0 ||
          !bd_library_lookup_accepts (profile, function->library, frame->address_kind))
        continue;

      n_libraries += lookup->wanted.len == 0;
      bd_column_append (&self->allocator, &lookup->wanted, (BdWantedFrame){ frame->address, i });
    }

  return n_libraries;
}

static void
look_up_library (BdLibraryIndex library, BdAllocator *allocator, gpointer data)
{
  Step *self = data;

  if (self->lookups[library].wanted.len > 0 && !g_cancellable_is_cancelled (self->cancellable))
    g_array_index (self->report->outcomes, BdSymbolOutcome, library) =
        bd_library_lookup_run (&self->lookups[library], self->profile, library, self->search,
                               allocator, self->cancellable);
}

static gboolean
has_new_names (const Step *self)
{
  for (guint32 i = 0; i < self->profile->n_libraries; i++)
    if (self->lookups[i].found.frames.len > 0)
      return TRUE;

  return FALSE;
}

BdProfile *
bd_symbolicate (const BdProfile *profile,
                BdSymbolSearch *search,
                GCancellable *cancellable,
                GError **error)
{
  g_auto (Step) self = { profile, search, cancellable,
                         .report = bd_symbol_report_new (profile, error) };

  if (self.report == NULL)
    return NULL;

  gboolean has_scripts = profile->symbol_report != NULL || self.report->recorded_heap != NULL ||
                         bd_script_mapper_is_needed (profile, self.report, search);
  guint32 n_wanted = collect_wanted (&self);

  if (!bd_allocator_check (&self.allocator, error))
    return NULL;
  if (n_wanted == 0 && !has_scripts)
    return bd_profile_ref (profile);

  bd_parallel_for (profile->n_libraries, CLAMP (n_wanted, 1, bd_parallel_get_n_threads ()),
                   &self.allocator, look_up_library, &self);
  if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
      !bd_allocator_check (&self.allocator, error))
    return NULL;

  g_autoptr (BdProfile) renamed =
      has_new_names (&self) || has_scripts
          ? bd_rename_frames (profile, self.lookups, search, self.report, error)
          : bd_profile_ref (profile);

  if (renamed == NULL)
    return NULL;

  bd_symbol_report_find_minified (self.report, renamed);

  g_autoptr (GPtrArray) warnings = bd_symbol_report_list_warnings (self.report, renamed);
  gboolean may_download = (search->flags & BD_SYMBOL_SEARCH_DEBUGINFOD) != 0;
  const char *obstacle = may_download ? bd_debuginfod_get_obstacle () : NULL;

  if (obstacle != NULL)
    g_ptr_array_add (warnings, bd_diagnostic_new_plain (obstacle));

  return bd_stack_rewrite_annotate (renamed, bd_diagnostics_get (warnings),
                                    g_steal_pointer (&self.report),
                                    (GDestroyNotify) bd_symbol_report_free, error);
}

/* Returns, for each recorded frame, the function that its stacks have in @profile. */
static BdFunctionIndex *
list_functions_by_origin (const BdProfile *profile, BdAllocator *allocator)
{
  const BdSymbolReport *report = profile->symbol_report;
  BdFunctionIndex *functions = bd_allocator_new0 (allocator, BdFunctionIndex, profile->n_frames);

  for (BdFrameIndex i = 0; functions != NULL && i < profile->n_frames; i++)
    functions[i] = profile->frames[i].function;

  for (BdStackIndex stack = 0; functions != NULL && stack < profile->n_stacks; stack++)
    {
      BdFrameIndex origin = bd_symbol_report_get_origin (report, profile->stack_frames[stack]);

      if (origin != BD_NONE)
        functions[origin] = bd_profile_get_stack_function (profile, stack);
    }

  return functions;
}

BdFunctionIndex *
bd_symbolicate_map_functions (const BdProfile *before, const BdProfile *after, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  const BdSymbolReport *report = before->symbol_report;
  g_autofree BdFunctionIndex *successors = list_functions_by_origin (after, &allocator);
  g_autofree guint8 *is_settled = bd_allocator_new0 (&allocator, guint8, after->n_functions);
  g_autofree BdFunctionIndex *map =
      bd_allocator_new0 (&allocator, BdFunctionIndex, before->n_functions);

  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (BdFunctionIndex i = 0; i < before->n_functions; i++)
    map[i] = i;
  for (BdStackIndex stack = 0; stack < after->n_stacks; stack++)
    is_settled[bd_profile_get_stack_function (after, stack)] = TRUE;

  /* Where one function became several, its outermost call decides. */
  for (BdStackIndex stack = 0; stack < before->n_stacks; stack++)
    {
      BdFunctionIndex function = bd_profile_get_stack_function (before, stack);
      BdFrameIndex origin = bd_symbol_report_get_origin (report, before->stack_frames[stack]);

      if (!is_settled[function] && origin != BD_NONE)
        map[function] = successors[origin];
      is_settled[function] = TRUE;
    }

  return g_steal_pointer (&map);
}
