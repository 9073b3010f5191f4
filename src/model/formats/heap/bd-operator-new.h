#pragma once

#include "profile/bd-builder.h"

/* Heap profilers record the callers of malloc(), which in C++ is nearly always `operator new`. Its
 * frames are left out, as heaptrack's own analysis does (accumulatedtracedata.cpp), so that the
 * self cost names the code that allocates.
 *
 * The bare names cover the nothrow and aligned forms. The operator of a class is the program's own
 * code, and stays.
 */
static inline gboolean
bd_is_operator_new (const BdBuilder *builder, BdStringId bare_name)
{
  BdSlice name = bd_builder_get_string (builder, bare_name);

  return bd_slice_is (name, "operator new") || bd_slice_is (name, "operator new[]");
}
