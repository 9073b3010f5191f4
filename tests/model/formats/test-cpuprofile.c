#include "bd-test.h"
#include "formats/v8/bd-v8-tree.h"

#define NODES                                                                                      \
  "`nodes`:["                                                                                      \
  "{`id`:3,`hitCount`:9,`callFrame`:{`functionName`:``,`scriptId`:`4`,`lineNumber`:0,"             \
  "`columnNumber`:4,`url`:`file:///app/node_modules/@ui/grid/index.js`}},"                         \
  "{`id`:1,`callFrame`:{`functionName`:`(root)`,`scriptId`:`0`},`children`:[2,4]},"                \
  "{`id`:2,`hitCount`:1,`callFrame`:{`functionName`:`main`,`url`:`https://example.org:8/a.js`},"   \
  "`children`:[3]},"                                                                               \
  "{`id`:4,`callFrame`:{`functionName`:`(idle)`,`scriptId`:`0`,`url`:``,`lineNumber`:-1}}]"

static void
assert_robust (const char *text)
{
  g_autoptr (GBytes) bytes = bd_test_bytes (text);

  bd_test_assert_robust (bytes, TRUE);
}

static void
test_samples (void)
{
  const char *text =
      "{`timeDeltas`:[10,30,-20,30],`samples`:[2,3,4,3]," NODES ",`startTime`:1000,`endTime`:1055}";
  g_autoptr (BdProfile) profile = bd_test_load (text);
  BdFunctionIndex anonymous = bd_test_find_function (profile, "(anonymous)");
  const BdSeries *series = bd_track_get_series (profile->tracks, profile->default_metric);

  g_assert_null (profile->warnings[0]);
  bd_test_assert_folded (profile, "samples", "(idle) 1\nmain 1\nmain;(anonymous) 2\n");
  bd_test_assert_folded (profile, "time", "(idle) 20000\nmain 10000\nmain;(anonymous) 10000\n");
  g_assert_cmpint (profile->range.start_ns, ==, 1000000);
  g_assert_cmpint (profile->categories[profile->stack_categories[series->stacks[1]]].role, ==,
                   BD_ROLE_IDLE);

  g_assert_cmpuint (profile->functions[anonymous].line, ==, 1);
  g_assert_cmpuint (profile->functions[anonymous].column, ==, 5);
  g_assert_cmpint (profile->functions[anonymous].flags, ==, BD_FUNCTION_JS);
  g_assert_cmpstr (bd_profile_get_function_library (profile, anonymous), ==, "@ui/grid");
  g_assert_cmpstr (
      bd_profile_get_function_library (profile, bd_test_find_function (profile, "main")), ==,
      "example.org");
  assert_robust (text);
}

static void
test_protocol_reply (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load ("{`id`:5,`result`:{`profile`:{" NODES ",`samples`:[2,1],`timeDeltas`:[1,1]}}}");

  bd_test_assert_folded (profile, "samples", "(root) 1\nmain 1\n");
}

static void
test_hit_counts (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("{" NODES "}");

  g_assert_false (profile->has_time);
  bd_test_assert_folded (profile, "samples", "main 1\nmain;(anonymous) 9\n");
}

static void
test_old_shape (void)
{
  const char *text = "{`head`:{`functionName`:`(root)`,`hitCount`:0,`id`:1,`children`:["
                     "{`children`:[{`functionName`:`b`,`id`:3,`children`:[]}],"
                     "`functionName`:`a`,`url`:`a.js`,`lineNumber`:12,`id`:2},"
                     "{`functionName`:`c`,`id`:4}]},`startTime`:2.5,`endTime`:2.50004,"
                     "`samples`:[3,2,4],`timestamps`:[2500010,2500020,2500030]}";
  g_autoptr (BdProfile) profile = bd_test_load (text);

  bd_test_assert_folded (profile, "time", "a 10000\na;b 10000\n");
  g_assert_cmpint (profile->range.start_ns, ==, 2500000000);
  g_assert_cmpuint (profile->functions[bd_test_find_function (profile, "a")].line, ==, 12);
  assert_robust (text);
}

