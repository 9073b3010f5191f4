#include "bd-test.h"

#define HEAPPROFILE                                                                                \
  "{`head`:{`callFrame`:{`functionName`:`(root)`},`selfSize`:0,`children`:["                       \
  "{`children`:[{`callFrame`:{`functionName`:`make`},`selfSize`:64,`children`:[]}],"               \
  "`callFrame`:{`functionName`:`main`,`url`:`a.js`},`selfSize`:16}]},"                             \
  "`samples`:[{`size`:999,`nodeId`:2}]}"

#define DHAT(mode, points)                                                                         \
  "{`dhatFileVersion`:2,`mode`:`" mode "`,`pps`:[" points "],`ftbl`:[`[root]`,"                    \
  "`0x48: malloc (in /usr/libexec/valgrind/vgpreload_dhat-amd64-linux.so)`,"                       \
  "`0x10: Pool::get(int) (a (1)/pool.cc:12:9)`,`0x20: ?\?? (in /bin/app)`]}"
#define DHAT_POINTS                                                                                \
  "{`tb`:90,`tbk`:3,`gb`:60,`eb`:30,`ebk`:1,`fs`:[1,2,3]},{`tb`:5,`tbk`:1,`fs`:[]}"

/* Kind 0 is 16 bytes in get(), which is inlined into main(). Kind 1 is 256 in main(). */
#define HEAPTRACK_HEAD                                                                             \
  "v 10400 3\nX app\nI 1000 5e\ns 8 /bin/app\ns 4 main\ns 4 a.cc\ns 8 get(int)\n"                  \
  "s 1b operator new(unsigned long)\ni 10 1 4 3 7 2 3 14\ni 20 1 5\ni 30 1 2 3 15\n"               \
  "t 1 0\nt 2 1\nt 3 0\na 10 1\na 100 3\n"
#define HEAPTRACK_END "\n# strings: 5\n# ips: 3\n"
#define HEAPTRACK HEAPTRACK_HEAD "+ 0\n+ 0\nc a\nR 2\n+ 1\n- 1\n- 0\nc 14\n+ 0\n- 1\n" HEAPTRACK_END

static void
assert_all_have_notes (const BdProfile *profile)
{
  for (BdMetricIndex metric = 0; metric < profile->n_metrics; metric++)
    g_assert_nonnull (bd_profile_get_note (profile, metric));
}

static void
test_heapprofile (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (HEAPPROFILE);
  g_autoptr (BdProfile) wrapped = bd_test_load ("{`id`:1,`result`:{`profile`:" HEAPPROFILE "}}");

  bd_test_assert_folded (profile, "alloc-bytes", "main 16\nmain;make 64\n");
  bd_test_assert_folded (wrapped, "alloc-bytes", "main 16\nmain;make 64\n");
  assert_all_have_notes (profile);
}

static void
test_dhat (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (DHAT ("heap", DHAT_POINTS));
  g_autoptr (BdProfile) copies = bd_test_load (DHAT ("copy", "{`tb`:8,`tbk`:1,`fs`:[2]}"));
  const BdFunction *get = &profile->functions[bd_test_find_function (profile, "Pool::get")];

  bd_test_assert_folded (profile, "alloc-bytes", "(no stack) 5\n[app];Pool::get 90\n");
  bd_test_assert_folded (profile, "alloc-count", "(no stack) 1\n[app];Pool::get 3\n");
  bd_test_assert_folded (profile, "peak-bytes", "[app];Pool::get 60\n");
  bd_test_assert_folded (profile, "retained-bytes", "[app];Pool::get 30\n");
  bd_test_assert_folded (profile, "retained-count", "[app];Pool::get 1\n");
  g_assert_cmpstr (bd_profile_get_string (profile, get->file), ==, "a (1)/pool.cc");
  assert_all_have_notes (profile);

  bd_test_assert_folded (copies, "copy-bytes", "Pool::get 8\n");
  bd_test_assert_refused (DHAT ("heap", "{`tb`:1,`fs`:[4]}"), "frame 4");
  bd_test_assert_refused (DHAT ("heap", "{`tb`:-1}"), "negative");
}

static void
test_heaptrack (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (HEAPTRACK);
  const BdSeries *bytes = &profile->tracks[0].series[0];

  bd_test_assert_folded (profile, "alloc-bytes", "main 256\nmain;get 48\n");
  bd_test_assert_folded (profile, "alloc-count", "main 1\nmain;get 3\n");
  bd_test_assert_folded (profile, "retained-bytes", "main;get 32\n");
  bd_test_assert_folded (profile, "peak-bytes", "main 256\nmain;get 32\n");
  bd_test_assert_folded (profile, "peak-count", "main 1\nmain;get 2\n");
  bd_test_assert_warning (profile, "1 free has no allocation");
  assert_all_have_notes (profile);

  g_assert_cmpint (bytes->times_ns[0], ==, 0);
  g_assert_cmpint (bytes->freed_ns[0], ==, 10000000);
  g_assert_cmpint (bytes->freed_ns[1], ==, BD_TIME_NEVER);
  g_assert_cmpfloat (profile->counters[0].values[1], ==, 288);
  g_assert_cmpfloat (profile->counters[1].values[0], ==, 8192);
}

