#include "config.h"

#include "analysis/memory/bd-class-table.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/query/bd-row-filter.h"
#include "base/bd-id-map.h"

/* The rows in the order in which they are met. */
typedef struct
{
  const BdProfile *profile;
  BdCallPathTable *paths;
  BdRowFilter *filter;
  BdAllocator allocator;
  BdIdMap positions; /* of a class and a function */
  BD_COLUMN (BdClassRow) rows;
} Tally;

static void
tally_clear (Tally *self)
{
  g_clear_pointer (&self->paths, bd_call_path_table_unref);
  g_clear_pointer (&self->filter, bd_row_filter_free);
  bd_allocator_clear (&self->allocator);
  bd_id_map_clear (&self->positions);
  bd_column_clear (&self->rows);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tally, tally_clear)

gboolean
bd_class_table_is_available (const BdProfile *profile, BdMetricIndex metric)
{
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      const BdSeries *series = bd_track_get_series (&profile->tracks[track], metric);

      if (series != NULL && series->classes != NULL)
        return TRUE;
    }

  return FALSE;
}

/* Returns NULL when memory has run out. */
static BdClassRow *
ensure_row (Tally *self, BdStringId name, BdFunctionIndex function, BdCategoryIndex category)
{
  guint32 position = bd_id_map_get (&self->positions, name, function);

  if (position == BD_NONE)
    {
      position = self->rows.len;
      bd_column_append (&self->allocator, &self->rows,
                        (BdClassRow){ name, function, category, .parent = BD_NONE });
      bd_id_map_set (&self->positions, &self->allocator, name, function, position);
    }

  return bd_allocator_failed (&self->allocator) ? NULL : &self->rows.items[position];
}

static void
add_series (Tally *self, BdTrackIndex track, BdMetricIndex metric, BdRange range, gboolean is_count)
{
  const BdSeries *series = bd_track_get_series (&self->profile->tracks[track], metric);

  if (series == NULL)
    return;

  BdSeriesCursor cursor = bd_row_filter_walk (self->filter, track, metric, range);

  while (bd_series_cursor_next (&cursor))
    {
      if (cursor.weight == 0)
        continue;

      BdCallPathIndex path = self->paths->stack_paths[cursor.stack];
      BdClassRow *row = ensure_row (self, series->classes != NULL ? series->classes[cursor.row] : 0,
                                    bd_call_path_table_get_function (self->paths, path),
                                    self->paths->categories.items[path]);

      if (row == NULL)
        return;

      *(is_count ? &row->count : &row->bytes) += cursor.weight;
    }
}

static void
add_classes (Tally *self)
{
  for (guint32 i = 0, n_functions = self->rows.len; i < n_functions; i++)
    {
      BdClassRow function = self->rows.items[i];
      BdClassRow *row = ensure_row (self, function.name, BD_NONE, 0);

      if (row == NULL)
        return;

      row->bytes += function.bytes;
      row->count += function.count;
      row->magnitude += fabs (function.bytes);
      row->n_children++;
      self->rows.items[i].magnitude = fabs (function.bytes);
    }
}

static int
compare_rows (gconstpointer first, gconstpointer second, gpointer profile)
{
  const BdClassRow *a = first;
  const BdClassRow *b = second;

  if ((a->function == BD_NONE) != (b->function == BD_NONE))
    return a->function == BD_NONE ? -1 : 1;
  if (a->parent != b->parent)
    return a->parent < b->parent ? -1 : 1;
  if (fabs (a->bytes) != fabs (b->bytes))
    return fabs (a->bytes) > fabs (b->bytes) ? -1 : 1;
  if (a->function != BD_NONE)
    return bd_profile_compare_functions (profile, a->function, b->function);

  return strcmp (bd_profile_get_string (profile, a->name),
                 bd_profile_get_string (profile, b->name));
}

/* The classes are ranked first, since their places order the functions. */
static void
arrange (BdClassTable *self, Tally *tally)
{
  gpointer profile = bd_unconst (tally->profile);
  BdClassRow *rows = self->rows;
  guint32 next_child = self->n_classes;

  g_qsort_with_data (rows, (int) self->n_rows, sizeof *rows, compare_rows, profile);
  for (guint32 i = 0; i < self->n_classes; i++)
    {
      bd_id_map_set (&tally->positions, &tally->allocator, rows[i].name, BD_NONE, i);
      rows[i].first_child = next_child;
      next_child += rows[i].n_children;
    }

  for (guint32 i = self->n_classes; i < self->n_rows; i++)
    rows[i].parent = bd_id_map_get (&tally->positions, rows[i].name, BD_NONE);
  g_qsort_with_data (rows, (int) self->n_rows, sizeof *rows, compare_rows, profile);
}

BdClassTable *
bd_class_table_new (const BdProfile *profile,
                    const BdQuery *query,
                    BdMetricPair pair,
                    GCancellable *cancellable,
                    GError **error)
{
  g_auto (Tally) tally = { profile, bd_call_path_table_new (profile, query, error) };

  if (tally.paths == NULL)
    return NULL;

  tally.filter = bd_row_filter_new (profile, query, error);
  if (tally.filter == NULL)
    return NULL;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      if (!bd_query_has_track (query, track))
        continue;

      add_series (&tally, track, pair.bytes, query->range, FALSE);
      add_series (&tally, track, pair.count, query->range, TRUE);
    }

  g_autoptr (BdClassTable) self = g_new0 (BdClassTable, 1);
  guint32 n_functions = tally.rows.len;

  add_classes (&tally);
  if (!bd_allocator_check (&tally.allocator, error))
    return NULL;

  self->n_rows = tally.rows.len;
  self->n_classes = tally.rows.len - n_functions;
  self->rows = g_steal_pointer (&tally.rows.items);
  arrange (self, &tally);

  return bd_allocator_check (&tally.allocator, error) ? g_steal_pointer (&self) : NULL;
}

void
bd_class_table_free (BdClassTable *self)
{
  g_free (self->rows);
  g_free (self);
}

const char *
bd_class_row_get_name (const BdClassRow *self, const BdProfile *profile)
{
  return self->name != 0 ? bd_profile_get_string (profile, self->name) : _ ("(no class)");
}
