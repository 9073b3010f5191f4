#include <glib/gstdio.h>
#include <time.h>
#include <zstd.h>

#include "bd-test-perf-file.h"

#define USER PERF_RECORD_MISC_USER
#define KERNEL_ADDRESS 0xffffffff81000010

static const struct perf_event_attr clock_event = {
  .type = PERF_TYPE_SOFTWARE,
  .sample_period = 1000,
  .sample_type = PERF_SAMPLE_CALLCHAIN,
  .use_clockid = 1,
  .clockid = CLOCK_MONOTONIC,
};

/* Process 1 has "/a" at 0x1000 and "/b" at 0x2000. */
static BdTestPerfFile *
start_file (struct perf_event_attr event)
{
  BdTestPerfFile *file = bd_test_perf_file_new ();

  bd_test_perf_file_add_event (file, event);
  bd_test_perf_file_add_mapping (file, 1, 1, 0x1000, "/a");
  bd_test_perf_file_add_mapping (file, 1, 1, 0x2000, "/b");

  return file;
}

static BdProfile *
load_robustly (const BdTestPerfFile *file)
{
  g_autoptr (GBytes) bytes = bd_test_perf_file_write (file);

  bd_test_assert_robust (bytes, TRUE);
  return bd_test_perf_file_load (file);
}

static void
assert_refused (gconstpointer data, gsize size, const char *part)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (GError) error = NULL;

  g_assert_null (bd_load_bytes (bytes, "test", NULL, NULL, &error));
  if (strstr (error->message, part) == NULL)
    g_error ("'%s' lacks '%s'", error->message, part);
}

static void
assert_file_refused (const BdTestPerfFile *file, const char *part)
{
  g_autoptr (GBytes) bytes = bd_test_perf_file_write (file);

  assert_refused (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), part);
}

static void
test_chains (void)
{
  g_autoptr (BdTestPerfFile) file = start_file (clock_event);

  /* A return address just past "/a" is a call in it; a leaf at that address is in "/b". */
  BD_ADD_SAMPLE (file, 10, 1, PERF_CONTEXT_USER, 0x2000, 0x2000);
  BD_ADD_SAMPLE (file, 11, 1, PERF_CONTEXT_KERNEL, KERNEL_ADDRESS, PERF_CONTEXT_USER, 0x2000, 0x77);
  BD_ADD_RECORD (file, 999, 0, "qq", 1, 2);

  /* A precise sample's own address counts, not the one where its interrupt came. */
  BD_ADD_RECORD (file, PERF_RECORD_SAMPLE, USER, "qqwwqqqq", 1, 0x1010, 1, 1, 12, 2,
                 PERF_CONTEXT_USER, 0x2010);

  g_autoptr (BdProfile) profile = load_robustly (file);

  bd_test_assert_folded (profile, "time",
                         "[a] 1000\n[a];[b] 1000\n[unknown];[b];[kernel.kallsyms] 1000\n");
  g_assert_cmpint (profile->clock, ==, BD_CLOCK_MONOTONIC);
}

static void
test_history (void)
{
  g_autoptr (BdTestPerfFile) file = start_file (clock_event);

  /* The samples come first in the file, as those of another CPU do. */
  BD_ADD_SAMPLE (file, 15, 1, 0x1010);
  BD_ADD_SAMPLE (file, 35, 1, 0x1010);
  BD_ADD_SAMPLE (file, 35, 2, 0x1010, 0x2010);
  BD_ADD_SAMPLE (file, 55, 2, 0x1010, 0x2010);
  BD_ADD_RECORD (file, PERF_RECORD_COMM, 0, "wws8wwqq", 1, 1, BD_REF ("parent"), 1, 1, 2, 1);
  BD_ADD_RECORD (file, PERF_RECORD_FORK, 0, "wwwwqwwqq", 2, 1, 2, 1, 20, 1, 1, 20, 1);
  bd_test_perf_file_add_mapping (file, 30, 1, 0x1000, "/plugin");
  bd_test_perf_file_add_mapping (file, 50, 2, 0x1000, "/child");
  BD_ADD_RECORD (file, PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, "wws8wwqq", 2, 2,
                 BD_REF ("child"), 2, 2, 40, 1);

  g_autoptr (BdProfile) profile = load_robustly (file);

  bd_test_assert_folded (profile, "samples", "[a] 1\n[b];[a] 1\n[plugin] 1\n[unknown];[child] 1\n");
  g_assert_cmpstr (bd_profile_get_string (profile, bd_test_find_track (profile, "1")->name), ==,
                   "parent");
  g_assert_cmpstr (bd_profile_get_string (profile, bd_test_find_track (profile, "2")->name), ==,
                   "child");
}

