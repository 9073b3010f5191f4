#include "bd-census.h"

struct BdCensus
{
  GHashTable *counts;
};

static struct
{
  GMutex lock;
  GHashTable *counts; /* by GType */
  void (*constructed) (GObject *object);
} live;

static void
add_to_count (gpointer type, int step)
{
  g_mutex_lock (&live.lock);

  int count = GPOINTER_TO_INT (g_hash_table_lookup (live.counts, type));

  g_hash_table_insert (live.counts, type, GINT_TO_POINTER (count + step));
  g_mutex_unlock (&live.lock);
}

static void
count_death (gpointer type)
{
  add_to_count (type, -1);
}

static void
count_birth (GObject *object)
{
  gpointer type = GSIZE_TO_POINTER (G_OBJECT_TYPE (object));

  add_to_count (type, 1);
  g_object_set_data_full (object, "bd-census", type, count_death);
  live.constructed (object);
}

/* Every class that is set up from here on inherits the method, or chains up to it. */
void
bd_census_begin (void)
{
  GObjectClass *klass = g_type_class_ref (G_TYPE_OBJECT);

  live.counts = g_hash_table_new (NULL, NULL);
  live.constructed = klass->constructed;
  klass->constructed = count_birth;
}

static void
copy_count (gpointer type, gpointer count, gpointer copy)
{
  g_hash_table_insert (copy, type, count);
}

BdCensus *
bd_census_take (void)
{
  BdCensus *self = g_new (BdCensus, 1);

  self->counts = g_hash_table_new (NULL, NULL);
  g_mutex_lock (&live.lock);
  g_hash_table_foreach (live.counts, copy_count, self->counts);
  g_mutex_unlock (&live.lock);
  return self;
}

void
bd_census_free (BdCensus *self)
{
  g_hash_table_unref (self->counts);
  g_free (self);
}

char *
bd_census_describe_growth (const BdCensus *self, BdCensusFilter filter)
{
  g_autoptr (BdCensus) now = bd_census_take ();
  GString *list = g_string_new (NULL);
  GHashTableIter iter;
  gpointer type, count;

  g_hash_table_iter_init (&iter, now->counts);
  while (g_hash_table_iter_next (&iter, &type, &count))
    {
      int growth =
          GPOINTER_TO_INT (count) - GPOINTER_TO_INT (g_hash_table_lookup (self->counts, type));

      if (growth > 0 && filter (GPOINTER_TO_SIZE (type)))
        g_string_append_printf (list, "%d %s; ", growth, g_type_name (GPOINTER_TO_SIZE (type)));
    }

  return g_string_free (list, FALSE);
}
