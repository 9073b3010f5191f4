#include "config.h"

#include <glib/gi18n.h>

#include "analysis/calls/bd-function-calls.h"
#include "app/bd-actions.h"
#include "app/pages/functions/bd-source-pane.h"
#include "report/results/bd-call-tables.h"
#include "widgets/table/bd-table.h"

#define TABLE_HEIGHT 200

extern const BdPageInfo bd_calls_pane_info;

typedef enum
{
  COLUMN_SELF,
  COLUMN_TOTAL,
  COLUMN_CALLS,
  COLUMN_FUNCTION,
} Column;

typedef struct
{
  BdQueryResult *result;
  guint32 *calls; /* for each function, under the query of @result */
} Counts;

G_DECLARE_FINAL_TYPE (BdFunctionsPage, bd_functions_page, BD, FUNCTIONS_PAGE, BdPage)

struct _BdFunctionsPage
{
  BdPage parent_instance;

  Counts *counts; /* that the table shows; may be NULL */
  BdTable *table;
  BdFunctionRows rows;
  GtkStack *panes;
};

G_DEFINE_FINAL_TYPE (BdFunctionsPage, bd_functions_page, BD_TYPE_PAGE)

static void
counts_free (gpointer data)
{
  Counts *counts = data;

  g_clear_pointer (&counts->result, bd_query_result_unref);
  g_free (counts->calls);
  g_free (counts);
}

static gpointer
count_calls (gpointer data, GCancellable *cancellable, GError **error)
{
  BdQueryResult *result = data;
  guint32 *calls = bd_function_calls_count (result->breakdown->profile, result->query, error);

  return calls != NULL
             ? g_memdup2 (&(Counts){ bd_query_result_ref (result), calls }, sizeof (Counts))
             : NULL;
}

/* The document's result, unless it is of another profile than the rows on show. */
static const BdQueryResult *
get_live_result (BdFunctionsPage *self)
{
  const BdQueryResult *result = bd_document_get_result (bd_page_get_document (BD_PAGE (self)));

  return result != NULL && self->counts != NULL &&
                 result->breakdown->profile == self->counts->result->breakdown->profile
             ? result
             : NULL;
}

static void
show_search (BdFunctionsPage *self)
{
  const BdQueryResult *live = get_live_result (self);

  bd_table_set_search (self->table, live != NULL ? live->search : NULL);
}

static void
follow_selection (BdFunctionsPage *self)
{
  if (get_live_result (self) == NULL)
    return;

  BdFunctionIndex function =
      bd_document_get_selected_function (bd_page_get_document (BD_PAGE (self)));
  BdItem item =
      function != BD_NONE ? self->counts->result->functions->function_rows[function] : BD_NONE;

  if (item != bd_table_get_selected (self->table))
    bd_table_select (self->table, item);
}

static void
counted_cb (gpointer owner, gpointer data, const GError *error)
{
  BdFunctionsPage *self = owner;
  Counts *counts = data;

  bd_table_clear (self->table);
  g_clear_pointer (&self->counts, counts_free);
  if (counts == NULL)
    {
      bd_table_show_error (self->table, error);
      return;
    }

  const BdFunctionTable *functions = counts->result->functions;
  gboolean has_calls = FALSE;

  for (guint32 i = 0; i < functions->n_rows; i++)
    has_calls |= counts->calls[functions->rows[i].function] > 0;

  self->counts = counts;
  bd_table_set_column_visible (self->table, COLUMN_CALLS, has_calls);
  self->rows = (BdFunctionRows){ counts->result->breakdown, functions, counts->calls };
  bd_table_set_rows (self->table, &self->rows, functions->n_rows);
  show_search (self);
  follow_selection (self);
}

static const BdJobKind count_job = { count_calls, counted_cb,
                                     (GDestroyNotify) bd_query_result_unref, counts_free };

static void
bd_functions_page_update (BdPage *page, BdChanges changes)
{
  BdFunctionsPage *self = BD_FUNCTIONS_PAGE (page);
  const BdQueryResult *result = bd_document_get_result (bd_page_get_document (page));

  if (changes & BD_CHANGED_COSTS)
    bd_job_start (bd_page_get_job (self, &count_job), bd_query_result_ref (bd_unconst (result)));
  if (changes & BD_CHANGED_MATCHES)
    show_search (self);
  if (changes & BD_CHANGED_SELECTION)
    follow_selection (self);
}

