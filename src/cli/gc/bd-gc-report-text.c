#include "config.h"

#include "cli/gc/bd-gc-report.h"

#include <glib/gi18n.h>

#include "cli/bd-report.h"
#include "cli/bd-text-table.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-diagnostic-text.h"
#include "report/wording/bd-gc-text.h"
#include "report/wording/bd-pause-sentences.h"

static char *
describe_reason (const BdGc *row)
{
  const char *reason = bd_wording_gc_reason (row);
  const char *remark = bd_wording_gc_remark (row);

  return *remark != '\0' ? g_strdup_printf ("%s (%s)", reason, remark) : g_strdup (reason);
}

static char *
describe_trigger (const BdGcReport *self, const BdGc *row)
{
  BdWindowRanking ranking = { 0 };

  if (bd_gc_is_triggered (row))
    ranking = bd_window_ranker_rank (self->ranker, row);
  if (ranking.n_functions == 0)
    return g_strdup ("");

  const char *name = bd_profile_get_function_name (self->profile, ranking.functions->function);
  g_autofree char *share = bd_format_share (ranking.functions->weight, ranking.total);

  if (ranking.is_running)
    /* Translators: a function, and its share of the time. It need not be what allocated. */
    return g_strdup_printf (_ ("running: %s %s"), name, share);

  return g_strdup_printf ("%s %s", name, share);
}

static void
print_collections (const BdGcReport *self, BdOutput *output)
{
  static const BdTextColumn columns[] = {
    { N_ ("Start"), BD_ALIGN_RIGHT },  { N_ ("Thread"), BD_ALIGN_RIGHT },
    { N_ ("Kind"), BD_ALIGN_LEFT },    { N_ ("Duration"), BD_ALIGN_RIGHT },
    { N_ ("Paused"), BD_ALIGN_RIGHT }, { N_ ("Longest"), BD_ALIGN_RIGHT },
    { N_ ("Heap"), BD_ALIGN_RIGHT },   { N_ ("Allocated"), BD_ALIGN_RIGHT },
    { N_ ("Reason"), BD_ALIGN_LEFT },  { N_ ("Trigger"), BD_ALIGN_LEFT },
  };
  const BdProfile *profile = self->profile;
  g_autoptr (BdTextTable) table = bd_text_table_new (output, columns, G_N_ELEMENTS (columns));

  for (guint32 i = 0; i < self->collections->n_rows && !bd_output_failed (output); i++)
    {
      const BdGc *row = bd_gc_report_get_listed (self, i);

      if (row == NULL)
        continue;

      /* As --range takes it. */
      bd_text_table_take (
          table, g_strdup_printf (_ ("%.1f ms"),
                                  (double) (row->range.start_ns - profile->range.start_ns) / 1e6));
      bd_text_table_add (table, bd_profile_get_string (profile, profile->tracks[row->track].tid));
      bd_text_table_add (table, bd_wording_gc_kind (row->kind));
      bd_text_table_take (table,
                          bd_format_duration ((double) (row->range.end_ns - row->range.start_ns)));
      bd_text_table_take (table, bd_format_duration ((double) row->pause_ns));
      bd_text_table_take (table, bd_format_duration ((double) row->longest_slice_ns));
      bd_text_table_take (table, bd_wording_gc_heap (row));
      bd_text_table_take (table, row->window_bytes != BD_BYTES_UNKNOWN
                                     ? bd_format_value (row->window_bytes, BD_UNIT_BYTES)
                                     : g_strdup (""));
      bd_text_table_take (table, describe_reason (row));
      bd_text_table_take (table, describe_trigger (self, row));
    }
  bd_text_table_finish (table);
}

static void
print_causes (const BdGcReport *self, BdOutput *output)
{
  static const BdTextColumn columns[] = {
    { N_ ("Pause Caused"), BD_ALIGN_RIGHT },
    { NULL, BD_ALIGN_RIGHT },
    { N_ ("Function"), BD_ALIGN_LEFT },
    { N_ ("Origin"), BD_ALIGN_LEFT },
  };
  const BdProfile *profile = self->profile;
  g_autoptr (BdTextTable) table = bd_text_table_new (output, columns, G_N_ELEMENTS (columns));
  g_autofree char *text = bd_describe_pause_blame (self->blame);
  g_autofree char *note = bd_metric_describe_note (profile, self->blame->pauses->metric);

  bd_output_put (output, '\n');
  for (guint32 i = 0, n_causes = bd_gc_report_count_causes (self); i < n_causes; i++)
    {
      const BdFunctionRow *row = &self->causes->rows[i];

      bd_text_table_add_cost (table, row->cost.self, self->summary.pause_ns, BD_UNIT_NS);
      bd_text_table_add (table, bd_profile_get_function_name (profile, row->function));
      bd_text_table_take (table, bd_wording_origin (profile, row->function));
    }
  bd_text_table_finish (table);

  bd_output_put (output, '\n');
  bd_report_print_line (output, "%s", text);
  if (*note != '\0')
    bd_report_print_line (output, "%s", note);
}

void
bd_gc_report_write_text (const BdGcReport *self, BdOutput *output)
{
  g_autofree char *summary = bd_describe_gcs (&self->summary, self->collections, self->profile);

  bd_report_print_line (output, "%s", summary);
  if (self->summary.worst == BD_NONE)
    return;

  bd_output_put (output, '\n');
  print_collections (self, output);
  if (self->blame->bytes > 0 || self->blame->attributed_ns > 0)
    print_causes (self, output);
}
