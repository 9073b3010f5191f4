#include <zlib.h>
#include <zstd.h>

#include "analysis/memory/bd-memory-curves.h"
#include "bd-test.h"
#include "io/protobuf/bd-protobuf-writer.h"
#include "profile/bd-scripts.h"

/* Encodes fields that are written by their numbers: `8:5` is a varint, `47=5` has 64 bits, `2'a'`
 * is a text in which backticks stand for quotes, `1[2 3]` is packed, and `11{...}` is a message.
 */
static GString *
encode (const char **text)
{
  GString *message = g_string_new (NULL);
  char *pos;

  for (*text += strspn (*text, " "); g_ascii_isdigit (**text); *text += strspn (*text, " "))
    {
      guint number = (guint) g_ascii_strtoull (*text, &pos, 10);
      char kind = *pos++;
      g_autoptr (GString) inner = NULL;

      if (kind == ':' || kind == '=')
        {
          guint64 value = g_ascii_strtoull (pos, &pos, 0);

          bd_protobuf_append_varint (message, number << 3 | (kind == '='));
          if (kind == ':')
            bd_protobuf_append_varint (message, value);
          for (guint i = 0; kind == '=' && i < 8; i++)
            g_string_append_c (message, (char) (value >> 8 * i));
          *text = pos;
          continue;
        }

      *text = pos;
      inner = kind == '{' ? encode (text) : g_string_new (NULL);
      for (; kind == '\'' && **text != '\''; (*text)++)
        g_string_append_c (inner, **text == '`' ? '"' : **text);
      for (; kind == '[' && **text != ']'; *text = pos)
        bd_protobuf_append_varint (inner, g_ascii_strtoull (*text, &pos, 10));

      (*text)++;
      bd_protobuf_append_bytes (message, number, (BdSlice){ inner->str, inner->len });
    }

  return message;
}

static GBytes *
encode_trace (const char *text)
{
  GBytes *bytes = g_string_free_to_bytes (encode (&text));

  g_assert_cmpstr (text, ==, "");
  return bytes;
}

static BdProfile *
load_bytes (GBytes *bytes)
{
  g_autoptr (GError) error = NULL;
  BdProfile *profile = bd_load_bytes (bytes, "test", NULL, NULL, &error);

  g_assert_no_error (error);
  g_assert_cmpstr (profile->format, ==, "perfetto");
  return profile;
}

static BdProfile *
load (const char *text)
{
  g_autoptr (GBytes) bytes = encode_trace (text);

  return load_bytes (bytes);
}

static void
assert_robust (const char *text)
{
  g_autoptr (GBytes) bytes = encode_trace (text);

  /* A cut between two packets leaves a whole trace. */
  bd_test_assert_robust (bytes, FALSE);
}

static void
assert_payload (const BdProfile *profile, BdPayloadId id, const char *expected)
{
  g_autofree char *json =
      g_strdelimit (bd_slice_dup (bd_profile_get_payload (profile, id)), "\"", '`');

  g_assert_cmpstr (json, ==, expected);
}

static void
assert_markers (const BdProfile *profile, const char *tid, const char *expected)
{
  const BdTrack *track = bd_test_find_track (profile, tid);
  g_autoptr (GString) text = g_string_new (NULL);

  for (const BdMarker *marker = track->markers; marker < track->markers + track->n_markers;
       marker++)
    g_string_append_printf (text, "%s %d-%d\n", bd_profile_get_string (profile, marker->name),
                            (int) marker->start_ns, (int) marker->end_ns);

  g_assert_cmpstr (text->str, ==, expected);
}

/* Sequence 1 is thread 7 of process 6. Its times are microseconds since the packet before, from
 * 1000 on, and its events give the thread's time on the processor likewise.
 */
#define WRITER                                                                                     \
  "1{10:1 13:1 42:1 59{58:64 11{11:70 31:71}} 6{1{1:3 2:1000000} 1{1:64 2:1000 3:1 4:1000}}} "     \
  "1{10:1 13:2 8:0 60{1:60 3{1:6 6'Renderer' 8'Shop'} 6{1:2}}} "                                   \
  "1{10:1 13:2 8:0 60{1:70 5:60 4{1:6 2:7 5'CrRendererMain'}}} "                                   \
  "1{10:1 13:2 8:0 60{1:71 5:70 8{1:1 4:1000 5:1}}} "

