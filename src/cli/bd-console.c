#include "config.h"

#include "cli/bd-console.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#include "base/bd-error.h"
#include "profile/bd-format.h"
#include "report/wording/bd-diagnostic-text.h"

#define PROGRESS_DELAY_US (250 * G_TIME_SPAN_MILLISECOND)
#define PROGRESS_PERIOD_US (100 * G_TIME_SPAN_MILLISECOND)

#define WIPE_LINE "\r\033[K"

/* Not g_printerr(): in the C locale that turns all but ASCII into question marks. */
static void
print_between (const char *prefix, const char *text, const char *suffix)
{
  g_autofree char *printable = bd_format_printable (text);

  (void) fprintf (stderr, "%s%s%s", prefix, printable, suffix);
}

void
bd_console_warn (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *line = g_strdup_printf (_ ("warning: %s"), message);

  print_between (BD_CLI_NAME ": ", line, "\n");
}

void
bd_console_print_warning (const char *name, const BdDiagnostic *warning)
{
  g_autofree char *sentence = bd_diagnostic_describe (warning);

  if (name != NULL)
    bd_console_warn ("%s: %s", name, sentence);
  else
    bd_console_warn ("%s", sentence);
}

void
bd_console_print_error (const char *message)
{
  print_between (BD_CLI_NAME ": ", message, "\n");
}

void
bd_console_print_hint (const char *hint)
{
  print_between ("", hint, "\n");
}

static gboolean
is_list_item (const char *line)
{
  return g_str_has_prefix (line, "  ");
}

/* Only these errors list choices. Any other line break comes from a name. */
void
bd_console_report (const GError *error)
{
  gboolean has_list = g_error_matches (error, BD_ERROR, BD_ERROR_BAD_QUERY) ||
                      g_error_matches (error, BD_ERROR, BD_ERROR_UNKNOWN_FORMAT);
  g_auto (GStrv) lines = g_strsplit (error->message, "\n", -1);

  for (gsize i = 0; lines[i] != NULL; i++)
    {
      const char *next = lines[i + 1];
      gboolean ends_line =
          next == NULL || (has_list && (is_list_item (next) || (i > 0 && is_list_item (lines[i]))));

      print_between (i == 0 ? BD_CLI_NAME ": " : "", lines[i], ends_line ? "\n" : "\\n");
    }
}

BdProgressLine
bd_progress_line (void)
{
  gboolean can_rewrite = isatty (STDERR_FILENO) && g_strcmp0 (g_getenv ("TERM"), "dumb") != 0;

  return (BdProgressLine){
    .due_us = can_rewrite ? g_get_monotonic_time () + PROGRESS_DELAY_US : G_MAXINT64,
  };
}

gboolean
bd_progress_line_is_due (const BdProgressLine *self)
{
  return g_get_monotonic_time () >= self->due_us;
}

void
bd_progress_line_show (BdProgressLine *self, const char *text)
{
  if (!bd_progress_line_is_due (self))
    return;

  print_between (WIPE_LINE, text, "");
  self->is_shown = TRUE;
  self->due_us = g_get_monotonic_time () + PROGRESS_PERIOD_US;
}

void
bd_progress_line_clear (BdProgressLine *self)
{
  if (self->is_shown)
    print_between (WIPE_LINE, "", "");
  self->is_shown = FALSE;
}
