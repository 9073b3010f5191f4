#include "analysis/events/bd-requests.h"
#include "bd-test.h"
#include "edit/bd-edits.h"
#include "edit/bd-join.h"
#include "edit/bd-labelling.h"
#include "io/bd-toml.h"
#include "profile/bd-runs.h"

#define N_SEEDS 60

static BdProfile *
label (const BdProfile *profile, const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BdLabelRules) rules =
      bd_label_rules_parse ("rules", bd_slice_from_string (text), &error);

  g_assert_no_error (error);
  return bd_labelling_apply (profile, rules, NULL);
}

static BdProfile *
edit (const BdProfile *profile, BdEdits edits)
{
  g_autoptr (GError) error = NULL;
  BdProfile *edited = bd_edits_apply (&edits, profile, NULL, &error);

  g_assert_no_error (error);
  return edited;
}

static void
test_toml_strings (void)
{
  static const char text[] = "\xef\xbb\xbf# note\r\n[[ t ]] # note\n'k' = [ # note\n"
                             "  \"a\\t\\u00e9#\", 'b\\n',\n"
                             "  \"\"\"\nc\\\n   d\"\"\"\", '''e\r\n'f''',\n]";
  const char *expected[] = { "a\té#", "b\\n", "cd\"", "e\n'f" };
  g_autoptr (GPtrArray) tables = bd_toml_parse (bd_slice_from_string (text), NULL);
  const GArray *strings = bd_toml_table_find (tables->pdata[1], "k")->strings;

  g_assert_cmpuint (strings->len, ==, G_N_ELEMENTS (expected));
  for (guint i = 0; i < strings->len; i++)
    g_assert_cmpstr (g_array_index (strings, BdTomlString, i).text, ==, expected[i]);

  for (gsize len = 0; len < strlen (text); len++)
    {
      g_autofree char *cut = g_memdup2 (text, MAX (len, 1));
      g_autoptr (GError) error = NULL;
      g_autoptr (GPtrArray) part = bd_toml_parse ((BdSlice){ cut, len }, &error);

      g_assert_true ((part == NULL) == (error != NULL));
    }
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "", "1:1: there are no" },
    { "[labels]", "1:1: plain tables" },
    { "a.b = 'c'", "1:2: dotted keys" },
    { "é = 'c'", "1:1: expected a key" },
    { "a = 'é' b", "1:9: expected the end" },
    { "a = [{}]", "1:6: inline tables" },
    { "a = 1", "1:5: expected a string" },
    { "a = 'b\n'", "1:5: this string is never closed" },
    { "a = \"\\q\"", "1:7: unknown escape" },
    { "a = \"\\ud800\"", "1:12: the escape" },
    { "a = ['b' 'c']", "1:10: expected “,”" },
    { "a = 'b'\na = 'c'", "2:1: “a” is set twice" },
    { "\n\xff", "2:1: this is not UTF-8" },
    { "[[label]]", "1:3: expected [[labels]]" },
    { "[[labels]]\nname = 'a'", "1:3: this rule has no “funcPrefixes”" },
    { "[[labels]]\nname = 'a'\nfuncPrefixes = 'b'", "3:1: “funcPrefixes” must be an array" },
    { "[[auto_labels]]\nnameTemplate = '{a}'\nfuncPrefixTemplates = ['{b}']",
      "3:24: this template lacks {a}" },
    { "[[auto_labels]]\nnameTemplate = 'a'\nfuncPrefixTemplates = ['{b:c}']",
      "3:24: the modifier of {b:c}" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autofree char *start = g_strconcat ("rules:", cases[i][1], NULL);

      g_assert_null (bd_label_rules_parse ("rules", bd_slice_from_string (cases[i][0]), &error));
      if (!g_str_has_prefix (error->message, start))
        g_assert_cmpstr (error->message, ==, start);
    }
}

