#include "config.h"

#include "analysis/heap/bd-heap-summary.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#include "analysis/heap/bd-heap-ids.h"
#include "base/bd-error.h"
#include "base/bd-id-map.h"
#include "base/bd-key-sort.h"

#define MAX_SNAPSHOTS (BD_HEAP_MAX_BASES + 1)

/* One of the snapshots, with what is worked out about it. */
typedef struct
{
  BdProfile *profile;
  const BdHeapGraph *graph;
  guint32 *groups;         /* for each object */
  BdObjectIndex *previous; /* each object in the snapshot before this one, or BD_NONE */
} Snapshot;

typedef struct
{
  BdHeapSummary *summary;
  const BdQuery *query;
  Snapshot snapshots[MAX_SNAPSHOTS];
  guint n_snapshots;
  BdInterner class_keys; /* numbered like the groups */
  BdAllocator allocator;
} Survey;

void
bd_heap_tally (const BdHeapGraph *graph,
               const guint32 *groups,
               BdHeapTally *tallies,
               guint32 n_tallies,
               BdAllocator *allocator)
{
  /* For each group, where the objects end that its last outermost one dominates. */
  g_autofree guint32 *covered = bd_allocator_new0 (allocator, guint32, n_tallies);

  for (guint32 place = 0; covered != NULL && place < graph->objects.len; place++)
    {
      BdObjectIndex object = graph->order[place];
      BdObjectIndex ahead = bd_heap_look_ahead (graph, place);
      guint32 group = groups[object];

      __builtin_prefetch (&groups[ahead]);
      __builtin_prefetch (&graph->objects.items[ahead]);
      if (group == BD_NONE)
        continue;

      tallies[group].count++;
      tallies[group].self_bytes += graph->objects.items[object].self_bytes;
      if (place >= covered[group])
        {
          tallies[group].retained_bytes += graph->retained_bytes[object];
          covered[group] = place + graph->n_dominated[object] + 1;
        }
    }
}

/* Returns an array in which no object of @graph has a group yet, or NULL. */
static guint32 *
new_groups (Survey *self, const BdHeapGraph *graph)
{
  guint32 *groups = bd_allocator_new0 (&self->allocator, guint32, graph->objects.len);

  return groups != NULL ? memset (groups, 0xff, graph->objects.len * sizeof *groups) : NULL;
}

/* Fills the tally at @offset in each group. */
static void
tally_groups (Survey *self, const BdHeapGraph *graph, const guint32 *groups, gsize offset)
{
  BdHeapSummary *summary = self->summary;
  g_autofree BdHeapTally *tallies =
      bd_allocator_new0 (&self->allocator, BdHeapTally, summary->groups.len);

  if (tallies == NULL)
    return;

  bd_heap_tally (graph, groups, tallies, summary->groups.len, &self->allocator);
  for (guint32 i = 0; i < summary->groups.len; i++)
    G_STRUCT_MEMBER (BdHeapTally, &summary->groups.items[i], offset) = tallies[i];
}

static gboolean
is_chosen (const Survey *self, const BdHeapGraph *graph, const BdObjectType *type)
{
  return graph != self->summary->graph || self->query == NULL ||
         bd_query_has_track (self->query, type->track);
}

/* Two builds have their classes on other lines, so across processes a class is only its name.
 * Within one, the file is left out, since stripping gives it another name in each snapshot.
 */
static guint32
add_class (Survey *self, const BdHeapGraph *graph, const BdObjectType *type)
{
  BdHeapSummary *summary = self->summary;
  gboolean has_place =
      type->kind != BD_OBJECT_FUNCTION && (self->n_snapshots == 1 || summary->is_same_process);
  BdHeapGroup group = { bd_heap_get_name (graph, type->class_name),
                        has_place ? bd_heap_get_name (graph, type->file) : "",
                        has_place ? type->line : 0,
                        type->kind,
                        BD_NONE,
                        .has_ids = summary->is_same_process };
  g_autofree char *key = g_strdup_printf ("%u %u %s\n%s", group.line, has_place ? type->column : 0,
                                          self->n_snapshots == 1 ? group.file : "", group.name);
  guint32 index = bd_interner_add (&self->class_keys, &self->allocator, bd_slice_from_string (key));

  if (index == summary->groups.len)
    bd_column_append (&self->allocator, &summary->groups, group);

  return index < summary->groups.len ? index : BD_NONE;
}

