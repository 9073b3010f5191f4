#include "bd-test.h"

#include "analysis/memory/bd-allocations.h"
#include "analysis/query/bd-choices.h"
#include "formats/bd-export.h"
#include "formats/pprof/bd-pprof-document.h"
#include "io/protobuf/bd-protobuf.h"

static void
put_varint (GString *out, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c (out, (char) (value | 0x80));
  g_string_append_c (out, (char) value);
}

static void
put_sized (GString *out, guint64 number, const char *data, gsize size)
{
  put_varint (out, number << 3 | 2);
  put_varint (out, size);
  g_string_append_len (out, data, (gssize) size);
}

/* Fields are `1=5`, `1{fields}`, `1[packed numbers]` or `6'text'`. Returns where they end. */
static const char *
encode_fields (GString *out, const char *text)
{
  while (*(text += strspn (text, " ")) != '\0' && *text != '}')
    {
      g_autoptr (GString) inner = g_string_new (NULL);
      char *end;
      guint64 number = g_ascii_strtoull (text, &end, 10);
      char opener = *end++;

      if (opener == '=')
        {
          put_varint (out, number << 3);
          put_varint (out, (guint64) g_ascii_strtoll (end, &end, 0));
          text = end;
          continue;
        }

      while (opener == '[' && *end != ']')
        put_varint (inner, (guint64) g_ascii_strtoll (end, &end, 0));
      while (opener == '\'' && *end != '\'')
        g_string_append_c (inner, *end++);

      text = (opener == '{' ? encode_fields (inner, end) : end) + 1;
      put_sized (out, number, inner->str, inner->len);
    }

  return text;
}

static GBytes *
encode (const char *text)
{
  GString *out = g_string_new (NULL);

  encode_fields (out, text);
  return g_string_free_to_bytes (out);
}

static BdProfile *
load (const char *text)
{
  g_autoptr (GBytes) bytes = encode (text);
  g_autoptr (GError) error = NULL;
  BdProfile *profile = bd_load_bytes (bytes, "test", NULL, NULL, &error);

  g_assert_no_error (error);
  return profile;
}

static void
assert_refused (const char *text, const char *part)
{
  g_autoptr (GBytes) bytes = encode (text);
  g_autoptr (GError) error = NULL;

  g_assert_null (bd_load_bytes (bytes, "test", NULL, NULL, &error));
  g_assert_nonnull (strstr (error->message, part));
}

/* Further strings are numbered from 9. */
#define STRINGS "6'' 6'main' 6'p.(*T).run' 6'mix' 6'a.go' 6'/bin/app' 6'ab12' 6'samples' 6'count' "
#define TABLES                                                                                     \
  "3{1=7 2=0x1000 3=0x2000 4=0x300 5=5 6=6} 4{1=10 2=7 4{1=1 2=3}} "                               \
  "4{1=20 2=7 4{1=3 2=31} 4{1=2 2=21}} 4{1=30 2=7 3=0x1010} "                                      \
  "5{1=1 2=1 4=4} 5{1=2 2=2 4=4} 5{1=3 2=3 4=4} "
#define COUNTED "1{1=7 2=8} " TABLES STRINGS
#define CPU                                                                                        \
  "1{1=7 2=8} 1{1=9 2=10} 2{1[20 10] 2[2 20]} 2{1[30 10] 2[1 10]} " TABLES STRINGS                 \
  "6'cpu' 6'milliseconds'"

static void
test_cpu (void)
{
  g_autoptr (BdProfile) profile = load (CPU);
  const BdStackIndex *stacks = profile->tracks[0].series[0].stacks;
  const BdFrame *inlined = &profile->frames[profile->stack_frames[stacks[0]]];
  const BdFrame *unnamed = &profile->frames[profile->stack_frames[stacks[1]]];
  const BdLibrary *library = &profile->libraries[profile->functions[unnamed->function].library];

  g_assert_false (profile->has_time);
  bd_test_assert_folded (profile, "samples", "main;[app] 1\nmain;p.(*T).run;mix 2\n");
  bd_test_assert_folded (profile, NULL, "main;[app] 10000000\nmain;p.(*T).run;mix 20000000\n");
  g_assert_cmpuint (inlined->inline_depth, ==, 1);
  g_assert_cmpuint (inlined->line, ==, 31);
  g_assert_cmpuint (unnamed->address, ==, 0x310);
  g_assert_cmpint (unnamed->address_kind, ==, BD_ADDRESS_FILE_OFFSET);
  g_assert_cmpstr (bd_profile_get_string (profile, library->build_id), ==, "ab12");
}

