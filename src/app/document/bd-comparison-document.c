#include "config.h"

#include "app/document/bd-comparison-document.h"

#include <glib/gi18n.h>

#include "profile/bd-excerpt.h"
#include "profile/bd-heap-graph.h"
#include "profile/bd-wording.h"
#include "session/bd-side-names.h"

struct _BdComparisonDocument
{
  BdBaseDocument parent_instance;

  GPtrArray *sides[BD_N_SIDES];
  BdCompareSettings settings;
  GHashTable *scopes; /* each document -> the part of its query that matters here */
  gboolean is_active;
  gboolean is_stale;

  BdCompareResult *result;
  GError *error;
  BdFunctionIndex selected;
  BdSearch *search;

  BdJob *compare_job;
  BdJob *search_job;
};

G_DEFINE_FINAL_TYPE (BdComparisonDocument, bd_comparison_document, BD_TYPE_BASE_DOCUMENT)

static GParamSpec *result_property;

typedef struct
{
  BdComparison *comparison;
  char *text;
} SearchInput;

static void
search_input_free (gpointer data)
{
  SearchInput *input = data;

  bd_comparison_unref (input->comparison);
  g_free (input->text);
  g_free (input);
}

static gpointer
run_search (gpointer data, GCancellable *cancellable, GError **error)
{
  const SearchInput *input = data;
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdBreakdown) breakdown = bd_compare_ledger_get_breakdown (
      input->comparison->ledger, input->comparison->catalog, BD_AFTER, &allocator);

  return bd_allocator_check (&allocator, error) ? bd_search_new (breakdown, input->text, error)
                                                : NULL;
}

static void
searched_cb (gpointer owner, gpointer search, const GError *error)
{
  BdComparisonDocument *self = owner;

  g_clear_pointer (&self->search, bd_search_unref);
  self->search = search;
  g_object_set (self, "search-problem", error != NULL ? error->message : NULL, NULL);
  bd_base_document_emit_changed (self, BD_COMPARISON_DOCUMENT_MATCHES);
}

static const BdJobKind search_job = {
  .run = run_search,
  .done = searched_cb,
  .free_input = search_input_free,
  .free_result = (GDestroyNotify) bd_search_unref,
};

static void
start_search (BdComparisonDocument *self)
{
  const char *text = bd_base_document_get_search (self);

  if (self->result == NULL || text[0] == '\0')
    {
      bd_job_cancel (self->search_job);
      g_clear_pointer (&self->search, bd_search_unref);
      g_object_set (self, "search-problem", NULL, NULL);
      return;
    }

  SearchInput input = { bd_comparison_ref (self->result->comparison), g_strdup (text) };

  bd_job_start (self->search_job, g_memdup2 (&input, sizeof input));
}

static void
search_changed_cb (BdComparisonDocument *self)
{
  start_search (self);
  if (!bd_job_is_running (self->search_job))
    bd_base_document_emit_changed (self, BD_COMPARISON_DOCUMENT_MATCHES);
}

/* Each comparison numbers its functions anew. */
static BdFunctionIndex
find_again (const BdProfile *old, BdFunctionIndex function, const BdProfile *catalog)
{
  const char *name = bd_profile_get_function_name (old, function);
  g_autofree char *origin = bd_wording_origin (old, function);

  for (BdFunctionIndex other = 0; other < catalog->n_functions; other++)
    if (g_str_equal (name, bd_profile_get_function_name (catalog, other)))
      {
        g_autofree char *other_origin = bd_wording_origin (catalog, other);

        if (g_str_equal (origin, other_origin))
          return other;
      }

  return BD_NONE;
}

static void
take_outcome (BdComparisonDocument *self, BdCompareResult *result, const GError *error)
{
  g_autoptr (BdCompareResult) old = self->result;

  self->selected =
      self->selected != BD_NONE && result != NULL
          ? find_again (old->comparison->catalog, self->selected, result->comparison->catalog)
          : BD_NONE;
  self->result = result;
  g_clear_error (&self->error);
  self->error = error != NULL ? g_error_copy (error) : NULL;
  g_clear_pointer (&self->search, bd_search_unref);
  start_search (self);
  g_object_notify_by_pspec (G_OBJECT (self), result_property);
}