static void
group_by_class (Survey *self, Snapshot *snapshot)
{
  const BdHeapGraph *graph = snapshot->graph;
  g_autofree guint32 *classes = bd_allocator_new0 (&self->allocator, guint32, graph->types.len);

  snapshot->groups = bd_allocator_new0 (&self->allocator, guint32, graph->objects.len);
  if (snapshot->groups == NULL)
    return;

  for (guint32 i = 0; i < graph->types.len; i++)
    {
      const BdObjectType *type = &graph->types.items[i];
      gboolean is_listed = type->is_detached || self->summary->request.listing != BD_HEAP_DETACHED;

      classes[i] =
          is_listed && is_chosen (self, graph, type) ? add_class (self, graph, type) : BD_NONE;
    }

  for (BdObjectIndex i = 0; i < graph->objects.len; i++)
    snapshot->groups[i] =
        graph->objects.items[i].self_bytes > 0 ? classes[graph->objects.items[i].type] : BD_NONE;
}

static gboolean
is_string (const Survey *self, BdObjectIndex object)
{
  const BdHeapGraph *graph = self->summary->graph;
  const BdObjectType *type = bd_heap_get_type (graph, object);

  return type->kind == BD_OBJECT_STRING && graph->objects.items[object].self_bytes > 0 &&
         graph->objects.items[object].text != 0 && is_chosen (self, graph, type);
}

/* Counts what duplicated strings waste. With @groups, it also makes a group of each. */
static void
find_duplicates (Survey *self, guint32 *groups)
{
  BdHeapSummary *summary = self->summary;
  const BdHeapGraph *graph = summary->graph;
  g_autofree guint8 *n_uses =
      bd_allocator_new0 (&self->allocator, guint8, bd_interner_get_size (&graph->side.names));
  g_auto (BdIdMap) firsts = { 0 };

  /* Most strings are there once, and need not enter the map. */
  for (BdObjectIndex i = 0; n_uses != NULL && i < graph->objects.len; i++)
    if (is_string (self, i) && n_uses[graph->objects.items[i].text] < 2)
      n_uses[graph->objects.items[i].text]++;

  for (BdObjectIndex i = 0; i < graph->objects.len && !bd_allocator_failed (&self->allocator); i++)
    {
      const BdHeapObject *object = &graph->objects.items[i];
      const BdObjectType *type = &graph->types.items[object->type];

      if (!is_string (self, i) || n_uses[object->text] < 2)
        continue;

      guint64 text = (guint64) type->track << 32 | object->text;
      guint64 size = type->is_cut_short ? (guint64) object->self_bytes : 0;
      BdObjectIndex first = bd_id_map_get (&firsts, text, size);

      if (first == BD_NONE)
        {
          bd_id_map_set (&firsts, &self->allocator, text, size, i);
          continue;
        }

      summary->n_spare_copies += !type->is_cut_short;
      summary->wasted_bytes += type->is_cut_short ? 0 : object->self_bytes;
      if (groups == NULL || !bd_column_reserve (&self->allocator, &summary->groups, 1))
        continue;

      if (groups[first] == BD_NONE)
        summary->groups.items[groups[first] = summary->groups.len++] =
            (BdHeapGroup){ bd_heap_get_name (graph, object->text), "", 0, BD_OBJECT_STRING, BD_NONE,
                           .is_uncertain = type->is_cut_short };
      groups[i] = groups[first];
      summary->groups.items[groups[i]].wasted_bytes += object->self_bytes;
    }
}