static void
test_any_order (void)
{
  g_autoptr (BdProfile) profile =
      load (STRINGS TABLES "2{2=5 1=20 9'new' 1=10} 99=1 2{2=1} 2{1=10 2=-4} 1{2=8 1=7}");

  bd_test_assert_folded (profile, "samples", "(no stack) 1\nmain -4\nmain;p.(*T).run;mix 5\n");
  g_assert_null (profile->warnings[0]);
}

static void
test_metric_names (void)
{
  g_autoptr (BdProfile) profile =
      load ("1{1=9 2=8} 1{1=10 2=12} 1{1=11 2=12} 1{1=13 2=14} 1{1=13 2=14} 11{2=12} 12=524288 "
            "14=10 2{1=10 2[1 2 3 4 5]} " TABLES STRINGS
            "6'alloc_objects' 6'alloc_space' 6'inuse_space' 6'bytes' 6'cpu' 6'cycles'");

  bd_test_assert_folded (profile, "alloc-count", "main 1\n");
  bd_test_assert_folded (profile, "alloc-bytes", "main 2\n");
  bd_test_assert_folded (profile, NULL, "main 2\n");
  bd_test_assert_folded (profile, "retained-bytes", "main 3\n");
  bd_test_assert_folded (profile, "cpu-cycles", "main 4\n");
  bd_test_assert_folded (profile, "cpu-2", "main 5\n");
  g_assert_nonnull (
      strstr (bd_diagnostic_get_json (bd_profile_get_note (profile, 0)), "sampling-scaled"));
}

static void
test_default_type (void)
{
  g_autoptr (BdProfile) last_is_empty = load (
      "1{1=7 2=8} 1{1=9 2=8} 1{1=10 2=8} 2{1=10 2[1 2 0]} " TABLES STRINGS "6'locks' 6'waits'");
  g_autoptr (BdProfile) named = load (CPU " 14=7");

  bd_test_assert_folded (last_is_empty, NULL, "main 2\n");
  bd_test_assert_folded (named, NULL, "main;[app] 1\nmain;p.(*T).run;mix 2\n");
}

static void
test_heap_types (void)
{
  static const struct
  {
    const char *count, *bytes;
    BdAllocationSet set;
  } pairs[] = {
    { "alloc_objects", "alloc_space", BD_ALLOCATIONS_ALL },
    { "alloc_samples", "alloc_size", BD_ALLOCATIONS_ALL },
    { "alloc-samples", "alloc-space", BD_ALLOCATIONS_ALL },
    { "inuse_objects", "inuse_space", BD_ALLOCATIONS_HELD_AT_END },
    { "objects", "space", BD_ALLOCATIONS_HELD_AT_END },
    { "heap-live-samples", "heap-live-size", BD_ALLOCATIONS_HELD_AT_END },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_autofree char *text = g_strdup_printf (
          "1{1=9 2=8} 1{1=10 2=11} 2{1=10 2[2 64]} " TABLES STRINGS "6'%s' 6'%s' 6'bytes'",
          pairs[i].count, pairs[i].bytes);
      g_autoptr (BdProfile) profile = load (text);
      BdMetricPair pair = bd_metric_pair_for_set (profile, pairs[i].set);

      g_assert_cmpuint (pair.count, ==, 0);
      g_assert_cmpuint (pair.bytes, ==, 1);
      g_assert_cmpuint (bd_choose_metric (profile, pairs[i].count, NULL), ==, 0);
    }
}

/* Location N has function N, and location 9 has `malloc` inlined into `grow`. */
#define NATIVE                                                                                     \
  "1{1=1 2=2} 4{1=1 4{1=1}} 4{1=2 4{1=2}} 4{1=3 4{1=3}} 4{1=4 4{1=4}} 4{1=5 4{1=5}} "              \
  "4{1=6 4{1=6}} 4{1=9 4{1=3} 4{1=2}} "                                                            \
  "5{1=1 2=3} 5{1=2 2=4} 5{1=3 2=5} 5{1=4 2=6} 5{1=5 2=7} 5{1=6 2=8 3=8} "                         \
  "6'' 6'samples' 6'count' 6'main' 6'grow' 6'malloc(unsigned long)' 6'malloc_pool' "               \
  "6'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa' 6'_ZN4PoolIiE3getEv' "

