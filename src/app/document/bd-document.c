#include "config.h"

#include "app/document/bd-document.h"

#include <glib/gi18n.h>

#include "app/document/bd-selection.h"
#include "profile/bd-excerpt.h"
#include "session/bd-job.h"

struct _BdDocument
{
  GObject parent_instance;

  char *path;
  char *title;
  GPtrArray *inputs;
  BdProfile *profile;
  BdHistory history;
  BdQueryResult *answer;
  BdSelection selection;
  BdColorBy color_by;

  BdJobGroup *jobs;
  BdJob *job;
};

G_DEFINE_FINAL_TYPE (BdDocument, bd_document, G_TYPE_OBJECT)

static guint changed_signal;
static guint failed_signal;

typedef struct
{
  BdJobInput *input;
  BdQueryResult *previous; /* may be NULL */
} Question;

static void
question_free (gpointer data)
{
  Question *question = data;

  bd_job_input_free (question->input);
  g_clear_pointer (&question->previous, bd_query_result_unref);
  g_free (question);
}

static gpointer
answer_question (gpointer data, GCancellable *cancellable, GError **error)
{
  const Question *question = data;

  return bd_query_result_new (question->input->profile, question->input->query, question->previous,
                              cancellable, error);
}

static void
emit_changed (BdDocument *self, BdChanges changes)
{
  g_signal_emit (self, changed_signal, 0, changes);
}

static void
answered_cb (gpointer owner, gpointer result, const GError *error)
{
  BdDocument *self = owner;

  if (error != NULL)
    {
      /* The numbers on show must be those of the query on show. */
      if (self->answer != NULL)
        {
          bd_history_push (&self->history, self->answer->query);
          emit_changed (self, BD_CHANGED_QUERY);
        }
      g_signal_emit (self, failed_signal, 0, error->message);
      return;
    }

  g_autoptr (BdQueryResult) previous = g_steal_pointer (&self->answer);
  BdChanges changes = BD_CHANGED_MATCHES;

  self->answer = result;
  if (previous == NULL || previous->breakdown != self->answer->breakdown)
    changes |= BD_CHANGED_COSTS;
  if (previous == NULL || previous->tree != self->answer->tree)
    changes |= BD_CHANGED_TREE;
  emit_changed (self, changes);
}

static const BdJobKind answer_job = {
  .run = answer_question,
  .done = answered_cb,
  .free_input = question_free,
  .free_result = (GDestroyNotify) bd_query_result_unref,
};

static void
ask (BdDocument *self, BdChanges changes)
{
  Question *question = g_new (Question, 1);

  question->input = bd_job_input_new (self->profile, bd_document_get_query (self));
  question->previous = self->answer != NULL ? bd_query_result_ref (self->answer) : NULL;
  bd_job_start (self->job, question);
  emit_changed (self, changes);
}

static void
bd_document_finalize (GObject *object)
{
  BdDocument *self = BD_DOCUMENT (object);

  bd_job_free (self->job);
  g_object_unref (self->jobs);
  bd_selection_set_function (&self->selection, BD_NONE);
  g_clear_pointer (&self->answer, bd_query_result_unref);
  bd_history_clear (&self->history);
  bd_profile_unref (self->profile);
  g_ptr_array_unref (self->inputs);
  g_free (self->title);
  g_free (self->path);

  G_OBJECT_CLASS (bd_document_parent_class)->finalize (object);
}

