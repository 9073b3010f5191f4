#include "config.h"

#include "app/pages/functions/bd-source-pane.h"

#include <glib/gi18n.h>

#include "app/bd-chooser.h"
#include "app/pages/bd-page.h"
#include "profile/bd-scripts.h"
#include "report/results/bd-call-tables.h"
#include "widgets/bd-plain-text.h"
#include "widgets/bd-source-view.h"
#include "widgets/table/bd-table.h"

typedef enum
{
  COLUMN_LINE,
  COLUMN_SELF,
  COLUMN_TOTAL,
} Column;

typedef struct
{
  BdJobInput *input;
  BdFunctionIndex function;
  GStrv roots;
} Request;

typedef struct
{
  BdLineTable *lines;
  BdUnit unit;
  guint32 first_line;   /* to show; 0 if none is known */
  BdSourceText *source; /* NULL when there is a problem */
  GError *problem;
} Listing;

G_DECLARE_FINAL_TYPE (BdSourcePane, bd_source_pane, BD, SOURCE_PANE, BdPage)

struct _BdSourcePane
{
  BdPage parent_instance;

  Listing *listing; /* may be NULL */

  BdTable *table;
  BdLineRows rows;
  GtkLabel *heading;
  GtkStack *stack;
  BdSourceView *view;
  GtkLabel *message;
};

G_DEFINE_FINAL_TYPE (BdSourcePane, bd_source_pane, BD_TYPE_PAGE)

static GPtrArray *source_roots;

void
bd_source_pane_add_root (const char *folder)
{
  if (source_roots == NULL)
    source_roots = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_ptr_array_insert (source_roots, 0, g_strdup (folder));
}

static void
request_free (gpointer data)
{
  Request *request = data;

  bd_job_input_free (request->input);
  g_strfreev (request->roots);
  g_free (request);
}

static void
listing_free (gpointer data)
{
  Listing *listing = data;

  bd_line_table_free (listing->lines);
  g_clear_pointer (&listing->source, bd_source_text_free);
  g_clear_error (&listing->problem);
  g_free (listing);
}

static gpointer
make_listing (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  const BdProfile *profile = request->input->profile;
  const BdQuery *query = request->input->query;
  const BdFunction *function = &profile->functions[request->function];
  g_autoptr (BdLineTable) own = bd_line_table_new (profile, query, request->function,
                                                   BD_LINES_OF_FUNCTION, cancellable, error);
  BdLineTable *lines = own != NULL ? bd_line_table_new (profile, query, request->function,
                                                        BD_LINES_OF_FILE, cancellable, error)
                                   : NULL;

  if (lines == NULL)
    return NULL;

  Listing *listing = g_new (Listing, 1);
  guint32 hottest = bd_line_table_find_hottest (own);

  *listing = (Listing){ lines, profile->metrics[query->metric].unit,
                        hottest != 0 ? hottest : function->line };

  const char *file = bd_profile_get_string (profile, function->file);
  BdSlice embedded = bd_scripts_find_source (profile, request->function);

  /* The profile's own text is the one that ran, whereas a file may have changed since. */
  if (embedded.len > 0)
    listing->source = bd_source_text_new_embedded (file, embedded, &listing->problem);
  else if (function->file != 0)
    listing->source =
        bd_source_text_new (file, (const char *const *) request->roots,
                            !(function->flags & BD_FUNCTION_MAPPED), &listing->problem);
  else
    g_set_error_literal (&listing->problem, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                         _ ("The profile names no source file for this function."));

  return listing;
}

static void
forget_listing (BdSourcePane *self)
{
  bd_table_clear (self->table);
  bd_source_view_show (self->view, NULL, NULL, BD_UNIT_NONE);
  gtk_label_set_text (self->heading, "");
  g_clear_pointer (&self->listing, listing_free);
}

static void
show_message (BdSourcePane *self, const char *message)
{
  bd_show_lines (self->message, message);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->message));
  bd_page_set_action_text (BD_PAGE (self), "source", message);
}

static void
show_line (BdSourcePane *self, guint32 line)
{
  if (self->listing->source == NULL)
    return;

  g_autofree char *path = g_filename_display_name (self->listing->source->path);
  g_autofree char *place = g_strdup_printf ("%s:%u", path, MAX (line, 1));

  bd_source_view_go_to_line (self->view, MAX (line, 1));
  bd_page_set_action_text (BD_PAGE (self), "source", place);
}

static void
show_source (BdSourcePane *self, const Listing *listing)
{
  const BdLineTable *lines = listing->lines;
  guint32 last_line = lines->rows.len > 0 ? lines->rows.items[lines->rows.len - 1].line : 0;
  g_autofree char *path = g_filename_display_name (listing->source->path);
  g_autofree char *warning =
      g_strdup_printf (_ ("%s is shorter than the file that was recorded"), path);

  bd_show_line (self->heading, last_line > listing->source->n_lines ? warning : path);
  bd_source_view_show (self->view, listing->source, lines, listing->unit);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->view));
  show_line (self, listing->first_line);
}

