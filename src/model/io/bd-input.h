#pragma once

#include "base/bd-error.h"
#include "base/bd-slice.h"
#include "io/bd-byte-source.h"

/* A reader's window on a byte source. Importers parse straight from the window, and report their
 * faults to it, so that each error names its place in the file.
 */

/* Bytes that may be read, though not used, past BdInput.end. */
#define BD_INPUT_PADDING 64

/* The longest string, line or record that a reader can hold at once. */
#define BD_INPUT_MAX_TOKEN_BYTES ((gsize) 256 << 20)

/* A stream that has grown past the first is refused if it unpacks by more than the second. */
#define BD_INPUT_UNCHECKED_BYTES ((guint64) 512 << 20)
#define BD_INPUT_MAX_RATIO 1000

/* @size_bytes is 0 when it is unknown. Called often, on the thread that reads. */
typedef void (*BdProgressFunc) (guint64 consumed_bytes, guint64 size_bytes, gpointer user_data);

typedef struct
{
  gsize window_bytes; /* how much is read at a time; 0 for the default */
  GCancellable *cancellable;
  BdProgressFunc progress;
  gpointer progress_data;

  /* Reading stops once this points to an error: the one of the allocator that is being filled. */
  GError *const *sink_error;
} BdInputOptions;

/* A bounded window on a source.
 *
 * Failure is sticky. The first error is kept and the input then looks exhausted, so a parser runs
 * to its end without checking each call, and asks bd_input_failed() only before it commits a
 * record. A pointer into the window is valid until the next call that reads.
 */
typedef struct
{
  const char *pos; /* the next unread byte */
  const char *end;
  GError *error;

  /* private */
  BdByteSource *source;
  BdInputOptions options;
  char *buffer;
  gsize capacity;
  guint64 end_offset;
  guint64 line_number;
  GError *source_error;
  gboolean exhausted;
  int seekable_fd;
  gboolean owns_seekable_fd;
} BdInput;

/* Takes @source. @options may be NULL. */
BdInput *bd_input_new (BdByteSource *source, const BdInputOptions *options);
void bd_input_free (BdInput *self);

/* Reads @text in place, with no allocation. BD_INPUT_PADDING readable bytes must follow it, as
 * they do any slice of another input's window and any payload of a profile.
 */
void bd_input_init_for_slice (BdInput *self, BdSlice text);

/* The same for a copy of the bytes at @offset in a file, which failures then count from. */
void bd_input_init_for_part (BdInput *self, BdSlice text, guint64 offset);
void bd_input_clear (BdInput *self);

/* Appends more bytes to the window, keeping those from BdInput.pos on, which may move. Returns
 * FALSE at the end or after a failure.
 */
gboolean bd_input_refill (BdInput *self);

static inline BdSlice
bd_input_get_window (const BdInput *self)
{
  return bd_slice_between (self->pos, self->end);
}

/* Tries to have @size bytes in the window. Reaching the end first is no failure. */
static inline gboolean
bd_input_prefetch (BdInput *self, gsize size)
{
  while (G_UNLIKELY ((gsize) (self->end - self->pos) < size))
    if (!bd_input_refill (self))
      return FALSE;

  return TRUE;
}

/* Consumes @size bytes and returns them. If there are fewer it fails as cut short, with NULL. */
const guint8 *bd_input_take (BdInput *self, gsize size);
gboolean bd_input_skip (BdInput *self, guint64 size);

/* Consumes a line and gives it without its LF or CRLF. Returns FALSE at the end. @terminated,
 * which may be NULL, is FALSE for a last line that has no line end. From the first call on,
 * failures name the line in place of the byte.
 */
gboolean bd_input_read_line (BdInput *self, BdSlice *line, gboolean *terminated);

/* Of the line last read, counted from 1. */
guint64 bd_input_get_line_number (const BdInput *self);

/* Of BdInput.pos, in the decoded stream. */
guint64 bd_input_get_offset (const BdInput *self);

/* Records a failure at the current position, unless there is one already. Mark the @format of a
 * BD_ERROR_CUT_SHORT with N_(), for the reason that bd_error_new() gives.
 */
void bd_input_fail (BdInput *self, BdError code, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* Takes @error as it is, unless there is a failure already. */
void bd_input_take_error (BdInput *self, GError *error);

static inline gboolean
bd_input_failed (const BdInput *self)
{
  return self->error != NULL;
}

/* Replaces BdInputOptions.sink_error and returns the old one. An importer that lends its builder to
 * another thread must not have the input look at the builder's allocator meanwhile.
 */
static inline GError *const *
bd_input_swap_sink_error (BdInput *self, GError *const *sink_error)
{
  GError *const *old = self->options.sink_error;

  self->options.sink_error = sink_error;
  return old;
}

/* Call this once the parser is done. A compressed stream that was cut short looks like a plain end
 * to the parser, and becomes the input's failure here.
 */
void bd_input_finish (BdInput *self);

/* Random access, for formats that keep their index at the end. Returns a descriptor for pread()
 * that holds the whole decoded stream and lives as long as @self, or -1 after a failure.
 * Compressed or piped input is spooled to an unlinked temporary file. Call it before consuming
 * anything; the window is empty afterwards.
 */
int bd_input_make_seekable (BdInput *self, guint64 *size_bytes);

/* Returns a window on part of a seekable input, which must outlive it. Its failures are its own:
 * pass them on with bd_input_take_error().
 */
BdInput *bd_input_new_for_range (BdInput *seekable, guint64 offset, guint64 size_bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdInput, bd_input_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdInput, bd_input_clear)
