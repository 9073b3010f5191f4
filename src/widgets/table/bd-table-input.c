#include "config.h"

#include <glib/gi18n.h>

#include "widgets/table/bd-table-private.h"

static void
set_expanded (BdTable *self, guint32 row, gboolean expanded)
{
  bd_outline_set_expanded (self->outline, row, expanded);
  bd_table_rows_changed (self);
  g_signal_emit_by_name (self, "expansion-changed");

  /* A selection that is closed away moves up to the row that hides it. */
  if (self->selected != BD_NONE && self->selected_row == BD_NONE &&
      row < bd_table_get_n_rows (self))
    bd_table_choose_row (self, row);
}

static void
toggle_expanded (BdTable *self, guint32 row)
{
  BdItem item = bd_table_get_item (self, row);

  if (bd_outline_has_children (self->outline, item))
    set_expanded (self, row, !bd_table_is_expanded (self, item));
}

static void
expand_subtree (BdTable *self, guint32 row)
{
  if (row == BD_NONE)
    return;

  bd_outline_expand_subtree (self->outline, row);
  bd_table_rows_changed (self);
  g_signal_emit_by_name (self, "expansion-changed");
}

/* A handler of the signal before may have replaced the rows. */
static void
emit_for_selection (BdTable *self, const char *signal)
{
  if (self->selected != BD_NONE)
    g_signal_emit_by_name (self, signal, self->selected);
}

static void
emit_context_menu (BdTable *self, double x, double y)
{
  if (self->selected != BD_NONE &&
      gtk_widget_translate_coordinates (GTK_WIDGET (self->body), GTK_WIDGET (self), x, y, &x, &y))
    g_signal_emit_by_name (self, "context-menu", self->selected, x, y);
}

static void
note_use (BdTable *self)
{
  self->used_us = g_get_monotonic_time ();
}

static void
pressed_cb (GtkGestureClick *gesture, int n_presses, double x, double y, BdTable *self)
{
  GtkEventController *controller = GTK_EVENT_CONTROLLER (gesture);
  gboolean wants_menu =
      gdk_event_triggers_context_menu (gtk_event_controller_get_current_event (controller));
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));
  BdRowPart part;
  guint32 row = bd_table_body_pick (self->body, x, y, &part);

  note_use (self);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (row == BD_NONE || (button != GDK_BUTTON_PRIMARY && !wants_menu))
    return;

  if (part == BD_ROW_PART_EXPANDER && !wants_menu)
    {
      if (gtk_event_controller_get_current_event_state (controller) & GDK_SHIFT_MASK)
        expand_subtree (self, row);
      else
        toggle_expanded (self, row);
      return;
    }

  bd_table_choose_row (self, row);
  if (wants_menu)
    emit_context_menu (self, x, y);
  else if (part == BD_ROW_PART_CHECK)
    emit_for_selection (self, "toggled");
  else if (n_presses == 2 || self->single_click)
    emit_for_selection (self, "activated");
}

static void
move_selection (BdTable *self, gint64 distance)
{
  gint64 last = (gint64) bd_table_get_n_rows (self) - 1;
  gint64 row = self->selected_row + distance;

  /* The first step from nowhere lands on the first row in view. */
  if (self->selected_row == BD_NONE)
    {
      int middle = bd_table_body_get_painter (self->body)->row_height / 2;

      row = bd_table_body_pick (self->body, 0, middle, NULL);
      if (ABS (distance) > 1)
        row += distance;
    }

  if (last >= 0)
    bd_table_choose_row (self, (guint32) CLAMP (row, 0, last));
}

/* Returns by how many rows @key moves the selection. */
static gint64
get_distance (BdTable *self, guint key)
{
  gint64 page = MAX (bd_table_body_get_page_rows (self->body) - 1, 1);

  switch (key)
    {
    case GDK_KEY_Up:
      return -1;
    case GDK_KEY_Down:
      return 1;
    case GDK_KEY_Page_Up:
      return -page;
    case GDK_KEY_Page_Down:
      return page;
    case GDK_KEY_Home:
      return -(gint64) G_MAXUINT32;
    case GDK_KEY_End:
      return G_MAXUINT32;
    default:
      return 0;
    }
}

static void
go_out (BdTable *self)
{
  guint32 parent = bd_outline_find_parent (self->outline, self->selected_row);

  if (bd_table_is_expanded (self, self->selected))
    set_expanded (self, self->selected_row, FALSE);
  else if (parent != BD_NONE)
    bd_table_choose_row (self, parent);
}

static void
go_in (BdTable *self)
{
  if (bd_table_is_expanded (self, self->selected))
    move_selection (self, 1);
  else
    toggle_expanded (self, self->selected_row);
}

static void
toggle (BdTable *self)
{
  guint column = bd_table_get_name_column (self);
  g_auto (BdCell) cell = BD_CELL_NOTHING;

  if (column != BD_NONE)
    cell = bd_outline_get_cell (self->outline, self->selected, column);

  if (cell.check != BD_CHECK_NONE)
    emit_for_selection (self, "toggled");
  else
    toggle_expanded (self, self->selected_row);
}

