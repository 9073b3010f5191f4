#include "session/bd-open-request.h"

#include "edit/bd-join.h"
#include "edit/bd-labelling.h"
#include "formats/bd-load.h"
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

static BdProfile *
read_file (const BdOpenRequest *self, const char *path, GCancellable *cancellable, GError **error)
{
  const BdLoadOptions options = {
    .progress = self->observer.progress,
    .progress_data = self->observer.data,
    .symbols = self->session->symbols,
    .archives = self->session->archives,
  };
  g_autoptr (BdProfile) recorded = bd_load_file (path, &options, cancellable, error);

  if (recorded == NULL || self->skip_symbols)
    return g_steal_pointer (&recorded);

  bd_stack_rewrite_set_in_place (recorded, TRUE);

  BdProfile *named = bd_session_symbolicate (self->session, path, recorded, cancellable, error);

  bd_stack_rewrite_set_in_place (recorded, FALSE);
  return named;
}

/* Returns one profile of @first, which may be NULL, and of all the request's files. */
static BdProfile *
join (const BdOpenRequest *self, const BdProfile *first, GCancellable *cancellable, GError **error)
{
  const GStrv lists[] = { self->paths, self->edits.joined_paths };
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_profile_unref);

  if (first != NULL)
    g_ptr_array_add (parts, bd_profile_ref (first));

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    for (GStrv path = lists[i]; path != NULL && *path != NULL; path++)
      {
        BdProfile *part = read_file (self, *path, cancellable, error);

        if (part == NULL)
          return NULL;
        g_ptr_array_add (parts, announce (self, *path, part));
      }

  return parts->len > 1 ? bd_join ((const BdProfile *const *) parts->pdata, parts->len, error)
                        : bd_profile_ref (parts->pdata[0]);
}

static BdProfile *
join_and_label (const BdOpenRequest *self,
                const BdProfile *first,
                GCancellable *cancellable,
                GError **error)
{
  const GPtrArray *rules = self->edits.label_rules;
  BdProfile *profile = join (self, first, cancellable, error);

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
         GCancellable *cancellable,
         GError **error)
{
  const BdEditPlan *plan = &self->edits;

  if (!compacts (plan))
    return bd_job_input_new (whole, query);

  const BdEdits edits = { plan->keep_shown ? query : NULL, plan->thread_markers, plan->merge_runs,
                          plan->strip };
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
  g_autoptr (BdProfile) whole = join_and_label (self, NULL, cancellable, error);
  g_autoptr (BdQuery) query =
      whole != NULL ? bd_query_choice_resolve (&self->choice, whole, error) : NULL;

  return query != NULL ? compact (self, whole, query, cancellable, error) : NULL;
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
  g_autoptr (BdProfile) whole = join_and_label (&steps, self->shown->profile, cancellable, error);

  if (whole == NULL)
    return NULL;

  g_autoptr (BdQuery) query = is_preserved ? bd_query_copy (shown) : bd_query_new_first (whole);

  query->inverted = shown->inverted;
  return compact (&steps, whole, query, cancellable, error);
}
