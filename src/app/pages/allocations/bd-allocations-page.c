#include "config.h"

#include <glib/gi18n.h>

#include "app/bd-keys.h"
#include "app/bd-menus.h"
#include "app/pages/allocations/bd-allocations-page-private.h"
#include "report/wording/bd-diagnostic-text.h"
#include "report/wording/bd-gc-text.h"
#include "widgets/bd-plain-text.h"
#include "widgets/flame/bd-flame-graph.h"

G_DEFINE_FINAL_TYPE (BdAllocationsPage, bd_allocations_page, BD_TYPE_PAGE)

static char *
describe_numbers (const BdAllocationsResult *result, const char *view)
{
  const BdProfile *profile = result->profile;
  BdMetricIndex metric = result->query->metric;
  double factor = bd_allocations_get_sampling_factor (profile, metric);

  if (g_str_equal (view, "causes"))
    return bd_describe_pause_blame (result->blame);
  if (result->allocations != NULL && factor > 0)
    {
      g_autofree char *estimate = bd_describe_estimate (result->allocations->bytes->total, factor);
      g_autofree char *note = bd_metric_describe_note (profile, metric);

      return g_strjoin (" ", estimate, note, NULL);
    }
  if (result->allocations != NULL || metric == bd_profile_find_metric (profile, BD_METRIC_GC_PAUSE))
    return bd_metric_describe_note (profile, metric);
  if (bd_allocations_find_metric (profile) != BD_NONE)
    return g_strdup (_ ("These functions were running. They need not be what allocated."));

  return g_strdup (_ ("This profile has no allocation stacks. These functions were running, and "
                      "need not be what allocated."));
}

/* A view that the result has nothing for gives way to the tree. */
static void
show_view (BdAllocationsPage *self, const char *view)
{
  const BdAllocationsResult *result = self->result;

  if (!g_strv_contains ((const char *[]){ "flame", "classes", "causes", NULL }, view) ||
      (result != NULL && result->classes == NULL && g_str_equal (view, "classes")) ||
      (result != NULL && result->causes == NULL && g_str_equal (view, "causes")))
    view = "tree";

  gboolean is_running = result != NULL && result->allocations == NULL;

  gtk_stack_set_visible_child_name (self->views,
                                    is_running && g_str_equal (view, "tree") ? "running" : view);
  if (result != NULL)
    {
      g_autofree char *note = describe_numbers (result, view);

      bd_show_lines (self->note, note);
    }
  bd_page_refresh_actions (self);
}

/* The buttons are in the order of BdAllocationSet, and each sets the metric. */
static void
show_sets (BdAllocationsPage *self)
{
  GtkWidget *button = gtk_widget_get_first_child (self->sets);
  guint n_sets = 0;

  for (BdAllocationSet set = 0; set < BD_N_ALLOCATION_SETS; set++)
    {
      gboolean is_recorded = bd_metric_pair_for_set (self->result->profile, set).bytes != BD_NONE;

      gtk_widget_set_visible (button, is_recorded);
      n_sets += is_recorded ? 1 : 0;
      button = gtk_widget_get_next_sibling (button);
    }

  gtk_widget_set_visible (self->sets, n_sets > 1);
}

static void
show_result (BdAllocationsPage *self)
{
  const BdAllocationsResult *result = self->result;
  gboolean has_allocations = bd_allocations_find_metric (result->profile) != BD_NONE;
  gboolean has_data = has_allocations || result->allocations != NULL || result->gcs->n_rows > 0;
  g_autofree char *view = g_strdup (gtk_stack_get_visible_child_name (self->views));

  gtk_stack_set_visible_child_name (self->screens, has_data ? "data" : "recipes");
  gtk_widget_set_visible (self->classes_button, result->classes != NULL);
  gtk_widget_set_visible (self->causes_button, result->causes != NULL);
  gtk_widget_set_visible (self->how_button, !has_allocations);
  show_sets (self);

  bd_memory_graph_set_query (self->graph, result->profile, result->query);
  bd_allocations_page_fill_views (self);
  bd_allocations_page_fill_sizes (self);
  bd_allocations_page_fill_gcs (self);
  bd_allocations_page_show_search (self);
  bd_allocations_page_show_selection (self);
  show_view (self, view);
}

static void
result_made_cb (gpointer owner, gpointer result, const GError *error)
{
  BdAllocationsPage *self = owner;

  bd_table_clear (self->classes);
  bd_table_clear (self->causes);
  bd_table_clear (self->sizes);
  if (error != NULL)
    {
      bd_table_show_error (bd_call_tree_view_get_table (self->tree), error);
      bd_table_show_error (self->classes, error);
      bd_table_show_error (self->causes, error);
      gtk_stack_set_visible_child_name (self->screens, "data");
      return;
    }

  g_autoptr (BdAllocationsResult) old = self->result;
  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;

  self->result = result;
  show_result (self);

  if (old == NULL && had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self));
  bd_allocations_page_pick_wanted (self);
}

