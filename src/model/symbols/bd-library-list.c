#include "config.h"

#include "symbols/bd-library-list.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/bd-tokens.h"
#include "symbols/bd-library-lookup.h"

/* Gives a row to each library, and after those to each script. */
static void
add_rows (BdLibraryList *self, const BdSymbolReport *report, BdAllocator *allocator)
{
  const BdProfile *profile = self->profile;

  for (BdLibraryIndex i = 0; i < profile->n_libraries; i++)
    {
      BdLibraryId id = bd_library_id_from_profile (profile, i);
      BdLibraryRow row = { *id.name != '\0' ? id.name : _ ("(no name)"), id.path,
                           bd_library_id_get_recorded (&id) };

      if (report != NULL && i < report->n_libraries)
        row.outcome = g_array_index (report->outcomes, BdSymbolOutcome, i);
      bd_column_append (allocator, &self->rows, row);
    }

  for (guint i = report != NULL ? report->n_libraries : 0;
       report != NULL && i < report->outcomes->len; i++)
    {
      BdSymbolOutcome outcome = g_array_index (report->outcomes, BdSymbolOutcome, i);
      BdSlice url = bd_interner_get (&profile->strings, outcome.name);

      bd_column_append (
          allocator, &self->rows,
          (BdLibraryRow){ bd_tokens_get_base_name (url).data, url.data, "", outcome });
    }
}

/* Returns the row of each frame. A frame from a JIT map has no library, but its origin has. */
static guint32 *
assign_frames (const BdProfile *profile, const BdSymbolReport *report, BdAllocator *allocator)
{
  guint32 *rows = bd_allocator_new0 (allocator, guint32, profile->n_frames);

  for (BdFrameIndex i = 0; rows != NULL && i < profile->n_frames; i++)
    {
      BdFrameIndex origin = bd_symbol_report_get_origin (report, i);
      BdFunctionIndex recorded = profile->frames[origin != BD_NONE ? origin : i].function;
      guint32 script = report != NULL ? bd_id_map_get (&report->function_outcomes, 0,
                                                       profile->frames[i].function)
                                      : BD_NONE;

      rows[i] = script != BD_NONE ? profile->n_libraries + (script - report->n_libraries)
                                  : profile->functions[recorded].library;
    }

  return rows;
}

static gboolean
is_unnamed (const BdProfile *profile, BdFrameIndex frame)
{
  return (profile->functions[profile->frames[frame].function].flags & BD_FUNCTION_UNRESOLVED) != 0;
}

static void
add_weights (BdLibraryList *self, const BdSeries *series, const guint32 *frame_rows)
{
  for (guint32 i = 0; series != NULL && i < series->n_rows; i++)
    if (series->stacks[i] != BD_NONE)
      {
        BdFrameIndex frame = self->profile->stack_frames[series->stacks[i]];
        BdLibraryRow *row = &self->rows.items[frame_rows[frame]];

        row->self += bd_series_get_weight (series, i);
        row->unnamed += is_unnamed (self->profile, frame) ? bd_series_get_weight (series, i) : 0;
      }
}

/* What the frames of a library are like. A higher value overrides a lower. */
typedef enum
{
  USE_NONE,
  USE_UNNAMED,
  USE_NAMED,
  USE_ADDRESSES,
} Use;

static Use
classify (const BdProfile *profile, BdFrameIndex index)
{
  const BdFrame *frame = &profile->frames[index];

  if (!is_unnamed (profile, index))
    return USE_NAMED;

  return bd_library_lookup_accepts (profile, profile->functions[frame->function].library,
                                    frame->address_kind)
             ? USE_ADDRESSES
             : USE_UNNAMED;
}

/* Drops the rows without frames, and gives a status to those that symbolication passed by. */
static void
keep_used_rows (BdLibraryList *self, const guint32 *frame_rows, BdAllocator *allocator)
{
  const BdProfile *profile = self->profile;
  g_autofree Use *uses = bd_allocator_new0 (allocator, Use, self->rows.len);
  guint32 n_kept = 0;

  for (BdFrameIndex i = 0; uses != NULL && i < profile->n_frames; i++)
    uses[frame_rows[i]] = MAX (uses[frame_rows[i]], classify (profile, i));

  for (guint32 i = 1; uses != NULL && i < self->rows.len; i++)
    {
      BdLibraryRow row = self->rows.items[i];

      if (row.outcome.status == BD_SYMBOLS_RECORDED && uses[i] != USE_NAMED)
        row.outcome.status =
            uses[i] == USE_ADDRESSES ? BD_SYMBOLS_NOT_SOUGHT : BD_SYMBOLS_NO_ADDRESSES;
      if (uses[i] != USE_NONE || i >= profile->n_libraries)
        self->rows.items[n_kept++] = row;
    }

  self->rows.len = n_kept;
}

static int
compare_rows (gconstpointer first, gconstpointer second)
{
  const BdLibraryRow *a = first;
  const BdLibraryRow *b = second;
  int by_name = strcmp (a->name, b->name);

  if (fabs (a->self) != fabs (b->self))
    return fabs (a->self) > fabs (b->self) ? -1 : 1;

  return by_name != 0 ? by_name : strcmp (a->path, b->path);
}

BdLibraryList *
bd_library_list_new (const BdProfile *profile, BdMetricIndex metric, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdLibraryList) self = g_new0 (BdLibraryList, 1);
  const BdSymbolReport *report = profile->symbol_report;
  g_autofree guint32 *frame_rows = assign_frames (profile, report, &allocator);

  self->profile = bd_profile_ref (profile);
  self->metric = metric;
  add_rows (self, report, &allocator);
  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    add_weights (self, bd_track_get_series (&profile->tracks[track], metric), frame_rows);

  keep_used_rows (self, frame_rows, &allocator);
  qsort (self->rows.items, self->rows.len, sizeof (BdLibraryRow), compare_rows);

  return bd_allocator_check (&allocator, error) ? g_steal_pointer (&self) : NULL;
}

void
bd_library_list_free (BdLibraryList *self)
{
  bd_profile_unref (self->profile);
  bd_column_clear (&self->rows);
  g_free (self);
}
