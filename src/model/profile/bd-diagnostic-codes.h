#pragma once

/* The signatures of all diagnostics: each is a code, and then the name and the printf conversion
 * of each argument. Functions take a signature as their format, so the compiler checks the
 * arguments against it. "%p" stands for another diagnostic.
 *
 * Scripts and saved files depend on codes and on the names of arguments, so neither may change.
 * A new signature needs its sentence in report/wording/bd-diagnostic-text.c and a row in
 * docs/warnings.md. Some names say how an argument is worded:
 *
 *   count                      chooses between the singular and the plural
 *   *_ns, *_bytes and *_share  a duration, a size, and a fraction of 1
 *   cause                      the English message of an error
 *   file and *_file            the name or the path of a file, which stripping removes
 *   title                      an English text that is marked for translation
 */

/* Reading any file */
#define BD_WARN_FILE_CUT_SHORT "file-cut-short cause=%s"
#define BD_WARN_TEXT_ABOVE_JSON "text-above-json count=%lu"
#define BD_WARN_TEXT_BELOW_JSON "text-below-json count=%lu"
#define BD_WARN_LINES_SKIPPED "lines-skipped count=%llu first_line=%llu"
#define BD_WARN_NEWER_FORMAT_VERSION "newer-format-version version=%lld newest=%d"
#define BD_WARN_SPANS_CUT "spans-cut count=%lu"
#define BD_WARN_MORE_WARNINGS "more-warnings"

/* Firefox profiles */
#define BD_WARN_STACK_REFERENCES_BROKEN "stack-references-broken count=%llu"
#define BD_WARN_ROWS_WITHOUT_TIME "rows-without-time count=%llu"
#define BD_WARN_FREES_UNMATCHED "frees-unmatched count=%llu"

/* Chrome traces, V8's profiles and the probe */
#define BD_WARN_SAMPLES_OF_UNKNOWN_STACKS "samples-of-unknown-stacks count=%lu"
#define BD_WARN_SAMPLES_WITHOUT_TIME "samples-without-time count=%lu"
#define BD_WARN_CALLS_WITHOUT_CALLER "calls-without-caller count=%lu"
#define BD_WARN_SAMPLES_REPEATED "samples-repeated count=%lu"
#define BD_WARN_CPU_PROFILE_WITHOUT_START "cpu-profile-without-start"
#define BD_WARN_EVENTS_OF_UNKNOWN_KIND "events-of-unknown-kind count=%lu"
#define BD_WARN_EVENTS_WITHOUT_TIME "events-without-time count=%lu"
#define BD_WARN_SPANS_WITHOUT_DURATION "spans-without-duration count=%lu"
#define BD_WARN_SPANS_WITHOUT_BEGINNING "spans-without-beginning count=%lu"
#define BD_WARN_SPANS_WITHOUT_END "spans-without-end count=%lu"
#define BD_WARN_SPANS_BEFORE_RECORDING "spans-before-recording count=%lu"
#define BD_WARN_KERNEL_TRACE_LEFT_OUT "kernel-trace-left-out"
#define BD_WARN_EVENT_LIST_NOT_CLOSED "event-list-not-closed"
#define BD_WARN_PROBE_DROPPED_EVENTS "probe-dropped-events count=%llu"

/* Perfetto */
#define BD_WARN_PACKETS_LOST "packets-lost count=%lu"
#define BD_WARN_PACKETS_SKIPPED "packets-skipped count=%lu"
#define BD_WARN_TRACE_BUFFER_FULL "trace-buffer-full"
#define BD_WARN_KERNEL_EVENTS_LOST "kernel-events-lost count=%lu"
#define BD_WARN_HEAP_PROFILE_INCOMPLETE "heap-profile-incomplete"
#define BD_WARN_NATIVE_SAMPLES_LEFT_OUT "native-samples-left-out"
#define BD_WARN_HEAP_GRAPH_LEFT_OUT "heap-graph-left-out"

