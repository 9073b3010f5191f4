#include "profile/bd-stack-rewrite.h"

#include "profile/bd-builder-private.h"

static BdBuilder *
share_tables (const BdProfile *base)
{
  BdBuilder *builder = bd_builder_new ();
  BdProfile *profile = builder->profile;
  BdProfileStorage *storage = profile->storage;

  bd_interner_clear (&profile->strings);
  *profile = *base;
  profile->storage = storage;
  storage->has_base_strings = TRUE;
  storage->base = bd_profile_ref (base);

  return builder;
}

BdBuilder *
bd_stack_rewrite_begin (const BdProfile *base)
{
  BdBuilder *builder = share_tables (base);

  builder->profile->storage->has_base_strings = FALSE;
  builder->profile->strings = (BdInterner){ 0 };
  bd_interner_copy (&builder->profile->strings, &builder->allocator, &base->strings);

  /* The rows of each table are distinct, so they get the indexes that they had. */
  for (guint32 i = 0; i < base->n_categories; i++)
    bd_builder_add_category (builder, base->categories[i].name, base->categories[i].role);
  for (guint32 i = 0; i < base->n_libraries; i++)
    bd_builder_add_library (builder, &base->libraries[i]);
  for (guint32 i = 0; i < base->n_functions; i++)
    bd_builder_add_function (builder, &base->functions[i]);
  for (guint32 i = 0; i < base->n_frames; i++)
    bd_builder_add_frame (builder, &base->frames[i]);
  bd_diagnostics_add_all (builder->profile->storage->warnings, base->warnings);

  return builder;
}

BdStackIndex
bd_stack_rewrite_append (BdBuilder *builder, BdStackIndex parent, BdFrameIndex frame)
{
  BdPrefixTree *stacks = &builder->stacks;

  if (!bd_column_reserve (&builder->allocator, &stacks->parents, 1) ||
      !bd_column_reserve (&builder->allocator, &stacks->keys, 1))
    return BD_NONE;

  stacks->parents.items[stacks->parents.len++] = parent;
  stacks->keys.items[stacks->keys.len] = frame;
  return stacks->keys.len++;
}

static gpointer
copy_rows (BdBuilder *builder, gconstpointer rows, guint32 n_rows, gsize row_size)
{
  return bd_profile_keep (builder->profile,
                          bd_allocator_dup (&builder->allocator, rows, n_rows, row_size));
}

void
bd_stack_rewrite_set_in_place (BdProfile *profile, gboolean is_in_place)
{
  /* Columns that it shares with a base of its own are not its to give. */
  profile->storage->is_in_place = is_in_place && profile->storage->base == NULL;
}

/* Returns rows of the base, or a copy of them, whose stacks may be rewritten. */
static gpointer
claim_rows (BdBuilder *builder, gconstpointer rows, guint32 n_rows, gsize row_size)
{
  if (builder->profile->storage->base->storage->is_in_place)
    return bd_unconst (rows);

  return copy_rows (builder, rows, n_rows, row_size);
}

static inline BdStackIndex
map_stack (const BdStackIndex *stack_map, BdStackIndex stack)
{
  return stack != BD_NONE ? stack_map[stack] : BD_NONE;
}

static const BdSeries *
map_series (BdBuilder *builder, const BdTrack *track, const BdStackIndex *stack_map)
{
  BdSeries *series = copy_rows (builder, track->series, track->n_series, sizeof *series);

  for (guint32 i = 0; series != NULL && i < track->n_series; i++)
    {
      /* Series of the same rows are neighbours, and go on sharing their column. */
      if (i > 0 && track->series[i].stacks == track->series[i - 1].stacks)
        {
          series[i].stacks = series[i - 1].stacks;
          continue;
        }

      BdStackIndex *stacks =
          claim_rows (builder, series[i].stacks, series[i].n_rows, sizeof *stacks);

      for (guint32 row = 0; stacks != NULL && row < series[i].n_rows; row++)
        stacks[row] = map_stack (stack_map, stacks[row]);
      series[i].stacks = stacks;
    }

  return series;
}

static void
map_track (BdBuilder *builder, BdTrack *track, const BdStackIndex *stack_map)
{
  BdSpan *spans = claim_rows (builder, track->spans, track->n_spans, sizeof *spans);
  BdMarker *markers = claim_rows (builder, track->markers, track->n_markers, sizeof *markers);

  for (guint32 i = 0; spans != NULL && i < track->n_spans; i++)
    spans[i].stack = map_stack (stack_map, spans[i].stack);
  for (guint32 i = 0; markers != NULL && i < track->n_markers; i++)
    markers[i].stack = map_stack (stack_map, markers[i].stack);

  track->series = map_series (builder, track, stack_map);
  track->spans = spans;
  track->markers = markers;
}

BdProfile *
bd_stack_rewrite_finish (BdBuilder *builder, const BdStackIndex *stack_map, GError **error)
{
  BdProfile *profile = builder->profile;
  BdTrack *tracks = copy_rows (builder, profile->tracks, profile->n_tracks, sizeof *tracks);

  if (!bd_allocator_check (&builder->allocator, error))
    return NULL;

  for (BdTrackIndex i = 0; i < profile->n_tracks; i++)
    map_track (builder, &tracks[i], stack_map);
  profile->tracks = tracks;
  profile->storage->stack_map =
      copy_rows (builder, stack_map, profile->storage->base->n_stacks, sizeof *stack_map);

  bd_builder_finish_stacks (builder);
  return bd_builder_release (builder, error);
}

BdProfile *
bd_stack_rewrite_annotate (const BdProfile *base,
                           const BdDiagnostic *const *warnings,
                           BdSymbolReport *report,
                           GDestroyNotify free_report,
                           GError **error)
{
  g_autoptr (BdBuilder) builder = share_tables (base);

  for (; *warnings != NULL; warnings++)
    bd_builder_take_warning (builder, bd_diagnostic_copy (*warnings));
  builder->profile->symbol_report = report;
  builder->profile->storage->free_symbol_report = free_report;

  return bd_builder_release (builder, error);
}

BdProfile *
bd_stack_rewrite_replace_side_tables (const BdProfile *base,
                                      BdSideTables *tables,
                                      const BdDiagnostic *const *warnings,
                                      GError **error)
{
  g_autoptr (BdBuilder) builder = share_tables (base);

  for (; *warnings != NULL; warnings++)
    bd_builder_take_warning (builder, bd_diagnostic_copy (*warnings));
  bd_builder_take_side_tables (builder, tables);

  return bd_builder_release (builder, error);
}
