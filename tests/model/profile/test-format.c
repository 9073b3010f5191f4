#include "bd-test.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"

#define assert_takes(expression, expected)                                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *actual = (expression);                                                        \
    g_assert_cmpstr (actual, ==, expected);                                                        \
  }                                                                                                \
  G_STMT_END

static void
test_values (void)
{
  static const struct
  {
    double value;
    BdUnit unit;
    const char *text;
  } cases[] = {
    { 0, BD_UNIT_NS, "0 ms" },
    { 12, BD_UNIT_NS, "12 ns" },
    { 1500, BD_UNIT_NS, "1.50 µs" },
    { 738e6, BD_UNIT_NS, "738 ms" },
    { 9.996e6, BD_UNIT_NS, "10.0 ms" },
    { 999.6e6, BD_UNIT_NS, "1.00 s" },
    { 1200e9, BD_UNIT_NS, "20.0 min" },
    { 5000 * 3600e9, BD_UNIT_NS, "5000 h" },
    { 999, BD_UNIT_BYTES, "999 B" },
    { -31.14e6, BD_UNIT_BYTES, "-31.1 MB" },
    { 12522, BD_UNIT_COUNT, "12522" },
    { -0.0, BD_UNIT_COUNT, "0" },
    { 2.5, BD_UNIT_NONE, "2.50" },
    { 0.00123, BD_UNIT_NONE, "0.00123" },
    { 1e300, BD_UNIT_NONE, "1.00e+300" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_takes (bd_format_value (cases[i].value, cases[i].unit), cases[i].text);

  assert_takes (bd_format_change (2e6, BD_UNIT_NS), "+2.00 ms");
  assert_takes (bd_format_change (-3, BD_UNIT_COUNT), "-3");
}

static void
test_shares (void)
{
  assert_takes (bd_format_share (342, 1000), "34.2%");
  assert_takes (bd_format_share (1, 1e6), "<0.1%");
  assert_takes (bd_format_share (-1, 1e6), ">-0.1%");
  assert_takes (bd_format_share (0, 0), "0.0%");
  assert_takes (bd_format_share (5, 0), "–");
}

static void
test_printable (void)
{
  assert_takes (bd_format_printable ("größe 関数"), "größe 関数");
  assert_takes (bd_format_printable ("a\n\x1b\x7f"), "a\\n\\x1b\\x7f");
  assert_takes (bd_format_printable ("\xc2\x9b\xe2\x80\xa8"), "\\u009b\\u2028");
  assert_takes (bd_format_printable ("\xef\xb7\x90\xf0\x9f\xbf\xbf"), "\\ufdd0\\U0001ffff");
  assert_takes (bd_format_printable ("\xff\xe2\x80"), "\\xff\\xe2\\x80");
}

static void
test_labels (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      "{`nodes`:[{`id`:1,`callFrame`:{`functionName`:`(root)`},`children`:[2]},"
      "{`id`:2,`callFrame`:{`functionName`:`draw`,`url`:`https://example.org/js/app.js?v=a/b`,"
      "`lineNumber`:11,`columnNumber`:0}}],"
      "`startTime`:0,`endTime`:2000,`samples`:[2,2],`timeDeltas`:[0,1000]}");
  BdMetricIndex samples = bd_profile_find_metric (profile, BD_METRIC_SAMPLES);
  BdMetricIndex time = bd_profile_find_metric (profile, BD_METRIC_TIME);

  assert_takes (bd_wording_origin (profile, bd_test_find_function (profile, "draw")), "app.js:12");
  assert_takes (bd_wording_metric (profile, samples), "Samples");
  assert_takes (bd_wording_amount (profile, samples, 1), "1 sample");
  assert_takes (bd_wording_amount (profile, samples, 1.5), "1.50 samples");
  assert_takes (bd_wording_amount (profile, time, 738e6), "738 ms");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/format/values", test_values);
  g_test_add_func ("/format/shares", test_shares);
  g_test_add_func ("/format/printable", test_printable);
  g_test_add_func ("/format/labels", test_labels);
  return g_test_run ();
}