static const char page[] = WRITER
    "1{10:1 13:2 8:10 11{9:1 10:1 3:1 12:500} 12{1{1:1 2'devtools.timeline'} 2{1:1 2'RunTask'}}} "
    "1{10:1 13:2 8:5 60{1:80 5:60}} "
    "1{10:1 13:2 8:5 11{9:1 23'MinorGC' 3:1 22'v8' 12:4 4{10'usedHeapSizeBefore' 3:900}}} "
    "1{10:1 13:2 8:1012000 58:3 11{9:1 11:80 23'fetch' 3:1}} "
    "1{10:1 13:2 8:30 11{9:2 12:20 4{10'usedHeapSizeAfter' 3:400}}} "
    "1{10:1 13:2 8:0 11{9:2 11:80}} "
    "1{10:1 13:2 8:10 11{9:2 12:6}} "
    "1{10:1 13:2 8:0 11{11:0 23'Profile' 6{2:80 6:1} 4{10'data' 9'{`startTime`:1000}'}}} "
    "1{10:1 13:2 8:0 11{11:0 23'ProfileChunk' 6{2:80 6:1} 4{10'data' 9'{`cpuProfile`:{`nodes`:["
    "{`id`:1,`callFrame`:{`functionName`:`(root)`}},"
    "{`id`:2,`parent`:1,`callFrame`:{`functionName`:`work`,`url`:`a.js`}}],`samples`:[2,2]},"
    "`timeDeltas`:[12,4]}'}}} "
    /* After the state is cleared, the same id has another name. */
    "1{10:1 13:1 59{58:64 11{11:70}} 6{1{1:3 2:2000543} 1{1:64 2:2000 3:1 4:1000}}} "
    "1{10:1 13:2 8:1 11{9:3 10:1} 12{2{1:1 2'done'}}}";

static void
test_page (void)
{
  g_autoptr (BdProfile) profile = load (page);
  const BdTrack *track = bd_test_find_track (profile, "7");

  g_assert_null (profile->warnings[0]);
  g_assert_cmpint (profile->clock, ==, BD_CLOCK_MONOTONIC);
  g_assert_cmpstr (bd_profile_get_string (profile, track->name), ==, "CrRendererMain");
  g_assert_cmpstr (bd_profile_get_string (profile, profile->processes[track->process].name), ==,
                   "Renderer (Shop)");
  bd_test_assert_folded (profile, "time", "RunTask 20000\nRunTask;MinorGC 30000\n");
  bd_test_assert_folded (profile, "cpu", "RunTask 10000\nRunTask;MinorGC 20000\n");
  bd_test_assert_folded (profile, "samples", "work 2\n");
  assert_markers (profile, "7", "fetch 1012000-1050000\ndone 2001000-2001000\n");
  assert_payload (profile, track->spans[1].payload,
                  "{`usedHeapSizeAfter`:400,`usedHeapSizeBefore`:900}");
  g_assert_cmpuint (profile->default_metric, ==, bd_profile_find_metric (profile, "activity"));
  assert_robust (page);
}

static void
test_arguments (void)
{
  static const char trace[] = WRITER
      "1{10:1 13:2 8:1 12{3{1:1 2'flag'} 29{1:1 2'word'} 4{1:1 2'a.cc' 3'Post' 4:9}} 11{9:3 23'a' "
      "4{1:1 2:1} 4{10'n' 4:-2} 4{10'x' 5=0x3ff8000000000000} 4{10'p' 7:255} "
      "4{10'o' 11{10'list' 12{17:1} 12{6'`'}}} 4{10'broken' 9'{`a`:'} "
      "4{10'tree' 8{1:1 2'k' 2'l' 3{5:1} 3{1:2 4{7:1} 4{8's'}}}} 5{1:1} "
      "1002{2:30} 2000{1:1 2:5 2:6 3:7} 2001:4}} "
      /* The schema comes last. */
      "1{10:2 72{1{1{2'p' 4{1'M' 2{1'kind' 3:1 5:14 6'.p.M.K'} 2{1'ids' 3:2 4:3 5:4} "
      "4{1'K' 2{1'ONE' 2:1}}} 7{1'mine' 2'.perfetto.protos.TrackEvent' 3:2000 5:11 6'.p.M'}}}}}";
  g_autoptr (BdProfile) profile = load (trace);

  assert_payload (
      profile, bd_test_find_track (profile, "7")->markers[0].payload,
      "{`flag`:true,`n`:-2,`x`:1.5,`p`:`0xff`,`o`:{`list`:[`word`,`\\``]},"
      "`broken`:`{\\`a\\`:`,`tree`:{`k`:1,`l`:[true,`s`]},"
      "`src_file`:`a.cc`,`src_func`:`Post`,`src_line`:9,"
      "`chrome_task_annotator`:{`task_delay_us`:30},`mine`:{`kind`:`ONE`,`ids`:[5,6]}}");
  assert_robust (trace);
}

