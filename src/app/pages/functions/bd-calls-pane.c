/* A page within the Functions view: the callers and the callees of the selected function, as two
 * flame graphs.
 */

#include "config.h"

#include <glib/gi18n.h>

#include "analysis/calls/bd-function-calls.h"
#include "app/pages/bd-page.h"
#include "widgets/bd-plain-text.h"
#include "widgets/flame/bd-flame-graph.h"

enum
{
  CALLERS,
  CALLEES,
  N_SIDES,
};

G_DECLARE_FINAL_TYPE (BdCallsPane, bd_calls_pane, BD, CALLS_PANE, BdPage)

struct _BdCallsPane
{
  BdPage parent_instance;

  GtkStack *stack;
  GtkWidget *sides;
  GtkLabel *message;
  BdFlameGraph *graphs[N_SIDES];
};

G_DEFINE_FINAL_TYPE (BdCallsPane, bd_calls_pane, BD_TYPE_PAGE)

typedef struct
{
  BdBreakdown *breakdown;
  BdFunctionIndex function;
} Request;

static void
request_free (gpointer data)
{
  bd_breakdown_unref (((Request *) data)->breakdown);
  g_free (data);
}

static gpointer
make_trees (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  g_autoptr (BdCallTree) callers =
      bd_function_calls_new_callers (request->breakdown, request->function, error);
  BdCallTree *callees =
      callers != NULL ? bd_function_calls_new_callees (request->breakdown, request->function, error)
                      : NULL;

  if (callees == NULL)
    return NULL;

  GPtrArray *trees = g_ptr_array_new_with_free_func ((GDestroyNotify) bd_call_tree_unref);

  g_ptr_array_add (trees, g_steal_pointer (&callers));
  g_ptr_array_add (trees, callees);
  return trees;
}

static void
show_message (BdCallsPane *self, const char *message)
{
  bd_show_line (self->message, message);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->message));
}

static void
decorate (BdCallsPane *self)
{
  BdDocument *document = bd_page_get_document (BD_PAGE (self));
  const BdQueryResult *result = bd_document_get_result (document);

  for (guint side = 0; result != NULL && side < N_SIDES; side++)
    {
      BdCallTree *tree = bd_flame_graph_get_tree (self->graphs[side]);

      bd_flame_graph_set_color_by (self->graphs[side], bd_document_get_color_by (document));
      if (tree != NULL && bd_call_tree_get_breakdown (tree)->profile == result->breakdown->profile)
        bd_flame_graph_set_search (self->graphs[side], result->search);
    }
}

static void
trees_made_cb (gpointer owner, gpointer result, const GError *error)
{
  BdCallsPane *self = owner;
  g_autoptr (GPtrArray) trees = result;

  if (trees == NULL)
    {
      show_message (self, error->message);
      return;
    }

  for (guint side = 0; side < N_SIDES; side++)
    bd_flame_graph_set_tree (self->graphs[side], trees->pdata[side]);
  decorate (self);
  gtk_stack_set_visible_child (self->stack, self->sides);
}

static const BdJobKind trees_job = { make_trees, trees_made_cb, request_free,
                                     (GDestroyNotify) g_ptr_array_unref };

static void
bd_calls_pane_update (BdPage *page, BdChanges changes)
{
  BdCallsPane *self = BD_CALLS_PANE (page);
  BdDocument *document = bd_page_get_document (page);
  const BdQueryResult *result = bd_document_get_result (document);
  BdFunctionIndex function = bd_document_get_selected_function (document);

  decorate (self);
  if (!(changes & (BD_CHANGED_COSTS | BD_CHANGED_SELECTION)))
    return;

  if (function == BD_NONE || result->functions->function_rows[function] == BD_NONE)
    {
      bd_job_cancel (bd_page_get_job (self, &trees_job));
      show_message (self, _ ("Select a function to see its callers and callees."));
      return;
    }

  Request request = { bd_breakdown_ref (result->breakdown), function };

  bd_job_start (bd_page_get_job (self, &trees_job), g_memdup2 (&request, sizeof request));
}

static void
hovered_cb (BdFlameGraph *graph, BdNodeIndex node, BdCallsPane *self)
{
  g_autofree char *text = node != BD_NONE ? bd_flame_graph_describe (graph, node) : NULL;

  bd_page_set_hint (BD_PAGE (self), text);
}

/* A plain click only zooms, or the graphs would change under the pointer. */
static void
context_menu_cb (BdFlameGraph *graph, BdNodeIndex node, double x, double y, BdCallsPane *self)
{
  BdDocument *document = bd_page_get_document (BD_PAGE (self));
  const BdCallTree *tree = bd_flame_graph_get_tree (graph);

  if (node != BD_NONE && node != BD_NODE_ROOT &&
      bd_call_tree_get_breakdown (tree)->profile == bd_document_get_profile (document))
    bd_document_select_function (document, bd_call_tree_get_node (tree, node)->function);
  bd_page_popup_menu (BD_PAGE (self), NULL, GTK_WIDGET (graph), x, y);
}

static void
add_side (BdCallsPane *self, guint side, const char *title)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  GtkWidget *label = gtk_label_new (title);
  GtkWidget *graph = bd_flame_graph_new ();

  gtk_widget_add_css_class (label, "heading");
  gtk_widget_set_vexpand (graph, TRUE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (graph), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  gtk_box_append (GTK_BOX (box), label);
  gtk_box_append (GTK_BOX (box), graph);
  gtk_box_append (GTK_BOX (self->sides), box);

  self->graphs[side] = BD_FLAME_GRAPH (graph);
  g_signal_connect (graph, "hovered", G_CALLBACK (hovered_cb), self);
  g_signal_connect (graph, "context-menu", G_CALLBACK (context_menu_cb), self);
}

static void
bd_calls_pane_class_init (BdCallsPaneClass *klass)
{
  BD_PAGE_CLASS (klass)->update = bd_calls_pane_update;
}

static void
bd_calls_pane_init (BdCallsPane *self)
{
  self->stack = GTK_STACK (gtk_stack_new ());
  self->message = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, NULL);
  self->sides = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, "spacing", 8, NULL);

  add_side (self, CALLERS, _ ("Called By"));
  /* Translators: a verb, the opposite of "Called By". It heads the functions that one calls. */
  add_side (self, CALLEES, C_ ("callees", "Calls"));
  gtk_stack_add_child (self->stack, GTK_WIDGET (self->message));
  gtk_stack_add_child (self->stack, self->sides);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->stack));
}

const BdPageInfo bd_calls_pane_info = { "calls", N_ ("Callers and Callees"),
                                        bd_calls_pane_get_type };
