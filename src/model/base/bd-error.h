#pragma once

#include <glib.h>

/* Backdraft's error domain. Its codes decide the exit status of the command line. */

#define BD_ERROR (bd_error_quark ())

/* Cancellation and failures of the operating system use G_IO_ERROR instead. */
typedef enum
{
  BD_ERROR_UNKNOWN_FORMAT,
  BD_ERROR_MALFORMED,
  BD_ERROR_CUT_SHORT, /* the input ended in the middle of something */
  BD_ERROR_TOO_LARGE, /* out of memory, or past a documented limit */
  BD_ERROR_BAD_QUERY, /* the user asked for something that the profile does not have */
} BdError;

GQuark bd_error_quark (void);

/* An error with BD_ERROR_CUT_SHORT is quoted by a warning, which may be saved, and saved files are
 * in no reader's language. So these translate the @format, which N_() marks, and keep the English
 * message too.
 */
GError *bd_error_new (BdError code, const char *format, ...) G_GNUC_PRINTF (2, 3);
GError *bd_error_new_valist (BdError code, const char *format, va_list arguments)
    G_GNUC_PRINTF (2, 0);
void bd_error_take_english (GError *error, char *english);

/* Gives the error's own message if it was made in another way. */
const char *bd_error_get_english (const GError *error);
