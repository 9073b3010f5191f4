#pragma once

#include <sys/stat.h>

/* stat() of the file that holds the bytes at @path. For a path that goes on into an archive, as
 * "runs.zip/1.json" does, that is the archive.
 */
int bd_holder_stat (const char *path, struct stat *status);
