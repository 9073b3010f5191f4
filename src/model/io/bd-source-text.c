#include "config.h"

#include "io/bd-source-text.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bd-utf8.h"
#include "io/bd-file-source.h"

#define PARAGRAPH_SEPARATOR 0x2029

static char *
dup_path_part (const char *recorded)
{
  g_autoptr (GUri) uri = strstr (recorded, "://") != NULL
                             ? g_uri_parse (recorded, G_URI_FLAGS_PARSE_RELAXED, NULL)
                             : NULL;

  return g_strdup (uri != NULL ? g_uri_get_path (uri) : recorded);
}

static gboolean
is_regular (const char *path)
{
  return g_file_test (path, G_FILE_TEST_IS_REGULAR);
}

static char *
locate (const char *recorded, const char *const *roots, gboolean may_leave_roots)
{
  g_autofree char *path = dup_path_part (recorded);
  gboolean is_local =
      path[0] == '/' && (recorded[0] == '/' || g_str_has_prefix (recorded, "file:"));

  if (strlen (path) >= PATH_MAX)
    return NULL;

  /* Profiles from Windows are looked at here too. */
  g_autofree char *slashed = g_strdelimit (g_strdup (path), "\\", '/');
  const char *last_step_up = g_strrstr (slashed, "../");

  /* No end with a `..` in it is tried, since that would lead out of a root. */
  for (const char *end = last_step_up != NULL ? last_step_up + 2
                                              : slashed + g_str_has_prefix (slashed, "./");
       end != NULL && *end != '\0'; end = strchr (end + 1, '/'))
    for (guint i = 0; roots[i] != NULL; i++)
      {
        g_autofree char *candidate = g_build_filename (roots[i], end, NULL);

        if (is_regular (candidate))
          return g_steal_pointer (&candidate);
      }

  return may_leave_roots && is_local && is_regular (path) ? g_steal_pointer (&path) : NULL;
}

/* Reads no more than the size that the file declares, which is 0 for those of /proc. */
static GString *
read_descriptor (int fd, const char **cause)
{
  struct stat status;

  if (fstat (fd, &status) != 0)
    *cause = g_strerror (errno);
  else if (status.st_size > BD_SOURCE_TEXT_MAX_BYTES)
    *cause = _ ("It is too large");
  if (*cause != NULL)
    return NULL;

  g_autoptr (GString) bytes = g_string_set_size (g_string_new (NULL), (gsize) status.st_size);

  for (gsize done = 0; done < bytes->len && *cause == NULL;)
    {
      gssize n_read = read (fd, bytes->str + done, bytes->len - done);

      if (n_read > 0)
        done += (gsize) n_read;
      else if (n_read == 0)
        g_string_truncate (bytes, done);
      else if (errno != EINTR)
        *cause = g_strerror (errno);
    }

  if (*cause == NULL && strlen (bytes->str) < bytes->len)
    *cause = _ ("It is not text");

  return *cause == NULL ? g_steal_pointer (&bytes) : NULL;
}

static GString *
read_file (const char *path, GError **error)
{
  g_autoptr (GError) failure = NULL;
  int fd = bd_open_regular_file (path, &failure);
  const char *cause = fd < 0 ? failure->message : NULL;
  GString *bytes = fd >= 0 ? read_descriptor (fd, &cause) : NULL;
  g_autofree char *name = g_filename_display_name (path);

  if (fd >= 0)
    close (fd);
  if (bytes == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("“%s” cannot be shown. %s."), name,
                 cause);

  return bytes;
}

/* A text view would take other separators for new lines, and would stall on a minified script. */
static void
set_text (BdSourceText *self, BdSlice bytes)
{
  g_autofree char *valid = g_utf8_make_valid (bytes.data, (gssize) bytes.len);
  GString *text = g_string_sized_new (bytes.len);
  guint32 column = 0;

  for (const char *pos = valid; *pos != '\0'; pos = bd_utf8_next (pos))
    {
      gunichar character = g_utf8_get_char (pos);

      if (character == '\r' || character == PARAGRAPH_SEPARATOR)
        continue;

      self->n_lines += column == 0;
      column = character == '\n' ? 0 : column + 1;
      if (column <= BD_SOURCE_TEXT_MAX_LINE_CHARS)
        g_string_append_unichar (text, character);
      else if (column == BD_SOURCE_TEXT_MAX_LINE_CHARS + 1)
        g_string_append (text, "…");
    }

  self->text = g_string_free (text, FALSE);
}

BdSourceText *
bd_source_text_new (const char *recorded,
                    const char *const *roots,
                    gboolean may_leave_roots,
                    GError **error)
{
  g_autoptr (BdSourceText) self = g_new0 (BdSourceText, 1);

  self->path = locate (recorded, roots, may_leave_roots);
  if (self->path == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                   _ ("“%s” was not found. Choose the folder that holds the source."), recorded);
      return NULL;
    }

  g_autoptr (GString) bytes = read_file (self->path, error);

  if (bytes == NULL)
    return NULL;

  set_text (self, (BdSlice){ bytes->str, bytes->len });
  return g_steal_pointer (&self);
}

BdSourceText *
bd_source_text_new_embedded (const char *recorded, BdSlice text, GError **error)
{
  if (text.len > BD_SOURCE_TEXT_MAX_BYTES)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("“%s” cannot be shown. %s."), recorded,
                   _ ("It is too large"));
      return NULL;
    }

  BdSourceText *self = g_new0 (BdSourceText, 1);

  self->path = g_strdup (recorded);
  set_text (self, text);
  return self;
}

void
bd_source_text_free (BdSourceText *self)
{
  g_free (self->path);
  g_free (self->text);
  g_free (self);
}
