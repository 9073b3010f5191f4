#include "formats/common/perf/bd-perf-event-name.h"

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
  if (bd_slice_is (name, "offcpu-time"))
    return BD_PERF_EVENT_OFF_CPU;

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

/* Returns `cpu_core` for `cpu_core/cycles/`, and nothing for `cycles/period=9/u`. Only terms have a
 * value, and a PMU whose first term has one counts a raw event, whose code means nothing on
 * another.
 */
static BdSlice
get_pmu (BdSlice name)
{
  BdSlice first = take_until (name, ":/");

  if (first.len == name.len || name.data[first.len] != '/' ||
      classify_plain_name (first) != BD_PERF_EVENT_OTHER)
    return BD_SLICE_EMPTY;

  BdSlice term =
      take_until (bd_slice_between (bd_slice_end (first) + 1, bd_slice_end (name)), ":/,");

  return term.len > 0 && take_until (term, "=").len == term.len ? first : BD_SLICE_EMPTY;
}

BdSlice
bd_perf_event_name_get_base (BdSlice name)
{
  BdSlice pmu = get_pmu (name);

  if (pmu.len == 0)
    return take_until (name, ":/");

  return take_until (bd_slice_between (bd_slice_end (pmu) + 1, bd_slice_end (name)), ":/,");
}

BdPerfEventKind
bd_perf_event_name_classify (BdSlice name)
{
  BdPerfEventKind kind = classify_plain_name (bd_perf_event_name_get_base (name));
  BdSlice first = take_until (name, ":/");

  if (kind != BD_PERF_EVENT_OTHER || first.len == name.len || name.data[first.len] == '/')
    return kind;

  BdSlice rest = bd_slice_between (bd_slice_end (first) + 1, bd_slice_end (name));

  return are_modifiers (take_until (rest, "/")) ? BD_PERF_EVENT_OTHER : BD_PERF_EVENT_TRACEPOINT;
}

/* Returns a bit for each mode that the event counts: user, kernel and hypervisor. */
static guint
get_modes (BdSlice name)
{
  static const char letters[] = "ukh";
  const char *start = bd_slice_end (name);
  guint modes = 0;

  /* Modifiers end the name, or its part between slashes: `cycles:u`, `cpu/cycles:u/`. */
  while (start > name.data && start[-1] == '/')
    start--;

  const char *end = start;

  while (start > name.data && start[-1] != ':' && start[-1] != '/')
    start--;

  if (start > name.data && are_modifiers (bd_slice_between (start, end)))
    for (guint i = 0; letters[i] != '\0'; i++)
      modes |= memchr (start, letters[i], (gsize) (end - start)) != NULL ? 1u << i : 0;

  return modes != 0 ? modes : G_MAXUINT;
}

gboolean
bd_perf_event_names_are_disjoint (BdSlice name, BdSlice other)
{
  BdSlice pmu = get_pmu (name);
  BdSlice other_pmu = get_pmu (other);

  /* Raw events of one PMU have its name as their base, and are different events. */
  if (bd_slice_find (name, "event=") != NULL || bd_slice_find (other, "event=") != NULL)
    return FALSE;

  return (pmu.len > 0 && other_pmu.len > 0 && !bd_slice_equal (pmu, other_pmu)) ||
         (get_modes (name) & get_modes (other)) == 0;
}
