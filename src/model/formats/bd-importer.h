#pragma once

#include "io/bd-input.h"
#include "profile/bd-builder.h"
#include "symbols/bd-symbol-search.h"

/* An importer tells one format from the start of a file, and reads a whole file of it into a
 * builder. A new one is declared at the end of this header, and listed in bd-head.c.
 */

/* The start of a decoded file, for telling its format. The loader tries again with more of the
 * file while no importer is certain.
 */
typedef struct
{
  BdSlice bytes; /* padded for bd_input_init_for_slice() and bd_json_path_*() */
  gboolean is_whole_file;
  char json_opener;     /* '{' or '[' if the file starts like JSON, else 0 */
  GPtrArray *json_keys; /* the outermost object's keys, as far as @bytes goes */
} BdHead;

gboolean bd_head_has_key (const BdHead *self, const char *key);

typedef enum
{
  BD_MATCH_NO,
  BD_MATCH_DOUBTFUL, /* it fits, but so would a file that is no profile */
  BD_MATCH_POSSIBLE, /* chosen if no importer is certain */
  BD_MATCH_CERTAIN,
} BdMatch;

typedef struct
{
  const char *id;    /* the `format` of reports; read() may set a more exact one */
  const char *title; /* marked with N_() */

  BdMatch (*sniff) (const BdHead *head);

  /* Reads the whole input, from its first byte, and reports faults with bd_input_fail(). After
   * BD_ERROR_CUT_SHORT the builder must hold only whole records: the loader then gives them to the
   * user with a warning, or reports the error if there are none.
   */
  void (*read) (BdInput *input, BdBuilder *builder);

  /* Replaces read() in a format that needs other files to be read at all, as for unwinding. */
  void (*read_with_symbols) (BdInput *input, BdBuilder *builder, BdSymbolSearch *symbols);

  /* Replaces read() in a format whose recordings may have several parts: see bd-parts.h. */
  void (*read_parts) (BdInput *const *inputs, guint n_inputs, BdBuilder *builder);

  /* Comes with read_parts(), and gets the first BD_PART_HEAD_BYTES of two files. Returns 0 if they
   * were recorded together. If the second may have been added to the first's recording afterwards,
   * returns how many nanoseconds later it began. Otherwise returns BD_TIME_NEVER.
   */
  gint64 (*measure_delay) (BdSlice head, BdSlice later_head);
} BdImporter;

#define BD_PART_HEAD_BYTES 4096

/* The Trace Event Format, which Chromium, Node and many other tools write. */
extern const BdImporter bd_chrome_trace_importer;

/* V8's CPU profile. */
extern const BdImporter bd_cpuprofile_importer;

/* The .etl files of Event Tracing for Windows, which xperf, WPR and PerfView record. */
extern const BdImporter bd_etl_importer;

/* Raw (Gecko) and processed profiles as JSON. One reader serves both: see bd-firefox-document.h. */
extern const BdImporter bd_firefox_importer;

/* Processed profiles as JsonSlabs. */
extern const BdImporter bd_json_slabs_importer;

/* Lines of `root;caller;leaf weight`, as flame graph scripts and many profilers write them. */
extern const BdImporter bd_folded_importer;

/* V8's sampling heap profile, .heapprofile. */
extern const BdImporter bd_heapprofile_importer;

/* V8's graph of all objects, .heapsnapshot and .heaptimeline. */
extern const BdImporter bd_heapsnapshot_importer;

/* heaptrack's interpreted log of every allocation and free. */
extern const BdImporter bd_heaptrack_importer;

/* The JSON of Valgrind's DHAT, and of the Rust crate of that name. */
extern const BdImporter bd_dhat_importer;

/* Java Flight Recorder's files, from the JDK and from async-profiler. */
extern const BdImporter bd_jfr_importer;

/* The event traces of .NET, as dotnet-trace and the runtime itself write them. */
extern const BdImporter bd_nettrace_importer;

/* The files and pipes of `perf record`, and simpleperf's files of the same name. */
extern const BdImporter bd_perf_data_importer;

/* The text of `perf script`, and of simpleperf's `report_sample.py`. */
extern const BdImporter bd_perf_script_importer;

/* Perfetto's protobuf traces, from Chromium, Android, Linux and programs that use its SDK. */
extern const BdImporter bd_perfetto_importer;

/* pprof's profile.proto, which Go and many continuous profilers write. */
extern const BdImporter bd_pprof_importer;

/* The output of `simpleperf report-sample --protobuf`, which Android Studio saves as `.trace`. */
extern const BdImporter bd_simpleperf_importer;

/* speedscope's own JSON, sampled or evented, which py-spy, rbspy and dotnet-trace write. */
extern const BdImporter bd_speedscope_importer;
