#include "analysis/compare/bd-function-match.h"

#include <stdlib.h>

#include "analysis/compare/bd-function-families.h"
#include "analysis/compare/bd-position-match.h"
#include "profile/bd-builder.h"

#define NO_SYMBOLS "(no symbols)"

/* Keeps a function that is gone apart from another that has moved to its position. */
#define FUNCTION_GONE (1 << 30)

/* One function of one profile, where its position matters. */
typedef struct
{
  guint32 file;
  guint32 family;
  BdSideIndex side;
  BdPosition position;
  const BdMatchedProfile *owner;
  BdFunctionIndex function;
} Site;

typedef BD_COLUMN (BdPosition) PositionColumn;

typedef struct
{
  BdBuilder *builder;
  BdAllocator *allocator;
  BdFamilies families;
  BD_COLUMN (Site) sites;
  guint8 *lacks_line; /* for each family: whether one of its functions does */
  guint8 *is_mixed;   /* likewise: whether it is one row for several lines, and so names none */
  BD_COLUMN (BdLandmark) landmarks;     /* of the file at hand */
  PositionColumn positions[BD_N_SIDES]; /* of the family at hand */
} Matcher;

static BdStringId
copy_string (BdBuilder *builder, const BdProfile *profile, BdStringId id)
{
  return id == 0 ? 0 : bd_builder_add_slice (builder, bd_interner_get (&profile->strings, id));
}

static BdFunctionIndex
copy_function (BdBuilder *builder,
               const BdProfile *profile,
               BdFunctionIndex index,
               guint flags,
               gboolean keeps_position)
{
  BdFunction function = profile->functions[index];
  BdLibrary library = { .name = copy_string (builder, profile,
                                             profile->libraries[function.library].name) };

  if (function.flags & BD_FUNCTION_UNRESOLVED)
    function = (BdFunction){ bd_builder_add_string (builder, NO_SYMBOLS), .flags = function.flags };
  else
    {
      function.name = copy_string (builder, profile, function.name);
      function.file = copy_string (builder, profile, function.file);
    }

  function.library = library.name != 0 ? bd_builder_add_library (builder, &library) : 0;
  function.flags |= flags;
  if (!keeps_position)
    function.line = function.column = 0;

  return bd_builder_add_function (builder, &function);
}

/* SpiderMonkey calls a closure in f "f/<", and there may be many. */
static gboolean
is_anonymous (const Site *site)
{
  const char *name = bd_profile_get_function_name (site->owner->profile, site->function);

  return g_str_has_prefix (name, "(anonymous")
             ? strstr (name, "::") == NULL
             : g_str_equal (name, "<anonymous>") || g_str_has_suffix (name, "<");
}

static int
compare_sites (const void *a, const void *b)
{
  const Site *first = a;
  const Site *second = b;
  const guint32 keys[][2] = { { first->file, second->file },
                              { first->family, second->family },
                              { first->side, second->side } };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (keys[i][0] != keys[i][1])
      return keys[i][0] < keys[i][1] ? -1 : 1;

  return bd_position_compare (&first->position, &second->position);
}

static int
compare_landmarks (const void *a, const void *b)
{
  return bd_position_compare (&((const BdLandmark *) a)->after, &((const BdLandmark *) b)->after);
}

static void
list_positions (Matcher *self, const Site *sites, guint32 n_sites)
{
  self->positions[BD_BEFORE].len = self->positions[BD_AFTER].len = 0;

  for (const Site *site = sites; site < sites + n_sites; site++)
    if (site == sites || compare_sites (site - 1, site) != 0)
      bd_column_append (self->allocator, &self->positions[site->side], site->position);
}

static void
match_by_position (Matcher *self, const Site *sites, guint32 n_sites)
{
  const PositionColumn *before = &self->positions[BD_BEFORE];
  const PositionColumn *after = &self->positions[BD_AFTER];
  BdPositionLists lists = { before->items,        before->len,           after->items,
                            after->len,           self->landmarks.items, self->landmarks.len,
                            !is_anonymous (sites) };
  g_autofree guint32 *partners = bd_positions_match (&lists, self->allocator);
  g_autofree guint32 *inherited = bd_allocator_new0 (self->allocator, guint32, before->len);
  guint32 indexes[BD_N_SIDES] = { before->len, after->len };
  BdFunctionIndex shared = BD_NONE;

  if (inherited == NULL)
    return;
  memset (inherited, 0xff, before->len * sizeof *inherited);

  /* Backwards, the after side comes first. */
  for (guint32 i = n_sites; i-- > 0;)
    {
      const Site *site = &sites[i];

      if (i + 1 == n_sites || compare_sites (site, site + 1) != 0)
        {
          guint32 index = --indexes[site->side];

          shared = site->side == BD_BEFORE ? inherited[index] : BD_NONE;
          if (shared == BD_NONE)
            shared = copy_function (self->builder, site->owner->profile, site->function,
                                    site->side == BD_BEFORE ? FUNCTION_GONE : 0, TRUE);
          if (site->side == BD_AFTER && partners[index] != BD_NONE)
            inherited[partners[index]] = shared;
        }
      site->owner->functions[site->function] = shared;
    }
}