static void
test_events_and_losses (void)
{
  g_autoptr (BdTestPerfFile) file = start_file (clock_event);

  bd_test_perf_file_add_event (file, (struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE,
                                                               .config = PERF_COUNT_SW_PAGE_FAULTS,
                                                               .sample_type = PERF_SAMPLE_PERIOD });
  BD_ADD_SAMPLE (file, 10, 1, 0x1010);
  BD_ADD_RECORD (file, PERF_RECORD_SAMPLE, USER, "qqwwqq", 2, 0x2010, 1, 1, 11, 7);
  BD_ADD_RECORD (file, PERF_RECORD_SAMPLE, USER, "qqwwqq", 9, 0x2010, 1, 1, 11, 7);

  /* perf reports the same overflow twice. */
  BD_ADD_RECORD (file, PERF_RECORD_LOST, 0, "qqwwqq", 1, 6, 1, 1, 12, 1);
  BD_ADD_RECORD (file, PERF_RECORD_LOST_SAMPLES, 0, "qwwqq", 6, 0, 0, 0, 1);

  g_autoptr (BdProfile) profile = load_robustly (file);

  bd_test_assert_folded (profile, "samples", "[a] 1\n");
  bd_test_assert_folded (profile, "page-faults", "[b] 7\n");
  bd_test_assert_warning (profile, "About 75%");
  bd_test_assert_warning (profile, "1 sample is of an event that the file does not describe");
}

static void
test_group_counters (void)
{
  struct perf_event_attr leader = { .sample_type = PERF_SAMPLE_READ,
                                    .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID };
  g_autoptr (BdTestPerfFile) file = start_file (leader);

  leader.config = PERF_COUNT_HW_INSTRUCTIONS;
  bd_test_perf_file_add_event (file, leader);
  BD_ADD_RECORD (file, PERF_RECORD_SAMPLE, USER, "qqwwqqqqqq", 1, 0x1010, 1, 1, 10, 2, 100, 1, 30,
                 2);
  BD_ADD_RECORD (file, PERF_RECORD_SAMPLE, USER, "qqwwqqqqqq", 1, 0x2010, 1, 1, 20, 2, 250, 1, 35,
                 2);

  g_autoptr (BdProfile) profile = load_robustly (file);

  bd_test_assert_folded (profile, "cycles", "[a] 100\n[b] 150\n");
  bd_test_assert_folded (profile, "instructions", "[a] 30\n[b] 5\n");
}

static void
test_branch_call_stack (void)
{
  g_autoptr (BdTestPerfFile) file =
      start_file ((struct perf_event_attr){ .sample_type = PERF_SAMPLE_BRANCH_STACK,
                                            .branch_sample_type = PERF_SAMPLE_BRANCH_CALL_STACK });

  BD_ADD_RECORD (file, PERF_RECORD_SAMPLE, USER, "qqwwqqqqq", 1, 0x2010, 1, 1, 10, 1, 0x1010,
                 0x2000, 0);

  g_autoptr (BdProfile) profile = load_robustly (file);

  bd_test_assert_folded (profile, "samples", "[a];[b] 1\n");
}

