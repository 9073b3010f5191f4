#pragma once

#include <glib.h>

/* A third of a large load can go on page faults, and huge pages make them five hundred times fewer.
 * These are only hints: nothing but speed depends on them.
 */

/* Sets the C library's heap up for a program that loads, answers and ends. It then gives memory
 * back late. Call it before starting any thread.
 */
void bd_malloc_tune_for_batch (void);

/* Call this for a block from malloc() that is about to be filled. */
void bd_malloc_expect_use (gpointer block, gsize size);

/* For a block that is filled from front to back, each time a part of it has been. */
void bd_malloc_report_filled (gconstpointer start, gconstpointer end, gconstpointer block_end);