static void
test_drop_frames (void)
{
  g_autoptr (BdProfile) profile = load (
      NATIVE "6'malloc.*|Pool::get' 6'malloc_pool' 7=9 8=10 "
             "2{1[5 3 2 1] 2=1} 2{1[5 9 1] 2=2} 2{1[4 1] 2=4} 2{1[3 2 3] 2=8} 2{1[6 1] 2=16}");
  g_autoptr (BdProfile) partial = load (NATIVE "6'mall|row' 7=9 2{1[3 2 1] 2=1}");

  bd_test_assert_folded (profile, NULL,
                         "main 16\nmain;grow 3\nmain;malloc_pool 4\nmalloc;grow 8\n");
  bd_test_assert_folded (partial, NULL, "main;grow;malloc 1\n");
}

static void
test_bad_expressions (void)
{
  static const char *const expressions[] = { "grow|(", "grow|(a|aa|a?)+(b|c)",
                                             "grow|((?1)a|a)(?R)" };

  for (gsize i = 0; i < G_N_ELEMENTS (expressions); i++)
    {
      g_autofree char *text = g_strdup_printf (NATIVE "6'%s' 7=9 2{1[2 1] 2=1}", expressions[i]);
      g_autoptr (BdProfile) profile = load (text);

      bd_test_assert_folded (profile, NULL, "main;grow 1\n");
      bd_test_assert_warning (profile, "all frames are shown");
    }
}

static void
test_mangled_names (void)
{
  g_autoptr (BdProfile) profile = load (NATIVE "2{1[6 1] 2=1}");

  bd_test_assert_folded (profile, NULL, "main;Pool<int>::get 1\n");
}

static void
test_go_function_in_two_files (void)
{
  g_autoptr (BdProfile) profile =
      load (COUNTED "6'inlined.go' 5{1=4 2=1 4=9} 4{1=40 2=7 4{1=4 2=77}} 2{1=10 2=1} 2{1=40 2=2}");
  BdStackIndex stray = profile->tracks[0].series[0].stacks[1];

  bd_test_assert_folded (profile, NULL, "main 3\n");
  g_assert_cmpuint (profile->frames[profile->stack_frames[stray]].line, ==, 0);
}

static GBytes *
export_bytes (const BdProfile *profile, const BdExporter *exporter)
{
  GString *text = g_string_new (NULL);
  g_auto (BdOutput) output;

  bd_output_init_for_string (&output, text);
  g_assert_true (bd_export (profile, &(BdExportOptions){ exporter, BD_COMPRESSION_NONE, BD_NONE },
                            &output, NULL, NULL));
  g_assert_true (bd_output_flush (&output, NULL));
  return g_string_free_to_bytes (text);
}

/* The base has 50 and the other profile 70, of which `mix` is new. */
static void
test_difference_survives (void)
{
  const BdExporter *exporters[] = { &bd_pprof_exporter, &bd_firefox_exporter };
  g_autoptr (BdProfile) original =
      load ("1{1=9 2=8} 1{1=7 2=8} 10=1500 14=9 2{1=10 2[-50 -1] 3{1=10 2=11}} 2{1=10 2[40 1]} "
            "2{1[20 10] 2[30 1]} " TABLES STRINGS "6'inuse_objects' 6'pprof::base' 6'true'");

  for (gsize i = 0; i < G_N_ELEMENTS (exporters); i++)
    {
      g_autoptr (GBytes) bytes = export_bytes (original, exporters[i]);
      g_autoptr (BdProfile) profile = bd_load_bytes (bytes, "test", NULL, NULL, NULL);
      g_autoptr (BdQuery) query = bd_test_query (profile, NULL);
      g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);

      bd_test_assert_folded (profile, NULL, "main -10\nmain;p.(*T).run;mix 30\n");
      g_assert_cmpuint (query->metric, ==, bd_profile_find_metric (profile, "retained-count"));
      g_assert_cmpuint (query->metric, ==, bd_choose_metric (profile, "inuse_objects", NULL));
      g_assert_cmpfloat (breakdown->share_base, ==, 50);
      g_assert_cmpint (profile->duration_ns, ==, 1500);
      g_assert_false (profile->has_time);
    }
}