static void
test_labels (void)
{
  static const char rules[] =
      "[[labels]]\nname = 'A'\nfuncPrefixes = ['a', 'ns::call(int)']\n"
      "[[labels]]\nname = 'B'\nfuncPrefixes = ['b', 'a2', 'v8_']\n"
      "[[auto_labels]]\nnameTemplate = '{Class}.{name}'\n"
      "funcPrefixTemplates = ['v8_{Class:blink_snake}::{name:pascal}Op', '{Class}_Binding::{name}(']\n";
  g_autoptr (BdProfile) plain =
      bd_test_load ("a1;x;a2;b;a1 1\nmain;ns::call 2\nmain;ns::caller 3\n"
                    "v8_html_div_element::SetSrcOp 4\nNode_Binding::remove 5\n");
  g_autoptr (BdProfile) once = label (plain, rules);
  g_autoptr (BdProfile) twice = label (once, rules);
  const char *expected = "A;a1;x;a2;B;b;A;a1 1\n"
                         "HTMLDivElement.setSrc;v8_html_div_element::SetSrcOp 4\n"
                         "Node.remove;Node_Binding::remove 5\n"
                         "Root (unaccounted / catch-all);main;A;ns::call 2\n"
                         "Root (unaccounted / catch-all);main;ns::caller 3\n";

  bd_test_assert_folded (once, NULL, expected);
  bd_test_assert_folded (twice, NULL, expected);
  g_assert_null (once->warnings[0]);
}

/* The two must show the same in every metric. A query that is NULL shows all. */
static void
assert_same_stacks (const BdProfile *profile,
                    const BdQuery *query,
                    const BdProfile *edited,
                    const BdQuery *edited_query)
{
  for (BdMetricIndex metric = 0; metric < profile->n_metrics; metric++)
    {
      g_autoptr (BdQuery) before = query != NULL ? bd_query_copy (query) : bd_query_new (profile);
      g_autoptr (BdQuery) after =
          edited_query != NULL ? bd_query_copy (edited_query) : bd_query_new (edited);

      before->metric = metric;
      after->metric = bd_profile_find_metric (
          edited, bd_profile_get_string (profile, profile->metrics[metric].id));

      g_autofree char *expected = bd_test_fold (profile, before);
      g_autofree char *found =
          after->metric != BD_NONE ? bd_test_fold (edited, after) : g_strdup ("");

      g_assert_cmpstr (found, ==, expected);
    }
}

static void
assert_spans_nest (const BdProfile *profile)
{
  for (const BdTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    for (const BdSpan *span = track->spans; span < track->spans + track->n_spans; span++)
      {
        const BdSpan *parent = span->parent != BD_NONE ? &track->spans[span->parent] : NULL;

        g_assert_true (span == track->spans || span[-1].start_ns <= span->start_ns);
        g_assert_true (profile->range.start_ns <= span->start_ns &&
                       span->end_ns <= profile->range.end_ns);
        g_assert_cmpuint (span->depth, ==, parent != NULL ? parent->depth + 1 : 0);
        g_assert_true (parent == NULL || (parent < span && span->end_ns <= parent->end_ns));
      }
}

static void
merge_function (BdQuery *query, BdFunctionIndex function)
{
  g_autoptr (BdTransform) merge =
      bd_transform_new (BD_TRANSFORM_MERGE_FUNCTION, BD_FRAMES_ALL, &function, 1);

  bd_query_add_transform (query, merge);
}

static void
test_labels_keep_costs (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
      g_autoptr (BdProfile) labelled =
          label (profile, "[[labels]]\nname = 'L'\nfuncPrefixes = ['f1', 'f4']");
      g_autoptr (BdQuery) query = bd_query_new (labelled);

      /* Merging the labels away must give back the stacks as they were. */
      for (BdFunctionIndex function = profile->n_functions; function < labelled->n_functions;
           function++)
        merge_function (query, function);
      assert_same_stacks (profile, NULL, labelled, query);
    }
}

