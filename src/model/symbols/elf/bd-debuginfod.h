#pragma once

#include "symbols/bd-symbol-search.h"

/* The client for debuginfod servers, which hand out binaries and debug files by build id. */

typedef enum
{
  BD_DEBUGINFOD_BINARY,
  BD_DEBUGINFOD_DEBUG_FILE,
} BdDebuginfodPart;

/* Downloads a file into the user's debuginfod cache and returns its path there. Returns NULL if no
 * server has it, and at once if @search has debuginfod off. This is the only use of the network.
 */
char *bd_debuginfod_fetch (const BdSymbolSearch *search,
                           BdDebuginfodPart part,
                           const char *build_id,
                           GCancellable *cancellable);

/* Returns the signature of a warning on why no download can work, or NULL if one might. */
const char *bd_debuginfod_get_obstacle (void);