static void
count_totals (Survey *self)
{
  BdHeapSummary *summary = self->summary;
  const BdHeapGraph *graph = summary->graph;
  const BdHeapGraph *first = self->snapshots[0].graph;
  g_autofree guint32 *detached = NULL;

  for (BdObjectIndex i = 0; self->n_snapshots > 1 && i < first->objects.len; i++)
    summary->before_bytes += first->objects.items[i].self_bytes;

  for (BdObjectIndex i = 0; i < graph->objects.len; i++)
    {
      const BdObjectType *type = bd_heap_get_type (graph, i);

      if (!is_chosen (self, graph, type))
        continue;

      summary->n_objects++;
      summary->total_bytes += graph->objects.items[i].self_bytes;
      if (!type->is_detached || graph->objects.items[i].self_bytes == 0)
        continue;

      if (detached == NULL && (detached = new_groups (self, graph)) == NULL)
        return;
      detached[i] = 0;
    }

  if (detached != NULL)
    bd_heap_tally (graph, detached, &summary->detached, 1, &self->allocator);
}

/* An object that has its id from one that died at its address is another object. */
static void
drop_false_matches (Snapshot *snapshot, const Snapshot *before)
{
  for (BdObjectIndex i = 0; i < snapshot->graph->objects.len; i++)
    {
      BdObjectIndex match = snapshot->previous[i];

      if (match != BD_NONE && (snapshot->groups[i] != before->groups[match] ||
                               (bd_heap_get_type (snapshot->graph, i)->kind == BD_OBJECT_STRING &&
                                snapshot->graph->objects.items[i].self_bytes !=
                                    before->graph->objects.items[match].self_bytes)))
        snapshot->previous[i] = BD_NONE;
    }
}

/* Where ids may change, a class none of whose objects is found again proves nothing. */
static void
distrust_ids (Survey *self, const Snapshot *snapshot, const Snapshot *before)
{
  BdHeapSummary *summary = self->summary;
  g_autofree guint8 *was_there = bd_allocator_new0 (&self->allocator, guint8, summary->groups.len);
  g_autofree guint8 *is_found = bd_allocator_new0 (&self->allocator, guint8, summary->groups.len);

  if (is_found == NULL)
    return;

  for (BdObjectIndex i = 0; i < before->graph->objects.len; i++)
    if (before->groups[i] != BD_NONE)
      was_there[before->groups[i]] = TRUE;
  for (BdObjectIndex i = 0; i < snapshot->graph->objects.len; i++)
    if (snapshot->groups[i] != BD_NONE && snapshot->previous[i] != BD_NONE)
      is_found[snapshot->groups[i]] = TRUE;

  for (BdObjectIndex i = 0; i < snapshot->graph->objects.len; i++)
    {
      guint32 group = snapshot->groups[i];

      if (group != BD_NONE && was_there[group] && !is_found[group] &&
          bd_heap_get_type (snapshot->graph, i)->id_may_change)
        summary->groups.items[group].has_ids = FALSE;
    }
}

/* Leaves in the last snapshot's groups only what was added, and in those of the one before it only
 * what was removed.
 */
static void
find_changes (Survey *self)
{
  const BdHeapGroup *groups = self->summary->groups.items;
  Snapshot *last = &self->snapshots[self->n_snapshots - 1];
  Snapshot *before = last - 1;

  for (guint i = 1; i < self->n_snapshots; i++)
    {
      drop_false_matches (&self->snapshots[i], &self->snapshots[i - 1]);
      distrust_ids (self, &self->snapshots[i], &self->snapshots[i - 1]);
    }

  for (BdObjectIndex i = 0; i < last->graph->objects.len; i++)
    {
      BdObjectIndex match = last->previous[i];
      gboolean is_added = before->previous == NULL
                              ? match == BD_NONE
                              : match != BD_NONE && before->previous[match] == BD_NONE;

      if (match != BD_NONE)
        before->groups[match] = BD_NONE;
      if (!is_added && last->groups[i] != BD_NONE && groups[last->groups[i]].has_ids)
        last->groups[i] = BD_NONE;
    }

  for (BdObjectIndex i = 0; before->previous != NULL && i < before->graph->objects.len; i++)
    if (before->previous[i] != BD_NONE)
      before->groups[i] = BD_NONE;

  tally_groups (self, last->graph, last->groups, offsetof (BdHeapGroup, added));
  tally_groups (self, before->graph, before->groups, offsetof (BdHeapGroup, removed));
}

