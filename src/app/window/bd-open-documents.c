#include "config.h"

#include "app/window/bd-open-documents.h"

#include <glib/gi18n.h>

#include "app/bd-settings.h"
#include "app/pages/bd-pages.h"
#include "profile/bd-heap-graph.h"

struct _BdOpenDocuments
{
  GObject parent_instance;

  BdDocument *front;
  GBinding *front_search;
  BdComparisonDocument *comparison;
  const BdPageInfo *view; /* NULL until the user or a document has chosen one */
  char *search;
  gboolean is_loading;
  char *error;
};

G_DEFINE_FINAL_TYPE (BdOpenDocuments, bd_open_documents, G_TYPE_OBJECT)

enum
{
  PROP_DOCUMENT = 1,
  PROP_SCREEN,
  PROP_VIEW,
  PROP_SEARCH,
  PROP_SIDE,
  N_PROPS,
};

static GParamSpec *properties[N_PROPS];
static guint message_signal;

static gboolean
is_open (gpointer data)
{
  BdOpenDocuments *self = data;

  return self->front != NULL && !self->is_loading;
}

static gboolean
is_comparing (gpointer data)
{
  BdOpenDocuments *self = data;

  return is_open (self) && !bd_comparison_document_is_empty (self->comparison);
}

static gboolean
is_available (BdOpenDocuments *self, const BdPageInfo *view)
{
  if (view == &bd_compare_page_info)
    return !bd_comparison_document_is_empty (self->comparison);

  return view->is_available == NULL || view->is_available (bd_document_get_profile (self->front));
}

static void
refuse_view (BdOpenDocuments *self, const BdPageInfo *view)
{
  /* Translators: %s is the name of a view, such as “Markers”. */
  g_autofree char *message =
      g_strdup_printf (_ ("This profile has nothing for the %s view"), _ (view->title));

  g_signal_emit (self, message_signal, 0, message);
}

static void
remember_colors_cb (BdOpenDocuments *self)
{
  g_autofree char *name = NULL;

  g_object_get (self->front, "color-by", &name, NULL);
  g_settings_set_string (bd_settings_get (), "color-by", name);
}

static void
failed_cb (BdOpenDocuments *self, const char *message)
{
  if (bd_document_get_result (self->front) != NULL)
    g_signal_emit (self, message_signal, 0, message);
  else
    bd_open_documents_cover (self, self->is_loading, message);
}

static void
release_front (BdOpenDocuments *self)
{
  if (self->front == NULL)
    return;

  g_binding_unbind (self->front_search);
  g_signal_handlers_disconnect_by_data (self->front, self);
  g_clear_object (&self->front);
}

static void
adopt_front (BdOpenDocuments *self, BdDocument *document)
{
  g_autofree char *color_by = g_settings_get_string (bd_settings_get (), "color-by");

  /* With a single category, all would have one color. */
  if (!g_str_equal (color_by, "category") || bd_document_get_profile (document)->n_categories > 1)
    g_object_set (document, "color-by", color_by, NULL);

  g_object_ref (document);
  release_front (self);
  self->front = document;
  self->front_search = g_object_bind_property (self, "search", document, "search",
                                               G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
  g_signal_connect_swapped (document, "notify::color-by", G_CALLBACK (remember_colors_cb), self);
  g_signal_connect_swapped (document, "failed", G_CALLBACK (failed_cb), self);
}

/* Every change ends here, so that those who follow the properties never see half of one. */
static void
finish_change (BdOpenDocuments *self, BdDocument *front)
{
  gboolean is_new = front != self->front;

  /* Heap snapshots and other profiles each start on a view of their own. */
  if (is_new && self->front != NULL && self->view != &bd_compare_page_info &&
      bd_profile_has_heap (bd_document_get_profile (front)) !=
          is_available (self, &bd_heap_page_info))
    self->view = NULL;
  if (is_new)
    adopt_front (self, front);

  if (is_open (self) && (self->view == NULL || !is_available (self, self->view)))
    {
      if (self->view != NULL && self->view != &bd_compare_page_info)
        refuse_view (self, self->view);
      self->view = is_available (self, &bd_heap_page_info) ? &bd_heap_page_info : bd_pages[0];
    }

  for (guint id = is_new ? PROP_DOCUMENT : PROP_SCREEN; id < N_PROPS; id++)
    if (id != PROP_SEARCH)
      g_object_notify_by_pspec (G_OBJECT (self), properties[id]);
}

static void
choose_view (BdOpenDocuments *self, const BdPageInfo *view)
{
  if (is_open (self) && !is_available (self, view))
    {
      refuse_view (self, view);
      return;
    }

  self->view = view;
  finish_change (self, self->front);
}

static const char *
get_screen (BdOpenDocuments *self)
{
  if (self->is_loading)
    return "loading";
  if (self->error != NULL)
    return "error";
  if (self->front == NULL)
    return "start";

  return self->view == &bd_compare_page_info ? "comparison" : "workspace";
}

static const char *
get_side (BdOpenDocuments *self)
{
  if (bd_comparison_document_is_empty (self->comparison) || self->view == &bd_compare_page_info)
    return "";

  return bd_comparison_document_find_side (self->comparison, self->front) == BD_BEFORE ? "a" : "b";
}

static void
bd_open_documents_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  BdOpenDocuments *self = BD_OPEN_DOCUMENTS (object);

  if (id == PROP_DOCUMENT)
    g_value_set_object (value, self->front);
  else if (id == PROP_SCREEN)
    g_value_set_string (value, get_screen (self));
  else if (id == PROP_VIEW)
    g_value_set_string (value, bd_open_documents_get_view (self)->name);
  else
    g_value_set_string (value, id == PROP_SEARCH ? self->search : get_side (self));
}

