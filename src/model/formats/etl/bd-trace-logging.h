#pragma once

#include "formats/common/bd-arguments.h"
#include "formats/etl/bd-etl-event.h"

/* TraceLogging is the kind of event that describes itself: a schema with its name, and with the
 * name and the type of each field, comes before its payload.
 */

/* Returns the name in @schema. */
BdSlice bd_trace_logging_get_name (BdSlice schema);

/* Adds the fields of @event, which has a schema, to @arguments. Returns FALSE if it had to stop
 * before the last, at a type that is unknown or at the end of the payload.
 */
gboolean bd_trace_logging_decode (const BdEtlEvent *event, BdArguments *arguments);
