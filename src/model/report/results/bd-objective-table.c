#include "config.h"

#include "report/results/bd-backtrack-tables.h"

#include <glib/gi18n.h>

#include "analysis/backtrack/bd-critical-path-text.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"

enum
{
  OBJECTIVE_NAME,
  OBJECTIVE_KIND,
  OBJECTIVE_COUNT,
  OBJECTIVE_MEDIAN,
  OBJECTIVE_P95,
  OBJECTIVE_WORST,
  OBJECTIVE_ORIGINS,
  OBJECTIVE_TIME,
  OBJECTIVE_TID,
  OBJECTIVE_ORIGIN,
  OBJECTIVE_LATENCY,
  OBJECTIVE_LENGTH,
};

static const BdTableColumn objective_columns[] = {
  { "name", OBJECTIVE_NAME, BD_TABLE_TEXT, N_ ("Objective") },
  { "kind", OBJECTIVE_KIND, BD_TABLE_TEXT, N_ ("Kind") },
  { "count", OBJECTIVE_COUNT, BD_TABLE_NUMBER, N_ ("Count") },
  { "median_ms", OBJECTIVE_MEDIAN, BD_TABLE_NUMBER, N_ ("Median"), BD_DASH_IF_EMPTY,
    N_ ("The length of a measure, a long task or a long frame; else the time since the input") },
  /* Translators: the 95th percentile. Keep it short. */
  { "p95_ms", OBJECTIVE_P95, BD_TABLE_NUMBER, N_ ("95th"), BD_DASH_IF_EMPTY },
  { "worst_ms", OBJECTIVE_WORST, BD_TABLE_NUMBER, N_ ("Worst"), BD_DASH_IF_EMPTY },
  { "origins", OBJECTIVE_ORIGINS, BD_TABLE_TEXT, N_ ("Origin"), BD_FOR_PEOPLE },
  { "time_ms", OBJECTIVE_TIME },
  { "tid", OBJECTIVE_TID },
  { "origin", OBJECTIVE_ORIGIN },
  { "latency_ms", OBJECTIVE_LATENCY },
  { "length_ms", OBJECTIVE_LENGTH },
  { NULL },
};

static BdItem
get_first_occurrence (const BdObjectiveRows *self, guint32 group)
{
  return self->n_listed +
         (guint32) (self->list->groups.items[group].occurrences - self->list->occurrences);
}

guint32
bd_objective_rows_get_group (const BdObjectiveRows *self, BdItem item, guint32 *occurrence)
{
  *occurrence = BD_NONE;
  if (item < self->n_listed)
    return self->listed != NULL ? self->listed[item] : item;

  guint32 group = self->group_of_occurrence[item - self->n_listed];

  *occurrence = item - get_first_occurrence (self, group);
  return group;
}

static const BdObjectiveGroup *
get_listed_group (const BdObjectiveRows *self, BdItem item)
{
  return &self->list->groups.items[self->listed != NULL ? self->listed[item] : item];
}

static gboolean
has_occurrences (gpointer data, BdItem item)
{
  const BdObjectiveRows *self = data;

  return item < self->n_listed &&
         (self->listed == NULL || get_listed_group (self, item)->n_occurrences > 1);
}

static int
compare_indexes (const void *a, const void *b)
{
  guint32 left = *(const guint32 *) a, right = *(const guint32 *) b;

  return (left > right) - (left < right);
}

BdItem
bd_objective_rows_find (const BdObjectiveRows *self, guint32 group, guint32 occurrence)
{
  const guint32 *found = self->n_listed > 0 ? bsearch (&group, self->listed, self->n_listed,
                                                       sizeof group, compare_indexes)
                                            : NULL;

  if (found == NULL)
    return BD_NONE;
  if (occurrence == BD_NONE || self->list->groups.items[group].n_occurrences == 1)
    return (BdItem) (found - self->listed);

  return get_first_occurrence (self, group) + occurrence;
}

static guint32
get_occurrences (gpointer data, BdItem item, BdItem *first)
{
  const BdObjectiveRows *self = data;

  *first = 0;
  if (item == BD_NONE)
    return self->n_listed;
  if (!has_occurrences (data, item))
    return 0;

  *first = get_first_occurrence (self, self->listed != NULL ? self->listed[item] : item);
  return get_listed_group (self, item)->n_occurrences;
}

static BdItem
get_objective_parent (gpointer data, BdItem item)
{
  guint32 occurrence;
  guint32 group = bd_objective_rows_get_group (data, item, &occurrence);

  return occurrence != BD_NONE ? bd_objective_rows_find (data, group, BD_NONE) : BD_NONE;
}

static BdCell
get_latency_cell (gint64 latency_ns)
{
  return latency_ns >= 0 ? bd_cell_duration (latency_ns) : BD_CELL_NOTHING;
}

static char *
describe_origin (const BdCausalGraph *graph, guint32 origin)
{
  if (origin == BD_NONE)
    return g_strdup (_ ("unknown origin"));

  /* Translators: %s is an input, such as "click". */
  return g_strdup_printf (_ ("after %s"), bd_origin_get_name (graph, origin));
}