static void
bd_open_documents_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  BdOpenDocuments *self = BD_OPEN_DOCUMENTS (object);
  const char *text = g_value_get_string (value);

  if (id == PROP_VIEW && bd_pages_find (text) != NULL)
    choose_view (self, bd_pages_find (text));
  else if (id == PROP_SEARCH && !g_str_equal (text, self->search))
    {
      g_free (self->search);
      self->search = g_strdup (text);
      g_object_notify_by_pspec (object, spec);
    }
}

static void
bd_open_documents_dispose (GObject *object)
{
  BdOpenDocuments *self = BD_OPEN_DOCUMENTS (object);

  release_front (self);
  g_clear_object (&self->comparison);
  g_clear_pointer (&self->search, g_free);
  g_clear_pointer (&self->error, g_free);

  G_OBJECT_CLASS (bd_open_documents_parent_class)->dispose (object);
}

static void
bd_open_documents_class_init (BdOpenDocumentsClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = bd_open_documents_get_property;
  object_class->set_property = bd_open_documents_set_property;
  object_class->dispose = bd_open_documents_dispose;

  properties[PROP_DOCUMENT] =
      g_param_spec_object ("document", NULL, NULL, BD_TYPE_DOCUMENT, G_PARAM_READABLE);
  properties[PROP_SCREEN] = g_param_spec_string ("screen", NULL, NULL, "start", G_PARAM_READABLE);
  properties[PROP_VIEW] = g_param_spec_string ("view", NULL, NULL, "", BD_PARAM_SETTING);
  properties[PROP_SEARCH] = g_param_spec_string ("search", NULL, NULL, "", BD_PARAM_SETTING);
  properties[PROP_SIDE] = g_param_spec_string ("side", NULL, NULL, "", BD_PARAM_READING);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  message_signal = g_signal_new ("message", BD_TYPE_OPEN_DOCUMENTS, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
bd_open_documents_init (BdOpenDocuments *self)
{
  self->search = g_strdup ("");
  self->comparison = bd_comparison_document_new ();
  g_object_bind_property (self, "search", self->comparison, "search", G_BINDING_BIDIRECTIONAL);
  bd_settings_remember ("diff-colors", self->comparison, "compare-colors");
}

BdOpenDocuments *
bd_open_documents_new (void)
{
  return g_object_new (BD_TYPE_OPEN_DOCUMENTS, NULL);
}

BdDocument *
bd_open_documents_get_front (BdOpenDocuments *self)
{
  return self->front;
}

BdComparisonDocument *
bd_open_documents_get_comparison (BdOpenDocuments *self)
{
  return self->comparison;
}

BdBaseDocument *
bd_open_documents_get_shown (BdOpenDocuments *self)
{
  if (!is_open (self) || self->error != NULL)
    return NULL;

  return self->view == &bd_compare_page_info ? BD_BASE_DOCUMENT (self->comparison)
                                             : BD_BASE_DOCUMENT (self->front);
}

const BdPageInfo *
bd_open_documents_get_view (BdOpenDocuments *self)
{
  return self->view != NULL ? self->view : bd_pages[0];
}

gboolean
bd_open_documents_offer_view (BdOpenDocuments *self, const BdPageInfo *view)
{
  return bd_open_documents_get_shown (self) != NULL && is_available (self, view);
}

GPtrArray *
bd_open_documents_list (BdOpenDocuments *self)
{
  GPtrArray *documents = bd_comparison_document_dup_side (self->comparison, BD_BEFORE);

  g_ptr_array_extend_and_steal (documents,
                                bd_comparison_document_dup_side (self->comparison, BD_AFTER));
  if (documents->len == 0 && self->front != NULL)
    g_ptr_array_add (documents, g_object_ref (self->front));

  return documents;
}

GPtrArray *
bd_open_documents_list_inputs (BdOpenDocuments *self)
{
  g_autoptr (GPtrArray) documents = bd_open_documents_list (self);
  GPtrArray *all = g_ptr_array_new ();

  for (guint i = 0; i < documents->len; i++)
    g_ptr_array_extend (all, bd_unconst (bd_document_get_inputs (documents->pdata[i])), NULL, NULL);

  return all;
}

void
bd_open_documents_show (BdOpenDocuments *self, BdDocument *document)
{
  if (bd_comparison_document_find_side (self->comparison, document) == BD_N_SIDES)
    bd_comparison_document_set_sides (self->comparison, NULL, NULL);

  g_clear_pointer (&self->error, g_free);
  finish_change (self, document);
}

BdLoadPlan *
bd_open_documents_plan_sides (BdOpenDocuments *self)
{
  BdLoadPlan *plan = bd_load_plan_new ();

  plan->continues = TRUE;
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    g_ptr_array_extend_and_steal (plan->kept[side],
                                  bd_comparison_document_dup_side (self->comparison, side));

  return plan;
}

void
bd_open_documents_show_plan (BdOpenDocuments *self, const BdLoadPlan *plan)
{
  GPtrArray *before = plan->kept[BD_BEFORE];
  GPtrArray *after = plan->kept[BD_AFTER];
  gboolean keeps_front =
      g_ptr_array_find (before, self->front, NULL) || g_ptr_array_find (after, self->front, NULL);

  if (!plan->continues && before->len > 0 && after->len > 0)
    {
      /* A view or a setting that was asked for before anything was open stands. */
      if (self->front != NULL || self->view == NULL)
        self->view = &bd_compare_page_info;

      bd_comparison_document_set_sides (self->comparison, NULL, NULL);
      if (self->front != NULL)
        bd_compare_settings_reset (self->comparison);
      if (bd_compare_choose_frames (bd_document_get_query (before->pdata[0]),
                                    bd_document_get_query (after->pdata[0])) == BD_FRAMES_JS)
        g_object_set (self->comparison, "compare-frames", "js", NULL);
      if (bd_profile_has_heap (bd_document_get_profile (before->pdata[0])) &&
          bd_profile_has_heap (bd_document_get_profile (after->pdata[0])))
        g_object_set (self->comparison, "compare-view", "heap", "compare-measure", "total", NULL);
    }

  bd_comparison_document_set_sides (self->comparison, before, after);
  self->is_loading = FALSE;
  g_clear_pointer (&self->error, g_free);
  finish_change (self, keeps_front ? self->front : (before->len > 0 ? before : after)->pdata[0]);
}

void
bd_open_documents_cover (BdOpenDocuments *self, gboolean is_loading, const char *error)
{
  self->is_loading = is_loading;
  g_free (self->error);
  self->error = g_strdup (error);
  finish_change (self, self->front);
}

gboolean
bd_open_documents_is_loading (BdOpenDocuments *self)
{
  return self->is_loading;
}

const char *
bd_open_documents_get_error (BdOpenDocuments *self)
{
  return self->error;
}

BdSideIndex
bd_side_from_id (const char *id)
{
  return g_str_equal (id, "a") ? BD_BEFORE : BD_AFTER;
}

/* Counts the views that the switcher shows, from 1. */
static void
nth_view_cb (gpointer self, GVariant *parameter)
{
  int n_left = g_variant_get_int32 (parameter);

  for (guint i = 0; bd_pages[i] != NULL && n_left > 0; i++)
    if (is_available (self, bd_pages[i]) && --n_left == 0)
      choose_view (self, bd_pages[i]);
}

static gboolean
has_front (gpointer self)
{
  return bd_open_documents_get_front (self) != NULL;
}

/* A keeps the selected range and B gets the next of that length. Without one they are the halves.
 */
static void
compare_ranges_cb (gpointer data, GVariant *parameter)
{
  BdOpenDocuments *self = data;
  const BdProfile *profile = bd_document_get_profile (self->front);
  g_autoptr (BdQuery) query = bd_document_dup_query (self->front);
  BdRange whole = profile->range;
  BdRange first =
      bd_query_has_range (query)
          ? query->range
          : (BdRange){ whole.start_ns, whole.start_ns + (whole.end_ns - whole.start_ns) / 2 };
  gint64 length_ns = first.end_ns - first.start_ns;
  gboolean fits_after =
      whole.end_ns - first.end_ns >= MIN (length_ns, first.start_ns - whole.start_ns);

  query->range =
      fits_after ? (BdRange){ first.end_ns, MIN (first.end_ns + length_ns, whole.end_ns) }
                 : (BdRange){ MAX (first.start_ns - length_ns, whole.start_ns), first.start_ns };

  g_autoptr (BdDocument) second = bd_document_new_derived (self->front, profile, query);
  g_autoptr (BdLoadPlan) plan = bd_load_plan_new ();

  bd_document_set_range (self->front, first);
  bd_load_plan_keep (plan, BD_BEFORE, self->front);
  bd_load_plan_keep (plan, BD_AFTER, second);
  bd_open_documents_show_plan (self, plan);
  g_object_set (self->comparison, "compare-timelines", TRUE, NULL);
}

static gboolean
has_time (gpointer self)
{
  return is_open (self) && bd_document_get_profile (bd_open_documents_get_front (self))->has_time;
}

static void
swap_cb (gpointer self, GVariant *parameter)
{
  g_autoptr (BdLoadPlan) plan = bd_open_documents_plan_sides (self);
  GPtrArray *before = plan->kept[BD_BEFORE];

  plan->kept[BD_BEFORE] = plan->kept[BD_AFTER];
  plan->kept[BD_AFTER] = before;
  bd_open_documents_show_plan (self, plan);
}

static void
close_side_cb (gpointer self, GVariant *id)
{
  g_autoptr (BdLoadPlan) plan = bd_open_documents_plan_sides (self);

  g_ptr_array_set_size (plan->kept[bd_side_from_id (g_variant_get_string (id, NULL))], 0);
  bd_open_documents_show_plan (self, plan);
}

/* Returns NULL if the side has no such run. */
static BdDocument *
find_run (BdOpenDocuments *self, GVariant *target, BdSideIndex *side)
{
  const char *id;
  int run;

  g_variant_get (target, "(&si)", &id, &run);
  *side = bd_side_from_id (id);

  const GPtrArray *documents = bd_comparison_document_get_side (self->comparison, *side);

  return (guint) run < documents->len ? documents->pdata[run] : NULL;
}

static void
explore_run_cb (gpointer data, GVariant *target)
{
  BdOpenDocuments *self = data;
  BdSideIndex side;
  BdDocument *document = find_run (self, target, &side);

  if (document == NULL)
    return;

  if (self->view == &bd_compare_page_info)
    self->view = NULL;
  bd_open_documents_show (self, document);
}

static void
side_cb (gpointer self, GVariant *id)
{
  g_autoptr (GVariant) first_run = g_variant_ref_sink (g_variant_new ("(@si)", id, 0));

  explore_run_cb (self, first_run);
}

static void
take_run_out (BdOpenDocuments *self, GVariant *target, gboolean moves)
{
  BdSideIndex side;
  BdDocument *document = find_run (self, target, &side);
  g_autoptr (BdLoadPlan) plan = bd_open_documents_plan_sides (self);

  if (document == NULL)
    return;

  if (moves)
    bd_load_plan_keep (plan, side == BD_BEFORE ? BD_AFTER : BD_BEFORE, document);
  g_ptr_array_remove (plan->kept[side], document);
  bd_open_documents_show_plan (self, plan);
}

static void
move_run_cb (gpointer self, GVariant *target)
{
  take_run_out (self, target, TRUE);
}

static void
remove_run_cb (gpointer self, GVariant *target)
{
  take_run_out (self, target, FALSE);
}

const BdCommand bd_open_documents_commands[] = {
  { "nth-view", nth_view_cb, "i", has_front },
  { "compare-ranges", compare_ranges_cb, NULL, has_time },
  { "swap-sides", swap_cb, NULL, is_comparing },
  { "side", side_cb, "s", is_comparing },
  { "close-side", close_side_cb, "s", is_comparing },
  { "explore-run", explore_run_cb, "(si)", is_comparing },
  { "move-run", move_run_cb, "(si)", is_comparing },
  { "remove-run", remove_run_cb, "(si)", is_comparing },
  { NULL },
};
