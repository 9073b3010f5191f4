#pragma once

#include <gtk/gtk.h>

#include "paint/flame/bd-diff-painter.h"
#include "report/wording/bd-comparison-text.h"
#include "widgets/flame/bd-flame-graph.h"

/* Small pieces that the views of a comparison share. */

typedef struct
{
  const char *target;
  const char *label; /* marked with N_() */
} BdChoice;

/* Linked buttons that set @action. @choices ends with an empty one. @caption names the group, and
 * stands before it if @shows_caption.
 */
GtkWidget *bd_create_choice_buttons (const char *caption,
                                     gboolean shows_caption,
                                     const char *action,
                                     const BdChoice *choices);

GtkWidget *bd_create_check (const char *label, const char *action);

/* A small label for a key or a remark. */
GtkLabel *bd_create_note (const char *text);

/* One above the other, at equal heights. */
GtkWidget *bd_create_halves (GtkWidget *top, GtkWidget *bottom);

/* @aside is to the right of @content, behind a handle. */
GtkWidget *bd_create_split (GtkWidget *content, GtkWidget *aside);

/* The function of the selected node, or BD_NONE. */
BdFunctionIndex bd_get_function_in_graph (BdFlameGraph *graph);

/* Selects the heaviest call of @function, unless one of its calls is selected already. */
void bd_select_function_in_graph (BdFlameGraph *graph, BdFunctionIndex function);

/* Fills @label with the key to the colours of changes. @grey says what is left without one. */
void
bd_show_diff_legend (GtkLabel *label, BdDiffColors colors, gboolean has_pale, const char *grey);

/* As bd_change_describe(), for a node of @diff, after its function's name. It is NULL for BD_NONE.
 */
char *bd_describe_node_change (BdDiffTree *diff, BdNodeIndex node, gboolean has_verdict);

/* "A before" or "B after". */
const char *bd_side_get_caption (BdSideIndex side);
