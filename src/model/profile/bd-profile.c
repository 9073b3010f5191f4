#include "profile/bd-profile-private.h"

typedef struct
{
  GMutex lock; /* held while the table is derived, so that no two threads do the same work */
  gpointer table;
  GDestroyNotify free_table;
} Derived;

static void
derived_free (gpointer data)
{
  Derived *derived = data;

  g_clear_pointer (&derived->table, derived->free_table);
  g_mutex_clear (&derived->lock);
  g_free (derived);
}

BdProfile *
bd_profile_new (void)
{
  BdProfile *self = g_new0 (BdProfile, 1);
  BdProfileStorage *storage = g_new0 (BdProfileStorage, 1);

  g_atomic_ref_count_init (&storage->ref_count);
  storage->blocks = g_ptr_array_new_with_free_func (g_free);
  storage->warnings = bd_diagnostics_new ();
  storage->side_slots =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) bd_side_slot_free);
  storage->derived = g_hash_table_new_full (NULL, NULL, NULL, derived_free);
  g_mutex_init (&storage->lock);

  self->storage = storage;
  self->format = self->format_title = "";
  return self;
}

gpointer
bd_profile_keep (BdProfile *self, gpointer block)
{
  if (block != NULL)
    g_ptr_array_add (self->storage->blocks, block);

  return block;
}

BdProfile *
bd_profile_ref (const BdProfile *self)
{
  g_atomic_ref_count_inc (&self->storage->ref_count);
  return bd_unconst (self);
}

void
bd_profile_unref (BdProfile *self)
{
  while (self != NULL && g_atomic_ref_count_dec (&self->storage->ref_count))
    {
      BdProfileStorage *storage = self->storage;

      g_hash_table_unref (storage->derived);
      g_hash_table_unref (storage->side_slots);
      if (storage->free_symbol_report != NULL)
        storage->free_symbol_report (bd_unconst (self->symbol_report));
      g_ptr_array_unref (storage->warnings);
      g_ptr_array_unref (storage->blocks);
      g_mutex_clear (&storage->lock);
      if (!storage->has_base_strings)
        bd_interner_clear (&self->strings);
      g_free (self);

      self = storage->base;
      g_free (storage);
    }
}

BdStringId
bd_profile_find_string (const BdProfile *self, const char *text)
{
  return bd_interner_find (&self->strings, bd_slice_from_string (text));
}

BdSlice
bd_profile_get_payload (const BdProfile *self, BdPayloadId id)
{
  return id == 0 ? BD_SLICE_EMPTY : bd_slice_from_string (self->payloads + id);
}

BdMetricIndex
bd_profile_find_metric (const BdProfile *self, const char *id)
{
  BdStringId string = bd_profile_find_string (self, id);

  for (BdMetricIndex metric = 0; metric < self->n_metrics; metric++)
    if (self->metrics[metric].id == string)
      return metric;

  return BD_NONE;
}

double
bd_profile_get_share_base (const BdProfile *self, double total, double magnitude)
{
  return self->has_baseline && magnitude > total ? (magnitude - total) / 2 : magnitude;
}

double
bd_profile_get_metric_base (const BdProfile *self, BdMetricIndex metric)
{
  return bd_profile_get_share_base (self, self->metrics[metric].total,
                                    self->metrics[metric].magnitude);
}

const BdSeries *
bd_track_get_series (const BdTrack *self, BdMetricIndex metric)
{
  for (guint32 i = 0; i < self->n_series; i++)
    if (self->series[i].metric == metric)
      return &self->series[i];

  return NULL;
}

static Derived *
ensure_derived (BdProfileStorage *storage, const BdDerivation *derivation)
{
  g_mutex_lock (&storage->lock);

  Derived *derived = g_hash_table_lookup (storage->derived, derivation);

  if (derived == NULL)
    {
      derived = g_new0 (Derived, 1);
      derived->free_table = derivation->free;
      g_mutex_init (&derived->lock);
      g_hash_table_insert (storage->derived, bd_unconst (derivation), derived);
    }

  g_mutex_unlock (&storage->lock);
  return derived;
}

gconstpointer
bd_profile_get_derived (const BdProfile *self, const BdDerivation *derivation, GError **error)
{
  Derived *derived = ensure_derived (self->storage, derivation);

  g_mutex_lock (&derived->lock);
  if (derived->table == NULL)
    derived->table = derivation->derive (self, error);

  gconstpointer table = derived->table;

  g_mutex_unlock (&derived->lock);
  return table;
}

int
bd_profile_compare_functions (const BdProfile *self, BdFunctionIndex a, BdFunctionIndex b)
{
  int by_name =
      strcmp (bd_profile_get_function_name (self, a), bd_profile_get_function_name (self, b));

  return by_name != 0 ? by_name : (a > b) - (a < b);
}
