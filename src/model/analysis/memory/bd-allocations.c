#include "analysis/memory/bd-allocations.h"

#include "profile/bd-diagnostic-codes.h"

/* The rate that the metric's note states. No file has it, since it is fixed in the engine. */
#define OBJECTS_PER_SAMPLE 100

/* The ids of a pair are "X-bytes" and "X-count", apart from these, which saved profiles hold. */
static const struct
{
  const char *bytes;
  const char *count;
} odd_pairs[] = {
  { BD_METRIC_RETAINED_BYTES, "inuse_objects" },
};

static BdMetricIndex
find_count (const BdProfile *profile, BdMetricIndex bytes)
{
  const char *id = bd_profile_get_string (profile, profile->metrics[bytes].id);

  if (!g_str_has_suffix (id, "-bytes"))
    return BD_NONE;

  g_autofree char *stem = g_strndup (id, strlen (id) - strlen ("-bytes"));
  g_autofree char *count_id = g_strconcat (stem, "-count", NULL);
  BdMetricIndex count = bd_profile_find_metric (profile, count_id);

  for (gsize i = 0; count == BD_NONE && i < G_N_ELEMENTS (odd_pairs); i++)
    if (g_str_equal (id, odd_pairs[i].bytes))
      count = bd_profile_find_metric (profile, odd_pairs[i].count);

  return count;
}

BdMetricPair
bd_metric_pair_for_set (const BdProfile *profile, BdAllocationSet set)
{
  static const char *const ids[BD_N_ALLOCATION_SETS] = {
    [BD_ALLOCATIONS_ALL] = BD_METRIC_ALLOC_BYTES,
    [BD_ALLOCATIONS_HELD_AT_END] = BD_METRIC_RETAINED_BYTES,
    [BD_ALLOCATIONS_HELD_AT_PEAK] = BD_METRIC_PEAK_BYTES,
    [BD_ALLOCATIONS_TEMPORARY] = BD_METRIC_TEMPORARY_BYTES,
  };
  BdMetricIndex bytes = bd_profile_find_metric (profile, ids[set]);

  return (BdMetricPair){ bytes, bytes != BD_NONE ? find_count (profile, bytes) : BD_NONE };
}

BdMetricPair
bd_metric_pair_for_metric (const BdProfile *profile, BdMetricIndex metric)
{
  if (profile->metrics[metric].unit == BD_UNIT_BYTES)
    return (BdMetricPair){ metric, find_count (profile, metric) };

  for (BdMetricIndex bytes = 0; bytes < profile->n_metrics; bytes++)
    if (profile->metrics[bytes].unit == BD_UNIT_BYTES && find_count (profile, bytes) == metric)
      return (BdMetricPair){ bytes, metric };

  return (BdMetricPair){ BD_NONE, BD_NONE };
}

BdMetricIndex
bd_allocations_find_metric (const BdProfile *profile)
{
  for (BdAllocationSet set = 0; set < BD_N_ALLOCATION_SETS; set++)
    if (bd_metric_pair_for_set (profile, set).bytes != BD_NONE)
      return bd_metric_pair_for_set (profile, set).bytes;

  return BD_NONE;
}

double
bd_allocations_get_sampling_factor (const BdProfile *profile, BdMetricIndex metric)
{
  const BdDiagnostic *note = metric != BD_NONE ? bd_profile_get_note (profile, metric) : NULL;

  return note != NULL && bd_diagnostic_is (note, BD_NOTE_FIREFOX_JS_ALLOCATIONS)
             ? OBJECTS_PER_SAMPLE
             : 0;
}

BdAllocationTree *
bd_allocation_tree_new (const BdProfile *profile,
                        const BdQuery *query,
                        BdMetricPair pair,
                        GCancellable *cancellable,
                        GError **error)
{
  g_return_val_if_fail (pair.bytes != BD_NONE, NULL);

  g_autoptr (BdAllocationTree) self = g_new0 (BdAllocationTree, 1);
  g_autoptr (BdQuery) measured = bd_query_copy (query);

  measured->metric = pair.bytes;
  self->bytes = bd_breakdown_new (profile, measured, cancellable, error);
  if (self->bytes == NULL)
    return NULL;

  if (pair.count != BD_NONE)
    {
      measured->metric = pair.count;
      self->counts =
          bd_breakdown_new_for_paths (profile, self->bytes->paths, measured, cancellable, error);
      if (self->counts == NULL)
        return NULL;
    }

  self->tree = bd_call_tree_new (self->bytes, self->counts, query->inverted, error);
  return self->tree != NULL ? g_steal_pointer (&self) : NULL;
}

void
bd_allocation_tree_free (BdAllocationTree *self)
{
  g_clear_pointer (&self->tree, bd_call_tree_unref);
  g_clear_pointer (&self->counts, bd_breakdown_unref);
  g_clear_pointer (&self->bytes, bd_breakdown_unref);
  g_free (self);
}
