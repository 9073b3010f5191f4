#pragma once

#include <glib.h>

#include "profile/bd-diagnostic.h"

/* Standard error: warnings, errors and progress. Any text is safe to pass. */

#define BD_CLI_NAME "backdraft-cli"

/* Each prints one line. A hint follows an error, without the program's name. */
void bd_console_warn (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* @name is that of the file that @warning is about, or NULL. */
void bd_console_print_warning (const char *name, const BdDiagnostic *warning);
void bd_console_print_error (const char *message);
void bd_console_print_hint (const char *hint);

/* Prints one line, and any choices that @error lists on indented lines of their own. */
void bd_console_report (const GError *error);

/* A line that is rewritten in place and wiped at the end. It shows only on a terminal, and only
 * once the work has taken long enough to be noticed.
 */
typedef struct
{
  gint64 due_us;
  gboolean is_shown;
} BdProgressLine;

BdProgressLine bd_progress_line (void);
gboolean bd_progress_line_is_due (const BdProgressLine *self);
void bd_progress_line_show (BdProgressLine *self, const char *text);
void bd_progress_line_clear (BdProgressLine *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdProgressLine, bd_progress_line_clear)
