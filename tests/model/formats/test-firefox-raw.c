#include "bd-test.h"
#include "formats/firefox/bd-firefox-location.h"
#include "io/json/bd-json-path.h"

#define MS 1000000

#define META(start)                                                                                \
  "`meta`:{`version`:34,`startTime`:" start ",`interval`:1,`toolkit`:`gtk`,"                       \
  "`sampleUnits`:{`threadCPUDelta`:`ns`},"                                                         \
  "`categories`:[{`name`:`Idle`},{`name`:`Other`},{`name`:`JavaScript`}],"                         \
  "`markerSchema`:[{`name`:`Flow`,`data`:[{`label`:`Remark`},{`key`:`flow`,`format`:`flow-id`}]}]}"
#define LIBS "`libs`:[{`start`:4096,`end`:8192,`offset`:256,`name`:`libxul.so`,`codeId`:`ab12`}]"
#define STACK(index) "`stack`:{`samples`:{`schema`:{`stack`:0,`time`:1},`data`:[[" index ",2]]}}"
#define SAMPLES(rows)                                                                              \
  "`samples`:{`schema`:{`stack`:0,`time`:1,`eventDelay`:2,`threadCPUDelta`:4},`data`:[" rows "]}"
#define MARKERS(rows)                                                                              \
  "`markers`:{`schema`:{`name`:0,`startTime`:1,`endTime`:2,`phase`:3,`category`:4,`data`:5},"      \
  "`data`:[" rows "]}"

/* Stacks: 0 (root); 1 ;work; 2 ;work;0x1010; 3 ;wait; 4 ;work;0x1010;0x9000. */
#define THREAD(tid, data)                                                                          \
  "{`name`:`GeckoMain`," data ",`pid`:" tid ",`tid`:" tid ","                                      \
  "`stackTable`:{`schema`:{`prefix`:0,`frame`:1},`data`:[[null,0],[0,1],[1,2],[0,3],[2,4]]},"      \
  "`frameTable`:{`schema`:{`location`:0,`implementation`:1,`line`:2,`category`:3},"                \
  "`data`:[[0],[1,5,12,2],[2],[3,null,null,0],[4]]},"                                              \
  "`stringTable`:[`(root)`,`work (http://a:80/b.js:10:4)[7]`,`0x1010`,`wait`,`0x9000`,`ion`,`Task`]}"
#define PROFILE(data) "{" LIBS "," META ("1000") ",`threads`:[" THREAD ("1", data) "]}"

#define CHILD_THREADS                                                                              \
  "`threads`:[" THREAD (                                                                           \
      "2", SAMPLES ("[3,1]") "," MARKERS ("[6,1,3,1,1,{" STACK (                                   \
               "1") ",`type`:`Network`,`startTime`:1,`count`:7,`responseEnd`:2.5}]")) "]"
#define ROOT_THREADS "`threads`:[" THREAD ("1", SAMPLES ("[1,5]")) "]"

static const char with_child[] =
    "{" LIBS "," META ("1000") "," ROOT_THREADS ",`processes`:[{" META ("1100.5") "," CHILD_THREADS
                                                                                  "}]}";

static BdSlice
get_payload (const BdProfile *profile, const BdMarker *marker)
{
  return bd_profile_get_payload (profile, marker->payload);
}

static const BdSeries *
get_series (const BdProfile *profile, const char *tid, const char *metric)
{
  return bd_track_get_series (bd_test_find_track (profile, tid),
                              bd_profile_find_metric (profile, metric));
}

static void
test_samples (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (PROFILE (
      SAMPLES ("[1,1,0,null,999],[1,2,1.5,null,500],[null,5,null,null,7],[1,6,0,null,0],[3,8]")));
  const BdSeries *series = get_series (profile, "1", "samples");

  g_assert_cmpstr (profile->format, ==, "gecko");
  bd_test_assert_folded (profile, "samples", "(root);wait 1\n(root);work 3\n");
  bd_test_assert_folded (profile, "time", "(root);wait 1000000\n(root);work 6000000\n");
  bd_test_assert_folded (profile, "cpu", "(root);work 500\n");
  g_assert_cmpmem (series->idle, 5, "\0\0\0\1\1", 5);

  g_assert_cmpuint (profile->n_counters, ==, 1);
  g_assert_cmpint (profile->counters[0].kind, ==, BD_COUNTER_INPUT_DELAY);
  g_assert_cmpint (profile->counters[0].times_ns[0], ==, 2 * MS);
  g_assert_cmpfloat (profile->counters[0].values[0], ==, 1.5 * MS);
}

