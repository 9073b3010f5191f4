#include "symbols/names/bd-demangle.h"
#include "symbols/names/bd-jit-name.h"
#include "symbols/names/bd-jvm-name.h"
#include "symbols/names/bd-symbol-name.h"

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
    { "void a.B.<init>(int[])", "a.B.<init>" },
    { "Node Tree.insert(Node, int)", "Tree.insert" },
    { "void a.B$$Lambda$1/0x0008.run()", "a.B$$Lambda$1/0x0008.run" },
    { "java.lang.String.hashCode()", "java.lang.String.hashCode" },
    { "instance void [App] Shop.Cart::Add(int32)[PreJIT]", "Shop.Cart::Add" },
    { "public: virtual void __cdecl A::f(class B const &)", "A::f" },
    { "f()::'lambda'(int)::operator()(int) const", "f()::'lambda'(int)::operator()" },
    { "log(char const*, ...) [clone .cold]", "log" },
    { "Matrix solve<3>(Matrix)", "solve<3>" },
    { "draw(Shape*)", "draw" },
    { "nf_hook_slow+0x3f/0xb0", "nf_hook_slow" },
    { "RegExp:^a(b|c)+0x10", "RegExp:^a(b|c)" },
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
    "Feed.load()",
    "Store.put(key:)",
    "put(_:for:)",
    "specialized Feed.load()",
    "closure #1 in Feed.load()",
    "partial apply for closure #1 in load()",
    "App.Feed.load() -> ()",
    "RegExp:^id(int)",
    "RegExp:a.cold",
    "net/weather.cold",
    "main.(*Cache).part.1",
    "Cache.get(self, key)",
    "Shop::Cart#add(item)",
    "block (2 levels) in Cart#add",
    "solve(::Int64)",
    "solve(x::Float64)",
    "solve(v::Vector{Float64})",
    "Data.Map.Internal.$wgo",
    "camlList.map_312",
    "function <game.lua:12>",
    "App\\Cart->add($item)",
    "kfun:shop.Cart#add(kotlin.Int){}",
    "array_list.ArrayListAligned(u8,null)",
    "lists:map/2",
    "SELECT count(*)",
    "count(*)",
    "sum(price)",
    "INSERT INTO shop.items(id, name)",
    "Memo(Button)",
    "fib(30)",
    "after Db::lock()",
    "waiting for Db::lock()",
    "Draw App.view()",
    "retry [db] Cart::load()",
    "worker@Node_1",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_slice (bd_symbol_name_make_bare (bd_slice_from_string (cases[i])), cases[i]);
}

