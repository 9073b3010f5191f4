#include "config.h"

#include "report/wording/bd-diagnostic-text.h"

#include <glib/gi18n.h>

#include "profile/bd-diagnostic-codes.h"
#include "profile/bd-format.h"

/* Marks a singular and its plural for translation. */
#define NN_(singular, plural) singular, plural

/* A sentence takes the arguments in the order of the signature. A diagnostic among them that the
 * sentence has no place for follows it.
 */
const BdDiagnosticSentence bd_diagnostic_sentences[] = {
  /* Reading any file */
  { BD_WARN_FILE_CUT_SHORT, N_ ("The file is cut short, so only its start is shown (%s).") },
  { BD_WARN_TEXT_ABOVE_JSON, NN_ ("%lu line of text above the JSON was skipped.",
                                  "%lu lines of text above the JSON were skipped.") },
  { BD_WARN_TEXT_BELOW_JSON, NN_ ("%lu line of text below the JSON was skipped.",
                                  "%lu lines of text below the JSON were skipped.") },
  { BD_WARN_LINES_SKIPPED,
    NN_ ("Skipped %llu line that could not be read: line %llu.",
         "Skipped %llu lines that could not be read, the first being line %llu.") },
  { BD_WARN_NEWER_FORMAT_VERSION,
    N_ ("The file has format version %lld, and the newest known one is %d. Parts of it may be "
        "missing or misread.") },
  { BD_WARN_SPANS_CUT,
    NN_ ("%lu span overlaps too many others on its thread, and was cut short.",
         "%lu spans overlap too many others on their thread, and were cut short.") },
  { BD_WARN_MORE_WARNINGS, N_ ("There are more warnings than can be listed.") },

  /* Firefox profiles */
  { BD_WARN_STACK_REFERENCES_BROKEN,
    NN_ ("%llu reference to a stack that is not in the file was ignored.",
         "%llu references to stacks that are not in the file were ignored.") },
  { BD_WARN_ROWS_WITHOUT_TIME,
    NN_ ("%llu sample, marker or allocation has no time and was left out.",
         "%llu samples, markers or allocations have no time and were left out.") },
  { BD_WARN_FREES_UNMATCHED, NN_ ("%llu free has no recorded allocation and was left out.",
                                  "%llu frees have no recorded allocation and were left out.") },

  /* Chrome traces, V8's profiles and the probe */
  { BD_WARN_SAMPLES_OF_UNKNOWN_STACKS,
    NN_ ("%lu sample refers to a stack that is not in the file, and was left out.",
         "%lu samples refer to stacks that are not in the file, and were left out.") },
  { BD_WARN_SAMPLES_WITHOUT_TIME, NN_ ("%lu sample has no usable time, and was left out.",
                                       "%lu samples have no usable time, and were left out.") },
  { BD_WARN_CALLS_WITHOUT_CALLER,
    NN_ ("%lu call has a missing or circular caller, and is shown as a root.",
         "%lu calls have missing or circular callers, and are shown as roots.") },
  { BD_WARN_SAMPLES_REPEATED,
    NN_ ("Two profilers sampled a thread at the same time. %lu sample of the second was left "
         "out, so that no time counts twice.",
         "Two profilers sampled a thread at the same time. %lu samples of the second were left "
         "out, so that no time counts twice.") },
  { BD_WARN_CPU_PROFILE_WITHOUT_START,
    N_ ("The start of a CPU profile is missing, so its samples may be on the wrong thread and "
        "at the wrong time.") },
  { BD_WARN_EVENTS_OF_UNKNOWN_KIND, NN_ ("%lu event is of an unknown kind, and was left out.",
                                         "%lu events are of unknown kinds, and were left out.") },
  { BD_WARN_EVENTS_WITHOUT_TIME, NN_ ("%lu event has no usable time, and was left out.",
                                      "%lu events have no usable time, and were left out.") },
  { BD_WARN_SPANS_WITHOUT_DURATION,
    NN_ ("%lu span has no usable duration, and counts for no time.",
         "%lu spans have no usable duration, and count for no time.") },
  { BD_WARN_SPANS_WITHOUT_BEGINNING,
    NN_ ("%lu span has an end but no beginning, and was left out.",
         "%lu spans have an end but no beginning, and were left out.") },
  { BD_WARN_SPANS_WITHOUT_END,
    NN_ ("%lu span has a beginning but no end, and counts only until the last event in it.",
         "%lu spans have a beginning but no end, and count only until the last event in them.") },
  { BD_WARN_SPANS_BEFORE_RECORDING,
    NN_ ("%lu span is from long before the recording started, and was left out.",
         "%lu spans are from long before the recording started, and were left out.") },
  { BD_WARN_KERNEL_TRACE_LEFT_OUT, N_ ("The kernel trace in “systemTraceEvents” was left out.") },
  { BD_WARN_EVENT_LIST_NOT_CLOSED,
    N_ ("The list of events is not closed. The format allows that, but the recording may have "
        "been cut short.") },
  { BD_WARN_PACKETS_LOST,
    NN_ ("Packets were lost at %lu place while recording. Events are missing there, and a span "
         "that crosses it may be too long.",
         "Packets were lost at %lu places while recording. Events are missing there, and a span "
         "that crosses one may be too long.") },
  { BD_WARN_PACKETS_SKIPPED,
    NN_ ("%lu packet depends on earlier ones that the trace lacks, and was left out.",
         "%lu packets depend on earlier ones that the trace lacks, and were left out.") },
  { BD_WARN_TRACE_BUFFER_FULL,
    N_ ("A buffer filled up while recording, so the start or the end of its data is missing.") },
  { BD_WARN_KERNEL_EVENTS_LOST,
    NN_ ("The kernel lost events at %lu place. Threads' states and slices may be wrong there.",
         "The kernel lost events at %lu places. Threads' states and slices may be wrong there.") },
  { BD_WARN_HEAP_PROFILE_INCOMPLETE,
    N_ ("The heap profiler refused a process or stopped early, so allocations are missing.") },
  { BD_WARN_NATIVE_SAMPLES_LEFT_OUT,
    N_ ("The trace also holds samples of the browser's native code, which are not shown.") },
  { BD_WARN_HEAP_GRAPH_LEFT_OUT,
    N_ ("The trace also holds a dump of a Java heap, which is not shown.") },
  { BD_WARN_PROBE_DROPPED_EVENTS,
    NN_ ("The probe dropped %llu event because a buffer was full. Raise BACKDRAFT_TRACE_KIB, "
         "or call bd_probe_flush() more often.",
         "The probe dropped %llu events because a buffer was full. Raise BACKDRAFT_TRACE_KIB, "
         "or call bd_probe_flush() more often.") },

  /* perf */
  { BD_WARN_SAMPLES_WITHOUT_STACK, NN_ ("%llu sample has no stack and is not counted.",
                                        "%llu samples have no stack and are not counted.") },
  { BD_WARN_SAMPLES_OF_UNKNOWN_EVENTS,
    NN_ ("%llu sample is of an event that the file does not describe, and is not counted.",
         "%llu samples are of events that the file does not describe, and are not counted.") },
  { BD_WARN_SAMPLES_WITH_IMPOSSIBLE_TIME,
    NN_ ("%llu sample has an impossible time, and is not counted.",
         "%llu samples have impossible times, and are not counted.") },
  { BD_WARN_RECORDS_LOST,
    N_ ("About %.0f%% of the records were lost while recording (%.0f in all).") },
  { BD_WARN_LAST_STACK_INCOMPLETE,
    N_ ("The file may be cut short: its last call chain seems incomplete.") },
  { BD_WARN_HARDWARE_TRACE_LEFT_OUT,
    N_ ("The file also holds a hardware trace, which is not shown.") },
  { BD_WARN_SWITCH_INS_MISSING,
    N_ ("The recording shows threads leaving the processor but not coming back, so their "
        "waits are unknown. Record with --switch-events.") },
  { BD_WARN_SWITCHES_UNPAIRED,
    NN_ ("%llu context switch lacks its other half, so the thread’s state is unknown there.",
         "%llu context switches lack their other halves, so the threads’ states are unknown "
         "there.") },
  { BD_WARN_UNWINDING_UNSUPPORTED,
    N_ ("Stacks that have no callers, because only x86-64 and AArch64 code is unwound: %llu "
        "of %llu. Convert the file with “perf script”.") },
  { BD_WARN_UNWINDING_LACKS_BINARIES,
    /* Translators: %s is a list of files. */
    N_ ("Stacks that end early, because unwinding needs the recorded build of %s: %llu of "
        "%llu.") },
  { BD_WARN_UNWINDING_PAST_COPY,
    N_ ("Stacks that end early, because too little of them was copied: %llu of %llu. Record "
        "more with “--call-graph dwarf,65528”.") },
  { BD_WARN_UNWINDING_LACKS_TABLES,
    N_ ("Stacks that end early, in code without unwinding tables: %llu of %llu.") },
  { BD_WARN_JITDUMP_REFUSED,
    /* Translators: %s is a sentence that says why. */
    N_ ("Some JIT code has no names. %s") },
  { BD_WARN_JITDUMP_NOT_FOUND,
    N_ ("%s, which names JIT code, was not found. Put it beside the recording.") },
  { BD_WARN_JITDUMP_UNREADABLE,
    /* Translators: the first %s is a file's name, and the second the cause. */
    N_ ("Some JIT code may lack names, because %s could not be read to its end (%s).") },
  { BD_WARN_JITDUMP_CLOCK_DIFFERS,
    N_ ("The recording and %s have different clocks, so addresses that held several functions "
        "have no name. Record with “perf record -k mono”.") },

  /* Windows event traces */
  { BD_WARN_EVENTS_LOST,
    NN_ ("%llu event was lost while recording, which is %s of all. Record with more or larger "
         "buffers.",
         "%llu events were lost while recording, which is %s of all. Record with more or "
         "larger buffers.") },
  { BD_WARN_BUFFERS_LOST,
    NN_ ("%llu buffer of events was lost while recording, which is %s of all. Record to a "
         "faster disk.",
         "%llu buffers of events were lost while recording, which is %s of all. Record to a "
         "faster disk.") },
  { BD_WARN_TRACE_WITHOUT_SAMPLES,
    N_ ("The trace has no CPU samples among its %llu events, most of them from %s. Open it together with the "
        "kernel’s trace of the same recording, or record with “xperf -on "
        "PROC_THREAD+LOADER+PROFILE -stackwalk Profile” or “wpr -start CPU”.") },
  { BD_WARN_TRACE_NOT_MERGED,
    N_ ("The trace was not merged, so it has no PDB ids and native code cannot be named. Run "
        "“xperf -merge” on the machine that recorded it.") },
  { BD_WARN_STACKS_NOT_WALKED,
    N_ ("Samples that have no callers, because the trace has no stack for them: %llu of %llu. "
        "xperf records stacks with “-stackwalk Profile”.") },
  { BD_WARN_EVENTS_NOT_DESCRIBED,
    NN_ ("%llu event does not describe itself, and is not shown. It is from %s.",
         "%llu events do not describe themselves, and are not shown. Most are from %s.") },
  { BD_WARN_MARKER_FIELDS_LEFT_OUT, NN_ ("%lu marker has fields that could not be read.",
                                         "%lu markers have fields that could not be read.") },

  /* Other formats */
  { BD_WARN_LINE_MAY_BE_MESSAGE,
    N_ ("Line %llu counts as a stack. Remove it if it is a tool’s message.") },
  { BD_WARN_MORE_LINES_MAY_BE_MESSAGES,
    NN_ ("%lu more line that counts as a stack may be a tool’s message.",
         "%lu more lines that count as stacks may be a tool’s messages.") },
  { BD_WARN_TOO_MANY_LABEL_SETS,
    N_ ("The samples have more than %d different sets of labels, so they are not told apart "
        "by label.") },
  { BD_WARN_DROP_FRAMES_INVALID,
    N_ ("The file’s regular expression for the frames to drop is invalid or takes too long to "
        "match, so all frames are shown.") },
  { BD_WARN_EVENTS_OUT_OF_ORDER,
    NN_ ("Events are out of order in %lu place, and were paired by their frames.",
         "Events are out of order in %lu places, and were paired by their frames.") },
  { BD_WARN_FRAMES_NEVER_OPENED,
    NN_ ("%lu event closes a frame that is not open, and was left out.",
         "%lu events close frames that are not open, and were left out.") },
  { BD_WARN_FRAMES_NEVER_CLOSED,
    NN_ ("%lu frame is never closed, and lasts to the end of its profile.",
         "%lu frames are never closed, and last to the end of their profile.") },
  { BD_WARN_DURATIONS_NEGATIVE,
    NN_ ("%lu sample has a negative duration, and counts for no time.",
         "%lu samples have negative durations, and count for no time.") },
  { BD_WARN_WEIGHTS_NEGATIVE, NN_ ("%lu sample has a negative weight, which is subtracted.",
                                   "%lu samples have negative weights, which are subtracted.") },
  { BD_WARN_WEIGHTS_WITHOUT_SAMPLE, NN_ ("%lu weight belongs to no sample, and was left out.",
                                         "%lu weights belong to no sample, and were left out.") },
  { BD_WARN_FREES_WITHOUT_ALLOCATION,
    NN_ ("%llu free has no allocation in the recording, and is left out.",
         "%llu frees have no allocation in the recording, and are left out.") },
  { BD_WARN_HEAP_BYTES_LEFT_OUT,
    N_ ("The snapshot counts %s of native memory that belongs to no object. The sizes leave it out.") },
  { BD_WARN_HEAPTRACK_ATTACHED,
    N_ ("heaptrack was attached to a running program, so what that had allocated before is "
        "missing.") },
  { BD_WARN_HEAPTRACK_NOT_CLOSED,
    N_ ("The recording lacks heaptrack's closing lines. If it was cut short, memory that was "
        "freed later counts as retained.") },

  /* Saved profiles */
  { BD_WARN_SAVED_SENTENCE, "%s" },
  { BD_WARN_STACKS_TRUNCATED,
    NN_ ("%llu stack was deeper than the runtime records. It starts at “(truncated stack)”, and "
         "its outer callers' totals lack it.",
         "%llu stacks were deeper than the runtime records. They start at “(truncated stack)”, "
         "and their outer callers' totals lack them.") },
  { BD_WARN_WAITS_WITHOUT_END,
    NN_ ("%lu wait for a lock has no end in the recording, and was left out.",
         "%lu waits for locks have no end in the recording, and were left out.") },
  { BD_WARN_JFR_DATA_LOST, N_ ("The JVM dropped %s of events, because its buffers were full.") },
  { BD_WARN_JFR_EARLIER_BYTES,
    N_ ("The first allocation sample of each thread also weighs what came before the recording, so "
        "these samples are left out (%s in all).") },
  { BD_WARN_RUNDOWN_MISSING,
    N_ ("The trace lacks the list of methods that .NET writes at its end, so some code has no "
        "name.") },

  { BD_WARN_SAVED_BY_NEWER_RELEASE,
    N_ ("A newer release of Backdraft saved this file. Only what the Firefox Profiler would "
        "show of it is read.") },
  { BD_WARN_SAVED_FILE_CHANGED,
    N_ ("The file was changed after Backdraft saved it. Only what the Firefox Profiler would "
        "show of it is read.") },

  /* Symbols */
  { BD_WARN_SYMBOLS_MISSING,
    /* Translators: a library, and a sentence that says why. */
    N_ ("%s has no symbols. %s") },
  { BD_WARN_SYMBOLS_INCOMPLETE,
    /* Translators: a library, and a sentence that says why. */
    N_ ("%s has only some of its symbols. %s") },
  { BD_WARN_MORE_SYMBOLS_REFUSED,
    NN_ ("Files for %u more library were refused; the list of libraries says why.",
         "Files for %u more libraries were refused; the list of libraries says why.") },
  { BD_WARN_BUILDS_UNCHECKED,
    NN_ ("The recording has no build id for %u library. Its names are wrong if it was rebuilt "
         "since.",
         "The recording has no build ids for %u libraries. Their names are wrong if they were "
         "rebuilt since.") },
  { BD_WARN_SCRIPT_MINIFIED,
    N_ ("The names in %s look minified. Give the folder with its source map to --symbols.") },
  { BD_WARN_DEBUGINFOD_WITHOUT_SERVER,
    N_ ("debuginfod is turned on, but DEBUGINFOD_URLS names no server.") },
  { BD_WARN_DEBUGINFOD_NOT_INSTALLED,
    N_ ("debuginfod is turned on, but libdebuginfod is not installed.") },

  /* Why a file with symbols was refused */
  { BD_REASON_OTHER_BUILD_ID,
    /* Translators: a file, and two build ids. */
    N_ ("%s is another build: its build id is %s, but %s was recorded.") },
  { BD_REASON_NO_BUILD_ID, N_ ("%s is another build: it has no build id, but %s was recorded.") },
  { BD_REASON_OTHER_SIZE,
    N_ ("%s is another build: the recorded code does not fit into it. Record again, or give "
        "the right file to --symbols.") },
  { BD_REASON_FILE_UNREADABLE,
    /* Translators: a file, and the cause. */
    N_ ("%s cannot be read: %s.") },
  { BD_REASON_MAP_OF_OTHER_BUILD,
    N_ ("The source map in %s was refused, because it does not fit the code that ran. It seems to be of another build.") },
  { BD_REASON_MAP_FITS_PARTLY,
    NN_ ("%u function does not fit the source map, which may be of another build.",
         "%u functions do not fit the source map, which may be of another build.") },
  { BD_REASON_MAPS_DISAGREE,
    N_ ("The source maps %s and %s both fit, and they disagree. Give only the one of the recorded build.") },
  { BD_REASON_FILE_NEWER,
    N_ ("%s was refused, because it was written after the recording. Record again, or give "
        "the right file to --symbols.") },
  { BD_REASON_FILE_OF_EARLIER_PROCESS,
    N_ ("%s was refused, because an earlier process with the same id wrote it. Record again, "
        "or give the right file to --symbols.") },
  { BD_REASON_FILE_REPLACED,
    N_ ("%s was refused, because another file was at that path during the recording. If it is "
        "a copy of that one, give it to --symbols.") },
  { BD_REASON_FILE_OF_OTHER_USER,
    N_ ("%s was refused, because it belongs to another user. If you trust it, give it to "
        "--symbols.") },

  /* Packet captures */
  { BD_WARN_CAPTURE_CUT_SHORT, N_ ("The capture is cut short, so only its start was joined.") },
  { BD_WARN_CAPTURE_WITHOUT_REQUESTS,
    N_ ("The capture was not joined, because the profile has no network requests with a date. "
        "Join it to the file that Chromium or Firefox recorded.") },
  { BD_WARN_CAPTURE_TOO_EARLY,
    N_ ("The capture ends %s before the first request. Capture on the browser's machine, while "
        "it records.") },
  { BD_WARN_CAPTURE_TOO_LATE,
    N_ ("The capture starts %s after the last request. Capture on the browser's machine, while "
        "it records.") },
  { BD_WARN_CAPTURE_AT_SERVER,
    N_ ("The capture was taken at the server's end, which does not show when packets reached "
        "the browser. Capture on the browser's machine.") },
  { BD_WARN_CAPTURE_UNMATCHED,
    NN_ ("%lu request matches no connection of the capture, and has no packets.",
         "%lu requests match no connection of the capture, and have no packets.") },
  { BD_WARN_CAPTURE_AMBIGUOUS,
    NN_ ("%lu request matches several connections of the capture, and has no packets.",
         "%lu requests match several connections of the capture, and have no packets.") },
  { BD_WARN_CAPTURE_UDP,
    NN_ ("%lu request went by HTTP/3, which is not TCP, and has no packets.",
         "%lu requests went by HTTP/3, which is not TCP, and have no packets.") },

  /* Edits */
  { BD_WARN_JOIN_CLOCKS_UNKNOWN,
    N_ ("Joined files were lined up by their time stamps, but do not say that they have the "
        "same clock, so they may be a little off. Record perf with “-k mono”.") },
  { BD_WARN_LABEL_UNMATCHED, N_ ("The label “%s” (%s, line %u) matched no function.") },
  { BD_WARN_LABEL_SET_UNMATCHED, N_ ("No label of the set “%s” matched any function.") },
  { BD_WARN_NO_RUNS_TO_MERGE,
    N_ ("There are no runs to merge: no processes or threads of one name follow one another "
        "in time.") },
  { BD_WARN_MERGED_WITHOUT_RUNS,
    N_ ("Threads were merged, but their processes are not runs that follow one another, so a "
        "comparison takes the profile as one run.") },

  /* Garbage collections */
  { BD_WARN_GCS_ABORTED, NN_ ("%u collection was aborted. Only its recorded slices count.",
                              "%u collections were aborted. Only their recorded slices count.") },
  { BD_WARN_GCS_UNFINISHED,
    NN_ ("%u collection is unfinished. Only the part within the recording counts.",
         "%u collections are unfinished. Only the parts within the recording count.") },

  /* Backtrack */
  { BD_WARN_FLOWS_DANGLING, NN_ ("%u flow has no start or ends in no span, and links nothing.",
                                 "%u flows have no start or end in no span, and link nothing.") },
  { BD_WARN_WAKE_UPS_GUESSED,
    N_ ("This file does not tell wake-ups by a thread from those by an interrupt, so locks "
        "and timers may be confused. A perf.data file tells them apart.") },
  { BD_WARN_SENDERS_UNKNOWN,
    N_ ("The kernel's functions have no names, so waits on sockets cannot be followed to the sender. Give a copy of the recording machine's /proc/kallsyms with --symbols.") },
  { BD_WARN_NOTHING_TO_FOLLOW,
    N_ ("There is nothing to follow: choose a point at which the thread runs.") },
  { BD_WARN_ORIGIN_UNLINKED,
    N_ ("The origin is unknown: the path goes back as far as “%s”, and nothing records what started that. %s") },
  { BD_WARN_ORIGIN_AMBIGUOUS,
    N_ ("The origin is unknown: the path goes back as far as “%s”, and nothing tells which of the tasks before it started that. %s") },
  { BD_WARN_ORIGIN_IN_CYCLE, N_ ("The origin is unknown: the recorded links form a cycle.") },
  { BD_WARN_ORIGIN_AFTER_EFFECT,
    N_ ("The origin is unknown: a cause is stamped later than its effect, so the clocks of "
        "the threads disagree.") },
  { BD_WARN_SUB_OBJECTIVE_ABSENT,
    N_ ("The sub-objective “%s” does not occur during a path, and was left out of it.") },

  /* How to record so that Backtrack finds more origins */
  { BD_ADVICE_RECORD_LINKS,
    N_ ("Links come from browser traces, flow events, the probe and the scheduler’s wake-ups.") },
  { BD_ADVICE_RECORD_FIREFOX_FLOWS,
    N_ ("Record with the features “js”, “flows” and “ipcmessages”, and with the thread “DOM "
        "Worker”. Only Firefox Nightly links every task.") },
  { BD_ADVICE_RECORD_FIREFOX_FEATURES, N_ ("Record with the profiler’s features “%s” as well.") },
  { BD_ADVICE_RECORD_FIREFOX_WORKERS, N_ ("Record the thread “DOM Worker” as well.") },
  { BD_ADVICE_RECORD_FIREFOX_NIGHTLY,
    N_ ("Start recording before the input. Only Firefox Nightly links every task, and no version links data that arrives on a socket.") },
  { BD_ADVICE_RECORD_CHROMIUM_TASK_FLOWS,
    N_ ("Record with the category “toplevel.flow” as well, which links every posted task.") },
  { BD_ADVICE_RECORD_CHROMIUM_FLOWS,
    N_ ("Record with the categories “toplevel” and “toplevel.flow” as well, which link every "
        "posted task.") },
  { BD_ADVICE_RECORD_CHROMIUM_TIMELINE,
    N_ ("Record with the category “devtools.timeline”, and start before the input.") },
  { BD_ADVICE_RECORD_BEFORE_INPUT,
    N_ ("Start recording before the input. Chromium has no category that links Web Locks, or "
        "data that arrives on a socket.") },
  { BD_ADVICE_RECORD_SCHEDULER,
    N_ ("Record the whole run with perf record -g --switch-events -e sched:sched_switch -e "
        "sched:sched_waking.") },
  { BD_ADVICE_RECORD_WITH_PROBE,
    N_ ("Flow events link the spans of this trace, but only the probe can mark an input.") },
  { BD_ADVICE_MARK_PROBE_INPUTS,
    N_ ("Call bd_probe_input() where work arrives, and pass each job’s id from "
        "bd_probe_dispatch() to bd_probe_execute_begin().") },

  /* Comparisons */
  { BD_WARN_BOTH_SIDES_EMPTY, N_ ("Neither side has a cost in this metric and selection.") },
  { BD_WARN_SIDE_A_EMPTY, N_ ("A has no cost in this metric and selection.") },
  { BD_WARN_SIDE_B_EMPTY, N_ ("B has no cost in this metric and selection.") },
  { BD_WARN_TOTALS_DIFFER,
    N_ ("The totals differ greatly, by a factor of %.1f. If the sides did different amounts "
        "of work, normalize them to compare shares.") },
  { BD_WARN_INTERVALS_DIFFER,
    N_ ("The sampling intervals differ (%s), so the same work gives different numbers of "
        "samples, and these verdicts may be wrong. Compare a metric of time.") },
  { BD_WARN_MEANINGS_DIFFER, N_ ("The sides may not measure the same thing. A: %s B: %s") },
  { BD_WARN_BROWSERS_DIFFER,
    N_ ("The sides are different browsers, whose own functions do not match. Go by labels, "
        "measures and the page’s scripts.") },
  { BD_WARN_RUNS_PARTLY_SAMPLED,
    N_ ("Some runs are sampled and others are not, so they may not measure the same thing.") },
  { BD_WARN_RUNS_EMPTY, NN_ ("%u run is empty, which lowers its side’s mean.",
                             "%u runs are empty, which lowers the means.") },
  { BD_WARN_RUNS_NAMED_DIFFERENTLY,
    N_ ("The processes that count as runs have different names, so they may not be "
        "repetitions. Select those of one name.") },
  { BD_WARN_RUNS_CUT_BY_RANGE,
    N_ ("The range reaches over several merged runs, so the first and the last may count only "
        "in part.") },
  { BD_WARN_NO_FUNCTIONS_MATCH,
    N_ ("No functions match. Are these profiles of the same program, and do both have symbols?") },
  { BD_WARN_FEW_FUNCTIONS_MATCH,
    N_ ("Few functions match: those on both sides have %s of the cost. Are these profiles of "
        "the same program, and do both have symbols?") },
  { BD_WARN_CODE_WITHOUT_SYMBOLS,
    N_ ("%s of the cost is in code without symbols, which is compared only by library.") },
  { BD_WARN_NAMES_MINIFIED,
    N_ ("Many names look minified. A minifier gives one name to different functions in each "
        "build, so matches may be wrong. Compare builds that keep names.") },
  { BD_WARN_FILE_REPEATED,
    N_ ("“%s” is on one side twice, which makes the runs look steadier than they are.") },
  { BD_WARN_TRANSFORMS_SHARED, N_ ("The transforms of %s apply to both sides (%s).") },
  { BD_WARN_TRANSFORMS_IGNORED, N_ ("The other transforms of %s do not apply.") },
  { BD_WARN_PATHS_INCOMPLETE,
    N_ ("Not every path could be followed back to an input, so its time is only a lower "
        "bound. “backtrack” tells why.") },
  { BD_WARN_GROUPS_EMPTY, N_ ("No group has a cost.") },
  { BD_WARN_MACHINE_SLOWER,
    N_ ("In B most functions cost about %s more. The runs did not "
        "take turns, so that may be the machine, and it gets no verdict. To find out, "
        "record A, B, A, B and so on, on one machine.") },
  { BD_WARN_MACHINE_FASTER,
    N_ ("In B most functions cost about %s less. The runs did not "
        "take turns, so that may be the machine, and it gets no verdict. To find out, "
        "record A, B, A, B and so on, on one machine.") },
  { BD_WARN_NOT_TESTED_BY_RUNS, "%s" },

  /* Parts of the warnings about comparisons */
  { BD_REASON_TRANSFORM, N_ ("%s: %s") },
  { BD_REASON_TRANSFORMS, "%s; %s" },
  { BD_REASON_MEAN_INTERVALS,
    /* Translators: the mean time between two samples on each side. */
    N_ ("%s in A, %s in B") },
  { BD_REASON_MEAN_INTERVALS_IN_FUNCTION,
    /* Translators: the same, within one function. */
    N_ ("%s in A, %s in B, within %s") },
  { BD_REASON_CONFIGURED_INTERVALS,
    /* Translators: the shortest and the longest sampling interval among the runs. */
    N_ ("from %s to %s") },

  /* What the numbers of a metric of time or of samples are */
  { BD_NOTE_TIME_BY_INTERVAL, N_ ("Each sample counts for one sampling interval.") },
  { BD_NOTE_TIME_UNTIL_NEXT_SAMPLE,
    N_ ("Each sample counts until the next one of its thread, unless sampling had stopped.") },
  { BD_NOTE_TIME_BY_EQUAL_SHARES, N_ ("Each sample counts for an equal share of the recording.") },
  { BD_NOTE_TIME_BY_FREQUENCY, N_ ("An estimate: each sample counts for one sampling interval.") },
  { BD_NOTE_TIME_BY_CYCLES, N_ ("An estimate: the cycles at the speed that the samples imply.") },
  { BD_NOTE_TIME_BY_USUAL_GAP,
    N_ ("A guess: each sample counts for the usual gap between samples, which is too much if "
        "the program slept between most of them.") },
  { BD_NOTE_TIME_OFF_CPU,
    N_ ("The time from leaving the processor to being back on one, under the stack in which "
        "the thread left.") },
  { BD_NOTE_TIME_WALL,
    N_ ("The time on the processor and off it. Stacks off the processor end in a frame that says why.") },
  { BD_NOTE_TIME_SLEEPING,
    N_ ("The off-CPU time that a timer ended, or something that was not recorded.") },
  { BD_NOTE_TIME_BLOCKED,
    N_ ("The off-CPU time spent waiting for a disk, a packet or another thread.") },
  { BD_NOTE_TIME_RUNNABLE,
    N_ ("The off-CPU time after a preemption or a recorded wake-up, when the thread could have run.") },
  { BD_NOTE_JFR_SAMPLES,
    N_ ("The JDK samples only threads that run Java code, a few at a time, so samples give "
        "shares and not times.") },
  { BD_NOTE_DOTNET_TIME,
    N_ ("Each sample counts until the next one of its thread, unless sampling had stopped. "
        "Threads that wait are sampled too.") },
  { BD_NOTE_DOTNET_CPU,
    N_ ("The time of the samples in managed code. It leaves out waits, and also work in native "
        "code.") },
  { BD_NOTE_RUNTIME_LOCKS,
    N_ ("The waits for locks or for free memory that the runtime logged. It may omit short ones.") },
  { BD_NOTE_RUNTIME_WAITS,
    N_ ("The waits for a signal or a timer that the runtime logged. It leaves out short ones, "
        "and those that had not ended.") },
  { BD_NOTE_SAMPLES_OF_EVENT,
    /* Translators: %s is the name of a perf event, such as "cycles". */
    N_ ("Samples of %s.") },
  { BD_NOTE_SAMPLES_WITHOUT_PERIODS,
    N_ ("Samples, not events: the file does not give their periods.") },
  { BD_NOTE_FIRST_COLUMN, N_ ("The first of the file's two columns.") },

  /* What the numbers of a metric of memory are */
  { BD_NOTE_FIREFOX_JS_ALLOCATIONS,
    N_ ("Firefox samples about 1 JavaScript object in 100, whatever its size. The numbers are "
        "not scaled, and frees are not recorded.") },
  { BD_NOTE_FIREFOX_NATIVE_ALLOCATIONS,
    N_ ("Native allocations as recorded. Firefox samples them, and the numbers are not scaled.") },
  { BD_NOTE_FIREFOX_NATIVE_RETAINED,
    N_ ("The sampled native allocations that were not freed by the end, not scaled.") },
  { BD_NOTE_FIREFOX_NATIVE_PEAK,
    N_ ("The sampled native allocations that were held when their sum was largest, not "
        "scaled. Each thread has a peak of its own.") },
  { BD_NOTE_V8_ALLOCATIONS,
    N_ ("Estimates that V8 has scaled up from its samples. Unless the recording asked for "
        "collected objects too, only those that survived to its end count; the file does not "
        "say which.") },
  { BD_NOTE_DOMINATOR_TREE,
    N_ ("Each frame is a class, below the class whose objects alone keep it alive. Self is the "
        "objects’ own size, and Total is what they retain. A chain of objects of one class is "
        "one frame.") },
  { BD_NOTE_RUNTIME_ALLOCATIONS,
    N_ ("Sampled: each recorded object stands for a whole block of its thread's allocations, "
        "freed or not.") },
  { BD_NOTE_JFR_ALLOCATION_SAMPLES,
    N_ ("Sampled: each object stands for all that its thread allocated since the previous "
        "sample, which for the first may precede the recording.") },
  { BD_NOTE_BYTES_AS_GIVEN,
    N_ ("Bytes as the file gives them. It does not say whether they are sampled, or whether "
        "freed memory is included.") },
  { BD_NOTE_EVERY_ALLOCATION,
    N_ ("Every allocation, freed or not; nothing is sampled or scaled. A reallocation counts "
        "as a free and a new allocation.") },
  { BD_NOTE_HELD_AT_END,
    N_ ("What was still allocated when the recording ended. Not all of it need be leaked.") },
  { BD_NOTE_HELD_AT_PEAK,
    N_ ("What was allocated at the moment when the heap was at its largest.") },
  { BD_NOTE_TEMPORARY,
    N_ ("Blocks that were freed at once, before anything else was allocated or freed.") },
  { BD_NOTE_GC_CALLERS,
    N_ ("Inferred: each pause goes to the stack that was last sampled before an allocation called "
        "the collector.") },
  { BD_NOTE_ALLOCATED_BY_DUMP,
    N_ ("All allocations, whether freed since or not, as estimated from samples. Each counts at "
        "the time of the next dump.") },
  { BD_NOTE_HEAPPROFD_RETAINED,
    N_ ("What was allocated while recording and still in use at the last dump, as estimated from "
        "samples.") },
  { BD_NOTE_HEAPPROFD_COUNTS,
    N_ ("Only the allocations that were sampled. Unlike the bytes, they are not scaled up.") },
  { BD_NOTE_DHAT_BYTES,
    N_ ("Every allocation, freed or not. A reallocation counts with its new size, where the "
        "block was first allocated.") },
  { BD_NOTE_DHAT_BLOCKS,
    N_ ("Every allocation, freed or not. A reallocation counts where the block was first "
        "allocated.") },
  { BD_NOTE_DHAT_COPIED_BYTES, N_ ("Bytes copied by memcpy and its kin.") },
  { BD_NOTE_DHAT_COPIES, N_ ("Calls of memcpy and its kin.") },
  { BD_NOTE_DHAT_UNITS, N_ ("The weights that the program gave to its own events.") },
  { BD_NOTE_DHAT_EVENTS, N_ ("Events that the program reported.") },
  { BD_NOTE_PPROF_ALLOCATED, N_ ("All allocations, whether freed since or not.") },
  { BD_NOTE_PPROF_IN_USE,
    N_ ("Only the allocations that were still in use. A runtime with a garbage collector "
        "counts them as of its last collection.") },
  { BD_NOTE_SAMPLING_UNKNOWN, N_ ("The file does not say how they were sampled.") },
  { BD_NOTE_SAMPLING_COMPLETE, N_ ("Every allocation was recorded.") },
  { BD_NOTE_SAMPLING_SCALED,
    /* Translators: %s is a size, such as "512.0 KiB". */
    N_ ("These are estimates, scaled up from about one sample for each %s allocated.") },
  { NULL },
};