/* The reader of Chrome's traces keeps a script's text apart, and must not lose the begin. */
static void
test_script_text (void)
{
  g_autoptr (BdProfile) profile =
      load (WRITER "1{10:1 8:0 11{9:1 23'outer'}} "
                   "1{10:1 8:1 11{9:1 23'ScriptCatchup' "
                   "22'disabled-by-default-devtools.v8-source-rundown-sources' "
                   "4{10'data' 11{10'scriptId' 4:1} 11{10'sourceText' 6'f(`a`)'}}}} "
                   "1{10:1 8:1 11{9:2}} 1{10:1 8:0 11{9:3 23'ScriptCatchup' "
                   "22'disabled-by-default-devtools.v8-source-rundown' "
                   "4{10'data' 11{10'scriptId' 4:1} 11{10'url' 6'a.js'}}}} "
                   "1{10:1 8:5 11{9:2}}");

  bd_test_assert_folded (profile, "time", "outer 6000\nouter;ScriptCatchup 1000\n");
  g_assert_cmpuint (bd_test_find_track (profile, "7")->spans[1].payload, ==, 0);

  const BdScripts *scripts =
      (const BdScripts *) bd_profile_get_side_tables (profile, &bd_scripts_type, NULL);
  const BdScript *script = bd_scripts_find (scripts, "a.js", FALSE);

  g_assert_cmpstr (bd_scripts_get_text (scripts, script->text).data, ==, "f(\"a\")");
}

/* The uses of the id come out of order, and the third is on an end. The fourth starts anew. */
static void
test_flows (void)
{
  g_autoptr (BdProfile) profile =
      load ("1{60{1:1 4{1:1 2:1}}} 1{60{1:2 4{1:1 2:2}}} "
            "1{8:30 11{11:2 9:1 23'receive' 47=9}} 1{8:40 11{11:2 9:2}} "
            "1{8:10 11{11:1 9:3 23'send' 47=9}} "
            "1{8:50 11{11:1 9:1 23'reply'}} 1{8:60 11{11:1 9:2 48=9}} "
            "1{8:70 11{11:2 9:3 23'other' 47=9}}");
  const BdTrack *first = bd_test_find_track (profile, "1");
  const BdTrack *second = bd_test_find_track (profile, "2");

  g_assert_cmpuint (first->n_flow_events, ==, 2);
  g_assert_cmpuint (second->n_flow_events, ==, 2);
  g_assert_cmpuint (first->flow_events[0].key, ==, second->flow_events[0].key);
  g_assert_cmpstr (bd_profile_get_string (profile, second->flow_events[0].name), ==, "send");
  g_assert_cmpint (first->flow_events[1].time_ns, ==, 50);
  g_assert_cmpint (first->flow_events[1].phase, ==, BD_FLOW_END);
  g_assert_cmpstr (bd_profile_get_string (profile, first->flow_events[1].name), ==, "receive");
}

static void
test_lanes_and_counters (void)
{
  g_autoptr (BdProfile) profile =
      load ("1{60{1:5 2'Bus'}} 1{60{1:6 2'Queue' 8{3:3 4:1024}}} "
            "1{8:10 11{11:5 9:1 23'read'}} 1{8:25 11{11:5 9:2}} 1{8:10 11{11:6 9:4 30:2}}");
  const BdTrack *lane = bd_test_find_track (profile, "track-5");

  g_assert_cmpint (lane->kind, ==, BD_TRACK_LANE);
  g_assert_cmpuint (lane->process, ==, 0);
  g_assert_cmpstr (bd_profile_get_string (profile, lane->name), ==, "Bus");
  bd_test_assert_folded (profile, "time", "read 15\n");
  g_assert_cmpuint (profile->n_counters, ==, 1);
  g_assert_cmpint (profile->counters[0].unit, ==, BD_UNIT_BYTES);
  g_assert_cmpfloat (profile->counters[0].values[0], ==, 2048);
}

