#include "config.h"

#include "base/bd-error.h"

#include <glib/gi18n.h>

typedef struct
{
  char *english;
} BdErrorPrivate;

static void
bd_error_private_init (BdErrorPrivate *self)
{
  self->english = NULL;
}

static void
bd_error_private_copy (const BdErrorPrivate *self, BdErrorPrivate *copy)
{
  copy->english = g_strdup (self->english);
}

static void
bd_error_private_clear (BdErrorPrivate *self)
{
  g_free (self->english);
}

G_DEFINE_EXTENDED_ERROR (BdError, bd_error)

GError *
bd_error_new_valist (BdError code, const char *format, va_list arguments)
{
  va_list again;

  va_copy (again, arguments);
  GError *error = g_error_new_valist (BD_ERROR, (int) code, _ (format), arguments);
  bd_error_get_private (error)->english = g_strdup_vprintf (format, again);
  va_end (again);

  return error;
}

GError *
bd_error_new (BdError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  GError *error = bd_error_new_valist (code, format, arguments);
  va_end (arguments);

  return error;
}

const char *
bd_error_get_english (const GError *error)
{
  const char *english = error->domain == BD_ERROR ? bd_error_get_private (error)->english : NULL;

  return english != NULL ? english : error->message;
}

void
bd_error_take_english (GError *error, char *english)
{
  g_free (bd_error_get_private (error)->english);
  bd_error_get_private (error)->english = english;
}
