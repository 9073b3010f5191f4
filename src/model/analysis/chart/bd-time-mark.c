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

/* Without its slices, only the start of a cycle is known to be a pause. */
static BdRange
get_pause (const BdGc *gc, const BdGcList *gcs, guint32 slice)
{
  return gc->n_slices > 0 ? gcs->slices[gc->first_slice + slice]
                          : (BdRange){ gc->range.start_ns, gc->range.start_ns };
}

void
bd_gc_add_marks (const BdGc *gc, const BdGcList *gcs, GArray *marks)
{
  BdTimeMarkKind kind = gc->kind == BD_GC_MAJOR ? BD_TIME_MARK_MAJOR : BD_TIME_MARK_MINOR;

  for (guint32 i = 0; i < MAX (gc->n_slices, 1); i++)
    g_array_append_vals (marks, &(BdTimeMark){ get_pause (gc, gcs, i), gc->track, kind }, 1);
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
  for (guint32 row = 0; row < gcs->n_rows; row++)
    for (guint32 i = 0; gcs->rows[row].track == track && i < MAX (gcs->rows[row].n_slices, 1); i++)
      if (get_pause (&gcs->rows[row], gcs, i).start_ns == start_ns)
        return row;

  return BD_NONE;
}
