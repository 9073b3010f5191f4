#pragma once

#include "formats/common/perf/bd-perf-recording.h"

/* The grammar of single lines of `perf script` text. Results point into the line. */

/* `comm pid/tid [cpu] seconds: period event: rest`, of which any field can be missing. */
typedef struct
{
  BdPerfThread thread;
  gboolean is_timed; /* it has a time stamp, if only a dummy */
  gint64 time_ns;    /* or BD_PERF_NO_TIME */
  guint64 period;    /* or 0 */
  BdSlice event;
  BdSlice rest; /* with its leading spaces: a tracepoint's fields, a frame, or PERF_RECORD_... */
} BdPerfScriptHeader;

/* `address symbol+offset (module)`, of which the symbol and the module can be missing. */
typedef struct
{
  guint64 address;
  BdSlice symbol;
  BdSlice module;
  gboolean has_path; /* @module is `/opt/app` or `[vdso]`, which no remark in prose would be */
  gboolean is_inlined;
} BdPerfScriptFrame;

/* A time stamp identifies a header beyond doubt. */
gboolean bd_perf_script_parse_timed_header (BdSlice line, BdPerfScriptHeader *header);

/* Prose can pass for a header that has no time, so believe one only if it gets a frame. */
gboolean bd_perf_script_parse_untimed_header (BdSlice line, BdPerfScriptHeader *header);

/* A line of a call chain. */
gboolean bd_perf_script_parse_frame (BdSlice line, BdPerfScriptFrame *frame);

/* Returns the frame at the end of a header's @rest, for bd_perf_script_parse_frame(), or the empty
 * slice. Samples that were recorded without call chains have their one frame there.
 */
BdSlice bd_perf_script_find_frame (BdSlice rest);

gboolean bd_perf_script_is_comment (BdSlice line);

/* The `file.c:12` that `-F +srcline` puts under a frame. */
gboolean bd_perf_script_is_source_line (BdSlice line);
