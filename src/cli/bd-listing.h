#pragma once

#include "cli/bd-report.h"
#include "cli/bd-text-table.h"

/* What the commands that list moments of a recording have in common. */
typedef struct
{
  BdOutput *output;
  gboolean json;
  BdProfile *profile;
  BdQuery *query;
  guint32 limit; /* 0 for none */
} BdListing;

/* Loads the invocation's first file. Without @limit_text, JSON has all rows
 * and text the first @default_limit. Clear @self even after a failure.
 */
gboolean bd_listing_open (BdListing *self,
                          const BdInvocation *invocation,
                          const char *limit_text,
                          guint32 default_limit,
                          GError **error);
void bd_listing_clear (BdListing *self);

guint32 bd_listing_count_shown (const BdListing *self, guint32 n_rows);

/* Opens the document, with "count" for all rows and then the array @key. */
BdJsonWriter bd_listing_begin_json (const BdListing *self, const char *key, guint32 n_rows);
void bd_listing_end_json (const BdListing *self, BdJsonWriter *json);

/* "pid", "tid", "thread". */
void bd_listing_add_track (const BdListing *self, BdJsonWriter *json, BdTrackIndex track);

/* Fills a cell with milliseconds from the profile's start, as --range takes them. */
void bd_listing_add_start (const BdListing *self, BdTextTable *table, gint64 time_ns);

/* Fills a cell with a duration, or a dash for 0. */
void bd_listing_add_part (BdTextTable *table, gint64 duration_ns);

/* Finishes the table and says how many rows it leaves out. With no rows, prints @empty_text. */
void bd_listing_end_text (const BdListing *self,
                          BdTextTable *table,
                          guint32 n_rows,
                          const char *empty_text);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdListing, bd_listing_clear)
