#pragma once

#include "formats/bd-importer.h"

/* If @head starts a well-known kind of file that no importer reads, returns a translated message
 * that says what it is and how to get a profile from it. Otherwise returns NULL.
 */
const char *bd_foreign_formats_explain (const BdHead *head);
