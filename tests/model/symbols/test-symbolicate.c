#include <glib/gstdio.h>

#include "bd-test-folder.h"
#include "bd-test.h"
#include "formats/common/bd-native-frame.h"
#include "symbols/bd-library-list.h"
#include "symbols/bd-lookup.h"
#include "symbols/bd-symbolicate.h"
#include "symbols/jit/bd-runtime-code.h"
#include "symbols/names/bd-demangle.h"

#define KERNEL_TEXT G_GUINT64_CONSTANT (0xffffffff81000000)
#define MODULE_LINE "MODULE Linux x86_64 030201000504070608090A0B0C0D0E0F0 app\n"
#define MODULE_BUILD_ID "000102030405060708090a0b0c0d0e0f10111213"

static const char program[] = "volatile int sink;\n"
                              "static inline __attribute__ ((always_inline)) int inner (int x) {\n"
                              "  sink = x;\n"
                              "  return sink * 3;\n"
                              "}\n"
                              "static inline __attribute__ ((always_inline)) int outer (int x) {\n"
                              "  while (x-- > 0)\n"
                              "    sink += inner (x);\n"
                              "  return inner (sink);\n"
                              "}\n"
                              "int main (int argc, char **argv) {\n"
                              "  sink = 1;\n"
                              "  return outer (argc);\n"
                              "}\n";

