#include "config.h"

#include <glib/gi18n.h>

#include "widgets/bd-focus.h"
#include "widgets/bd-plain-text.h"
#include "widgets/bd-style.h"
#include "widgets/table/bd-table-private.h"

#define MIN_WIDTH 200

G_DEFINE_FINAL_TYPE (BdTable, bd_table, GTK_TYPE_WIDGET)

static const BdTableSource no_source = { 0 };

static void
describe_selection (BdTable *self)
{
  g_autofree char *description = bd_table_dup_description (self);

  bd_speak_description (self->body, description);
}

static void
set_selected_row (BdTable *self, guint32 row)
{
  self->selected_row = row;
  self->selected = bd_table_get_item (self, row);
  describe_selection (self);
  gtk_widget_queue_draw (GTK_WIDGET (self->body));
}

BdCell
bd_table_get_cell (BdTable *self, BdItem item, guint column)
{
  BdCell cell = bd_outline_get_cell (self->outline, item,
                                     bd_table_get_column (self, column)->described->field);

  if (self->search != NULL && cell.kind == BD_CELL_FUNCTION)
    cell.flags = self->search->matches[cell.function] ? BD_CELL_MATCH : BD_CELL_DIM;

  return cell;
}

void
bd_table_rows_changed (BdTable *self)
{
  const GError *error = self->outline->allocator.error;

  self->selected_row = bd_outline_find (self->outline, self->selected);
  gtk_label_set_text (GTK_LABEL (self->empty_label), error ? error->message : self->empty_text);
  gtk_widget_set_visible (self->empty_label, bd_table_get_n_rows (self) == 0);
  gtk_widget_queue_resize (GTK_WIDGET (self->body));
  bd_table_refresh (self);
}

void
bd_table_choose_row (BdTable *self, guint32 row)
{
  BdItem previous = self->selected;

  set_selected_row (self, row);
  if (row != BD_NONE)
    bd_table_body_scroll_to (self->body, row, BD_SCROLL_NEAREST);
  if (self->selected != previous)
    g_signal_emit_by_name (self, "selection-changed", self->selected);
}

guint
bd_table_get_name_column (BdTable *self)
{
  for (guint i = 0; i < self->columns->len; i++)
    {
      const BdHeaderColumn *column = bd_table_get_column (self, i);

      if (column->described->kind == BD_TABLE_TEXT && gtk_widget_get_visible (column->button))
        return i;
    }

  return BD_NONE;
}

static void
bd_table_measure (GtkWidget *widget,
                  GtkOrientation orientation,
                  int for_size,
                  int *minimum,
                  int *natural,
                  int *minimum_baseline,
                  int *natural_baseline)
{
  BdTable *self = BD_TABLE (widget);

  gtk_widget_measure (self->scroller, orientation, -1, minimum, NULL, NULL, NULL);
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = MAX (*minimum, MIN_WIDTH);
  else
    *minimum += bd_table_header_get_height (self);
  *natural = *minimum;
}

static void
bd_table_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  BdTable *self = BD_TABLE (widget);
  int top = bd_table_header_get_height (self);
  GtkAllocation area = { 0, top, width, MAX (height - top, 0) };
  int label_height;

  bd_table_header_allocate (self, width);
  bd_table_body_invalidate (self->body);
  gtk_widget_size_allocate (self->scroller, &area, -1);

  if (gtk_widget_get_visible (self->empty_label))
    {
      gtk_widget_measure (self->empty_label, GTK_ORIENTATION_VERTICAL, width, &label_height, NULL,
                          NULL, NULL);
      area.height = MAX (area.height, label_height);
      gtk_widget_size_allocate (self->empty_label, &area, -1);
    }
}

static gboolean
bd_table_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (BD_TABLE (widget)->body));
}

static void
bd_table_dispose (GObject *object)
{
  BdTable *self = BD_TABLE (object);

  if (self->scroller != NULL)
    {
      bd_table_clear (self);
      for (guint i = 0; i < self->columns->len; i++)
        gtk_widget_unparent (bd_table_get_column (self, i)->button);
      g_array_set_size (self->columns, 0);
    }

  g_clear_pointer (&self->scroller, gtk_widget_unparent);
  g_clear_pointer (&self->empty_label, gtk_widget_unparent);

  G_OBJECT_CLASS (bd_table_parent_class)->dispose (object);
}

