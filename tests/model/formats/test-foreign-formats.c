#include "bd-test.h"

static void
assert_advice (const char *data, gsize size, const char *part)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (GError) error = NULL;

  g_assert_null (bd_load_bytes (bytes, "test", NULL, NULL, &error));
  g_assert_error (error, BD_ERROR, BD_ERROR_UNKNOWN_FORMAT);
  if (strstr (error->message, part) == NULL)
    g_error ("No “%s” in: %s", part, error->message);
}

#define ASSERT_ADVICE(literal, part) assert_advice (literal, sizeof literal - 1, part)

static void
test_binary (void)
{
  const char gperftools[40] = { [8] = 3, [24] = 100 };

  assert_advice (gperftools, sizeof gperftools, "pprof -proto");
  ASSERT_ADVICE ("\x5e\x97\xca\xfd\1\1\0\0", "Sysprof");
  ASSERT_ADVICE ("\177ELF\2\1\1\0", "perf record");
  ASSERT_ADVICE ("\x04\x22\x4d\x18\x64\x40", "lz4 -dc");
}

static void
test_text (void)
{
  ASSERT_ADVICE ("version: 1\nevents: Ir\nfn=(1) main\n16 20\n", "callgrind");
  ASSERT_ADVICE ("desc: (none)\ntime_unit: i\nsnapshot=0\nmem_heap_B=0\n", "dhat");
  ASSERT_ADVICE ("heap profile: 1: 2 [3: 4] @ heap/1048576\n", "pprof -proto");
  ASSERT_ADVICE ("\n<!DOCTYPE html>\n<body><svg/>", "HTML");
  ASSERT_ADVICE ("<?xml version=\"1.0\"?>\n<svg width=\"1200\">", "flame graph");
  ASSERT_ADVICE ("desc: (none)\ntime_unit: i\nmem_heap_B=64\nn1: 64 (heap allocation functions)\n"
                 " n0: 64 0x10915A: main (a.c:3)\n",
                 "dhat");
  ASSERT_ADVICE ("Analysis of sampling app (pid 7) every 1 millisecond\n    9 Thread_1\n"
                 "                9 start  (in dyld)\n",
                 "macOS");
  ASSERT_ADVICE ("sym0 \"app\" \"main\" \"a.c\" 2\n", "Very Sleepy");
  ASSERT_ADVICE ("# Samples: 9\n# Event count (approx.): 9\n  9.00%  app  [.] f\n", "perf.data");
  ASSERT_ADVICE ("Flat profile:\n\nEach sample counts as 0.01 seconds.\n", "gprof");
  ASSERT_ADVICE ("@[\n\t7f00a0 read+18 (/lib/libc.so.6)\n\t4010b0 main+9 (/bin/app)\n]: 12\n",
                 "bpftrace");
  ASSERT_ADVICE ("v8-version,11,3,244,8,0\n", "--cpu-prof");
}

static void
test_ordinary_text_is_no_profile (void)
{
  static const char *const texts[] = {
    "12:00:01 started worker 1\n12:00:02 a=1;b=2 status 200\n",
    "\033[1;32mINFO\033[0m port 8080\n",
    "Listening on port 8080\nConnected to peer 3\n",
    "Cache is cold; loading shard 3\nCache is warm; serving shard 3\n",
    "step 1\nstep 2\nstep 3\nstep 4\nstep 5\n",
    "pages_in 120\npages_out 0\n",
    "hits 9\nmisses 0\nreads 4\nwrites 0\nopens 2\n",
    "ListenPort 2200\nMaxSessions 4\nWorkers 8\n",
    "max_clients 100\nidle-timeout 30\n",
    "write(1, \"x;y\", 3) = 3\n",
    "void f (void) {\nfor(;i<9;i++) sum *= 2\n",
    "while (1) {\nfor(i=0;i<9;i++) // in steps of 1\n}\n",
    "p{color:blue;padding: 4\n}\n",
    "Stage 2\nLinking app 7\nFinished; warnings 4\n",
    "country;street\nPeru;Lima 12\nPeru;Cusco 3\n",
    "cpu  10 20 30\ncpu0 1 2 3\n",
    "1 10\n2 20\n3 30\n",
    "Samples: 300\n",
    "opened 91000.25\nread 91002.5\nclosed 91010.75\n",
    "a 7 1.000000: 9 cpu-clock: 10a0 f (/bin/a)\ra 7 1.000001: 9 cpu-clock: 10b0 g (/bin/a)\r",
    "id;name;street\n1;Ann;Main Street 12\n2;Bo;High Road 3\n",
    "MemTotal:                8000 kB\nMemFree:                 1000 kB\n",
    "worker 1\n3 jobs done (ok)\nworker 2\n4000 jobs done (ok)\n",
    "Release 12\nabc1234 Mend the parser (#3)\nRelease 13\nText\nMore text\n",
    "     1: 00000000000010a0    12 FUNC main\n     2: 00000000000010b0    12 FUNC f\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    assert_advice (texts[i], strlen (texts[i]), "no known profile format");
}

static void
test_quoted_sample_is_no_profile (void)
{
  g_autoptr (GString) text =
      g_string_new ("app 7 1.000000: 1000 cpu-clock:\n\t1070 main+0x1c (/bin/app)\n\n");

  for (guint i = 0; i < 20; i++)
    g_string_append (text, "The sample above shows where the time goes.\n");

  assert_advice (text->str, text->len, "no known profile format");
}

static void
test_lookalikes (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("<html>;<svg> 3\n");

  bd_test_assert_folded (profile, NULL, "<html>;<svg> 3\n");
}

static void
test_flat_profile_opens (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load ("(garbage collector) 1\nA<int, 4>::f 2\noperator new 3\nrun (a.py:1) 4\n");

  bd_test_assert_folded (profile, NULL,
                         "(garbage collector) 1\nA<int, 4>::f 2\noperator new 3\nrun 4\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/foreign-formats/binary", test_binary);
  g_test_add_func ("/foreign-formats/text", test_text);
  g_test_add_func ("/foreign-formats/ordinary-text", test_ordinary_text_is_no_profile);
  g_test_add_func ("/foreign-formats/quoted-sample", test_quoted_sample_is_no_profile);
  g_test_add_func ("/foreign-formats/flat-profile", test_flat_profile_opens);
  g_test_add_func ("/foreign-formats/lookalikes", test_lookalikes);

  return g_test_run ();
}
