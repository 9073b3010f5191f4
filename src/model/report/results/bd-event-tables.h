#pragma once

#include "analysis/events/bd-jank.h"
#include "analysis/events/bd-marker-summary.h"
#include "analysis/events/bd-requests.h"
#include "analysis/memory/bd-window-ranking.h"
#include "report/table/bd-table-source.h"

/* The descriptions of the tables whose rows are moments of a recording.
 *
 * Each has its start twice for people: as "start", with its unit, and as "range_start", in the
 * milliseconds that --range takes.
 */

/* The rows of one of the next four sources, for one query. It owns its profile and its results. */
typedef struct
{
  BdProfile *profile;
  guint32 n_rows;

  BdMarkerList *list;
  BdMarkerSummary *summary;
  const BdRequestLog *requests;
  BdJanks *janks;
  BdIndexColumn chosen; /* for each item, its row of @requests or @janks */
} BdEventRows;

extern const BdTableSource bd_marker_source;
extern const BdTableSource bd_marker_summary_source;
extern const BdTableSource bd_request_source;
extern const BdTableSource bd_jank_source;

/* Each fills in the rows of one source, once the profile is set. */
gboolean bd_event_rows_list_markers (BdEventRows *self,
                                     const BdQuery *query,
                                     BdMarkerOrder order,
                                     gboolean descending,
                                     GCancellable *cancellable,
                                     GError **error);
gboolean bd_event_rows_summarize (BdEventRows *self,
                                  const BdQuery *query,
                                  GCancellable *cancellable,
                                  GError **error);
gboolean bd_event_rows_list_requests (BdEventRows *self, const BdQuery *query, GError **error);
gboolean bd_event_rows_list_janks (BdEventRows *self, const BdQuery *query, GError **error);
void bd_event_rows_clear (BdEventRows *self);

const BdRequest *bd_event_rows_get_request (const BdEventRows *self, BdItem item);
const BdJank *bd_event_rows_get_jank (const BdEventRows *self, BdItem item);

/* "1,204.337 ms", from the start of the profile. */
BdCell bd_cell_start (const BdProfile *profile, gint64 time_ns);

/* Garbage collections. It borrows all that it points to. */
typedef struct
{
  const BdProfile *profile;
  const BdGcList *gcs;
  const guint32 *listed;  /* for each item, its row of @gcs */
  BdWindowRanker *ranker; /* finds what triggered each; may be NULL */
  guint32 n_top;          /* how many functions of each ranking JSON has */
} BdGcRows;

extern const BdTableSource bd_gc_source;

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdEventRows, bd_event_rows_clear)