#define NEW_OUTCOME                                                                                \
  (BD_COMPARISON_DOCUMENT_RESULT | BD_COMPARISON_DOCUMENT_MATCHES |                                \
   BD_COMPARISON_DOCUMENT_SELECTION)

/* Between runs with names and runs without, every function would seem to have changed. */
static gboolean
awaits_symbols (BdComparisonDocument *self)
{
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    for (guint i = 0; i < self->sides[side]->len; i++)
      if (bd_document_is_symbolicating (self->sides[side]->pdata[i]))
        return TRUE;

  return FALSE;
}

static void
compared_cb (gpointer owner, gpointer data, const GError *error)
{
  BdComparisonDocument *self = owner;
  g_autoptr (BdCompareResult) result = data;

  self->is_stale |= awaits_symbols (self);
  if (self->is_stale)
    return;

  take_outcome (self, g_steal_pointer (&result), error);
  bd_base_document_emit_changed (self, NEW_OUTCOME);
}

static const BdJobKind compare_job = {
  .run = (BdJobFunc) bd_compare_request_run,
  .done = compared_cb,
  .free_input = (GDestroyNotify) bd_compare_request_free,
  .free_result = (GDestroyNotify) bd_compare_result_free,
};

gboolean
bd_comparison_document_is_due (BdComparisonDocument *self)
{
  return self->is_stale && self->is_active && !bd_comparison_document_is_empty (self);
}

/* Three heap snapshots are a series and not runs, so the one in the middle counts for no side. */
static gboolean
is_between (BdComparisonDocument *self, BdSideIndex side, guint run)
{
  return self->sides[BD_BEFORE]->len + self->sides[BD_AFTER]->len == 3 &&
         self->sides[side]->len == 2 && run == (side == BD_BEFORE ? 1 : 0) &&
         bd_profile_has_heap (bd_document_get_profile (self->sides[side]->pdata[run]));
}

static BdCompareRequest *
make_request (BdComparisonDocument *self)
{
  const BdCompareSettings *settings = &self->settings;
  BdCompareRequest *request = g_new0 (BdCompareRequest, 1);

  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    for (guint i = 0; i < self->sides[side]->len; i++)
      {
        BdDocument *document = self->sides[side]->pdata[i];

        if (is_between (self, side, i))
          continue;

        bd_compare_request_add_file (
            request, side, bd_document_get_path (document), bd_base_document_get_title (document),
            bd_document_get_profile (document), bd_document_get_query (document));
      }

  request->choice.metric = settings->metric[0] != '\0' ? g_strdup (settings->metric) : NULL;
  request->choice.has_frames = TRUE;
  request->choice.frames = settings->frames;
  request->split = settings->split[0] != '\0' ? g_strdup (settings->split) : NULL;
  request->options = (BdCompareOptions){
    settings->normalize, settings->min_effect_percent / 100, settings->threshold,
    CLAMP (settings->false_alarms_percent / 100, 1e-6, BD_MAX_FALSE_ALARMS), settings->is_in_turns
  };
  return request;
}

static void
compare_if_due (BdComparisonDocument *self)
{
  if (!bd_comparison_document_is_due (self) || awaits_symbols (self))
    return;

  self->is_stale = FALSE;
  bd_job_start (self->compare_job, make_request (self));
}

static void
note_changes (BdComparisonDocument *self, BdComparisonDocumentChanges changes)
{
  self->is_stale |= (changes & BD_COMPARISON_DOCUMENT_REQUEST) != 0;
  compare_if_due (self);
  bd_base_document_emit_changed (self, changes);
}

