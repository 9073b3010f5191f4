#include <json-glib/json-glib.h>

#include "bd-test.h"
#include "profile/bd-diagnostic-codes.h"
#include "report/wording/bd-diagnostic-text.h"

#define N_SEEDS 2000
#define UNKNOWN "This release of Backdraft has no words for "

/* Takes @diagnostic. */
static void
assert_words (BdDiagnostic *diagnostic, const char *expected)
{
  g_autofree char *words = bd_diagnostic_describe (diagnostic);

  g_assert_cmpstr (words, ==, expected);
  bd_diagnostic_free (diagnostic);
}

/* Backticks stand for double quotes. */
static BdDiagnostic *
parse (const char *text)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "`", '"');

  return bd_diagnostic_parse (json);
}

static void
test_arguments_are_worded (void)
{
  g_autoptr (BdDiagnostic) intervals =
      bd_diagnostic_new (BD_REASON_MEAN_INTERVALS_IN_FUNCTION, 335e3, 2e6, "100%s \"f\"");
  g_autoptr (BdDiagnostic) sampling = bd_diagnostic_new (BD_NOTE_SAMPLING_SCALED, 524288.0);

  assert_words (bd_diagnostic_new (BD_WARN_LINES_SKIPPED, 1ULL, (unsigned long long) G_MAXUINT64),
                "Skipped 1 line that could not be read: line 18446744073709551615.");
  assert_words (bd_diagnostic_new (BD_WARN_LINES_SKIPPED, 2ULL, 7ULL),
                "Skipped 2 lines that could not be read, the first being line 7.");
  assert_words (bd_diagnostic_new (BD_WARN_RECORDS_LOST, 12.4, 31.0),
                "About 12% of the records were lost while recording (31 in all).");
  assert_words (bd_diagnostic_new (BD_WARN_CODE_WITHOUT_SYMBOLS, 0.25),
                "25.0% of the cost is in code without symbols, which is compared only by library.");
  assert_words (bd_diagnostic_copy (intervals), "335 µs in A, 2.00 ms in B, within 100%s \"f\"");
  assert_words (bd_diagnostic_new (BD_NOTE_PPROF_ALLOCATED, sampling),
                "All allocations, whether freed since or not. These are estimates, scaled up from "
                "about one sample for each 512.0\u00a0KiB allocated.");
}

static void
test_warnings_name_their_profile (void)
{
  g_autoptr (BdDiagnostic) warning = bd_diagnostic_new (BD_WARN_GROUPS_EMPTY);
  g_autoptr (GPtrArray) list = bd_diagnostics_new ();

  bd_diagnostics_add_about (list, (const BdDiagnostic *[]){ warning, NULL }, "a.json");
  g_assert_true (bd_diagnostic_is (list->pdata[0], BD_WARN_GROUPS_EMPTY));
  assert_words (bd_diagnostic_copy (list->pdata[0]), "a.json: No group has a cost.");
}

static void
test_lists_are_limited (void)
{
  g_autoptr (GPtrArray) list = bd_diagnostics_new ();

  for (guint i = 0; i < 600; i++)
    {
      g_autoptr (BdDiagnostic) warning = bd_diagnostic_new (BD_WARN_GCS_ABORTED, i / 2);

      bd_diagnostics_add_limited (list, warning);
    }

  g_assert_cmpuint (list->len, ==, 101);
  assert_words (bd_diagnostic_copy (list->pdata[100]),
                "There are more warnings than can be listed.");
}

static void
test_other_releases_still_show (void)
{
  assert_words (parse ("3 Proben %s%n fehlen."), "3 Proben %s%n fehlen.");
  assert_words (parse ("{`code`:`future`,`size`:3}"), UNKNOWN "{\"code\":\"future\",\"size\":3}.");
  assert_words (parse ("{`code`:`future`,`list`:[]}"), "{\"code\":\"future\",\"list\":[]}");
  assert_words (parse ("{`code`:`samples-of-event`,`new`:1,`event`:`x`}"), "Samples of x.");
}

static void
test_wrong_arguments_are_not_read (void)
{
  g_autoptr (GString) deep = g_string_new (NULL);

  assert_words (parse ("{`code`:`gcs-aborted`}"), UNKNOWN "{\"code\":\"gcs-aborted\"}.");
  assert_words (parse ("{`code`:`samples-of-event`,`event`:1}"),
                UNKNOWN "{\"code\":\"samples-of-event\",\"event\":1}.");
  assert_words (parse ("{`code`:`jitdump-refused`,`reason`:`x`}"),
                UNKNOWN "{\"code\":\"jitdump-refused\",\"reason\":\"x\"}.");

  for (guint i = 0; i < 10000; i++)
    g_string_append (deep, "{\"code\":\"jitdump-refused\",\"reason\":");
  g_string_append (deep, "1");
  for (guint i = 0; i < 10000; i++)
    g_string_append_c (deep, '}');
  assert_words (bd_diagnostic_parse (deep->str), deep->str);
}

static guint
count_sentences (void)
{
  guint n_sentences = 0;

  while (bd_diagnostic_sentences[n_sentences].signature != NULL)
    n_sentences++;

  return n_sentences;
}

static char *
keep_text (const char *name, const char *text, gpointer data)
{
  return g_strdup (text);
}

