#include "bd-test.h"
#include "formats/firefox/bd-json-slabs.h"

#define MS 1000000

#define META(version)                                                                              \
  "`meta`:{`preprocessedProfileVersion`:" version ",`interval`:2,"                                 \
  "`sampleUnits`:{`threadCPUDelta`:`µs`},`categories`:[{`name`:`Other`},{`name`:`Kernel`}]},"     \
  "`libs`:[{`name`:`app`,`path`:`/bin/app`,`breakpadId`:`AB0`}]"
#define STRINGS "`stringArray`:[`main(int, char**)`,`0x7f0020`,`a.js`,`draw`,`mix`]"

/* As samply writes it. Stacks: 0 main; 1 main;0x7f0020. */
#define SAMPLY(samples)                                                                            \
  "{" META ("49") ",`threads`:[{`pid`:`5`,`tid`:`5.1`,`samples`:{" samples "},"                    \
                  "`stackTable`:{`prefix`:[null,0],`frame`:[0,1]},"                                \
                  "`frameTable`:{`func`:[0,1],`address`:[16,32],`category`:[0,1]},"                \
                  "`funcTable`:{`name`:[0,1],`resource`:[0,0],`isJS`:[false,false]},"              \
                  "`resourceTable`:{`lib`:[0],`type`:[1]}," STRINGS "}]}"

#define WITH_STACKS(table)                                                                         \
  "{" META ("70") ",`shared`:{`stackTable`:" table ",`frameTable`:{`func`:[0,9]},"                 \
                  "`funcTable`:{`name`:[0]}," STRINGS "},`threads`:[]}"

static const char version_75[] =
    "{`threads`:[{`tid`:1,`samples`:{`stack`:[2,3],`timeDeltas`:[1.5,0.25],`weight`:null},"
    "`markers`:{`data`:[null,{`type`:`T`,`cause`:{`tid`:1,`time`:1,`stack`:3}}],`name`:[3,4],"
    "`startTime`:[1,2],`endTime`:[1e300,3],`phase`:[0,1],`category`:[0,1]},"
    "`jsAllocations`:{`time`:[2],`weight`:[48],`stack`:[3],`className`:[`Map`]}}],"
    "`counters`:[{`name`:`malloc`,`category`:`Memory`,`mainThreadIndex`:0,"
    "`samples`:{`timeDeltas`:[1,1],`count`:[100,-30]}},"
    "{`category`:`CPU`,`sampleGroups`:[{`samples`:{`time`:[1,3],`count`:[0,1000]}}]}],"
    "`shared`:{`stackTable`:{`frame`:[0,1,1,2],`prefixOffset`:[0,1,1,3]},"
    "`frameTable`:{`func`:[0,1,2],`address`:[16,16,0],`lib`:[0,0,0],`line`:[0,0,8],"
    "`category`:[1,0,0],`flags`:[6,3,16]},"
    "`funcTable`:{`name`:[0,4,3],`resource`:[0,0,0],`source`:[0,0,0],`lineNumber`:[0,0,7],"
    "`flags`:[0,0,25]},`sources`:{`filename`:[2]}," STRINGS "}," META ("75") "}";

static const BdFrame *
get_leaf (const BdProfile *profile, guint32 row)
{
  return &profile->frames[profile->stack_frames[profile->tracks[0].series[0].stacks[row]]];
}

static void
test_samply (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      SAMPLY ("`stack`:[0,1,0],`time`:[1,3,99],`weight`:[1,1,5],`threadCPUDelta`:[0,1500,0]"));

  g_assert_cmpstr (profile->format, ==, "firefox");
  g_assert_cmpstr (bd_profile_get_string (profile, profile->tracks[0].tid), ==, "5.1");
  bd_test_assert_folded (profile, "samples", "main 6\nmain;app+0x20 1\n");
  bd_test_assert_folded (profile, "time", "main 12000000\nmain;app+0x20 2000000\n");
  bd_test_assert_folded (profile, "cpu", "main;app+0x20 1500000\n");
  g_assert_cmphex (get_leaf (profile, 1)->address, ==, 32);
  g_assert_cmpint (profile->categories[get_leaf (profile, 1)->category].role, ==, BD_ROLE_KERNEL);
}

