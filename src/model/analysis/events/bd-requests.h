#pragma once

#include "analysis/query/bd-query.h"
#include "profile/bd-request-log.h"

/* Selects and words the network requests of a profile. */

/* Appends the rows that touch the query's range and threads, and whose URL, method, type or status
 * matches its search.
 */
gboolean bd_request_log_select (const BdRequestLog *self,
                                const BdQuery *query,
                                BdIndexColumn *rows,
                                GError **error);

/* "dns", for machines; and "DNS", for people. */
const char *bd_phase_get_id (BdPhase phase);
const char *bd_phase_get_label (BdPhase phase);

/* "200", "Failed". Free it with g_free(). */
char *bd_request_format_status (const BdRequest *self);