/* perf */
#define BD_WARN_SAMPLES_WITHOUT_STACK "samples-without-stack count=%llu"
#define BD_WARN_SAMPLES_OF_UNKNOWN_EVENTS "samples-of-unknown-events count=%llu"
#define BD_WARN_SAMPLES_WITH_IMPOSSIBLE_TIME "samples-with-impossible-time count=%llu"
#define BD_WARN_RECORDS_LOST "records-lost percent=%f records=%f"
#define BD_WARN_LAST_STACK_INCOMPLETE "last-stack-incomplete"
#define BD_WARN_HARDWARE_TRACE_LEFT_OUT "hardware-trace-left-out"
#define BD_WARN_SWITCH_INS_MISSING "switch-ins-missing"
#define BD_WARN_SWITCHES_UNPAIRED "switches-unpaired count=%llu"
#define BD_WARN_UNWINDING_UNSUPPORTED "unwinding-unsupported stacks=%llu all_stacks=%llu"
#define BD_WARN_UNWINDING_LACKS_BINARIES                                                           \
  "unwinding-lacks-binaries libraries=%s stacks=%llu all_stacks=%llu"
#define BD_WARN_UNWINDING_PAST_COPY "unwinding-past-copy stacks=%llu all_stacks=%llu"
#define BD_WARN_UNWINDING_LACKS_TABLES "unwinding-lacks-tables stacks=%llu all_stacks=%llu"
#define BD_WARN_JITDUMP_REFUSED "jitdump-refused reason=%p"
#define BD_WARN_JITDUMP_NOT_FOUND "jitdump-not-found file=%s"
#define BD_WARN_JITDUMP_UNREADABLE "jitdump-unreadable file=%s cause=%s"
#define BD_WARN_JITDUMP_CLOCK_DIFFERS "jitdump-clock-differs file=%s"

/* Windows event traces */
#define BD_WARN_EVENTS_LOST "events-lost count=%llu lost_share=%f"
#define BD_WARN_BUFFERS_LOST "buffers-lost count=%llu lost_share=%f"
#define BD_WARN_TRACE_WITHOUT_SAMPLES "trace-without-samples events=%llu providers=%s"
#define BD_WARN_TRACE_NOT_MERGED "trace-not-merged"
#define BD_WARN_STACKS_NOT_WALKED "stacks-not-walked samples=%llu all_samples=%llu"
#define BD_WARN_EVENTS_NOT_DESCRIBED "events-not-described count=%llu providers=%s"
#define BD_WARN_MARKER_FIELDS_LEFT_OUT "marker-fields-left-out count=%lu"

/* Other formats */
#define BD_WARN_LINE_MAY_BE_MESSAGE "line-may-be-message line=%llu"
#define BD_WARN_MORE_LINES_MAY_BE_MESSAGES "more-lines-may-be-messages count=%lu"
#define BD_WARN_TOO_MANY_LABEL_SETS "too-many-label-sets limit=%d"
#define BD_WARN_DROP_FRAMES_INVALID "drop-frames-invalid"
#define BD_WARN_EVENTS_OUT_OF_ORDER "events-out-of-order count=%lu"
#define BD_WARN_FRAMES_NEVER_OPENED "frames-never-opened count=%lu"
#define BD_WARN_FRAMES_NEVER_CLOSED "frames-never-closed count=%lu"
#define BD_WARN_DURATIONS_NEGATIVE "durations-negative count=%lu"
#define BD_WARN_WEIGHTS_NEGATIVE "weights-negative count=%lu"
#define BD_WARN_WEIGHTS_WITHOUT_SAMPLE "weights-without-sample count=%lu"
#define BD_WARN_FREES_WITHOUT_ALLOCATION "frees-without-allocation count=%llu"
#define BD_WARN_HEAP_BYTES_LEFT_OUT "heap-bytes-left-out native_bytes=%f"
#define BD_WARN_HEAPTRACK_ATTACHED "heaptrack-attached"
#define BD_WARN_HEAPTRACK_NOT_CLOSED "heaptrack-not-closed"

/* Java and .NET */
#define BD_WARN_STACKS_TRUNCATED "stacks-truncated count=%llu"
#define BD_WARN_WAITS_WITHOUT_END "waits-without-end count=%lu"
#define BD_WARN_JFR_DATA_LOST "jfr-data-lost lost_bytes=%f"
#define BD_WARN_JFR_EARLIER_BYTES "jfr-earlier-bytes earlier_bytes=%f"
#define BD_WARN_RUNDOWN_MISSING "rundown-missing"

