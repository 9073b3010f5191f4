#include "config.h"

#include "app/document/bd-document.h"

#include <glib/gi18n.h>

#include "app/document/bd-query-labels.h"
#include "profile/bd-excerpt.h"

struct _BdDocument
{
  BdBaseDocument parent_instance;

  char *path;
  GPtrArray *inputs;
  BdProfile *profile;
  BdHistory history;
  BdQueryResult *result;
  BdColorBy color_by;

  /* The selection is named in a way that outlasts a tree. */
  BdFunctionIndex selected;
  GArray *call_path; /* the functions down to the selected call; NULL for the heaviest one */
  gboolean call_path_is_inverted;

  BdJob *job;
  BdJob *symbols_job;
  BdSession *session;
};

G_DEFINE_FINAL_TYPE (BdDocument, bd_document, BD_TYPE_BASE_DOCUMENT)

enum
{
  PROP_INVERT = 1,
  PROP_HIDE_IDLE,
  PROP_FRAMES,
  PROP_METRIC,
  PROP_COLOR_BY,
  PROP_SHOWN,
  PROP_MATCHES,
  PROP_SELECTION,
  N_PROPS,
};

/* The changes that may give each property a new value. */
static const BdChanges causes[N_PROPS] = {
  [PROP_INVERT] = BD_CHANGED_QUERY,
  [PROP_HIDE_IDLE] = BD_CHANGED_QUERY,
  [PROP_FRAMES] = BD_CHANGED_QUERY,
  [PROP_METRIC] = BD_CHANGED_QUERY,
  [PROP_COLOR_BY] = BD_CHANGED_COLORS,
  [PROP_SHOWN] = BD_CHANGED_QUERY | BD_CHANGED_COSTS,
  [PROP_MATCHES] = BD_CHANGED_QUERY | BD_CHANGED_MATCHES,
  [PROP_SELECTION] = BD_CHANGED_QUERY | BD_CHANGED_COSTS | BD_CHANGED_SELECTION,
};

static const char *const frames_names[] = {
  [BD_FRAMES_ALL] = "all",
  [BD_FRAMES_JS] = "js",
  [BD_FRAMES_NATIVE] = "native",
};

static const char *const color_by_names[] = {
  [BD_COLOR_BY_CATEGORY] = "category",
  [BD_COLOR_BY_LIBRARY] = "library",
};

static GParamSpec *properties[N_PROPS];
static guint failed_signal;

typedef struct
{
  BdJobInput *input;
  BdQueryResult *previous; /* may be NULL */
} Request;

static void
request_free (gpointer data)
{
  Request *request = data;

  bd_job_input_free (request->input);
  g_clear_pointer (&request->previous, bd_query_result_unref);
  g_free (request);
}

static gpointer
run_query (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  return bd_query_result_new (request->input->profile, request->input->query, request->previous,
                              cancellable, error);
}

static void
emit_changed (BdDocument *self, BdChanges changes)
{
  const GError *problem = self->result != NULL ? self->result->search_error : NULL;

  if (changes & BD_CHANGED_PROFILE)
    {
      g_autofree char *summary = bd_summarize_profile (self->profile);

      g_object_set (self, "summary", summary, NULL);
    }
  if (changes & BD_CHANGED_QUERY)
    g_object_set (self, "search", bd_document_get_query (self)->search, NULL);
  if (changes & BD_CHANGED_MATCHES)
    g_object_set (self, "search-problem", problem != NULL ? problem->message : NULL, NULL);

  for (guint id = 1; id < N_PROPS; id++)
    if (changes & causes[id])
      g_object_notify_by_pspec (G_OBJECT (self), properties[id]);
  bd_base_document_emit_changed (self, changes);
}

