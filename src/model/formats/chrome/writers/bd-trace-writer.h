#pragma once

#include "formats/chrome/bd-trace-event.h"
#include "profile/bd-builder.h"

typedef struct BdTraceReader BdTraceReader;

/* What BdTraceWriter.amend returns for an event that is to be left out. No phase is a space. */
#define BD_PHASE_LEFT_OUT ' '

/* The habits of one program that writes trace events. A trace seldom says who wrote it, so a writer
 * is known by the categories and names that it uses. Each pair of those is looked at only once,
 * which leaves no work for the events of other writers.
 */
typedef struct
{
  /* Both or neither. @amend sees each event that @watches accepts, and returns the phase that the
   * event is to be read as.
   */
  gboolean (*watches) (BdSlice category, BdSlice name);
  char (*amend) (BdTraceReader *reader, const BdTraceEvent *event, char phase);

  /* Both or neither. @finish runs once all rows are on their tracks, if @is_sign accepts any event.
   */
  gboolean (*is_sign) (BdSlice category, BdSlice name);
  void (*finish) (BdTraceReader *reader);
} BdTraceWriter;

extern const BdTraceWriter bd_chromium_trace_writer;
extern const BdTraceWriter bd_dotnet_trace_writer;
extern const BdTraceWriter bd_llvm_trace_writer;
extern const BdTraceWriter bd_py_spy_trace_writer;
extern const BdTraceWriter bd_pytorch_trace_writer;
extern const BdTraceWriter bd_typescript_trace_writer;

/* Returns the writer that watches these events, or NULL. */
const BdTraceWriter *bd_trace_writers_find_watcher (BdSlice category, BdSlice name);

/* Lets each writer finish that has left a sign. */
void bd_trace_writers_finish (BdTraceReader *reader);
