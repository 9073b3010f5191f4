#pragma once

#include "analysis/query/bd-query.h"
#include "edit/bd-scrubber.h"
#include "profile/bd-diagnostic-codes.h"

/* Makes one profile of the threads of others. It copies only the table rows that something
 * reaches. The side tables and the marks of runs come along. The copy shares nothing with its
 * sources, which can be freed once the copier is.
 *
 * Add the sources and the tracks of the copy, route each thread that is to stay, and finish.
 */
typedef struct BdCopier BdCopier;
typedef struct BdCopySource BdCopySource;

/* Takes @scrubber, which may be NULL. All text of the copy passes through it, and screenshots are
 * then left out. */
BdCopier *bd_copier_new (BdScrubber *scrubber);
void bd_copier_free (BdCopier *self);

/* How a source changes on its way into the copy. Zeroed, it changes nothing. */
typedef struct
{
  gint64 shift_ns;      /* is added to all its times */
  const BdQuery *query; /* its range, hiding of idle rows, frame filter and transforms apply */
  const char *const
      *metric_ids; /* a new one for each metric; they must last until the copier finishes */
} BdCopyOptions;

/* The first source gives the format, the clock and the default metric. The result belongs to the
 * copier. */
BdCopySource *
bd_copier_add_source (BdCopier *self, const BdProfile *profile, BdCopyOptions options);

/* Adds a track like the source's @track, and routes that to it. Each id is copied, or is NULL for
 * the track's own. */
BdTrackIndex
bd_copier_add_track (BdCopySource *source, BdTrackIndex track, const char *pid, const char *tid);

/* Adds another thread to @target. The threads of one target must not overlap in time, unless they
 * have no metric in common. */
void bd_copier_route (BdCopySource *source, BdTrackIndex track, BdTrackIndex target);

/* A run starts at @time_ns of the copy. See profile/bd-runs.h. */
void bd_copier_start_run (BdCopier *self, gint64 time_ns);

/* Tells when parts of the copy were recorded, where its sources no longer do. See BdRunStamp. */
void bd_copier_add_stamps (BdCopier *self, const GArray *stamps);

/* Adds to the warnings of the sources. @signature has no arguments. */
void bd_copier_warn (BdCopier *self, const char *signature);

/* Call it once. Fails with BD_ERROR_BAD_QUERY if sources measure one metric in different units or
 * the range holds nothing, and as bd_builder_finish() and bd_call_path_table_new() do.
 */
BdProfile *bd_copier_finish (BdCopier *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCopier, bd_copier_free)
