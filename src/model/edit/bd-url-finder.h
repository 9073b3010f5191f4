#pragma once

#include "base/bd-interner.h"

/* Recognises URLs and paths in free text. Where it is in doubt it says yes. */

/* Adds the hosts and the paths of the URLs in @text to @known. */
void bd_url_finder_learn (BdInterner *known, BdAllocator *allocator, BdSlice text);

/* Takes the next word from @text: it ends at white space, double quotes or angle brackets. */
BdSlice bd_url_finder_take_word (BdSlice *text);

/* Both return where it starts in @word, or NULL. */
const char *bd_url_finder_find_url (BdSlice word, const BdInterner *known);
const char *bd_url_finder_find_path (BdSlice word);

/* Returns the URL or path that @text starts with, without the punctuation that closes a sentence or
 * a bracket around it.
 */
BdSlice bd_url_finder_take (BdSlice text, gboolean is_path);

/* Both return the last part, which names the file. It is empty if there is none. */
BdSlice bd_url_finder_get_url_name (BdSlice url);
BdSlice bd_url_finder_get_path_name (BdSlice path);

/* Tells whether @path lies among the operating system's own programs and libraries. */
gboolean bd_url_finder_is_of_system (BdSlice path);
