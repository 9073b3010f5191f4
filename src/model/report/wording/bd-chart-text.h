#pragma once

#include "analysis/chart/bd-packet-boxes.h"
#include "profile/bd-request-log.h"
#include "profile/bd-web-event-log.h"

/* What things in time order are called, as plain text. Free each result with g_free(). */

/* "1204.375 ms": counted from the start of the recording, to the microsecond. */
char *bd_chart_text_format_time (const BdProfile *profile, gint64 time_ns);

/* One line each, for a status line or a screen reader. */
char *bd_chart_text_describe_call (const BdProfile *profile,
                                   BdFunctionIndex function,
                                   BdRange range,
                                   gboolean is_exact);
char *bd_chart_text_describe_marker (const BdProfile *profile, const BdMarker *marker);
char *
bd_chart_text_describe_point (const BdProfile *profile, const BdCounter *counter, guint32 point);
char *bd_chart_text_describe_web_event (const BdProfile *profile, const BdWebEvent *event);
char *bd_chart_text_describe_request (const BdProfile *profile, const BdRequest *request);
char *bd_chart_text_describe_packets (const BdProfile *profile, const BdPacketBox *box);

/* Its name, or else that of its kind. This one is borrowed. */
const char *bd_web_event_get_title (const BdWebEvent *self);

/* The last part of the URL's path, or else its host. */
char *bd_request_dup_short_name (const BdRequest *self);
