#include "config.h"

#include <glib/gi18n.h>

#include "analysis/query/bd-matcher.h"
#include "app/pages/backtrack/bd-backtrack-page-private.h"
#include "profile/bd-format.h"

/* The table's items are the listed groups, and then the occurrences of all groups. */

enum
{
  COLUMN_LATENCY,
  COLUMN_P95,
  COLUMN_COUNT,
  COLUMN_NAME,
};

static gboolean
is_group (const BdBacktrackPage *self, BdItem item)
{
  return item < self->listed_groups->len;
}

static guint32
get_group_index (const BdBacktrackPage *self, BdItem item)
{
  return is_group (self, item)
             ? g_array_index (self->listed_groups, guint32, item)
             : self->catalog->group_of_occurrence[item - self->listed_groups->len];
}

static const BdObjectiveGroup *
get_group (const BdBacktrackPage *self, BdItem item)
{
  return &self->catalog->list->groups.items[get_group_index (self, item)];
}

static BdItem
get_first_child (const BdBacktrackPage *self, const BdObjectiveGroup *group)
{
  return self->listed_groups->len +
         (guint32) (group->occurrences - self->catalog->list->occurrences);
}

static int
compare_indexes (gconstpointer a, gconstpointer b)
{
  guint32 left = *(const guint32 *) a, right = *(const guint32 *) b;

  return (left > right) - (left < right);
}

static BdItem
find_group_item (const BdBacktrackPage *self, guint32 group)
{
  guint item;

  return g_array_binary_search (self->listed_groups, &group, compare_indexes, &item) ? item
                                                                                     : BD_NONE;
}

static BdCell
get_latency_cell (gint64 latency_ns)
{
  return latency_ns >= 0 ? bd_cell_value ((double) latency_ns, BD_UNIT_NS) : BD_CELL_NOTHING;
}

static char *
dup_origin (const BdCausalGraph *graph, guint32 origin)
{
  if (origin == BD_NONE)
    return g_strdup (_ ("unknown origin"));

  /* Translators: %s is an input, such as "click". */
  return g_strdup_printf (_ ("after %s"),
                          bd_causal_graph_get_name (graph, graph->origins[origin].name));
}

static BdCell
get_group_cell (const BdCausalGraph *graph, const BdObjectiveGroup *group, guint column)
{
  switch (column)
    {
    case COLUMN_LATENCY:
      return get_latency_cell (group->median_ns);
    case COLUMN_P95:
      return group->n_occurrences > 1 ? get_latency_cell (group->p95_ns) : BD_CELL_NOTHING;
    case COLUMN_COUNT:
      return bd_cell_value (group->n_occurrences, BD_UNIT_COUNT);
    default:
      return bd_cell_take_text (g_strdup (bd_causal_graph_get_name (graph, group->name)),
                                dup_origin (graph, group->occurrences[group->worst].origin));
    }
}

static BdCell
get_cell (gpointer data, BdItem item, guint column)
{
  const BdBacktrackPage *self = data;
  const BdCatalog *catalog = self->catalog;

  if (is_group (self, item))
    return get_group_cell (catalog->graph, get_group (self, item), column);

  const BdOccurrence *occurrence = &catalog->list->occurrences[item - self->listed_groups->len];

  if (column != COLUMN_NAME)
    return column == COLUMN_LATENCY ? get_latency_cell (occurrence->latency_ns) : BD_CELL_NOTHING;

  gint64 time_ns = catalog->graph->objectives[occurrence->objective].time_ns;
  g_autofree char *time =
      bd_format_duration ((double) (time_ns - catalog->profile->range.start_ns));

  return bd_cell_take_text (
      /* Translators: the number of an occurrence, and its time. */
      g_strdup_printf (_ ("#%u at %s"), item - get_first_child (self, get_group (self, item)) + 1,
                       time),
      dup_origin (catalog->graph, occurrence->origin));
}

static gboolean
has_children (gpointer data, BdItem item)
{
  return is_group (data, item) && get_group (data, item)->n_occurrences > 1;
}

static guint32
get_children (gpointer data, BdItem item, BdItem *first)
{
  const BdBacktrackPage *self = data;

  *first = item == BD_NONE ? 0 : get_first_child (self, get_group (self, item));
  if (item == BD_NONE)
    return self->listed_groups->len;

  return has_children (data, item) ? get_group (self, item)->n_occurrences : 0;
}

