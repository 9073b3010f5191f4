#include <adwaita.h>
#include <math.h>

#include "widgets/bd-style.h"
#include "widgets/table/bd-table-private.h"

#define INDENT 12

/* A row as last painted. Scrolling, hover and selection reuse it. */
typedef struct
{
  GskRenderNode *node; /* NULL for a blank row */
  int expander_x;
  int text_x;
  gboolean has_check;
  guint64 cut_columns; /* a bit for each column whose text does not fit */
} PaintedRow;

struct _BdTableBody
{
  GtkWidget parent_instance;

  BdTable *table;
  GtkAdjustment *hadjustment;
  GtkAdjustment *vadjustment;
  BdCellPainter *painter; /* made on demand */
  GHashTable *painted;    /* by row number */
  guint32 base_depth;
  double pointer_y; /* negative when the pointer is elsewhere */

  guint32 wanted_row; /* BD_NONE once it has been scrolled to */
  BdScrollMode wanted_mode;
};

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

G_DEFINE_FINAL_TYPE_WITH_CODE (BdTableBody,
                               bd_table_body,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

BdCellPainter *
bd_table_body_get_painter (BdTableBody *self)
{
  if (self->painter == NULL)
    self->painter = bd_cell_painter_new (GTK_WIDGET (self));

  return self->painter;
}

/* Indentation takes at most two fifths of the name's column. */
static guint32
count_indent_levels (BdTable *self)
{
  guint column = bd_table_get_name_column (self);

  return column != BD_NONE ? bd_table_get_span (self, column)->width * 2 / 5 / INDENT : 0;
}

/* Paints what goes before a name in a tree, and returns where the name begins. */
static int
paint_indent (BdTable *self,
              GtkSnapshot *snapshot,
              BdOutlineRow row,
              guint32 base_depth,
              int x,
              PaintedRow *painted)
{
  BdCellPainter *painter = bd_table_body_get_painter (self->body);
  const BdOutline *outline = self->outline;
  guint32 depth = CLAMP (row.depth, base_depth, base_depth + count_indent_levels (self));

  painted->expander_x = x - BD_CELL_PADDING / 2 + (int) (depth - base_depth) * INDENT;
  if (bd_outline_has_children (outline, row.item))
    bd_cell_painter_add_expander (painter, snapshot, bd_outline_is_expanded (outline, row.item),
                                  painted->expander_x);

  x = painted->expander_x + BD_CELL_ICON_WIDTH;
  if (depth != row.depth)
    x += bd_cell_painter_add_depth (painter, snapshot, row.depth, x);

  return x;
}

/* A row at @base_depth has no indentation. */
static PaintedRow *
paint_row (BdTable *self, BdOutlineRow row, guint32 base_depth)
{
  BdCellPainter *painter = bd_table_body_get_painter (self->body);
  PaintedRow *painted = g_new0 (PaintedRow, 1);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  guint name_column = bd_table_get_name_column (self);

  for (guint i = 0; i < self->columns->len; i++)
    {
      const BdHeaderColumn *column = bd_table_get_column (self, i);
      const BdColumnSpan *span = bd_table_get_span (self, i);
      int x = span->x + BD_CELL_PADDING;
      int end = span->x + span->width - BD_CELL_PADDING;

      if (end <= x)
        continue;

      if (column->paint != NULL)
        {
          column->paint (self->data, row.item, snapshot,
                         &GRAPHENE_RECT_INIT (x, 0, end - x, painter->row_height));
          /* So that its text is the tooltip. */
          painted->cut_columns |= (guint64) 1 << i % 64;
          continue;
        }

      g_auto (BdCell) cell = bd_table_get_cell (self, row.item, i);

      if (i == name_column)
        {
          if (bd_outline_is_tree (self->outline))
            x = paint_indent (self, snapshot, row, base_depth, x, painted);
          painted->text_x = x;
          painted->has_check = cell.check != BD_CHECK_NONE;
        }

      gboolean fits = column->described->kind == BD_TABLE_TEXT
                          ? bd_cell_painter_add_text (painter, snapshot, &cell, x, end - x)
                          : bd_cell_painter_add_number (painter, snapshot, &cell, x, end - x);

      painted->cut_columns |= (guint64) !fits << i % 64;
    }

  painted->node = gtk_snapshot_free_to_node (snapshot);
  return painted;
}

static void
painted_row_free (gpointer data)
{
  PaintedRow *self = data;

  g_clear_pointer (&self->node, gsk_render_node_unref);
  g_free (self);
}

static int
get_row_height (BdTableBody *self)
{
  return bd_table_body_get_painter (self)->row_height;
}

static double
get_scroll (BdTableBody *self)
{
  return self->vadjustment != NULL ? round (gtk_adjustment_get_value (self->vadjustment)) : 0;
}

static float
get_row_y (BdTableBody *self, guint32 row)
{
  return (float) ((double) row * get_row_height (self) - get_scroll (self));
}

static PaintedRow *
ensure_painted (BdTableBody *self, guint32 row)
{
  PaintedRow *painted = g_hash_table_lookup (self->painted, GUINT_TO_POINTER (row));

  if (painted == NULL)
    {
      painted = paint_row (self->table, self->table->outline->rows.items[row], self->base_depth);
      g_hash_table_insert (self->painted, GUINT_TO_POINTER (row), painted);
    }

  return painted;
}

static void
add_highlight (BdTableBody *self, GtkSnapshot *snapshot, guint32 row, GdkRGBA color, gboolean ring)
{
  GtkWidget *widget = GTK_WIDGET (self);
  graphene_rect_t area = GRAPHENE_RECT_INIT (0, get_row_y (self, row),
                                             gtk_widget_get_width (widget), get_row_height (self));
  GskRoundedRect outline;

  if (area.origin.y < -area.size.height || area.origin.y > (float) gtk_widget_get_height (widget))
    return;

  gtk_snapshot_append_color (snapshot, &color, &area);
  color.alpha = 1;
  if (ring)
    gtk_snapshot_append_border (snapshot, gsk_rounded_rect_init_from_rect (&outline, &area, 0),
                                (float[]){ 1, 1, 1, 3 }, (GdkRGBA[]){ color, color, color, color });
}

static void
add_highlights (BdTableBody *self, GtkSnapshot *snapshot)
{
  const BdPalette *palette = bd_table_body_get_painter (self)->palette;
  GtkWidget *widget = GTK_WIDGET (self);
  guint32 hovered = bd_table_body_pick (self, 0, self->pointer_y, NULL);
  guint32 selected = self->table->selected_row;

  if (hovered != BD_NONE)
    add_highlight (self, snapshot, hovered, bd_style_get_rgba (palette->text, 0.05f), FALSE);

  if (selected != BD_NONE)
    add_highlight (self, snapshot, selected, bd_style_get_rgba (palette->accent, 0.18f),
                   gtk_widget_is_focus (widget) || palette->high_contrast);
  else if (gtk_widget_has_visible_focus (widget))
    add_highlight (self, snapshot, (guint32) ceil (get_scroll (self) / get_row_height (self)),
                   bd_style_get_rgba (palette->accent, 0), TRUE);
}

static gboolean
is_out_of_view (gpointer row, gpointer painted, gpointer bounds)
{
  const guint32 *first_and_end = bounds;

  return GPOINTER_TO_UINT (row) < first_and_end[0] || GPOINTER_TO_UINT (row) >= first_and_end[1];
}

static void
bd_table_body_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  BdTableBody *self = BD_TABLE_BODY (widget);
  guint32 first = bd_table_body_pick (self, 0, 0, NULL);

  if (first == BD_NONE)
    return;

  guint32 end =
      MIN (first + bd_table_body_get_page_rows (self) + 2, bd_table_get_n_rows (self->table));
  guint32 base_depth = bd_table_layout_base_depth (self->table->outline->rows.items + first,
                                                   end - first, count_indent_levels (self->table));

  if (base_depth != self->base_depth)
    g_hash_table_remove_all (self->painted);
  self->base_depth = base_depth;
  g_hash_table_foreach_remove (self->painted, is_out_of_view, (guint32[]){ first, end });

  add_highlights (self, snapshot);
  for (guint32 row = first; row < end; row++)
    {
      GskRenderNode *node = ensure_painted (self, row)->node;

      if (node == NULL)
        continue;

      gtk_snapshot_save (snapshot);
      gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (0, get_row_y (self, row)));
      gtk_snapshot_append_node (snapshot, node);
      gtk_snapshot_restore (snapshot);
    }
}

