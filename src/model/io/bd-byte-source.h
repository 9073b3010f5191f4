#pragma once

#include <gio/gio.h>

/* Bytes, front to back. Sources stack: a decoder is a source that reads from another. */
typedef struct BdByteSource BdByteSource;

struct BdByteSource
{
  /* Returns at least one byte, 0 at the end, or -1 with @error set. */
  gssize (*read) (BdByteSource *self, void *buffer, gsize size, GError **error);

  /* Releases what the source holds, apart from @inner and the struct itself. May be NULL. */
  void (*clear) (BdByteSource *self);

  /* Ends a read that another thread is waiting in. NULL where no read waits for long. */
  void (*interrupt) (BdByteSource *self);

  BdByteSource *inner; /* owned; NULL at the bottom of the stack */

  /* The regular file whose bytes this source gives unchanged, or -1. */
  int plain_fd;

  /* Progress, kept at the bottom of the stack. The size is 0 for a pipe. */
  _Atomic guint64 consumed_bytes;
  guint64 size_bytes;
};

/* @path may be "-" for standard input. A read that waits on a pipe ends with @cancellable. */
BdByteSource *
bd_byte_source_new_for_path (const char *path, GCancellable *cancellable, GError **error);
BdByteSource *bd_byte_source_new_for_bytes (GBytes *bytes);

/* Borrows @fd and does not move its offset. */
BdByteSource *bd_byte_source_new_for_range (int fd, guint64 offset, guint64 size_bytes);

/* Gives @head, then what is left of @rest, which it takes. This puts back bytes that were read to
 * see what they are.
 */
BdByteSource *bd_byte_source_new_with_head (const void *head, gsize size, BdByteSource *rest);

void bd_byte_source_free (BdByteSource *self);

/* Reads until @buffer is full or the source ends. On failure @n_read still counts what came. */
gboolean bd_byte_source_read_fully (BdByteSource *self,
                                    void *buffer,
                                    gsize size,
                                    gsize *n_read,
                                    GError **error);

/* Makes waiting and later reads of a pipe fail. Safe from any thread. */
void bd_byte_source_interrupt (BdByteSource *self);

/* Safe from any thread. */
void bd_byte_source_get_progress (const BdByteSource *self,
                                  guint64 *consumed_bytes,
                                  guint64 *size_bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdByteSource, bd_byte_source_free)