/* Translates an English @message, unless it has been filled in with more than an error's position.
 */
static char *
translate_message (const char *message)
{
  gboolean is_line = g_str_has_prefix (message, "line ");

  if (is_line || g_str_has_prefix (message, "byte "))
    {
      char *end = NULL;
      unsigned long long position = g_ascii_strtoull (strchr (message, ' '), &end, 10);

      if (g_str_has_prefix (end, ": ") && end[2] != '\0')
        return g_strdup_printf (is_line ? _ ("line %llu: %s") : _ ("byte %llu: %s"), position,
                                _ (end + 2));
    }

  return g_strdup (*message != '\0' ? _ (message) : "");
}

/* @decimals is negative if the sentence asks for none. */
static char *
describe_argument (const BdArgument *argument, int decimals)
{
  if (argument->kind == BD_ARGUMENT_DIAGNOSTIC)
    return bd_diagnostic_describe (bd_diagnostic_from_json (argument->value));
  if (argument->kind == BD_ARGUMENT_TEXT)
    return g_str_equal (argument->name, "cause") || g_str_equal (argument->name, "title")
               ? translate_message (argument->value)
               : g_strdup (argument->value);

  double number = g_ascii_strtod (argument->value, NULL);

  if (g_str_has_suffix (argument->name, "_ns"))
    return bd_format_duration (number);
  if (g_str_has_suffix (argument->name, "_share"))
    return bd_format_share (number, 1);
  if (g_str_has_suffix (argument->name, "_bytes"))
    return g_format_size_full ((guint64) CLAMP (number, 0, 0x1p63), G_FORMAT_SIZE_IEC_UNITS);

  return decimals >= 0 ? g_strdup_printf ("%.*f", decimals, number) : g_strdup (argument->value);
}

