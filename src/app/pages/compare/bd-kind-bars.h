#pragma once

#include "analysis/compare/bd-critical-path-comparison.h"
#include "widgets/bd-canvas.h"

/* Two critical paths as bars on one scale, each stacked by kind. */
#define BD_TYPE_KIND_BARS (bd_kind_bars_get_type ())
G_DECLARE_FINAL_TYPE (BdKindBars, bd_kind_bars, BD, KIND_BARS, BdCanvas)

/* Borrows @paths. */
void bd_kind_bars_set_paths (BdKindBars *self, const BdCriticalPathComparison *paths);
