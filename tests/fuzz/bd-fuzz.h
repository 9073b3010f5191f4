#pragma once

#include "formats/bd-importer.h"

/* One parser under test. Its inputs are kept in tests/fuzz/inputs/NAME. */
typedef struct
{
  const char *name;
  const BdImporter *importer; /* or else... */
  gboolean (*parse) (GBytes *bytes);
} BdFuzzTarget;

/* Ends with an empty one. */
extern const BdFuzzTarget bd_fuzz_targets[];

/* Returns whether the parser accepted @bytes. Aborts where a contract is broken. */
gboolean bd_fuzz_target_run (const BdFuzzTarget *self, GBytes *bytes);

/* Works out all that the window and the command line can show of @profile. */
void bd_fuzz_analyse (const BdProfile *profile);

/* Exports @profile in one of the formats, or edits it, as @choice says. */
void bd_fuzz_write (const BdProfile *profile, guint32 choice);

/* The parsers of the files that name addresses and minified functions. */
gboolean bd_fuzz_parse_breakpad (GBytes *bytes);
gboolean bd_fuzz_parse_jitdump (GBytes *bytes);
gboolean bd_fuzz_parse_kallsyms (GBytes *bytes);
gboolean bd_fuzz_parse_macho (GBytes *bytes);
gboolean bd_fuzz_parse_msvc_name (GBytes *bytes);
gboolean bd_fuzz_parse_pdb (GBytes *bytes);
gboolean bd_fuzz_parse_perf_map (GBytes *bytes);
gboolean bd_fuzz_parse_sidecar (GBytes *bytes);
gboolean bd_fuzz_parse_source_map (GBytes *bytes);

/* Changes whole numbers, strings and items of a text, which keeps its syntax intact and so gets
 * further into a parser than changing bytes does. Returns the new size.
 */
gsize bd_fuzz_mutate_text (char *text, gsize size, gsize max_size, guint32 seed);
