#include "analysis/query/bd-text-clue.h"
#include "io/bd-input.h"

#define N_TRIALS 20000

static char *
make_text (GRand *rand, const char *const *parts, int max_parts)
{
  GString *text = g_string_new (NULL);
  int n_choices = 0;

  while (parts[n_choices] != NULL)
    n_choices++;
  for (int n_left = g_rand_int_range (rand, 1, max_parts + 1); n_left > 0; n_left--)
    g_string_append (text, parts[g_rand_int_range (rand, 0, n_choices)]);

  return g_string_free (text, FALSE);
}

static gboolean
holds (const char *text, const char *clue)
{
  g_autofree char *lower = g_ascii_strdown (text, -1);

  return strstr (lower, clue) != NULL;
}

static void
assert_clue (const char *expression, gboolean ignores_case, const char *expected)
{
  g_autofree char *clue = bd_text_clue_for_expression (expression, ignores_case);

  g_assert_cmpstr (clue, ==, expected);
}

static void
test_examples (void)
{
  assert_clue ("^Run.*k$", FALSE, "run");
  assert_clue ("a.*colou?r", FALSE, "colo");
  assert_clue ("frame\\d+", FALSE, "frame");
  assert_clue ("RunTask", TRUE, "runta");
  assert_clue ("click|key", FALSE, NULL);
  assert_clue ("(?i)click", FALSE, NULL);
}

static void
test_every_match_holds_it (void)
{
  static const char *const syntax[] = { "a",    "B",   "k",   "a", " ",     ".",    "*",   "?",
                                        "+",    "^",   "$",   "|", "(a)",   "[aB]", "{0}", "\\w",
                                        "(?#)", "\\E", "\\Q", "é", "(?x) ", "(?i)", NULL };
  static const char *const letters[] = { "a", "A", "b", "B", "k", "\u212a", " ", "é", NULL };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int trial = 0; trial < N_TRIALS; trial++)
    {
      g_autofree char *expression = make_text (rand, syntax, 5);
      gboolean ignores_case = g_rand_boolean (rand);
      g_autofree char *clue = bd_text_clue_for_expression (expression, ignores_case);
      g_autoptr (GRegex) regex =
          g_regex_new (expression, ignores_case ? G_REGEX_CASELESS : 0, 0, NULL);

      for (int i = 0; i < 8 && regex != NULL && clue != NULL; i++)
        {
          g_autofree char *text = make_text (rand, letters, 4);

          if (g_regex_match (regex, text, 0, NULL) && !holds (text, clue))
            g_error ("/%s/ matches \"%s\", which lacks \"%s\"", expression, text, clue);
        }
    }
}

static void
test_search (void)
{
  static const char *const letters[] = { "a", "A", "b", "@", "`", "é", NULL };
  static const char *const clue_letters[] = { "a", "b", "@", NULL };
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (int trial = 0; trial < N_TRIALS; trial++)
    {
      g_autofree char *text = make_text (rand, letters, 50);
      g_autofree char *clue = make_text (rand, clue_letters, 4);
      g_autofree char *padded = g_strdup_printf ("%s%-*s", text, BD_INPUT_PADDING, clue);

      g_assert_cmpint (bd_text_clue_may_be_in_json (clue, (BdSlice){ padded, strlen (text) }), ==,
                       holds (text, clue));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/text-clue/examples", test_examples);
  g_test_add_func ("/text-clue/every-match-holds-it", test_every_match_holds_it);
  g_test_add_func ("/text-clue/search", test_search);
  return g_test_run ();
}
