#include "config.h"

#include <glib/gi18n.h>

#include "cli/diff/bd-diff-report.h"
#include "report/wording/bd-comparison-text.h"

#define GRAPH_WIDTH 1000 /* so that a pixel of the layout is a thousandth of the page's width */
#define MIN_LABELLED_WIDTH 20
#define MAX_ROWS 200

/* The main graph fits the first screen. Its rows get lower until the changes are within it. */
#define MAIN_HEIGHT 380
#define ROW_HEIGHT 20
#define MIN_ROW_HEIGHT 3
#define MIN_LABELLED_HEIGHT 12

static const char page_style[] =
    "h1{font-size:1.5em;margin:0 0 .3em;overflow-wrap:anywhere}th{white-space:nowrap}"
    "body>details{margin:.8em 0}.open{opacity:.75}.key{color:#555;font-size:.9em;margin-top:1em}\n"
    ".frame{overflow-y:auto}.graph{position:relative}.graph div{position:absolute;"
    "height:calc(var(--row) - 1px);font-size:min(12px,var(--row) - 2px);line-height:calc(var(--row) - 1px);"
    "text-indent:4px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis;"
    "box-shadow:inset -1px 0 #fff}\n";

/* One flame graph, while it is written. */
typedef struct
{
  BdReport *page;
  BdDiffStyle style;
  int row_height;
} Graph;

static void
open_box (const Graph *self, const BdFlameBox *box, BdColor fill, const char *tip)
{
  bd_output_printf (
      self->page->output,
      "<div style=\"left:%d.%d%%;width:%d.%d%%;top:%dpx;background:#%06x;color:#%06x\"",
      box->x / 10, box->x % 10, box->width / 10, box->width % 10,
      box->y / ROW_HEIGHT * self->row_height, fill,
      bd_palette_get_label_color (bd_palette_get (FALSE, FALSE), fill, FALSE));
  bd_report_add_html (self->page, " title=\"", tip, "\">");
}

static void
print_box (Graph *self, const BdFlameBox *box)
{
  BdReport *page = self->page;
  const BdPalette *palette = bd_palette_get (FALSE, FALSE);
  BdDiffTree *diff = self->style.diff;
  BdFunctionIndex function = bd_call_tree_get_node (diff->tree, box->node)->function;
  const char *name = function != BD_NONE
                         ? bd_profile_get_function_name (diff->comparison->catalog, function)
                         : _ ("All");
  BdUnit unit = bd_comparison_get_unit (diff->comparison);
  BdChange change = bd_diff_tree_get_change (diff, box->node);
  BdFlameStyle look = { .label = name };
  g_autofree char *text =
      bd_change_describe (&change, unit, bd_verdict_get_title (change.verdict, unit));
  g_autofree char *tip = g_strdup_printf ("%s: %s", name, text);

  bd_diff_style_node (diff->tree, box->node, palette, &look, &self->style);
  open_box (self, box, look.fill, tip);
  if (box->width >= MIN_LABELLED_WIDTH && self->row_height >= MIN_LABELLED_HEIGHT)
    {
      bd_report_add_html (page, "", look.label, " ");
      bd_report_add_html (page, "", look.note, "");
    }
  bd_output_print (page->output, "</div>\n");
}

/* So that the row of the largest change, and a confirmed one before all others, is in view. */
static int
choose_row_height (const BdDiffTree *diff, const BdFlameLayout *layout)
{
  BdChange most = { 0 };
  int n_rows = 1;

  for (const BdFlameBox *box = layout->boxes; box < layout->boxes + layout->n_boxes; box++)
    if (box->node != BD_NONE && box->node != BD_NODE_ROOT)
      {
        BdChange change = bd_diff_tree_get_change (diff, box->node);

        if (!bd_verdict_is_noise (change.verdict) &&
            bd_change_compare (&change, bd_change_get_difference (&change), &most,
                               bd_change_get_difference (&most)) < 0)
          {
            most = change;
            n_rows = box->y / ROW_HEIGHT + 1;
          }
      }

  return CLAMP (MAIN_HEIGHT / n_rows, MIN_ROW_HEIGHT, ROW_HEIGHT);
}

/* The main graph has no @title, and the others are folded away under theirs. */
static gboolean
print_graph (const BdDiffReport *report,
             BdDiffMeasure measure,
             BdSideIndex widths,
             const char *title,
             BdReport *page,
             GError **error)
{
  static const BdFlameView view = { { 0, 1 }, GRAPH_WIDTH, MAX_ROWS * ROW_HEIGHT, ROW_HEIGHT };
  g_autoptr (BdDiffTree) diff =
      bd_diff_tree_new (report->outcome->comparison, measure, widths, error);

  if (diff == NULL)
    return FALSE;

  g_autoptr (BdFlameLayout) layout = bd_flame_layout_new (diff->tree, &view);
  Graph graph = { page,
                  { diff, report->colors },
                  title == NULL ? choose_row_height (diff, layout) : ROW_HEIGHT };
  int height = (int) MIN (layout->n_rows, MAX_ROWS) * graph.row_height;

  if (title != NULL)
    bd_report_begin_fold (page, title);
  bd_output_printf (
      page->output,
      "<div class=\"frame\" style=\"max-height:%dpx\"><div class=\"graph\" style=\"--row:%dpx;height:%dpx\">\n",
      title == NULL ? MAIN_HEIGHT : height, graph.row_height, height);
  for (guint i = 0; i < layout->n_boxes; i++)
    if (layout->boxes[i].node != BD_NONE)
      print_box (&graph, &layout->boxes[i]);
    else
      {
        open_box (&graph, &layout->boxes[i], bd_palette_get (FALSE, FALSE)->neutral,
                  _ ("Calls that are each too narrow to draw"));
        bd_output_print (page->output, "</div>\n");
      }
  bd_output_print (page->output, "</div></div>\n");
  if (title != NULL)
    bd_report_end_fold (page);

  return bd_call_tree_check (diff->tree, error);
}

gboolean
bd_diff_add_main_graph (const BdDiffReport *report, BdReport *page, GError **error)
{
  bd_report_add_html (
      page, "<p class=\"key\">",
      bd_comparison_shows_open_changes (report->outcome->comparison)
          ? _ ("Widths are from B. The self cost of a box with + is more in B, and of one with − less. A pale one is not confirmed.")
          : _ ("Widths are from B. The self cost of a box with + is more in B, and of one with − less. Grey is noise."),
      "</p>\n");

  return print_graph (report, BD_DIFF_SELF, BD_AFTER, NULL, page, error);
}

gboolean
bd_diff_add_further_graphs (const BdDiffReport *report, BdReport *page, GError **error)
{
  return print_graph (report, BD_DIFF_TOTAL, BD_AFTER,
                      _ ("Flame graph of the change in total cost"), page, error) &&
         print_graph (report, BD_DIFF_SELF, BD_BEFORE, _ ("Widths from A, with removed code"), page,
                      error);
}

char *
bd_diff_dup_style (const BdDiffReport *report)
{
  const BdPalette *palette = bd_palette_get (FALSE, FALSE);

  return g_strdup_printf ("%s.more{color:#%06x}.less{color:#%06x}\n", page_style,
                          bd_diff_get_text_color (palette, report->colors, 1),
                          bd_diff_get_text_color (palette, report->colors, -1));
}