static void
test_unknown_cpu_use (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load (SAMPLY ("`stack`:[0,0],`time`:[1,2],`threadCPUDelta`:[0,0]"));
  g_autoptr (BdQuery) query = bd_test_query (profile, "samples");

  query->hide_idle = TRUE;

  g_autofree char *folded = bd_test_fold (profile, query);

  g_assert_cmpstr (folded, ==, "main 2\n");
  g_assert_cmpuint (bd_profile_find_metric (profile, "cpu"), ==, BD_NONE);
}

static void
test_weight_types (void)
{
  g_autoptr (BdProfile) traced =
      bd_test_load (SAMPLY ("`stack`:[0],`time`:[1],`weight`:[0.5],`weightType`:`tracing-ms`"));
  g_autoptr (BdProfile) sized =
      bd_test_load (SAMPLY ("`stack`:[0],`time`:[1],`weight`:[640],`weightType`:`bytes`"));

  bd_test_assert_folded (traced, NULL, "main 500000\n");
  bd_test_assert_folded (traced, "samples", "main 1\n");
  bd_test_assert_folded (sized, NULL, "main 640\n");
}

static void
test_version_75 (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (version_75);
  const BdFunction *draw = &profile->functions[bd_test_find_function (profile, "draw")];
  const BdTrack *track = &profile->tracks[0];

  bd_test_assert_folded (profile, "samples", "main;draw 1\nmain;mix;mix 1\n");
  bd_test_assert_folded (profile, "alloc-bytes", "main;draw 48\n");
  g_assert_null (profile->warnings[0]);
  g_assert_cmpint (track->series[0].times_ns[1], ==, 1750000);
  g_assert_cmpuint (get_leaf (profile, 0)->inline_depth, ==, 2);
  g_assert_cmpuint (get_leaf (profile, 0)->category, ==, BD_NONE);
  g_assert_cmpuint (get_leaf (profile, 1)->line, ==, 8);
  g_assert_cmpint (draw->flags, ==, BD_FUNCTION_JS);
  g_assert_cmpuint (draw->library, ==, 0);
  g_assert_cmpstr (bd_profile_get_string (profile, draw->file), ==, "a.js");

  g_assert_cmpuint (track->n_markers, ==, 2);
  g_assert_cmpuint (track->markers[1].stack, ==, track->series[0].stacks[1]);
  g_assert_cmpuint (track->n_payload_strings, ==, 5);

  g_assert_cmpint (profile->counters[0].kind, ==, BD_COUNTER_MEMORY);
  g_assert_cmpfloat (profile->counters[0].values[1], ==, 70);
  g_assert_cmpfloat (profile->counters[1].values[0], ==, 0.5);
}

static void
test_url_label (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      "{" META ("49") ",`threads`:[{`samples`:{`stack`:[0],`time`:[1]},"
                      "`stackTable`:{`prefix`:[null],`frame`:[0]},`frameTable`:{`func`:[0]},"
                      "`funcTable`:{`name`:[0]},`stringArray`:[`http://a/b.js[39]`]}]}");

  bd_test_assert_folded (profile, "samples", "http://a/b.js 1\n");
}

static void
test_faults (void)
{
  g_autoptr (BdProfile) newer = bd_test_load ("{" META ("900") ",`threads`:[{`tid`:1}]}");

  bd_test_assert_warning (newer, "version 900");
  bd_test_assert_refused (SAMPLY ("`stack`:[0],`time`:[1,2]"), "column “stack” is 1");
  bd_test_assert_refused (WITH_STACKS ("{`frame`:[0,0],`prefix`:[1,0]}"), "caller of stack 0");
  bd_test_assert_refused (WITH_STACKS ("{`frame`:[0,0],`prefixOffset`:[0,2]}"),
                          "caller of stack 1");
  bd_test_assert_refused (WITH_STACKS ("{`frame`:[2],`prefix`:[null]}"), "frame of stack 0");
  bd_test_assert_refused (WITH_STACKS ("{`frame`:[1],`prefix`:[null]}"), "name of frame 1");
}

static void
append_uint32 (GByteArray *bytes, gsize value)
{
  guint32 little = GUINT32_TO_LE ((guint32) value);

  g_byte_array_append (bytes, (const guint8 *) &little, sizeof little);
}

