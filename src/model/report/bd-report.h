#pragma once

#include "report/table/bd-outline.h"

/* A report is what a command prints or the window exports: sentences and tables, written as they
 * are added, in one of five formats.
 *
 *   BdJsonWriter *json = bd_report_begin (report);
 *
 *   if (json != NULL)
 *     bd_json_writer_add_double (json, "total", total);
 *   bd_report_add_line (report, _("Total: %s"), amount);
 *   bd_report_add_table (report, &table);
 *   return bd_report_finish (report, profile, NULL, error);
 *
 * Each format takes what it can hold. JSON has all tables and no sentences, and CSV is one table.
 * Any text is safe to add: it can command no terminal, spreadsheet or browser. Failures to write go
 * to the output. A JSON document stays open unless it is finished, so that a part of one cannot
 * pass for the whole.
 */

typedef enum
{
  BD_REPORT_TEXT,
  BD_REPORT_MARKDOWN,
  BD_REPORT_CSV,
  BD_REPORT_HTML,
  BD_REPORT_JSON,
} BdReportFormat;

/* The ids of the formats, in their order. */
#define BD_REPORT_FORMAT_IDS "text|markdown|csv|html|json"

/* Sets @format if @path ends in .txt, .md, .csv, .html or .json. */
gboolean bd_report_format_guess (const char *path, BdReportFormat *format);

static inline gboolean
bd_report_format_is_for_people (BdReportFormat format)
{
  return format != BD_REPORT_CSV && format != BD_REPORT_JSON;
}

typedef struct
{
  BdOutput *output;
  BdReportFormat format;
  const char *title;     /* of an HTML page */
  const char *style;     /* further CSS for it; may be NULL */
  const char *csv_table; /* the id of the table that CSV holds; NULL if only one is added */

  /* private */
  BdJsonWriter json;
  gboolean has_content;
  BdAllocator allocator;
} BdReport;

/* The rows of a described table that go into a report. */
typedef struct
{
  const char *id; /* its member in JSON */
  const BdTableSource *source;
  gpointer data;
  guint32 n_items;            /* a tree ignores it */
  const BdShownColumn *shown; /* what people see */

  /* The rest is optional. A row that keeps() refuses is left out with all below it. */
  const BdOutline *outline; /* gives the rows and their order, in place of the source */
  gboolean (*keeps) (gconstpointer filter, BdItem item);
  gconstpointer filter;
  guint32 limit;     /* on the rows; 0 for none */
  guint32 max_depth; /* the top rows have depth 1; 0 for none */

  guint indent;           /* of each line of text */
  gboolean shows_details; /* a text is followed by its detail, and a function by its origin */
  const char *(*get_row_class) (gpointer data, BdItem item); /* in HTML; it may return NULL */
} BdReportTable;

/* Returns the writer of the document's outer object for JSON, and NULL for the other formats. */
BdJsonWriter *bd_report_begin (BdReport *self);

/* Ends JSON with the "warnings" of @profile and then @more, which is NULL-terminated. Either may be
 * NULL, and with both NULL the document has no such member. Fails if memory ran out for a table.
 */
gboolean bd_report_finish (BdReport *self,
                           const BdProfile *profile,
                           const BdDiagnostic *const *more,
                           GError **error);
void bd_report_clear (BdReport *self);

/* These are for people, and do nothing in JSON and CSV. */

void bd_report_add_heading (BdReport *self, const char *text);
void bd_report_add_line (BdReport *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* A report's first and largest line. @class is for the style of an HTML page. */
void bd_report_add_headline (BdReport *self, const char *text, const char *class);

/* What is added between these two is folded away under @summary. A terminal folds nothing. */
void bd_report_begin_fold (BdReport *self, const char *summary);
void bd_report_end_fold (BdReport *self);

/* Does nothing in text either, since a terminal shows standard error too. */
void bd_report_add_warning (BdReport *self, const BdDiagnostic *warning);

/* An empty line in text. The other formats space their parts by themselves. */
void bd_report_add_gap (BdReport *self);

/* Two columns without titles. @texts has each term and then its meaning. */
void bd_report_add_terms (BdReport *self, GPtrArray *texts, guint indent);

/* For parts of a page that are made by hand: @text, escaped, between two pieces of markup. */
void bd_report_add_html (BdReport *self, const char *before, const char *text, const char *after);

/* In CSV, the rows of several tables with one id and one source follow each other. */
void bd_report_add_table (BdReport *self, const BdReportTable *table);

/* How many rows @table would have. */
guint32 bd_report_count_rows (BdReport *self, const BdReportTable *table);

/* People are spared a table without rows, but programs rely on finding it. */
static inline gboolean
bd_report_skips (const BdReport *self, guint32 n_rows)
{
  return n_rows == 0 && bd_report_format_is_for_people (self->format);
}

/* For JSON that is nested by hand. These add members to the object that is open. */

/* Those of a row. */
void
bd_report_add_row (BdJsonWriter *json, const BdTableSource *source, gpointer data, BdItem item);

/* In milliseconds. @time_ns is on the profile's clock, and is counted from the profile's start. */
void bd_report_add_duration (BdJsonWriter *json, const char *key, gint64 duration_ns);
void
bd_report_add_time (BdJsonWriter *json, const char *key, const BdProfile *profile, gint64 time_ns);
void
bd_report_add_string (BdJsonWriter *json, const char *key, const BdProfile *profile, BdStringId id);

/* "metric" and "unit". */
void bd_report_add_metric (BdJsonWriter *json, const BdProfile *profile, BdMetricIndex metric);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdReport, bd_report_clear)
