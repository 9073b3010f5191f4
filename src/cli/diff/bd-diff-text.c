#include "config.h"

#include <glib/gi18n.h>

#include "cli/bd-report.h"
#include "cli/diff/bd-diff-sheets.h"
#include "profile/bd-format.h"
#include "report/wording/bd-diagnostic-text.h"

static void
print_sheet (const BdSheet *sheet, BdOutput *output)
{
  g_autoptr (BdTextTable) table =
      bd_text_table_new (output, bd_sheet_get_column (sheet, 0), sheet->columns->len);

  bd_output_put (output, '\n');
  bd_report_print_line (output, "%s", sheet->title);
  for (guint i = 0; i < sheet->cells->len; i++)
    bd_text_table_add (table, sheet->cells->pdata[i]);
  bd_text_table_finish (table);
  if (sheet->footnote != NULL)
    bd_report_print_line (output, "%s", sheet->footnote);
}

void
bd_diff_write_text (const BdDiffReport *report, BdOutput *output)
{
  g_auto (GStrv) sentences = bd_diff_list_sentences (report);
  g_autoptr (GPtrArray) sheets = bd_diff_list_sheets (report);

  for (guint i = 0; sentences[i] != NULL; i++)
    bd_report_print_line (output, "%s", sentences[i]);
  for (guint i = 0; i < sheets->len; i++)
    print_sheet (sheets->pdata[i], output);
}

/* An underscore inside a word means nothing in Markdown, and is common in names. */
static gboolean
needs_escape (const char *text, const char *pos)
{
  if (*pos == '_')
    return pos == text || !g_ascii_isalnum (pos[-1]) || !g_ascii_isalnum (pos[1]);

  return strchr ("\\`*[]|~#$!@", *pos) != NULL || g_str_has_prefix (pos, "://") ||
         (*pos == '.' && pos - text >= 3 && g_str_has_prefix (pos - 3, "www"));
}

static void
print_markdown (BdOutput *output, const char *before, const char *text, const char *after)
{
  g_autofree char *printable = bd_format_printable (text);

  bd_output_print (output, before);
  for (const char *pos = printable; *pos != '\0'; pos++)
    if (*pos == '<' || *pos == '>' || *pos == '&')
      bd_output_print (output, *pos == '<' ? "&lt;" : *pos == '>' ? "&gt;" : "&amp;");
    else
      {
        bd_output_repeat (output, '\\', needs_escape (printable, pos) ? 1 : 0);
        bd_output_put (output, *pos);
      }
  bd_output_print (output, after);
}

static void
print_markdown_sheet (const BdSheet *sheet, BdOutput *output)
{
  guint n_columns = sheet->columns->len;

  print_markdown (output, "\n### ", sheet->title, "\n\n|");
  for (guint i = 0; i < n_columns; i++)
    {
      const char *title = bd_sheet_get_column (sheet, i)->title;

      print_markdown (output, " ", title != NULL ? _ (title) : "", " |");
    }

  bd_output_print (output, "\n|");
  for (guint i = 0; i < n_columns; i++)
    bd_output_print (output,
                     bd_sheet_get_column (sheet, i)->alignment == BD_ALIGN_RIGHT ? "--:|" : "---|");

  for (guint i = 0; i < sheet->cells->len; i++)
    print_markdown (output, i % n_columns == 0 ? "\n| " : " ", sheet->cells->pdata[i], " |");
  bd_output_put (output, '\n');
  if (sheet->footnote != NULL)
    print_markdown (output, "\n", sheet->footnote, "\n");
}

void
bd_diff_write_markdown (const BdDiffReport *report, BdOutput *output)
{
  g_auto (GStrv) sentences = bd_diff_list_sentences (report);
  g_auto (GStrv) warnings = bd_diagnostics_describe (report->warnings);
  g_autoptr (GPtrArray) sheets = bd_diff_list_sheets (report);

  print_markdown (output, "## ", _ ("Profile comparison"), "\n");
  for (guint i = 0; sentences[i] != NULL; i++)
    print_markdown (output, "\n", sentences[i], "\n");
  for (GStrv warning = warnings; *warning != NULL; warning++)
    {
      /* At the start of a line, a file's name could open a list or a block of code. */
      g_autofree char *line = g_strdup_printf (_ ("warning: %s"), *warning);

      print_markdown (output, "\n> ", line, "\n");
    }

  for (guint i = 0; i < sheets->len; i++)
    print_markdown_sheet (sheets->pdata[i], output);
}
