#pragma once

#include "formats/firefox/bd-firefox-frames.h"

/* Maps the rows of one stack table to stacks of the model. Set @frames in a zeroed struct. */
typedef struct
{
  BdFirefoxFrames frames;

  /* private */
  gboolean has_return_addresses;
  guint32 n_stacks;
  BdFrameIndex *frame_cache; /* two for each row: as a leaf, and as a caller */
  BdStackIndex *callers;     /* for rows that have callees */
  BdStackIndex *leaves;      /* on demand */
} BdFirefoxStacks;

/* Checks the tables and adds the stacks that have callees. Fails, with a clause that says why, if
 * the tables do not fit together. The allocator reports cancelling and lack of memory.
 */
gboolean bd_firefox_stacks_prepare (BdFirefoxStacks *self, GError **error);
void bd_firefox_stacks_clear (BdFirefoxStacks *self);

BdStackIndex bd_firefox_stacks_add_leaf (BdFirefoxStacks *self, guint32 row);

/* Gives BD_NONE for BD_NONE, and for a row that the table lacks, which it counts in @n_dangling. */
static inline BdStackIndex
bd_firefox_stacks_get (BdFirefoxStacks *self, guint32 row, guint64 *n_dangling)
{
  if (G_UNLIKELY (row >= self->n_stacks))
    {
      *n_dangling += row != BD_NONE;
      return BD_NONE;
    }

  return G_LIKELY (self->leaves[row] != BD_NONE) ? self->leaves[row]
                                                 : bd_firefox_stacks_add_leaf (self, row);
}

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

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdFirefoxStacks, bd_firefox_stacks_clear)