static void
test_frames (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (PROFILE (SAMPLES ("[2,1],[4,2]")));
  const BdStackIndex *stacks = get_series (profile, "1", "samples")->stacks;
  const BdFrame *leaf = &profile->frames[profile->stack_frames[stacks[0]]];
  const BdFrame *script =
      &profile->frames[profile->stack_frames[profile->stack_parents[stacks[0]]]];
  const BdFunction *function = &profile->functions[leaf->function];

  bd_test_assert_folded (profile, "samples",
                         "(root);work;libxul.so+0x10f;0x9000 1\n(root);work;libxul.so+0x110 1\n");
  g_assert_cmpint (leaf->address_kind, ==, BD_ADDRESS_RELATIVE);
  g_assert_cmphex (leaf->address, ==, 0x110);
  g_assert_cmpint (function->flags, ==, BD_FUNCTION_UNRESOLVED);
  g_assert_cmpstr (bd_profile_get_string (profile, profile->libraries[function->library].build_id),
                   ==, "ab12");

  g_assert_cmpuint (script->line, ==, 12);
  g_assert_cmpstr (bd_profile_get_string (profile, script->tier), ==, "ion");
  g_assert_cmpint (profile->categories[script->category].role, ==, BD_ROLE_SCRIPT);
}

static void
test_locations (void)
{
  static const char *const cases[][2] = {
    { "f (http://a:80/b.js:10:4)[7]", "f||http://a:80/b.js|10|4" },
    { "get (x) (http://a/b (1).js:3)", "get (x)||http://a/b (1).js|3|0" },
    { "http://a:80/b.js:1:2[0]", "||http://a:80/b.js|1|2" },
    { "f (resource://a.js -> resource://b.js:5)", "f||resource://b.js|5|0" },
    { "f(int) (in libc.so) + 12", "f(int)|libc.so||0|0" },
    { "f (in xul.dll) (a.cpp:8)", "f|xul.dll|a.cpp|8|0" },
    { "http://a/b.js[3]", "http://a/b.js|||0|0" },
    { "Connect localhost:80", "Connect localhost:80|||0|0" },
    { "slots[3]", "slots[3]|||0|0" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      BdFirefoxLocation at = bd_firefox_location_parse (bd_slice_from_string (cases[i][0]));
      g_autofree char *parts = g_strdup_printf (
          "%.*s|%.*s|%.*s|%u|%u", (int) at.name.len, at.name.data, (int) at.library.len,
          at.library.data, (int) at.file.len, at.file.data, at.line, at.column);

      g_assert_cmpstr (parts, ==, cases[i][1]);
    }
}

static void
test_markers (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (PROFILE (MARKERS (
      "[3,0,1.5,3,1],[6,2,0,2,1,{`a`:1}],[6,3,0,2,1],[6,0,4,3,1],[6,0,5,3,1,{`type`:`T`,`b`:2}],"
      "[5,6,0,0,2,{" STACK ("2") ",`type`:`Flow`,`flow`:5}],[6,7,0,2,1],[5,1,9,1,1]")));
  const BdTrack *track = &profile->tracks[0];
  const BdMarker *markers = track->markers;
  static const struct
  {
    int start_us, end_us;
    BdMarkerFlags flags;
  } expected[] = {
    { 1000, 1500, BD_MARKER_NO_START },
    { 1000, 9000 },
    { 2000, 5000 },
    { 3000, 4000 },
    { 6000, 6000, BD_MARKER_INSTANT },
    { 7000, 9000, BD_MARKER_NO_END },
  };

  g_assert_cmpuint (track->n_markers, ==, G_N_ELEMENTS (expected));
  for (guint i = 0; i < track->n_markers; i++)
    {
      g_assert_cmpint (markers[i].start_ns / 1000, ==, expected[i].start_us);
      g_assert_cmpint (markers[i].end_ns / 1000, ==, expected[i].end_us);
      g_assert_cmpint (markers[i].flags, ==, expected[i].flags);
    }

  g_assert_cmpint (bd_json_path_get_int (get_payload (profile, &markers[2]), "a", 0), ==, 1);
  g_assert_cmpint (bd_json_path_get_int (get_payload (profile, &markers[2]), "b", 0), ==, 2);
  g_assert_cmpstr (bd_profile_get_string (profile, markers[2].type), ==, "T");

  g_assert_cmpuint (bd_profile_get_stack_function (profile, markers[4].stack), ==,
                    bd_test_find_function (profile, "work"));
  g_assert_cmpuint (profile->n_marker_fields, ==, 1);
  g_assert_true (profile->marker_fields[0].is_string_index);
  g_assert_cmpstr (bd_profile_get_string (profile, track->payload_strings[5]), ==, "ion");
}

static void
test_child_process (gconstpointer text)
{
  g_autoptr (BdProfile) profile = bd_test_load (text);
  const BdMarker *marker = bd_test_find_track (profile, "2")->markers;

  g_assert_cmpint (get_series (profile, "1", "samples")->times_ns[0], ==, 5 * MS);
  g_assert_cmpint (get_series (profile, "2", "samples")->times_ns[0], ==, 101500000);
  g_assert_cmpint (marker->end_ns, ==, 103500000);
  g_assert_cmpstr (get_payload (profile, marker).data, ==,
                   "{\"cause\":{\"time\":102.500000},\"type\":\"Network\",\"startTime\":101.500000,"
                   "\"count\":7,\"responseEnd\":103.000000}");
}

static void
test_rows_before_schema (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      PROFILE ("`samples`:{`data`: [ [1, 3], [2e0, 1] ],`schema`:{`stack`:1,`time`:0}}"));

  bd_test_assert_folded (profile, "samples", "(root);wait 1\n(root);work 1\n");
}

