/* The habits of LLVM's time profiler, which is behind `clang -ftime-trace` and `lld --time-trace`.
 * They come from llvm/lib/Support/TimeProfiler.cpp.
 */

#include "base/bd-tokens.h"
#include "formats/chrome/bd-trace-reader.h"
#include "formats/chrome/writers/bd-trace-writer.h"
#include "io/json/bd-json-path.h"
#include "symbols/names/bd-demangle.h"

static gboolean
is_include (BdSlice category, BdSlice name)
{
  return bd_slice_is (category, "Source") && bd_slice_is (name, "Source");
}

static gboolean
watches (BdSlice category, BdSlice name)
{
  return is_include (category, name) || (category.len == 0 && bd_slice_has_prefix (name, "Total "));
}

/* The file ends with the sum of the spans of each name, each on a made-up thread of its own. The
 * sums start at 0, but tools that merge the traces of a build shift them.
 */
static gboolean
is_sum (const BdTraceEvent *event)
{
  return bd_json_path_find (bd_trace_event_get_text (event, BD_FIELD_ARGS), "avg ms").len > 0;
}

/* The end of an include is written right after its begin. Only that order tells whose end it is,
 * since includes share their name and id, and may start in the same microsecond.
 */
static gboolean
close_include (BdTraceReader *reader, const BdTraceEvent *end)
{
  BdTraceThread *thread = bd_trace_reader_ensure_thread (reader, end);
  gint64 end_ns = bd_trace_event_get_time (end, BD_FIELD_TIME, 0);

  if (thread == NULL || thread->edges.len == 0)
    return FALSE;

  const BdTraceEdge *begin = &thread->edges.items[thread->edges.len - 1];

  if (begin->frame == BD_NONE || begin->time_ns > end_ns ||
      !bd_slice_is (bd_builder_get_string (reader->builder, begin->name), "Source"))
    return FALSE;

  bd_column_append (reader->allocator, &thread->track->spans,
                    (BdRawSpan){ begin->time_ns, end_ns, -1, begin->frame, begin->payload });
  thread->edges.len--;
  return TRUE;
}

/* Since clang 19 an include is asynchronous, because it can cross the edge of a declaration. It is
 * still the work of its thread.
 */
static char
amend (BdTraceReader *reader, const BdTraceEvent *event, char phase)
{
  if (bd_trace_event_get_text (event, BD_FIELD_CATEGORY).len == 0)
    return is_sum (event) ? BD_PHASE_LEFT_OUT : phase;
  if (phase == 'e' && close_include (reader, event))
    return BD_PHASE_LEFT_OUT;

  return phase == 'b' || phase == 'e' ? g_ascii_toupper (phase) : phase;
}

static gboolean
is_sign (BdSlice category, BdSlice name)
{
  return is_include (category, name) ||
         (category.len == 0 &&
          (bd_slice_is (name, "ExecuteCompiler") || bd_slice_is (name, "ExecuteLinker")));
}

/* A detail is a path, a place such as `a.h:3:1 <Spelling=b.h:9:2>`, or a name. The optimizer's
 * names are mangled, and stand in parentheses for a cycle of the call graph.
 */
static void
set_subject (BdBuilder *builder, const char *detail, BdFunction *function)
{
  const char *spelling = strstr (detail, " <Spelling=");
  BdSlice text =
      spelling != NULL ? bd_slice_between (detail, spelling) : bd_slice_from_string (detail);
  guint32 column, line;

  if (bd_tokens_take_last_number (&text, &column) && bd_tokens_take_last_number (&text, &line) &&
      line != 0)
    {
      function->line = line;
      function->column = column;
    }
  else
    text = bd_slice_from_string (detail);

  if (bd_slice_has_prefix (text, "(") && bd_slice_has_suffix (text, ")") &&
      bd_slice_find (text, " ") == NULL)
    text = (BdSlice){ text.data + 1, text.len - 2 };

  g_autofree char *subject = bd_demangle (text);

  if (subject == NULL)
    subject = bd_slice_dup (text);
  bd_span_details_set_subject (builder, subject, function);
}

/* A span is written when it ends, so of two with the same times the later one is the parent. */
static void
put_parents_first (BdRawSpans *spans)
{
  for (guint32 i = 0; i < spans->len / 2; i++)
    {
      BdRawSpan early = spans->items[i];

      spans->items[i] = spans->items[spans->len - 1 - i];
      spans->items[spans->len - 1 - i] = early;
    }
}

static void
finish (BdTraceReader *reader)
{
  bd_span_details_apply (reader->builder, (const char *const[]){ "detail", NULL }, set_subject);
  for (BdTrackIndex t = 0; t < bd_builder_get_n_tracks (reader->builder); t++)
    put_parents_first (&bd_builder_get_track (reader->builder, t)->spans);
}

const BdTraceWriter bd_llvm_trace_writer = { watches, amend, is_sign, finish };
