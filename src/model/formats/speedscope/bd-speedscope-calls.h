#pragma once

#include "formats/speedscope/bd-speedscope-document.h"

/* Pairs the events of evented profiles into calls. The format wants them in order and nested, but
 * writers sort events of one instant at will, and round times so that they step back.
 */

typedef struct
{
  BdSpeedscopeValue start;
  BdSpeedscopeValue end; /* may be before the start, or after the caller's end */
  guint32 frame;
  guint32 caller; /* the call that was innermost when this one opened, or BD_NONE */

  /* private */
  guint32 namesake; /* the open call of the same frame around this one */
  gboolean is_in_stack;
} BdSpeedscopeCall;

/* One of these serves all profiles of a file. Zero it first. */
typedef struct
{
  BD_COLUMN (BdSpeedscopeCall) rows; /* of the latest profile, in the order in which they opened */

  /* Counted over all profiles. */
  guint64 n_out_of_order;
  guint64 n_never_opened;
  guint64 n_never_closed;

  /* private */
  BdIndexColumn stack;
  BdIndexColumn innermost; /* for each frame, its open call */
  BdIndexColumn scratch;
} BdSpeedscopeCalls;

/* The frames of @profile must be below @n_frames. */
void bd_speedscope_calls_pair (BdSpeedscopeCalls *self,
                               const BdSpeedscopeProfile *profile,
                               guint32 n_frames,
                               BdAllocator *allocator);
void bd_speedscope_calls_clear (BdSpeedscopeCalls *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdSpeedscopeCalls, bd_speedscope_calls_clear)
