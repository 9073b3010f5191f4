#include "config.h"

#include "analysis/backtrack/bd-critical-path-text.h"

#include <glib/gi18n.h>

#include "profile/bd-diagnostic-codes.h"
#include "profile/bd-format.h"

/* The answer names unrelated work once it takes a twentieth of the path. */
#define NOTABLE_SHARE 20

typedef struct
{
  const char *id;
  const char *title;
  const char *spent_format;
} Words;

/* Translators: the last of each row holds a duration, as in "131 ms on the network". */
static const Words segment_words[] = {
  [BD_SEGMENT_RUN] = { "run", NC_ ("backtrack", "Run"), N_ ("%s running") },
  [BD_SEGMENT_QUEUE] = { "queue", NC_ ("backtrack", "Queue"), N_ ("%s in queues") },
  [BD_SEGMENT_NETWORK] = { "network", NC_ ("backtrack", "Network"), N_ ("%s on the network") },
  [BD_SEGMENT_TIMER] = { "timer", NC_ ("backtrack", "Timer"), N_ ("%s on timers") },
  [BD_SEGMENT_FRAME] = { "frame", NC_ ("backtrack", "Frame"), N_ ("%s waiting for frames") },
  [BD_SEGMENT_LOCK] = { "lock", NC_ ("backtrack", "Lock"), N_ ("%s on locks") },
  [BD_SEGMENT_IO] = { "io", NC_ ("backtrack", "I/O"), N_ ("%s on I/O") },
};

static const Words objective_words[] = {
  [BD_OBJECTIVE_MARK] = { "mark", NC_ ("backtrack", "Mark") },
  [BD_OBJECTIVE_MILESTONE] = { "milestone", NC_ ("backtrack", "Milestone") },
  [BD_OBJECTIVE_INTERACTION] = { "interaction", NC_ ("backtrack", "Interaction") },
  [BD_OBJECTIVE_LONG_TASK] = { "long-task", NC_ ("backtrack", "Long task") },
  [BD_OBJECTIVE_LONG_FRAME] = { "long-frame", NC_ ("backtrack", "Long frame") },
  [BD_OBJECTIVE_POINT] = { "point", NC_ ("backtrack", "Chosen point") },
};

const char *
bd_segment_kind_get_id (BdSegmentKind kind)
{
  return segment_words[kind].id;
}

const char *
bd_segment_kind_get_title (BdSegmentKind kind)
{
  return g_dpgettext2 (NULL, "backtrack", segment_words[kind].title);
}

const char *
bd_segment_get_title (const BdSegment *segment)
{
  if (segment->kind == BD_SEGMENT_LOCK && segment->evidence == BD_EVIDENCE_PRESUMED_LOCK)
    return C_ ("backtrack", "Wait");

  return bd_segment_kind_get_title (segment->kind);
}

const char *
bd_objective_kind_get_id (BdObjectiveKind kind)
{
  return objective_words[kind].id;
}

const char *
bd_objective_kind_get_title (BdObjectiveKind kind)
{
  return g_dpgettext2 (NULL, "backtrack", objective_words[kind].title);
}

const char *
bd_task_get_title (const BdCausalGraph *graph, BdTaskIndex task)
{
  if (task == BD_NONE || graph->tasks[task].name == 0)
    return "(unnamed)";

  return bd_causal_graph_get_name (graph, graph->tasks[task].name);
}

const char *
bd_objective_get_title (const BdObjective *self, const BdCausalGraph *graph)
{
  return self->name != 0 ? bd_causal_graph_get_name (graph, self->name)
                         : bd_objective_kind_get_title (self->kind);
}

/* Among a scheduler's events, a queue is the kernel's, and a wait may not be the timer it seems. */
static const char *
choose_spent_format (const BdCriticalPath *self, BdSegmentKind kind)
{
  gint64 unexplained_ns = 0;
  gint64 runnable_ns = 0;

  for (guint32 i = 0; i < self->segments.len; i++)
    {
      const BdSegment *segment = &self->segments.items[i];

      if (segment->kind == kind && bd_link_evidence_is_absent (segment->evidence))
        unexplained_ns += segment->end_ns - segment->start_ns;
      if (segment->kind == kind && kind == BD_SEGMENT_QUEUE && segment->is_off_cpu)
        runnable_ns += segment->end_ns - segment->start_ns;
    }

  if (unexplained_ns > self->by_kind_ns[kind] / 2)
    /* Translators: %s is a duration. */
    return _ ("%s in waits, mostly of unknown cause");

  /* Translators: %s is a duration. */
  return runnable_ns > 0 && runnable_ns == self->by_kind_ns[kind]
             ? _ ("%s waiting for a CPU")
             : _ (segment_words[kind].spent_format);
}

