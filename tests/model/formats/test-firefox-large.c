/* The quick ways through a large processed profile must give what the plain ones do. */
#include <glib/gstdio.h>

#include "bd-test.h"
#include "formats/bd-load.h"

#define N_THREADS 3
#define N_SAMPLES 4000

static const char head[] =
    "{`meta`:{`preprocessedProfileVersion`:70,`interval`:1,`sampleUnits`:{`threadCPUDelta`:`ns`}},"
    "`libs`:[{`name`:`app`}],"
    "`shared`:{`stackTable`:{`prefix`:[null,0,0],`frame`:[0,1,2]},`frameTable`:{`func`:[0,1,2]},"
    "`funcTable`:{`name`:[0,1,2]},`stringArray`:[`main`,`draw`,`mix`,`Tick`]},`threads`:[";

static void
append_runs (GString *text, GRand *rand, const char *key, const char *const *cells)
{
  const char *cell = cells[0];

  g_string_append_printf (text, "`%s`:[", key);
  for (guint row = 0; row < N_SAMPLES; row++)
    {
      if (g_rand_int_range (rand, 0, 6) == 0)
        cell = cells[g_rand_int_range (rand, 0, 4)];
      g_string_append_printf (text, "%s%s", row > 0 ? "," : "", cell);
    }
  g_string_append (text, "],");
}

static GString *
generate (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (9);
  GString *text = g_string_new (head);

  for (guint thread = 0; thread < N_THREADS; thread++)
    {
      g_string_append_printf (text, "%s{`tid`:%u,`name`:`worker %u`,`samples`:{",
                              thread > 0 ? "," : "", thread, thread);
      append_runs (text, rand, "stack", (const char *[]){ "0", "1", "2", "null" });
      append_runs (text, rand, "timeDeltas", (const char *[]){ "1", "0.5", "12.0000015", "1e-2" });
      append_runs (text, rand, "threadCPUDelta", (const char *[]){ "1", "11", "0", "null" });
      g_string_append (text, "`weight`:null},`markers`:{`name`:[3],`startTime`:[2],`phase`:[0],"
                             "`data`:[{`type`:`Beat`,`cause`:{`tid`:1,`time`:1.5,`stack`:2}}]}}");
    }

  g_string_append (text, "]}");
  g_strdelimit (text->str, "`", '"');
  return text;
}

static BdProfile *
load_as_file (const GString *text, GError **error)
{
  g_autofree char *path = NULL;

  g_close (g_file_open_tmp ("backdraft-XXXXXX.json", &path, NULL), NULL);
  g_assert_true (g_file_set_contents (path, text->str, (gssize) text->len, NULL));

  BdProfile *profile = bd_load_file (path, NULL, NULL, error);

  g_unlink (path);
  return profile;
}

static void
assert_same (const BdProfile *profile, const BdProfile *expected)
{
  g_assert_cmpuint (profile->n_tracks, ==, expected->n_tracks);

  for (BdTrackIndex t = 0; t < profile->n_tracks; t++)
    {
      const BdSeries *own = profile->tracks[t].series;
      const BdSeries *other = expected->tracks[t].series;

      g_assert_cmpmem (own->times_ns, own->n_rows * sizeof (gint64), other->times_ns,
                       other->n_rows * sizeof (gint64));
      g_assert_cmpmem (own->idle, own->n_rows, other->idle, other->n_rows);
    }

  g_autofree char *dump = bd_test_dump_profile (profile);
  g_autofree char *expected_dump = bd_test_dump_profile (expected);

  g_assert_cmpstr (dump, ==, expected_dump);
}

static void
test_ways_agree (void)
{
  g_autoptr (GString) text = generate ();
  g_autoptr (BdProfile) from_file = load_as_file (text, NULL);
  g_autoptr (BdProfile) from_stream = bd_test_load (text->str);

  /* Spaces keep each cell from the scanners, and without libraries no stack is made early. */
  g_string_replace (text, ",", " , ", 0);
  g_string_replace (text, "\"libs\"", "\"other\"", 0);

  g_autoptr (BdProfile) plain = bd_test_load (text->str);
  const BdTrack *track = bd_test_find_track (from_file, "2");
  BdFunctionIndex cause = bd_profile_get_stack_function (from_file, track->markers[0].stack);

  g_assert_cmpstr (bd_profile_get_string (from_file, track->name), ==, "worker 2");
  g_assert_cmpstr (bd_profile_get_string (from_file, track->markers[0].type), ==, "Beat");
  g_assert_cmpstr (bd_profile_get_function_name (from_file, cause), ==, "mix");
  g_assert_cmpuint (track->series[0].n_rows, ==, N_SAMPLES);
  assert_same (from_file, from_stream);

  for (guint i = 0; i < 3; i++)
    {
      const char *metric = (const char *[]){ "samples", "time", "cpu" }[i];
      g_autoptr (BdQuery) query = bd_test_query (plain, metric);
      g_autofree char *expected = bd_test_fold (plain, query);

      bd_test_assert_folded (from_file, metric, expected);
    }
}

static void
test_cut_in_samples (void)
{
  g_autoptr (GString) text = generate ();

  g_string_truncate (text, text->len - 1000);

  g_autoptr (BdProfile) from_file = load_as_file (text, NULL);
  g_autoptr (BdProfile) from_stream = bd_test_load (text->str);

  g_assert_cmpuint (from_file->n_tracks, ==, N_THREADS - 1);
  bd_test_assert_warning (from_file, "cut short");
  assert_same (from_file, from_stream);
}

static void
test_damage_in_samples (void)
{
  g_autoptr (GString) text = generate ();
  g_autoptr (GError) error = NULL;
  char *place = strstr (text->str, "\"threadCPUDelta\":[") + strlen ("\"threadCPUDelta\":[");
  g_autofree char *expected = g_strdup_printf ("byte %td: ", place - text->str);

  /* To the thread that only passes over the table, this looks like a file that ends too soon. */
  *place = '{';
  g_assert_null (load_as_file (text, &error));
  g_assert_error (error, BD_ERROR, BD_ERROR_MALFORMED);
  g_assert_nonnull (strstr (error->message, expected));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/firefox/large/ways-agree", test_ways_agree);
  g_test_add_func ("/firefox/large/cut-in-samples", test_cut_in_samples);
  g_test_add_func ("/firefox/large/damage-in-samples", test_damage_in_samples);
  return g_test_run ();
}
