#include "session/bd-open-request.h"

#include "edit/bd-join.h"
#include "edit/bd-labelling.h"
#include "edit/packets/bd-capture-join.h"
#include "formats/bd-load.h"
#include "formats/bd-parts.h"
#include "formats/pcap/bd-capture-reader.h"
#include "profile/bd-runs.h"
#include "profile/bd-stack-rewrite.h"
#include "session/bd-first-query.h"

gboolean
bd_edit_plan_read_labels (BdEditPlan *self, GError **error)
{
  self->label_rules = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_label_rules_free);
  for (GStrv source = self->label_sources; source != NULL && *source != NULL; source++)
    {
      BdLabelRules *rules = bd_label_rules_load (*source, error);

      if (rules == NULL)
        return FALSE;
      g_ptr_array_add (self->label_rules, rules);
    }

  return TRUE;
}

static gboolean
compacts (const BdEditPlan *plan)
{
  return plan->keep_shown || plan->thread_markers != NULL || plan->merge_runs || plan->strip != 0;
}

gboolean
bd_edit_plan_is_empty (const BdEditPlan *self)
{
  return self->joined_paths == NULL && self->label_sources == NULL && !compacts (self);
}

void
bd_edit_plan_clear (BdEditPlan *self)
{
  g_clear_pointer (&self->joined_paths, g_strfreev);
  g_clear_pointer (&self->label_sources, g_strfreev);
  g_clear_pointer (&self->thread_markers, g_free);
  g_clear_pointer (&self->label_rules, g_ptr_array_unref);
}

gboolean
bd_edit_plan_preserves_query (const BdEditPlan *self, const BdQuery *query)
{
  for (guint i = 0; self->label_sources != NULL && i < bd_query_get_n_transforms (query); i++)
    if (bd_transform_types[bd_query_get_transform (query, i)->kind].operand == BD_OPERAND_NODE)
      return FALSE;

  return self->joined_paths == NULL;
}

/* Returns @profile, which is NULL after a failure. */
static BdProfile *
announce (const BdOpenRequest *self, const char *path, BdProfile *profile)
{
  if (profile != NULL && self->observer.made != NULL)
    self->observer.made (path, profile, self->observer.data);

  return profile;
}

static BdLoadOptions
get_load_options (const BdOpenRequest *self)
{
  return (BdLoadOptions){
    .progress = self->observer.progress,
    .progress_data = self->observer.data,
    .symbols = self->session->symbols,
    .archives = self->session->archives,
  };
}

/* A file that is open, and has not been read yet. */
typedef struct
{
  const char *path;
  BdByteSource *source;
  GStrv other_parts; /* borrowed; may be NULL */
} File;

static void
file_clear (gpointer data)
{
  File *file = data;

  g_clear_pointer (&file->source, bd_byte_source_free);
}

static BdProfile *
read_file (const BdOpenRequest *self, File *file, GCancellable *cancellable, GError **error)
{
  const char *path = file->path;
  BdLoadOptions options = get_load_options (self);

  options.other_parts = (const char *const *) file->other_parts;

  g_autoptr (BdProfile) recorded =
      bd_load_opened (g_steal_pointer (&file->source), path, &options, cancellable, error);

  if (recorded == NULL || self->skip_symbols)
    return g_steal_pointer (&recorded);

  bd_stack_rewrite_set_in_place (recorded, TRUE);

  BdProfile *named = bd_session_symbolicate (self->session, path, recorded, cancellable, error);

  bd_stack_rewrite_set_in_place (recorded, FALSE);
  return named;
}

/* Takes @profile, which may be NULL after a failure. */
static BdProfile *
join_captures (const BdOpenRequest *self,
               BdProfile *profile,
               GArray *captures,
               GCancellable *cancellable,
               GError **error)
{
  const BdInputOptions options = { .cancellable = cancellable,
                                   .progress = self->observer.progress,
                                   .progress_data = self->observer.data };

  for (guint i = 0; profile != NULL && i < captures->len; i++)
    {
      File *capture = &g_array_index (captures, File, i);
      g_autoptr (BdProfile) before = profile;
      g_autofree char *name = bd_load_dup_name (capture->path);

      profile = bd_capture_join (before, g_steal_pointer (&capture->source), &options, error);
      if (profile == NULL)
        g_prefix_error (error, "%s: ", name);
      else if (self->observer.made != NULL)
        self->observer.made (capture->path, NULL, self->observer.data);
    }

  return profile;
}

/* Returns the paths of each recording among the request's files. */
static GPtrArray *
list_recordings (const BdOpenRequest *self)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  if (self->paths != NULL)
    g_strv_builder_addv (builder, bd_unconst (self->paths));
  if (self->edits.joined_paths != NULL)
    g_strv_builder_addv (builder, bd_unconst (self->edits.joined_paths));

  g_auto (GStrv) paths = g_strv_builder_end (builder);

  return bd_parts_group ((const char *const *) paths, self->session->archives);
}

/* Opens the first of @paths. If that is an archive of one recording's parts, those replace @paths.
 */
static File
open_recording (const BdOpenRequest *self, GStrv *paths, GCancellable *cancellable, GError **error)
{
  const BdLoadOptions options = get_load_options (self);
  g_autoptr (GError) failure = NULL;
  BdByteSource *source = bd_load_open (**paths, &options, cancellable, &failure);
  GStrv members = g_error_matches (failure, BD_ERROR, BD_ERROR_BAD_QUERY)
                      ? bd_parts_list_in_archive (**paths, options.archives)
                      : NULL;

  if (members != NULL)
    {
      g_strfreev (*paths);
      *paths = members;
      source = bd_load_open (*members, &options, cancellable, error);
    }
  else if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));

  return (File){ **paths, source, *paths + 1 };
}