static void
test_deferred_chains (void)
{
  const guint64 deferred = (guint64) -640;
  g_autoptr (BdTestPerfFile) file = start_file (clock_event);

  BD_ADD_SAMPLE (file, 10, 1, PERF_CONTEXT_KERNEL, KERNEL_ADDRESS, deferred, 77);
  BD_ADD_RECORD (file, PERF_RECORD_SAMPLE, USER, "qqwwqqqq", 1, 0x2010, 1, 1, 11, 2, deferred, 77);
  BD_ADD_SAMPLE (file, 13, 1, PERF_CONTEXT_KERNEL, KERNEL_ADDRESS, deferred, 78);
  BD_ADD_RECORD (file, BD_PERF_RECORD_CALLCHAIN_DEFERRED, USER, "qqqqwwqq", 77, 2, 0x2010, 0x1010,
                 1, 1, 12, 1);

  g_autoptr (BdProfile) profile = load_robustly (file);

  bd_test_assert_folded (profile, "samples",
                         "[a];[b] 1\n[a];[b];[kernel.kallsyms] 1\n[kernel.kallsyms] 1\n");
}

static void
test_compressed_records (void)
{
  g_autoptr (BdTestPerfFile) file = start_file (clock_event);
  g_autoptr (GByteArray) plain = NULL;
  ZSTD_CCtx *context = ZSTD_createCCtx ();

  for (guint i = 0; i < 20; i++)
    BD_ADD_SAMPLE (file, 10 + i, 1, 0x2010, 0x1010);

  /* One stream that is never ended, and whose pieces cut records in two. */
  plain = g_steal_pointer (&file->records);
  file->records = g_byte_array_new ();
  for (guint start = 0; start < plain->len; start += 101)
    {
      guint8 storage[256];
      ZSTD_inBuffer in = { plain->data + start, MIN (101, plain->len - start), 0 };
      ZSTD_outBuffer out = { storage, sizeof storage, 0 };

      g_assert_cmpuint (ZSTD_compressStream2 (context, &out, &in, ZSTD_e_flush), ==, 0);

      GByteArray packed = { storage, (guint) out.pos };

      if (start % 2 == 0)
        BD_ADD_RECORD (file, BD_PERF_RECORD_COMPRESSED, 0, "b", BD_REF (&packed));
      else
        BD_ADD_RECORD (file, BD_PERF_RECORD_COMPRESSED2, 0, "qb8", packed.len, BD_REF (&packed));
    }
  ZSTD_freeCCtx (context);

  g_autoptr (BdProfile) profile = load_robustly (file);

  bd_test_assert_folded (profile, "samples", "[a];[b] 20\n");
}

