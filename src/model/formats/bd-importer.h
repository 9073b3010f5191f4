#pragma once

#include "io/bd-input.h"
#include "profile/bd-builder.h"
#include "symbols/bd-symbol-search.h"

/* The start of a decoded file, for telling its format. The loader tries again with more of the
 * file while no importer is certain.
 */
typedef struct
{
  BdSlice bytes; /* padded for bd_input_init_for_slice() and bd_json_path_*() */
  gboolean is_whole_file;
  char json_opener;     /* '{' or '[' if the file starts like JSON, else 0 */
  GPtrArray *json_keys; /* the outermost object's keys, as far as @bytes goes */
} BdHead;

gboolean bd_head_has_key (const BdHead *self, const char *key);

typedef enum
{
  BD_MATCH_NO,
  BD_MATCH_DOUBTFUL, /* it fits, but so would a file that is no profile */
  BD_MATCH_POSSIBLE, /* chosen if no importer is certain */
  BD_MATCH_CERTAIN,
} BdMatch;

typedef struct
{
  const char *id;    /* the `format` of reports; read() may set a more exact one */
  const char *title; /* marked with N_() */

  BdMatch (*sniff) (const BdHead *head);

  /* Reads the whole input, from its first byte, and reports faults with bd_input_fail(). After
   * BD_ERROR_CUT_SHORT the builder must hold only whole records: the loader then gives them to the
   * user with a warning, or reports the error if there are none.
   */
  void (*read) (BdInput *input, BdBuilder *builder);

  /* Replaces read() in a format that needs other files to be read at all, as for unwinding. */
  void (*read_with_symbols) (BdInput *input, BdBuilder *builder, BdSymbolSearch *symbols);
} BdImporter;

/* NULL-terminated. The first of equally good matches wins. */
extern const BdImporter *const bd_importers[];
