#pragma once

#include "formats/bd-exporter.h"
#include "io/bd-output-file.h"

/* Writing a profile to a file: the choice of format and compression, the file's name, and what the
 * format would lose.
 */

/* NULL-terminated. The first is our own way to save, and loses nothing. */
extern const BdExporter *const bd_exporters[];

typedef struct
{
  const BdExporter *exporter;
  BdCompression compression;
  BdMetricIndex metric; /* see BdExportJob; BD_NONE for the profile's default */
  guint n_threads;      /* 0 for as many as there are processors */
} BdExportOptions;

/* Both go by the end of @path. The first returns NULL for a suffix that tells no format. */
const BdExporter *bd_export_guess_format (const char *path);
BdCompression bd_export_guess_compression (const char *path);

/* Returns the name under which to write the profile called @name: "a.data.zst" gives "a.json.gz".
 */
char *bd_export_make_name (const char *name, const BdExporter *exporter, BdCompression compression);

/* Blocks while it writes. The same profile and options give the same bytes. */
gboolean bd_export (const BdProfile *profile,
                    const BdExportOptions *options,
                    BdOutput *output,
                    GCancellable *cancellable,
                    GError **error);

/* The same, and commits @file, which is called @name in errors. */
gboolean bd_export_to_file (const BdProfile *profile,
                            const BdExportOptions *options,
                            BdOutputFile *file,
                            const char *name,
                            GCancellable *cancellable,
                            GError **error);

/* Returns a sentence on what @profile has and the format cannot hold, or NULL if nothing. */
char *bd_export_describe_loss (const BdProfile *profile, const BdExportOptions *options);
