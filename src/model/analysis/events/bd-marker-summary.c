#include "analysis/events/bd-marker-summary.h"

#include "base/bd-key-sort.h"

typedef BD_COLUMN (BdKeyed) Durations; /* the values are groups */

static void
add_duration (BdMarkerGroup *group, BdMarkerRef ref, gint64 duration_ns)
{
  group->n_timed++;
  group->total_ns += (double) duration_ns;
  if (duration_ns > group->max_ns)
    {
      group->max_ns = duration_ns;
      group->longest = ref;
    }
}

static Durations
count_rows (BdMarkerSummary *self, const BdMarkerList *list, BdAllocator *allocator)
{
  guint32 n_strings = bd_interner_get_size (&list->profile->strings);
  g_autofree guint32 *places = bd_allocator_new0 (allocator, guint32, 2 * (gsize) n_strings);
  Durations durations = { 0 };

  for (guint32 row = 0; row < list->n_rows && !bd_allocator_failed (allocator); row++)
    {
      BdMarkerRef ref = list->rows[row];
      BdMarker marker = bd_marker_ref_get (ref, list->profile);

      /* A page may well call a measure "Layout", or after one of its marks. */
      guint32 *place =
          &places[marker.name + (marker.flags & BD_MARKER_MEASURE ? (gsize) n_strings : 0)];

      if (*place == 0)
        {
          if (!bd_column_reserve (allocator, &self->groups, 1))
            break;
          self->groups.items[self->groups.len++] =
              (BdMarkerGroup){ marker.name, marker.category, .longest = ref };
          *place = self->groups.len;
        }

      guint32 group = *place - 1;

      self->groups.items[group].count++;
      if (bd_marker_has_duration (&marker))
        {
          add_duration (&self->groups.items[group], ref, marker.end_ns - marker.start_ns);
          bd_column_append (allocator, &durations,
                            (BdKeyed){ marker.end_ns - marker.start_ns, group });
        }
    }

  return durations;
}

/* In one order of all durations, each group meets its own from the shortest up. */
static void
pick_ranks (BdMarkerSummary *self, Durations *durations, BdAllocator *allocator)
{
  g_autofree guint32 *n_met = bd_allocator_new0 (allocator, guint32, self->groups.len);

  bd_key_sort (allocator, durations->items, durations->len);
  for (guint32 i = 0; n_met != NULL && i < durations->len; i++)
    {
      BdKeyed duration = durations->items[i];
      BdMarkerGroup *group = &self->groups.items[duration.value];
      guint32 rank = n_met[duration.value]++;

      if (rank == (group->n_timed - 1) / 2)
        group->median_ns = duration.key;
      if (rank == group->n_timed / 2)
        group->median_ns += (duration.key - group->median_ns) / 2;
      if (rank + 1 == group->n_timed - group->n_timed / 100)
        group->p99_ns = duration.key;
    }
}

static int
compare_groups (const void *first, const void *second, gpointer data)
{
  const BdMarkerGroup *a = first;
  const BdMarkerGroup *b = second;

  if (a->total_ns != b->total_ns)
    return a->total_ns > b->total_ns ? -1 : 1;
  if (a->count != b->count)
    return a->count > b->count ? -1 : 1;

  return (a->name > b->name) - (a->name < b->name);
}

BdMarkerSummary *
bd_marker_summary_new (const BdMarkerList *list, GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdMarkerSummary) self = g_new0 (BdMarkerSummary, 1);
  Durations durations = count_rows (self, list, &allocator);

  pick_ranks (self, &durations, &allocator);
  bd_column_clear (&durations);
  g_qsort_with_data (self->groups.items, (int) self->groups.len, sizeof (BdMarkerGroup),
                     compare_groups, NULL);

  return bd_allocator_check (&allocator, error) ? g_steal_pointer (&self) : NULL;
}

void
bd_marker_summary_free (BdMarkerSummary *self)
{
  bd_column_clear (&self->groups);
  g_free (self);
}
