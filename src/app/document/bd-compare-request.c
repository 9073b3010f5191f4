#include "config.h"

#include "app/document/bd-compare-request.h"

#include <glib/gi18n.h>

#include "analysis/compare/bd-common-metric.h"
#include "analysis/compare/bd-shared-transforms.h"
#include "analysis/query/bd-transform-choice.h"
#include "app/document/bd-document.h"
#include "base/bd-error.h"

typedef struct
{
  BdSideIndex side;
  char *path;
  char *title;
  BdProfile *profile;
  BdQuery *query;
} File;

struct BdCompareRequest
{
  File *files; /* those before, then those after */
  guint n_files;
  char *metric;
  char *split;
  BdFrameFilter frames;
  BdCompareOptions options;
};

BdCompareRequest *
bd_compare_request_new (GPtrArray *const sides[BD_N_SIDES], const BdCompareSettings *settings)
{
  BdCompareRequest *self = g_new0 (BdCompareRequest, 1);

  self->files = g_new (File, sides[BD_BEFORE]->len + sides[BD_AFTER]->len);
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    for (guint i = 0; i < sides[side]->len; i++)
      {
        BdDocument *document = sides[side]->pdata[i];

        self->files[self->n_files++] = (File){ side, g_strdup (bd_document_get_path (document)),
                                               g_strdup (bd_document_get_title (document)),
                                               bd_profile_ref (bd_document_get_profile (document)),
                                               bd_document_dup_query (document) };
      }

  self->metric = settings->metric[0] != '\0' ? g_strdup (settings->metric) : NULL;
  self->split = settings->split[0] != '\0' ? g_strdup (settings->split) : NULL;
  self->frames = settings->frames;
  self->options = (BdCompareOptions){ settings->normalize, settings->min_effect_percent / 100,
                                      settings->threshold };
  return self;
}

void
bd_compare_request_free (BdCompareRequest *self)
{
  for (File *file = self->files; file < self->files + self->n_files; file++)
    {
      g_free (file->path);
      g_free (file->title);
      bd_query_free (file->query);
      bd_profile_unref (file->profile);
    }

  g_free (self->files);
  g_free (self->metric);
  g_free (self->split);
  g_free (self);
}

static const char *
get_thread_name (const File *file, BdTrackIndex track)
{
  return bd_profile_get_string (file->profile, file->profile->tracks[track].name);
}

static GHashTable *
list_chosen_names (const File *file)
{
  GHashTable *names = g_hash_table_new (g_str_hash, g_str_equal);

  for (BdTrackIndex track = 0; track < file->profile->n_tracks; track++)
    if (bd_query_has_track (file->query, track))
      g_hash_table_add (names, bd_unconst (get_thread_name (file, track)));

  return names;
}

/* A browser has many threads of one name. Where the run's own choice is among those, it stands. */
static gboolean
follow_threads (BdQuery *query, const File *file, const File *lead, GError **error)
{
  g_autoptr (GHashTable) wanted = list_chosen_names (lead);
  g_autoptr (GHashTable) own = list_chosen_names (file);
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (BdTrackIndex));

  for (BdTrackIndex track = 0; track < file->profile->n_tracks; track++)
    {
      const char *name = get_thread_name (file, track);

      if (g_hash_table_contains (wanted, name) &&
          (bd_query_has_track (file->query, track) || !g_hash_table_contains (own, name)))
        g_array_append_val (tracks, track);
    }

  if (tracks->len == 0)
    {
      g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                   _ ("It has none of the threads that are chosen in %s."), lead->title);
      return FALSE;
    }

  bd_query_set_tracks (query, (gconstpointer) tracks->data, tracks->len);
  return TRUE;
}

static gboolean
add_file (const BdCompareRequest *self,
          BdSide *side,
          const File *file,
          const File *lead,
          const char *metric,
          GError **error)
{
  g_autoptr (BdQuery) query = bd_query_new (file->profile);
  gint64 shift_ns = file->profile->range.start_ns - lead->profile->range.start_ns;
  BdRange range = lead->query->range;
  BdSplit split = BD_SPLIT_WHOLE;

  query->metric = bd_common_metric_find (file->profile, metric);
  query->frames = self->frames;
  query->hide_idle = TRUE;
  if (bd_query_has_range (lead->query))
    query->range = (BdRange){ range.start_ns + shift_ns, range.end_ns + shift_ns };

  return (lead->query->tracks == NULL || follow_threads (query, file, lead, error)) &&
         (self->split == NULL || bd_split_parse (self->split, &split, error)) &&
         bd_side_add (side, file->profile, query, split, error);
}

