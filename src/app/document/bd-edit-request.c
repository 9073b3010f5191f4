#include "app/document/bd-edit-request.h"

#include "edit/bd-join.h"
#include "edit/bd-labelling.h"
#include "formats/bd-load.h"
#include "session/bd-first-query.h"
#include "symbols/bd-symbolicate.h"

typedef BdProfile *(*Step) (const BdEditRequest *self,
                            const BdProfile *profile,
                            GCancellable *cancellable,
                            GError **error);

BdEditRequest *
bd_edit_request_new (void)
{
  return g_new0 (BdEditRequest, 1);
}

void
bd_edit_request_free (BdEditRequest *self)
{
  g_free (self->join_path);
  g_free (self->labels);
  g_free (self->thread_markers);
  g_clear_pointer (&self->input, bd_job_input_free);
  g_clear_pointer (&self->symbols, bd_symbol_search_unref);
  g_free (self);
}

/* This comes first, because the query belongs to the profile as it is on show. */
static BdProfile *
keep_shown (const BdEditRequest *self,
            const BdProfile *profile,
            GCancellable *cancellable,
            GError **error)
{
  return bd_edits_apply (&(BdEdits){ .query = self->keep_shown ? self->input->query : NULL },
                         profile, cancellable, error);
}

static BdProfile *
join (const BdEditRequest *self,
      const BdProfile *profile,
      GCancellable *cancellable,
      GError **error)
{
  if (self->join_path == NULL)
    return bd_profile_ref (profile);

  g_autoptr (BdSymbolSearch) search =
      bd_symbol_search_new_for_profile (self->symbols, self->join_path);
  g_autoptr (BdProfile) recorded = bd_load_file (
      self->join_path, &(BdLoadOptions){ .symbols = self->symbols }, cancellable, error);
  g_autoptr (BdProfile) other =
      recorded != NULL ? bd_symbolicate (recorded, search, cancellable, error) : NULL;

  return other != NULL ? bd_join ((const BdProfile *[]){ profile, other }, 2, error) : NULL;
}

static BdProfile *
label (const BdEditRequest *self,
       const BdProfile *profile,
       GCancellable *cancellable,
       GError **error)
{
  if (self->labels == NULL)
    return bd_profile_ref (profile);

  g_autoptr (BdLabelRules) rules = bd_label_rules_load (self->labels, error);

  return rules != NULL ? bd_labelling_apply (profile, rules, error) : NULL;
}

static BdProfile *
compact (const BdEditRequest *self,
         const BdProfile *profile,
         GCancellable *cancellable,
         GError **error)
{
  BdEdits edits = { NULL, self->thread_markers, self->merge_runs, self->strip };

  return bd_edits_apply (&edits, profile, cancellable, error);
}

static BdQuery *
choose_query (const BdEditRequest *self, const BdProfile *edited)
{
  const BdProfile *before = self->input->profile;

  /* Labels alone leave all that a query refers to in place. */
  if (!self->keep_shown && self->join_path == NULL && self->thread_markers == NULL &&
      !self->merge_runs && self->strip == 0)
    return bd_query_copy (self->input->query);

  BdQuery *query = self->keep_shown ? bd_query_new (edited) : bd_query_new_first (edited);
  BdMetricIndex metric = bd_profile_find_metric (
      edited, bd_profile_get_string (before, before->metrics[self->input->query->metric].id));

  query->metric = self->keep_shown && metric != BD_NONE ? metric : query->metric;
  query->inverted = self->input->query->inverted;
  return query;
}

BdJobInput *
bd_edit_request_run (const BdEditRequest *self, GCancellable *cancellable, GError **error)
{
  static const Step steps[] = { keep_shown, join, label, compact };
  g_autoptr (BdProfile) edited = bd_profile_ref (self->input->profile);

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      g_autoptr (BdProfile) before = g_steal_pointer (&edited);

      edited = steps[i](self, before, cancellable, error);
      if (edited == NULL)
        return NULL;
    }

  g_autoptr (BdQuery) query = choose_query (self, edited);

  return bd_job_input_new (edited, query);
}