static void
append_argument (GString *text, const BdArgument *argument, int decimals)
{
  g_autofree char *words = describe_argument (argument, decimals);

  g_string_append (text, words);
}

/* Fills in @format as printf() would, but an argument's own kind decides how it is read. So neither
 * a file nor a translation can make it read the wrong thing.
 */
static void
append_sentence (GString *text, const char *format, const GPtrArray *arguments)
{
  guint n_conversions = 0;

  while (*format != '\0')
    {
      if (*format != '%' || *++format == '%')
        {
          g_string_append_c (text, *format++);
          continue;
        }

      /* A translation may reorder the arguments, as in "%2$s". */
      gboolean has_position = g_ascii_isdigit (format[0]) && format[1] == '$';
      guint index = has_position ? (guint) g_ascii_digit_value (format[0]) - 1 : n_conversions;
      gsize length = strspn (format, "0123456789$.'l");
      const char *point = memchr (format, '.', length);

      if (index < arguments->len)
        append_argument (text, arguments->pdata[index],
                         point != NULL ? g_ascii_digit_value (point[1]) : -1);
      format += length + (format[length] != '\0');
      n_conversions++;
    }

  for (guint i = n_conversions; i < arguments->len; i++)
    append_argument (g_string_append_c (text, ' '), arguments->pdata[i], -1);
}

