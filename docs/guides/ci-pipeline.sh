#!/bin/sh
# Turns the raw recordings of two builds into saved profiles and a comparison report.
#
#   ci-pipeline.sh BEFORE AFTER LABELS OUT
#
# BEFORE and AFTER are folders, each with one recording a run in runs/ and the build's binaries or
# symbol files in symbols/. LABELS is a rule file, "firefox" or "chromium".
# It ends with 1 if AFTER is significantly slower, by 2% or more.
set -eu

cli=${BACKDRAFT_CLI:-backdraft-cli}
before=$1 after=$2 labels=$3 out=$4

# Symbolicate, label, compact and save. KEEP_MARKERS may name markers that the threads of interest have,
# and KEEP_PROCESS the program of interest in a recording of the whole system.
save() {
    "$cli" convert "$1"/runs/* --symbols "$1/symbols" --labels "$labels" --merge-runs \
        ${KEEP_PROCESS:+--process "$KEEP_PROCESS"} \
        ${KEEP_MARKERS:+--keep-threads-with-markers "$KEEP_MARKERS"} -o "$2"
}

# The saved files need no symbols, and each still knows its runs.
compare() {
    "$cli" diff "$out/before.json.gz" "$out/after.json.gz" --by label --fail-on-regression=2 "$@"
}

mkdir -p "$out"
save "$before" "$out/before.json.gz"
save "$after" "$out/after.json.gz"

# Each report opens with the check, and the last one's status is the job's.
compare -o "$out/report.html" || [ $? -eq 1 ]
compare -o "$out/report.json" || [ $? -eq 1 ]
compare -o "$out/report.md"