/* Saved profiles */
#define BD_WARN_SAVED_BY_NEWER_RELEASE "saved-by-newer-release"
#define BD_WARN_SAVED_FILE_CHANGED "saved-file-changed"
#define BD_WARN_SAVED_SENTENCE "saved-sentence text=%s" /* version 1 has no codes */

/* Symbols */
#define BD_WARN_SYMBOLS_MISSING "symbols-missing library=%s reason=%p"
#define BD_WARN_SYMBOLS_INCOMPLETE "symbols-incomplete library=%s reason=%p"
#define BD_WARN_MORE_SYMBOLS_REFUSED "more-symbols-refused count=%u"
#define BD_WARN_BUILDS_UNCHECKED "builds-unchecked count=%u"
#define BD_WARN_SCRIPT_MINIFIED "script-minified file=%s"
#define BD_WARN_DEBUGINFOD_WITHOUT_SERVER "debuginfod-without-server"
#define BD_WARN_DEBUGINFOD_NOT_INSTALLED "debuginfod-not-installed"

/* Why a file with symbols was refused */
#define BD_REASON_OTHER_BUILD_ID "other-build-id file=%s found_id=%s recorded_id=%s"
#define BD_REASON_NO_BUILD_ID "no-build-id file=%s recorded_id=%s"
#define BD_REASON_OTHER_SIZE "other-size file=%s"
#define BD_REASON_FILE_UNREADABLE "file-unreadable file=%s cause=%s"
#define BD_REASON_MAP_OF_OTHER_BUILD "map-of-other-build file=%s"
#define BD_REASON_MAP_FITS_PARTLY "map-fits-partly count=%u"
#define BD_REASON_MAPS_DISAGREE "maps-disagree file=%s other_file=%s"
#define BD_REASON_FILE_NEWER "file-newer file=%s"
#define BD_REASON_FILE_OF_EARLIER_PROCESS "file-of-earlier-process file=%s"
#define BD_REASON_FILE_REPLACED "file-replaced file=%s"
#define BD_REASON_FILE_OF_OTHER_USER "file-of-other-user file=%s"

/* Packet captures */
#define BD_WARN_CAPTURE_CUT_SHORT "capture-cut-short"
#define BD_WARN_CAPTURE_WITHOUT_REQUESTS "capture-without-requests"
#define BD_WARN_CAPTURE_TOO_EARLY "capture-too-early gap_ns=%f"
#define BD_WARN_CAPTURE_TOO_LATE "capture-too-late gap_ns=%f"
#define BD_WARN_CAPTURE_AT_SERVER "capture-at-server"
#define BD_WARN_CAPTURE_UNMATCHED "capture-unmatched count=%lu"
#define BD_WARN_CAPTURE_AMBIGUOUS "capture-ambiguous count=%lu"
#define BD_WARN_CAPTURE_UDP "capture-udp count=%lu"

/* Edits */
#define BD_WARN_JOIN_CLOCKS_UNKNOWN "join-clocks-unknown"
#define BD_WARN_LABEL_UNMATCHED "label-unmatched label=%s file=%s line=%u"
#define BD_WARN_LABEL_SET_UNMATCHED "label-set-unmatched set=%s"
#define BD_WARN_NO_RUNS_TO_MERGE "no-runs-to-merge"
#define BD_WARN_MERGED_WITHOUT_RUNS "merged-without-runs"

/* Garbage collections */
#define BD_WARN_GCS_ABORTED "gcs-aborted count=%u"
#define BD_WARN_GCS_UNFINISHED "gcs-unfinished count=%u"