static void
test_version_3 (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      "{`meta`:{`version`:3,`startTime`:10},`libs`:`[{\\`start\\`:16,\\`end\\`:32,\\`name\\`:\\`/a/XUL\\`}]`,"
      "`threads`:[`{\\`meta\\`:{\\`startTime\\`:20},\\`threads\\`:[{\\`tid\\`:9}]}`,{`tid`:1," SAMPLES (
          "[0,1]") ","
                   "`markers`:{`schema`:{`name`:0,`time`:1,`data`:2},`data`:[[0,1,{`interval`:`start`}],"
                   "[0,4,{`interval`:`end`}],[0,9,{`startTime`:6,`endTime`:8}]]},"
                   "`stackTable`:{`schema`:{`prefix`:0,`frame`:1},`data`:[[null,0]]},"
                   "`frameTable`:{`schema`:{`location`:0,`category`:1},`data`:[[0,128]]},`stringTable`:[`0x14`]}]}");
  const BdMarker *markers = bd_test_find_track (profile, "1")->markers;
  BdStackIndex stack = get_series (profile, "1", "samples")->stacks[0];

  bd_test_assert_folded (profile, "samples", "XUL+0x4 1\n");
  g_assert_cmpint (profile->categories[profile->stack_categories[stack]].role, ==, BD_ROLE_GC);
  g_assert_nonnull (bd_test_find_track (profile, "9"));
  g_assert_cmpint (markers[0].end_ns, ==, 4 * MS);
  g_assert_cmpint (markers[1].start_ns, ==, 6 * MS);
}

#define JS_ALLOCATION(time, size)                                                                  \
  "[6," time ",0,0,2,{" STACK ("2") ",`type`:`JS allocation`,`className`:`Array`,`size`:" size "}]"
#define NATIVE_ALLOCATION(time, size, address)                                                     \
  "[6," time ",0,0,1,{`type`:`Native allocation`,`size`:" size ",`memoryAddress`:" address         \
  "," STACK ("3") "}]"

static const char with_allocations[] = PROFILE (
    MARKERS (JS_ALLOCATION ("1", "24") "," JS_ALLOCATION ("2", "40") "," NATIVE_ALLOCATION (
        "4",
        "-100",
        "64") "," NATIVE_ALLOCATION ("3",
                                     "100",
                                     "64") "," NATIVE_ALLOCATION ("5",
                                                                  "30",
                                                                  "64") "," NATIVE_ALLOCATION ("6",
                                                                                               "-8",
                                                                                               "128")));

static void
test_allocations (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (with_allocations);

  bd_test_assert_folded (profile, "alloc-bytes", "(root);work 64\n");
  bd_test_assert_folded (profile, "alloc-count", "(root);work 2\n");
  bd_test_assert_folded (profile, "native-alloc-bytes", "(root);wait 130\n");
  bd_test_assert_folded (profile, "retained-bytes", "(root);wait 30\n");
  bd_test_assert_folded (profile, "peak-bytes", "(root);wait 100\n");
  bd_test_assert_folded (profile, "peak-count", "(root);wait 1\n");
  bd_test_assert_warning (profile, "1 free has no recorded allocation");

  g_assert_cmpstr (
      bd_profile_get_string (profile, get_series (profile, "1", "alloc-bytes")->classes[0]), ==,
      "Array");
  g_assert_cmpint (get_series (profile, "1", "retained-bytes")->freed_ns[0], ==, 4 * MS);
  g_assert_cmpuint (profile->tracks[0].n_markers, ==, 0);
}