static void
open_menu_at_selection (BdTable *self)
{
  bd_table_body_scroll_to (self->body, self->selected_row, BD_SCROLL_NEAREST);

  graphene_point_t point = bd_table_body_locate (self->body, self->selected_row);

  emit_context_menu (self, point.x, point.y);
}

static gboolean
handle_selection_key (BdTable *self, guint key)
{
  switch (key)
    {
    case GDK_KEY_Left:
      go_out (self);
      return TRUE;
    case GDK_KEY_Right:
      go_in (self);
      return TRUE;
    case GDK_KEY_asterisk:
    case GDK_KEY_KP_Multiply:
      expand_subtree (self, self->selected_row);
      return TRUE;
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
    case GDK_KEY_ISO_Enter:
      emit_for_selection (self, "activated");
      return TRUE;
    case GDK_KEY_space:
      toggle (self);
      return TRUE;
    case GDK_KEY_Menu:
      open_menu_at_selection (self);
      return TRUE;
    case GDK_KEY_Escape:
      if (!self->single_click)
        bd_table_choose_row (self, BD_NONE);
      return !self->single_click;
    default:
      return FALSE;
    }
}

static gboolean
key_pressed_cb (BdTable *self, guint key, guint code, GdkModifierType state)
{
  if (state & (GDK_CONTROL_MASK | GDK_ALT_MASK | GDK_SUPER_MASK))
    return FALSE;
  if (key == GDK_KEY_F10 && state & GDK_SHIFT_MASK)
    key = GDK_KEY_Menu;

  /* The keypad has its eight keys of movement in the same order. */
  if (key >= GDK_KEY_KP_Home && key <= GDK_KEY_KP_End)
    key -= GDK_KEY_KP_Home - GDK_KEY_Home;
  if (get_distance (self, key) == 0)
    return self->selected_row != BD_NONE && handle_selection_key (self, key);

  move_selection (self, get_distance (self, key));
  return TRUE;
}

static void
copy_row_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  BdTable *self = BD_TABLE (data);

  if (self->selected == BD_NONE)
    return;

  g_autofree char *text = bd_table_dup_row_text (self, self->selected);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (data), text);
}

static void
copy_all_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  g_autofree char *text = bd_table_dup_text (BD_TABLE (data));

  gdk_clipboard_set_text (gtk_widget_get_clipboard (data), text);
}

static void
expand_subtree_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  expand_subtree (BD_TABLE (data), BD_TABLE (data)->selected_row);
}

static void
toggle_expanded_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  BdTable *self = BD_TABLE (data);

  if (self->selected_row != BD_NONE)
    toggle_expanded (self, self->selected_row);
}

void
bd_table_input_attach (BdTable *self)
{
  static const GActionEntry entries[] = {
    { "copy-row", copy_row_action },
    { "copy-all", copy_all_action },
    { "expand-subtree", expand_subtree_action },
    { "toggle-expanded", toggle_expanded_action },
  };
  GtkGesture *click = gtk_gesture_click_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *focus = gtk_event_controller_focus_new ();

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "table", G_ACTION_GROUP (self->actions));

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  g_signal_connect (click, "pressed", G_CALLBACK (pressed_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self->body), GTK_EVENT_CONTROLLER (click));

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self->body), keys);

  g_signal_connect_swapped (focus, "enter", G_CALLBACK (note_use), self);
  gtk_widget_add_controller (GTK_WIDGET (self), focus);
}

static void
append_item (GMenu *menu, const char *label, const char *action, const char *keys)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, action);

  g_menu_item_set_attribute (item, "accel", "s", keys);
  g_menu_append_item (menu, item);
}

/* Each variant is made once, because GTK 4.8 never frees a section that a popover has shown. */
static GMenuModel *
get_own_section (gboolean can_expand, gboolean owns_copy_key)
{
  static GMenu *sections[2][2];
  GMenu **section = &sections[can_expand][owns_copy_key];

  if (*section == NULL)
    {
      *section = g_menu_new ();
      if (can_expand)
        append_item (*section, _ ("Expand All Below"), "table.expand-subtree", "asterisk");
      append_item (*section, _ ("Copy Row"), "table.copy-row", owns_copy_key ? "<Control>c" : "");
      append_item (*section, _ ("Copy Table"), "table.copy-all", "<Control><Shift>c");
      append_item (*section, _ ("Export Table…"), "win.export-table", "");
    }

  return G_MENU_MODEL (*section);
}

GMenuModel *
bd_table_new_menu (BdTable *self, GMenuModel *first, GtkWidget *host)
{
  GMenu *menu = g_menu_new ();
  gboolean can_expand =
      self->selected != BD_NONE && bd_outline_has_children (self->outline, self->selected);

  if (first != NULL)
    g_menu_append_section (menu, NULL, first);
  g_menu_append_section (menu, NULL, get_own_section (can_expand, first == NULL));
  gtk_widget_insert_action_group (host, "table", G_ACTION_GROUP (self->actions));
  return G_MENU_MODEL (menu);
}
