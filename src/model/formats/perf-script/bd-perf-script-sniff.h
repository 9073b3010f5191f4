#pragma once

#include "formats/bd-importer.h"

/* `perf script` text has no signature, and any of its fields may be missing, so single lines of
 * many a log or table can pass for a sample. This weighs the lines that read as samples against the
 * rest.
 */
BdMatch bd_perf_script_sniff (const BdHead *head);

/* Tells whether padded @text has call chains with no headers, as `-F ip,sym` prints them. Unless it
 * is the whole file, its last line may be incomplete.
 */
gboolean bd_perf_script_has_only_frames (BdSlice text, gboolean is_whole_file);