/* Returns those of @given that @signature names, in its order, or NULL if one is missing. */
static GPtrArray *
match_signature (const char *signature, const GArray *given)
{
  g_auto (GStrv) words = g_strsplit_set (signature, " =", -1);
  g_autoptr (GPtrArray) matched = g_ptr_array_new ();

  for (GStrv word = words + 1; *word != NULL; word += 2)
    {
      BdArgumentKind kind = g_str_equal (word[1], "%s")   ? BD_ARGUMENT_TEXT
                            : g_str_equal (word[1], "%p") ? BD_ARGUMENT_DIAGNOSTIC
                                                          : BD_ARGUMENT_NUMBER;
      const BdArgument *argument = bd_arguments_find (given, word[0], kind);

      if (argument == NULL)
        return NULL;
      g_ptr_array_add (matched, bd_unconst (argument));
    }

  return g_steal_pointer (&matched);
}

static const char *
translate (const BdDiagnosticSentence *sentence, const GArray *arguments)
{
  if (sentence->plural == NULL)
    return _ (sentence->singular);

  const BdArgument *count = bd_arguments_find (arguments, "count", BD_ARGUMENT_NUMBER);

  return ngettext (sentence->singular, sentence->plural, g_ascii_strtoull (count->value, NULL, 10));
}