static void
selection_changed_cb (BdFunctionsPage *self, BdItem item)
{
  if (get_live_result (self) != NULL)
    bd_document_select_function (
        bd_page_get_document (BD_PAGE (self)),
        item != BD_NONE ? self->counts->result->functions->rows[item].function : BD_NONE);
}

static void
activated_cb (BdFunctionsPage *self)
{
  gtk_stack_set_visible_child_name (self->panes, bd_source_pane_info.name);
}

static void
build_table (BdFunctionsPage *self)
{
  static const BdShownColumn shown[] = {
    { "self" }, { "total" }, { "calls" }, { "name" }, { NULL }
  };

  self->table = bd_table_new (_ ("Functions"), &bd_function_source, shown);
  bd_table_set_sort (self->table, (BdSortOrder){ COLUMN_SELF, TRUE });
  bd_table_set_empty_text (self->table, _ ("No function has a cost here"));

  g_signal_connect_swapped (self->table, "selection-changed", G_CALLBACK (selection_changed_cb),
                            self);
  g_signal_connect_swapped (self->table, "activated", G_CALLBACK (activated_cb), self);
  bd_page_give_table_menu (self->table, "function-menu");
}

static GtkWidget *
build_panes (BdFunctionsPage *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->panes = g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, "hhomogeneous", FALSE, NULL);
  bd_page_show (self->panes, &bd_calls_pane_info, bd_page_get_document (BD_PAGE (self)));
  bd_page_show (self->panes, &bd_source_pane_info, bd_page_get_document (BD_PAGE (self)));
  gtk_stack_set_visible_child_name (self->panes, bd_calls_pane_info.name);

  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", self->panes, "halign",
                                GTK_ALIGN_CENTER, "margin-top", 4, "margin-bottom", 4, NULL));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->panes));

  g_signal_connect_swapped (self->panes, "notify::visible-child",
                            G_CALLBACK (bd_page_refresh_actions), self);
  return box;
}

static void
bd_functions_page_constructed (GObject *object)
{
  BdFunctionsPage *self = BD_FUNCTIONS_PAGE (object);

  G_OBJECT_CLASS (bd_functions_page_parent_class)->constructed (object);

  build_table (self);
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL,
                                   "start-child", self->table, "end-child", build_panes (self),
                                   "position", TABLE_HEIGHT, "shrink-end-child", FALSE, NULL));
}

static void
bd_functions_page_dispose (GObject *object)
{
  BdFunctionsPage *self = BD_FUNCTIONS_PAGE (object);

  if (self->counts != NULL)
    bd_table_clear (self->table);
  g_clear_pointer (&self->counts, counts_free);

  G_OBJECT_CLASS (bd_functions_page_parent_class)->dispose (object);
}

static void
bd_functions_page_class_init (BdFunctionsPageClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = bd_functions_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = bd_functions_page_dispose;
  BD_PAGE_CLASS (klass)->update = bd_functions_page_update;
}

static void
bd_functions_page_init (BdFunctionsPage *self)
{
}

static void
pane_cb (gpointer page, GVariant *name)
{
  GtkStack *panes = BD_FUNCTIONS_PAGE (page)->panes;
  GtkWidget *pane = gtk_stack_get_child_by_name (panes, g_variant_get_string (name, NULL));

  if (pane != NULL)
    gtk_stack_set_visible_child (panes, pane);
}

static GVariant *
get_pane (gpointer page)
{
  return g_variant_new_string (gtk_stack_get_visible_child_name (BD_FUNCTIONS_PAGE (page)->panes));
}

static const BdCommand commands[] = {
  { "functions-pane", pane_cb, "s", .get_state = get_pane },
  { "source" },
  { NULL },
};

const BdPageInfo bd_functions_page_info = {
  .name = "functions",
  /* Translators: the view with the list of functions. Keep it short. */
  .title = N_ ("Functions"),
  .get_type = bd_functions_page_get_type,
  .commands = commands,
};
