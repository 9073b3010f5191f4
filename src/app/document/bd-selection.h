#pragma once

#include "analysis/calls/bd-call-tree.h"

/* A function, and perhaps one of its calls, named in a way that outlasts a tree. */
typedef struct
{
  BdFunctionIndex function; /* BD_NONE when nothing is selected */
  GArray *path;             /* the functions down to the call; NULL for its heaviest one */
  gboolean path_is_inverted;
} BdSelection;

#define BD_SELECTION_NONE ((BdSelection){ .function = BD_NONE })

/* BD_NONE selects nothing, and so does the root. */
void bd_selection_set_function (BdSelection *self, BdFunctionIndex function);
void bd_selection_set_node (BdSelection *self, const BdCallTree *tree, BdNodeIndex node);

/* Returns the selected call, or else the function's heaviest, or else BD_NONE. */
BdNodeIndex bd_selection_find_node (const BdSelection *self, BdCallTree *tree);

/* @function_map gives the new index of each function, or BD_NONE. */
void bd_selection_remap (BdSelection *self, const BdFunctionIndex *function_map);