static void
write_file (const char *name, const char *text)
{
  g_autofree char *path = g_build_filename (bd_test_get_folder (), name, NULL);

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static char *
run (const char *command)
{
  g_auto (GStrv) words = g_strsplit (command, " ", -1);
  char *output;
  int status;

  g_assert_true (g_spawn_sync (bd_test_get_folder (), words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                               &output, NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);
  return output;
}

/* Makes a profile with one sample at each address, in this order. */
static BdProfile *
sample (BdBuilder *builder,
        BdLibraryIndex library,
        BdAddressKind kind,
        const guint64 *addresses,
        guint n_addresses)
{
  BdRows *rows = bd_track_builder_add_samples (bd_builder_add_track (builder));

  bd_rows_measure_uniformly (rows,
                             bd_builder_add_metric (builder, BD_METRIC_SAMPLES, BD_UNIT_COUNT), 1);
  for (guint i = 0; i < n_addresses; i++)
    {
      BdFrame frame = bd_native_frame_describe_address (
          builder, library, bd_slice_from_string ("code"), addresses[i], kind);

      bd_column_append (
          bd_builder_get_allocator (builder), &rows->stacks,
          bd_builder_add_stack (builder, BD_NONE, bd_builder_add_frame (builder, &frame)));
    }

  return bd_builder_finish (builder, NULL);
}

static BdProfile *
symbolicate (const BdProfile *profile)
{
  g_autoptr (BdSymbolSearch) search = bd_symbol_search_new (
      (const char *[]){ bd_test_get_folder (), NULL }, BD_SYMBOL_SEARCH_LOCAL);

  return bd_symbolicate (profile, search, NULL, NULL);
}

/* Each sample's frames, the innermost first, as "name:line ". */
static char *
describe_samples (const BdProfile *profile)
{
  const BdSeries *series = &profile->tracks[0].series[0];
  GString *text = g_string_new (NULL);

  for (guint32 row = 0; row < series->n_rows; row++)
    for (BdStackIndex stack = series->stacks[row]; stack != BD_NONE;
         stack = profile->stack_parents[stack])
      {
        const BdFrame *frame = &profile->frames[profile->stack_frames[stack]];

        g_string_append_printf (
            text, "%s:%u ", bd_profile_get_function_name (profile, frame->function), frame->line);
      }

  return g_string_free (text, FALSE);
}

static void
assert_samples (const BdProfile *recorded, const char *expected)
{
  g_autoptr (BdProfile) named = symbolicate (recorded);
  g_autofree char *text = describe_samples (named);

  g_assert_cmpstr (text, ==, expected);
}

static BdLibraryIndex
add_app (BdBuilder *builder, const char *build_id)
{
  return bd_native_frame_add_library (builder, bd_slice_from_string ("/absent/app"),
                                      bd_slice_from_string (build_id));
}

/* Without position independence, file offsets are far from addresses. */
static void
test_lines_match_addr2line (void)
{
  write_file ("app.c", program);
  g_free (run ("gcc -O2 -g -no-pie app.c -o app"));

  g_autofree char *listing = run ("objdump -dF --disassemble=main app");
  g_autoptr (GRegex) head = g_regex_new ("(\\w+) <main> \\(File Offset: 0x(\\w+)", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autoptr (GString) command = g_string_new ("addr2line -fis -e app");
  guint64 offsets[64];

  g_assert_true (g_regex_match (head, listing, 0, &match));

  g_autofree char *address = g_match_info_fetch (match, 1);
  g_autofree char *offset = g_match_info_fetch (match, 2);

  for (guint i = 0; i < G_N_ELEMENTS (offsets); i++)
    {
      offsets[i] = g_ascii_strtoull (offset, NULL, 16) + i;
      g_string_append_printf (command, " %" G_GINT64_MODIFIER "x",
                              g_ascii_strtoull (address, NULL, 16) + i);
    }

  g_autofree char *answer = run (command->str);
  g_autoptr (GRegex) place = g_regex_new ("\napp\\.c(:\\d+).*\n", 0, 0, NULL);
  g_autofree char *expected = g_regex_replace (place, answer, -1, 0, "\\1 ", 0, NULL);
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (BdProfile) recorded = sample (builder, add_app (builder, ""), BD_ADDRESS_FILE_OFFSET,
                                           offsets, G_N_ELEMENTS (offsets));
  g_autoptr (BdProfile) named = symbolicate (recorded);

  g_assert_nonnull (strstr (expected, "inner:3 outer:8 main:13 "));
  assert_samples (recorded, expected);
  bd_test_assert_warning (named, "no build id");
}

static void
test_breakpad_ranges (void)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (BdProfile) recorded =
      sample (builder, add_app (builder, MODULE_BUILD_ID), BD_ADDRESS_RELATIVE,
              (guint64[]){ 0x0f, 0x18, 0x20, 0x25, 0x30, 0x50 }, 6);

  write_file ("app.sym", MODULE_LINE "FILE 0 a.c\nINLINE_ORIGIN 0 leaf()\nPUBLIC 10 0 _Z4openv\n"
                                     "FUNC m 20 10 0 void work(int)\nINLINE 0 7 0 24 4\n"
                                     "20 4 6 0\n24 c 2 0\nPUBLIC m 40 0 last\nSTACK CFI 1 x\n");
  assert_samples (recorded, "[code]:0 open:0 work:6 leaf:2 work:7 [code]:0 last:0 ");
}

static void
test_second_pass (void)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (BdProfile) recorded = sample (builder, add_app (builder, MODULE_BUILD_ID),
                                           BD_ADDRESS_RELATIVE, (guint64[]){ 0x20 }, 1);

  write_file ("app.sym", "MODULE Linux x86_64 FF0 app\n");

  g_autoptr (BdProfile) refused = symbolicate (recorded);

  bd_test_assert_warning (refused, "another build");
  write_file ("app.sym",
              MODULE_LINE "INLINE_ORIGIN 0 leaf\nFUNC 20 8 0 work\nINLINE 0 7 0 0 20 4\n");

  g_autoptr (BdProfile) named = symbolicate (refused);
  g_autofree BdFunctionIndex *map = bd_symbolicate_map_functions (refused, named, NULL);

  g_assert_null (named->warnings[0]);
  g_assert_cmpuint (map[bd_test_find_function (refused, "[code]")], ==,
                    bd_test_find_function (named, "work"));
  assert_samples (named, "leaf:0 work:7 ");

  write_file ("app.sym", MODULE_LINE "PUBLIC 20 0 plain\n");
  assert_samples (named, "plain:0 ");
}

static void
test_kallsyms_of_another_boot (void)
{
  const guint64 text = KERNEL_TEXT + 0x200000;
  g_autoptr (BdBuilder) builder = bd_builder_new ();

  bd_builder_set_kernel_anchor (builder, "_text", text);

  g_autoptr (BdProfile) recorded =
      sample (builder, bd_runtime_code_add_kernel (builder, ""), BD_ADDRESS_ABSOLUTE,
              (guint64[]){ text + 0x110, text + 0x200, text + 0x310, text + 0x1010 }, 4);

  write_file ("kallsyms", "ffffffff81000000 T _text\nffffffff81000100 t __alias\n"
                          "ffffffff81000100 T schedule\nffffffff81000200 t idle\n"
                          "ffffffff81000300 T _etext\nffffffff81001000 t probe\t[module]\n");
  assert_samples (recorded, "schedule:0 idle:0 [code]:0 [code]:0 ");

  write_file ("kallsyms", "0000000000000000 T _text\n0000000000000000 T schedule\n");
  assert_samples (recorded, "[code]:0 [code]:0 [code]:0 [code]:0 ");
}

static void
test_jit_tiers_are_one_function (void)
{
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_autoptr (BdProfile) recorded =
      sample (builder, bd_runtime_code_add_jit (builder, 7, 0), BD_ADDRESS_ABSOLUTE,
              (guint64[]){ 0x100, 0x21f, 0x220 }, 3);

  write_file ("perf-7.map", "200 20 JS:~gone /a.js:9:9\n100 10 JS:~parse /a.js:1:2\n"
                            "0x200 0x20 JS:*parse /a.js:1:2\n220 10 JS:*cut");

  g_autoptr (BdProfile) named = symbolicate (recorded);
  g_autoptr (BdLibraryList) list = bd_library_list_new (named, 0, NULL);

  bd_test_assert_folded (named, NULL, "[code] 1\nparse 2\n");
  g_assert_cmpuint (list->rows.len, ==, 1);
  g_assert_cmpint (list->rows.items[0].outcome.status, ==, BD_SYMBOLS_JIT_MAP);
  g_assert_cmpfloat (list->rows.items[0].self, ==, 3);
  g_assert_cmpfloat (list->rows.items[0].unnamed, ==, 1);
}

static void
test_demangle (void)
{
  static const char *const cases[][2] = {
    { "_ZN3geo4GridIiE3sumEi", "geo::Grid<int>::sum" },
    { "__ZN3geo3sumEi.cold", "geo::sum" },
    { "_Znwm@@GLIBCXX_3.4", "operator new" },
    { "_ZN4book6settle17h0123456789abcdefE.llvm.42", "book::settle" },
    { "_RNvNtCs1234_6ledger4book6settle", "ledger::book::settle" },
    { "_Reset", NULL },
    { "main", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = bd_demangle (bd_slice_from_string (cases[i][0]));

      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

static void
test_inline_chain_gives_frames (void)
{
  const guint64 address = 0x10;
  g_auto (BdAllocator) allocator = { 0 };
  g_auto (BdLookup) lookup = { 0 };

  g_assert_true (bd_lookup_init (&lookup, &address, 1, &allocator));
  bd_lookup_add_name (&lookup, 0, bd_slice_from_string ("a.B::f->a.C::g"));

  g_assert_cmpuint (lookup.runs[0].n_frames, ==, 2);
  g_assert_true (
      bd_slice_is (bd_interner_get (&lookup.strings, lookup.frames.items[1].name), "a.C::g"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/symbolicate/lines-match-addr2line", test_lines_match_addr2line);
  g_test_add_func ("/symbolicate/breakpad-ranges", test_breakpad_ranges);
  g_test_add_func ("/symbolicate/second-pass", test_second_pass);
  g_test_add_func ("/symbolicate/kallsyms-of-another-boot", test_kallsyms_of_another_boot);
  g_test_add_func ("/symbolicate/jit-tiers-are-one-function", test_jit_tiers_are_one_function);
  g_test_add_func ("/symbolicate/demangle", test_demangle);
  g_test_add_func ("/symbolicate/inline-chain", test_inline_chain_gives_frames);

  return g_test_run ();
}
