#include "config.h"

#include <glib/gi18n.h>

#include "app/window/bd-window-private.h"

static void
step_match (BdWindow *self, int step)
{
  BdFunctionIndex match =
      bd_query_result_step_match (bd_document_get_result (self->document),
                                  bd_document_get_selected_function (self->document), step);

  if (match != BD_NONE)
    bd_document_select_function (self->document, match);
}

static void
next_match_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  step_match (self, 1);
}

static void
previous_match_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  step_match (self, -1);
}

static void
clear_selection_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  bd_document_select_function (bd_window_get_document (self), BD_NONE);
}

static const char *
get_selected_name (BdDocument *document)
{
  BdFunctionIndex function = bd_document_get_selected_function (document);

  return function != BD_NONE
             ? bd_profile_get_function_name (bd_document_get_profile (document), function)
             : "";
}

static void
copy_name_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (self),
                          get_selected_name (bd_window_get_document (self)));
  bd_window_notify (self, _ ("Name copied"));
}

/* Innermost first, as a debugger prints it, whichever way the tree runs. */
static void
copy_stack_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  BdDocument *document = bd_window_get_document (self);
  BdCallTree *tree = bd_document_get_result (document)->tree;
  BdNodeIndex node = bd_document_find_selected_node (document, tree);

  if (node == BD_NONE)
    return;

  g_autoptr (GArray) functions = bd_call_tree_dup_functions (tree, node);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < functions->len; i++)
    {
      guint place = bd_call_tree_is_inverted (tree) ? i : functions->len - 1 - i;

      g_string_append_printf (
          text, "%s\n",
          bd_profile_get_function_name (bd_document_get_profile (document),
                                        g_array_index (functions, BdFunctionIndex, place)));
    }

  gdk_clipboard_set_text (gtk_widget_get_clipboard (self), text->str);
  bd_window_notify (self, _ ("Stack copied"));
}

static void
show_source_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  if (bd_window_show_view (self, "functions") != NULL)
    g_action_group_activate_action (self, "functions-pane", g_variant_new_string ("source"));
}

static const GActionEntry match_actions[] = {
  { "next-match", next_match_cb },
  { "previous-match", previous_match_cb },
};

static const GActionEntry selection_actions[] = {
  BD_STATE_ACTION ("selection", "''"), { "clear-selection", clear_selection_cb },
  { "show-source", show_source_cb },   { "copy-name", copy_name_cb },
  { "copy-stack", copy_stack_cb },
};

void
bd_window_add_selection_actions (BdWindow *self)
{
  g_action_map_add_action_entries (G_ACTION_MAP (self), match_actions, G_N_ELEMENTS (match_actions),
                                   self);
  g_action_map_add_action_entries (G_ACTION_MAP (self), selection_actions,
                                   G_N_ELEMENTS (selection_actions), self);
  bd_window_add_transform_actions (self);
}

void
bd_window_refresh_selection_actions (BdWindow *self)
{
  const BdQueryResult *answer =
      self->document != NULL ? bd_document_get_result (self->document) : NULL;
  const char *name = answer != NULL ? get_selected_name (self->document) : "";
  gboolean has_matches = answer != NULL && answer->search != NULL && answer->search->n_matches > 0;

  for (guint i = 0; i < G_N_ELEMENTS (match_actions); i++)
    bd_window_enable_action (self, match_actions[i].name, has_matches);
  for (guint i = 0; i < G_N_ELEMENTS (selection_actions); i++)
    bd_window_enable_action (self, selection_actions[i].name, name[0] != '\0');

  bd_window_set_action_state (self, "selection", g_variant_new_string (name));
  bd_window_refresh_transform_actions (self);
}