static void
bd_table_finalize (GObject *object)
{
  BdTable *self = BD_TABLE (object);

  bd_outline_free (self->outline);
  g_array_unref (self->columns);
  g_array_unref (self->spans);
  g_free (self->label);
  g_free (self->empty_text);
  g_object_unref (self->actions);

  G_OBJECT_CLASS (bd_table_parent_class)->finalize (object);
}

static void
bd_table_class_init (BdTableClass *klass)
{
  static const char *const item_signals[] = { "selection-changed", "activated", "toggled" };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = bd_table_dispose;
  object_class->finalize = bd_table_finalize;
  widget_class->measure = bd_table_measure;
  widget_class->size_allocate = bd_table_size_allocate;
  widget_class->grab_focus = bd_table_grab_focus;
  widget_class->focus = bd_focus_children_in_order;

  for (guint i = 0; i < G_N_ELEMENTS (item_signals); i++)
    g_signal_new (item_signals[i], BD_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                  G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new ("expansion-changed", BD_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  g_signal_new ("sort-changed", BD_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                0);
  g_signal_new ("context-menu", BD_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                3, G_TYPE_UINT, G_TYPE_DOUBLE, G_TYPE_DOUBLE);

  gtk_widget_class_set_css_name (widget_class, "bd-table");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy-row",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                       "table.copy-all", NULL);
}

static void
bd_table_init (BdTable *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  bd_style_ensure ();
  self->columns = g_array_new (FALSE, TRUE, sizeof (BdHeaderColumn));
  self->spans = g_array_new (FALSE, TRUE, sizeof (BdColumnSpan));
  self->order = BD_UNSORTED;
  self->empty_text = g_strdup (_ ("Nothing to show."));

  self->body = bd_table_body_new (self);
  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                 "child", self->body, NULL);
  gtk_widget_set_parent (self->scroller, widget);

  self->empty_label = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                    "justify", GTK_JUSTIFY_CENTER, "can-target", FALSE,
                                    "margin-start", 24, "margin-end", 24, NULL);
  gtk_widget_add_css_class (self->empty_label, "dim-label");
  gtk_widget_set_parent (self->empty_label, widget);

  gtk_widget_add_css_class (widget, "view");
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_hexpand (widget, TRUE);
  gtk_widget_set_vexpand (widget, TRUE);
  bd_table_input_attach (self);
  bd_table_clear (self);
}

BdTable *
bd_table_new (const char *label, const BdTableSource *source, const BdShownColumn *shown)
{
  BdTable *self = g_object_new (BD_TYPE_TABLE, NULL);

  self->label = g_strdup (label);
  self->source = source;
  for (; shown->id != NULL; shown++)
    bd_table_header_add (self, shown);
  bd_table_header_update (self);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self->body), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
  return self;
}

BdTable *
bd_table_find_current (GtkWidget *root)
{
  BdTable *current = NULL;

  if (!gtk_widget_get_mapped (root) || GTK_IS_POPOVER (root))
    return NULL;
  if (BD_IS_TABLE (root))
    return BD_TABLE (root);

  for (GtkWidget *child = gtk_widget_get_first_child (root); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      BdTable *table = bd_table_find_current (child);

      if (table != NULL && (current == NULL || table->used_us > current->used_us))
        current = table;
    }

  return current;
}

void
bd_table_set_column_painter (BdTable *self, guint column, BdTablePaintFunc paint)
{
  bd_table_get_column (self, column)->paint = paint;
}

void
bd_table_set_presorted (BdTable *self)
{
  self->presorted = TRUE;
}

/* The outline sorts by the source's field, not by the position of the column. */
static BdSortOrder
get_field_order (BdTable *self)
{
  if (self->presorted || self->order.column == BD_NONE)
    return BD_UNSORTED;

  return (BdSortOrder){ bd_table_get_column (self, self->order.column)->described->field,
                        self->order.descending };
}