/* The device sleeps between the snapshots, the second of which comes late in the file. */
static void
test_clocks (void)
{
  g_autoptr (BdProfile) profile = load (
      "1{6{1{1:6 2:10} 1{1:3 2:10}}} 1{60{1:1 4{1:1 2:1}}} 1{6{1{1:3 2:20} 1{1:200 2:0 4:2}}} "
      "1{8:20 58:3 11{11:1 9:3 23'a'}} 1{8:60 58:3 11{11:1 9:3 23'b'}} "
      "1{8:5 58:200 11{11:1 9:3 23'c'}} 1{8:5 58:5 11{11:1 9:3 23'lost'}} "
      "1{6{1{1:6 2:90} 1{1:3 2:50}}}");

  assert_markers (profile, "1", "a 20-20\nc 30-30\nb 100-100\n");
  g_assert_cmpint (profile->clock, ==, BD_CLOCK_BOOTTIME);
  bd_test_assert_warning (profile, "1 event has no");
}

static void
test_old_events (void)
{
  g_autoptr (BdProfile) profile =
      load ("1{10:1 41:1 44{1:1 2:2 6:100}} "
            "1{10:1 12{2{1:1 2'paint'}} 11{1:5 6{1:1 2:88 3:7}}} "
            "1{10:1 11{1:1 23'load' 6{2:98 10:4}}} 1{10:1 11{16:110 23'load' 6{2:101 10:4}}}");

  bd_test_assert_folded (profile, "time", "paint 7000\n");
  assert_markers (profile, "2", "load 106000-110000\n");
}

static void
test_lost_packets (void)
{
  g_autoptr (BdProfile) profile =
      load (WRITER "1{10:1 13:2 8:1 11{9:3 23'before'}} 1{10:1 13:2 42:1 8:1 11{9:3 23'lost'}} "
                   "1{10:1 13:2 8:1 11{9:3 23'lost'}} "
                   "1{10:1 13:1 8:2000000 58:3 11{11:70 9:3 23'after'}} "
                   "1{10:2 35{1{18:3}}} 1{10:3 1{1:0 3:1}}");

  assert_markers (profile, "7", "before 1001000-1001000\nafter 2000000-2000000\n");
  bd_test_assert_warning (profile, "lost at 1 place");
  bd_test_assert_warning (profile, "2 packets depend");
  bd_test_assert_warning (profile, "buffer filled up");
  bd_test_assert_warning (profile, "kernel lost events");
}

static GBytes *
compress_trace (GBytes *plain, gboolean is_zstd, gsize n_left_off)
{
  GString *trace = g_string_new (NULL);
  g_autoptr (GString) packet = g_string_new (NULL);
  gsize size;
  const guint8 *data = g_bytes_get_data (plain, &size);
  guint8 packed[4096];
  uLongf len = sizeof packed;

  if (is_zstd)
    len = ZSTD_compress (packed, sizeof packed, data, size, 1);
  else
    g_assert_cmpint (compress (packed, &len, data, size), ==, Z_OK);

  bd_protobuf_append_bytes (packet, is_zstd ? 133 : 50,
                            (BdSlice){ (const char *) packed, len - n_left_off });
  bd_protobuf_append_message (trace, 1, packet);
  return g_string_free_to_bytes (trace);
}

static void
test_compressed (void)
{
  g_autoptr (GBytes) plain = encode_trace (page);
  g_autoptr (BdProfile) original = load_bytes (plain);
  g_autofree char *expected = bd_test_dump_profile (original);

  for (gboolean is_zstd = FALSE; is_zstd <= TRUE; is_zstd++)
    {
      g_autoptr (GBytes) packed = compress_trace (plain, is_zstd, 0);
      g_autoptr (GBytes) damaged = compress_trace (plain, is_zstd, 9);
      g_autoptr (GBytes) twice = compress_trace (packed, is_zstd, 0);
      g_autoptr (BdProfile) profile = load_bytes (packed);
      g_autofree char *found = bd_test_dump_profile (profile);
      g_autoptr (GError) error = NULL;

      g_assert_cmpstr (found, ==, expected);
      g_assert_null (bd_load_bytes (twice, "test", NULL, NULL, NULL));
      g_assert_null (bd_load_bytes (damaged, "test", NULL, NULL, &error));
      g_assert_nonnull (strstr (error->message, "in the compressed packets"));
    }
}

