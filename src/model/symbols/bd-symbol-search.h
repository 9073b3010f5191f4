#pragma once

#include "io/bd-file-facts.h"
#include "symbols/bd-library-id.h"
#include "symbols/bd-symbol-file.h"

/* Where symbols are looked for, with a cache of what was found there. It is reference-counted and
 * safe to share between threads, and between the files of a batch.
 */

typedef enum
{
  BD_SYMBOL_SEARCH_LOCAL = 0,
  BD_SYMBOL_SEARCH_DEBUGINFOD = 1 << 0, /* also ask the servers in DEBUGINFOD_URLS */
  BD_SYMBOL_SEARCH_PREFETCH = 1 << 1,   /* fill the cache while a profile is loaded */
} BdSymbolSearchFlags;

typedef struct BdSymbolSearch
{
  const char *const *places;
  BdSymbolSearchFlags flags;
  char *profile_path; /* NULL if the profile is no file */
  BdFileFacts
      profile_facts; /* zeroed if the profile is no regular file; standard input may be one */

  /* private */
  struct BdSymbolCache *cache;
} BdSymbolSearch;

/* @places, which may be NULL, are folders, zip or tar files, and single symbol files. Nothing is
 * read until it is needed.
 */
BdSymbolSearch *bd_symbol_search_new (const char *const *places, BdSymbolSearchFlags flags);

/* Returns a search that shares the places and the cache of @base, and also looks beside the profile
 * at @path. @base is NULL for the defaults; @path is NULL or "-" for a profile that is no file.
 */
BdSymbolSearch *bd_symbol_search_new_for_profile (BdSymbolSearch *base, const char *path);

BdSymbolSearch *bd_symbol_search_ref (BdSymbolSearch *self);
void bd_symbol_search_unref (BdSymbolSearch *self);

/* The functions below add to @candidates, an array from bd_symbol_files_new(), and add no file
 * twice. */
void bd_symbol_candidates_add (GPtrArray *candidates, const char *path);

/* Adds @relative_path in each place that is a folder, and then each file with its last part as its
 * name, anywhere in the places.
 */
void
bd_symbol_search_add_given (BdSymbolSearch *self, const char *relative_path, GPtrArray *candidates);

/* The same for a file from Windows, where the case of a name means nothing. */
void bd_symbol_search_add_given_in_any_case (BdSymbolSearch *self,
                                             const char *relative_path,
                                             GPtrArray *candidates);

/* Adds the places that are single files, whatever their names. */
void bd_symbol_search_add_single_files (BdSymbolSearch *self, GPtrArray *candidates);

/* Adds @relative_path in the profile's own folder. */
void bd_symbol_search_add_beside (const BdSymbolSearch *self,
                                  const char *relative_path,
                                  GPtrArray *candidates);

/* Moves the candidates whose paths hold @hint to the front, and keeps the order otherwise. A member
 * of an archive must be unpacked to be checked, so the likeliest should be tried first.
 */
void bd_symbol_candidates_prefer (GPtrArray *candidates, const char *hint);

/* Returns a key for the cache that holds all on which the search for a library's files depends. */
char *
bd_symbol_search_dup_key (const BdSymbolSearch *self, const char *kind, const BdLibraryId *id);

typedef gpointer (*BdSymbolCacheFunc) (BdSymbolSearch *search, gconstpointer data);

/* Returns the value cached under @key, which the first caller makes with @create while the others
 * wait. It lives as long as the search, and may be NULL.
 */
gpointer bd_symbol_search_ensure (BdSymbolSearch *self,
                                  const char *key,
                                  BdSymbolCacheFunc create,
                                  gconstpointer create_data,
                                  GDestroyNotify free_value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdSymbolSearch, bd_symbol_search_unref)