static void
query_done_cb (gpointer owner, gpointer result, const GError *error)
{
  BdDocument *self = owner;

  if (error != NULL)
    {
      /* The numbers on show must be those of the query on show. */
      if (self->result != NULL)
        {
          bd_history_push (&self->history, self->result->query);
          emit_changed (self, BD_CHANGED_QUERY);
        }
      g_signal_emit (self, failed_signal, 0, error->message);
      return;
    }

  g_autoptr (BdQueryResult) previous = g_steal_pointer (&self->result);
  BdChanges changes = BD_CHANGED_MATCHES;

  self->result = result;
  if (previous == NULL || previous->breakdown != self->result->breakdown)
    changes |= BD_CHANGED_COSTS;
  if (previous == NULL || previous->tree != self->result->tree)
    changes |= BD_CHANGED_TREE;
  emit_changed (self, changes);
}

static const BdJobKind query_job = {
  .run = run_query,
  .done = query_done_cb,
  .free_input = request_free,
  .free_result = (GDestroyNotify) bd_query_result_unref,
};

static void
start_query (BdDocument *self, BdChanges changes)
{
  Request *request = g_new (Request, 1);

  request->input = bd_job_input_new (self->profile, bd_document_get_query (self));
  request->previous = self->result != NULL ? bd_query_result_ref (self->result) : NULL;
  bd_job_start (self->job, request);
  emit_changed (self, changes);
}

static void
symbols_found_cb (gpointer self, gpointer data, const GError *error)
{
  g_autoptr (BdSymbolResult) result = data;

  if (error != NULL)
    g_signal_emit (self, failed_signal, 0, error->message);
  else if (result->profile != NULL)
    bd_document_replace_profile (self, result->profile, result->function_map);
}

static const BdJobKind symbols_job = {
  .run = (BdJobFunc) bd_symbol_request_run,
  .done = symbols_found_cb,
  .free_input = (GDestroyNotify) bd_symbol_request_free,
  .free_result = (GDestroyNotify) bd_symbol_result_free,
};

static void
search_changed_cb (BdDocument *self)
{
  const char *text = bd_base_document_get_search (self);
  g_autoptr (BdQuery) query = bd_document_dup_query (self);

  bd_query_set_search (query, text[0] != '\0' ? text : NULL);
  bd_document_set_query (self, query);
}

gboolean
bd_document_has_selection (gpointer self)
{
  return BD_DOCUMENT (self)->result != NULL && BD_DOCUMENT (self)->selected != BD_NONE;
}

static void
bd_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  BdDocument *self = BD_DOCUMENT (object);
  const BdProfile *profile = self->profile;
  const BdQuery *query = bd_document_get_query (self);

  if (id == PROP_INVERT)
    g_value_set_boolean (value, query->inverted);
  else if (id == PROP_HIDE_IDLE)
    g_value_set_boolean (value, query->hide_idle);
  else if (id == PROP_FRAMES)
    g_value_set_string (value, frames_names[query->frames]);
  else if (id == PROP_METRIC)
    g_value_set_string (value, bd_profile_get_string (profile, profile->metrics[query->metric].id));
  else if (id == PROP_COLOR_BY)
    g_value_set_string (value, color_by_names[self->color_by]);
  else if (id == PROP_SHOWN && self->result != NULL)
    g_value_take_string (value, bd_summarize_costs (self->result));
  else if (id == PROP_MATCHES && self->result != NULL)
    g_value_take_string (value, bd_summarize_matches (self->result));
  else if (id == PROP_SELECTION && bd_document_has_selection (self))
    g_value_set_string (value, bd_profile_get_function_name (profile, self->selected));
  else
    g_value_set_string (value, "");
}