char *
bd_diagnostic_describe (const BdDiagnostic *self)
{
  const BdDiagnosticSentence *sentence = bd_diagnostic_sentences;

  if (self == NULL)
    return g_strdup ("");

  while (sentence->signature != NULL && !bd_diagnostic_is (self, sentence->signature))
    sentence++;

  g_autoptr (GArray) given = bd_diagnostic_list_arguments (self);
  g_autoptr (GPtrArray) matched =
      sentence->signature != NULL ? match_signature (sentence->signature, given) : NULL;
  const BdArgument *profile = bd_arguments_find (given, BD_DIAGNOSTIC_PROFILE, BD_ARGUMENT_TEXT);
  GString *text = g_string_new (NULL);

  if (profile != NULL)
    g_string_append_printf (text, "%s: ", profile->value);

  if (matched != NULL)
    append_sentence (text, translate (sentence, given), matched);
  else
    g_string_append_printf (text, _ ("This release of Backdraft has no words for %s."),
                            bd_diagnostic_get_json (self));

  return g_string_free (text, FALSE);
}

GStrv
bd_diagnostics_describe (const BdDiagnostic *const *list)
{
  GPtrArray *sentences = g_ptr_array_new ();

  for (; *list != NULL; list++)
    g_ptr_array_add (sentences, bd_diagnostic_describe (*list));

  g_ptr_array_add (sentences, NULL);
  return (GStrv) g_ptr_array_free (sentences, FALSE);
}

