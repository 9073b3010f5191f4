#include "config.h"

#include "session/bd-compare-request.h"

#include <glib/gi18n.h>

#include "analysis/compare/bd-common-metric.h"
#include "analysis/compare/bd-shared-transforms.h"
#include "analysis/query/bd-transform-choice.h"
#include "base/bd-error.h"
#include "profile/bd-diagnostic-codes.h"
#include "profile/bd-format.h"
#include "session/bd-side-names.h"

typedef struct
{
  BdSideIndex side;
  char *path;
  char *name;
  BdProfile *profile;
  BdQuery *query;
} File;

static void
file_clear (gpointer data)
{
  File *file = data;

  g_free (file->path);
  g_free (file->name);
  bd_query_free (file->query);
  bd_profile_unref (file->profile);
}

void
bd_compare_request_add_file (BdCompareRequest *self,
                             BdSideIndex side,
                             const char *path,
                             const char *name,
                             const BdProfile *profile,
                             const BdQuery *query)
{
  File file = { side, g_strdup (path), bd_format_printable (name), bd_profile_ref (profile),
                bd_query_copy (query) };

  if (self->files == NULL)
    {
      self->files = g_array_new (FALSE, FALSE, sizeof file);
      g_array_set_clear_func (self->files, file_clear);
    }

  g_array_append_val (self->files, file);
}

void
bd_compare_request_free (BdCompareRequest *self)
{
  g_clear_pointer (&self->files, g_array_unref);
  bd_query_choice_clear (&self->choice);
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    bd_query_choice_clear (&self->side_choices[side]);
  g_free (self->split);
  g_free (self);
}

static const File *
get_file (const BdCompareRequest *self, guint position)
{
  return &g_array_index (self->files, File, position);
}

/* Returns the first file of @side. */
static const File *
get_lead (const BdCompareRequest *self, BdSideIndex side)
{
  const File *file = get_file (self, 0);

  while (file->side != side)
    file++;

  return file;
}

BdFrameFilter
bd_compare_choose_frames (const BdQuery *before, const BdQuery *after)
{
  return before->frames == BD_FRAMES_JS && after->frames == BD_FRAMES_JS ? BD_FRAMES_JS
                                                                         : BD_FRAMES_ALL;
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
                   _ ("It has none of the threads that are chosen in %s."), lead->name);
      return FALSE;
    }

  bd_query_set_tracks (query, (gconstpointer) tracks->data, tracks->len);
  return TRUE;
}

/* Returns what is chosen for each file of @side, with borrowed fields. The metric and the
 * transforms are left out, because they are chosen for all files together.
 */
static BdQueryChoice
get_side_choice (const BdCompareRequest *self, BdSideIndex side)
{
  const BdQueryChoice *own = &self->side_choices[side];
  BdQueryChoice choice = self->choice;

  choice.metric = NULL;
  choice.transforms = NULL;
  if (!bd_track_choice_is_empty (&own->tracks))
    choice.tracks = own->tracks;
  if (own->range != NULL)
    choice.range = own->range;

  return choice;
}

static gboolean
add_runs (const BdCompareRequest *self,
          BdSide *side,
          const File *file,
          const char *metric,
          GError **error)
{
  const File *lead = get_lead (self, file->side);
  const BdQueryChoice choice = get_side_choice (self, file->side);
  g_autoptr (BdQuery) query = bd_query_new (file->profile);
  gint64 shift_ns = file->profile->range.start_ns - lead->profile->range.start_ns;
  BdRange range = lead->query->range;
  BdSplit split = BD_SPLIT_WHOLE;

  query->metric = bd_common_metric_find (file->profile, metric);
  query->frames = bd_compare_choose_frames (get_lead (self, BD_BEFORE)->query,
                                            get_lead (self, BD_AFTER)->query);
  query->hide_idle = TRUE;
  if (bd_query_has_range (lead->query))
    query->range = (BdRange){ range.start_ns + shift_ns, range.end_ns + shift_ns };
  if (lead->query->tracks != NULL && bd_track_choice_is_empty (&choice.tracks) &&
      !follow_threads (query, file, lead, error))
    return FALSE;

  return bd_query_choice_apply (&choice, file->profile, query, error) &&
         (self->split == NULL || bd_split_parse (self->split, &split, error)) &&
         bd_side_add (side, file->profile, query, split, error);
}

static gboolean
fill_sides (const BdCompareRequest *self, BdSide *const sides[BD_N_SIDES], GError **error)
{
  g_autofree const BdProfile **profiles = g_new (const BdProfile *, self->files->len);

  for (guint i = 0; i < self->files->len; i++)
    profiles[i] = get_file (self, i)->profile;

  const char *metric =
      bd_common_metric_choose (profiles, self->files->len, self->choice.metric, error);

  for (guint i = 0; metric != NULL && i < self->files->len; i++)
    {
      const File *file = get_file (self, i);

      if (!add_runs (self, sides[file->side], file, metric, error))
        {
          g_prefix_error (error, "%s: ", file->name);
          return FALSE;
        }
    }

  return metric != NULL;
}