static double
get_wanted_scroll (BdTableBody *self, int height)
{
  double scroll = gtk_adjustment_get_value (self->vadjustment);
  int row_height = get_row_height (self);
  double top = (double) self->wanted_row * row_height;

  if (self->wanted_row == BD_NONE)
    return scroll;
  if (self->wanted_mode == BD_SCROLL_TOP)
    return top;
  if (top >= scroll && top + row_height <= scroll + height)
    return scroll;
  if (self->wanted_mode == BD_SCROLL_CENTER)
    return top - floor (height * 0.6 / row_height) * row_height;

  return top < scroll ? top : top + row_height - height;
}

static void
configure_adjustment (BdTableBody *self)
{
  int height = gtk_widget_get_height (GTK_WIDGET (self));

  if (self->vadjustment == NULL || height == 0)
    return;

  int row_height = get_row_height (self);
  double upper = fmax ((double) bd_table_get_n_rows (self->table) * row_height, height);

  gtk_adjustment_configure (self->vadjustment, get_wanted_scroll (self, height), 0, upper,
                            row_height, height * 0.9, height);
  self->wanted_row = BD_NONE;
}

/* The scrolled window tells from the natural height whether it needs a scroll bar. If it learned
 * that only from the adjustment, it would ask for a new layout in the middle of one. GTK drops such
 * a request, and leaves the table out of the frame.
 */
