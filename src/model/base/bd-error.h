#pragma once

#include <glib.h>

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