/* Returns NULL if the file has none. */
static BdDiagnostic *
list_transforms (const File *file)
{
  BdDiagnostic *list = NULL;

  for (guint i = 0; i < bd_query_get_n_transforms (file->query); i++)
    {
      const BdTransform *step = bd_query_get_transform (file->query, i);
      const char *title = bd_transform_types[step->kind].title;
      const char *subject = bd_transform_get_subject (step, file->profile);
      g_autoptr (BdDiagnostic) earlier = list;
      g_autoptr (BdDiagnostic) last = bd_diagnostic_new (BD_REASON_TRANSFORM, title, subject);

      list = earlier != NULL ? bd_diagnostic_new (BD_REASON_TRANSFORMS, earlier, last)
                             : g_steal_pointer (&last);
    }

  return list;
}

/* The first file that has transforms gives them to all. */
static gboolean
share_transforms (const BdCompareRequest *self, BdSide *const sides[BD_N_SIDES], GError **error)
{
  GPtrArray *warnings = sides[BD_BEFORE]->warnings;
  g_autoptr (BdDiagnostic) shared = NULL;

  for (guint i = 0; i < self->files->len; i++)
    {
      const File *file = get_file (self, i);
      g_autoptr (BdDiagnostic) own = list_transforms (file);

      if (own == NULL || bd_diagnostic_equal (own, shared))
        continue;
      if (shared != NULL)
        {
          bd_diagnostics_add_new (warnings, BD_WARN_TRANSFORMS_IGNORED, file->name);
          continue;
        }

      if (!bd_sides_share_transforms (sides, file->side, file->profile, file->query, error))
        return FALSE;

      shared = g_steal_pointer (&own);
      bd_diagnostics_add_new (warnings, BD_WARN_TRANSFORMS_SHARED, file->name, shared);
    }

  return TRUE;
}

static gboolean
choose_transforms (const GArray *choices, BdSide *const sides[BD_N_SIDES], GError **error)
{
  for (guint i = 0; choices != NULL && i < choices->len; i++)
    {
      const BdTransformChoice *choice = &g_array_index (choices, BdTransformChoice, i);

      if (!bd_sides_choose_transform (sides, choice->kind, choice->operand, error))
        {
          g_prefix_error (error, "--%s: ", bd_transform_types[choice->kind].id);
          return FALSE;
        }
    }

  return TRUE;
}

static void
warn_of_repeats (const BdCompareRequest *self, GPtrArray *warnings)
{
  g_autoptr (GHashTable) last_sides = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < self->files->len; i++)
    {
      const File *file = get_file (self, i);
      gpointer side;

      if (g_hash_table_lookup_extended (last_sides, file->path, NULL, &side) &&
          GPOINTER_TO_UINT (side) == file->side)
        bd_diagnostics_add_new (warnings, BD_WARN_FILE_REPEATED, file->name);
      g_hash_table_insert (last_sides, file->path, GUINT_TO_POINTER (file->side));
    }
}

static void
list_warnings (const BdCompareRequest *self, BdCompareResult *result)
{
  GPtrArray *warnings = bd_diagnostics_new ();
  g_autoptr (GHashTable) profiles = g_hash_table_new (NULL, NULL);

  bd_diagnostics_add_all (warnings, result->comparison->warnings);

  guint n_own = warnings->len;

  for (guint i = 0; i < self->files->len; i++)
    {
      const File *file = get_file (self, i);

      if (g_hash_table_add (profiles, file->profile))
        bd_diagnostics_add_about (warnings, file->profile->warnings, file->name);
    }

  result->warnings = bd_diagnostics_steal (warnings);
  result->file_warnings = result->warnings + n_own;
}

static void
name_sides (const BdCompareRequest *self, BdCompareResult *result)
{
  g_autoptr (GPtrArray) before = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autoptr (GPtrArray) after = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = 0; i < self->files->len; i++)
    g_ptr_array_add (get_file (self, i)->side == BD_BEFORE ? before : after,
                     get_file (self, i)->path);
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    result->names[side] = bd_side_dup_name (
        (const char *const *[]){ (gconstpointer) before->pdata, (gconstpointer) after->pdata },
        side);
}

BdCompareResult *
bd_compare_request_run (const BdCompareRequest *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (BdSide) before = bd_side_new ();
  g_autoptr (BdSide) after = bd_side_new ();
  BdSide *const sides[] = { before, after };

  warn_of_repeats (self, before->warnings);
  if (!fill_sides (self, sides, error) || !share_transforms (self, sides, error) ||
      !choose_transforms (self->choice.transforms, sides, error))
    return NULL;

  g_autoptr (BdCompareResult) result = g_new0 (BdCompareResult, 1);

  result->comparison = bd_comparison_new (before, after, &self->options, cancellable, error);
  if (result->comparison == NULL)
    return NULL;

  name_sides (self, result);
  list_warnings (self, result);
  return g_steal_pointer (&result);
}

void
bd_compare_result_free (BdCompareResult *self)
{
  g_clear_pointer (&self->comparison, bd_comparison_unref);
  bd_diagnostics_free (self->warnings);
  g_free (self->names[BD_BEFORE]);
  g_free (self->names[BD_AFTER]);
  g_free (self);
}
