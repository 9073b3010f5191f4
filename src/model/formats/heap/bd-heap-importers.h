#pragma once

#include "formats/bd-importer.h"

/* V8's sampling heap profile, .heapprofile. */
extern const BdImporter bd_heapprofile_importer;

/* heaptrack's interpreted log of every allocation and free. */
extern const BdImporter bd_heaptrack_importer;

/* The JSON of Valgrind's DHAT, and of the Rust crate of that name. */
extern const BdImporter bd_dhat_importer;
