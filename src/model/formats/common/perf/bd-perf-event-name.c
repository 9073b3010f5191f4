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

static BdSlice
get_terms (BdSlice name, BdSlice first)
{
  return take_until (bd_slice_between (bd_slice_end (first) + 1, bd_slice_end (name)), ":/");
}

/* A raw event is given by its codes, as in `cpu/event=0xd1,umask=1/`. */
static gboolean
are_raw_terms (BdSlice terms)
{
  return bd_slice_has_prefix (terms, "event=") || bd_slice_has_prefix (terms, "config=");
}

/* Returns `cpu_core` for `cpu_core/cycles/`, and nothing for `page-faults/period=9/u`. */
static BdSlice
get_pmu (BdSlice name)
{
  BdSlice first = take_until (name, ":/");

  if (first.len == name.len || name.data[first.len] != '/' ||
      classify_plain_name (first) != BD_PERF_EVENT_OTHER)
    return BD_SLICE_EMPTY;

  BdSlice term = take_until (get_terms (name, first), ",");
  gboolean is_event = term.len > 0 && bd_slice_find (term, "=") == NULL;

  return is_event || are_raw_terms (term) ? first : BD_SLICE_EMPTY;
}

BdSlice
bd_perf_event_name_get_base (BdSlice name)
{
  BdSlice pmu = get_pmu (name);

  if (pmu.len == 0)
    return take_until (name, ":/");

  BdSlice terms = get_terms (name, pmu);

  return are_raw_terms (terms) ? terms : take_until (terms, ",");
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

  return (pmu.len > 0 && other_pmu.len > 0 && !bd_slice_equal (pmu, other_pmu)) ||
         (get_modes (name) & get_modes (other)) == 0;
}
