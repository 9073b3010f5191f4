#pragma once

#include "io/bd-output.h"

/* Writes a file whose parts are made on several threads at once. Each part fills chunks, which are
 * handed on as they are and reach the sink in the order of the parts. A part that is ahead of its
 * turn waits once a bounded queue is full. The bytes do not depend on the number of threads.
 */
typedef struct BdSplicer BdSplicer;

typedef enum
{
  BD_COMPRESSION_NONE,
  BD_COMPRESSION_GZIP, /* each part on its own thread, yet as the one member that browsers need */
  BD_COMPRESSION_ZSTD,
} BdCompression;

/* Writes one part. It may fail the part by returning an error of its own. */
typedef GError *(*BdPartFunc) (guint32 part, BdOutput *output, gpointer data);

/* Borrows @sink and @cancellable, which may be NULL. */
BdSplicer *bd_splicer_new (BdOutput *sink, BdCompression compression, GCancellable *cancellable);
void bd_splicer_free (BdSplicer *self);

/* Appends @n_parts parts, on up to @n_threads threads. After a failure it does nothing, and the
 * outputs of the parts under way fail too.
 */
void
bd_splicer_add (BdSplicer *self, guint32 n_parts, guint n_threads, BdPartFunc func, gpointer data);

/* Ends the compressed stream, and reports the first failure. The sink is not flushed. */
gboolean bd_splicer_finish (BdSplicer *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSplicer, bd_splicer_free)