static void
test_tracepoints (void)
{
  const char *format = "name: sched_switch\nID: 5\nformat:\n"
                       "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
                       "\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n\n"
                       "\tfield:int prio;\toffset:4;\tsize:4;\tsigned:1;\n"
                       "\tfield:long prev_state;\toffset:8;\tsize:8;\tsigned:1;\n"
                       "\tfield:void * lock;\toffset:16;\tsize:8;\tsigned:0;\n"
                       "\tfield:u16 ports[2];\toffset:24;\tsize:4;\tsigned:0;\n"
                       "\tfield:__data_loc char[] comm;\toffset:28;\tsize:4;\tsigned:0;\n\n"
                       "print fmt: \"%s\", __print_flags(REC->prev_state & 0xff, \"|\", "
                       "{ 0x01, \"S\" }, { 0x02, \"D\" })\n";
  g_autoptr (BdTestPerfFile) file = start_file ((struct perf_event_attr){
      .type = PERF_TYPE_TRACEPOINT, .config = 5, .sample_type = PERF_SAMPLE_RAW });

  BD_PACK (bd_test_perf_file_add_feature (file, 1), "shwsqsqwwswqs",
           BD_REF ("\027\010\104tracing0.6"), 0x800, 4096, BD_REF ("header_page"), 0,
           BD_REF ("header_event"), 0, 0, 1, BD_REF ("sched"), 1, strlen (format) + 1,
           BD_REF (format));
  for (guint64 i = 0; i < 2; i++)
    BD_ADD_RECORD (file, PERF_RECORD_SAMPLE, USER, "qqwwqwhhwqqhhhhs", 1, 0x1010, 1, 1, 10 + i, 36,
                   5, 8, (guint64) -2, i == 0 ? 2 : 0x100, 0xbeef, 80, 443, 32, 4, BD_REF ("a\"b"));
  BD_ADD_RECORD (file, PERF_RECORD_SWITCH,
                 PERF_RECORD_MISC_SWITCH_OUT | PERF_RECORD_MISC_SWITCH_OUT_PREEMPT, "wwqq", 1, 1,
                 12, 1);
  BD_ADD_RECORD (file, PERF_RECORD_SWITCH, 0, "wwqq", 1, 1, 13, 1);

  g_autoptr (BdProfile) profile = load_robustly (file);
  g_autoptr (GBytes) piped_bytes = bd_test_perf_file_write_pipe (file);
  g_autoptr (BdProfile) piped = bd_load_bytes (piped_bytes, "test", NULL, NULL, NULL);
  g_autofree char *dump = bd_test_dump_profile (profile);
  g_autofree char *piped_dump = bd_test_dump_profile (piped);
  const BdMarker *markers = bd_test_find_track (profile, "1")->markers;
  g_autofree char *fields = bd_slice_dup (bd_profile_get_payload (profile, markers[0].payload));

  g_assert_cmpstr (bd_profile_get_string (profile, markers[0].name), ==, "sched:sched_switch");
  g_assert_cmpstr (fields, ==,
                   "{\"prio\":-2,\"prev_state\":\"D\",\"lock\":\"0xbeef\",\"ports\":[80,443],"
                   "\"comm\":\"a\\\"b\",\"common_flags\":8}");
  g_assert_cmpuint (markers[0].stack, !=, BD_NONE);
  g_assert_nonnull (bd_slice_find (bd_profile_get_payload (profile, markers[1].payload), "\"R+\""));
  g_assert_cmpstr (bd_profile_get_string (profile, markers[2].name), ==, "preempted");
  g_assert_cmpstr (bd_profile_get_string (profile, markers[3].name), ==, "switch-in");
  g_assert_cmpstr (dump, ==, piped_dump);
}

static void
add_load (GByteArray *dump, guint64 time_ns, guint64 address, guint64 index, const char *name)
{
  BD_PACK (dump, "wwqwwqqqqs", 0, 57 + strlen (name), time_ns, 1, 1, address, address, 0x10, index,
           BD_REF (name));
}

static BdProfile *
load_jit_recording (const char *dump_path, gboolean is_monotonic)
{
  struct perf_event_attr event = clock_event;

  event.use_clockid = is_monotonic ? 1 : 0;

  g_autoptr (BdTestPerfFile) file = start_file (event);

  bd_test_perf_file_add_mapping (file, 2, 1, 0x5000, dump_path);
  bd_test_perf_file_add_mapping (file, 12, 1, 0x8000, "//anon");
  BD_ADD_SAMPLE (file, 15, 1, 0x8004);
  BD_ADD_SAMPLE (file, 25, 1, 0x8004);
  BD_ADD_SAMPLE (file, 35, 1, 0x8104);
  BD_ADD_SAMPLE (file, 36, 1, 0x8804);

  return bd_test_perf_file_load (file);
}