static gboolean
claims_functions (const char *text)
{
  const guint has_functions = 7;
  g_autoptr (BdProfile) profile = load (text);
  g_autoptr (GBytes) bytes = export_bytes (profile, &bd_pprof_exporter);
  g_auto (BdInput) input = { 0 };
  BdProtobufField field, inner;

  bd_input_init_for_slice (&input,
                           (BdSlice){ g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) });
  while (bd_protobuf_read_field (&input, &field))
    if (field.number == BD_PPROF_MAPPING)
      for (BdProtobuf mapping = bd_protobuf_enter (&field); bd_protobuf_next (&mapping, &inner);)
        if (inner.number == has_functions)
          return bd_protobuf_get_number (&inner) != 0;

  return FALSE;
}

static void
test_exported_mappings (void)
{
  g_assert_true (claims_functions (COUNTED "2{1=10 2=1}"));
  g_assert_false (claims_functions (COUNTED "2{1=30 2=1}"));
}

static void
test_labels (void)
{
  g_autoptr (BdProfile) threads = load (COUNTED "6'thread id' 6'thread.name' 6'timestamp_ns' "
                                                "2{1=10 2=1 3{1=9 3=42} 3{1=10 2=1} 3{1=11 3=500}} "
                                                "2{1=10 2=1 3{1=9 3=43} 3{1=11 3=900}}");
  g_autoptr (BdProfile) sets = load (COUNTED "6'a' 6'b' 2{1=10 2=1 3{1=9 2=1} 3{1=10 2=3}} "
                                             "2{1=10 2=1 3{1=10 2=3} 3{1=9 2=1}} 2{1=10 2=1}");

  g_assert_cmpstr (bd_profile_get_string (threads, bd_test_find_track (threads, "42")->name), ==,
                   "main");
  g_assert_cmpint (bd_test_find_track (threads, "43")->series[0].times_ns[0], ==, 900);
  g_assert_cmpuint (sets->n_tracks, ==, 2);
  g_assert_cmpuint (bd_test_find_track (sets, "a=main, b=mix")->series[0].n_rows, ==, 2);
}

static void
test_faults (void)
{
  assert_refused (COUNTED "2{1=99 2=1}", "location 99");
  assert_refused (COUNTED "4{1=5 4{1=8}}", "function 8");
  assert_refused (COUNTED "3{1=1 5=77}", "string 77");
  assert_refused (COUNTED "2{1=10 2[1 2]}", "one value for each");
  assert_refused (COUNTED "5{1=1}", "same id");
  assert_refused (CPU " " CPU, "--join");
  assert_refused (COUNTED "2=1", "wrong type");
  assert_refused (COUNTED "2'\x0a\x7f'", "longer than the message");
  assert_refused (COUNTED "2'\x08\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01'", "64 bits");
}

static void
test_robust (void)
{
  g_autoptr (GBytes) bytes = encode (CPU);
  g_autoptr (GBytes) labelled =
      encode (COUNTED "6'tid' 2{1=10 2=1 3{1=9 3=4}} 2{1=20 2=1 3{1=1 2=2}}");
  g_autoptr (GBytes) pruned = encode (NATIVE "6'malloc|P.*' 7=9 2{1[5 9 1] 2=2} 2{1[3 2 3] 2=-8}");

  bd_test_assert_robust (bytes, TRUE);
  bd_test_assert_robust (labelled, FALSE);
  bd_test_assert_robust (pruned, FALSE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pprof/cpu", test_cpu);
  g_test_add_func ("/pprof/any-order", test_any_order);
  g_test_add_func ("/pprof/metric-names", test_metric_names);
  g_test_add_func ("/pprof/default-type", test_default_type);
  g_test_add_func ("/pprof/heap-types", test_heap_types);
  g_test_add_func ("/pprof/drop-frames", test_drop_frames);
  g_test_add_func ("/pprof/bad-expressions", test_bad_expressions);
  g_test_add_func ("/pprof/mangled-names", test_mangled_names);
  g_test_add_func ("/pprof/difference-survives", test_difference_survives);
  g_test_add_func ("/pprof/exported-mappings", test_exported_mappings);
  g_test_add_func ("/pprof/go-function-in-two-files", test_go_function_in_two_files);
  g_test_add_func ("/pprof/labels", test_labels);
  g_test_add_func ("/pprof/faults", test_faults);
  g_test_add_func ("/pprof/robust", test_robust);

  return g_test_run ();
}
