#include "text/bd-symbol-name.h"

static void
assert_slice (BdSlice slice, const char *expected)
{
  g_autofree char *text = bd_slice_dup (slice);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_signatures_become_bare (void)
{
  static const char *const cases[][2] = {
    { "parse+0x1f", "parse" },
    { "ns::Tree::size() const", "ns::Tree::size" },
    { "Tree::take(int, void (*)(int)) const &&", "Tree::take" },
    { "Tree::~Tree()+0x4", "Tree::~Tree" },
    { "std::vector<int, A<int> > ns::make<int, 4>(int)", "ns::make<int, 4>" },
    { "char const *pick<(1>2)>(int)", "pick<(1>2)>" },
    { "static bool Window::Paint(int)", "Window::Paint" },
    { "void run(void)", "run" },
    { "(anonymous namespace)::helper(int)", "(anonymous namespace)::helper" },
    { "void `anonymous namespace'::Run(int)", "`anonymous namespace'::Run" },
    { "Less::operator()(int, int) const", "Less::operator()" },
    { "bool std::operator< <int>(A const&, A const&)", "std::operator< <int>" },
    { "std::ostream& operator<<(std::ostream&, int)", "operator<<" },
    { "Ptr<A>::operator->() const", "Ptr<A>::operator->" },
    { "operator new[](unsigned long)", "operator new[]" },
    { "Id::operator unsigned int() const", "Id::operator unsigned int" },
    { "A::f(int) const::{lambda(int)#1}::operator()(int) const",
      "A::f(int) const::{lambda(int)#1}::operator()" },
    { "non-virtual thunk to A::f(int)", "non-virtual thunk to A::f" },
    { "to_text[abi:cxx11](int)", "to_text" },
    { "A::f(int) [clone .isra.0] [clone .cold]", "A::f" },
    { "A::f(int) (.llvm.123)", "A::f" },
    { "hash.constprop.0.isra.0+0x10", "hash" },
    { "memcpy@@GLIBC_2.14+0x3", "memcpy" },
    { "pthread_cond_wait@GLIBC_2.2.5", "pthread_cond_wait" },
    { "<Vec<T> as Drop>::drop::h0123456789abcdef", "<Vec<T> as Drop>::drop" },
    { "core::ptr::drop_in_place::h0123456789abcdef.llvm.42", "core::ptr::drop_in_place" },
    { "void java.lang.Thread.run()", "java.lang.Thread.run" },
    { "java.lang.String[] a.B.split(java.lang.String, int)", "a.B.split" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      assert_slice (bd_symbol_name_make_bare (bd_slice_from_string (cases[i][0])), cases[i][1]);
      assert_slice (bd_symbol_name_make_bare (bd_slice_from_string (cases[i][1])), cases[i][1]);
    }
}

static void
test_other_text_stays (void)
{
  static const char *const cases[] = {
    "",
    "(idle)",
    "(garbage collector)",
    "Paint (async)",
    "memcpy@plt",
    "libc.so.6+0x1f",
    "main.(*Server).Serve",
    "main.run.func1.2",
    "slices.Sort[go.shape.int]",
    "-[NSView(Drawing) drawRect:]",
    "__20-[App run:]_block_invoke",
    "Ljava/lang/Thread;::run",
    "<fn() -> T as Call>::call::{{closure}}",
    "cache::hface",
    "void (*find<int>(int))(char)",
    "unbalanced)",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_slice (bd_symbol_name_make_bare (bd_slice_from_string (cases[i])), cases[i]);
}

static void
test_jit_names (void)
{
  static const char *const cases[][2] = {
    { "JS:*parse /app.js:12:3", "parse|/app.js|12|3|turbofan" },
    { "JS:+'get size /my files/a.js:1:2", "get size|/my files/a.js|1|2|maglev" },
    { "JS:^ node:internal/main:5:7", "|node:internal/main|5|7|baseline" },
    { "LazyCompile:~Foo.bar http://host:80/a.js:9:1",
      "Foo.bar|http://host:80/a.js|9|1|interpreter" },
    { "LazyCompile:sort native array.js:4", "sort|native array.js|4|0|" },
    { "Script:~ /app.js", "|/app.js|0|0|interpreter" },
    { "Ion: draw (/a.js:3:4)", "draw|/a.js|3|4|ion" },
    { "Baseline: /a.js:3:4", "|/a.js|3|4|baseline" },
    { "py::Report.build:/report.py", "Report.build|/report.py|0|0|" },
  };
  static const char *const others[] = { "JS::Call", "Builtin:ArrayPush", "py::object::attr",
                                        "main" };
  BdJitName parts;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_true (bd_symbol_name_split_jit (bd_slice_from_string (cases[i][0]), &parts));

      g_autofree char *text = g_strdup_printf (
          "%.*s|%.*s|%u|%u|%s", (int) parts.name.len, parts.name.data, (int) parts.file.len,
          parts.file.data, parts.line, parts.column, parts.tier);

      g_assert_cmpstr (text, ==, cases[i][1]);
      g_assert_cmpint (parts.is_js, ==, !g_str_has_prefix (cases[i][0], "py::"));
    }

  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    g_assert_false (bd_symbol_name_split_jit (bd_slice_from_string (others[i]), &parts));
}

static void
test_shorten (void)
{
  static const struct
  {
    const char *name;
    guint max_chars;
    const char *expected;
  } cases[] = {
    { "geo::Matrix<double, 4>::multiply", 32, "geo::Matrix<double, 4>::multiply" },
    { "geo::Matrix<double, 4>::multiply", 24, "geo::Matrix<…>::multiply" },
    { "geo::Matrix<double, 4>::multiply", 23, "geo::Matrix::multiply" },
    { "geo::Matrix<double, 4>::multiply", 20, "Matrix::multiply" },
    { "geo::Matrix<double, 4>::multiply", 0, "multiply" },
    { "std::Box<a::B<int>>::operator<<", 0, "operator<<" },
    { "a::Id::operator b::C", 0, "operator b::C" },
    { "a::run()::{lambda()#1}::operator()", 0, "run()::{lambda()#1}::operator()" },
    { "<alloc::Vec<T> as core::Drop>::drop", 32, "<alloc::Vec as core::Drop>::drop" },
    { "<alloc::Vec<T> as core::Drop>::drop", 10, "drop" },
    { "java.util.HashMap.get", 12, "HashMap.get" },
    { "net/http.serve.func1", 0, "serve.func1" },
    { "[libc.so.6]", 0, "[libc.so.6]" },
    { "app.js", 0, "app.js" },
    { "Load http://host/a.png", 0, "Load http://host/a.png" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = bd_symbol_name_shorten (cases[i].name, cases[i].max_chars);

      g_assert_cmpstr (text, ==, cases[i].expected);
    }
}

static void
test_any_text_keeps_a_name (void)
{
  static const char *const pieces[] = { "a", "::", "(",        ")",      "<",     ">",   " ",
                                        "*", ".",  "operator", " const", "+0x1",  "@@V", "[",
                                        "]", "->", "void ",    ".cold",  "[abi:", "JS:", ":1" };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint round = 0; round < 20000; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      BdJitName parts;

      for (int n = g_rand_int_range (rand, 1, 9); n > 0; n--)
        g_string_append (text, pieces[g_rand_int_range (rand, 0, G_N_ELEMENTS (pieces))]);

      /* With no terminator after it, a sanitizer sees any read past the end. */
      g_autofree char *copy = g_memdup2 (text->str, text->len);
      BdSlice symbol = { copy, text->len };
      BdSlice bare = bd_symbol_name_make_bare (symbol);
      g_autofree char *shortened = bd_symbol_name_shorten (text->str, 0);

      g_assert_true (bare.data >= copy && bd_slice_end (bare) <= bd_slice_end (symbol));
      g_assert_cmpint (bare.len > 0, ==, bd_slice_trim (symbol).len > 0);
      g_assert_cmpuint (strlen (shortened), >, 0);
      if (bd_symbol_name_split_jit (symbol, &parts))
        g_assert_cmpuint (parts.name.len + parts.file.len, <, symbol.len);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/symbol-name/signatures-become-bare", test_signatures_become_bare);
  g_test_add_func ("/symbol-name/other-text-stays", test_other_text_stays);
  g_test_add_func ("/symbol-name/jit-names", test_jit_names);
  g_test_add_func ("/symbol-name/shorten", test_shorten);
  g_test_add_func ("/symbol-name/any-text-keeps-a-name", test_any_text_keeps_a_name);

  return g_test_run ();
}