/* main calls read, or an address in the same library. A later packet names that address. */
#define STACKS                                                                                     \
  "12{7{1:1 2:1 2:2} 7{1:2 2:1 2:3} 6{1:1 2:1 3:1} 6{1:2 2:2 3:1} 6{1:3 3:1 4:64} "                \
  "19{1:1 2:1 7:1 7:2} 5{1:1 2'main'} 5{1:2 2'_Z4readv'} 16{1:1 2'xy'} 17{1:1 2'lib'} "            \
  "17{1:2 2'a.so'}}"
#define SAMPLES                                                                                    \
  "1{10:1 13:1 59{12{1{2:1000 4:1}}} " STACKS "} "                                                 \
  "1{10:1 13:2 8:1000000 66{2:6 3:7 4:1}} 1{10:1 13:2 8:2000000 66{2:6 3:7 4:2}} "                 \
  "1{10:1 13:2 8:3000000 66{2:6 3:7 18:1}} 1{10:1 13:2 8:3000000 66{1:0 17:1}} "                   \
  "1{2{1{1:6 3'/bin/app' 3'-v'} 2{1:7 2'ui' 3:6}}} "

static void
test_samples (void)
{
  static const char with_symbols[] =
      SAMPLES "1{61{1'/lib/a.so' 2'xy' 3{1:64 2{1'inner' 2'a.h' 3:4} 2{1'outer' 2'a.c' 3:8}}}}";
  g_autoptr (BdProfile) profile = load (SAMPLES);
  g_autoptr (BdProfile) named = load (with_symbols);
  const BdTrack *track = bd_test_find_track (profile, "7");

  bd_test_assert_folded (profile, "time", "main;[a.so] 1000000\nmain;read 1000000\n");
  bd_test_assert_folded (named, "samples", "main;outer;inner 1\nmain;read 1\n");
  bd_test_assert_warning (profile, "1 sample has no stack");
  bd_test_assert_warning (profile, "About 25%");
  g_assert_cmpuint (profile->n_tracks, ==, 1);
  g_assert_cmpstr (bd_profile_get_string (profile, track->name), ==, "ui");
  g_assert_cmpstr (bd_profile_get_string (profile, profile->processes[track->process].name), ==,
                   "app");
  g_assert_cmpstr (bd_profile_get_string (profile, profile->libraries[1].build_id), ==, "7879");
  assert_robust (with_symbols);
}

static void
test_heap (void)
{
  static const char trace[] =
      "1{10:1 13:1 8:10 37{6:1 5{1:6 2{1:1 2:100 3:40 5:10 6:4}}}} "
      "1{10:1 8:10 " STACKS " 37{5{1:6 2{1:2 2:8 5:1}}}} "
      "1{10:1 8:20 37{5{1:6 2{1:1 2:150 3:120 5:15 6:12} 2{1:2 2:8 3:8 5:1 6:1}}}} "
      "1{10:1 8:20 37{5{1:6 11'com.android.art' 2{1:2 2:1000 5:1}} 5{1:8 7:1 2{1:1 8:64 9:2}}}}";
  g_autoptr (BdProfile) profile = load (trace);

  bd_test_assert_folded (profile, "alloc-bytes", "main;[a.so] 1008\nmain;read 150\n");
  bd_test_assert_folded (profile, "retained-bytes", "main;read 30\n");
  bd_test_assert_folded (profile, "retained-count", "main;read 3\n");
  bd_test_assert_folded (profile, "peak-bytes", "main;read 64\n");
  bd_test_assert_warning (profile, "stopped early");
  g_assert_cmpuint (profile->counters[0].n_points, ==, 2);
  g_assert_cmpfloat (profile->counters[0].values[0], ==, 68);
  g_assert_cmpfloat (profile->counters[0].values[1], ==, 30);

  /* 50 bytes were allocated in the 10 ns between the dumps. */
  const BdMemoryCurves *curves = bd_memory_curves_get (profile, NULL);

  g_assert_cmpuint (curves->n_rates, ==, 1);
  g_assert_cmpint (curves->rates[0].times_ns[0], ==, 10);
  g_assert_cmpfloat (curves->rates[0].values[0], ==, 5e9);
  assert_robust (trace);
}

