#pragma once

#include "widgets/bd-canvas.h"

/* Two critical paths as bars on one scale, each stacked by kind. */
#define BD_TYPE_KIND_BARS (bd_kind_bars_get_type ())
G_DECLARE_FINAL_TYPE (BdKindBars, bd_kind_bars, BD, KIND_BARS, BdCanvas)

/* Copies BD_N_SEGMENT_KINDS times from each. */
void bd_kind_bars_set_times (BdKindBars *self, const gint64 *before_ns, const gint64 *after_ns);