char *
bd_metric_describe_note (const BdProfile *profile, BdMetricIndex metric)
{
  return bd_diagnostic_describe (bd_profile_get_note (profile, metric));
}

void
bd_metric_write_note_json (const BdProfile *profile, BdMetricIndex metric, BdJsonWriter *json)
{
  const BdDiagnostic *note = bd_profile_get_note (profile, metric);
  const char *code = note != NULL ? bd_diagnostic_get_json (note) : "null";
  g_autofree char *sentence = bd_diagnostic_describe (note);

  bd_json_writer_add_string (json, "note", sentence);
  bd_json_writer_add_raw (json, "note_diagnostic", bd_slice_from_string (code));
}

char *
bd_symbol_outcome_describe (const BdSymbolOutcome *self)
{
  const char *label = _ (bd_symbol_status_words[self->status].label);

  if (self->problem != NULL && !bd_symbol_status_has_names (self->status))
    return bd_diagnostic_describe (self->problem);
  if (self->file == NULL)
    return g_strdup (label);

  /* Translators: a kind of symbols, such as “Source map”, and a file. */
  return self->is_unchecked
             ? g_strdup_printf (_ ("%s: %s (build not checked)"), label, self->file->label)
             : g_strdup_printf (_ ("%s: %s"), label, self->file->label);
}