/* A real code with its real names, but with values of any kind, and perhaps a damaged byte. */
static char *
make_hostile_text (GRand *rand)
{
  static const char *const values[] = {
    "1",  "-0",       "1e999", "007",         "1.",       "null",         "[1]",
    "{}", "\"%n%s\"", "\"\"",  "\"\\ud800\"", "\"\xff\"", "\"byte 1: \"", "{\"code\":\"x\"}",
  };
  gint32 row = g_rand_int_range (rand, 0, (gint32) count_sentences ());
  g_auto (GStrv) words = g_strsplit_set (bd_diagnostic_sentences[row].signature, " =", -1);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "{\"code\":\"%s\"", words[0]);
  for (GStrv word = words + 1; *word != NULL; word += 2)
    g_string_append_printf (text, ",\"%s\":%s", *word,
                            values[g_rand_int_range (rand, 0, G_N_ELEMENTS (values))]);
  g_string_append_c (text, '}');

  if (g_rand_int_range (rand, 0, 4) == 0)
    text->str[g_rand_int_range (rand, 0, (gint32) text->len)] =
        (char) g_rand_int_range (rand, 1, 256);

  return g_string_free (text, FALSE);
}

static void
test_any_text_gives_a_sound_diagnostic (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autofree char *text = make_hostile_text (rand);
      g_autoptr (BdDiagnostic) diagnostic = bd_diagnostic_parse (text);
      const char *json = bd_diagnostic_get_json (diagnostic);
      g_autoptr (BdDiagnostic) reread = bd_diagnostic_parse (json);
      g_autoptr (BdDiagnostic) mapped = bd_diagnostic_map_texts (diagnostic, keep_text, NULL);
      g_autoptr (JsonNode) tree = json_from_string (json, NULL);
      g_autofree char *words = bd_diagnostic_describe (diagnostic);

      g_assert_nonnull (tree);
      g_assert_true (g_utf8_validate (words, -1, NULL));
      g_assert_cmpstr (bd_diagnostic_get_json (reread), ==, json);
      g_assert_cmpstr (bd_diagnostic_get_json (mapped), ==, json);
    }
}

/* Returns the manual's row, which has the name of each argument in its place in the sentence. */
static char *
make_row (const char *signature, const char *sentence)
{
  g_auto (GStrv) words = g_strsplit_set (signature, " =", -1);
  GStrv argument = words + 1;
  GString *row = g_string_new (NULL);

  g_string_printf (row, "\n| `%s` | ", words[0]);
  for (; *sentence != '\0'; sentence++)
    if (*sentence != '%' || *++sentence == '%')
      g_string_append_c (row, *sentence);
    else
      {
        sentence += strspn (sentence, "0123456789.l");
        g_assert_nonnull (*argument);
        if (g_str_equal (argument[1], "%s") || g_str_equal (argument[1], "%p"))
          g_assert_cmpint (*sentence, ==, 's');

        g_string_append_printf (row, "`%s`", *argument);
        argument += 2;
      }

  for (; *argument != NULL; argument += 2)
    {
      g_assert_cmpstr (argument[1], ==, "%p");
      g_string_append_printf (row, " `%s`", *argument);
    }

  return g_string_free (g_string_append (row, " |\n"), FALSE);
}

static char *
read_source (const char *path)
{
  char *text = NULL;

  g_assert_true (
      g_file_get_contents (g_test_get_filename (G_TEST_DIST, "..", path, NULL), &text, NULL, NULL));
  return text;
}

static guint
count_parts (const char *text, const char *part)
{
  g_auto (GStrv) pieces = g_strsplit (text, part, -1);

  return g_strv_length (pieces) - 1;
}

static void
test_manual_matches_the_table (void)
{
  g_autofree char *page = read_source ("docs/warnings.md");
  g_autofree char *signatures = read_source ("src/model/profile/bd-diagnostic-codes.h");
  g_autoptr (GHashTable) codes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (const BdDiagnosticSentence *row = bd_diagnostic_sentences; row->signature != NULL; row++)
    {
      g_autofree char *singular = make_row (row->signature, row->singular);
      g_autofree char *plural = row->plural != NULL ? make_row (row->signature, row->plural) : NULL;

      g_assert_true (
          g_hash_table_add (codes, g_strndup (row->signature, strcspn (row->signature, " "))));
      g_assert_cmpint (plural != NULL, ==, strstr (row->signature, " count=") != NULL);
      if (strstr (page, plural != NULL ? plural : singular) == NULL)
        g_error ("docs/warnings.md lacks the row%s", plural != NULL ? plural : singular);
    }

  g_assert_cmpuint (count_parts (page, "\n| `"), ==, count_sentences ());
  g_assert_cmpuint (count_parts (signatures, "\n#define "), ==, count_sentences ());
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/diagnostics/arguments", test_arguments_are_worded);
  g_test_add_func ("/diagnostics/profile", test_warnings_name_their_profile);
  g_test_add_func ("/diagnostics/limit", test_lists_are_limited);
  g_test_add_func ("/diagnostics/other-releases", test_other_releases_still_show);
  g_test_add_func ("/diagnostics/wrong-arguments", test_wrong_arguments_are_not_read);
  g_test_add_func ("/diagnostics/any-text", test_any_text_gives_a_sound_diagnostic);
  g_test_add_func ("/diagnostics/manual", test_manual_matches_the_table);
  return g_test_run ();
}
