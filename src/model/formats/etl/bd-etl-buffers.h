#pragma once

#include "formats/etl/bd-etl-header.h"

/* A trace is a run of buffers, each with events of one processor, and perhaps compressed. So events
 * are in order of time only within a buffer.
 */

typedef void (*BdEtlEventFunc) (const BdEtlEvent *event, gpointer data);

/* Reads the header without consuming anything. A failure goes to @input. */
gboolean bd_etl_buffers_peek_header (BdInput *input, BdEtlHeader *header);

/* Calls @func with each event, in the order of the file, and returns the number of buffers. Faults
 * go to @input.
 */
guint64 bd_etl_buffers_walk (BdInput *input,
                             const BdEtlHeader *header,
                             BdAllocator *allocator,
                             BdEtlEventFunc func,
                             gpointer data);
