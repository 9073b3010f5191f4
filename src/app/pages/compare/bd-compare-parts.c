#include "config.h"

#include "app/pages/compare/bd-compare-parts.h"

#include <glib/gi18n.h>

#include "app/bd-menus.h"
#include "widgets/bd-style.h"

#define ASIDE_WIDTH 470

GtkWidget *
bd_create_choice_buttons (const char *caption,
                          gboolean shows_caption,
                          const char *action,
                          const BdChoice *choices)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *buttons = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  gtk_widget_add_css_class (buttons, "linked");
  for (const BdChoice *choice = choices; choice->target != NULL; choice++)
    bd_add_choice (buttons, action, choice->target, _ (choice->label), NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (buttons), GTK_ACCESSIBLE_PROPERTY_LABEL, caption,
                                  -1);
  if (shows_caption)
    gtk_box_append (GTK_BOX (box), GTK_WIDGET (bd_create_note (caption)));
  gtk_box_append (GTK_BOX (box), buttons);
  return box;
}

GtkWidget *
bd_create_check (const char *label, const char *action)
{
  return g_object_new (GTK_TYPE_CHECK_BUTTON, "label", label, "action-name", action,
                       "focus-on-click", FALSE, NULL);
}

GtkLabel *
bd_create_note (const char *text)
{
  GtkLabel *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.f, "ellipsize",
                                  PANGO_ELLIPSIZE_END, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (label), "compare-note");
  return label;
}

GtkWidget *
bd_create_halves (GtkWidget *top, GtkWidget *bottom)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                 "homogeneous", TRUE, NULL);

  gtk_widget_add_css_class (bottom, "lower-half");
  gtk_box_append (GTK_BOX (box), top);
  gtk_box_append (GTK_BOX (box), bottom);
  return box;
}

GtkWidget *
bd_create_split (GtkWidget *content, GtkWidget *aside)
{
  GtkWidget *paned =
      g_object_new (GTK_TYPE_PANED, "start-child", content, "end-child", aside, "resize-end-child",
                    FALSE, "shrink-start-child", FALSE, "shrink-end-child", FALSE, NULL);

  gtk_widget_set_size_request (aside, ASIDE_WIDTH, -1);
  return paned;
}

BdFunctionIndex
bd_get_function_in_graph (BdFlameGraph *graph)
{
  BdNodeIndex node = bd_flame_graph_get_selected (graph);

  return node != BD_NONE ? bd_call_tree_get_node (bd_flame_graph_get_tree (graph), node)->function
                         : BD_NONE;
}

void
bd_select_function_in_graph (BdFlameGraph *graph, BdFunctionIndex function)
{
  if (function == bd_get_function_in_graph (graph))
    return;

  BdCallTree *tree = bd_flame_graph_get_tree (graph);
  BdNodeIndex node = function != BD_NONE ? bd_call_tree_find_function (tree, function) : BD_NONE;

  /* A call that only the other side makes has no width here. */
  if (node != BD_NONE && bd_call_tree_get_node (tree, node)->magnitude == 0)
    node = BD_NONE;
  bd_flame_graph_set_selected (graph, node);
}

static void
append_key (GString *markup, BdDiffColors colors, double sign, const char *text)
{
  static const double strengths[] = { 0.25, 0.55, 1 };
  g_autofree char *escaped = g_markup_escape_text (text, -1);

  for (guint i = 0; i < (sign != 0 ? G_N_ELEMENTS (strengths) : 1); i++)
    g_string_append_printf (
        markup, "<span color='#%06x'>█</span>",
        bd_diff_get_fill (bd_style_get_palette (), colors, sign * strengths[i]));
  g_string_append_printf (markup, " %s   ", escaped);
}

void
bd_show_diff_legend (GtkLabel *label, BdDiffColors colors, gboolean has_pale, const char *grey)
{
  g_autoptr (GString) markup = g_string_new (NULL);

  append_key (markup, colors, 1, _ ("+ costs more"));
  append_key (markup, colors, -1, _ ("− costs less"));
  if (has_pale)
    {
      g_autofree char *text = g_markup_escape_text (_ ("not confirmed"), -1);

      g_string_append_printf (markup,
                              "<span color='#%06x'>█</span><span color='#%06x'>█</span> %s   ",
                              bd_diff_get_pale_fill (bd_style_get_palette (), colors, 1),
                              bd_diff_get_pale_fill (bd_style_get_palette (), colors, -1), text);
    }
  append_key (markup, colors, 0, grey);
  gtk_label_set_markup (label, markup->str);
}

char *
bd_describe_node_change (BdDiffTree *diff, BdNodeIndex node, gboolean has_verdict)
{
  if (node == BD_NONE)
    return NULL;

  BdFunctionIndex function = bd_call_tree_get_node (diff->tree, node)->function;
  BdChange change = bd_diff_tree_get_change (diff, node);
  BdUnit unit = bd_comparison_get_unit (diff->comparison);
  g_autofree char *text = bd_change_describe (
      &change, unit, has_verdict ? bd_verdict_get_title (change.verdict, unit) : NULL);

  if (function == BD_NONE)
    return g_steal_pointer (&text);

  /* Translators: a function's name, and how its cost changed. */
  return g_strdup_printf (diff->measure == BD_DIFF_SELF ? _ ("%s: self %s") : _ ("%s: total %s"),
                          bd_profile_get_function_name (diff->comparison->catalog, function), text);
}

const char *
bd_side_get_caption (BdSideIndex side)
{
  /* Translators: the two sides of a comparison. Other messages call them A and B. */
  return side == BD_BEFORE ? _ ("A before") : _ ("B after");
}
