#include "paint/lanes/bd-time-mark.h"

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
bd_gc_add_marks (const BdGc *collection, const BdGcList *collections, GArray *marks)
{
  BdTimeMark mark = {
    .range = { collection->range.start_ns, collection->range.start_ns },
    .track = collection->track,
    .kind = collection->kind == BD_GC_MAJOR ? BD_TIME_MARK_MAJOR : BD_TIME_MARK_MINOR,
  };

  /* Without its slices, only the start of a cycle is known to be a pause. */
  if (collection->n_slices == 0)
    g_array_append_val (marks, mark);

  for (guint32 i = 0; i < collection->n_slices; i++)
    {
      mark.range = collections->slices[collection->first_slice + i];
      g_array_append_val (marks, mark);
    }
}

void
bd_gc_marks_add_all (const BdProfile *profile, GArray *marks, GCancellable *cancellable)
{
  const BdGcList *collections = bd_gc_list_get (profile, NULL);

  for (guint32 row = 0; collections != NULL && row < collections->n_rows; row++)
    bd_gc_add_marks (&collections->rows[row], collections, marks);
}

guint32
bd_gc_marks_find (const BdGcList *collections, BdTrackIndex track, gint64 start_ns)
{
  g_autoptr (GArray) marks = g_array_new (FALSE, FALSE, sizeof (BdTimeMark));

  for (guint32 row = 0; row < collections->n_rows; row++)
    {
      g_array_set_size (marks, 0);
      if (collections->rows[row].track == track)
        bd_gc_add_marks (&collections->rows[row], collections, marks);

      for (guint i = 0; i < marks->len; i++)
        if (g_array_index (marks, BdTimeMark, i).range.start_ns == start_ns)
          return row;
    }

  return BD_NONE;
}