static const BdJobKind result_job = {
  .run = (BdJobFunc) bd_allocations_result_new,
  .done = result_made_cb,
  .free_input = (GDestroyNotify) bd_job_input_free,
  .free_result = (GDestroyNotify) bd_allocations_result_free,
};

static void
bd_allocations_page_update (BdPage *page, BdChanges changes)
{
  BdAllocationsPage *self = BD_ALLOCATIONS_PAGE (page);
  BdDocument *document = bd_page_get_document (page);
  const BdQueryResult *query_result = bd_document_get_result (document);

  if (changes & BD_CHANGED_TREE)
    {
      bd_job_start (bd_page_get_job (self, &result_job),
                    bd_job_input_new (query_result->breakdown->profile, query_result->query));
      bd_call_tree_view_set_tree (self->running, query_result->tree);
      bd_flame_graph_set_tree (self->flame, query_result->tree);
    }
  if (changes & BD_CHANGED_COLORS)
    bd_flame_graph_set_color_by (self->flame, bd_document_get_color_by (document));
  if (changes & BD_CHANGED_MATCHES)
    bd_allocations_page_show_search (self);
  if (changes & (BD_CHANGED_TREE | BD_CHANGED_SELECTION))
    bd_allocations_page_show_selection (self);
}

static gboolean
bd_allocations_page_grab_focus (GtkWidget *widget)
{
  BdAllocationsPage *self = BD_ALLOCATIONS_PAGE (widget);

  return g_str_equal (gtk_stack_get_visible_child_name (self->screens), "data") &&
         gtk_widget_grab_focus (gtk_stack_get_visible_child (self->views));
}

static void
bd_allocations_page_constructed (GObject *object)
{
  BdAllocationsPage *self = BD_ALLOCATIONS_PAGE (object);

  G_OBJECT_CLASS (bd_allocations_page_parent_class)->constructed (object);

  bd_allocations_page_init_views (self);
  bd_allocations_page_init_sizes (self);
  bd_allocations_page_init_gcs (self);
}

static void
bd_allocations_page_finalize (GObject *object)
{
  BdAllocationsPage *self = BD_ALLOCATIONS_PAGE (object);

  g_array_unref (self->listed);
  g_clear_pointer (&self->result, bd_allocations_result_free);

  G_OBJECT_CLASS (bd_allocations_page_parent_class)->finalize (object);
}

static BdMeasure
bd_allocations_page_choose_measure (const BdProfile *profile)
{
  BdMetricIndex metric = bd_allocations_find_metric (profile);

  if (metric == BD_NONE)
    metric = bd_pause_blame_find_metric (profile);

  return (BdMeasure){ metric != BD_NONE ? metric : profile->default_metric, TRUE };
}

static BdImage *
bd_allocations_page_create_image (BdPage *page, GError **error)
{
  BdImageSubject subject = bd_page_get_image_subject (page);
  BdFlameScene scene = bd_flame_graph_get_scene (BD_ALLOCATIONS_PAGE (page)->flame);

  return bd_image_new_allocations (&subject, &scene, error);
}

static void
bd_allocations_page_class_init (BdAllocationsPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->constructed = bd_allocations_page_constructed;
  object_class->finalize = bd_allocations_page_finalize;
  widget_class->grab_focus = bd_allocations_page_grab_focus;
  BD_PAGE_CLASS (klass)->update = bd_allocations_page_update;
  BD_PAGE_CLASS (klass)->choose_measure = bd_allocations_page_choose_measure;
  BD_PAGE_CLASS (klass)->create_image = bd_allocations_page_create_image;

  g_type_ensure (BD_TYPE_MEMORY_GRAPH);
  gtk_widget_class_set_template_from_resource (widget_class, BD_RESOURCES
                                               "/pages/allocations/bd-allocations-page.ui");
  gtk_widget_class_bind_template_child (widget_class, BdAllocationsPage, screens);
  gtk_widget_class_bind_template_child (widget_class, BdAllocationsPage, graph);
  gtk_widget_class_bind_template_child (widget_class, BdAllocationsPage, views);
  gtk_widget_class_bind_template_child (widget_class, BdAllocationsPage, view_buttons);
  gtk_widget_class_bind_template_child (widget_class, BdAllocationsPage, sets);
  gtk_widget_class_bind_template_child (widget_class, BdAllocationsPage, note);
  gtk_widget_class_bind_template_child (widget_class, BdAllocationsPage, sizes_button);
  gtk_widget_class_bind_template_child (widget_class, BdAllocationsPage, sizes_pane);
  gtk_widget_class_bind_template_child (widget_class, BdAllocationsPage, how_button);
  gtk_widget_class_bind_template_child (widget_class, BdAllocationsPage, gc_pane);
  gtk_widget_class_bind_template_child (widget_class, BdAllocationsPage, summary);
  gtk_widget_class_bind_template_child (widget_class, BdAllocationsPage, major_only);
  gtk_widget_class_bind_template_child_full (widget_class, "page_recipes", FALSE, 0);
  gtk_widget_class_bind_template_child_full (widget_class, "popover_recipes", FALSE, 0);
}