static gint64
get_rank (const BdHeapGroup *group, const BdHeapSummary *summary)
{
  if (summary->request.listing == BD_HEAP_DUPLICATES)
    return group->wasted_bytes;
  if (summary->request.n_bases == 0)
    return group->all.retained_bytes;
  if (summary->is_same_process)
    return group->has_ids ? group->added.retained_bytes : 0;

  return llabs (group->all.retained_bytes - group->before.retained_bytes);
}

/* Classes of which no object has a size are dropped here. */
static void
sort_groups (Survey *self)
{
  BdHeapSummary *summary = self->summary;
  guint32 n_groups = summary->groups.len;
  g_autofree BdKeyed *order = bd_allocator_new0 (&self->allocator, BdKeyed, n_groups);
  g_autofree guint32 *positions = bd_allocator_new0 (&self->allocator, guint32, n_groups);
  g_autofree BdHeapGroup *old =
      bd_allocator_dup (&self->allocator, summary->groups.items, n_groups, sizeof *old);

  if (old == NULL)
    return;

  summary->groups.len = 0;
  for (guint32 i = 0; i < n_groups; i++)
    if (old[i].all.count > 0 || old[i].before.count > 0 || old[i].removed.count > 0)
      order[summary->groups.len++] = (BdKeyed){ -get_rank (&old[i], summary), i };
  bd_key_sort (&self->allocator, order, summary->groups.len);

  for (guint32 i = 0; i < summary->groups.len; i++)
    {
      summary->groups.items[i] = old[order[i].value];
      positions[order[i].value] = i;
    }

  for (BdObjectIndex i = 0; i < summary->graph->objects.len; i++)
    if (summary->members[i] != BD_NONE)
      summary->members[i] = positions[summary->members[i]];
}

static void
fill (Survey *self)
{
  BdHeapSummary *summary = self->summary;
  Snapshot *last = &self->snapshots[self->n_snapshots - 1];
  gboolean lists_duplicates = summary->request.listing == BD_HEAP_DUPLICATES;

  count_totals (self);
  if (lists_duplicates)
    last->groups = new_groups (self, last->graph);
  find_duplicates (self, last->groups);
  for (guint i = self->n_snapshots; i-- > 0 && !lists_duplicates;)
    group_by_class (self, &self->snapshots[i]);
  if (bd_allocator_failed (&self->allocator))
    return;

  for (BdObjectIndex i = 0; i < last->graph->objects.len; i++)
    if (last->groups[i] != BD_NONE)
      {
        BdHeapGroup *group = &summary->groups.items[last->groups[i]];

        if (group->nearest == BD_NONE ||
            last->graph->distances[i] < last->graph->distances[group->nearest])
          group->nearest = i;
      }

  tally_groups (self, last->graph, last->groups, offsetof (BdHeapGroup, all));
  if (self->n_snapshots > 1)
    tally_groups (self, self->snapshots[0].graph, self->snapshots[0].groups,
                  offsetof (BdHeapGroup, before));
  if (summary->is_same_process)
    find_changes (self);

  summary->members = g_steal_pointer (&last->groups);
  sort_groups (self);
}

static int
compare_ages (const void *first, const void *second)
{
  guint32 id = bd_heap_find_last_id (((const Snapshot *) first)->graph);
  guint32 other = bd_heap_find_last_id (((const Snapshot *) second)->graph);

  return (id > other) - (id < other);
}

