#pragma once

#include <glib.h>

/* The habits of Chromium's tracing. */

/* Tells whether a span of this name is one turn of a thread's event loop. */
gboolean bd_chromium_trace_is_task (const char *name);