static void
add_choices (BdAllocationsPage *self)
{
  bd_add_choice (self->view_buttons, "win.allocations-view", "tree", _ ("Tree"),
                 _ ("Functions with Their Counts and Bytes"));
  bd_add_choice (self->view_buttons, "win.allocations-view", "flame", _ ("Flame"),
                 _ ("A Flame Graph of the Chosen Metric"));
  self->classes_button = bd_add_choice (self->view_buttons, "win.allocations-view", "classes",
                                        _ ("Classes"), _ ("Group by the Class of the Objects"));
  self->causes_button =
      bd_add_choice (self->view_buttons, "win.allocations-view", "causes", _ ("Pause Caused"),
                     _ ("Rank Functions by the Pause That They Caused"));
  gtk_widget_set_visible (self->classes_button, FALSE);
  gtk_widget_set_visible (self->causes_button, FALSE);

  bd_add_choice (self->sets, "win.metric", "alloc-bytes", _ ("All"), _ ("All That Was Allocated"));
  bd_add_choice (self->sets, "win.metric", "retained-bytes", _ ("At End"),
                 _ ("What Was Still Held at the End"));
  bd_add_choice (self->sets, "win.metric", "peak-bytes", _ ("At Peak"),
                 _ ("What Was Held When the Heap Was Largest"));
  bd_add_choice (self->sets, "win.metric", "temporary-bytes", _ ("Temporary"),
                 _ ("What Was Freed at Once"));
}

static void
bd_allocations_page_init (BdAllocationsPage *self)
{
  static const char *const parents[] = { "page_recipes", "popover_recipes" };

  gtk_widget_init_template (GTK_WIDGET (self));
  add_choices (self);
  bd_keys_add (self, BD_KEYS_ALLOCATIONS);
  for (gsize i = 0; i < G_N_ELEMENTS (parents); i++)
    g_object_set (
        gtk_widget_get_template_child (GTK_WIDGET (self), G_OBJECT_TYPE (self), parents[i]),
        "child", bd_allocation_recipes_new (), NULL);
}

static void
view_cb (gpointer self, GVariant *name)
{
  show_view (self, g_variant_get_string (name, NULL));
}

static GVariant *
get_view (gpointer page)
{
  const char *view = gtk_stack_get_visible_child_name (BD_ALLOCATIONS_PAGE (page)->views);

  return g_variant_new_string (g_str_equal (view, "running") ? "tree" : view);
}

static void
show_sizes_cb (gpointer page, GVariant *is_shown)
{
  BdAllocationsPage *self = page;

  self->shows_sizes = g_variant_get_boolean (is_shown);
  if (self->result != NULL)
    bd_allocations_page_fill_sizes (self);
}

static GVariant *
get_shows_sizes (gpointer page)
{
  return g_variant_new_boolean (BD_ALLOCATIONS_PAGE (page)->shows_sizes);
}

static void
select_gc_cb (gpointer page, GVariant *position)
{
  BdAllocationsPage *self = page;
  guint item = (guint) g_variant_get_int32 (position);

  bd_allocations_page_select_gc (
      self, item < self->listed->len ? g_array_index (self->listed, guint32, item) : BD_NONE);
}

/* The position in the list when that is in order of time, or -1. */
static GVariant *
get_gc_position (gpointer page)
{
  return g_variant_new_int32 ((gint32) bd_table_get_selected (BD_ALLOCATIONS_PAGE (page)->list));
}

static void
pick_gc_cb (gpointer page, GVariant *mark)
{
  BdAllocationsPage *self = page;

  g_variant_get (mark, "(ux)", &self->wanted.track, &self->wanted.range.start_ns);
  bd_allocations_page_pick_wanted (self);
}

static void
next_gc_cb (gpointer self, GVariant *parameter)
{
  bd_allocations_page_step_gc (self, 1);
}

static void
previous_gc_cb (gpointer self, GVariant *parameter)
{
  bd_allocations_page_step_gc (self, -1);
}

static void
show_triggers_cb (gpointer self, GVariant *parameter)
{
  bd_allocations_page_show_triggers (self);
}

static const BdCommand commands[] = {
  { "allocations-view", view_cb, "s", .get_state = get_view },
  { "show-sizes", show_sizes_cb, .get_state = get_shows_sizes },
  { "collection", select_gc_cb, "i", .get_state = get_gc_position },
  { "pick-collection", pick_gc_cb, "(ux)" },
  { "next-collection", next_gc_cb },
  { "previous-collection", previous_gc_cb },
  { "show-allocation-triggers", show_triggers_cb },
  { NULL },
};

const BdPageInfo bd_allocations_page_info = {
  .name = "allocations",
  /* Translators: the view of memory allocations and garbage collections. Keep it short. */
  .title = N_ ("Allocations"),
  .get_type = bd_allocations_page_get_type,
  .commands = commands,
};
