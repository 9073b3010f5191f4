#pragma once

#include <adwaita.h>

#include "analysis/calls/bd-line-table.h"
#include "io/bd-source-text.h"

/* Highlighted source code with each line's self and total cost in the margin. It scrolls by itself.
 */
#define BD_TYPE_SOURCE_VIEW (bd_source_view_get_type ())
G_DECLARE_FINAL_TYPE (BdSourceView, bd_source_view, BD, SOURCE_VIEW, AdwBin)

/* @source and @lines are borrowed until the next call. With both NULL the view is empty. The text
 * appears with bd_source_view_go_to_line().
 */
void bd_source_view_show (BdSourceView *self,
                          const BdSourceText *source,
                          const BdLineTable *lines,
                          BdUnit unit);

/* Marks a line, counted from 1, and brings it to the middle. */
void bd_source_view_go_to_line (BdSourceView *self, guint32 line);
