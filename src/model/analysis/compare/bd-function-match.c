#include "analysis/compare/bd-function-match.h"

#include <stdlib.h>

#include "analysis/compare/bd-function-families.h"
#include "analysis/compare/bd-position-match.h"
#include "profile/bd-builder.h"

#define NO_SYMBOLS "(no symbols)"

/* Keeps an anonymous function that is gone apart from another that has moved to its position. */
#define FUNCTION_GONE (1 << 30)

/* One function of one profile, where its position matters. */
typedef struct
{
  guint32 file;
  gboolean is_anonymous;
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
  BD_COLUMN (BdLandmark) landmarks;     /* of the file at hand */
  PositionColumn positions[BD_N_SIDES]; /* of the family at hand */
} Matcher;

static BdStringId
copy_string (BdBuilder *builder, const BdProfile *profile, BdStringId id)
{
  return id == 0 ? 0 : bd_builder_add_slice (builder, bd_interner_get (&profile->strings, id));
}

static BdFunctionIndex
copy_function (BdBuilder *builder, const BdProfile *profile, BdFunctionIndex index, guint flags)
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
  return bd_builder_add_function (builder, &function);
}

/* SpiderMonkey calls a closure in f "f/<", and there may be many. */
static gboolean
is_anonymous (const char *name)
{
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
                              { !!first->is_anonymous, !!second->is_anonymous },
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
match_anonymous_family (Matcher *self, const Site *sites, guint32 n_sites)
{
  const PositionColumn *before = &self->positions[BD_BEFORE];
  const PositionColumn *after = &self->positions[BD_AFTER];
  BdPositionLists lists = { before->items, before->len,           after->items,
                            after->len,    self->landmarks.items, self->landmarks.len };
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
                                    site->side == BD_BEFORE ? FUNCTION_GONE : 0);
          if (site->side == BD_AFTER && partners[index] != BD_NONE)
            inherited[partners[index]] = shared;
        }
      site->owner->functions[site->function] = shared;
    }
}

/* In each file the named families come first, and become the landmarks of the others. */
static void
match_anonymous (Matcher *self)
{
  Site *sites = self->sites.items;

  if (self->sites.len > 1)
    qsort (sites, self->sites.len, sizeof *sites, compare_sites);

  for (guint32 start = 0, n; start < self->sites.len; start += n)
    {
      const Site *site = &sites[start];

      for (n = 1; start + n < self->sites.len && site[n].family == site->family &&
                  site[n].is_anonymous == site->is_anonymous;)
        n++;
      if (start == 0 || site[-1].file != site->file)
        self->landmarks.len = 0;
      else if (site->is_anonymous && !site[-1].is_anonymous && self->landmarks.len > 1)
        qsort (self->landmarks.items, self->landmarks.len, sizeof (BdLandmark), compare_landmarks);

      list_positions (self, site, n);
      if (site->is_anonymous)
        match_anonymous_family (self, site, n);
      else if (self->positions[BD_BEFORE].len == 1 && self->positions[BD_AFTER].len == 1)
        bd_column_append (self->allocator, &self->landmarks,
                          (BdLandmark){ site->position, site[n - 1].position });
    }
}

/* Replaces the families in @owner by functions of the catalog, except for anonymous ones. */
static void
match_named (Matcher *self, const BdMatchedProfile *owner, BdFunctionIndex *family_functions)
{
  const BdProfile *profile = owner->profile;

  for (BdFunctionIndex i = 0; i < profile->n_functions; i++)
    {
      const BdFunction *function = &profile->functions[i];
      guint32 family = owner->functions[i];
      Site site = { self->families.rows.items[family].key.file,
                    function->line != 0 && is_anonymous (bd_profile_get_function_name (profile, i)),
                    family,
                    owner->side,
                    { function->line, function->column },
                    owner,
                    i };

      if (site.is_anonymous || (function->line != 0 && function->flags & BD_FUNCTION_JS))
        bd_column_append (self->allocator, &self->sites, site);
      if (!site.is_anonymous && family_functions[family] == BD_NONE)
        family_functions[family] = copy_function (self->builder, profile, i, 0);
      owner->functions[i] = family_functions[family];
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
  for (guint i = 0; i < n_owners; i++)
    {
      owners[i].functions = bd_families_add (&self->families, owners[i].profile, self->allocator);
      match_categories (self->builder, &owners[i]);
    }

  g_autofree BdFunctionIndex *family_functions =
      bd_allocator_new0 (self->allocator, BdFunctionIndex, self->families.rows.len);

  if (family_functions == NULL)
    return;

  memset (family_functions, 0xff, self->families.rows.len * sizeof *family_functions);
  for (guint i = n_owners; i-- > 0;)
    match_named (self, &owners[i], family_functions);
  match_anonymous (self);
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
