#pragma once

#include "formats/pprof/bd-pprof-document.h"

/* Adds the document's libraries, functions and frames, and resolves BdPprofDocument.stacks. */
void bd_pprof_stacks_resolve (BdPprofDocument *document, BdBuilder *builder);
