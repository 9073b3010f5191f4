#include "bd-test.h"
#include "formats/bd-export.h"

#define N_SEEDS 25

static GBytes *
export_bytes (const BdProfile *profile, const BdExporter *exporter, BdMetricIndex metric)
{
  GString *text = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  g_auto (BdOutput) output;

  bd_output_init_for_string (&output, text);
  bd_export (profile, &(BdExportOptions){ exporter, BD_COMPRESSION_NONE, metric }, &output, NULL,
             &error);
  g_assert_no_error (error);
  g_assert_true (bd_output_flush (&output, NULL));
  return g_string_free_to_bytes (text);
}

static BdProfile *
write_and_read (const BdProfile *profile, const BdExporter *exporter, BdMetricIndex metric)
{
  g_autoptr (GBytes) bytes = export_bytes (profile, exporter, metric);
  g_autoptr (GError) error = NULL;
  BdProfile *copy = bd_load_bytes (bytes, exporter->id, NULL, NULL, &error);

  g_assert_no_error (error);
  return copy;
}

static char *
fold (const BdProfile *profile, const char *metric)
{
  g_autoptr (BdQuery) query = bd_test_query (profile, metric);

  return bd_test_fold (profile, query);
}

/* Equal costs for each stack are equal self and total costs for each function. */
static void
test_costs_survive (gconstpointer data)
{
  const BdExporter *exporter = data;

  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);

      for (BdMetricIndex metric = 0; metric < profile->n_metrics; metric++)
        {
          if (profile->metrics[metric].total == 0)
            continue;

          const char *id = bd_profile_get_string (profile, profile->metrics[metric].id);
          g_autoptr (BdProfile) copy = write_and_read (profile, exporter, metric);
          g_autofree char *expected = fold (profile, id);
          g_autofree char *found = fold (copy, exporter->holds & BD_HOLDS_METRICS ? id : NULL);

          g_assert_cmpstr (found, ==, expected);
        }
    }
}

/* The first line names the format. */
static void
assert_saved_whole (const BdProfile *profile, BdMetricIndex metric)
{
  g_autoptr (BdProfile) copy = write_and_read (profile, &bd_firefox_exporter, metric);
  g_autofree char *expected = bd_test_dump_profile (profile);
  g_autofree char *found = bd_test_dump_profile (copy);

  g_assert_cmpstr (strchr (found, ' '), ==, strchr (expected, ' '));
}

static const char trace[] =
    "{`traceEvents`:["
    "{`ph`:`X`,`name`:`a`,`pid`:1,`tid`:`t`,`ts`:1700000000000000.001,`dur`:90000,`tdur`:7,"
    "`args`:{`type`:`JS allocation`,`cause`:{`stack`:9},`text`:`\\`\\u0000`}},"
    "{`ph`:`B`,`name`:`b`,`pid`:1,`tid`:`t`,`ts`:1700000000000003},"
    "{`ph`:`b`,`name`:`open`,`cat`:`c`,`id`:1,`pid`:1,`tid`:7,`ts`:1700000000000000.001},"
    "{`ph`:`e`,`name`:`open`,`cat`:`c`,`id`:2,`pid`:1,`tid`:7,`ts`:1700000000000009},"
    "{`ph`:`s`,`name`:`flow`,`id`:5,`pid`:1,`tid`:`t`,`ts`:1700000000000004},"
    "{`ph`:`C`,`name`:`level`,`pid`:1,`tid`:7,`ts`:1700000000000004,`args`:{`v`:0.1}},"
    "{`ph`:`C`,`name`:`level`,`pid`:1,`tid`:7,`ts`:1700000000000005,`args`:{`v`:1e17}}]}";

static void
test_odd_events_are_saved_whole (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (trace);

  for (BdMetricIndex metric = 0; metric < profile->n_metrics; metric++)
    assert_saved_whole (profile, metric);
}

