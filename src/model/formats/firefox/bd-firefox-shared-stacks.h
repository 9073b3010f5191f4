#pragma once

#include "formats/firefox/bd-firefox-stacks.h"

/* What the threads of a process share in the model. A processed file has all that it takes before
 * its threads, so a second processor can make it while those are read.
 */
struct BdFirefoxSharedStacks
{
  BdIndexColumn categories; /* the model's index for each of the file's */
  BdFirefoxStacks stacks;
  GError *error; /* why the shared tables do not fit together */
};

/* Adds the categories of @process to @builder, and its shared stacks if their tables are whole. */
BdFirefoxSharedStacks *bd_firefox_shared_stacks_new (const BdFirefoxProcess *process,
                                                     BdBuilder *builder);
void bd_firefox_shared_stacks_free (BdFirefoxSharedStacks *self);

/* Reads the list of threads with @read_thread. If all that they need has come before, it makes the
 * shared stacks of @process meanwhile.
 */
void bd_firefox_shared_stacks_make_during (BdFirefoxProcess *process,
                                           BdFirefoxReader *reader,
                                           BdFirefoxValueFunc read_thread);
