#pragma once

#include "formats/pprof/bd-pprof-document.h"

/* A Go name belongs to one function. But when `go tool pprof` names addresses, it lists a function
 * again for each file whose code was inlined into it, and its reports merge those entries by name.
 *
 * Returns the row that stands for each of the document's functions, for g_free(): for Go, the
 * most used namesake that starts on the same line. Returns NULL if there are none or after a
 * failure.
 */
guint32 *bd_pprof_unite_go_functions (const BdPprofDocument *document);
