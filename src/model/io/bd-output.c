#include "io/bd-output.h"

#include <errno.h>
#include <unistd.h>

static gboolean
write_to_fd (BdSlice bytes, gpointer user_data, GError **error)
{
  int fd = GPOINTER_TO_INT (user_data);

  while (bytes.len > 0)
    {
      gssize n_written = write (fd, bytes.data, bytes.len);
      int code = errno;

      if (n_written >= 0)
        bytes = bd_slice_between (bytes.data + n_written, bd_slice_end (bytes));
      else if (code == EAGAIN) /* whoever made the pipe may have left it non-blocking */
        g_poll (&(GPollFD){ .fd = fd, .events = G_IO_OUT }, 1, -1);
      else if (code != EINTR)
        {
          g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
          return FALSE;
        }
    }

  return TRUE;
}

static gboolean
write_to_string (BdSlice bytes, gpointer user_data, GError **error)
{
  g_string_append_len (user_data, bytes.data, (gssize) bytes.len);
  return TRUE;
}

void
bd_output_init (BdOutput *self, BdWriteFunc write, gpointer user_data)
{
  char *buffer = g_malloc (BD_OUTPUT_BUFFER_BYTES);

  *self = (BdOutput){ .pos = buffer, .buffer = buffer, .write = write, .user_data = user_data };
}

void
bd_output_init_for_fd (BdOutput *self, int fd)
{
  bd_output_init (self, write_to_fd, GINT_TO_POINTER (fd));
}

void
bd_output_init_for_string (BdOutput *self, GString *string)
{
  bd_output_init (self, write_to_string, string);
}

void
bd_output_clear (BdOutput *self)
{
  g_clear_pointer (&self->buffer, g_free);
  g_clear_error (&self->error);
}

gboolean
bd_output_flush (BdOutput *self, GError **error)
{
  if (self->error == NULL && self->pos > self->buffer)
    self->write (bd_slice_between (self->buffer, self->pos), self->user_data, &self->error);
  self->pos = self->buffer;

  if (self->error != NULL && error != NULL)
    g_propagate_error (error, g_error_copy (self->error));

  return self->error == NULL;
}

void
bd_output_write (BdOutput *self, BdSlice bytes)
{
  if (G_LIKELY (bytes.len <= BD_OUTPUT_BUFFER_BYTES))
    {
      bd_output_reserve (self, bytes.len);
      memcpy (self->pos, bytes.data, bytes.len);
      self->pos += bytes.len;
    }
  else if (bd_output_flush (self, NULL))
    self->write (bytes, self->user_data, &self->error);
}

void
bd_output_write_through (BdOutput *self, BdSlice bytes)
{
  if (bytes.len < BD_OUTPUT_BUFFER_BYTES / 2)
    bd_output_write (self, bytes);
  else if (bd_output_flush (self, NULL))
    self->write (bytes, self->user_data, &self->error);
}

char *
bd_output_steal_bytes (BdOutput *self, BdSlice bytes)
{
  char *buffer = self->buffer;

  if (bytes.data != buffer)
    return g_memdup2 (bytes.data, bytes.len);

  self->buffer = g_malloc (BD_OUTPUT_BUFFER_BYTES);
  return buffer;
}

void
bd_output_print (BdOutput *self, const char *text)
{
  bd_output_write (self, bd_slice_from_string (text));
}

void
bd_output_printf (BdOutput *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  bd_output_print (self, text);
}

void
bd_output_repeat (BdOutput *self, char byte, gsize count)
{
  for (gsize i = 0; i < count; i++)
    bd_output_put (self, byte);
}
