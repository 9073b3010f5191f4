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
  const char etl[128] = { [2] = 1, [72] = 2, [74] = 2, [75] = '\xc0' };
  const char gperftools[40] = { [8] = 3, [24] = 100 };

  assert_advice (etl, sizeof etl, "samply import");
  assert_advice (gperftools, sizeof gperftools, "pprof -proto");
  ASSERT_ADVICE ("\n\x04\x40\x05\x50\x01\n\x04\x40\x06\x50\x01", "traceconv");
  ASSERT_ADVICE ("\x5e\x97\xca\xfd\1\1\0\0", "Sysprof");
  ASSERT_ADVICE ("FLR\0\0\2\0\1", "jfrconv");
  ASSERT_ADVICE ("Nettrace\x14\0\0\0!FastSerialization.1", "dotnet-trace");
  ASSERT_ADVICE ("\177ELF\2\1\1\0", "perf record");
  ASSERT_ADVICE ("\x04\x22\x4d\x18\x64\x40", "lz4 -dc");
}

static void
test_text (void)
{
  ASSERT_ADVICE ("{\"snapshot\":{\"meta\":{\"node_fields\":[]}},\"nodes\":[1,", ".heapprofile");
  ASSERT_ADVICE ("version: 1\nevents: Ir\nfn=(1) main\n16 20\n", "callgrind");
  ASSERT_ADVICE ("desc: (none)\ntime_unit: i\nsnapshot=0\nmem_heap_B=0\n", "dhat");
  ASSERT_ADVICE ("heap profile: 1: 2 [3: 4] @ heap/1048576\n", "pprof -proto");
  ASSERT_ADVICE ("\n<!DOCTYPE html>\n<body><svg/>", "HTML");
  ASSERT_ADVICE ("<?xml version=\"1.0\"?>\n<svg width=\"1200\">", "flame graph");
}

static void
test_lookalikes (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("<html>;<svg> 3\n");

  bd_test_assert_folded (profile, NULL, "<html>;<svg> 3\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/foreign-formats/binary", test_binary);
  g_test_add_func ("/foreign-formats/text", test_text);
  g_test_add_func ("/foreign-formats/lookalikes", test_lookalikes);

  return g_test_run ();
}
