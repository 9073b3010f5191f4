#include "config.h"

#include <glib/gi18n.h>

#include "widgets/bd-plain-text.h"
#include "widgets/table/bd-table-private.h"

/* In digits. */
#define NUMBER_WIDTH 10
#define VALUE_WIDTH 9
#define TEXT_WIDTH 36

static gboolean
is_sortable (const BdHeaderColumn *column)
{
  return !(column->described->flags & BD_UNSORTABLE);
}

static void
title_clicked_cb (GtkWidget *button, BdTable *self)
{
  for (guint i = 0; i < self->columns->len; i++)
    {
      const BdHeaderColumn *column = bd_table_get_column (self, i);
      gboolean descending = self->order.column == i ? !self->order.descending
                                                    : column->described->kind != BD_TABLE_TEXT;

      if (column->button == button && is_sortable (column))
        bd_table_set_sort (self, (BdSortOrder){ i, descending });
    }
}

static const char *
describe_sorting (BdTable *self, guint column)
{
  if (self->order.column == column)
    return self->order.descending ? _ ("Sorted in descending order")
                                  : _ ("Sorted in ascending order");

  return is_sortable (bd_table_get_column (self, column)) ? _ ("Sorts the rows by this column")
                                                          : "";
}

void
bd_table_header_update (BdTable *self)
{
  for (guint i = 0; i < self->columns->len; i++)
    {
      const BdHeaderColumn *column = bd_table_get_column (self, i);
      gboolean sorted = self->order.column == i;

      gtk_image_set_from_icon_name (column->arrow, self->order.descending ? "pan-down-symbolic"
                                                                          : "pan-up-symbolic");
      gtk_widget_set_visible (GTK_WIDGET (column->arrow), sorted);
      gtk_widget_set_css_classes (column->button,
                                  (const char *[]){ "flat", sorted ? "sorted" : NULL, NULL });
      gtk_widget_set_focusable (column->button, is_sortable (column));
      gtk_widget_set_can_target (column->button, is_sortable (column));
      gtk_accessible_update_property (
          GTK_ACCESSIBLE (column->button), GTK_ACCESSIBLE_PROPERTY_LABEL,
          gtk_label_get_text (column->title), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
          describe_sorting (self, i), -1);
    }
}

static int
measure (GtkWidget *button, GtkOrientation orientation, int *natural)
{
  int minimum;

  gtk_widget_measure (button, orientation, -1, &minimum, natural, NULL, NULL);
  return minimum;
}

int
bd_table_header_get_height (BdTable *self)
{
  int height = 0;

  for (guint i = 0; i < self->columns->len; i++)
    {
      int minimum = measure (bd_table_get_column (self, i)->button, GTK_ORIENTATION_VERTICAL, NULL);

      height = MAX (height, minimum);
    }

  return height;
}

static int
get_natural_width (const BdHeaderColumn *column, const BdCellPainter *painter)
{
  static const int default_chars[] = {
    [BD_TABLE_TEXT] = TEXT_WIDTH,
    [BD_TABLE_NUMBER] = NUMBER_WIDTH,
    [BD_TABLE_COST] = VALUE_WIDTH,
  };
  int n_chars =
      column->width_chars > 0 ? column->width_chars : default_chars[column->described->kind];
  int width = n_chars * painter->digit_width + 2 * BD_CELL_PADDING;
  int title_width;

  if (!gtk_widget_get_visible (column->button))
    return 0;
  if (column->described->kind == BD_TABLE_COST)
    width += painter->share_width;

  measure (column->button, GTK_ORIENTATION_HORIZONTAL, &title_width);
  return MAX (width, title_width);
}

void
bd_table_header_allocate (BdTable *self, int width)
{
  const BdCellPainter *painter = bd_table_body_get_painter (self->body);
  BdColumnSpan *spans = (BdColumnSpan *) self->spans->data;
  int height = bd_table_header_get_height (self);

  for (guint i = 0; i < self->columns->len; i++)
    {
      const BdHeaderColumn *column = bd_table_get_column (self, i);

      spans[i].natural_width = get_natural_width (column, painter);
      spans[i].expands = column->described->kind == BD_TABLE_TEXT && column->width_chars == 0;
      spans[i].is_optional = column->is_optional && self->order.column != i;
    }

  bd_table_layout_columns (spans, self->columns->len, width);

  for (guint i = 0; i < self->columns->len; i++)
    {
      GtkWidget *button = bd_table_get_column (self, i)->button;
      int minimum = measure (button, GTK_ORIENTATION_HORIZONTAL, NULL);
      GtkAllocation area = { spans[i].x, 0, MAX (spans[i].width, minimum), height };

      gtk_widget_set_child_visible (button, spans[i].width > 0);
      if (spans[i].width > 0)
        gtk_widget_size_allocate (button, &area, -1);
    }
}

void
bd_table_header_add (BdTable *self, const BdShownColumn *shown)
{
  const BdTableColumn *described = bd_table_source_find (self->source, shown->id);
  const char *title = bd_shown_column_get_title (shown, described);
  gboolean is_text = described->kind == BD_TABLE_TEXT;
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "spacing", 3, NULL);
  BdHeaderColumn column = {
    .described = described,
    .width_chars = shown->width_chars,
    .is_optional = shown->is_optional,
    .button = g_object_new (GTK_TYPE_BUTTON, "child", box, "focus-on-click", FALSE, NULL),
    .title = g_object_new (GTK_TYPE_LABEL, "label", title, "ellipsize", PANGO_ELLIPSIZE_END, NULL),
    .arrow =
        g_object_new (GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL),
  };

  /* The title keeps to the edge that the cells below it keep to. */
  gtk_widget_set_direction (GTK_WIDGET (box), is_text ? GTK_TEXT_DIR_LTR : GTK_TEXT_DIR_RTL);
  gtk_box_append (box, GTK_WIDGET (column.title));
  gtk_box_append (box, GTK_WIDGET (column.arrow));
  gtk_widget_insert_before (column.button, GTK_WIDGET (self), self->scroller);
  g_signal_connect (column.button, "clicked", G_CALLBACK (title_clicked_cb), self);
  gtk_widget_set_visible (column.button, !shown->is_hidden);
  if (described->tooltip != NULL)
    bd_show_tooltip (column.button, _ (described->tooltip));

  g_array_append_val (self->columns, column);
  g_array_set_size (self->spans, self->columns->len);
}

void
bd_table_set_column_title (BdTable *self, guint column, const char *title)
{
  g_return_if_fail (column < self->columns->len);

  bd_show_line (bd_table_get_column (self, column)->title, title);
  bd_table_header_update (self);
}

void
bd_table_set_column_tooltip (BdTable *self, guint column, const char *tooltip)
{
  g_return_if_fail (column < self->columns->len);

  bd_show_tooltip (bd_table_get_column (self, column)->button, tooltip);
}

void
bd_table_set_column_visible (BdTable *self, guint column, gboolean visible)
{
  g_return_if_fail (column < self->columns->len);

  gtk_widget_set_visible (bd_table_get_column (self, column)->button, visible);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}