/* A name that is unknown changes nothing. */
static void
bd_document_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  BdDocument *self = BD_DOCUMENT (object);
  g_autoptr (BdQuery) query = bd_document_dup_query (self);

  if (id == PROP_INVERT)
    query->inverted = g_value_get_boolean (value);
  else if (id == PROP_HIDE_IDLE)
    query->hide_idle = g_value_get_boolean (value);
  else if (id == PROP_METRIC)
    query->metric = bd_profile_find_metric (self->profile, g_value_get_string (value));

  for (BdFrameFilter frames = 0; id == PROP_FRAMES && frames < G_N_ELEMENTS (frames_names);
       frames++)
    if (g_str_equal (frames_names[frames], g_value_get_string (value)))
      query->frames = frames;

  for (BdColorBy by = 0; id == PROP_COLOR_BY && by < G_N_ELEMENTS (color_by_names); by++)
    if (g_str_equal (color_by_names[by], g_value_get_string (value)))
      {
        self->color_by = by;
        emit_changed (self, BD_CHANGED_COLORS);
      }

  if (query->metric != BD_NONE)
    bd_document_set_query (self, query);
}

static void
bd_document_finalize (GObject *object)
{
  BdDocument *self = BD_DOCUMENT (object);

  bd_job_free (self->job);
  bd_job_free (self->symbols_job);
  g_clear_pointer (&self->session, bd_session_unref);
  g_clear_pointer (&self->call_path, g_array_unref);
  g_clear_pointer (&self->result, bd_query_result_unref);
  bd_history_clear (&self->history);
  bd_profile_unref (self->profile);
  g_ptr_array_unref (self->inputs);
  g_free (self->path);

  G_OBJECT_CLASS (bd_document_parent_class)->finalize (object);
}