/* Thread 7 wakes thread 8 on another processor, whose events are compact, and waits for it. */
static void
test_scheduler (void)
{
  static const char trace[] =
      "1{10:1 1{1:1 2{1:45 2:8 3{2'B|7|a|b'}} 2{1:55 2:8 3{2'E|7'}} 2{1:56 2:8 3{2'F|7|job|1'}} "
      "4{5'idle' 5'worker' 1[40 30] 2[0 2] 3[8 0] 6[1 0] 7[60] 8[7] 12[0]}}} "
      "1{10:1 1{1:0 2{1:10 2:0 4{2:0 4:0 5'ui' 6:7}} 2{1:12 2:7 3{2'C|7|queue|3'}} "
      "2{1:15 2:7 3{2'S|7|job|1'}} 2{1:20 2:7 5:0 20{2:8}} 2{1:30 2:7 4{2:7 4:1 6:0}} "
      "2{1:65 2:0 4{2:0 4:0 6:7}} 2{1:80 2:7 4{2:7 4:256 6:0}} 2{1:90 2:0 4{2:0 4:0 6:7}}}}";
  g_autoptr (BdProfile) profile = load (trace);
  const BdTrack *worker = bd_test_find_track (profile, "8");

  assert_markers (profile, "7",
                  "Running 10-30\njob 15-56\nSleeping 30-60\nRunnable 60-65\nRunning 65-80\n"
                  "Runnable 80-90\nRunning 90-90\n");
  assert_markers (profile, "8", "Runnable 20-40\nRunning 40-70\nWaiting for I/O 70-90\n");
  assert_payload (profile, bd_test_find_track (profile, "7")->markers[3].payload, "{`waker`:`8`}");
  bd_test_assert_folded (profile, "time", "a|b 10\n");
  g_assert_cmpstr (bd_profile_get_string (profile, worker->name), ==, "worker");
  g_assert_cmpstr (bd_profile_get_string (profile, profile->processes[worker->process].pid), ==,
                   "7");
  g_assert_cmpfloat (profile->counters[0].values[0], ==, 3);
  assert_robust (trace);
}

/* Nested slices cost the same as in JSON, in whatever order their packets are written. */
static void
test_same_as_json (void)
{
  for (guint32 seed = 0; seed < 20; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (GString) packets = g_string_new ("1{60{1:1 4{1:1 2:1}}} ");
      g_autoptr (GString) events = g_string_new ("[");
      guint depth = 0;

      for (guint i = 0, time_us = 0; i < 40 || depth > 0; i++)
        {
          gboolean is_begin = depth == 0 || (i < 40 && g_rand_boolean (rand));
          gint32 name = g_rand_int_range (rand, 0, 4);

          time_us += (guint) g_rand_int_range (rand, 1, 9);
          depth = is_begin ? depth + 1 : depth - 1;

          g_autofree char *packet = g_strdup_printf ("1{8:%u000 11{11:1 9:%d 23'f%d'}} ", time_us,
                                                     is_begin ? 1 : 2, name);

          g_string_insert (packets, g_rand_boolean (rand) ? 0 : -1, packet);
          g_string_append_printf (events, "{`ph`:`%c`,`ts`:%u", is_begin ? 'B' : 'E', time_us);
          g_string_append_printf (events, is_begin ? ",`name`:`f%d`}," : "},", name);
        }

      g_autoptr (BdProfile) profile = load (packets->str);
      g_autoptr (BdProfile) twin = bd_test_load (g_string_append (events, "{}]")->str);
      g_autoptr (BdQuery) query = bd_test_query (twin, "time");
      g_autofree char *expected = bd_test_fold (twin, query);

      bd_test_assert_folded (profile, "time", expected);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perfetto/page", test_page);
  g_test_add_func ("/perfetto/arguments", test_arguments);
  g_test_add_func ("/perfetto/script-text", test_script_text);
  g_test_add_func ("/perfetto/flows", test_flows);
  g_test_add_func ("/perfetto/lanes-and-counters", test_lanes_and_counters);
  g_test_add_func ("/perfetto/clocks", test_clocks);
  g_test_add_func ("/perfetto/old-events", test_old_events);
  g_test_add_func ("/perfetto/lost-packets", test_lost_packets);
  g_test_add_func ("/perfetto/compressed", test_compressed);
  g_test_add_func ("/perfetto/samples", test_samples);
  g_test_add_func ("/perfetto/heap", test_heap);
  g_test_add_func ("/perfetto/scheduler", test_scheduler);
  g_test_add_func ("/perfetto/same-as-json", test_same_as_json);

  return g_test_run ();
}
