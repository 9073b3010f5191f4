#include "analysis/backtrack/bd-critical-path-summary.h"

#include <stdlib.h>

#include "analysis/backtrack/bd-critical-path-functions.h"
#include "base/bd-id-map.h"
#include "base/bd-percentile.h"
#include "profile/bd-wording.h"

typedef struct
{
  gint64 by_kind_ns[BD_N_SEGMENT_KINDS];
} Split;

/* Its names are in the summary's interner, and become pointers only when blockers are ranked. */
typedef struct
{
  BdRankedBlocker row;
  guint32 name;
  guint32 thread;
  guint32 started_by;
  guint32 last_path;
} Group;

struct BdCriticalPathSummary
{
  BdAllocator allocator;
  BD_COLUMN (Split) splits;
  BdTimeColumn sums_ns; /* room to sort one value for each path */
  guint32 n_incomplete;

  BdInterner names;
  BdIdMap places;
  BD_COLUMN (Group) groups;
  BD_COLUMN (BdRankedBlocker) ranking;
};

BdCriticalPathSummary *
bd_critical_path_summary_new (void)
{
  return g_new0 (BdCriticalPathSummary, 1);
}

void
bd_critical_path_summary_free (BdCriticalPathSummary *self)
{
  bd_column_clear (&self->splits);
  bd_column_clear (&self->sums_ns);
  bd_column_clear (&self->groups);
  bd_column_clear (&self->ranking);
  bd_interner_clear (&self->names);
  bd_id_map_clear (&self->places);
  bd_allocator_clear (&self->allocator);
  g_free (self);
}

static guint32
intern (BdCriticalPathSummary *self, const char *text)
{
  return bd_interner_add (&self->names, &self->allocator, bd_slice_from_string (text));
}

/* Returns NULL on failure. */
static Group *
ensure_group (BdCriticalPathSummary *self,
              const BdProfile *profile,
              const BdCausalGraph *graph,
              const BdBlocker *blocker,
              guint32 thread)
{
  Group group = { .row.is_related = blocker->is_related,
                  .name = intern (self, bd_blocker_get_title (blocker, profile, graph)),
                  .thread = thread,
                  .started_by = BD_NONE,
                  .last_path = BD_NONE };

  if (blocker->origin != BD_NONE)
    group.started_by =
        intern (self, bd_causal_graph_get_name (graph, graph->origins[blocker->origin].name));

  guint64 what = (guint64) group.name << 32 | thread;
  guint64 why = (guint64) group.started_by << 1 | (blocker->is_related != FALSE);
  guint32 place = bd_id_map_get (&self->places, what, why);

  if (place == BD_NONE)
    {
      place = self->groups.len;
      bd_id_map_set (&self->places, &self->allocator, what, why, place);
      bd_column_append (&self->allocator, &self->groups, group);
    }

  return bd_allocator_failed (&self->allocator) ? NULL : &self->groups.items[place];
}

static void
charge (Group *group, const BdBlocker *blocker, guint32 path, guint32 segment)
{
  BdRankedBlocker *row = &group->row;
  gint64 blocked_ns = blocker->range.end_ns - blocker->range.start_ns;

  if (blocked_ns > row->worst.range.end_ns - row->worst.range.start_ns)
    {
      row->worst = *blocker;
      row->worst_path = path;
      row->worst_segment = segment;
    }

  row->blocked_ns += MIN (blocked_ns, G_MAXINT64 - row->blocked_ns);
  row->n_paths += group->last_path != path;
  group->last_path = path;
}