static void
bd_document_class_init (BdDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = bd_document_finalize;

  changed_signal = g_signal_new ("changed", BD_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  failed_signal = g_signal_new ("failed", BD_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
bd_document_init (BdDocument *self)
{
  self->inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_file_version_unref);
  self->selection = BD_SELECTION_NONE;
  self->jobs = bd_job_group_new ();
  self->job = bd_job_new (&answer_job, self->jobs, self);
}

char *
bd_document_title_for_path (const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);

  return bd_excerpt_line (g_str_equal (path, "-") ? _ ("Standard input") : name);
}

BdDocument *
bd_document_new (const char *path, const BdProfile *profile, const BdQuery *query)
{
  BdDocument *self = g_object_new (BD_TYPE_DOCUMENT, NULL);

  self->path = g_strdup (path);
  self->title = bd_document_title_for_path (path);
  self->profile = bd_profile_ref (profile);
  self->color_by = bd_color_by_suggest (profile);
  bd_history_init (&self->history, query);
  ask (self, BD_CHANGED_QUERY);
  return self;
}

BdDocument *
bd_document_new_derived (BdDocument *origin, const BdProfile *profile, const BdQuery *query)
{
  BdDocument *self = bd_document_new (origin->path, profile, query);

  for (guint i = 0; i < origin->inputs->len; i++)
    bd_document_add_input (self, origin->inputs->pdata[i]);

  return self;
}

void
bd_document_add_input (BdDocument *self, BdFileVersion *version)
{
  g_ptr_array_add (self->inputs, bd_file_version_ref (version));
}

const GPtrArray *
bd_document_get_inputs (BdDocument *self)
{
  return self->inputs;
}

const char *
bd_document_get_path (BdDocument *self)
{
  return self->path;
}

const char *
bd_document_get_title (BdDocument *self)
{
  return self->title;
}

const BdProfile *
bd_document_get_profile (BdDocument *self)
{
  return self->profile;
}

BdJobGroup *
bd_document_get_jobs (BdDocument *self)
{
  return self->jobs;
}

void
bd_document_replace_profile (BdDocument *self,
                             const BdProfile *profile,
                             const BdFunctionIndex *function_map)
{
  g_autoptr (BdProfile) old = self->profile;

  self->profile = bd_profile_ref (profile);
  g_clear_pointer (&self->answer, bd_query_result_unref);
  for (guint i = 0; i < self->history.queries->len; i++)
    bd_query_remap (self->history.queries->pdata[i], function_map);
  bd_selection_remap (&self->selection, function_map);
  ask (self, BD_CHANGED_PROFILE | BD_CHANGED_QUERY | BD_CHANGED_SELECTION);
}

const BdQuery *
bd_document_get_query (BdDocument *self)
{
  return bd_history_get_current (&self->history);
}

BdQuery *
bd_document_dup_query (BdDocument *self)
{
  return bd_query_copy (bd_document_get_query (self));
}

void
bd_document_set_query (BdDocument *self, const BdQuery *query)
{
  if (bd_query_equal (query, bd_document_get_query (self)))
    return;

  bd_history_push (&self->history, query);
  ask (self, BD_CHANGED_QUERY);
}

void
bd_document_set_range (BdDocument *self, BdRange range)
{
  g_autoptr (BdQuery) query = bd_document_dup_query (self);

  query->range = range;
  bd_document_set_query (self, query);
}

BdMeasure
bd_document_swap_measure (BdDocument *self, BdMeasure measure)
{
  const BdQuery *query = bd_document_get_query (self);
  BdMeasure old = { query->metric, query->inverted };

  bd_history_set_measure (&self->history, measure);
  if (old.metric != measure.metric || old.inverted != measure.inverted)
    g_clear_pointer (&self->answer, bd_query_result_unref);
  ask (self, BD_CHANGED_QUERY);

  return old;
}

gboolean
bd_document_can_step (BdDocument *self, int step)
{
  return bd_history_can_step (&self->history, step);
}

void
bd_document_step (BdDocument *self, int step)
{
  bd_history_step (&self->history, step);
  ask (self, BD_CHANGED_QUERY);
}

const BdQueryResult *
bd_document_get_result (BdDocument *self)
{
  return self->answer;
}

/* A page shows a replaced profile's tree until the new answer is in. */
static gboolean
is_own_tree (BdDocument *self, const BdCallTree *tree)
{
  return tree != NULL && bd_call_tree_get_breakdown (tree)->profile == self->profile;
}

BdFunctionIndex
bd_document_get_selected_function (BdDocument *self)
{
  return self->selection.function;
}

BdNodeIndex
bd_document_find_selected_node (BdDocument *self, BdCallTree *tree)
{
  return is_own_tree (self, tree) ? bd_selection_find_node (&self->selection, tree) : BD_NONE;
}

void
bd_document_select_function (BdDocument *self, BdFunctionIndex function)
{
  g_return_if_fail (function == BD_NONE || function < self->profile->n_functions);

  bd_selection_set_function (&self->selection, function);
  emit_changed (self, BD_CHANGED_SELECTION);
}

void
bd_document_select_node (BdDocument *self, const BdCallTree *tree, BdNodeIndex node)
{
  if (!is_own_tree (self, tree))
    return;

  bd_selection_set_node (&self->selection, tree, node);
  emit_changed (self, BD_CHANGED_SELECTION);
}

BdColorBy
bd_document_get_color_by (BdDocument *self)
{
  return self->color_by;
}

void
bd_document_set_color_by (BdDocument *self, BdColorBy color_by)
{
  self->color_by = color_by;
  emit_changed (self, BD_CHANGED_COLORS);
}
