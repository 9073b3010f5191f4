#include "config.h"

#include <glib/gi18n.h>

#include "cli/diff/bd-diff-sheets.h"
#include "profile/bd-format.h"
#include "report/wording/bd-comparison-text.h"
#include "report/wording/bd-diagnostic-text.h"

#define GRAPH_WIDTH 1000 /* so that a pixel of the layout is a thousandth of the page's width */
#define ROW_HEIGHT 20
#define MIN_LABELLED_WIDTH 20
#define MAX_ROWS 200

/* The page has no script, and its policy forbids it to load anything. */
static const char page_start[] =
    "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n"
    "body{font:14px/1.45 system-ui,sans-serif;margin:2em;color:#222;background:#fff}\n"
    "h2{font-size:1.15em;margin-top:1.6em}p{margin:.3em 0}summary{cursor:pointer;margin:.4em 0}\n"
    ".warning{border-left:4px solid #e5a50a;padding-left:.6em}\n"
    "table{border-collapse:collapse}td,th{padding:.15em .6em;text-align:left}\n"
    "td{border-top:1px solid #e4e4e4;overflow-wrap:anywhere}\n"
    ".number{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}\n"
    ".graph{position:relative}.graph div{position:absolute;height:19px;font-size:12px;"
    "line-height:19px;text-indent:4px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis;"
    "box-shadow:inset -1px 0 #fff}\n";

static void
print_escaped (BdOutput *output, const char *before, const char *text, const char *after)
{
  g_autofree char *printable = bd_format_printable (text);
  g_autofree char *escaped = g_markup_escape_text (printable, -1);

  bd_output_print (output, before);
  bd_output_print (output, escaped);
  bd_output_print (output, after);
}

static const char *
get_row_class (BdVerdict verdict)
{
  if (bd_verdict_is_regression (verdict))
    return " class=\"more\"";

  return verdict == BD_VERDICT_FASTER || verdict == BD_VERDICT_REMOVED ? " class=\"less\"" : "";
}

static void
print_sheet (const BdSheet *sheet, BdOutput *output)
{
  guint n_columns = sheet->columns->len;

  print_escaped (output, "<h2>", sheet->title, "</h2>\n<table>\n<tr>");
  for (guint i = 0; i < n_columns; i++)
    {
      const BdTextColumn *column = bd_sheet_get_column (sheet, i);

      print_escaped (output, column->alignment == BD_ALIGN_RIGHT ? "<th class=\"number\">" : "<th>",
                     column->title != NULL ? _ (column->title) : "", "</th>");
    }

  for (guint i = 0; i < sheet->cells->len; i++)
    {
      gboolean is_number = bd_sheet_get_column (sheet, i)->alignment == BD_ALIGN_RIGHT;

      if (i % n_columns == 0)
        bd_output_printf (
            output, "</tr>\n<tr%s>",
            get_row_class (g_array_index (sheet->verdicts, BdVerdict, i / n_columns)));
      print_escaped (output, is_number ? "<td class=\"number\">" : "<td>", sheet->cells->pdata[i],
                     "</td>");
    }

  bd_output_print (output, "</tr>\n</table>\n");
  if (sheet->footnote != NULL)
    print_escaped (output, "<p>", sheet->footnote, "</p>\n");
}

static void
open_box (BdOutput *output, const BdFlameBox *box, BdColor fill, const char *tip)
{
  bd_output_printf (
      output, "<div style=\"left:%d.%d%%;width:%d.%d%%;top:%dpx;background:#%06x;color:#%06x\"",
      box->x / 10, box->x % 10, box->width / 10, box->width % 10, box->y, fill,
      bd_palette_get_label_color (bd_palette_get (FALSE, FALSE), fill, FALSE));
  print_escaped (output, " title=\"", tip, "\">");
}

static void
print_box (BdOutput *output, const BdFlameBox *box, BdDiffStyle *style)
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
  open_box (output, box, look.fill, tip);
  if (box->width >= MIN_LABELLED_WIDTH)
    {
      print_escaped (output, "", look.label, " ");
      print_escaped (output, "", look.note, "");
    }
  bd_output_print (output, "</div>\n");
}

static gboolean
print_graph (const BdDiffReport *report, BdSideIndex widths, BdOutput *output, GError **error)
{
  static const BdFlameView view = { { 0, 1 }, GRAPH_WIDTH, MAX_ROWS * ROW_HEIGHT, ROW_HEIGHT };
  g_autoptr (BdDiffTree) diff = bd_diff_tree_new (report->comparison, BD_DIFF_TOTAL, widths, error);

  if (diff == NULL)
    return FALSE;

  g_autoptr (BdFlameLayout) layout = bd_flame_layout_new (diff->tree, &view);
  BdDiffStyle style = { diff, report->colors };

  print_escaped (output, widths == BD_AFTER ? "<details open><summary>" : "<details><summary>",
                 widths == BD_AFTER ? _ ("Widths from B") : _ ("Widths from A, with removed code"),
                 "</summary>\n");
  bd_output_printf (output, "<div class=\"graph\" style=\"height:%upx\">\n",
                    MIN (layout->n_rows, MAX_ROWS) * ROW_HEIGHT);
  for (guint i = 0; i < layout->n_boxes; i++)
    if (layout->boxes[i].node != BD_NONE)
      print_box (output, &layout->boxes[i], &style);
    else
      {
        open_box (output, &layout->boxes[i], bd_palette_get (FALSE, FALSE)->neutral,
                  _ ("Calls that are each too narrow to draw"));
        bd_output_print (output, "</div>\n");
      }
  bd_output_print (output, "</div></details>\n");

  return bd_call_tree_check (diff->tree, error);
}

gboolean
bd_diff_write_html (const BdDiffReport *report, BdOutput *output, GError **error)
{
  const BdPalette *palette = bd_palette_get (FALSE, FALSE);
  g_auto (GStrv) sentences = bd_diff_list_sentences (report);
  g_autoptr (GPtrArray) sheets = bd_diff_list_sheets (report);

  bd_output_print (output, page_start);
  bd_output_printf (output, ".more{color:#%06x}.less{color:#%06x}\n</style>\n",
                    bd_diff_get_text_color (palette, report->colors, 1),
                    bd_diff_get_text_color (palette, report->colors, -1));
  print_escaped (output, "<title>", _ ("Profile comparison"), "</title>\n");
  print_escaped (output, "<h1>", _ ("Profile comparison"), "</h1>\n");
  for (guint i = 0; sentences[i] != NULL; i++)
    print_escaped (output, "<p>", sentences[i], "</p>\n");

  g_auto (GStrv) warnings = bd_diagnostics_describe (report->warnings);

  for (GStrv warning = warnings; *warning != NULL; warning++)
    print_escaped (output, "<p class=\"warning\">", *warning, "</p>\n");

  print_escaped (output, "<h2>", _ ("Flame graph of the change in total cost"), "</h2>\n");
  print_escaped (output, "<p>", _ ("A box with + costs more in B, one with − less. Grey is noise."),
                 "</p>\n");
  if (!print_graph (report, BD_AFTER, output, error) ||
      !print_graph (report, BD_BEFORE, output, error))
    return FALSE;

  for (guint i = 0; i < sheets->len; i++)
    print_sheet (sheets->pdata[i], output);

  return TRUE;
}
