#pragma once

#include "analysis/compare/bd-comparison.h"
#include "session/bd-query-choice.h"

/* The request to compare the files of A with those of B.
 *
 * Each file comes with a query. The first file of a side gives the side its threads and range: the
 * others take the threads of the same names, and the same time since their start. The first file
 * that has transforms gives them to all. Idle samples are hidden, and the frames are those of
 * bd_compare_choose_frames(). The request's choice then replaces any of these parts.
 */
typedef struct
{
  GArray *files; /* see bd_compare_request_add_file() */
  BdQueryChoice choice;
  BdQueryChoice
      side_choices[BD_N_SIDES]; /* only their threads and range, which outweigh the above */
  char *split;                  /* as bd_split_parse() reads it, or NULL */
  BdCompareOptions options;
} BdCompareRequest;

typedef struct
{
  BdComparison *comparison;
  char *names[BD_N_SIDES];                  /* see bd-side-names.h */
  const BdDiagnostic *const *warnings;      /* the comparison's, then those of the files */
  const BdDiagnostic *const *file_warnings; /* the second part of @warnings */
} BdCompareResult;

/* Add at least one file to each side, and those of A first. @name is what messages call it. */
void bd_compare_request_add_file (BdCompareRequest *self,
                                  BdSideIndex side,
                                  const char *path,
                                  const char *name,
                                  const BdProfile *profile,
                                  const BdQuery *query);
void bd_compare_request_free (BdCompareRequest *self);

BdCompareResult *
bd_compare_request_run (const BdCompareRequest *self, GCancellable *cancellable, GError **error);
void bd_compare_result_free (BdCompareResult *self);

/* The frames on which a comparison starts, from the queries of each side's first file. */
BdFrameFilter bd_compare_choose_frames (const BdQuery *before, const BdQuery *after);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCompareResult, bd_compare_result_free)
