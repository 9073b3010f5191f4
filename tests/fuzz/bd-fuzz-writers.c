#include "bd-fuzz.h"

#include <math.h>

#include "edit/bd-edits.h"
#include "edit/bd-join.h"
#include "formats/bd-export.h"
#include "formats/bd-load.h"

static void
assert_same_totals (const BdProfile *profile, const BdProfile *reloaded)
{
  for (BdMetricIndex metric = 0; metric < profile->n_metrics; metric++)
    {
      const char *id = bd_profile_get_string (profile, profile->metrics[metric].id);
      BdMetricIndex same = bd_profile_find_metric (reloaded, id);
      double total = profile->metrics[metric].total;

      g_assert_cmpfloat_with_epsilon (same != BD_NONE ? reloaded->metrics[same].total : 0, total,
                                      fabs (total) * 1e-9 + 1e-9);
    }
}

/* What our own format saved must load again, with the same totals. */
static void export(const BdProfile *profile, const BdExporter *exporter)
{
  BdExportOptions options = { exporter, BD_COMPRESSION_NONE, BD_NONE, 1 };
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  g_auto (BdOutput) output = { 0 };

  g_free (bd_export_describe_loss (profile, &options));
  bd_output_init_for_string (&output, text);
  if (!bd_export (profile, &options, &output, NULL, NULL) || exporter != bd_exporters[0])
    return;

  bd_output_flush (&output, NULL);

  g_autoptr (GBytes) bytes = g_bytes_new_static (text->str, text->len);
  g_autoptr (BdProfile) reloaded = bd_load_bytes (bytes, "saved", NULL, NULL, &error);

  g_assert_no_error (error);
  assert_same_totals (profile, reloaded);
}

static void
edit (const BdProfile *profile)
{
  const BdProfile *twice[] = { profile, profile };
  g_autoptr (BdProfile) joined = bd_join (twice, G_N_ELEMENTS (twice), NULL, NULL);

  /* Times or weights may add up to too much. */
  if (joined == NULL)
    return;

  g_autoptr (BdQuery) query = bd_query_new (joined);
  BdEdits edits = { query, .merge_runs = TRUE, .strip = BD_STRIP_URLS | BD_STRIP_PATHS };

  query->hide_idle = TRUE;
  query->range.end_ns = profile->range.start_ns / 2 + profile->range.end_ns / 2;

  g_autoptr (BdProfile) edited = bd_edits_apply (&edits, joined, NULL, NULL);

  if (edited != NULL)
    g_assert_cmpuint (edited->n_tracks, <=, joined->n_tracks);
}

void
bd_fuzz_write (const BdProfile *profile, guint32 choice)
{
  guint32 n_exporters = 0;

  while (bd_exporters[n_exporters] != NULL)
    n_exporters++;

  choice %= n_exporters + 1;
  if (choice < n_exporters)
    export(profile, bd_exporters[choice]);
  else
    edit (profile);
}
