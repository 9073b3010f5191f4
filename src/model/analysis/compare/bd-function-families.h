#pragma once

#include "profile/bd-profile.h"

/* The first step of matching. A family is the functions, of any number of profiles, that have one
 * name and come from one file or library. Namesakes within a file are told apart later, by their
 * positions.
 */

/* Stable names (see bd-stable-name.h), as numbers of BdFamilies.words. 0 is none. */
typedef struct
{
  guint32 name;
  guint32 path;
  guint32 file; /* the last part of the path */
  guint32 library;
} BdFamilyKey;

typedef struct
{
  BdFamilyKey key;
  guint32 namesake; /* the previous family of that name, or BD_NONE */
  guint32 claim;    /* the last profile that has it, counted from 1 */
} BdFamily;

/* A zeroed table is empty. */
typedef struct
{
  BD_COLUMN (BdFamily) rows;
  BdInterner words;

  /* private */
  BdHashIndex index;
  BdIndexColumn last_namesakes; /* for each word */
  BdIndexColumn former_names;   /* likewise: what that file or library was called before, or 0 */
  guint32 n_profiles;
} BdFamilies;

/* Returns the family of each of the profile's functions, for g_free(). The addresses without
 * symbols in one library are one family, since an address means nothing in another build.
 */
guint32 *bd_families_add (BdFamilies *self, const BdProfile *profile, BdAllocator *allocator);
void bd_families_clear (BdFamilies *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdFamilies, bd_families_clear)