static void
test_heaptrack_faults (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (HEAPTRACK_HEAD "+ 0\n+ 9\n- 0\n");

  bd_test_assert_folded (profile, "retained-bytes", "");
  bd_test_assert_warning (profile, "line");
  bd_test_assert_warning (profile, "closing lines");
  bd_test_assert_refused (HEAPTRACK_HEAD "t 9 0\n", "no earlier line");
  bd_test_assert_refused ("v 10400 3\nx 3 app\n", "heaptrack_interpret");
  bd_test_assert_refused ("v 20000 9\nX app\n", "versions");
}

static void
assert_held (const BdProfile *profile, const char *metric, const int n_blocks[2])
{
  g_autoptr (GString) expected = g_string_new (NULL);

  if (n_blocks[1] > 0)
    g_string_append_printf (expected, "main %d\n", n_blocks[1] * 256);
  if (n_blocks[0] > 0)
    g_string_append_printf (expected, "main;get %d\n", n_blocks[0] * 16);
  bd_test_assert_folded (profile, metric, expected->str);
}

static void
test_heaptrack_against_counting (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint round = 0; round < 100; round++)
    {
      g_autoptr (GString) text = g_string_new (HEAPTRACK_HEAD);
      int total[2] = { 0 }, held[2] = { 0 }, peak[2] = { 0 };

      for (guint step = 1; step < 200; step++)
        {
          int kind = g_rand_int_range (rand, 0, 2);
          gboolean is_free = g_rand_boolean (rand);

          g_string_append_printf (text, "%c %d\n", is_free ? '-' : '+', kind);
          total[kind] += !is_free;
          held[kind] = MAX (held[kind] + (is_free ? -1 : 1), 0);
          if (held[0] + 16 * held[1] > peak[0] + 16 * peak[1])
            memcpy (peak, held, sizeof peak);
          if (g_rand_int_range (rand, 0, 8) == 0)
            g_string_append_printf (text, "c %x\n", step);
        }

      g_autoptr (BdProfile) profile = bd_test_load (text->str);

      assert_held (profile, "alloc-bytes", total);
      assert_held (profile, "retained-bytes", held);
      assert_held (profile, "peak-bytes", peak);
    }
}

static void
test_operator_new (void)
{
  g_autoptr (BdProfile) heaptrack = bd_test_load (
      HEAPTRACK_HEAD "s 34 operator new[](unsigned long, std::nothrow_t const&)\n"
                     "s 14 _ZnwmSt11align_val_t\ns 21 Pool::operator new(unsigned long)\n"
                     "i 40 1 6\ni 50 1 7 3 1 4 3 2\ni 60 1 8\n"
                     "t 4 3\nt 2 4\nt 5 3\nt 6 3\nt 2 7\n"
                     "a 1 2\na 2 5\na 4 6\na 8 8\n+ 2\n+ 3\n+ 4\n+ 5\n" HEAPTRACK_END);
  g_autoptr (BdProfile) dhat = bd_test_load (
      "{`dhatFileVersion`:2,`mode`:`heap`,`pps`:[{`tb`:8,`fs`:[1,2]}],`ftbl`:[`[root]`,"
      "`0x10: operator new(unsigned long) (in /bin/app)`,`0x20: main (a.cc:3)`]}");

  bd_test_assert_folded (heaptrack, "alloc-bytes",
                         "main 2\nmain;Pool::operator new 8\nmain;get 5\n");
  bd_test_assert_folded (dhat, "alloc-bytes", "main 8\n");
}

static void
test_command_of_several_lines (void)
{
  g_autoptr (BdProfile) profile = bd_test_load (
      "v 10400 3\nX python3 -c x = 1\na = 5\ns = 'a'\n\nx = 2\nt 1 0\nI = 3\nprint(a)\n"
      "I 1000 5e\ns 4 main\ni 10 0 1\nt 1 0\na 10 1\n+ 0\n" HEAPTRACK_END);

  bd_test_assert_folded (profile, "alloc-bytes", "main 16\n");
  g_assert_null (profile->warnings[0]);
}

static void
test_robust (void)
{
  g_autoptr (GBytes) heapprofile = bd_test_bytes (HEAPPROFILE);
  g_autoptr (GBytes) dhat = bd_test_bytes (DHAT ("heap", DHAT_POINTS));
  g_autoptr (GBytes) heaptrack = bd_test_bytes (HEAPTRACK);

  bd_test_assert_robust (heapprofile, TRUE);
  bd_test_assert_robust (dhat, TRUE);
  bd_test_assert_robust (heaptrack, FALSE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/heap-formats/heapprofile", test_heapprofile);
  g_test_add_func ("/heap-formats/dhat", test_dhat);
  g_test_add_func ("/heap-formats/heaptrack", test_heaptrack);
  g_test_add_func ("/heap-formats/heaptrack-faults", test_heaptrack_faults);
  g_test_add_func ("/heap-formats/heaptrack-against-counting", test_heaptrack_against_counting);
  g_test_add_func ("/heap-formats/operator-new", test_operator_new);
  g_test_add_func ("/heap-formats/command-of-several-lines", test_command_of_several_lines);
  g_test_add_func ("/heap-formats/robust", test_robust);

  return g_test_run ();
}
