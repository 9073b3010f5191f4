#include "analysis/events/bd-marker-fields.h"
#include "analysis/events/bd-marker-summary.h"
#include "base/bd-error.h"
#include "base/bd-key-sort.h"
#include "bd-test.h"

#define MS G_GINT64_CONSTANT (1000000)

static const char firefox[] =
    "{`meta`:{`version`:34,`interval`:1,`startTime`:0,`categories`:[{`name`:`Other`},{`name`:`DOM`}],"
    "`markerSchema`:[{`name`:`Io`,`tableLabel`:`{marker.name} - {marker.data.path} ({marker.data.size})`,`data`:["
    "{`key`:`path`,`label`:`File`,`format`:`unique-string`},{`label`:`Note`,`value`:`fixed`},"
    "{`key`:`size`,`label`:`Size`,`format`:`bytes`},{`key`:`wait`,`label`:`Wait`,`format`:`duration`},"
    "{`key`:`hit`,`format`:`percentage`}]}]},`libs`:[],`processes`:[],"
    "`threads`:[{`name`:`GeckoMain`,`pid`:1,`tid`:1,`stringTable`:[`Read`,`Tick`,`/etc/fonts`],"
    "`markers`:{`schema`:{`name`:0,`startTime`:1,`endTime`:2,`phase`:3,`category`:4,`data`:5},`data`:["
    "[0,10,14,1,0,{`extra`:true,`hit`:0.25,`wait`:1.5,`size`:31100000,`path`:2,`type`:`Io`}],"
    "[0,11,12,1,0,{`type`:`Io`,`path`:77}],[1,20,0,0,1],[1,30,0,2,1],[1,40,0,0,1]]}}]}";

static const char trace[] =
    "[{`ph`:`X`,`name`:`outer`,`cat`:`app`,`ts`:0,`dur`:10000,`tid`:1,"
    "`args`:{`data`:{`url`:`http:\\/\\/caf\\u00e9/a.js`,`gone`:null,`list`:[{`n`:4217},`x`]}}},"
    "{`ph`:`X`,`name`:`Inner`,`cat`:`app`,`ts`:2000,`dur`:3000,`tid`:1},"
    "{`ph`:`I`,`name`:`mark`,`cat`:`user`,`ts`:5000,`tid`:2},"
    "{`ph`:`B`,`name`:`open`,`cat`:`app`,`ts`:1000,`tid`:2}]";

static char *
list_names (const BdProfile *profile,
            const BdQuery *query,
            BdMarkerOrder order,
            gboolean descending)
{
  g_autoptr (BdMarkerList) list =
      bd_marker_list_new (profile, query, order, descending, NULL, NULL);
  GString *names = g_string_new (NULL);

  for (guint32 i = 0; i < list->n_rows; i++)
    g_string_append_printf (
        names, "%s%s", i > 0 ? " " : "",
        bd_profile_get_string (profile, bd_marker_ref_get (list->rows[i], profile).name));

  return g_string_free (names, FALSE);
}

static void
assert_listed (const BdProfile *profile,
               const BdQuery *query,
               BdMarkerOrder order,
               gboolean descending,
               const char *expected)
{
  g_autofree char *names = list_names (profile, query, order, descending);

  g_assert_cmpstr (names, ==, expected);
}

static void
assert_found (const char *text, const char *search, const char *expected)
{
  g_autoptr (BdProfile) profile = bd_test_load (text);
  g_autoptr (BdQuery) query = bd_query_new (profile);

  bd_query_set_search (query, search);
  assert_listed (profile, query, BD_MARKERS_BY_START, FALSE, expected);
}

static void
test_orders (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (trace);
  g_autoptr (BdQuery) query = bd_query_new (profile);

  assert_listed (profile, query, BD_MARKERS_BY_START, FALSE, "outer open Inner mark");
  assert_listed (profile, query, BD_MARKERS_BY_START, TRUE, "mark Inner open outer");
  assert_listed (profile, query, BD_MARKERS_BY_DURATION, TRUE, "outer Inner mark open");
  assert_listed (profile, query, BD_MARKERS_BY_DURATION, FALSE, "Inner outer mark open");
  assert_listed (profile, query, BD_MARKERS_BY_NAME, FALSE, "Inner mark open outer");
  assert_listed (profile, query, BD_MARKERS_BY_CATEGORY, TRUE, "mark outer open Inner");
}