static void
test_frees_are_saved (void)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  BdRows *rows = bd_track_builder_add_rows (bd_builder_add_track (builder));
  BdFrame frame = { G_MAXUINT64 - 1, BD_ADDRESS_ABSOLUTE, .category = BD_NONE };

  frame.function = bd_builder_add_function (builder, &(BdFunction){ 0 });
  bd_rows_measure_uniformly (
      rows, bd_builder_add_metric (builder, BD_METRIC_ALLOC_BYTES, BD_UNIT_BYTES), 8);
  for (gint64 i = 0; i < 3; i++)
    {
      bd_column_append (
          allocator, &rows->stacks,
          bd_builder_add_stack (builder, BD_NONE, bd_builder_add_frame (builder, &frame)));
      bd_column_append (allocator, &rows->times_ns, i);
      bd_column_append (allocator, &rows->freed_ns, i == 1 ? BD_TIME_NEVER : 9 - i);
    }

  g_autoptr (BdProfile) profile = bd_builder_finish (builder, NULL);
  g_autoptr (BdProfile) copy = write_and_read (profile, &bd_firefox_exporter, BD_NONE);

  assert_saved_whole (profile, BD_NONE);
  g_assert_cmphex (copy->frames[0].address, ==, frame.address);
}

static void
test_unreachable_rows_are_dropped (void)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  BdFunction unused = { bd_builder_add_string (builder, "unused") };

  bd_builder_add_stack (builder, BD_NONE, bd_builder_add_plain_frame (builder, &unused, 0));

  g_autoptr (BdProfile) profile = bd_builder_finish (builder, NULL);
  g_autoptr (BdProfile) copy = write_and_read (profile, &bd_firefox_exporter, BD_NONE);

  g_assert_null (copy->warnings[0]);
  g_assert_cmpuint (copy->n_stacks, ==, 0);
  g_assert_cmpuint (bd_profile_find_string (copy, "unused"), ==, BD_NONE);
}

static void
test_damage (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (trace);
  g_autoptr (GBytes) bytes = export_bytes (profile, &bd_firefox_exporter, BD_NONE);

  bd_test_assert_robust (bytes, FALSE);
}

#define N_PARTS 12
#define LARGE_PART_BYTES (5 * 1024 * 1024)

/* Some are empty, and together the others overflow the queue. */
static GError *
write_letters (guint32 part, BdOutput *output, gpointer cancellable)
{
  bd_output_repeat (output, (char) ('a' + part), part % 3 == 0 ? LARGE_PART_BYTES : part % 3 - 1);
  if (part == N_PARTS / 2)
    g_cancellable_cancel (cancellable);

  return NULL;
}

static GString *
splice_letters (guint n_threads, GCancellable *cancellable, GError **error)
{
  GString *text = g_string_new (NULL);
  g_auto (BdOutput) output;

  bd_output_init_for_string (&output, text);

  g_autoptr (BdSplicer) splicer = bd_splicer_new (&output, BD_COMPRESSION_NONE, cancellable);

  bd_splicer_add (splicer, N_PARTS, n_threads, write_letters, cancellable);
  bd_splicer_finish (splicer, error);
  bd_output_flush (&output, NULL);
  return text;
}

static void
test_parts_keep_their_order (void)
{
  g_autoptr (GString) alone = splice_letters (1, NULL, NULL);
  g_autoptr (GString) together = splice_letters (8, NULL, NULL);

  g_assert_cmpuint (alone->len, ==, N_PARTS / 3 * (LARGE_PART_BYTES + 1));
  g_assert_true (g_string_equal (alone, together));
}

static void
test_cancelling_ends_all_parts (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_string_free (splice_letters (4, cancellable, &error), TRUE);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (const BdExporter *const *exporter = bd_exporters; *exporter != NULL; exporter++)
    {
      g_autofree char *path = g_strconcat ("/export/costs-survive/", (*exporter)->id, NULL);

      g_test_add_data_func (path, *exporter, test_costs_survive);
    }

  g_test_add_func ("/export/odd-events", test_odd_events_are_saved_whole);
  g_test_add_func ("/export/frees", test_frees_are_saved);
  g_test_add_func ("/export/unreachable-rows", test_unreachable_rows_are_dropped);
  g_test_add_func ("/export/damage", test_damage);
  g_test_add_func ("/splicer/order", test_parts_keep_their_order);
  g_test_add_func ("/splicer/cancel", test_cancelling_ends_all_parts);
  return g_test_run ();
}