static void
replace_rows (BdTable *self, const BdTableSource *source, gpointer data, guint32 n_items)
{
  g_clear_pointer (&self->search, bd_search_unref);
  g_clear_pointer (&self->outline, bd_outline_free);
  self->outline = bd_outline_new (source, data, n_items, get_field_order (self));
  self->data = data;
  self->selected = BD_NONE;
  bd_table_rows_changed (self);
  bd_table_body_scroll_to (self->body, 0, BD_SCROLL_TOP);
}

void
bd_table_set_rows (BdTable *self, gpointer data, guint32 n_items)
{
  replace_rows (self, self->source, data, n_items);
}

void
bd_table_clear (BdTable *self)
{
  replace_rows (self, &no_source, NULL, 0);
}

void
bd_table_show_error (BdTable *self, const GError *error)
{
  bd_table_clear (self);
  gtk_label_set_text (GTK_LABEL (self->empty_label), error->message);
  describe_selection (self);
}

void
bd_table_refresh (BdTable *self)
{
  describe_selection (self);
  bd_table_body_invalidate (self->body);
}

void
bd_table_set_search (BdTable *self, const BdSearch *search)
{
  g_autoptr (BdSearch) old = self->search;

  self->search = search != NULL ? bd_search_ref (search) : NULL;
  bd_table_refresh (self);
}

void
bd_table_set_empty_text (BdTable *self, const char *text)
{
  g_free (self->empty_text);
  self->empty_text = g_strdup (text);
  bd_table_rows_changed (self);
}

void
bd_table_set_single_click (BdTable *self, gboolean single_click)
{
  self->single_click = single_click;
}

BdSortOrder
bd_table_get_sort (BdTable *self)
{
  return self->order;
}

void
bd_table_set_sort (BdTable *self, BdSortOrder order)
{
  g_return_if_fail (order.column == BD_NONE || order.column < self->columns->len);

  self->order = order;
  bd_table_header_update (self);
  if (self->presorted)
    {
      g_signal_emit_by_name (self, "sort-changed");
      return;
    }

  bd_outline_sort (self->outline, get_field_order (self));
  bd_table_rows_changed (self);

  /* People sort a list to see what comes first, but in a tree they would lose their place. */
  if (bd_outline_is_tree (self->outline) && self->selected_row != BD_NONE)
    bd_table_body_scroll_to (self->body, self->selected_row, BD_SCROLL_CENTER);
  else
    bd_table_body_scroll_to (self->body, 0, BD_SCROLL_TOP);
}

guint32
bd_table_get_n_rows (BdTable *self)
{
  return self->outline->rows.len;
}

BdItem
bd_table_get_item (BdTable *self, guint32 row)
{
  return row < bd_table_get_n_rows (self) ? self->outline->rows.items[row].item : BD_NONE;
}

BdItem
bd_table_get_selected (BdTable *self)
{
  return self->selected;
}

guint32
bd_table_reveal (BdTable *self, BdItem item)
{
  guint32 row = bd_outline_reveal (self->outline, item);

  bd_table_rows_changed (self);
  if (row != BD_NONE)
    bd_table_body_scroll_to (self->body, row, BD_SCROLL_CENTER);

  return row;
}

void
bd_table_select (BdTable *self, BdItem item)
{
  if (item != self->selected)
    set_selected_row (self, bd_table_reveal (self, item));
}

gboolean
bd_table_is_expanded (BdTable *self, BdItem item)
{
  return bd_outline_is_expanded (self->outline, item);
}

void
bd_table_expand (BdTable *self, const BdItem *items, guint n_items)
{
  bd_outline_expand_items (self->outline, items, n_items);
  bd_table_rows_changed (self);
}

BdItem
bd_table_get_top_item (BdTable *self)
{
  return bd_table_get_item (self, bd_table_body_pick (self->body, 0, 0, NULL));
}

void
bd_table_set_top_item (BdTable *self, BdItem item)
{
  guint32 row = bd_outline_find (self->outline, item);

  if (row != BD_NONE)
    bd_table_body_scroll_to (self->body, row, BD_SCROLL_TOP);
}