static void
test_range_and_threads (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (trace);
  g_autoptr (BdQuery) query = bd_query_new (profile);
  BdTrackIndex second = (BdTrackIndex) (bd_test_find_track (profile, "2") - profile->tracks);

  query->range = (BdRange){ 4 * MS, 5 * MS };
  assert_listed (profile, query, BD_MARKERS_BY_START, FALSE, "outer open Inner");
  query->range = (BdRange){ 5 * MS, 6 * MS };
  assert_listed (profile, query, BD_MARKERS_BY_START, FALSE, "outer mark");
  query->range = (BdRange){ 4 * MS, 6 * MS };
  assert_listed (profile, query, BD_MARKERS_BY_START, FALSE, "outer open Inner mark");
  bd_query_set_tracks (query, &second, 1);
  assert_listed (profile, query, BD_MARKERS_BY_START, FALSE, "open mark");
}

static void
test_search (void)
{
  assert_found (trace, "INNER", "Inner");
  assert_found (trace, "user", "mark");
  assert_found (trace, "421", "outer");
  assert_found (trace, "http://caf", "outer");
  assert_found (trace, "CAFÉ", "outer");
  assert_found (trace, "/^http.*js$/", "outer");
  assert_found (trace, "url", "");
  assert_found (trace, "null", "");
  assert_found (firefox, "fonts", "Read");
  assert_found (firefox, "/^2$/", "");
  assert_found (firefox, "dom", "Tick Tick Tick");
}