/* Backtrack */
#define BD_WARN_FLOWS_DANGLING "flows-dangling count=%u"
#define BD_WARN_WAKE_UPS_GUESSED "wake-ups-guessed"
#define BD_WARN_SENDERS_UNKNOWN "senders-unknown"
#define BD_WARN_NOTHING_TO_FOLLOW "nothing-to-follow"
#define BD_WARN_ORIGIN_UNLINKED "origin-unlinked step=%s advice=%p"
#define BD_WARN_ORIGIN_AMBIGUOUS "origin-ambiguous step=%s advice=%p"
#define BD_WARN_ORIGIN_IN_CYCLE "origin-in-cycle"
#define BD_WARN_ORIGIN_AFTER_EFFECT "origin-after-effect"
#define BD_WARN_SUB_OBJECTIVE_ABSENT "sub-objective-absent name=%s"

/* How to record so that Backtrack finds more origins */
#define BD_ADVICE_RECORD_LINKS "record-links"
#define BD_ADVICE_RECORD_FIREFOX_FLOWS "record-firefox-flows" /* only in saved files */
#define BD_ADVICE_RECORD_FIREFOX_FEATURES "record-firefox-features features=%s"
#define BD_ADVICE_RECORD_FIREFOX_WORKERS "record-firefox-workers"
#define BD_ADVICE_RECORD_FIREFOX_NIGHTLY "record-firefox-nightly"
#define BD_ADVICE_RECORD_CHROMIUM_TASK_FLOWS "record-chromium-task-flows"
#define BD_ADVICE_RECORD_CHROMIUM_FLOWS "record-chromium-flows"
#define BD_ADVICE_RECORD_CHROMIUM_TIMELINE "record-chromium-timeline"
#define BD_ADVICE_RECORD_BEFORE_INPUT "record-before-input"
#define BD_ADVICE_RECORD_SCHEDULER "record-scheduler"
#define BD_ADVICE_RECORD_WITH_PROBE "record-with-probe"
#define BD_ADVICE_MARK_PROBE_INPUTS "mark-probe-inputs"

/* Comparisons */
#define BD_WARN_BOTH_SIDES_EMPTY "both-sides-empty"
#define BD_WARN_SIDE_A_EMPTY "side-a-empty"
#define BD_WARN_SIDE_B_EMPTY "side-b-empty"
#define BD_WARN_TOTALS_DIFFER "totals-differ factor=%f"
#define BD_WARN_INTERVALS_DIFFER "intervals-differ reason=%p"
#define BD_WARN_MEANINGS_DIFFER "meanings-differ note_a=%p note_b=%p"
#define BD_WARN_BROWSERS_DIFFER "browsers-differ"
#define BD_WARN_RUNS_PARTLY_SAMPLED "runs-partly-sampled"
#define BD_WARN_RUNS_EMPTY "runs-empty count=%u"
#define BD_WARN_RUNS_NAMED_DIFFERENTLY "runs-named-differently"
#define BD_WARN_RUNS_CUT_BY_RANGE "runs-cut-by-range"
#define BD_WARN_NO_FUNCTIONS_MATCH "no-functions-match"
#define BD_WARN_FEW_FUNCTIONS_MATCH "few-functions-match matched_share=%f"
#define BD_WARN_CODE_WITHOUT_SYMBOLS "code-without-symbols unnamed_share=%f"
#define BD_WARN_NAMES_MINIFIED "names-minified"
#define BD_WARN_FILE_REPEATED "file-repeated file=%s"
#define BD_WARN_TRANSFORMS_SHARED "transforms-shared file=%s transforms=%p"
#define BD_WARN_TRANSFORMS_IGNORED "transforms-ignored file=%s"
#define BD_WARN_PATHS_INCOMPLETE "paths-incomplete"
#define BD_WARN_GROUPS_EMPTY "groups-empty"
#define BD_WARN_MACHINE_SLOWER "machine-slower shift_share=%f"
#define BD_WARN_MACHINE_FASTER "machine-faster shift_share=%f"
#define BD_WARN_NOT_TESTED_BY_RUNS "not-tested-by-runs method=%s"

/* Parts of the warnings about comparisons */
#define BD_REASON_TRANSFORM "transform title=%s subject=%s"
#define BD_REASON_TRANSFORMS "transforms earlier=%p last=%p"
#define BD_REASON_MEAN_INTERVALS "mean-intervals a_ns=%f b_ns=%f"
#define BD_REASON_MEAN_INTERVALS_IN_FUNCTION                                                       \
  "mean-intervals-in-function a_ns=%f b_ns=%f function=%s"