static BdItem
get_parent (gpointer data, BdItem item)
{
  return is_group (data, item) ? BD_NONE : find_group_item (data, get_group_index (data, item));
}

static const BdTableSource source = { get_cell, get_children, has_children, get_parent };

void
bd_backtrack_page_mark_choice (BdBacktrackPage *self)
{
  BdItem item = find_group_item (self, self->choice.group);

  if (item != BD_NONE && !self->choice.is_whole_group && has_children (self, item))
    item = get_first_child (self, get_group (self, item)) + self->choice.occurrence;

  bd_table_select (self->objectives, item);
}

void
bd_backtrack_page_list_objectives (BdBacktrackPage *self)
{
  if (self->catalog == NULL)
    return;

  const BdObjectiveList *list = self->catalog->list;
  const char *pattern = gtk_editable_get_text (self->filter);
  g_autoptr (GError) error = NULL;
  g_autoptr (BdMatcher) matcher = *pattern != '\0' ? bd_matcher_new (pattern, &error) : NULL;
  gboolean has_repeats = list->groups.len < self->catalog->graph->n_objectives;

  bd_table_clear (self->objectives);
  g_array_set_size (self->listed_groups, 0);
  if (error != NULL)
    {
      bd_table_show_error (self->objectives, error);
      return;
    }

  for (guint32 i = 0; i < list->groups.len; i++)
    if (matcher == NULL ||
        bd_matcher_matches (
            matcher, bd_causal_graph_get_name (self->catalog->graph, list->groups.items[i].name)))
      g_array_append_val (self->listed_groups, i);

  bd_table_set_column_title (self->objectives, COLUMN_LATENCY,
                             has_repeats ? _ ("Median") : _ ("Latency"));
  bd_table_set_column_visible (self->objectives, COLUMN_P95, has_repeats);
  bd_table_set_column_visible (self->objectives, COLUMN_COUNT, has_repeats);
  bd_table_set_empty_text (self->objectives, list->groups.len > 0
                                                 ? _ ("No objective matches.")
                                                 : _ ("This recording has no objectives."));
  bd_table_set_tree (self->objectives, &source, self);
  bd_backtrack_page_mark_choice (self);
}

static void
selection_changed_cb (BdBacktrackPage *self, BdItem item)
{
  if (item != BD_NONE)
    bd_backtrack_page_choose (
        self, get_group_index (self, item),
        is_group (self, item) ? BD_NONE : item - get_first_child (self, get_group (self, item)));
}

static void
take_first_match_cb (BdBacktrackPage *self)
{
  if (bd_table_get_n_rows (self->objectives) == 0)
    return;

  if (bd_table_get_selected (self->objectives) == BD_NONE)
    {
      selection_changed_cb (self, bd_table_get_item (self->objectives, 0));
      bd_backtrack_page_mark_choice (self);
    }
  gtk_widget_grab_focus (GTK_WIDGET (self->objectives));
}

static void
stop_filter_cb (BdBacktrackPage *self)
{
  gtk_editable_set_text (self->filter, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->objectives));
}

void
bd_backtrack_page_add_objectives (BdBacktrackPage *self)
{
  BdTable *table = self->objectives = bd_table_new (_ ("Objectives"));

  bd_table_add_column (table, _ ("Latency"), BD_TABLE_NUMBER, 7);
  /* Translators: the 95th percentile. Keep it short. */
  bd_table_add_column (table, _ ("95th"), BD_TABLE_NUMBER, 7);
  bd_table_add_column (table, _ ("Count"), BD_TABLE_NUMBER, 5);
  bd_table_add_column (table, _ ("Objective"), BD_TABLE_TEXT, 0);
  bd_table_set_column_tooltip (table, COLUMN_LATENCY,
                               _ ("The time since the input, where that is known"));
  bd_table_set_sort (table, BD_UNSORTED);
  gtk_box_append (self->objectives_box, GTK_WIDGET (table));

  g_signal_connect_swapped (table, "selection-changed", G_CALLBACK (selection_changed_cb), self);
  g_signal_connect_swapped (table, "activated", G_CALLBACK (gtk_widget_grab_focus), self);
  g_signal_connect_swapped (self->filter, "changed", G_CALLBACK (bd_backtrack_page_list_objectives),
                            self);
  g_signal_connect_swapped (self->filter, "activate", G_CALLBACK (take_first_match_cb), self);
  g_signal_connect_swapped (self->filter, "stop-search", G_CALLBACK (stop_filter_cb), self);
}
