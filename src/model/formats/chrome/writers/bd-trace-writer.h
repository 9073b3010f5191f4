#pragma once

#include <glib.h>

#include "formats/chrome/bd-trace-event.h"
#include "profile/bd-builder.h"

/* The programs that write trace events each bend the format in their own way. This is where those
 * habits are undone.
 */

typedef struct BdTraceLabel BdTraceLabel;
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

  /* Both or neither. @finish runs once all rows are on their tracks, if @is_sign accepts any event
   * or @amend has left one out.
   */
  gboolean (*is_sign) (BdSlice category, BdSlice name);
  void (*finish) (BdTraceReader *reader);
} BdTraceWriter;

/* These have enough habits for a file of their own. */
extern const BdTraceWriter bd_chromium_trace_writer;
extern const BdTraceWriter bd_llvm_trace_writer;
extern const BdTraceWriter bd_script_rundown_writer;

/* Returns the writer that watches these events, or NULL. */
const BdTraceWriter *bd_trace_writers_find_watcher (BdSlice category, BdSlice name);

/* Lets each writer finish that has left a sign. */
void bd_trace_writers_finish (BdTraceReader *reader);

/* Tells spans of one name apart by a detail in their `args`, such as the header that is parsed. */

/* Puts @detail into @function, which is a copy of the span's own. */
typedef void (*BdDetailFunc) (BdBuilder *builder, const char *detail, BdFunction *function);

/* A BdDetailFunc for a detail that is the span's subject as it stands. */
void bd_span_details_set_subject (BdBuilder *builder, const char *detail, BdFunction *function);

/* Gives each span that has one of the NULL-terminated @keys the function that @func makes. */
void bd_span_details_apply (BdBuilder *builder, const char *const *keys, BdDetailFunc func);

/* Tells whether a span of this name is one turn of the event loop of a thread of Chromium's. */
gboolean bd_chromium_trace_is_task (const char *name);

/* Sets BdProcess.is_browser, and names each renderer after its site. */
void bd_chromium_trace_find_page (BdTraceReader *reader);

/* The spans that make frames in `activity` share a few values of `cat`, which say nothing. Returns
 * their kind of work in its place, and the label's own category for any other span.
 */
BdCategoryIndex bd_chromium_trace_get_span_category (BdBuilder *builder, const BdTraceLabel *label);

/* Has the builder merge spans and samples into the metric `activity`. */
void bd_chromium_trace_set_activity_rules (BdTraceReader *reader);

/* Gives the builder its BdHandlerLog. */
void bd_chromium_trace_find_handlers (BdTraceReader *reader);