static BdSide *
make_side (const BdCompareRequest *self, BdSideIndex index, const char *metric, GError **error)
{
  g_autoptr (BdSide) side = bd_side_new ();
  const File *lead = NULL;

  for (const File *file = self->files; file < self->files + self->n_files; file++)
    {
      if (file->side != index)
        continue;
      if (lead == NULL)
        lead = file;
      if (!add_file (self, side, file, lead, metric, error))
        {
          g_prefix_error (error, "%s: ", file->title);
          return NULL;
        }
    }

  return g_steal_pointer (&side);
}

static char *
list_transforms (const File *file)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < bd_query_get_n_transforms (file->query); i++)
    {
      g_autofree char *step =
          bd_transform_describe (bd_query_get_transform (file->query, i), file->profile);

      g_string_append_printf (list, "%s%s", i > 0 ? "; " : "", step);
    }

  return g_string_free (list, FALSE);
}

/* The first file that has transforms gives them to all. */
static gboolean
share_transforms (const BdCompareRequest *self, BdSide *const sides[BD_N_SIDES], GError **error)
{
  GPtrArray *warnings = sides[BD_BEFORE]->warnings;
  g_autofree char *shared = NULL;

  for (const File *file = self->files; file < self->files + self->n_files; file++)
    {
      g_autofree char *own = list_transforms (file);

      if (own[0] == '\0' || g_strcmp0 (own, shared) == 0)
        continue;
      if (shared != NULL)
        {
          g_ptr_array_add (
              warnings,
              g_strdup_printf (_ ("The other transforms of %s do not apply."), file->title));
          continue;
        }

      if (!bd_sides_share_transforms (sides, file->side, file->profile, file->query, error))
        return FALSE;

      shared = g_steal_pointer (&own);
      g_ptr_array_add (warnings,
                       g_strdup_printf (_ ("The transforms of %s apply to both sides (%s)."),
                                        file->title, shared));
    }

  return TRUE;
}

static void
warn_about_file (const BdCompareRequest *self, const File *file, GPtrArray *warnings)
{
  for (const File *other = self->files; other < file; other++)
    if (other->side == file->side && g_str_equal (other->path, file->path))
      {
        g_ptr_array_add (warnings,
                         g_strdup_printf (_ ("“%s” is on one side twice, which makes the runs "
                                             "look steadier than they are."),
                                          file->title));
        return;
      }

  for (const char *const *warning = file->profile->warnings; *warning != NULL; warning++)
    g_ptr_array_add (warnings, g_strdup_printf ("%s: %s", file->title, *warning));
}

static GStrv
list_warnings (const BdCompareRequest *self, const BdComparison *comparison)
{
  GPtrArray *warnings = g_ptr_array_new ();

  for (GStrv warning = comparison->warnings; *warning != NULL; warning++)
    g_ptr_array_add (warnings, g_strdup (*warning));
  for (guint i = 0; i < self->n_files; i++)
    warn_about_file (self, &self->files[i], warnings);

  g_ptr_array_add (warnings, NULL);
  return (GStrv) g_ptr_array_free (warnings, FALSE);
}

static const char *
choose_metric (const BdCompareRequest *self, GError **error)
{
  g_autofree const BdProfile **profiles = g_new (const BdProfile *, self->n_files);

  for (guint i = 0; i < self->n_files; i++)
    profiles[i] = self->files[i].profile;

  return bd_common_metric_choose (profiles, self->n_files, self->metric, error);
}

BdCompareResult *
bd_compare_request_run (const BdCompareRequest *self, GCancellable *cancellable, GError **error)
{
  const char *metric = choose_metric (self, error);
  g_autoptr (BdSide) before = metric != NULL ? make_side (self, BD_BEFORE, metric, error) : NULL;
  g_autoptr (BdSide) after = before != NULL ? make_side (self, BD_AFTER, metric, error) : NULL;

  if (after == NULL || !share_transforms (self, (BdSide *[]){ before, after }, error))
    return NULL;

  g_autoptr (BdCompareResult) result = g_new0 (BdCompareResult, 1);

  result->comparison = bd_comparison_new (before, after, &self->options, cancellable, error);
  if (result->comparison == NULL ||
      !bd_comparison_get_gcs (result->comparison, &result->collections, error))
    return NULL;

  result->warnings = list_warnings (self, result->comparison);
  return g_steal_pointer (&result);
}

void
bd_compare_result_free (BdCompareResult *self)
{
  g_clear_pointer (&self->comparison, bd_comparison_unref);
  g_strfreev (self->warnings);
  g_free (self);
}
