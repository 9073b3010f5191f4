#include "bd-test.h"

#include "report/wording/bd-diagnostic-text.h"

GBytes *
bd_test_bytes (const char *text)
{
  return g_bytes_new_take (g_strdelimit (g_strdup (text), "`", '"'), strlen (text));
}

static BdProfile *
load (GBytes *bytes, gsize window_bytes, GError **error)
{
  return bd_load_bytes (bytes, "test", &(BdLoadOptions){ .window_bytes = window_bytes }, NULL,
                        error);
}

static BdProfile *
must_load (GBytes *bytes, gsize window_bytes)
{
  g_autoptr (GError) error = NULL;
  BdProfile *profile = load (bytes, window_bytes, &error);

  g_assert_no_error (error);
  return profile;
}

BdProfile *
bd_test_load (const char *text)
{
  g_autoptr (GBytes) bytes = bd_test_bytes (text);

  return must_load (bytes, 0);
}

GBytes *
bd_test_read_fixture (const char *name)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "fixtures", name, NULL);
  g_autoptr (GError) error = NULL;
  char *contents;
  gsize size;

  g_file_get_contents (path, &contents, &size, &error);
  g_assert_no_error (error);
  return g_bytes_new_take (contents, size);
}

BdProfile *
bd_test_load_fixture (const char *name)
{
  g_autoptr (GBytes) bytes = bd_test_read_fixture (name);

  return must_load (bytes, 0);
}

void
bd_test_assert_refused (const char *text, const char *part)
{
  g_autoptr (GBytes) bytes = bd_test_bytes (text);
  g_autoptr (GError) error = NULL;
  g_autoptr (BdProfile) profile = load (bytes, 0, &error);

  if (profile != NULL)
    g_error ("This loads, but should fail with '%s': %s", part, text);
  if (strstr (error->message, part) == NULL)
    g_error ("'%s' is not in the error '%s'", part, error->message);
}

void
bd_test_assert_warning (const BdProfile *profile, const char *part)
{
  g_auto (GStrv) sentences = bd_diagnostics_describe (profile->warnings);
  g_autofree char *all = g_strjoinv ("\n", sentences);

  if (strstr (all, part) == NULL)
    g_error ("'%s' is not in the warnings '%s'", part, all);
}

static void
analyse (const BdProfile *profile)
{
  g_free (bd_test_dump_profile (profile));

  for (BdMetricIndex metric = 0; metric < profile->n_metrics; metric++)
    {
      g_autoptr (BdQuery) query = bd_query_new (profile);

      query->metric = metric;

      g_autoptr (BdBreakdown) breakdown = bd_breakdown_new (profile, query, NULL, NULL);
      g_autoptr (BdFunctionTable) table = bd_function_table_new (breakdown, BD_SORT_BY_SELF, NULL);
      g_autoptr (BdCallTree) tree = bd_call_tree_new (breakdown, NULL, TRUE, NULL);

      g_assert_nonnull (table);
      bd_call_tree_find_hot_node (tree, BD_NODE_ROOT);
    }
}

static void
assert_same_for_any_window (GBytes *bytes)
{
  static const gsize sizes[] = { 1, 2, 3, 7, 31, 64, 65, 1000 };
  g_autoptr (BdProfile) whole = must_load (bytes, 0);
  g_autofree char *expected = bd_test_dump_profile (whole);

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      g_autoptr (BdProfile) profile = must_load (bytes, sizes[i]);
      g_autofree char *actual = bd_test_dump_profile (profile);

      g_assert_cmpstr (actual, ==, expected);
    }
}

/* Returns whether the user is told that something is wrong. */
static gboolean
load_faulty (GBytes *bytes)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BdProfile) profile = load (bytes, 0, &error);

  g_assert_true ((profile == NULL) == (error != NULL));
  if (profile != NULL)
    analyse (profile);

  return profile == NULL || profile->warnings[0] != NULL;
}

static GBytes *
damage (GBytes *bytes, GRand *rand)
{
  static const char telling[] = "0123456789-.e,:[]{}\"\\ \n\xff";
  gsize size = g_bytes_get_size (bytes);
  char *copy = g_memdup2 (g_bytes_get_data (bytes, NULL), size);

  for (int n = g_rand_int_range (rand, 1, 4); n > 0; n--)
    copy[g_rand_int_range (rand, 0, (gint32) size)] =
        (char) (g_rand_boolean (rand) ? telling[g_rand_int_range (rand, 0, sizeof telling)]
                                      : g_rand_int_range (rand, 0, 256));

  return g_bytes_new_take (copy, size);
}

void
bd_test_assert_robust (GBytes *bytes, gboolean cuts_are_noticed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  gsize n_rounds = CLAMP (2000000 / size, 20, 400);

  assert_same_for_any_window (bytes);

  while (size > 1 && g_ascii_isspace (data[size - 1]))
    size--;

  for (gsize length = 0; length < size; length += size / n_rounds + 1)
    {
      g_autoptr (GBytes) cut = g_bytes_new_from_bytes (bytes, 0, length);

      if (!load_faulty (cut) && cuts_are_noticed)
        g_error ("A cut after %zu bytes goes unnoticed", length);
    }

  for (gsize i = 0; i < n_rounds; i++)
    {
      g_autoptr (GBytes) damaged = damage (bytes, rand);

      load_faulty (damaged);
    }
}

BdQuery *
bd_test_query (const BdProfile *profile, const char *metric)
{
  BdQuery *query = bd_query_new (profile);

  if (metric != NULL)
    query->metric = bd_profile_find_metric (profile, metric);
  if (query->metric == BD_NONE)
    g_error ("There is no metric '%s'", metric);

  return query;
}

void
bd_test_assert_folded (const BdProfile *profile, const char *metric, const char *expected)
{
  g_autoptr (BdQuery) query = bd_test_query (profile, metric);
  g_autofree char *actual = bd_test_fold (profile, query);

  g_assert_cmpstr (actual, ==, expected);
}

BdFunctionIndex
bd_test_find_function (const BdProfile *profile, const char *name)
{
  for (BdFunctionIndex function = 0; function < profile->n_functions; function++)
    if (g_str_equal (bd_profile_get_function_name (profile, function), name))
      return function;

  g_error ("There is no function '%s'", name);
}

const BdTrack *
bd_test_find_track (const BdProfile *profile, const char *tid)
{
  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (g_str_equal (bd_profile_get_string (profile, profile->tracks[track].tid), tid))
      return &profile->tracks[track];

  g_error ("There is no thread '%s'", tid);
}