/* Returns whether the parts of the document's query that matter here are new. */
static gboolean
note_scope (BdComparisonDocument *self, BdDocument *document)
{
  const BdQuery *old = g_hash_table_lookup (self->scopes, document);
  BdQuery *scope = bd_document_dup_query (document);

  bd_query_set_search (scope, NULL);

  gboolean is_new = old == NULL || !bd_query_equal (old, scope);

  g_hash_table_insert (self->scopes, document, scope);
  return is_new;
}

static void
document_changed_cb (BdComparisonDocument *self, BdChanges changes, BdDocument *document)
{
  if (((changes & BD_CHANGED_QUERY) && note_scope (self, document)) ||
      (changes & BD_CHANGED_PROFILE))
    note_changes (self, BD_COMPARISON_DOCUMENT_REQUEST);
}

static void
release_documents (BdComparisonDocument *self)
{
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    while (self->sides[side]->len > 0)
      {
        g_autoptr (GObject) document = g_ptr_array_steal_index_fast (self->sides[side], 0);

        g_signal_handlers_disconnect_by_data (document, self);
        g_hash_table_remove (self->scopes, document);
      }
}

static void
adopt_documents (BdComparisonDocument *self, BdSideIndex side, const GPtrArray *documents)
{
  for (guint i = 0; i < documents->len; i++)
    {
      BdDocument *document = documents->pdata[i];

      g_ptr_array_add (self->sides[side], g_object_ref (document));
      note_scope (self, document);
      g_signal_connect_swapped (document, "changed", G_CALLBACK (document_changed_cb), self);
      g_signal_connect_swapped (document, "notify::busy", G_CALLBACK (compare_if_due), self);
    }
}

static void
bd_comparison_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  BdComparisonDocument *self = BD_COMPARISON_DOCUMENT (object);

  if (spec == result_property)
    g_value_set_pointer (value, self->result);
  else
    bd_compare_settings_get (&self->settings, id, value);
}

static void
bd_comparison_document_set_property (GObject *object,
                                     guint id,
                                     const GValue *value,
                                     GParamSpec *spec)
{
  BdComparisonDocument *self = BD_COMPARISON_DOCUMENT (object);
  g_auto (GValue) old = G_VALUE_INIT;

  bd_compare_settings_get (&self->settings, id, g_value_init (&old, spec->value_type));
  if (g_param_values_cmp (spec, &old, value) == 0)
    return;

  note_changes (self, bd_compare_settings_set (&self->settings, id, value));
  g_object_notify_by_pspec (object, spec);
}

static void
bd_comparison_document_finalize (GObject *object)
{
  BdComparisonDocument *self = BD_COMPARISON_DOCUMENT (object);

  g_clear_pointer (&self->result, bd_compare_result_free);
  g_clear_error (&self->error);
  g_clear_pointer (&self->search, bd_search_unref);
  bd_job_free (self->compare_job);
  bd_job_free (self->search_job);
  release_documents (self);
  g_ptr_array_unref (self->sides[BD_BEFORE]);
  g_ptr_array_unref (self->sides[BD_AFTER]);
  g_hash_table_unref (self->scopes);
  bd_compare_settings_clear (&self->settings);

  G_OBJECT_CLASS (bd_comparison_document_parent_class)->finalize (object);
}

static void
bd_comparison_document_class_init (BdComparisonDocumentClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = bd_comparison_document_get_property;
  object_class->set_property = bd_comparison_document_set_property;
  object_class->finalize = bd_comparison_document_finalize;

  result_property = g_param_spec_pointer ("result", NULL, NULL, G_PARAM_READABLE);
  g_object_class_install_property (object_class, bd_compare_settings_install (object_class),
                                   result_property);
}

static void
bd_comparison_document_init (BdComparisonDocument *self)
{
  self->sides[BD_BEFORE] = g_ptr_array_new_with_free_func (g_object_unref);
  self->sides[BD_AFTER] = g_ptr_array_new_with_free_func (g_object_unref);
  self->scopes = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) bd_query_free);
  self->selected = BD_NONE;
  self->compare_job = bd_job_new (&compare_job, bd_base_document_get_jobs (self), self);
  self->search_job = bd_job_new (&search_job, bd_base_document_get_jobs (self), self);
  g_signal_connect (self, "notify::search", G_CALLBACK (search_changed_cb), NULL);
}

