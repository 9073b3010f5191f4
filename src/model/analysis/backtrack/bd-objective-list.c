#include "config.h"

#include "analysis/backtrack/bd-objective-list.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "base/bd-key-sort.h"
#include "base/bd-percentile.h"
#include "profile/bd-format.h"

#define N_SUGGESTIONS 5

/* Names are compared by this many bytes, which keeps the distance cheap. */
#define MAX_COMPARED 64

/* @query is NULL for all. */
static gboolean
is_listed (const BdCausalGraph *graph, const BdQuery *query, const BdObjective *objective)
{
  return query == NULL ||
         (objective->time_ns >= query->range.start_ns && objective->time_ns < query->range.end_ns &&
          bd_query_has_track (query, graph->tasks[objective->task].track));
}

/* Makes a group for each name, and returns the group of each name. */
static guint32 *
count_groups (BdObjectiveList *self,
              BdAllocator *allocator,
              const BdCausalGraph *graph,
              const BdQuery *query)
{
  guint32 n_names = bd_interner_get_size (&graph->side.names);
  guint32 *places = bd_allocator_new0 (allocator, guint32, n_names);

  if (places == NULL)
    return NULL;

  memset (places, 0xff, n_names * sizeof *places);
  for (BdObjectiveKind kind = 0; kind <= BD_OBJECTIVE_POINT; kind++)
    for (guint32 i = 0; i < graph->n_objectives; i++)
      {
        const BdObjective *objective = &graph->objectives[i];

        if (objective->kind != kind || !is_listed (graph, query, objective))
          continue;

        if (places[objective->name] == BD_NONE)
          {
            places[objective->name] = self->groups.len;
            bd_column_append (allocator, &self->groups,
                              (BdObjectiveGroup){ .name = objective->name, .kind = kind });
          }
        if (!bd_allocator_failed (allocator))
          self->groups.items[places[objective->name]].n_occurrences++;
      }

  return places;
}

static void
fill_groups (BdObjectiveList *self,
             const BdCausalGraph *graph,
             BdWalker *walker,
             const BdQuery *query,
             const guint32 *places)
{
  guint32 n_placed = 0;

  for (guint32 i = 0; i < self->groups.len; i++)
    {
      self->groups.items[i].occurrences = self->occurrences + n_placed;
      n_placed += self->groups.items[i].n_occurrences;
      self->groups.items[i].n_occurrences = 0;
    }

  for (guint32 i = 0; i < graph->n_objectives; i++)
    {
      if (!is_listed (graph, query, &graph->objectives[i]))
        continue;

      BdObjectiveGroup *group = &self->groups.items[places[graph->objectives[i].name]];
      BdOccurrence *occurrence = bd_unconst (&group->occurrences[group->n_occurrences++]);

      *occurrence =
          (BdOccurrence){ i, bd_walker_find_origin (walker, i), -1,
                          graph->objectives[i].has_length ? graph->objectives[i].length_ns : -1 };
      group->has_lengths |= occurrence->length_ns >= 0;
      group->n_known += occurrence->origin != BD_NONE;
      if (occurrence->origin != BD_NONE)
        occurrence->latency_ns =
            graph->objectives[i].time_ns - graph->origins[occurrence->origin].time_ns;
    }
}

static void
measure_group (BdObjectiveGroup *group, gint64 *times_ns)
{
  guint32 n = 0;

  for (guint32 i = 0; i < group->n_occurrences; i++)
    {
      gint64 time_ns = bd_objective_group_get_time (group, i);

      if (time_ns >= 0)
        times_ns[n++] = time_ns;
      if (time_ns > bd_objective_group_get_time (group, group->worst))
        group->worst = i;
    }

  group->worst_ns = bd_objective_group_get_time (group, group->worst);
  group->median_ns = n > 0 ? bd_percentile_select (times_ns, n, 50) : -1;
  group->p95_ns = n > 0 ? bd_percentile_select (times_ns, n, 95) : -1;
}

