#pragma once

#include "io/bd-input.h"
#include "profile/bd-builder.h"

/* Reads lines on one thread and has them parsed on another, in order. Fetching and splitting text
 * is a third of the work of a plain format.
 */

/* @line is padded as a window is, and @number counts from 1. It must not touch the input. */
typedef void (*BdLineFunc) (BdSlice line, guint64 number, gpointer data);

/* Calls @func for each line that has a line end, and returns when all calls have. Meanwhile
 * @builder belongs to @func, and reading stops if it fails. Returns TRUE if a last line without an
 * end is left, which @unterminated then gives.
 */
gboolean bd_relay_lines (BdInput *input,
                         BdBuilder *builder,
                         BdLineFunc func,
                         gpointer data,
                         BdSlice *unterminated);