static void
test_selection_keeps_costs (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
      g_autoptr (BdQuery) query = bd_query_new (profile);
      gint64 tenth_ns = (profile->range.end_ns - profile->range.start_ns) / 10;
      BdFunctionIndex function =
          (BdFunctionIndex) g_rand_int_range (rand, 0, (gint32) profile->n_functions);

      query->range = (BdRange){ profile->range.start_ns + g_rand_int_range (rand, 0, 5) * tenth_ns,
                                profile->range.end_ns - g_rand_int_range (rand, 0, 5) * tenth_ns };
      query->hide_idle = g_rand_boolean (rand);
      query->frames = seed % 5 == 0 ? BD_FRAMES_JS : BD_FRAMES_ALL;
      if (seed % 2 == 0)
        bd_query_set_tracks (query, &(BdTrackIndex){ seed % profile->n_tracks }, 1);
      if (seed % 3 == 0)
        merge_function (query, function);

      g_autoptr (BdProfile) edited = edit (profile, (BdEdits){ query, .strip = BD_STRIP_PATHS });

      assert_same_stacks (profile, query, edited, NULL);
      assert_spans_nest (edited);
    }
}

static void
test_merged_runs_keep_costs (void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
      g_autoptr (BdProfile) joined =
          bd_join ((const BdProfile *[]){ profile, profile, profile }, 3, NULL, NULL);
      g_autoptr (BdProfile) merged = edit (joined, (BdEdits){ .merge_runs = TRUE });
      g_autoptr (BdQuery) query = bd_query_new (merged);
      const BdRuns *runs = bd_runs_get (merged, NULL);

      g_assert_cmpuint (joined->n_tracks, ==, 3 * profile->n_tracks);
      g_assert_cmpuint (merged->n_tracks, <=, profile->n_tracks);
      assert_same_stacks (joined, NULL, merged, NULL);
      assert_spans_nest (merged);

      g_assert_cmpuint (bd_runs_get_size (runs), ==, 3);
      query->range = bd_runs_get_range (runs, seed % 3);
      assert_same_stacks (profile, NULL, merged, query);
    }
}

static guint64
count_points (const BdProfile *profile)
{
  guint64 n_points = 0;

  for (guint32 i = 0; i < profile->n_counters; i++)
    n_points += profile->counters[i].n_points;

  return n_points;
}

static void
test_merging_keeps_counters_and_requests (void)
{
  g_autoptr (BdProfile) profile = bd_test_load_fixture ("firefox-seats.json.gz");
  g_autoptr (BdProfile) joined = bd_join ((const BdProfile *[]){ profile, profile }, 2, NULL, NULL);
  g_autoptr (BdProfile) merged = edit (joined, (BdEdits){ .merge_runs = TRUE });
  const BdRequestLog *before = bd_request_log_get (profile, NULL);
  const BdRequestLog *after = bd_request_log_get (merged, NULL);

  g_assert_cmpuint (count_points (profile), >, 0);
  g_assert_cmpuint (count_points (merged), ==, 2 * count_points (profile));
  g_assert_cmpuint (merged->n_counters, <=, profile->n_counters);

  g_assert_cmpuint (before->rows.len, >, 0);
  g_assert_cmpuint (after->rows.len, ==, 2 * before->rows.len);
  for (guint32 i = 0; i < before->rows.len; i++)
    {
      const BdRequest *second = &after->rows.items[before->rows.len + i];

      g_assert_cmpstr (second->url, ==, before->rows.items[i].url);
      for (BdPhase phase = 0; phase < BD_N_PHASES; phase++)
        g_assert_cmpint (bd_request_get_phase_ns (second, phase), ==,
                         bd_request_get_phase_ns (&before->rows.items[i], phase));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/toml/strings", test_toml_strings);
  g_test_add_func ("/labels/refusals", test_refusals);
  g_test_add_func ("/labels/placement", test_labels);
  g_test_add_func ("/labels/keep-costs", test_labels_keep_costs);
  g_test_add_func ("/select/keeps-costs", test_selection_keeps_costs);
  g_test_add_func ("/merge/keeps-costs", test_merged_runs_keep_costs);
  g_test_add_func ("/merge/keeps-counters-and-requests", test_merging_keeps_counters_and_requests);
  return g_test_run ();
}