static void
test_faults (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (PROFILE (SAMPLES ("[1,1],[77,2],[1,null],[3,4]")));
  g_autofree char *cut_text = g_strndup (with_child, strlen (with_child) - 20);
  g_autoptr (BdProfile) cut = bd_test_load (cut_text);

  bd_test_assert_folded (profile, "samples", "(root);wait 1\n(root);work 1\n");
  bd_test_assert_warning (profile, "1 reference to a stack");
  bd_test_assert_warning (profile, "has no time");

  bd_test_assert_folded (cut, "samples", "(root);work 1\n");
  g_assert_nonnull (cut->warnings[0]);

  bd_test_assert_refused ("{" LIBS "," ROOT_THREADS "}", "no “meta”");
  bd_test_assert_refused (PROFILE (SAMPLES ("") "," SAMPLES ("")), "two sample tables");
}

/* Long tables take the quick paths, on either thread; a small window forces the general ones. */
static GBytes *
make_long_profile (const char *last_row, gint64 *last_time_ns)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autoptr (GString) rows = g_string_new (NULL);

  for (guint i = 0; i < 3000; i++)
    {
      *last_time_ns = (gint64) i * MS + g_rand_int_range (rand, 0, MS);
      g_string_append_printf (rows, "[%d,%u.%06u%s,null,null,%d],", g_rand_int_range (rand, 0, 5),
                              i, (guint) (*last_time_ns % MS), i % 3 == 0 ? "4999999" : "",
                              g_rand_int_range (rand, 0, 3) * 99999999);
    }

  g_autofree char *text = g_strdup_printf (PROFILE (SAMPLES ("%s%s")), rows->str, last_row);

  return bd_test_bytes (text);
}

static void
test_long_table (void)
{
  gint64 last_time_ns;
  g_autoptr (GBytes) good = make_long_profile ("[0,9999]", &last_time_ns);
  g_autoptr (GBytes) bad = make_long_profile ("[0,oops]", &last_time_ns);
  g_autoptr (BdProfile) profile = bd_load_bytes (good, "good", NULL, NULL, NULL);
  g_autoptr (GError) error = NULL;
  const char *text = g_bytes_get_data (bad, NULL);
  g_autofree char *place = g_strdup_printf ("byte %td", strstr (text, "oops") - text);

  g_assert_cmpuint (get_series (profile, "1", "samples")->n_rows, ==, 3001);
  g_assert_cmpint (get_series (profile, "1", "samples")->times_ns[2999], ==, last_time_ns);
  g_assert_null (bd_load_bytes (bad, "bad", NULL, NULL, &error));
  g_assert_nonnull (strstr (error->message, place));
  bd_test_assert_robust (good, TRUE);
}

static void
test_robust (gconstpointer text)
{
  g_autoptr (GBytes) bytes = bd_test_bytes (text);

  bd_test_assert_robust (bytes, TRUE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/firefox/raw/samples", test_samples);
  g_test_add_func ("/firefox/raw/frames", test_frames);
  g_test_add_func ("/firefox/raw/locations", test_locations);
  g_test_add_func ("/firefox/raw/markers", test_markers);
  g_test_add_data_func ("/firefox/raw/child-process", with_child, test_child_process);
  g_test_add_data_func ("/firefox/raw/meta-last",
                        "{`processes`:[{" CHILD_THREADS "," META ("1100.5") "}]," ROOT_THREADS
                                                                            "," META ("1000") "}",
                        test_child_process);
  g_test_add_func ("/firefox/raw/rows-before-schema", test_rows_before_schema);
  g_test_add_func ("/firefox/raw/version-3", test_version_3);
  g_test_add_func ("/firefox/raw/allocations", test_allocations);
  g_test_add_func ("/firefox/raw/faults", test_faults);
  g_test_add_func ("/firefox/raw/long-table", test_long_table);
  g_test_add_data_func ("/firefox/raw/robust/child-process", with_child, test_robust);
  g_test_add_data_func ("/firefox/raw/robust/allocations", with_allocations, test_robust);

  return g_test_run ();
}
