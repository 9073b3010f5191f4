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

typedef struct
{
  const char *pid;
  const char *tid;
  const char *process_name;
  const char *name;
  gboolean is_main;
  BdTrackKind kind;
} BdThreadIdentity;

BdThreadIdentity bd_thread_identity (const BdProfile *profile, BdTrackIndex track);

BdCopier *bd_copier_new (void);
void bd_copier_free (BdCopier *self);

/* @shift_ns is added to all its times. The first source gives the format, the clock and the
 * default metric. The result belongs to the copier.
 */
BdCopySource *bd_copier_add_source (BdCopier *self, const BdProfile *profile, gint64 shift_ns);

/* The texts are copied. */
BdTrackIndex bd_copier_add_track (BdCopier *self, const BdThreadIdentity *identity);

/* Threads with one @target must not overlap in time, unless they have no metric in common. */
void
bd_copier_route (BdCopier *self, BdCopySource *source, BdTrackIndex track, BdTrackIndex target);

/* Adds a track like the source's @track, and routes that to it. */
void bd_copier_keep_track (BdCopier *self, BdCopySource *source, BdTrackIndex track);

/* Applies the range, the hiding of idle rows, the frame filter and the transforms of @query. */
void bd_copy_source_set_query (BdCopySource *self, const BdQuery *query);

/* @id must last until the copier finishes. */
void bd_copy_source_rename_metric (BdCopySource *self, BdMetricIndex metric, const char *id);

/* A run starts at @time_ns of the copy. See profile/bd-runs.h. */
void bd_copier_start_run (BdCopier *self, gint64 time_ns);

/* All text of the copy passes through @scrubber, and screenshots are left out. */
void bd_copier_take_scrubber (BdCopier *self, BdScrubber *scrubber);

/* Adds to the warnings of the sources. @signature has no arguments. */
void bd_copier_warn (BdCopier *self, const char *signature);

/* Call it once. Fails with BD_ERROR_BAD_QUERY if sources measure one metric in different units or
 * the range holds nothing, and as bd_builder_finish() and bd_call_path_table_new() do.
 */
BdProfile *bd_copier_finish (BdCopier *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdCopier, bd_copier_free)