static void
listed_cb (gpointer owner, gpointer result, const GError *error)
{
  BdSourcePane *self = owner;
  Listing *listing = result;

  forget_listing (self);
  if (listing == NULL)
    {
      show_message (self, error->message);
      return;
    }

  const BdLineTable *lines = listing->lines;
  const BdLineRow *first = bd_line_table_find (lines, listing->first_line);

  self->listing = listing;
  self->rows = (BdLineRows){ lines, listing->unit, BD_NONE };
  bd_table_set_rows (self->table, &self->rows,
                     bd_line_table_find_hottest (lines) != 0 ? lines->rows.len : 0);
  if (first != NULL && first->line != 0)
    bd_table_select (self->table, (BdItem) (first - lines->rows.items));

  if (listing->source != NULL)
    show_source (self, listing);
  else
    show_message (self, listing->problem->message);
}

static const BdJobKind listing_job = { make_listing, listed_cb, request_free, listing_free };

static void
bd_source_pane_update (BdPage *page, BdChanges changes)
{
  BdSourcePane *self = BD_SOURCE_PANE (page);
  const BdQueryResult *result = bd_document_get_result (bd_page_get_document (page));
  BdFunctionIndex function = bd_document_get_selected_function (bd_page_get_document (page));

  if (!(changes & (BD_CHANGED_COSTS | BD_CHANGED_SELECTION)))
    return;

  if (result == NULL || function == BD_NONE)
    {
      bd_job_cancel (bd_page_get_job (self, &listing_job));
      forget_listing (self);
      show_message (self, _ ("Select a function to see its source."));
      return;
    }

  Request request = { bd_job_input_new (result->breakdown->profile, result->query), function,
                      source_roots != NULL ? g_strdupv ((GStrv) source_roots->pdata)
                                           : g_new0 (char *, 1) };

  bd_job_start (bd_page_get_job (self, &listing_job), g_memdup2 (&request, sizeof request));
}

static void
row_selected_cb (BdSourcePane *self, BdItem item)
{
  if (item != BD_NONE && self->listing->lines->rows.items[item].line != 0)
    show_line (self, self->listing->lines->rows.items[item].line);
}

static void
folder_chosen_cb (gpointer self, const GSList *files, gpointer data)
{
  const char *folder = bd_chooser_peek_path (files);

  if (folder == NULL)
    return;

  bd_source_pane_add_root (folder);
  bd_source_pane_update (self, BD_CHANGED_ALL);
}

static void
choose_folder_cb (BdSourcePane *self)
{
  bd_choose_files (self, self,
                   &(BdChooserRequest){ _ ("Choose the Source Folder"),
                                        GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                                        .chosen = folder_chosen_cb });
}

static void
bd_source_pane_dispose (GObject *object)
{
  BdSourcePane *self = BD_SOURCE_PANE (object);

  if (self->listing != NULL)
    forget_listing (self);

  G_OBJECT_CLASS (bd_source_pane_parent_class)->dispose (object);
}

static void
bd_source_pane_class_init (BdSourcePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = bd_source_pane_dispose;
  BD_PAGE_CLASS (klass)->update = bd_source_pane_update;

  g_type_ensure (BD_TYPE_SOURCE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/pages/functions/bd-source-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, BdSourcePane, heading);
  gtk_widget_class_bind_template_child (widget_class, BdSourcePane, stack);
  gtk_widget_class_bind_template_child (widget_class, BdSourcePane, view);
  gtk_widget_class_bind_template_child (widget_class, BdSourcePane, message);
  gtk_widget_class_bind_template_callback (widget_class, choose_folder_cb);
}

static void
bd_source_pane_init (BdSourcePane *self)
{
  static const BdShownColumn shown[] = {
    { "line", .width_chars = 10 }, { "self" }, { "total" }, { NULL }
  };

  gtk_widget_init_template (GTK_WIDGET (self));

  self->table = bd_table_new (_ ("Lines"), &bd_line_source, shown);
  bd_table_set_sort (self->table, (BdSortOrder){ COLUMN_TOTAL, TRUE });
  bd_table_set_empty_text (self->table, _ ("No costs by line"));
  gtk_widget_set_hexpand (GTK_WIDGET (self->table), FALSE);
  gtk_widget_set_size_request (GTK_WIDGET (self->table), 330, -1);
  gtk_box_prepend (GTK_BOX (adw_bin_get_child (ADW_BIN (self))), GTK_WIDGET (self->table));
  g_signal_connect_swapped (self->table, "selection-changed", G_CALLBACK (row_selected_cb), self);
  bd_page_give_table_menu (self->table, NULL);
}

const BdPageInfo bd_source_pane_info = { "source", N_ ("Source"), bd_source_pane_get_type };
