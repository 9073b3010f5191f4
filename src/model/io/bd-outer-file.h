#pragma once

#include <sys/stat.h>

/* The file that holds the bytes at a path. For a path that goes on into an archive, as
 * "runs.zip/1.json" does, that is the archive.
 */

/* Returns the start of @path that names the holder. Free it with g_free(). */
char *bd_outer_file_dup_path (const char *path);

/* stat() of the holder. */
int bd_outer_file_stat (const char *path, struct stat *status);
