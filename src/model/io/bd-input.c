#include "io/bd-input.h"

#include "io/bd-decode.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define DEFAULT_WINDOW_BYTES ((gsize) 256 * 1024)

static const char no_bytes[BD_INPUT_PADDING + 1];

void
bd_input_init_for_slice (BdInput *self, BdSlice text)
{
  *self = (BdInput){
    .pos = text.len > 0 ? text.data : no_bytes,
    .end = text.len > 0 ? bd_slice_end (text) : no_bytes,
    .end_offset = text.len,
    .exhausted = TRUE,
    .seekable_fd = -1,
  };
}

void
bd_input_init_for_part (BdInput *self, BdSlice text, guint64 offset)
{
  bd_input_init_for_slice (self, text);
  self->end_offset += offset;
}

BdInput *
bd_input_new (BdByteSource *source, const BdInputOptions *options)
{
  BdInput *self = g_new (BdInput, 1);

  bd_input_init_for_slice (self, BD_SLICE_EMPTY);
  self->source = source;
  self->exhausted = FALSE;
  if (options != NULL)
    self->options = *options;
  if (self->options.window_bytes == 0)
    self->options.window_bytes = DEFAULT_WINDOW_BYTES;

  return self;
}

void
bd_input_clear (BdInput *self)
{
  if (self->error != NULL)
    g_clear_error (&self->error);
  if (self->source == NULL)
    return;

  g_clear_error (&self->source_error);
  g_clear_pointer (&self->source, bd_byte_source_free);
  g_clear_pointer (&self->buffer, g_free);
  if (self->owns_seekable_fd)
    close (self->seekable_fd);
}

void
bd_input_free (BdInput *self)
{
  bd_input_clear (self);
  g_free (self);
}

void
bd_input_take_error (BdInput *self, GError *error)
{
  if (self->error == NULL)
    self->error = error;
  else
    g_error_free (error);

  self->pos = self->end;
  self->exhausted = TRUE;
}

void
bd_input_fail (BdInput *self, BdError code, const char *format, ...)
{
  va_list arguments;

  if (self->error != NULL)
    return;

  va_start (arguments, format);
  g_autoptr (GError) cause = bd_error_new_valist (code, format, arguments);
  va_end (arguments);

  gboolean has_lines = self->line_number > 0;
  unsigned long long position = has_lines ? self->line_number : bd_input_get_offset (self);
  GError *error =
      g_error_new (BD_ERROR, (int) code, has_lines ? _ ("line %llu: %s") : _ ("byte %llu: %s"),
                   position, cause->message);

  bd_error_take_english (error, g_strdup_printf (has_lines ? "line %llu: %s" : "byte %llu: %s",
                                                 position, bd_error_get_english (cause)));
  bd_input_take_error (self, error);
}

void
bd_input_finish (BdInput *self)
{
  if (self->source_error != NULL)
    bd_input_take_error (self, g_steal_pointer (&self->source_error));
}

/* Reports progress, and fails if there is a reason to stop. */
static gboolean
may_go_on (BdInput *self)
{
  const BdInputOptions *options = &self->options;
  GError *error = NULL;
  guint64 consumed_bytes;
  guint64 size_bytes;

  bd_byte_source_get_progress (self->source, &consumed_bytes, &size_bytes);
  if (options->progress != NULL)
    options->progress (consumed_bytes, size_bytes, options->progress_data);

  if (g_cancellable_set_error_if_cancelled (options->cancellable, &error))
    bd_input_take_error (self, error);
  else if (options->sink_error != NULL && *options->sink_error != NULL)
    bd_input_fail (self, BD_ERROR_TOO_LARGE, "%s", (*options->sink_error)->message);
  else if (self->source->inner != NULL &&
           !bd_decode_check_ratio (self->end_offset, consumed_bytes, &error))
    bd_input_take_error (self, error);

  return self->error == NULL;
}

