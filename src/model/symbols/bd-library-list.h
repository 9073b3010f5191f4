#pragma once

#include "symbols/bd-symbol-report.h"

/* The libraries of a profile, each with its cost and with the source of its names. It answers "why
 * does this code have no names?".
 */

/* A library that has frames, or a script that has a source map. Text belongs to the profile. */
typedef struct
{
  const char *name;
  const char *path;
  const char *build_id; /* or else its Breakpad id; may be empty */
  BdSymbolOutcome outcome;
  double self;    /* the weight of the stacks that end in it */
  double unnamed; /* the part of that which ends in a frame without a name */
} BdLibraryRow;

/* The libraries of a profile, by their weight over all threads, the heaviest first. */
typedef struct
{
  BdProfile *profile;
  BdMetricIndex metric;
  BD_COLUMN (BdLibraryRow) rows;
} BdLibraryList;

/* Fails only when memory runs out. */
BdLibraryList *bd_library_list_new (const BdProfile *profile, BdMetricIndex metric, GError **error);
void bd_library_list_free (BdLibraryList *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdLibraryList, bd_library_list_free)
