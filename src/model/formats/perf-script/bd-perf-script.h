#pragma once

#include "formats/bd-importer.h"
#include "formats/common/perf/bd-perf-recording.h"

/* The grammar of `perf script` text, line by line. Results point into the line. */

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

/* What follows the header in a line that is no plain sample: a tracepoint's fields, or a record. */

/* Adds a tracepoint's printed fields, `pid=7 state=S` or `fd: 0x3, n: 2`, to @arguments. Whole
 * decimal numbers become numbers, and all else text. What comes before any key goes under "text".
 */
void bd_perf_script_read_fields (BdSlice text, BdArguments *arguments);

/* Reads what `--show-switch-events`, `--show-task-events` and `--show-lost-events` add. Returns
 * FALSE unless @header is that of a PERF_RECORD_ line.
 */
gboolean bd_perf_script_read_record (const BdPerfScriptHeader *header, BdPerfRecording *recording);

/* `perf script` text has no signature, and any of its fields may be missing, so single lines of
 * many a log or table can pass for a sample. This weighs the lines that read as samples against the
 * rest.
 */
BdMatch bd_perf_script_sniff (const BdHead *head);

/* Tells whether padded @text has call chains with no headers, as `-F ip,sym` prints them. Unless it
 * is the whole file, its last line may be incomplete.
 */
gboolean bd_perf_script_has_only_frames (BdSlice text, gboolean is_whole_file);