BdComparisonDocument *
bd_comparison_document_new (void)
{
  return g_object_new (BD_TYPE_COMPARISON_DOCUMENT, NULL);
}

void
bd_comparison_document_set_sides (BdComparisonDocument *self, GPtrArray *before, GPtrArray *after)
{
  release_documents (self);
  if (before != NULL && after != NULL && before->len > 0 && after->len > 0)
    {
      adopt_documents (self, BD_BEFORE, before);
      adopt_documents (self, BD_AFTER, after);

      g_autofree char *first = bd_comparison_document_dup_title (self, BD_BEFORE);
      g_autofree char *second = bd_comparison_document_dup_title (self, BD_AFTER);
      /* Translators: the title of a comparison, from the file before to the file after. */
      g_autofree char *title = g_strdup_printf (_ ("%s → %s"), first, second);

      g_object_set (self, "title", title, NULL);
    }

  /* The old numbers must not stand under the new names, even for a moment. */
  bd_job_cancel (self->compare_job);
  take_outcome (self, NULL, NULL);
  note_changes (self, BD_COMPARISON_DOCUMENT_SIDES | BD_COMPARISON_DOCUMENT_REQUEST | NEW_OUTCOME);
}

gboolean
bd_comparison_document_is_empty (BdComparisonDocument *self)
{
  return self->sides[BD_BEFORE]->len == 0;
}

const GPtrArray *
bd_comparison_document_get_side (BdComparisonDocument *self, BdSideIndex side)
{
  return self->sides[side];
}

GPtrArray *
bd_comparison_document_dup_side (BdComparisonDocument *self, BdSideIndex side)
{
  return g_ptr_array_copy (self->sides[side], (GCopyFunc) (GCallback) g_object_ref, NULL);
}

BdSideIndex
bd_comparison_document_find_side (BdComparisonDocument *self, BdDocument *document)
{
  BdSideIndex side = 0;

  while (side < BD_N_SIDES && !g_ptr_array_find (self->sides[side], document, NULL))
    side++;

  return side;
}

char *
bd_comparison_document_dup_title (BdComparisonDocument *self, BdSideIndex side)
{
  g_autoptr (GPtrArray) before = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autoptr (GPtrArray) after = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (BdSideIndex each = 0; each < BD_N_SIDES; each++)
    for (guint i = 0; i < self->sides[each]->len; i++)
      g_ptr_array_add (each == BD_BEFORE ? before : after,
                       bd_unconst (bd_document_get_path (self->sides[each]->pdata[i])));

  g_autofree char *name = bd_side_dup_name (
      (const char *const *[]){ (gconstpointer) before->pdata, (gconstpointer) after->pdata }, side);

  return bd_excerpt_line (name);
}

const BdCompareSettings *
bd_comparison_document_get_settings (BdComparisonDocument *self)
{
  return &self->settings;
}

void
bd_comparison_document_set_active (BdComparisonDocument *self, gboolean active)
{
  self->is_active = active;
  compare_if_due (self);
}

const BdCompareResult *
bd_comparison_document_get_result (BdComparisonDocument *self)
{
  return self->result;
}

const GError *
bd_comparison_document_get_error (BdComparisonDocument *self)
{
  return self->error;
}

const BdSearch *
bd_comparison_document_get_search (BdComparisonDocument *self)
{
  return self->search;
}

void
bd_comparison_document_select (BdComparisonDocument *self, BdFunctionIndex function)
{
  g_return_if_fail (
      function == BD_NONE ||
      (self->result != NULL && function < self->result->comparison->catalog->n_functions));

  self->selected = function;
  bd_base_document_emit_changed (self, BD_COMPARISON_DOCUMENT_SELECTION);
}

BdFunctionIndex
bd_comparison_document_get_selected (BdComparisonDocument *self)
{
  return self->selected;
}
