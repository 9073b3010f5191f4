#include "symbols/source-map/bd-function-head.h"

/* Returns the name that the head at the `^` of @marked gives, "" if it has none, or NULL if it is
 * no head. */
static char *
read_name (const char *marked)
{
  g_autoptr (GString) plain = g_string_new (marked);
  g_auto (BdAllocator) allocator = { 0 };
  g_auto (BdScriptText) text = { 0 };
  guint32 offset = 0;

  bd_script_text_init (&text, &allocator, bd_slice_from_string (marked));
  while (bd_script_text_get (&text, offset) != '^')
    offset++;
  bd_script_text_clear (&text);
  g_string_replace (plain, "^", "", 1);
  bd_script_text_init (&text, &allocator, bd_slice_from_string (plain->str));

  guint32 parameters = bd_function_head_find_parameters (&text, offset);

  if (parameters == BD_NONE)
    parameters = bd_function_head_find_around (&text, offset);
  if (parameters == BD_NONE)
    return NULL;

  char *name = bd_function_head_dup_name (&text, parameters);

  return name != NULL ? name : g_strdup ("");
}

static void
test_names (void)
{
  static const char *const cases[][2] = {
    { "^function total (a) {}", "total" },
    { "export async function* ^rows<T>(a: T): Rows {}", "rows" },
    { "function größe(/* ( */ ^a = ')') {}", "größe" },
    { "'😀'; function f(...^rest) {}", "f" },
    { "export default ^function () {}", "default" },
    { "const total = ^async (cart: Cart): Promise<number> => 1", "total" },
    { "const total =\n  ^cart => 1", "total" },
    { "const App: FC<Props> = ^({ a }) => 1", "App" },
    { "const run: (a: number) => void = ^(a) => 1", "run" },
    { "Cart.prototype.total = ^function () {}", "Cart.total" },
    { "this.onClick = ^() => 1", "onClick" },
    { "x = { a: 1, // why\n 'on-click': ^function () {} }", "on-click" },
    { "class A { static async ^load(a) {} }", "load" },
    { "class A { get size^() {} }", "get size" },
    { "class A {\n  private onClick = ^(e: Event) => {} }", "onClick" },
    { "class A extends B {\n  f() {\n    class C {}\n  }\n  ^constructor(private a) {} }", "A" },
    { "const A = class {\n  // A class of its own.\n  constructor(^a) {} }", "A" },
    { "export ^class Plain extends Base {}", "Plain" },
    { "rows.map(^(row) => row)", "" },
    { "x = a ? b : ^() => 1", "" },
    { "x = a\n  ? b\n  : ^function () {}", "" },
    { "// see this\n^(a) => 1", "" },
    { "f = a => ^b => 1", "" },
    { "x = { ^[key](a) {} }", "" },
    { "^total(a);", NULL },
    { "x = a ? ^total(b) : c", NULL },
    { "^if (a) {}", NULL },
    { "while (^a) {}", NULL },
    { "^return (a) => 1", NULL },
    { "function to^tal(a) {}", NULL },
    { "<p>It's ^(nearly) free</p>", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = read_name (cases[i][0]);

      g_test_message ("%s", cases[i][0]);
      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

static void
test_any_text (void)
{
  static const char *const pieces[] = {
    "function", "class", "constructor", "async", "a",  "é",  "\xff", "😀",       "(", ")",
    "<",        ">",     "[",           "]",     "{",  "=>", "=",    ":",       ".", "*",
    "'",        "\\",    "/*",          "*/",    "//", "\n", " ",    "extends",
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint round = 0; round < 2000; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);

      for (guint i = 0; i < 12; i++)
        g_string_append (g_string_append (text, i == round % 12 ? "^" : ""),
                         pieces[g_rand_int_range (rand, 0, G_N_ELEMENTS (pieces))]);

      g_autofree char *name = read_name (text->str);

      g_assert_true (name == NULL || g_utf8_validate (name, -1, NULL));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/function-head/names", test_names);
  g_test_add_func ("/function-head/any-text", test_any_text);
  return g_test_run ();
}
