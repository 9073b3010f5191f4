#pragma once

#include "formats/bd-archive-path.h"

/* One recording may be spread over several files, its parts, which make sense only when they are
 * read together: the samples are in a kernel's trace, and the names of their methods in a user's.
 */

/* Sorts @paths into recordings by the heads of the files. Returns a GStrv for each recording, in
 * the order of their first paths. A pipe, or a file that cannot be read, is a recording by itself.
 */
GPtrArray *bd_parts_group (const char *const *paths, BdOpenArchives *archives);

/* If @path is an archive whose profiles are the parts of one recording, returns their paths.
 * Otherwise returns NULL.
 */
GStrv bd_parts_list_in_archive (const char *path, BdOpenArchives *archives);