static void
test_doubt_is_lifted_for_a_binary (void)
{
  static const char *const cases[][2] = {
    { "draw(Shape)", "draw" },
    { "HRESULT Device::Present(UINT)", "Device::Present" },
    { "closure #1 in Feed.load()", "closure #1 in Feed.load()" },
    { "put(key:)", "put(key:)" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_slice (bd_symbol_name_make_native_bare (bd_slice_from_string (cases[i][0])),
                  cases[i][1]);
}

static void
test_escapes_and_descriptors (void)
{
  static const char *const cases[][2] = {
    { "a::Map$LT$K$C$V$GT$::get::h0123456789abcdef+0x1f", "a::Map<K,V>::get" },
    { "_$LT$a..B$u20$as$u20$c..D$GT$::fmt::h0123456789abcdef.llvm.7", "<a::B as c::D>::fmt" },
    { "a::run::_$u7b$$u7b$closure$u7d$$u7d$", "a::run::{{closure}}" },
    { "a::drop$LT$$RF$$u5b$u8$u3b$$u20$4$u5d$$GT$", "a::drop<&[u8; 4]>" },
    { "a::caf$ue9$::h0123456789abcdef", "a::café" },
    { "Lshop/Cart;total([Lshop/Item;I)J", "shop.Cart.total" },
    { "shop.Outer$C$Inner::run", NULL },
    { "shop.Cart::lambda$total$0", NULL },
    { "main::$_0::operator()", NULL },
    { "a::b$u0$::h0123456789abcdef", NULL },
    { "Lshop/Cart;::total", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = bd_demangle (bd_slice_from_string (cases[i][0]));

      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

static void
test_inline_chains (void)
{
  static const char *const cases[][2] = {
    { "a.B::f->a.C::<init>->D::g+0x1f", "a.B::f|a.C::<init>|D::g+0x1f|" },
    { "La/B;::f(La/C;)V->La/C;::g()I", "La/B;::f(La/C;)V|La/C;::g()I|" },
    { "La/B;::f(B.java:3)->La/C;::g-impl(C.kt:4)", "La/B;::f(B.java:3)|La/C;::g-impl(C.kt:4)|" },
  };
  static const char *const others[] = {
    "Handle::operator->",       "Handle::operator->*", "Cart->add",
    "State::Idle->State::Busy", "Shop::Cart->new",     "a.B::f->",
    "<fn()->T as F>::call",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      BdSlice symbol = bd_slice_from_string (cases[i][0]);

      for (guint32 n_left = bd_jvm_name_count_inlined (symbol); n_left > 0; n_left--)
        {
          BdSlice method = bd_jvm_name_take_inlined (&symbol, n_left);

          g_string_append_printf (text, "%.*s|", (int) method.len, method.data);
        }
      g_assert_cmpstr (text->str, ==, cases[i][1]);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    g_assert_cmpuint (bd_jvm_name_count_inlined (bd_slice_from_string (others[i])), ==, 1);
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
    { "JS:fib-3-liftoff", "fib-3||0|0|liftoff" },
    { "instance class [Lib]A.B[] [App] C`1[D]::E(!0)[OptimizedTier1]+0x4",
      "C`1[D]::E||0|0|OptimizedTier1" },
    { "!!0 [App] Program+<>c::<Main>b__0(int32[])", "Program+<>c::<Main>b__0||0|0|" },
  };
  static const char *const others[] = { "JS::Call", "Builtin:ArrayPush", "py::object::attr",
                                        "main" };
  BdJitName parts;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_true (bd_jit_name_split (bd_slice_from_string (cases[i][0]), &parts));

      g_autofree char *text = g_strdup_printf (
          "%.*s|%.*s|%u|%u|%.*s", (int) parts.name.len, parts.name.data, (int) parts.file.len,
          parts.file.data, parts.line, parts.column, (int) parts.tier.len, parts.tier.data);

      g_assert_cmpstr (text, ==, cases[i][1]);
      g_assert_cmpint (parts.language == BD_JIT_PYTHON, ==, g_str_has_prefix (cases[i][0], "py::"));
    }

  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    g_assert_false (bd_jit_name_split (bd_slice_from_string (others[i]), &parts));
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
  static const char *const pieces[] = { "a",     "::",    "(",  ")",        "<",      ">",
                                        " ",     "*",     ".",  "operator", " const", "+0x1",
                                        "@@V",   "[",     "]",  "->",       "void ",  ".cold",
                                        "[abi:", "JS:",   ":1", "La/B;",    "()V",    "$LT$",
                                        "$",     " [A] ", ",",  "`",        "'" };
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

      g_autofree char *demangled = bd_demangle (symbol);

      g_assert_true (demangled == NULL || demangled[0] != '\0');
      g_assert_cmpuint (bd_jvm_name_measure (symbol), <=, symbol.len);
      g_assert_true (bare.data >= copy && bd_slice_end (bare) <= bd_slice_end (symbol));
      g_assert_cmpint (bare.len > 0, ==, bd_slice_trim (symbol).len > 0);
      g_assert_cmpuint (strlen (shortened), >, 0);
      if (bd_jit_name_split (symbol, &parts))
        g_assert_cmpuint (parts.name.len + parts.file.len, <, symbol.len);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/symbol-name/signatures-become-bare", test_signatures_become_bare);
  g_test_add_func ("/symbol-name/other-text-stays", test_other_text_stays);
  g_test_add_func ("/symbol-name/doubt-is-lifted-for-a-binary", test_doubt_is_lifted_for_a_binary);
  g_test_add_func ("/symbol-name/escapes-and-descriptors", test_escapes_and_descriptors);
  g_test_add_func ("/symbol-name/inline-chains", test_inline_chains);
  g_test_add_func ("/symbol-name/jit-names", test_jit_names);
  g_test_add_func ("/symbol-name/shorten", test_shorten);
  g_test_add_func ("/symbol-name/any-text-keeps-a-name", test_any_text_keeps_a_name);

  return g_test_run ();
}
