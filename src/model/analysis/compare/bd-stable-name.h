#pragma once

#include <glib.h>

/* Names without the parts that change from one build or run to the next. Each function replaces the
 * contents of @stable.
 */

/* A URL or a path loses its scheme, host, port, query and content hashes:
 * "http://localhost:8000/js/app.3f2a9c1b.js?v=2" gives "/js/app.js".
 */
void bd_stable_name_of_file (GString *stable, const char *file);

/* A library loses its folder, version, hash and process id: "libz.so.1.2" gives "libz.so". */
void bd_stable_name_of_library (GString *stable, const char *library);

/* A function or a task may quote a URL, which is treated as a file is. */
void bd_stable_name_of_text (GString *stable, const char *text);

/* Whether two stable names of files could be one with a hash that was not told from a word: they
 * have one extension, and their first words are the same or are both hashes.
 */
gboolean bd_stable_names_may_differ_by_hash (const char *name, const char *other);