#define BD_REASON_CONFIGURED_INTERVALS "configured-intervals shortest_ns=%f longest_ns=%f"

/* What the numbers of a metric of time or of samples are */
#define BD_NOTE_TIME_BY_INTERVAL "time-by-interval"
#define BD_NOTE_TIME_UNTIL_NEXT_SAMPLE "time-until-next-sample"
#define BD_NOTE_TIME_BY_EQUAL_SHARES "time-by-equal-shares"
#define BD_NOTE_TIME_BY_FREQUENCY "time-by-frequency"
#define BD_NOTE_TIME_BY_CYCLES "time-by-cycles"
#define BD_NOTE_TIME_BY_USUAL_GAP "time-by-usual-gap"
#define BD_NOTE_TIME_OFF_CPU "time-off-cpu"
#define BD_NOTE_TIME_WALL "time-wall"
#define BD_NOTE_TIME_SLEEPING "time-sleeping"
#define BD_NOTE_TIME_BLOCKED "time-blocked"
#define BD_NOTE_TIME_RUNNABLE "time-runnable"
#define BD_NOTE_JFR_SAMPLES "jfr-samples"
#define BD_NOTE_DOTNET_TIME "dotnet-time"
#define BD_NOTE_DOTNET_CPU "dotnet-cpu"
#define BD_NOTE_RUNTIME_LOCKS "runtime-locks"
#define BD_NOTE_RUNTIME_WAITS "runtime-waits"
#define BD_NOTE_SAMPLES_OF_EVENT "samples-of-event event=%s"
#define BD_NOTE_SAMPLES_WITHOUT_PERIODS "samples-without-periods"
#define BD_NOTE_FIRST_COLUMN "first-column"

/* What the numbers of a metric of memory are */
#define BD_NOTE_FIREFOX_JS_ALLOCATIONS "firefox-js-allocations"
#define BD_NOTE_FIREFOX_NATIVE_ALLOCATIONS "firefox-native-allocations"
#define BD_NOTE_FIREFOX_NATIVE_RETAINED "firefox-native-retained"
#define BD_NOTE_FIREFOX_NATIVE_PEAK "firefox-native-peak"
#define BD_NOTE_V8_ALLOCATIONS "v8-allocations"
#define BD_NOTE_DOMINATOR_TREE "dominator-tree"
#define BD_NOTE_RUNTIME_ALLOCATIONS "runtime-allocations"
#define BD_NOTE_JFR_ALLOCATION_SAMPLES "jfr-allocation-samples"
#define BD_NOTE_BYTES_AS_GIVEN "bytes-as-given"
#define BD_NOTE_EVERY_ALLOCATION "every-allocation"
#define BD_NOTE_HELD_AT_END "held-at-end"
#define BD_NOTE_HELD_AT_PEAK "held-at-peak"
#define BD_NOTE_TEMPORARY "temporary-allocations"
#define BD_NOTE_GC_CALLERS "gc-callers"
#define BD_NOTE_ALLOCATED_BY_DUMP "allocated-by-dump"
#define BD_NOTE_HEAPPROFD_RETAINED "heapprofd-retained"
#define BD_NOTE_HEAPPROFD_COUNTS "heapprofd-counts"
#define BD_NOTE_DHAT_BYTES "dhat-bytes"
#define BD_NOTE_DHAT_BLOCKS "dhat-blocks"
#define BD_NOTE_DHAT_COPIED_BYTES "dhat-copied-bytes"
#define BD_NOTE_DHAT_COPIES "dhat-copies"
#define BD_NOTE_DHAT_UNITS "dhat-units"
#define BD_NOTE_DHAT_EVENTS "dhat-events"
#define BD_NOTE_PPROF_ALLOCATED "pprof-allocated sampling=%p"
#define BD_NOTE_PPROF_IN_USE "pprof-in-use sampling=%p"
#define BD_NOTE_SAMPLING_UNKNOWN "sampling-unknown"
#define BD_NOTE_SAMPLING_COMPLETE "sampling-complete"
#define BD_NOTE_SAMPLING_SCALED "sampling-scaled period_bytes=%f"
