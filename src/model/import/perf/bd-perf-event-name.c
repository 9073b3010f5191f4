#include "import/perf/bd-perf-event-name.h"

static BdSlice
take_until (BdSlice text, const char *stops)
{
  gsize len = 0;

  while (len < text.len && strchr (stops, text.data[len]) == NULL)
    len++;

  return (BdSlice){ text.data, len };
}

static BdPerfEventKind
classify_plain_name (BdSlice name)
{
  if (bd_slice_is (name, "cpu-clock") || bd_slice_is (name, "task-clock"))
    return BD_PERF_EVENT_CLOCK;
  if (bd_slice_is (name, "cycles") || bd_slice_is (name, "cpu-cycles") ||
      bd_slice_is (name, "cpu_cycles") || bd_slice_is (name, "cycles-p"))
    return BD_PERF_EVENT_CYCLES;

  return BD_PERF_EVENT_OTHER;
}

static gboolean
are_modifiers (BdSlice text)
{
  for (gsize i = 0; i < text.len; i++)
    if (strchr ("ukhIGHpPSDWebR:", text.data[i]) == NULL)
      return FALSE;

  return TRUE;
}

/* `cycles`, for both `cycles/period=9/u` and `cpu_core/cycles/`. */
static BdSlice
get_base_name (BdSlice name)
{
  BdSlice first = take_until (name, ":/");

  if (first.len == name.len || name.data[first.len] != '/' ||
      classify_plain_name (first) != BD_PERF_EVENT_OTHER)
    return first;

  return take_until (bd_slice_between (bd_slice_end (first) + 1, bd_slice_end (name)), ":/,");
}

BdPerfEventKind
bd_perf_event_name_classify (BdSlice name)
{
  BdPerfEventKind kind = classify_plain_name (get_base_name (name));
  BdSlice first = take_until (name, ":/");

  if (kind != BD_PERF_EVENT_OTHER || first.len == name.len || name.data[first.len] == '/')
    return kind;

  BdSlice rest = bd_slice_between (bd_slice_end (first) + 1, bd_slice_end (name));

  return are_modifiers (take_until (rest, "/")) ? BD_PERF_EVENT_OTHER : BD_PERF_EVENT_TRACEPOINT;
}

gboolean
bd_perf_event_name_is_variant (BdSlice name, BdSlice other)
{
  return bd_slice_equal (get_base_name (name), get_base_name (other));
}