/* Slab 0 is the times 1.5 and 2, slab 1 the indexes 1 and 0, slab 2 @threads, slab 3 the root. */
static GBytes *
make_slabs (const char *threads)
{
  g_autoptr (GBytes) threads_json = bd_test_bytes (threads);
  g_autoptr (GBytes) root_json = bd_test_bytes ("{" META (
      "70") ",`threads`:{`$s`:2},`shared`:{`stackTable`:{`frame`:{ `$s`: 1 },"
            "`prefixOffset`:[0,1]},`frameTable`:{`func`:[0,1]},`funcTable`:{`name`:[3,4]}," STRINGS
            "}}");
  const struct
  {
    BdSlabType type;
    const guint8 *data;
    gsize size;
  } slabs[] = {
    { BD_SLAB_FLOAT64, (const guint8 *) "\0\0\0\0\0\0\xf8\x3f\0\0\0\0\0\0\0\x40", 16 },
    { BD_SLAB_INT16, (const guint8 *) "\1\0\0\0", 4 },
    { BD_SLAB_JSON, g_bytes_get_data (threads_json, NULL), g_bytes_get_size (threads_json) },
    { BD_SLAB_JSON, g_bytes_get_data (root_json, NULL), g_bytes_get_size (root_json) },
  };
  GByteArray *bytes = g_byte_array_new ();
  gsize offset = 20 + 12 * G_N_ELEMENTS (slabs);

  g_byte_array_append (bytes, (const guint8 *) "\xdc\xdfJSLB\1\0", 8);
  append_uint32 (bytes, 1);
  append_uint32 (bytes, G_N_ELEMENTS (slabs));
  append_uint32 (bytes, 3);

  for (gsize i = 0; i < G_N_ELEMENTS (slabs); offset += slabs[i++].size)
    {
      append_uint32 (bytes, slabs[i].type);
      append_uint32 (bytes, offset);
      append_uint32 (bytes, slabs[i].size);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (slabs); i++)
    g_byte_array_append (bytes, slabs[i].data, (guint) slabs[i].size);

  return g_byte_array_free_to_bytes (bytes);
}

static void
test_slabs (void)
{
  g_autoptr (GBytes) bytes = make_slabs ("[{`samples`:{`stack`:{`$s`:1},`timeDeltas`:{`$s`:0}}}]");
  g_autoptr (BdProfile) profile = bd_load_bytes (bytes, "slabs", NULL, NULL, NULL);

  g_assert_cmpstr (profile->format, ==, "jslb");
  bd_test_assert_folded (profile, "samples", "mix 1\nmix;draw 1\n");
  g_assert_cmpint (profile->tracks[0].series[0].times_ns[1], ==, 7 * MS / 2);
  bd_test_assert_robust (bytes, TRUE);
}

static void
test_bad_slabs (void)
{
  static const char *const cases[][2] = {
    { "{`$s`:2}", "nested more than" },
    { "{`$s`:4}", "no slab 4" },
    { "{`$s`:0}", "slab of JSON" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GBytes) bytes = make_slabs (cases[i][0]);
      g_autoptr (GError) error = NULL;

      g_assert_null (bd_load_bytes (bytes, "slabs", NULL, NULL, &error));
      g_assert_nonnull (strstr (error->message, cases[i][1]));
    }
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

  g_test_add_func ("/firefox/processed/samply", test_samply);
  g_test_add_func ("/firefox/processed/unknown-cpu-use", test_unknown_cpu_use);
  g_test_add_func ("/firefox/processed/weight-types", test_weight_types);
  g_test_add_func ("/firefox/processed/version-75", test_version_75);
  g_test_add_func ("/firefox/processed/url-label", test_url_label);
  g_test_add_func ("/firefox/processed/faults", test_faults);
  g_test_add_data_func ("/firefox/processed/robust/version-75", version_75, test_robust);
  g_test_add_data_func ("/firefox/processed/robust/samply",
                        SAMPLY ("`stack`:[0,1],`time`:[1,3],`weight`:[1,2]"), test_robust);
  g_test_add_func ("/firefox/slabs/read", test_slabs);
  g_test_add_func ("/firefox/slabs/faults", test_bad_slabs);

  return g_test_run ();
}