/* Whether a side has the family at several positions. It lists them. */
static gboolean
is_spread (Matcher *self, const Site *sites, guint32 n_sites)
{
  list_positions (self, sites, n_sites);
  return MAX (self->positions[BD_BEFORE].len, self->positions[BD_AFTER].len) > 1;
}

/* Whether the family's positions are different functions. Outside JavaScript, a tool may give any
 * line of a function, so there it takes one profile that has two.
 */
static gboolean
has_namesakes (Matcher *self, const Site *sites, guint32 n_sites)
{
  if (is_anonymous (sites))
    return TRUE;
  if (!is_spread (self, sites, n_sites) || self->lacks_line[sites->family])
    return FALSE;

  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (const Site *site = sites; site < sites + n_sites; site++)
    {
      const Site *earlier = g_hash_table_lookup (seen, site->owner);

      if (site->owner->profile->functions[site->function].flags & BD_FUNCTION_JS ||
          (earlier != NULL && compare_sites (earlier, site) != 0))
        return TRUE;
      g_hash_table_insert (seen, bd_unconst (site->owner), bd_unconst (site));
    }

  return FALSE;
}

/* Returns how many sites from @start on are of one family. */
static guint32
count_family (const Site *start, const Site *end)
{
  guint32 n = 1;

  while (start + n < end && start[n].family == start->family)
    n++;

  return n;
}

/* The functions that have their names to themselves are the landmarks of the others. */
static void
match_file (Matcher *self, const Site *start, const Site *end)
{
  guint32 n;

  self->landmarks.len = 0;
  for (const Site *site = start; site < end; site += n)
    {
      n = count_family (site, end);
      if (!is_anonymous (site) && !is_spread (self, site, n) && site->side != site[n - 1].side)
        bd_column_append (self->allocator, &self->landmarks,
                          (BdLandmark){ site->position, site[n - 1].position });
    }

  if (self->landmarks.len > 1)
    qsort (self->landmarks.items, self->landmarks.len, sizeof (BdLandmark), compare_landmarks);

  for (const Site *site = start; site < end; site += n)
    {
      n = count_family (site, end);

      gboolean is_one_place = !is_spread (self, site, n);

      if (has_namesakes (self, site, n))
        match_by_position (self, site, n);
      else if (!is_one_place)
        self->is_mixed[site->family] = TRUE;
    }
}

static void
match_sites (Matcher *self)
{
  Site *sites = self->sites.items;

  if (self->sites.len > 1)
    qsort (sites, self->sites.len, sizeof *sites, compare_sites);

  for (guint32 start = 0, end = 0; start < self->sites.len; start = end)
    {
      while (end < self->sites.len && sites[end].file == sites[start].file)
        end++;
      match_file (self, &sites[start], &sites[end]);
    }
}

/* @families has that of each of the profile's functions. */
static void
list_sites (Matcher *self, const BdMatchedProfile *owner, const guint32 *families)
{
  for (BdFunctionIndex i = 0; i < owner->profile->n_functions; i++)
    {
      const BdFunction *function = &owner->profile->functions[i];
      Site site = { self->families.rows.items[families[i]].key.file,
                    families[i],
                    owner->side,
                    { function->line, function->column },
                    owner,
                    i };

      owner->functions[i] = BD_NONE;
      if (function->line != 0 && !(function->flags & BD_FUNCTION_UNRESOLVED))
        bd_column_append (self->allocator, &self->sites, site);
      else
        self->lacks_line[site.family] = TRUE;
    }
}

/* All functions that their positions have not matched are one for each family. */
static void
match_by_name (Matcher *self,
               const BdMatchedProfile *owner,
               const guint32 *families,
               BdFunctionIndex *shared_plus_one)
{
  for (BdFunctionIndex i = 0; i < owner->profile->n_functions; i++)
    if (owner->functions[i] == BD_NONE)
      {
        if (shared_plus_one[families[i]] == 0)
          shared_plus_one[families[i]] =
              1 + copy_function (self->builder, owner->profile, i, 0, !self->is_mixed[families[i]]);
        owner->functions[i] = shared_plus_one[families[i]] - 1;
      }
}

static void
match_categories (BdBuilder *builder, BdMatchedProfile *owner)
{
  const BdProfile *profile = owner->profile;

  owner->categories = bd_allocator_new0 (bd_builder_get_allocator (builder), BdCategoryIndex,
                                         profile->n_categories);
  for (BdCategoryIndex i = 1; owner->categories != NULL && i < profile->n_categories; i++)
    owner->categories[i] = bd_builder_add_category (
        builder, copy_string (builder, profile, profile->categories[i].name),
        profile->categories[i].role);
}

