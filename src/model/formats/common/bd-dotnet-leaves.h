#pragma once

#include "base/bd-slice.h"

/* dotnet-trace ends every stack in a frame that is no function, and only says what kind of code the
 * sample found. Its own report folds that frame into its caller.
 */
typedef enum
{
  BD_DOTNET_LEAF_NONE,
  BD_DOTNET_LEAF_MANAGED,
  BD_DOTNET_LEAF_UNMANAGED, /* native code, or a wait */
} BdDotnetLeaf;

static inline BdDotnetLeaf
bd_dotnet_leaf_from_name (BdSlice name)
{
  if (bd_slice_is (name, "CPU_TIME"))
    return BD_DOTNET_LEAF_MANAGED;

  return bd_slice_is (name, "UNMANAGED_CODE_TIME") ? BD_DOTNET_LEAF_UNMANAGED : BD_DOTNET_LEAF_NONE;
}
