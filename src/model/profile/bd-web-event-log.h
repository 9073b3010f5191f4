#pragma once

#include "profile/bd-marker-ref.h"
#include "profile/bd-side-tables.h"

/* The side table of web events: the markers that a web developer looks at first, in the same terms
 * for every browser. They are what the user did, what the page timed, and what was on the screen.
 */

typedef enum
{
  /* These four are objectives of the causal graph too. */
  BD_WEB_MARK,        /* an instant that the page named */
  BD_WEB_MEASURE,     /* an interval that the page named */
  BD_WEB_MILESTONE,   /* a stage of loading, under its usual short name such as "LCP" */
  BD_WEB_INTERACTION, /* from an input until its result is on the screen; named after the event */

  BD_WEB_LAYOUT_SHIFT,

  /* A frame lasts until it is on the screen, or until the next one begins if that is sooner. */
  BD_WEB_FRAME,
  BD_WEB_PARTIAL_FRAME, /* it went to the screen without the main thread's update */
  BD_WEB_DROPPED_FRAME,

  /* An instant. Its name is the field of its marker that holds the picture. Stripping removes that
   * marker, and this row with it.
   */
  BD_WEB_SCREENSHOT,
} BdWebEventKind;

typedef struct
{
  BdRange range;

  /* An interaction's handlers ran in this part of @range. Before it lies the input delay, and after
   * it the presentation delay, which is empty if it is unknown. For other kinds it is all of
   * @range.
   */
  BdRange handlers;

  BdWebEventKind kind;
  const char *name; /* never NULL */
  BdMarkerRef marker;
} BdWebEvent;

typedef struct
{
  BdSideTables side;
  BD_COLUMN (BdWebEvent) rows; /* by start */
} BdWebEventLog;

extern const BdSideTablesType bd_web_event_log_type;

/* Borrowed from @profile, and empty for a format without such events. */
static inline const BdWebEventLog *
bd_web_event_log_get (const BdProfile *profile, GError **error)
{
  return bd_profile_get_side_tables (profile, &bd_web_event_log_type, error);
}

/* Adds events in any order. */
typedef void (*BdWebEventFinder) (const BdProfile *profile, BdWebEventLog *log);

static inline void
bd_builder_set_web_event_finder (BdBuilder *builder, BdWebEventFinder finder)
{
  bd_builder_set_finder (builder, &bd_web_event_log_type, G_CALLBACK (finder));
}

/* Copies @name. Returns the row, which is valid until the next is added, or NULL on failure. */
BdWebEvent *bd_web_event_log_add (BdWebEventLog *self,
                                  BdWebEventKind kind,
                                  const char *name,
                                  BdMarkerRef marker,
                                  BdRange range);

/* Returns a screenshot's picture in Base64, borrowed from @profile, or the empty slice. It is
 * whatever the file says, so do not trust it.
 */
BdSlice bd_web_event_get_picture (const BdWebEvent *self, const BdProfile *profile);