static void
match_profiles (Matcher *self, BdMatchedProfile *owners, guint n_owners)
{
  g_autoptr (GPtrArray) families = g_ptr_array_new_full (n_owners, g_free);

  for (guint i = 0; i < n_owners; i++)
    {
      g_ptr_array_add (families,
                       bd_families_add (&self->families, owners[i].profile, self->allocator));
      owners[i].functions =
          bd_allocator_new0 (self->allocator, BdFunctionIndex, owners[i].profile->n_functions);
      match_categories (self->builder, &owners[i]);
    }

  guint32 n_families = self->families.rows.len;
  g_autofree BdFunctionIndex *shared_plus_one =
      bd_allocator_new0 (self->allocator, BdFunctionIndex, n_families);
  g_autofree guint8 *lacks_line = self->lacks_line =
      bd_allocator_new0 (self->allocator, guint8, n_families);
  g_autofree guint8 *is_mixed = self->is_mixed =
      bd_allocator_new0 (self->allocator, guint8, n_families);

  if (bd_allocator_failed (self->allocator))
    return;

  for (guint i = 0; i < n_owners; i++)
    list_sites (self, &owners[i], families->pdata[i]);
  match_sites (self);

  /* Backwards, so that the catalog describes a function as the after side does. */
  for (guint i = n_owners; i-- > 0;)
    match_by_name (self, &owners[i], families->pdata[i], shared_plus_one);
}

/* A builder drops a metric that measures no row, so the catalog gets one that weighs nothing. */
static void
copy_metric (BdBuilder *builder, const BdRun *run)
{
  const BdMetric *source = &run->profile->metrics[run->query->metric];
  BdMetricIndex metric = bd_builder_add_metric (
      builder, bd_profile_get_string (run->profile, source->id), source->unit);
  BdRows *rows = bd_track_builder_add_rows (bd_builder_add_track (builder));
  BdFrameIndex frame = bd_builder_add_frame (builder, &(BdFrame){ .category = BD_NONE });

  bd_builder_set_metric_unit_name (builder, metric,
                                   bd_profile_get_string (run->profile, source->unit_name));
  bd_column_append (bd_builder_get_allocator (builder), &rows->stacks,
                    bd_builder_add_stack (builder, BD_NONE, frame));
  bd_rows_measure_uniformly (rows, metric, 0);
}

static void
list_profiles (BdFunctionMatch *self, const BdSide *runs, BdSideIndex side)
{
  for (guint32 i = 0; i < bd_side_get_n_runs (runs); i++)
    {
      const BdProfile *profile = bd_side_get_run (runs, i)->profile;

      if (bd_function_match_find (self, side, profile) == NULL)
        self->profiles[self->n_profiles++] = (BdMatchedProfile){ profile, side };
    }
}

BdFunctionMatch *
bd_function_match_new (const BdSide *before, const BdSide *after, GError **error)
{
  g_autoptr (BdFunctionMatch) self = g_new0 (BdFunctionMatch, 1);
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  Matcher matcher = { builder, bd_builder_get_allocator (builder) };

  self->profiles =
      g_new (BdMatchedProfile, bd_side_get_n_runs (before) + bd_side_get_n_runs (after));
  list_profiles (self, before, BD_BEFORE);
  list_profiles (self, after, BD_AFTER);

  match_profiles (&matcher, self->profiles, self->n_profiles);
  bd_families_clear (&matcher.families);
  bd_column_clear (&matcher.sites);
  bd_column_clear (&matcher.landmarks);
  bd_column_clear (&matcher.positions[BD_BEFORE]);
  bd_column_clear (&matcher.positions[BD_AFTER]);
  if (!bd_allocator_check (matcher.allocator, error))
    return NULL;

  copy_metric (builder, bd_side_get_run (after, 0));
  self->catalog = bd_builder_finish (builder, error);
  return self->catalog != NULL ? g_steal_pointer (&self) : NULL;
}

void
bd_function_match_free (BdFunctionMatch *self)
{
  for (guint32 i = 0; i < self->n_profiles; i++)
    {
      g_free (self->profiles[i].functions);
      g_free (self->profiles[i].categories);
    }

  g_clear_pointer (&self->catalog, bd_profile_unref);
  g_free (self->profiles);
  g_free (self);
}

const BdMatchedProfile *
bd_function_match_find (const BdFunctionMatch *self, BdSideIndex side, const BdProfile *profile)
{
  for (guint32 i = self->n_profiles; i-- > 0;)
    if (self->profiles[i].side == side && self->profiles[i].profile == profile)
      return &self->profiles[i];

  return NULL;
}