/* Moves the unread bytes to the front of a buffer that has room for one more read. */
static gboolean
make_room (BdInput *self)
{
  gsize n_unread = (gsize) (self->end - self->pos);
  gsize needed = n_unread + self->options.window_bytes;

  if (n_unread > BD_INPUT_MAX_TOKEN_BYTES)
    {
      bd_input_fail (self, BD_ERROR_TOO_LARGE, _ ("a single value or line is longer than %u MiB"),
                     (guint) (BD_INPUT_MAX_TOKEN_BYTES >> 20));
      return FALSE;
    }

  if (n_unread > 0 && self->pos != self->buffer)
    memmove (self->buffer, self->pos, n_unread);

  gboolean has_room = needed <= self->capacity;

  if (!has_room)
    {
      gsize capacity = needed + needed / 2;
      char *buffer = g_try_realloc (self->buffer, capacity + BD_INPUT_PADDING + 1);

      has_room = buffer != NULL;
      if (has_room)
        {
          self->buffer = buffer;
          self->capacity = capacity;
        }
    }

  if (self->buffer != NULL)
    {
      self->pos = self->buffer;
      self->end = self->buffer + n_unread;
    }
  if (!has_room)
    bd_input_fail (self, BD_ERROR_TOO_LARGE, _ ("there is not enough memory"));

  return has_room;
}

gboolean
bd_input_refill (BdInput *self)
{
  if (self->exhausted || !may_go_on (self) || !make_room (self))
    return FALSE;

  char *room = self->buffer + (self->end - self->pos);
  GError *error = NULL;
  gssize n = self->source->read (self->source, room, self->options.window_bytes, &error);

  if (n > 0)
    {
      self->end += n;
      self->end_offset += (guint64) n;
    }
  memset (room + MAX (n, 0), 0, BD_INPUT_PADDING + 1);
  self->exhausted = n <= 0;

  if (g_error_matches (error, BD_ERROR, BD_ERROR_CUT_SHORT))
    self->source_error = error;
  else if (error != NULL)
    bd_input_take_error (self, error);

  return n > 0;
}

static void
fail_in_record (BdInput *self)
{
  bd_input_fail (self, BD_ERROR_CUT_SHORT, N_ ("the file ends in the middle of a record"));
}

const guint8 *
bd_input_take (BdInput *self, gsize size)
{
  if (G_UNLIKELY (!bd_input_prefetch (self, size)))
    {
      fail_in_record (self);
      return NULL;
    }

  self->pos += size;
  return (const guint8 *) self->pos - size;
}

gboolean
bd_input_skip (BdInput *self, guint64 size)
{
  while (size > (guint64) (self->end - self->pos))
    {
      size -= (guint64) (self->end - self->pos);
      self->pos = self->end;
      if (!bd_input_refill (self))
        {
          fail_in_record (self);
          return FALSE;
        }
    }

  self->pos += size;
  return TRUE;
}

gboolean
bd_input_read_line (BdInput *self, BdSlice *line, gboolean *terminated)
{
  const char *newline;

  for (gsize n_searched = 0;;)
    {
      gsize n_unread = (gsize) (self->end - self->pos);

      newline = memchr (self->pos + n_searched, '\n', n_unread - n_searched);
      if (G_LIKELY (newline != NULL) || !bd_input_refill (self))
        break;
      n_searched = n_unread;
    }

  if (G_UNLIKELY (newline == NULL))
    {
      /* What is left of a stream that was cut short is not a whole line. */
      bd_input_finish (self);
      if (self->pos == self->end)
        return FALSE;
    }

  *line = bd_slice_between (self->pos, newline != NULL ? newline : self->end);
  self->pos += line->len + (newline != NULL);
  self->line_number++;

  /* Converting twice doubles the CR, and joining files leaves their byte order marks inside. */
  while (line->len > 0 && line->data[line->len - 1] == '\r')
    line->len--;
  if (G_UNLIKELY (line->data[0] == BD_BYTE_ORDER_MARK[0]))
    *line = bd_decode_skip_marks (*line);
  if (terminated != NULL)
    *terminated = newline != NULL;

  return TRUE;
}

guint64
bd_input_get_line_number (const BdInput *self)
{
  return self->line_number;
}

guint64
bd_input_get_offset (const BdInput *self)
{
  return self->end_offset - (guint64) (self->end - self->pos);
}