static gboolean
line_up (Survey *self, const BdHeapRequest *request, GError **error)
{
  BdHeapSummary *summary = self->summary;
  guint n_bases = request->listing != BD_HEAP_DUPLICATES ? request->n_bases : 0;

  for (; self->n_snapshots <= n_bases; self->n_snapshots++)
    {
      Snapshot *snapshot = &self->snapshots[self->n_snapshots];

      snapshot->profile =
          self->n_snapshots < n_bases ? request->bases[self->n_snapshots] : request->profile;
      if ((snapshot->graph = bd_profile_get_heap (snapshot->profile, error)) == NULL)
        return FALSE;
    }

  if (n_bases > 1)
    qsort (self->snapshots, self->n_snapshots, sizeof (Snapshot), compare_ages);

  summary->request = (BdHeapRequest){ bd_profile_ref (self->snapshots[n_bases].profile), NULL,
                                      request->listing, .n_bases = n_bases };
  summary->graph = self->snapshots[n_bases].graph;
  summary->is_same_process = n_bases > 0;
  for (guint i = 0; i < n_bases; i++)
    {
      const BdHeapGraph *base = self->snapshots[i].graph;
      Snapshot *next = &self->snapshots[i + 1];

      summary->request.bases[i] = bd_profile_ref (self->snapshots[i].profile);
      next->previous = bd_heap_match_ids (next->graph, base, &self->allocator);
      summary->is_same_process &=
          bd_heap_is_same_process (next->graph, base, next->previous, &self->allocator);
    }

  if (!bd_allocator_check (&self->allocator, error))
    return FALSE;
  if (n_bases <= 1 || summary->is_same_process)
    return TRUE;

  g_set_error_literal (
      error, BD_ERROR, BD_ERROR_BAD_QUERY,
      _ ("These three snapshots are not of one process, so no object can be followed through them. Compare two of them."));
  return FALSE;
}

BdHeapSummary *
bd_heap_summary_new (const BdHeapRequest *request, GCancellable *cancellable, GError **error)
{
  g_autoptr (BdHeapSummary) summary = g_atomic_rc_box_new0 (BdHeapSummary);
  Survey self = { summary, request->query };
  gboolean is_ready =
      line_up (&self, request, error) && !g_cancellable_set_error_if_cancelled (cancellable, error);

  if (is_ready)
    fill (&self);

  for (guint i = 0; i < MAX_SNAPSHOTS; i++)
    {
      g_free (self.snapshots[i].groups);
      g_free (self.snapshots[i].previous);
    }
  bd_interner_clear (&self.class_keys);

  return is_ready && bd_allocator_check (&self.allocator, error) ? g_steal_pointer (&summary)
                                                                 : NULL;
}

BdHeapRequest *
bd_heap_request_copy (const BdHeapRequest *self)
{
  BdHeapRequest *copy = g_memdup2 (self, sizeof *self);

  bd_profile_ref (copy->profile);
  copy->query = self->query != NULL ? bd_query_copy (self->query) : NULL;
  for (guint i = 0; i < copy->n_bases; i++)
    bd_profile_ref (copy->bases[i]);

  return copy;
}

static void
request_clear (BdHeapRequest *self)
{
  g_clear_pointer (&self->profile, bd_profile_unref);
  g_clear_pointer (&self->query, bd_query_free);
  for (guint i = 0; i < self->n_bases; i++)
    bd_profile_unref (self->bases[i]);
}

void
bd_heap_request_free (BdHeapRequest *self)
{
  request_clear (self);
  g_free (self);
}

BdHeapSummary *
bd_heap_summary_ref (const BdHeapSummary *self)
{
  return g_atomic_rc_box_acquire (bd_unconst (self));
}

static void
summary_clear (gpointer data)
{
  BdHeapSummary *self = data;

  request_clear (&self->request);
  bd_column_clear (&self->groups);
  g_free (self->members);
}

void
bd_heap_summary_unref (BdHeapSummary *self)
{
  g_atomic_rc_box_release_full (self, summary_clear);
}

gboolean
bd_heap_group_has_changed (const BdHeapGroup *self, const BdHeapSummary *summary)
{
  if (self->has_ids && (self->added.count > 0 || self->removed.count > 0))
    return TRUE;

  return summary->request.n_bases == 1 && (self->all.count != self->before.count ||
                                           self->all.self_bytes != self->before.self_bytes ||
                                           self->all.retained_bytes != self->before.retained_bytes);
}
