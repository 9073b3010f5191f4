#include "config.h"

#include <glib/gi18n.h>

#include "cli/diff/bd-diff-report.h"
#include "profile/bd-format.h"
#include "report/wording/bd-comparison-text.h"

#define GRAPH_WIDTH 1000 /* so that a pixel of the layout is a thousandth of the page's width */
#define ROW_HEIGHT 20
#define MIN_LABELLED_WIDTH 20
#define MAX_ROWS 200

static const char graph_style[] =
    ".graph{position:relative}.graph div{position:absolute;height:19px;font-size:12px;"
    "line-height:19px;text-indent:4px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis;"
    "box-shadow:inset -1px 0 #fff}\n";

static void
open_box (BdReport *page, const BdFlameBox *box, BdColor fill, const char *tip)
{
  bd_output_printf (
      page->output,
      "<div style=\"left:%d.%d%%;width:%d.%d%%;top:%dpx;background:#%06x;color:#%06x\"",
      box->x / 10, box->x % 10, box->width / 10, box->width % 10, box->y, fill,
      bd_palette_get_label_color (bd_palette_get (FALSE, FALSE), fill, FALSE));
  bd_report_add_html (page, " title=\"", tip, "\">");
}

static void
print_box (BdReport *page, const BdFlameBox *box, BdDiffStyle *style)
{
  const BdPalette *palette = bd_palette_get (FALSE, FALSE);
  BdDiffTree *diff = style->diff;
  BdFunctionIndex function = bd_call_tree_get_node (diff->tree, box->node)->function;
  const char *name = function != BD_NONE
                         ? bd_profile_get_function_name (diff->comparison->catalog, function)
                         : _ ("All");
  BdUnit unit = bd_comparison_get_unit (diff->comparison);
  BdChange change = bd_diff_tree_get_change (diff, box->node);
  BdFlameStyle look = { .label = name };
  g_autofree char *before = bd_format_value (change.before, unit);
  g_autofree char *after = bd_format_value (change.after, unit);
  g_autofree char *tip = g_strdup_printf ("%s: %s → %s, %s", name, before, after,
                                          bd_verdict_get_title (change.verdict, unit));

  bd_diff_style_node (diff->tree, box->node, palette, &look, style);
  open_box (page, box, look.fill, tip);
  if (box->width >= MIN_LABELLED_WIDTH)
    {
      bd_report_add_html (page, "", look.label, " ");
      bd_report_add_html (page, "", look.note, "");
    }
  bd_output_print (page->output, "</div>\n");
}

static gboolean
print_graph (const BdDiffReport *report, BdSideIndex widths, BdReport *page, GError **error)
{
  static const BdFlameView view = { { 0, 1 }, GRAPH_WIDTH, MAX_ROWS * ROW_HEIGHT, ROW_HEIGHT };
  g_autoptr (BdDiffTree) diff = bd_diff_tree_new (report->comparison, BD_DIFF_TOTAL, widths, error);

  if (diff == NULL)
    return FALSE;

  g_autoptr (BdFlameLayout) layout = bd_flame_layout_new (diff->tree, &view);
  BdDiffStyle style = { diff, report->colors };

  bd_report_add_html (page, widths == BD_AFTER ? "<details open><summary>" : "<details><summary>",
                      widths == BD_AFTER ? _ ("Widths from B")
                                         : _ ("Widths from A, with removed code"),
                      "</summary>\n");
  bd_output_printf (page->output, "<div class=\"graph\" style=\"height:%upx\">\n",
                    MIN (layout->n_rows, MAX_ROWS) * ROW_HEIGHT);
  for (guint i = 0; i < layout->n_boxes; i++)
    if (layout->boxes[i].node != BD_NONE)
      print_box (page, &layout->boxes[i], &style);
    else
      {
        open_box (page, &layout->boxes[i], bd_palette_get (FALSE, FALSE)->neutral,
                  _ ("Calls that are each too narrow to draw"));
        bd_output_print (page->output, "</div>\n");
      }
  bd_output_print (page->output, "</div></details>\n");

  return bd_call_tree_check (diff->tree, error);
}

gboolean
bd_diff_add_graphs (const BdDiffReport *report, BdReport *page, GError **error)
{
  bd_report_add_heading (page, _ ("Flame graph of the change in total cost"));
  bd_report_add_line (page, _ ("A box with + costs more in B, one with − less. Grey is noise."));

  return print_graph (report, BD_AFTER, page, error) &&
         print_graph (report, BD_BEFORE, page, error);
}

char *
bd_diff_dup_style (const BdDiffReport *report)
{
  const BdPalette *palette = bd_palette_get (FALSE, FALSE);

  return g_strdup_printf ("%s.more{color:#%06x}.less{color:#%06x}\n", graph_style,
                          bd_diff_get_text_color (palette, report->colors, 1),
                          bd_diff_get_text_color (palette, report->colors, -1));
}