static void
bd_table_body_measure (GtkWidget *widget,
                       GtkOrientation orientation,
                       int for_size,
                       int *minimum,
                       int *natural,
                       int *minimum_baseline,
                       int *natural_baseline)
{
  BdTableBody *self = BD_TABLE_BODY (widget);

  if (orientation == GTK_ORIENTATION_VERTICAL)
    *natural = (int) MIN (bd_table_get_n_rows (self->table), G_MAXINT16) * get_row_height (self);
}

static void
bd_table_body_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  configure_adjustment (BD_TABLE_BODY (widget));
}

static gboolean
bd_table_body_query_tooltip (GtkWidget *widget,
                             int x,
                             int y,
                             gboolean keyboard,
                             GtkTooltip *tooltip)
{
  BdTableBody *self = BD_TABLE_BODY (widget);
  guint32 row = keyboard ? BD_NONE : bd_table_body_pick (self, x, y, NULL);

  for (guint i = 0; row != BD_NONE && i < self->table->columns->len; i++)
    {
      GdkRectangle area = { bd_table_get_span (self->table, i)->x, (int) get_row_y (self, row),
                            bd_table_get_span (self->table, i)->width, get_row_height (self) };

      if (gdk_rectangle_contains_point (&area, x, y) &&
          (ensure_painted (self, row)->cut_columns >> i % 64 & 1))
        {
          g_autofree char *text =
              bd_table_dup_cell_text (self->table, bd_table_get_item (self->table, row), i);
          g_autofree char *start = g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), 1000));

          gtk_tooltip_set_text (tooltip, start);
          gtk_tooltip_set_tip_area (tooltip, &area);
          return TRUE;
        }
    }

  return FALSE;
}

static void
restyle (BdTableBody *self)
{
  g_clear_pointer (&self->painter, bd_cell_painter_free);
  bd_table_body_invalidate (self);
}

static void
bd_table_body_css_changed (GtkWidget *widget, GtkCssStyleChange *change)
{
  GTK_WIDGET_CLASS (bd_table_body_parent_class)->css_changed (widget, change);
  restyle (BD_TABLE_BODY (widget));
}

static void
bd_table_body_system_setting_changed (GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS (bd_table_body_parent_class)->system_setting_changed (widget, setting);
  restyle (BD_TABLE_BODY (widget));
  gtk_widget_queue_resize (widget);
}

static void
bd_table_body_state_flags_changed (GtkWidget *widget, GtkStateFlags previous)
{
  GTK_WIDGET_CLASS (bd_table_body_parent_class)->state_flags_changed (widget, previous);
  gtk_widget_queue_draw (widget);
}

static void
motion_cb (BdTableBody *self, double x, double y)
{
  if (bd_table_body_pick (self, x, y, NULL) != bd_table_body_pick (self, x, self->pointer_y, NULL))
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->pointer_y = y;
}

static void
leave_cb (BdTableBody *self)
{
  motion_cb (self, 0, -1);
}