static void
add_blockers (BdCriticalPathSummary *self,
              const BdProfile *profile,
              const BdCausalGraph *graph,
              const BdCriticalPath *path)
{
  g_auto (BdIdMap) threads = { 0 };

  for (guint32 index = 0; index < path->segments.len; index++)
    for (guint32 i = 0; i < path->segments.items[index].n_blockers; i++)
      {
        const BdBlocker *blocker =
            &path->blockers.items[path->segments.items[index].first_blocker + i];
        guint32 thread = bd_id_map_get (&threads, 0, blocker->track);

        if (thread == BD_NONE)
          {
            g_autofree char *label = bd_wording_track (profile, blocker->track);

            thread = intern (self, label);
            bd_id_map_set (&threads, &self->allocator, 0, blocker->track, thread);
          }

        Group *group = ensure_group (self, profile, graph, blocker, thread);

        if (group == NULL)
          return;

        charge (group, blocker, self->splits.len, index);
      }
}

gboolean
bd_critical_path_summary_add (BdCriticalPathSummary *self,
                              const BdProfile *profile,
                              const BdCausalGraph *graph,
                              const BdCriticalPath *path,
                              GError **error)
{
  Split split;

  memcpy (split.by_kind_ns, path->by_kind_ns, sizeof split.by_kind_ns);
  add_blockers (self, profile, graph, path);

  /* With room made now, reading the summary cannot fail. */
  self->ranking.len = 0;
  if (bd_column_reserve (&self->allocator, &self->ranking, self->groups.len) &&
      bd_column_reserve (&self->allocator, &self->sums_ns, self->splits.len + (gsize) 1))
    bd_column_append (&self->allocator, &self->splits, split);

  self->n_incomplete += path->end != BD_WALK_ORIGIN && path->end != BD_WALK_LIMIT;
  if (bd_allocator_failed (&self->allocator))
    {
      self->groups.len = 0;
      bd_id_map_clear (&self->places);
    }

  return bd_allocator_check (&self->allocator, error);
}

guint32
bd_critical_path_summary_get_n_paths (const BdCriticalPathSummary *self)
{
  return self->splits.len;
}

guint32
bd_critical_path_summary_get_n_incomplete (const BdCriticalPathSummary *self)
{
  return self->n_incomplete;
}

gint64
bd_critical_path_summary_get_percentile (BdCriticalPathSummary *self,
                                         BdSegmentKinds kinds,
                                         double percentile)
{
  if (self->splits.len == 0)
    return 0;

  for (guint32 i = 0; i < self->splits.len; i++)
    {
      self->sums_ns.items[i] = 0;
      for (guint kind = 0; kind < BD_N_SEGMENT_KINDS; kind++)
        if (kinds >> kind & 1)
          self->sums_ns.items[i] += self->splits.items[i].by_kind_ns[kind];
    }

  return bd_percentile_select (self->sums_ns.items, self->splits.len, percentile);
}

static int
compare_ranks (const void *a, const void *b)
{
  const BdRankedBlocker *first = a;
  const BdRankedBlocker *second = b;

  if (first->is_related != second->is_related)
    return first->is_related ? 1 : -1;
  if (first->blocked_ns != second->blocked_ns)
    return first->blocked_ns < second->blocked_ns ? 1 : -1;

  return strcmp (first->name, second->name);
}

static const char *
get_name (const BdCriticalPathSummary *self, guint32 name)
{
  return name != BD_NONE ? bd_interner_get (&self->names, name).data : NULL;
}

const BdRankedBlocker *
bd_critical_path_summary_rank_blockers (BdCriticalPathSummary *self, guint32 *n_blockers)
{
  if (self->ranking.len < self->groups.len)
    {
      for (guint32 i = 0; i < self->groups.len; i++)
        {
          const Group *group = &self->groups.items[i];
          BdRankedBlocker *row = &self->ranking.items[i];

          *row = group->row;
          row->name = get_name (self, group->name);
          row->thread = get_name (self, group->thread);
          row->started_by = get_name (self, group->started_by);
        }

      self->ranking.len = self->groups.len;
      qsort (self->ranking.items, self->ranking.len, sizeof (BdRankedBlocker), compare_ranks);
    }

  *n_blockers = self->ranking.len;
  return self->ranking.items;
}