static char *
describe_origins (const BdCausalGraph *graph, const BdObjectiveGroup *group)
{
  guint32 origin = group->occurrences[group->worst].origin;

  for (guint32 i = 0; origin == BD_NONE && i < group->n_occurrences; i++)
    origin = group->occurrences[i].origin;

  const char *name = bd_origin_get_name (graph, origin);
  guint32 n_unknown = group->n_occurrences - group->n_known;

  if (name == NULL)
    return g_strdup (C_ ("origin", "unknown"));
  if (n_unknown == 0)
    return g_strdup (name);

  /* Translators: an input's name, and how many occurrences have no known origin. */
  return g_strdup_printf (ngettext ("%s (%'u unknown)", "%s (%'u unknown)", n_unknown), name,
                          n_unknown);
}

static BdCell
get_group_cell (const BdCausalGraph *graph, const BdObjectiveGroup *group, guint field)
{
  switch (field)
    {
    case OBJECTIVE_NAME:
      return bd_cell_take_text (g_strdup (bd_causal_graph_get_name (graph, group->name)),
                                describe_origin (graph, group->occurrences[group->worst].origin));
    case OBJECTIVE_KIND:
      return bd_cell_word (bd_objective_kind_get_id (group->kind),
                           /* Translators: a noun; what performance.measure() records. */
                           group->kind == BD_OBJECTIVE_MARK && group->has_lengths
                               ? C_ ("backtrack", "Measure")
                               : bd_objective_kind_get_title (group->kind));
    case OBJECTIVE_COUNT:
      return bd_cell_value (group->n_occurrences, BD_UNIT_COUNT);
    case OBJECTIVE_MEDIAN:
      return get_latency_cell (group->median_ns);
    case OBJECTIVE_P95:
      return get_latency_cell (group->p95_ns);
    case OBJECTIVE_WORST:
      return get_latency_cell (group->worst_ns);
    case OBJECTIVE_ORIGINS:
      return bd_cell_take_text (describe_origins (graph, group), NULL);
    default:
      return BD_CELL_ABSENT;
    }
}

/* Ends of threads share a name when their threads do, and then it is the id that tells them apart.
 */
static BdCell
get_occurrence_name (const BdObjectiveRows *self, BdItem item, const BdOccurrence *occurrence)
{
  const BdObjective *objective = &self->graph->objectives[occurrence->objective];
  g_autofree char *time =
      bd_format_duration ((double) (objective->time_ns - self->profile->range.start_ns));
  gboolean is_end = bd_profile_find_metric (self->profile, BD_METRIC_OFF_CPU) != BD_NONE &&
                    objective->kind == BD_OBJECTIVE_MILESTONE;
  guint32 position;

  bd_objective_rows_get_group (self, item, &position);

  /* Translators: the number of an occurrence, and its time. */
  return bd_cell_take_text (g_strdup_printf (_ ("#%u at %s"), position + 1, time),
                            is_end ? bd_wording_track_distinctly (
                                         self->profile, self->graph->tasks[objective->task].track)
                                   : describe_origin (self->graph, occurrence->origin));
}

/* In the window, an occurrence puts its name and its latency in the columns of its group. */
static BdCell
get_objective_cell (gpointer data, BdItem item, guint field)
{
  const BdObjectiveRows *self = data;

  /* The window has no use for the percentile of a single occurrence. */
  if (item < self->n_listed && field == OBJECTIVE_P95 && !has_occurrences (data, item))
    return (BdCell){ .datum = get_latency_cell (get_listed_group (self, item)->p95_ns).datum };
  if (item < self->n_listed)
    return get_group_cell (self->graph, get_listed_group (self, item), field);

  const BdOccurrence *occurrence = &self->list->occurrences[item - self->n_listed];
  const BdObjective *objective = &self->graph->objectives[occurrence->objective];
  BdTrackIndex track = self->graph->tasks[objective->task].track;
  BdCell cell = BD_CELL_NOTHING;

  if (field == OBJECTIVE_TIME)
    return bd_cell_time (self->profile, objective->time_ns);
  if (field == OBJECTIVE_TID)
    return bd_cell_string (self->profile, self->profile->tracks[track].tid);
  if (field == OBJECTIVE_ORIGIN)
    return bd_cell_text (bd_origin_get_name (self->graph, occurrence->origin));
  if (field == OBJECTIVE_LATENCY)
    return get_latency_cell (occurrence->latency_ns);
  if (field == OBJECTIVE_LENGTH)
    return get_latency_cell (occurrence->length_ns);

  if (field == OBJECTIVE_MEDIAN)
    cell = get_latency_cell (occurrence->length_ns >= 0 ? occurrence->length_ns
                                                        : occurrence->latency_ns);
  else if (field == OBJECTIVE_NAME && self->listed != NULL)
    cell = get_occurrence_name (self, item, occurrence);

  return bd_cell_with_datum (cell, (BdDatum){ BD_DATUM_ABSENT });
}

const BdTableSource bd_objective_source = { get_objective_cell, get_occurrences,
                                            has_occurrences,    get_objective_parent,
                                            objective_columns,  .children_id = "occurrences" };
