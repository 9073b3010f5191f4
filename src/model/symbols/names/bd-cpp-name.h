#pragma once

#include "base/bd-slice.h"

/* C++ signatures, as the demanglers of GNU, LLVM and Microsoft write them. */

/* What becomes of a text that fits the grammar but has nothing that only C++ has: `draw(Shape)`. */
typedef enum
{
  BD_CPP_DOUBT_KEEPS,
  BD_CPP_DOUBT_TRIMS,
} BdCppDoubt;

/* Returns the qualified name in a @signature, or all of any other text. */
BdSlice bd_cpp_name_make_bare (BdSlice signature, BdCppDoubt doubt);