BdObjectiveList *
bd_objective_list_new (const BdCausalGraph *graph,
                       BdWalker *walker,
                       const BdQuery *query,
                       GError **error)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autoptr (BdObjectiveList) self = g_new0 (BdObjectiveList, 1);
  g_autofree guint32 *places = count_groups (self, &allocator, graph, query);
  g_autofree gint64 *latencies_ns = bd_allocator_new0 (&allocator, gint64, graph->n_objectives);

  self->occurrences = bd_allocator_new0 (&allocator, BdOccurrence, graph->n_objectives);
  if (!bd_allocator_check (&allocator, error))
    return NULL;

  fill_groups (self, graph, walker, query, places);
  for (guint32 i = 0; i < self->groups.len; i++)
    measure_group (&self->groups.items[i], latencies_ns);

  return g_steal_pointer (&self);
}

void
bd_objective_list_free (BdObjectiveList *self)
{
  bd_column_clear (&self->groups);
  g_free (self->occurrences);
  g_free (self);
}

/* The fewest edits that make @typed a part of @name, whatever their case. Among equals, a name
 * whose length is closer is nearer.
 */
static guint
measure_distance (const char *typed, const char *name)
{
  guint n_typed = (guint) strnlen (typed, MAX_COMPARED);
  guint n_name = (guint) strnlen (name, MAX_COMPARED);
  guint edits[MAX_COMPARED + 1];
  guint fewest = n_typed;

  for (guint i = 0; i <= n_typed; i++)
    edits[i] = i;

  for (guint j = 0; j < n_name; j++)
    {
      guint diagonal = 0;

      for (guint i = 1; i <= n_typed; i++)
        {
          guint replaced = diagonal + (g_ascii_tolower (typed[i - 1]) != g_ascii_tolower (name[j]));

          diagonal = edits[i];
          edits[i] = MIN (replaced, MIN (edits[i], edits[i - 1]) + 1);
        }
      fewest = MIN (fewest, edits[n_typed]);
    }

  return fewest * (MAX_COMPARED + 1) + MAX (n_typed, n_name) - MIN (n_typed, n_name);
}

static void
append_nearest (GString *message,
                const BdObjectiveList *self,
                const BdCausalGraph *graph,
                const char *typed)
{
  g_auto (BdAllocator) allocator = { 0 };
  g_autofree BdKeyed *order = bd_allocator_new0 (&allocator, BdKeyed, self->groups.len);
  guint32 n_names = order != NULL ? self->groups.len : 0;

  for (guint32 i = 0; i < n_names; i++)
    {
      BdCausalName name = self->groups.items[i].name;

      order[i] =
          (BdKeyed){ measure_distance (typed, bd_causal_graph_get_name (graph, name)), name };
    }

  bd_key_sort (&allocator, order, n_names);
  for (guint32 i = 0; i < MIN (N_SUGGESTIONS, n_names); i++)
    {
      g_autofree char *printable =
          bd_format_printable (bd_causal_graph_get_name (graph, (BdCausalName) order[i].value));

      g_string_append_printf (message, "\n  %s", printable);
    }
}

const BdObjectiveGroup *
bd_objective_list_find (const BdObjectiveList *self,
                        const BdCausalGraph *graph,
                        const char *name,
                        GError **error)
{
  BdCausalName wanted = bd_interner_find (&graph->side.names, bd_slice_from_string (name));

  for (guint32 i = 0; i < self->groups.len; i++)
    if (self->groups.items[i].name == wanted)
      return &self->groups.items[i];

  g_autoptr (GString) message = g_string_new (NULL);
  g_autofree char *printable = bd_format_printable (name);

  if (self->groups.len == 0)
    g_string_printf (message, _ ("There is no objective “%s”: the profile has none."), printable);
  else
    g_string_printf (message, _ ("There is no objective “%s”. The nearest names are:"), printable);

  append_nearest (message, self, graph, name);
  g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY, message->str);
  return NULL;
}