/* Returns one profile of @first, which may be NULL, and of all the request's files. */
static BdProfile *
join (const BdOpenRequest *self,
      const BdProfile *first,
      GArray *stamps,
      GCancellable *cancellable,
      GError **error)
{
  g_autoptr (GPtrArray) recordings = list_recordings (self);
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_profile_unref);
  g_autoptr (GArray) captures = g_array_new (FALSE, FALSE, sizeof (File));

  g_array_set_clear_func (captures, file_clear);
  if (first != NULL)
    g_ptr_array_add (parts, bd_profile_ref (first));

  for (guint i = 0; i < recordings->len; i++)
    {
      guint n_given = g_strv_length (recordings->pdata[i]);
      File file = open_recording (self, (GStrv *) &recordings->pdata[i], cancellable, error);

      if (file.source != NULL && bd_capture_detect (&file.source))
        {
          g_array_append_val (captures, file);
          continue;
        }

      BdProfile *part = file.source != NULL ? read_file (self, &file, cancellable, error) : NULL;

      if (part == NULL)
        return NULL;
      g_ptr_array_add (parts, announce (self, file.path, part));
      for (guint n_left = n_given - 1; n_left > 0 && self->observer.made != NULL; n_left--)
        self->observer.made (file.other_parts[n_left - 1], NULL, self->observer.data);
    }

  /* The loader says what to do with a capture that comes alone. */
  if (parts->len == 0)
    return read_file (self, &g_array_index (captures, File, 0), cancellable, error);

  BdProfile *whole =
      parts->len > 1 ? bd_join ((const BdProfile *const *) parts->pdata, parts->len, stamps, error)
                     : bd_profile_ref (parts->pdata[0]);

  return join_captures (self, whole, captures, cancellable, error);
}

static BdProfile *
join_and_label (const BdOpenRequest *self,
                const BdProfile *first,
                GArray *stamps,
                GCancellable *cancellable,
                GError **error)
{
  const GPtrArray *rules = self->edits.label_rules;
  BdProfile *profile = join (self, first, stamps, cancellable, error);

  for (guint i = 0; profile != NULL && rules != NULL && i < rules->len; i++)
    {
      g_autoptr (BdProfile) plain = profile;

      profile = bd_labelling_apply (plain, rules->pdata[i], error);
    }

  return announce (self, NULL, profile);
}

/* Applies the rest of the plan to a profile that is joined and labelled. */
static BdJobInput *
compact (const BdOpenRequest *self,
         const BdProfile *whole,
         const BdQuery *query,
         const GArray *stamps,
         GCancellable *cancellable,
         GError **error)
{
  const BdEditPlan *plan = &self->edits;

  if (!compacts (plan))
    return bd_job_input_new (whole, query);

  const BdEdits edits = { plan->keep_shown ? query : NULL, plan->thread_markers, plan->merge_runs,
                          plan->strip, stamps };
  g_autoptr (BdProfile) edited =
      announce (self, NULL, bd_edits_apply (&edits, whole, cancellable, error));

  if (edited == NULL)
    return NULL;

  /* A copy has indexes of its own, so only the direction and the metric's name carry over. */
  g_autoptr (BdQuery) next = plan->keep_shown ? bd_query_new (edited) : bd_query_new_first (edited);
  BdMetricIndex metric = bd_profile_find_metric (
      edited, bd_profile_get_string (whole, whole->metrics[query->metric].id));

  if (plan->keep_shown && metric != BD_NONE)
    next->metric = metric;
  next->inverted = query->inverted;
  return bd_job_input_new (edited, next);
}

BdJobInput *
bd_open_request_run (const BdOpenRequest *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) stamps = g_array_new (FALSE, FALSE, sizeof (BdRunStamp));
  g_autoptr (BdProfile) whole = join_and_label (self, NULL, stamps, cancellable, error);
  g_autoptr (BdQuery) query =
      whole != NULL ? bd_query_choice_resolve (&self->choice, whole, error) : NULL;

  return query != NULL ? compact (self, whole, query, stamps, cancellable, error) : NULL;
}

void
bd_edit_request_free (BdEditRequest *self)
{
  g_clear_pointer (&self->session, bd_session_unref);
  g_clear_pointer (&self->shown, bd_job_input_free);
  bd_edit_plan_clear (&self->edits);
  g_free (self);
}

BdJobInput *
bd_edit_request_run (BdEditRequest *self, GCancellable *cancellable, GError **error)
{
  const BdQuery *shown = self->shown->query;
  gboolean is_preserved = bd_edit_plan_preserves_query (&self->edits, shown);

  g_assert (is_preserved || !self->edits.keep_shown);

  if (!bd_edit_plan_read_labels (&self->edits, error))
    return NULL;

  const BdOpenRequest steps = { self->session, .edits = self->edits };
  g_autoptr (GArray) stamps = g_array_new (FALSE, FALSE, sizeof (BdRunStamp));
  g_autoptr (BdProfile) whole =
      join_and_label (&steps, self->shown->profile, stamps, cancellable, error);

  if (whole == NULL)
    return NULL;

  /* A capture adds only side tables. */
  is_preserved |= whole->tracks == self->shown->profile->tracks;

  g_autoptr (BdQuery) query = is_preserved ? bd_query_copy (shown) : bd_query_new_first (whole);

  query->inverted = shown->inverted;
  return compact (&steps, whole, query, stamps, cancellable, error);
}