static void
test_jitdump (void)
{
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, "jit-1.dump", NULL);
  g_autoptr (GByteArray) dump = g_byte_array_new ();

  BD_PACK (dump, "wwwwwwqq", 0x4a695444, 1, 40, 62, 0, 1, 0, 0);
  add_load (dump, 10, 0x8000, 1, "JS:*first /app.js:1:1");
  add_load (dump, 20, 0x8000, 2, "JS:*second /app.js:2:1");
  BD_PACK (dump, "wwqwwqqqqq", 1, 64, 30, 1, 1, 0x8100, 0x8000, 0x8100, 0x10, 2);
  g_assert_true (g_file_set_contents (path, (const char *) dump->data, dump->len, NULL));

  g_autoptr (BdProfile) timed = load_jit_recording (path, TRUE);
  g_autoptr (BdProfile) untimed = load_jit_recording (path, FALSE);

  g_unlink (path);
  g_rmdir (folder);

  g_autoptr (BdProfile) missing = load_jit_recording (path, TRUE);

  bd_test_assert_folded (timed, "samples", "[jit] 1\nfirst 1\nsecond 2\n");
  bd_test_assert_folded (untimed, "samples", "[jit] 3\nsecond 1\n");
  bd_test_assert_warning (untimed, "-k mono");
  bd_test_assert_warning (missing, "jit-1.dump, which names JIT code, was not found");
}

static void
test_refusals (void)
{
  g_autoptr (BdTestPerfFile) trace = start_file (clock_event);
  g_autoptr (BdTestPerfFile) counts = start_file (clock_event);
  g_autoptr (BdTestPerfFile) damaged = start_file (clock_event);

  assert_refused ("2ELIFREP\0\0\0\0\0\0\0\x10", 16, "big-endian");

  BD_ADD_RECORD (trace, BD_PERF_RECORD_AUXTRACE, 0, "qqqqq", 8, 0, 0, 0, 0);
  BD_PACK (trace->records, "q", 0);
  assert_file_refused (trace, "hardware trace");

  bd_test_perf_file_add_feature (counts, 19);
  assert_file_refused (counts, "perf stat");

  BD_ADD_RECORD (damaged, PERF_RECORD_SAMPLE, USER, "qqwwqq", 1, 0x1010, 1, 1, 10, G_MAXUINT64 / 4);
  assert_file_refused (damaged, "a record of type 9");
}

static void
test_embedded_symbols (void)
{
  g_autoptr (BdTestPerfFile) file = start_file (clock_event);
  GByteArray *files = bd_test_perf_file_add_feature (file, 128);

  BD_PACK (files, "wswqwqwsq", 47, BD_REF ("/a"), 2, 0x7100, 1, 0x7200, 0x10, BD_REF ("_Z4drawv"),
           0x100);
  files->data[0] = (guint8) (files->len - 4);
  BD_ADD_SAMPLE (file, 10, 1, 0x2010, 0x1200);

  g_autoptr (BdProfile) profile = load_robustly (file);

  bd_test_assert_folded (profile, "samples", "draw;[b] 1\n");
}

static void
test_recordings (void)
{
  static const char *const names[] = { "perf-compressed.data", "perf-pipe.data" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (GBytes) bytes = bd_test_read_fixture (names[i]);
      g_autoptr (BdProfile) profile = bd_test_load_fixture (names[i]);

      /* The counts are those of `perf report --sort dso`. */
      bd_test_assert_folded (profile, "samples", i == 0 ? "[spin] 48\n" : "[spin] 48\n");
      g_assert_cmpuint (profile->n_tracks, ==, 2);
      bd_test_assert_robust (bytes, i == 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perf-data/chains", test_chains);
  g_test_add_func ("/perf-data/history", test_history);
  g_test_add_func ("/perf-data/events-and-losses", test_events_and_losses);
  g_test_add_func ("/perf-data/group-counters", test_group_counters);
  g_test_add_func ("/perf-data/branch-call-stack", test_branch_call_stack);
  g_test_add_func ("/perf-data/deferred-chains", test_deferred_chains);
  g_test_add_func ("/perf-data/compressed-records", test_compressed_records);
  g_test_add_func ("/perf-data/tracepoints", test_tracepoints);
  g_test_add_func ("/perf-data/jitdump", test_jitdump);
  g_test_add_func ("/perf-data/refusals", test_refusals);
  g_test_add_func ("/perf-data/embedded-symbols", test_embedded_symbols);
  g_test_add_func ("/perf-data/recordings", test_recordings);

  return g_test_run ();
}
