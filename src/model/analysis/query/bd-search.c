#include "analysis/query/bd-search.h"

#include "analysis/query/bd-matcher.h"

/* @inside and @counted are zeroed, with a flag for each path and for each function. */
static void
weigh_matches (BdSearch *self, const BdBreakdown *breakdown, guint8 *inside, guint8 *counted)
{
  const BdCallPathTable *paths = breakdown->paths;

  for (BdCallPathIndex path = 0; path < bd_call_path_table_get_size (paths); path++)
    {
      BdCallPathIndex parent = bd_call_path_table_get_parent (paths, path);
      BdFunctionIndex function = bd_call_path_table_get_function (paths, path);

      inside[path] = self->matches[function] || (parent != BD_NONE && inside[parent]);
      if (inside[path])
        self->weight += breakdown->costs[path].self;

      if (self->matches[function] && !counted[function] &&
          bd_breakdown_get_magnitude (breakdown, path) != 0)
        {
          counted[function] = TRUE;
          self->n_matches++;
        }
    }
}

BdSearch *
bd_search_new (const BdBreakdown *breakdown, const char *text, GError **error)
{
  g_autoptr (BdMatcher) matcher = bd_matcher_new (text, error);

  if (matcher == NULL)
    return NULL;

  const BdProfile *profile = breakdown->profile;
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdSearch) self = g_atomic_rc_box_new0 (BdSearch);
  g_autofree guint8 *counted = bd_allocator_new0 (&allocator, guint8, profile->n_functions);
  g_autofree guint8 *inside =
      bd_allocator_new0 (&allocator, guint8, bd_call_path_table_get_size (breakdown->paths));

  self->matches = bd_allocator_new0 (&allocator, guint8, profile->n_functions);
  if (!bd_allocator_check (&allocator, error))
    return NULL;

  for (BdFunctionIndex function = 0; function < profile->n_functions; function++)
    self->matches[function] = (guint8) bd_matcher_matches_function (matcher, profile, function);
  weigh_matches (self, breakdown, inside, counted);

  return g_steal_pointer (&self);
}

BdSearch *
bd_search_ref (const BdSearch *self)
{
  return g_atomic_rc_box_acquire (bd_unconst (self));
}

static void
search_clear (gpointer data)
{
  g_free (((BdSearch *) data)->matches);
}

void
bd_search_unref (BdSearch *self)
{
  g_atomic_rc_box_release_full (self, search_clear);
}
