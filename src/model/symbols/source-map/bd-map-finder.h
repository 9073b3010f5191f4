#pragma once

#include "profile/bd-scripts.h"
#include "symbols/bd-symbol-search.h"
#include "symbols/source-map/bd-source-map.h"

/* Finds the source maps that may be a script's. Nothing is fetched, and whatever a profile names,
 * no file is opened that lies outside the places of the search and the profile's own folder.
 */

/* A file that is a map, or a script that ends with its map as a `data:` URL. */
typedef struct
{
  BdSymbolFile *file;
  gboolean is_script;
  guint
      likeness; /* how many parts at the end of its path are as in the URL; 0 if its name differs */
} BdMapCandidate;

/* Returns an array of BdMapCandidate for the script at @url, the most alike first. @map_url is what
 * the recording says of its map, or empty. Otherwise a copy of the script may say it, or the map
 * has the script's name and `.map`.
 */
GArray *bd_map_finder_list (BdSymbolSearch *search, const char *url, const char *map_url);

/* The map and the error belong to the cache of @search. One of them is NULL. */
const BdSourceMap *
bd_map_finder_open (BdSymbolSearch *search, const BdMapCandidate *candidate, const GError **error);

/* Returns the URL in the last `//# sourceMappingURL=` of @script, or the empty slice. */
BdSlice bd_map_finder_read_comment (BdSlice script);
