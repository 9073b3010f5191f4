#include "analysis/chart/bd-time-mark.h"

#include "analysis/events/bd-jank.h"

int
bd_time_mark_compare (const void *a, const void *b)
{
  const BdTimeMark *first = a;
  const BdTimeMark *second = b;

  if (first->track != second->track)
    return first->track < second->track ? -1 : 1;
  if (first->kind != second->kind)
    return first->kind < second->kind ? -1 : 1;

  return (first->range.start_ns > second->range.start_ns) -
         (first->range.start_ns < second->range.start_ns);
}

void
bd_gc_add_marks (const BdGc *gc, const BdGcList *gcs, GArray *marks)
{
  BdTimeMark mark = {
    .range = { gc->range.start_ns, gc->range.start_ns },
    .track = gc->track,
    .kind = gc->kind == BD_GC_MAJOR ? BD_TIME_MARK_MAJOR : BD_TIME_MARK_MINOR,
  };

  /* Without its slices, only the start of a cycle is known to be a pause. */
  if (gc->n_slices == 0)
    g_array_append_val (marks, mark);

  for (guint32 i = 0; i < gc->n_slices; i++)
    {
      mark.range = gcs->slices[gc->first_slice + i];
      g_array_append_val (marks, mark);
    }
}

static gpointer
derive (const BdProfile *profile, GError **error)
{
  const BdJanks *janks = bd_janks_get (profile, NULL);
  const BdGcList *gcs = bd_gc_list_get (profile, NULL);
  GArray *marks = g_array_new (FALSE, FALSE, sizeof (BdTimeMark));

  for (guint32 i = 0; janks != NULL && i < janks->rows.len; i++)
    {
      BdTimeMark mark = { janks->rows.items[i].range, janks->rows.items[i].track,
                          BD_TIME_MARK_WARNING };

      g_array_append_val (marks, mark);
    }

  for (guint32 row = 0; gcs != NULL && row < gcs->n_rows; row++)
    bd_gc_add_marks (&gcs->rows[row], gcs, marks);

  g_array_sort (marks, bd_time_mark_compare);
  return marks;
}

const GArray *
bd_time_marks_get (const BdProfile *profile)
{
  static const BdDerivation derivation = { derive, (GDestroyNotify) g_array_unref };

  return bd_profile_get_derived (profile, &derivation, NULL);
}

guint32
bd_gc_marks_find (const BdGcList *gcs, BdTrackIndex track, gint64 start_ns)
{
  g_autoptr (GArray) marks = g_array_new (FALSE, FALSE, sizeof (BdTimeMark));

  for (guint32 row = 0; row < gcs->n_rows; row++)
    {
      g_array_set_size (marks, 0);
      if (gcs->rows[row].track == track)
        bd_gc_add_marks (&gcs->rows[row], gcs, marks);

      for (guint i = 0; i < marks->len; i++)
        if (g_array_index (marks, BdTimeMark, i).range.start_ns == start_ns)
          return row;
    }

  return BD_NONE;
}
