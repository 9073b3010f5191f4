#pragma once

#include "analysis/events/bd-jank.h"
#include "analysis/events/bd-marker-summary.h"
#include "analysis/events/bd-requests.h"
#include "profile/bd-packet-log.h"
#include "profile/bd-shift-log.h"
#include "report/table/bd-table-source.h"

/* The descriptions of the tables whose rows are moments of a recording.
 *
 * Each has its start twice for people: as "start", with its unit, and as "range_start", in the
 * milliseconds that --range takes.
 */

typedef struct
{
  BdTrackIndex track;
  BdRange range;
  guint64 key; /* identifies its row from one query to the next */
} BdMoment;

typedef struct BdEventRows BdEventRows;

/* The data of @source is a BdEventRows. */
typedef struct
{
  const char *id; /* in JSON */
  BdTableSource source;
  gboolean (*list) (BdEventRows *self, GError **error);
  BdMoment (*locate) (const BdEventRows *self, BdItem item);
} BdEventTable;

extern const BdEventTable bd_marker_table;
extern const BdEventTable bd_marker_summary_table; /* a row's moment is its longest marker */
extern const BdEventTable bd_request_table;
extern const BdEventTable bd_jank_table;
extern const BdEventTable bd_shift_table;

typedef struct
{
  const BdEventTable *table;
  BdMarkerOrder order; /* these two are for bd_marker_table */
  gboolean descending;
} BdEventChoice;

/* The rows of one table for one query. It owns its profile and its results. */
struct BdEventRows
{
  const BdEventTable *table;
  BdProfile *profile;

  /* Valid only while the rows are listed. */
  const BdQuery *query;
  BdEventChoice choice;
  GCancellable *cancellable;

  guint32 n_rows;
  BdMarkerList *list;
  BdMarkerSummary *summary;
  const BdRequestLog *requests;
  const BdPacketLog *packets; /* NULL without a capture */
  BdJanks *janks;
  const BdShiftLog *shifts;
  BdIndexColumn chosen; /* for each item, its row of @requests, @janks or @shifts */
};

/* Clear @self even if this fails. */
gboolean bd_event_rows_init (BdEventRows *self,
                             const BdProfile *profile,
                             const BdQuery *query,
                             BdEventChoice choice,
                             GCancellable *cancellable,
                             GError **error);
void bd_event_rows_clear (BdEventRows *self);

const BdRequest *bd_event_rows_get_request (const BdEventRows *self, BdItem item);
const BdExchange *bd_event_rows_get_exchange (const BdEventRows *self, BdItem item); /* or NULL */
const BdJank *bd_event_rows_get_jank (const BdEventRows *self, BdItem item);

/* The fields that these tables share. Each numbers its own from BD_N_MOMENT_FIELDS on. */
enum
{
  BD_MOMENT_PID,
  BD_MOMENT_TID,
  BD_MOMENT_THREAD,
  BD_MOMENT_START_MS,
  BD_MOMENT_START,
  BD_MOMENT_RANGE_START,
  BD_MOMENT_DURATION,
  BD_N_MOMENT_FIELDS,
};

/* clang-format off */
#define BD_MOMENT_COLUMNS                                                                          \
  { "pid", BD_MOMENT_PID },                                                                        \
  { "tid", BD_MOMENT_TID },                                                                        \
  { "thread", BD_MOMENT_THREAD, BD_TABLE_TEXT, N_ ("Thread") },                                    \
  { "start_ms", BD_MOMENT_START_MS },                                                              \
  { "start", BD_MOMENT_START, BD_TABLE_NUMBER, N_ ("Start"), BD_FOR_PEOPLE },                      \
  { "range_start", BD_MOMENT_RANGE_START, BD_TABLE_NUMBER, N_ ("Start (ms)"), BD_FOR_PEOPLE }
/* clang-format on */

BdCell bd_moment_get_cell (const BdProfile *profile, BdMoment moment, guint field);

/* Adds to a list such as "DNS 2 ms, Server 40 ms", unless @part_ns is 0. */
void bd_parts_append (GString *text, const char *label, gint64 part_ns);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdEventRows, bd_event_rows_clear)