static char *
dup_main_cost (const BdCriticalPath *self)
{
  BdSegmentKind largest = BD_SEGMENT_RUN;

  for (BdSegmentKind kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
    if (self->by_kind_ns[kind] > self->by_kind_ns[largest])
      largest = kind;

  g_autofree char *duration = bd_format_duration ((double) self->by_kind_ns[largest]);
  g_auto (GStrv) parts = g_strsplit (choose_spent_format (self, largest), "%s", 2);

  return g_strjoinv (duration, parts);
}

static char *
dup_extent (const BdCriticalPath *self, const BdCausalGraph *graph)
{
  const char *objective = bd_objective_get_title (&self->objective, graph);
  g_autofree char *total =
      bd_format_duration ((double) (self->range.end_ns - self->range.start_ns));
  g_autofree char *cost = dup_main_cost (self);

  if (self->end == BD_WALK_ORIGIN)
    /* Translators: as in "“shown” came 297 ms after “click”, with 131 ms on the network". */
    return g_strdup_printf (_ ("“%s” came %s after “%s”, with %s"), objective, total,
                            bd_causal_graph_get_name (graph, graph->origins[self->origin].name),
                            cost);
  if (self->end == BD_WALK_LIMIT)
    return g_strdup_printf (_ ("“%s” was followed back for %s, with %s"), objective, total, cost);

  return g_strdup_printf (_ ("“%s” has an unknown origin and took at least %s, with %s"), objective,
                          total, cost);
}

/* Returns the name under which unrelated blockers took most time, and that time. */
static BdCausalName
find_culprit (const BdCriticalPath *self, const BdCausalGraph *graph, gint64 *blocked_ns)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autofree gint64 *sums_ns =
      bd_allocator_new0 (&allocator, gint64, bd_interner_get_size (&graph->side.names));
  BdCausalName culprit = 0;

  for (guint32 i = 0; sums_ns != NULL && i < self->blockers.len; i++)
    {
      const BdBlocker *blocker = &self->blockers.items[i];

      if (blocker->is_related)
        continue;

      BdCausalName name = graph->tasks[blocker->task].name;

      sums_ns[name] += blocker->range.end_ns - blocker->range.start_ns;
      if (sums_ns[name] > *blocked_ns)
        {
          *blocked_ns = sums_ns[name];
          culprit = name;
        }
    }

  return culprit;
}

static char *
dup_main_sentence (const BdCriticalPath *self, const BdCausalGraph *graph)
{
  if (self->objective.task == BD_NONE)
    return g_strdup (_ ("The thread ran no recorded task at that point."));

  g_autofree char *extent = dup_extent (self, graph);

  if (self->unrelated_ns <= (self->range.end_ns - self->range.start_ns) / NOTABLE_SHARE)
    /* Translators: ends the sentence "“shown” came 297 ms after “click”, with …". */
    return g_strdup_printf (C_ ("backtrack answer", "%s."), extent);

  gint64 culprit_ns = 0;
  BdCausalName culprit = find_culprit (self, graph, &culprit_ns);
  g_autofree char *unrelated = bd_format_duration ((double) self->unrelated_ns);

  if (culprit == 0 || culprit_ns <= self->unrelated_ns / 2)
    return g_strdup_printf (_ ("%s; unrelated work held it up for %s."), extent, unrelated);

  return g_strdup_printf (_ ("%s; unrelated work, mostly “%s”, held it up for %s."), extent,
                          bd_causal_graph_get_name (graph, culprit), unrelated);
}

char *
bd_critical_path_dup_answer (const BdCriticalPath *self,
                             const BdCausalGraph *graph,
                             const BdPacketLog *packets)
{
  g_autofree char *sentence = dup_main_sentence (self, graph);
  GString *answer = g_string_new (sentence);

  bd_critical_path_describe_packets (self, graph, packets, answer);
  return g_string_free (answer, FALSE);
}

/* Returns the name of the last thing that the walk knew of. */
static const char *
get_earliest_step (const BdCriticalPath *self, const BdCausalGraph *graph)
{
  for (guint32 i = 0; i < self->segments.len; i++)
    if (self->segments.items[i].name != 0)
      return bd_causal_graph_get_name (graph, self->segments.items[i].name);

  return bd_objective_get_title (&self->objective, graph);
}

BdDiagnostic *
bd_critical_path_dup_warning (const BdCriticalPath *self, const BdCausalGraph *graph)
{
  if (self->end == BD_WALK_CYCLE)
    return bd_diagnostic_new (BD_WARN_ORIGIN_IN_CYCLE);
  if (self->end == BD_WALK_BACKWARDS)
    return bd_diagnostic_new (BD_WARN_ORIGIN_AFTER_EFFECT);
  if (self->end != BD_WALK_NO_LINK)
    return NULL;
  if (self->objective.task == BD_NONE && graph->n_tasks > 0)
    return bd_diagnostic_new (BD_WARN_NOTHING_TO_FOLLOW);

  const BdDiagnostic *advice = bd_causal_graph_get_advice (graph);
  g_autoptr (BdDiagnostic) general = bd_diagnostic_new (BD_ADVICE_RECORD_LINKS);
  const char *step = get_earliest_step (self, graph);

  if (advice == NULL)
    advice = general;

  return self->is_ambiguous ? bd_diagnostic_new (BD_WARN_ORIGIN_AMBIGUOUS, step, advice)
                            : bd_diagnostic_new (BD_WARN_ORIGIN_UNLINKED, step, advice);
}
