#pragma once

#include <gio/gio.h>

#include "base/bd-slice.h"

/* The buffer through which every report and converted file is written. */

#define BD_OUTPUT_BUFFER_BYTES (64 * 1024)

/* Takes all of @bytes, or fails. */
typedef gboolean (*BdWriteFunc) (BdSlice bytes, gpointer user_data, GError **error);

/* Buffered bytes on their way out. Failure is sticky: later bytes are dropped, and
 * bd_output_flush() reports it. Long loops should end on bd_output_failed().
 */
typedef struct
{
  char *pos;

  /* private */
  char *buffer;
  BdWriteFunc write;
  gpointer user_data;
  GError *error;
} BdOutput;

void bd_output_init (BdOutput *self, BdWriteFunc write, gpointer user_data);

/* Borrows @fd. A pipe that nobody reads gives G_IO_ERROR_BROKEN_PIPE, if SIGPIPE is ignored. */
void bd_output_init_for_fd (BdOutput *self, int fd);

/* Borrows @string and appends to it. For output of a small size. */
void bd_output_init_for_string (BdOutput *self, GString *string);

/* Drops what was not flushed. */
void bd_output_clear (BdOutput *self);

/* Hands over what is buffered. Fails if this or any earlier write did. */
gboolean bd_output_flush (BdOutput *self, GError **error);

void bd_output_write (BdOutput *self, BdSlice bytes);

/* The same, but hands @bytes on as they are, unless they are too few to be worth a write. */
void bd_output_write_through (BdOutput *self, BdSlice bytes);

/* For a BdWriteFunc that keeps the @bytes that it was called with. Returns them for g_free(). */
char *bd_output_steal_bytes (BdOutput *self, BdSlice bytes);

void bd_output_print (BdOutput *self, const char *text);
void bd_output_printf (BdOutput *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void bd_output_repeat (BdOutput *self, char byte, gsize count);

/* Makes room for @size bytes, at most BD_OUTPUT_BUFFER_BYTES. Write them at @pos and advance it. */
static inline void
bd_output_reserve (BdOutput *self, gsize size)
{
  if (G_UNLIKELY ((gsize) (self->pos - self->buffer) + size > BD_OUTPUT_BUFFER_BYTES))
    bd_output_flush (self, NULL);
}

static inline void
bd_output_put (BdOutput *self, char byte)
{
  bd_output_reserve (self, 1);
  *self->pos++ = byte;
}

static inline gboolean
bd_output_failed (const BdOutput *self)
{
  return self->error != NULL;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdOutput, bd_output_clear)