static void
bd_document_class_init (BdDocumentClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = bd_document_get_property;
  object_class->set_property = bd_document_set_property;
  object_class->finalize = bd_document_finalize;

  properties[PROP_INVERT] = g_param_spec_boolean ("invert", NULL, NULL, FALSE, BD_PARAM_SETTING);
  properties[PROP_HIDE_IDLE] =
      g_param_spec_boolean ("hide-idle", NULL, NULL, FALSE, BD_PARAM_SETTING);
  properties[PROP_FRAMES] = g_param_spec_string ("frames", NULL, NULL, "all", BD_PARAM_SETTING);
  properties[PROP_METRIC] = g_param_spec_string ("metric", NULL, NULL, "", BD_PARAM_SETTING);
  properties[PROP_COLOR_BY] =
      g_param_spec_string ("color-by", NULL, NULL, "category", BD_PARAM_SETTING);
  properties[PROP_SHOWN] = g_param_spec_string ("shown", NULL, NULL, "", BD_PARAM_READING);
  properties[PROP_MATCHES] = g_param_spec_string ("matches", NULL, NULL, "", BD_PARAM_READING);
  properties[PROP_SELECTION] = g_param_spec_string ("selection", NULL, NULL, "", BD_PARAM_READING);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  failed_signal = g_signal_new ("failed", BD_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
bd_document_init (BdDocument *self)
{
  self->inputs = g_ptr_array_new_with_free_func (g_object_unref);
  self->selected = BD_NONE;
  self->job = bd_job_new (&query_job, bd_base_document_get_jobs (self), self);
  self->symbols_job = bd_job_new (&symbols_job, bd_base_document_get_jobs (self), self);
  g_signal_connect (self, "notify::search", G_CALLBACK (search_changed_cb), NULL);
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
  g_autofree char *title = bd_document_title_for_path (path);
  BdDocument *self = g_object_new (BD_TYPE_DOCUMENT, "title", title, NULL);

  self->path = g_strdup (path);
  self->profile = bd_profile_ref (profile);
  self->color_by = bd_color_by_suggest (profile);
  bd_history_init (&self->history, query);
  start_query (self, BD_CHANGED_PROFILE | BD_CHANGED_QUERY);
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
  g_ptr_array_add (self->inputs, g_object_ref (version));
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

const BdProfile *
bd_document_get_profile (BdDocument *self)
{
  return self->profile;
}

static void
remap_selection (BdDocument *self, const BdFunctionIndex *function_map)
{
  if (self->selected == BD_NONE)
    return;

  self->selected = function_map[self->selected];
  for (guint i = 0; self->call_path != NULL && i < self->call_path->len; i++)
    {
      BdFunctionIndex *function = &g_array_index (self->call_path, BdFunctionIndex, i);

      *function = function_map[*function];
      if (*function == BD_NONE)
        g_clear_pointer (&self->call_path, g_array_unref);
    }
}

void
bd_document_replace_profile (BdDocument *self,
                             const BdProfile *profile,
                             const BdFunctionIndex *function_map)
{
  g_autoptr (BdProfile) old = self->profile;

  self->profile = bd_profile_ref (profile);
  g_clear_pointer (&self->result, bd_query_result_unref);
  for (guint i = 0; i < self->history.queries->len; i++)
    bd_query_remap (self->history.queries->pdata[i], function_map);
  remap_selection (self, function_map);
  start_query (self, BD_CHANGED_PROFILE | BD_CHANGED_QUERY | BD_CHANGED_SELECTION);
}

void
bd_document_symbolicate (BdDocument *self, BdSession *session)
{
  G_GNUC_UNUSED g_autoptr (BdSession) old = self->session;

  self->session = bd_session_ref (session);
  bd_job_start (self->symbols_job, bd_symbol_request_new (session, self->path, self->profile));
}

BdSession *
bd_document_dup_session (BdDocument *self)
{
  return self->session != NULL ? bd_session_ref (self->session)
                               : bd_session_new (NULL, BD_SYMBOL_SEARCH_LOCAL, NULL);
}

gboolean
bd_document_is_symbolicating (BdDocument *self)
{
  return bd_job_is_running (self->symbols_job);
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
  start_query (self, BD_CHANGED_QUERY);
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
    g_clear_pointer (&self->result, bd_query_result_unref);
  start_query (self, BD_CHANGED_QUERY);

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
  start_query (self, BD_CHANGED_QUERY);
}

const BdQueryResult *
bd_document_get_result (BdDocument *self)
{
  return self->result;
}

/* A page shows a replaced profile's tree until the new result is in. */
static gboolean
is_own_tree (BdDocument *self, const BdCallTree *tree)
{
  return tree != NULL && bd_call_tree_get_breakdown (tree)->profile == self->profile;
}

BdFunctionIndex
bd_document_get_selected_function (BdDocument *self)
{
  return self->selected;
}

BdNodeIndex
bd_document_find_selected_node (BdDocument *self, BdCallTree *tree)
{
  if (self->selected == BD_NONE || !is_own_tree (self, tree))
    return BD_NONE;

  if (self->call_path != NULL && self->call_path_is_inverted == bd_call_tree_is_inverted (tree))
    {
      BdNodeIndex node = bd_call_tree_follow (tree, self->call_path);

      if (bd_call_tree_get_node (tree, node)->depth == self->call_path->len)
        return node;
    }

  return bd_call_tree_find_function (tree, self->selected);
}

void
bd_document_select_function (BdDocument *self, BdFunctionIndex function)
{
  g_return_if_fail (function == BD_NONE || function < self->profile->n_functions);

  g_clear_pointer (&self->call_path, g_array_unref);
  self->selected = function;
  emit_changed (self, BD_CHANGED_SELECTION);
}

void
bd_document_select_node (BdDocument *self, const BdCallTree *tree, BdNodeIndex node)
{
  if (!is_own_tree (self, tree))
    return;

  gboolean is_call = node != BD_NONE && node != BD_NODE_ROOT;

  g_clear_pointer (&self->call_path, g_array_unref);
  self->selected = is_call ? bd_call_tree_get_node (tree, node)->function : BD_NONE;
  self->call_path = is_call ? bd_call_tree_dup_functions (tree, node) : NULL;
  self->call_path_is_inverted = bd_call_tree_is_inverted (tree);
  emit_changed (self, BD_CHANGED_SELECTION);
}

BdColorBy
bd_document_get_color_by (BdDocument *self)
{
  return self->color_by;
}