static void
set_vadjustment (BdTableBody *self, GtkAdjustment *adjustment)
{
  if (self->vadjustment != NULL)
    g_signal_handlers_disconnect_by_data (self->vadjustment, self);

  g_set_object (&self->vadjustment, adjustment);
  if (adjustment != NULL)
    g_signal_connect_swapped (adjustment, "value-changed", G_CALLBACK (gtk_widget_queue_draw),
                              self);
}

static void
bd_table_body_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  BdTableBody *self = BD_TABLE_BODY (object);

  if (id == PROP_HADJUSTMENT)
    g_set_object (&self->hadjustment, g_value_get_object (value));
  else if (id == PROP_VADJUSTMENT)
    set_vadjustment (self, g_value_get_object (value));
}

static void
bd_table_body_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  BdTableBody *self = BD_TABLE_BODY (object);

  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, id == PROP_HADJUSTMENT ? self->hadjustment : self->vadjustment);
  else
    g_value_set_enum (value, GTK_SCROLL_NATURAL);
}

static void
bd_table_body_finalize (GObject *object)
{
  BdTableBody *self = BD_TABLE_BODY (object);

  set_vadjustment (self, NULL);
  g_clear_object (&self->hadjustment);
  g_clear_pointer (&self->painter, bd_cell_painter_free);
  g_hash_table_unref (self->painted);

  G_OBJECT_CLASS (bd_table_body_parent_class)->finalize (object);
}

static void
bd_table_body_class_init (BdTableBodyClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = bd_table_body_set_property;
  object_class->get_property = bd_table_body_get_property;
  object_class->finalize = bd_table_body_finalize;
  widget_class->snapshot = bd_table_body_snapshot;
  widget_class->measure = bd_table_body_measure;
  widget_class->size_allocate = bd_table_body_size_allocate;
  widget_class->query_tooltip = bd_table_body_query_tooltip;
  widget_class->css_changed = bd_table_body_css_changed;
  widget_class->system_setting_changed = bd_table_body_system_setting_changed;
  widget_class->state_flags_changed = bd_table_body_state_flags_changed;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");

  gtk_widget_class_set_css_name (widget_class, "rows");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_TREE_GRID);
}

static void
bd_table_body_init (BdTableBody *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *motion = gtk_event_controller_motion_new ();

  self->painted = g_hash_table_new_full (NULL, NULL, NULL, painted_row_free);
  self->pointer_y = -1;
  self->wanted_row = BD_NONE;

  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_has_tooltip (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (leave_cb), self);
  gtk_widget_add_controller (widget, motion);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (restyle), self,
                           G_CONNECT_SWAPPED);
}

BdTableBody *
bd_table_body_new (BdTable *table)
{
  BdTableBody *self = g_object_new (BD_TYPE_TABLE_BODY, NULL);

  self->table = table;
  return self;
}

void
bd_table_body_invalidate (BdTableBody *self)
{
  g_hash_table_remove_all (self->painted);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
bd_table_body_scroll_to (BdTableBody *self, guint32 row, BdScrollMode mode)
{
  self->wanted_row = row;
  self->wanted_mode = mode;
  configure_adjustment (self);
}

guint32
bd_table_body_pick (BdTableBody *self, double x, double y, BdRowPart *part)
{
  double row = floor ((y + get_scroll (self)) / get_row_height (self));

  if (y < 0 || row >= bd_table_get_n_rows (self->table))
    return BD_NONE;

  if (part != NULL)
    {
      const PaintedRow *painted = ensure_painted (self, (guint32) row);
      BdItem item = bd_table_get_item (self->table, (guint32) row);

      *part = BD_ROW_PART_OTHER;
      if (bd_outline_has_children (self->table->outline, item) && x >= painted->expander_x &&
          x < painted->expander_x + BD_CELL_ICON_WIDTH)
        *part = BD_ROW_PART_EXPANDER;
      else if (painted->has_check && x < painted->text_x + BD_CELL_ICON_WIDTH)
        *part = BD_ROW_PART_CHECK;
    }

  return (guint32) row;
}

graphene_point_t
bd_table_body_locate (BdTableBody *self, guint32 row)
{
  return GRAPHENE_POINT_INIT (ensure_painted (self, row)->text_x, get_row_y (self, row + 1));
}

guint32
bd_table_body_get_page_rows (BdTableBody *self)
{
  return MAX (gtk_widget_get_height (GTK_WIDGET (self)) / get_row_height (self), 1);
}
