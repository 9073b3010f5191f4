#pragma once

#include "analysis/chart/bd-call-sequence.h"
#include "analysis/compare/bd-comparison.h"

/* A call alignment pairs each call of one recording with its counterpart in another, as a text
 * diff pairs lines. Here B has gained a call of `layout`, and its `paint` no longer calls `blur`:
 *
 *   A: frame (style, paint (blur, fill))
 *   B: frame (style, layout, paint (fill))
 *
 * The best alignment has four pairs: frame, style, paint and fill. `layout` is inserted and `blur`
 * is removed. For two calls, the most pairs that they and their later siblings can make is the
 * best of three choices: skip the one, skip the other, or pair them and add what their callees and
 * their later siblings can make. A table of that number for all two calls is filled from the last
 * calls backwards, and then read forwards.
 */

/* The calls of one side, and how its functions are numbered in terms common to both. */
typedef struct
{
  const BdCallSequence *calls;
  const BdFunctionIndex *functions;
  BdRange range; /* calls that do not touch it are left out */
} BdAlignedCalls;

/* Sets each call against its counterpart. Paired calls are of one function, their callers are
 * paired, and pairs keep their order. Where the numbers of calls multiply to at most
 * BD_MAX_EXACT_CALL_PAIRS no alignment has more pairs; beyond, long lists of siblings are paired as
 * in bd-sequence-alignment.h. Memory is linear in the calls.
 */
#define BD_MAX_EXACT_CALL_PAIRS (1 << 20)

typedef struct
{
  BdCallIndex *partners[BD_N_SIDES]; /* for each call; BD_NONE if it was removed or inserted */
  guint32 n_pairs;
} BdCallAlignment;

/* Each of the sides' functions is below @n_functions. Both fail only when memory runs out. */
BdCallAlignment *
bd_call_alignment_new (const BdAlignedCalls sides[BD_N_SIDES], guint32 n_functions, GError **error);

/* For a thread of one run of each side. It follows the comparison's matches and renames. */
BdCallAlignment *bd_comparison_align_calls (const BdComparison *comparison,
                                            const BdRun *const runs[BD_N_SIDES],
                                            const BdCallSequence *const calls[BD_N_SIDES],
                                            GError **error);
void bd_call_alignment_free (BdCallAlignment *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCallAlignment, bd_call_alignment_free)
