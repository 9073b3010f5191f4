#include "analysis/chart/bd-chart.h"
#include "bd-test.h"
#include "edit/bd-edits.h"
#include "report/wording/bd-chart-text.h"

#define MS 1000000

/* Chromium's events. Times are microseconds, but those in a timing's data are milliseconds. */
#define EVENT(cat, name, phase, ts, rest)                                                          \
  "{`pid`:1,`tid`:1,`cat`:`" cat "`,`name`:`" name "`,`ph`:`" phase "`,`ts`:" #ts rest "},"
#define PAIR(cat, name, id, start, end, args)                                                      \
  EVENT (cat, name, "b", start, ",`id`:" #id ",`args`:" args)                                      \
  EVENT (cat, name, "e", end, ",`id`:" #id)
#define TIMING(type, id, start, end, data)                                                         \
  PAIR ("devtools.timeline", "EventTiming", id, start, end, "{`data`:{`type`:`" type "`," data "}}")
#define REPORT(id, start, end, state, is_missed)                                                   \
  PAIR ("cc", "PipelineReporter", id, start, end,                                                  \
        "{`frame_reporter`:{`state`:`STATE_" state "`,`affects_smoothness`:" #is_missed "}}")
#define TRACE(events) "[" events "{`pid`:1,`tid`:1,`name`:`task`,`ph`:`X`,`ts`:0,`dur`:100000}]"

/* Firefox's. A marker is its name's index, two times in milliseconds, its phase and its data. */
#define FIREFOX(markers, strings)                                                                  \
  "{`meta`:{`version`:34,`startTime`:0,`interval`:1,`categories`:[{`name`:`Other`}]},"             \
  "`libs`:[],`processes`:[],`threads`:[{`name`:`GeckoMain`,`pid`:1,`tid`:1,"                       \
  "`markers`:{`schema`:{`name`:0,`startTime`:1,`endTime`:2,`phase`:3,`data`:4},`data`:[" markers   \
  "]},"                                                                                            \
  "`samples`:{`schema`:{`stack`:0,`time`:1},`data`:[]},"                                           \
  "`stackTable`:{`schema`:{`prefix`:0,`frame`:1},`data`:[]},"                                      \
  "`frameTable`:{`schema`:{`location`:0},`data`:[]},`stringTable`:[" strings "]}]}"

static const BdEventLane *
find_lane (const BdProfile *profile, BdEventLaneKind kind)
{
  const BdEventLanes *all = bd_event_lanes_get (profile, NULL);

  for (guint32 i = 0; i < all->lanes.len; i++)
    if (all->lanes.items[i].kind == kind)
      return &all->lanes.items[i];

  return NULL;
}

/* Row by row, as "click 10-(12-15)-40;" in milliseconds. A screenshot is called by its picture. */
static void
assert_lane (const BdProfile *profile, BdEventLaneKind kind, const char *expected)
{
  const BdEventLane *lane = find_lane (profile, kind);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint32 i = 0; lane != NULL && i < lane->rows->row_starts[lane->rows->n_rows]; i++)
    {
      const BdWebEvent *event = bd_event_lane_get_web_event (lane, lane->rows->items[i]);
      g_autofree char *name = event->kind == BD_WEB_SCREENSHOT
                                  ? bd_slice_dup (bd_web_event_get_picture (event, profile))
                                  : g_strdup (bd_web_event_get_title (event));

      g_string_append_printf (text, "%s %d-", name, (int) (event->range.start_ns / MS));
      if (event->kind == BD_WEB_INTERACTION)
        g_string_append_printf (text, "(%d-%d)-", (int) (event->handlers.start_ns / MS),
                                (int) (event->handlers.end_ns / MS));
      g_string_append_printf (text, "%d;", (int) (event->range.end_ns / MS));
    }

  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_chromium_interactions (void)
{
  /* clang-format off */
  g_autoptr (BdProfile) profile = bd_test_load (TRACE (
      TIMING ("pointerup", 1, 10000, 40000, "`interactionId`:7,`timeStamp`:500,`processingStart`:502,`processingEnd`:503")
      TIMING ("click", 2, 10000, 40000, "`interactionId`:7,`timeStamp`:500,`processingStart`:503,`processingEnd`:515")
      TIMING ("keydown", 3, 20000, 40000, "`interactionId`:9,`timeStamp`:510,`processingStart`:516,`processingEnd`:517")
      TIMING ("mouseover", 4, 50000, 60000, "`interactionId`:0,`timeStamp`:540,`processingStart`:541,`processingEnd`:542")));
  /* clang-format on */

  assert_lane (profile, BD_EVENT_LANE_INTERACTIONS, "click 10-(12-25)-40;keydown 20-(26-27)-40;");
}

static void
test_chromium_frames (void)
{
  /* clang-format off */
  g_autoptr (BdProfile) profile = bd_test_load (TRACE (
      REPORT (1, 0, 30000, "PRESENTED_ALL", false)
      REPORT (2, 16000, 50000, "DROPPED", true)
      REPORT (3, 32000, 40000, "PRESENTED_ALL", false)
      REPORT (4, 32000, 50000, "DROPPED", true)
      REPORT (5, 48000, 50000, "NO_UPDATE_DESIRED", false)
      REPORT (6, 64000, 70000, "DROPPED", false)
      EVENT ("cc", "DrawFrame", "I", 29000, "")));
  /* clang-format on */
  g_autoptr (BdProfile) old = bd_test_load (TRACE (EVENT ("cc", "DrawFrame", "I", 29000, "")));

  assert_lane (profile, BD_EVENT_LANE_FRAMES,
               "Frame 0-16;Dropped frame 16-32;Partly presented frame 32-40;");
  assert_lane (old, BD_EVENT_LANE_FRAMES, "Frame 29-29;");
}

static void
test_chromium_timings (void)
{
  /* clang-format off */
  g_autoptr (BdProfile) profile = bd_test_load (TRACE (
      EVENT ("blink.user_timing", "navigationStart", "R", 1000, ",`args`:{`frame`:`A`,`data`:{`documentLoaderURL`:``}}")
      EVENT ("blink.user_timing", "navigationStart", "R", 2000, ",`args`:{`frame`:`A`,`data`:{`documentLoaderURL`:`http://a`}}")
      EVENT ("loading", "largestContentfulPaint::Candidate", "R", 10000, ",`args`:{`data`:{`navigationId`:`N`}}")
      EVENT ("loading", "largestContentfulPaint::Candidate", "R", 20000, ",`args`:{`data`:{`navigationId`:`N`}}")
      EVENT ("devtools.timeline", "MarkLoad", "I", 25000, ",`args`:{`data`:{`isMainFrame`:false}}")
      EVENT ("blink.console", "ConsoleMessage::Error", "I", 27000, "")
      EVENT ("blink.user_timing", "MarkLoad", "I", 30000, "")
      PAIR ("blink.user_timing", "render", 1, 5000, 45000, "{}")));
  /* clang-format on */

  assert_lane (profile, BD_EVENT_LANE_TIMINGS, "Nav 2-2;LCP 20-20;MarkLoad 30-30;render 5-45;");
}

static void
test_firefox (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      FIREFOX ("[0,14,15,1,{`type`:`DOMEvent`,`eventType`:`mouseup`,`latency`:4}],"
               "[0,15,25,1,{`type`:`DOMEvent`,`eventType`:`click`,`latency`:5}],"
               "[1,30,38,1,null],[2,32,36,1,null],[6,31,37,1,null],"
               "[1,46,47,1,null],"
               "[3,50,60,1,{`type`:`Text`,`name`:`setTimeout handler`}],"
               "[0,52,55,1,{`type`:`DOMEvent`,`eventType`:`click`,`latency`:0}],"
               "[4,5,70,1,{`type`:`UserTiming`,`name`:`render`,`entryType`:`measure`}],"
               "[5,0,38,1,{`type`:`Text`,`name`:`Contentful paint after 38ms for URL http://a`}]",
               "`DOMEvent`,`RefreshDriverTick`,`DisplayList`,`setTimeout callback`,`UserTiming`,"
               "`FirstContentfulPaint`,`ViewManagerFlush`"));

  /* The second click is a script's. */
  assert_lane (profile, BD_EVENT_LANE_INTERACTIONS, "click 10-(14-25)-38;");
  assert_lane (profile, BD_EVENT_LANE_FRAMES, "Frame 30-38;");
  assert_lane (profile, BD_EVENT_LANE_TIMINGS, "FCP 38-38;render 5-70;");
}

static void
test_screenshots (gconstpointer text)
{
  g_autoptr (BdProfile) profile = bd_test_load (text);
  g_autoptr (BdQuery) query = bd_query_new (profile);

  assert_lane (profile, BD_EVENT_LANE_SCREENSHOTS, "QUFB 10-50;QkJC 50-100;");

  query->range = (BdRange){ 20 * MS, 100 * MS };

  g_autoptr (BdProfile) cut = bd_edits_apply (&(BdEdits){ query }, profile, NULL, NULL);

  assert_lane (cut, BD_EVENT_LANE_SCREENSHOTS, "QkJC 50-100;");

  for (BdStripFlags strip = BD_STRIP_URLS; strip <= BD_STRIP_PATHS; strip++)
    {
      g_autoptr (BdProfile) stripped =
          bd_edits_apply (&(BdEdits){ .strip = strip }, profile, NULL, NULL);
      g_autofree char *all = bd_test_dump_profile (stripped);

      g_assert_null (find_lane (stripped, BD_EVENT_LANE_SCREENSHOTS));
      g_assert_null (strstr (all, "QkJC"));
    }
}

/* Each marker of any trace is in exactly one lane, with others of its category. */
static void
test_categories (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);

  for (int n_categories = 1; n_categories < 2 * BD_MAX_MARKER_LANES; n_categories++)
    {
      g_autoptr (GString) text = g_string_new ("[");
      guint8 seen[200] = { 0 };

      for (guint i = 0; i < G_N_ELEMENTS (seen); i++)
        g_string_append_printf (text, "%s{`pid`:1,`tid`:1,`ph`:`i`,`name`:`m`,`cat`:`c%d`,`ts`:%d}",
                                i > 0 ? "," : "", g_rand_int_range (rand, 0, n_categories),
                                g_rand_int_range (rand, 0, 1000));

      g_autoptr (BdProfile) profile = bd_test_load (g_string_append_c (text, ']')->str);
      const BdEventLanes *all = bd_event_lanes_get (profile, NULL);

      g_assert_cmpuint (all->lanes.len, ==, MIN (n_categories, BD_MAX_MARKER_LANES));
      for (const BdEventLane *lane = all->lanes.items; lane < all->lanes.items + all->lanes.len;
           lane++)
        for (guint32 i = 0; i < lane->rows->row_starts[1]; i++)
          {
            guint32 item = lane->rows->items[i];

            g_assert_true (i == 0 || lane->rows->items[i - 1] < item);
            g_assert_true (lane->category == BD_NONE ||
                           lane->category == profile->tracks[0].markers[item].category);
            seen[item]++;
          }

      for (guint i = 0; i < G_N_ELEMENTS (seen); i++)
        g_assert_cmpuint (seen[i], ==, 1);
    }
}

int
main (int argc, char **argv)
{
  /* clang-format off */
  static const char chromium_screenshots[] = TRACE (
      EVENT ("screenshot", "Screenshot", "O", 10000, ",`id`:1,`args`:{`snapshot`:`QUFB`}")
      EVENT ("screenshot", "Screenshot", "I", 50000, ",`args`:{`snapshot`:`QkJC`}"));
  /* clang-format on */
  static const char firefox_screenshots[] = FIREFOX (
      "[0,10,0,0,{`type`:`CompositorScreenshot`,`url`:1,`windowID`:1}],"
      "[0,30,0,0,{`type`:`CompositorScreenshot`,`url`:1,`windowID`:2}],"
      "[0,50,0,0,{`type`:`CompositorScreenshot`,`url`:2,`windowID`:1}],[3,0,100,1,null]",
      "`CompositorScreenshot`,`data:image/jpeg;base64,QUFB`,`data:image/jpeg;base64,QkJC`,`all`");

  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/event-lanes/chromium/interactions", test_chromium_interactions);
  g_test_add_func ("/event-lanes/chromium/frames", test_chromium_frames);
  g_test_add_func ("/event-lanes/chromium/timings", test_chromium_timings);
  g_test_add_data_func ("/event-lanes/chromium/screenshots", chromium_screenshots,
                        test_screenshots);
  g_test_add_func ("/event-lanes/firefox/events", test_firefox);
  g_test_add_data_func ("/event-lanes/firefox/screenshots", firefox_screenshots, test_screenshots);
  g_test_add_func ("/event-lanes/categories", test_categories);
  return g_test_run ();
}
