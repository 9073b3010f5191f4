#pragma once

#include "profile/bd-interner.h"

/* Recognises URLs and paths in free text. Where it is in doubt it says yes. */

/* The hosts and the paths of the URLs that have been seen. Zeroed, it is empty. */
typedef struct
{
  BdInterner parts;
  BdAllocator allocator;
} BdUrlParts;

void bd_url_parts_learn (BdUrlParts *self, BdSlice text);
void bd_url_parts_clear (BdUrlParts *self);

/* Takes the next word from @text: it ends at white space, double quotes or angle brackets. */
BdSlice bd_locator_take_word (BdSlice *text);

/* Both return where it starts in @word, or NULL. It reaches to the word's end. */
const char *bd_locator_find_url (BdSlice word, const BdUrlParts *known);
const char *bd_locator_find_path (BdSlice word);

/* Returns where a path ends that may go on, after a space, in @rest. */
const char *bd_locator_extend_path (BdSlice rest);

/* Leaves out the punctuation that closes a sentence or a bracket around @locator. */
BdSlice bd_locator_trim (BdSlice locator);
