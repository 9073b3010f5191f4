#pragma once

#include "base/bd-interner.h"
#include "formats/common/bd-pending-stacks.h"
#include "io/bd-input.h"

/* The records of a simpleperf report. Samples come before the files and threads that they refer
 * to, so all is gathered first. A zeroed report is empty.
 */

typedef enum
{
  BD_SIMPLEPERF_SAMPLE,
  BD_SIMPLEPERF_SWITCH_IN,
  BD_SIMPLEPERF_SWITCH_OUT,
} BdSimpleperfRowKind;

typedef struct
{
  guint64 time_ns;
  guint64 period;
  guint32 tid;
  guint32 event;
  guint32 stack; /* in BdSimpleperfReport.stacks */
  BdSimpleperfRowKind kind;
} BdSimpleperfRow;

typedef struct
{
  guint32 pid;
  guint32 name;
} BdSimpleperfThread;

typedef struct
{
  guint32 path;
  guint32 first_symbol; /* in BdSimpleperfReport.symbols */
  guint32 n_symbols;
} BdSimpleperfSymbolFile;

/* Paths and names are numbers in @strings. */
typedef struct
{
  BdInterner strings;
  BD_COLUMN (BdSimpleperfRow) rows;
  BdPendingStacks stacks; /* a frame's id has its file's id above its symbol's index */
  BD_COLUMN (BdSimpleperfThread) threads;
  BdIdMap thread_indexes; /* by tid */
  BD_COLUMN (BdSimpleperfSymbolFile) files;
  BdIdMap file_indexes; /* by id */
  BdIndexColumn symbols;
  BdIndexColumn event_names;
  guint64 n_lost;

  /* private */
  BD_COLUMN (guint64) chain;
} BdSimpleperfReport;

/* Reads from the first byte, and sets the builder's product. Failures go to @input. */
void bd_simpleperf_report_read (BdSimpleperfReport *self, BdInput *input, BdBuilder *builder);
void bd_simpleperf_report_clear (BdSimpleperfReport *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BdSimpleperfReport, bd_simpleperf_report_clear)
