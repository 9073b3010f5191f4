#include "symbols/names/bd-demangle.h"
#include "symbols/names/bd-msvc-scope.h"

static void
test_symbols_become_names (void)
{
  static const char *const cases[][2] = {
    { "?run@@YAXXZ", "run" },
    { "?spin@?$Wheel@_J@clay@@QEAA_JH@Z", "clay::Wheel<__int64>::spin" },
    { "??0Pot@clay@@QEAA@I@Z", "clay::Pot::Pot" },
    { "??1?$Box@H@@QAE@XZ", "Box<int>::~Box<int>" },
    { "??$?0N@?$Box@H@@QEAA@N@Z", "Box<int>::Box<int><double>" },
    { "??RPot@@QEBAII@Z", "Pot::operator()" },
    { "??_U@YAPEAX_K@Z", "operator new[]" },
    { "??__MId@@QEBAHAEBU0@@Z", "Id::operator<=>" },
    { "??BId@@QEBAPEBDXZ", "Id::operator char const *" },
    { "??_GShape@@UEAAPEAXI@Z", "Shape::`scalar deleting destructor'" },
    { "??__Ecache@ns@@YAXXZ", "ns::`dynamic initializer for 'cache''" },
    { "??__F?all@Cache@@2HA@@YAXXZ", "`dynamic atexit destructor for 'Cache::all''" },
    { "?cool@?A0x1f2e3d4c@@YAII@Z", "`anonymous namespace'::cool" },
    { "?add@?$vector@HV?$allocator@H@std@@@std@@QEAAXH@Z",
      "std::vector<int,std::allocator<int> >::add" },
    { "??$swap@VLid@ns@@V12@@@YAXXZ", "swap<ns::Lid,ns::Lid>" },
    { "??$pick@$0A@$0?4$0BAA@$$V@@YAXXZ", "pick<0,-5,256>" },
    { "??$call@P6AHPEAD0@Z$1?f@@YAXXZ@@YAXXZ", "call<int (__cdecl*)(char *,char *),&f>" },
    { "??$bind@P8Tab@@EBAXXZ$$QEAY02M@@YAXXZ",
      "bind<void (__cdecl Tab::*)(void) const,float (&&)[3]>" },
    { "?go@?$Func@$$A6AX_N@Z@@QEAAXXZ", "Func<void __cdecl(bool)>::go" },
    { "??R<lambda_1>@?1??run@Task@@QEAAXH@Z@QEBA@XZ", "`Task::run'::`2'::<lambda_1>::operator()" },
    { "?draw@Shape@@W7EAAXXZ", "Shape::draw`adjustor{8}'" },
    { "?draw@Shape@@$4PPPPPPPM@A@EAAXXZ", "Shape::draw`vtordisp{-4,0}'" },
    { "?future@@YAX$$Wnew@Z", "future" },
    { "?", NULL },
    { "?? why@not", NULL },
    { "?cut@short", NULL },
    { "?f@7@YAXXZ", NULL },
    { "??@0123456789abcdef0123456789abcdef@", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = bd_demangle (bd_slice_from_string (cases[i][0]));

      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

/* Each level nests the one before, and then repeats it eight times by a back reference. */
static void
test_huge_names_are_refused (void)
{
  for (guint n_levels = 12; n_levels < 100000; n_levels *= 90)
    {
      g_autoptr (GString) symbol = g_string_new ("?f@");

      for (guint i = 0; i < n_levels; i++)
        g_string_append (symbol, "?$T@V");
      g_string_append (symbol, "Leaf@");
      for (guint i = 0; i < n_levels; i++)
        g_string_append (symbol, "@V1@V1@V1@V1@V1@V1@V1@V1@@");
      g_string_append (symbol, "@YAXXZ");

      g_assert_null (bd_demangle ((BdSlice){ symbol->str, symbol->len }));
    }
}

static void
test_inlined_functions_are_named_as_procedures (void)
{
  static const char *const cases[][3] = {
    { "", "run", "run" },
    { "ns::Pot", "{ctor}", "ns::Pot::Pot" },
    { "Box<ns::Lid<int> >", "{dtor}", "Box<ns::Lid<int> >::~Box<ns::Lid<int> >" },
    { "ns::?A0x1f2e3d4c", "cool", "ns::`anonymous namespace'::cool" },
    { "`anonymous-namespace'::Pot", "fill", "`anonymous namespace'::Pot::fill" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = bd_msvc_scope_qualify (cases[i][0], cases[i][1]);

      g_assert_cmpstr (name, ==, cases[i][2]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/msvc-name/symbols-become-names", test_symbols_become_names);
  g_test_add_func ("/msvc-name/huge-names-are-refused", test_huge_names_are_refused);
  g_test_add_func ("/msvc-name/inlined-functions", test_inlined_functions_are_named_as_procedures);

  return g_test_run ();
}