static void
test_failures (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (trace);
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (
      bd_marker_list_new (profile, query, BD_MARKERS_BY_START, FALSE, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_clear_error (&error);

  bd_query_set_search (query, "/(/");
  g_assert_null (bd_marker_list_new (profile, query, BD_MARKERS_BY_START, FALSE, NULL, &error));
  g_assert_error (error, BD_ERROR, BD_ERROR_BAD_QUERY);
}

static void
assert_fields (const char *text, guint32 index, const char *expected, const char *expected_line)
{
  g_autoptr (BdProfile) profile = bd_test_load (text);
  BdMarker marker = bd_marker_ref_get ((BdMarkerRef){ 0, index }, profile);
  g_autoptr (GArray) fields = bd_marker_list_fields (&marker, profile, 0);
  g_autofree char *line = bd_marker_describe (&marker, profile, 0);
  g_autoptr (GString) all = g_string_new (NULL);

  for (guint i = 0; i < fields->len; i++)
    g_string_append_printf (all, "%s=%s;", g_array_index (fields, BdField, i).label,
                            g_array_index (fields, BdField, i).text);

  g_assert_cmpstr (all->str, ==, expected);
  g_assert_cmpstr (line, ==, expected_line);
}

static void
test_fields (void)
{
  assert_fields (firefox, 0, "File=/etc/fonts;Size=31.1 MB;Wait=1.50 ms;hit=25.0%;extra=true;",
                 "/etc/fonts (31.1 MB)");
  assert_fields (firefox, 1, "File=77;", "77 ()");
  assert_fields (firefox, 2, "", "");
  assert_fields ("[{`ph`:`I`,`name`:`get`,`ts`:0,`args`:{`id`:1,`url`:`a`}}]", 0, "id=1;url=a;",
                 "url: a, id: 1");
  assert_fields (trace, 0, "url=http://café/a.js;list.0.n=4217;list.1=x;",
                 "url: http://café/a.js, n: 4217, 1: x");
  assert_fields ("[{`ph`:`I`,`name`:`deep`,`ts`:0,`args`:{`a`:[[[[[[[[[1]]]]]]]]],`b`:{},`c`:2}}]",
                 0, "a.0.0.0.0.0.0.0=[[1]];c=2;", "0: [[1]], c: 2");
}

static BdMarkerSummary *
summarize (const BdProfile *profile)
{
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (BdMarkerList) list =
      bd_marker_list_new (profile, query, BD_MARKERS_AS_STORED, FALSE, NULL, NULL);

  return bd_marker_summary_new (list, NULL);
}

static void
test_summary (void)
{
  g_autoptr (GString) text = g_string_new ("[{`ph`:`I`,`name`:`step`,`ts`:0}");

  /* 1 to 200 ms, out of order. */
  for (int i = 0; i < 200; i++)
    g_string_append_printf (text, ",{`ph`:`X`,`name`:`step`,`ts`:%d000000,`dur`:%d000}", i + 1,
                            i * 7 % 200 + 1);
  g_string_append (text, ",{`ph`:`B`,`name`:`step`,`ts`:1,`tid`:2}]");

  g_autoptr (BdProfile) profile = bd_test_load (text->str);
  g_autoptr (BdMarkerSummary) summary = summarize (profile);
  const BdMarkerGroup *group = summary->groups.items;
  BdMarker longest = bd_marker_ref_get (group->longest, profile);

  g_assert_cmpuint (summary->groups.len, ==, 1);
  g_assert_cmpuint (group->count, ==, 202);
  g_assert_cmpuint (group->n_timed, ==, 200);
  g_assert_cmpfloat (group->total_ns, ==, 20100e6);
  g_assert_cmpint (group->median_ns, ==, 100 * MS + MS / 2);
  g_assert_cmpint (group->p99_ns, ==, 198 * MS);
  g_assert_cmpint (group->max_ns, ==, 200 * MS);
  g_assert_cmpint (longest.end_ns - longest.start_ns, ==, 200 * MS);
}

static void
assert_median_splits (const BdMarkerList *list, const BdMarkerGroup *group)
{
  guint32 n_below = 0;
  guint32 n_above = 0;

  for (guint32 i = 0; i < list->n_rows; i++)
    {
      BdMarker marker = bd_marker_ref_get (list->rows[i], list->profile);

      if (marker.name == group->name && bd_marker_has_duration (&marker))
        {
          n_below += marker.end_ns - marker.start_ns < group->median_ns;
          n_above += marker.end_ns - marker.start_ns > group->median_ns;
        }
    }

  g_assert_cmpuint (MAX (n_below, n_above), <=, group->n_timed / 2);
}

static void
test_random_summaries (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (int round = 0; round < 50; round++)
    {
      g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
      g_autoptr (BdQuery) query = bd_query_new (profile);
      g_autoptr (BdMarkerList) list =
          bd_marker_list_new (profile, query, BD_MARKERS_BY_NAME, FALSE, NULL, NULL);
      g_autoptr (BdMarkerSummary) summary = summarize (profile);
      guint32 count = 0;

      for (guint32 i = 0; i < summary->groups.len; i++)
        {
          assert_median_splits (list, &summary->groups.items[i]);
          count += summary->groups.items[i].count;
        }
      g_assert_cmpuint (count, ==, list->n_rows);
    }
}

static void
test_key_sort (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);
  g_auto (BdAllocator) allocator = { 0 };
  BdKeyed items[500];

  for (guint shift = 0; shift < 60; shift++)
    {
      guint64 sum = 0;

      for (guint i = 0; i < G_N_ELEMENTS (items); i++)
        items[i] = (BdKeyed){ g_rand_int_range (rand, -15, 16) * ((gint64) 1 << shift) +
                                  g_rand_int_range (rand, 0, 3),
                              i };
      bd_key_sort (&allocator, items, G_N_ELEMENTS (items));

      for (guint i = 1; i < G_N_ELEMENTS (items); i++)
        {
          g_assert_true (items[i - 1].key < items[i].key ||
                         (items[i - 1].key == items[i].key && items[i - 1].value < items[i].value));
          sum += items[i].value;
        }
      g_assert_cmpuint (sum + items[0].value, ==, 499 * 500 / 2);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/markers/orders", test_orders);
  g_test_add_func ("/markers/range-and-threads", test_range_and_threads);
  g_test_add_func ("/markers/search", test_search);
  g_test_add_func ("/markers/failures", test_failures);
  g_test_add_func ("/markers/fields", test_fields);
  g_test_add_func ("/markers/summary", test_summary);
  g_test_add_func ("/markers/random-summaries", test_random_summaries);
  g_test_add_func ("/markers/key-sort", test_key_sort);
  return g_test_run ();
}