static void
test_deep_tree (void)
{
  g_autoptr (GString) text = g_string_new ("{`head`:");
  const guint depth = 50000;

  for (guint i = 0; i < depth; i++)
    g_string_append (text, "{`functionName`:`f`,`hitCount`:1,`children`:[");
  for (guint i = 0; i < depth; i++)
    g_string_append (text, "]}");
  g_string_append_c (text, '}');

  g_autoptr (BdProfile) profile = bd_test_load (text->str);

  g_assert_cmpuint (profile->n_stacks, ==, depth);
  g_assert_cmpfloat (profile->metrics[profile->default_metric].total, ==, depth);
}

static void
test_broken_links (void)
{
  g_autoptr (BdProfile) profile =
      bd_test_load ("{`nodes`:[{`id`:1,`parent`:2,`callFrame`:{`functionName`:`a`}},"
                    "{`id`:2,`parent`:1,`callFrame`:{`functionName`:`b`}},"
                    "{`id`:3,`parent`:8,`callFrame`:{`functionName`:`c`}}],"
                    "`samples`:[1,3,9,1],`timeDeltas`:[1,1,1]}");

  bd_test_assert_folded (profile, "samples", "b;a 1\nc 1\n");
  bd_test_assert_warning (profile, "2 calls have missing or circular callers");
  bd_test_assert_warning (profile, "1 sample refers to a stack that is not in the file");
  bd_test_assert_warning (profile, "1 sample has no usable time");
}

static void
test_cut_in_number (void)
{
  /* The last id may have been 23 or 200. */
  g_autoptr (BdProfile) profile = bd_test_load ("{" NODES ",`samples`:[3,3,2");

  bd_test_assert_folded (profile, "samples", "main;(anonymous) 2\n");
  bd_test_assert_warning (profile, "cut short");
}

static void
test_tree_with_sizes (void)
{
  g_autoptr (GBytes) bytes =
      bd_test_bytes ("{`callFrame`:{`functionName`:`(root)`},`selfSize`:0,`id`:1,`children`:["
                     "{`callFrame`:{`functionName`:`a`},`selfSize`:64,`id`:7,`children`:[]}]}");
  g_autoptr (BdInput) input = bd_input_new (bd_byte_source_new_for_bytes (bytes), NULL);
  g_autoptr (BdBuilder) builder = bd_builder_new ();
  g_auto (BdV8Tree) tree = { 0 };
  g_auto (BdJson) json;

  bd_json_init (&json, input);
  bd_v8_tree_read_nested (&tree, &json, builder);
  g_assert_no_error (input->error);
  g_assert_cmpuint (bd_v8_tree_resolve (&tree, builder), ==, 0);
  g_assert_cmpuint (tree.nodes.len, ==, 2);

  const BdV8Node *node = &tree.nodes.items[1];

  g_assert_cmpfloat (node->self_bytes, ==, 64);
  g_assert_cmpuint (bd_v8_tree_find_stack (&tree, 7), ==, node->stack);
  g_assert_cmpuint (bd_builder_get_stack_parent (builder, node->stack), ==, BD_NONE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cpuprofile/samples", test_samples);
  g_test_add_func ("/cpuprofile/protocol-reply", test_protocol_reply);
  g_test_add_func ("/cpuprofile/hit-counts", test_hit_counts);
  g_test_add_func ("/cpuprofile/old-shape", test_old_shape);
  g_test_add_func ("/cpuprofile/deep-tree", test_deep_tree);
  g_test_add_func ("/cpuprofile/broken-links", test_broken_links);
  g_test_add_func ("/cpuprofile/cut-in-number", test_cut_in_number);
  g_test_add_func ("/cpuprofile/tree-with-sizes", test_tree_with_sizes);
  return g_test_run ();
}
