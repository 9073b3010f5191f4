#pragma once

#include "formats/bd-importer.h"

/* Raw (Gecko) and processed profiles as JSON. One reader serves both: see bd-firefox-document.h. */
extern const BdImporter bd_firefox_importer;

/* Processed profiles as JsonSlabs. */
extern const BdImporter bd_json_slabs_importer;
