#include "config.h"

#include <glib/gi18n.h>

#include "report/results/bd-backtrack-tables.h"

#define SMALL_BLOCKER_SHARE 0.01

enum
{
  BLOCKER_NAME,
  BLOCKER_DELAY,
  BLOCKER_RELATION,
  BLOCKER_STARTED_BY,
};

static const BdTableColumn blocker_columns[] = {
  { "name", BLOCKER_NAME, BD_TABLE_TEXT, N_ ("Blocker") },
  { "thread", BD_TEXT_OF (BdRankedBlocker, thread), BD_TABLE_TEXT, N_ ("Thread") },
  { "blocked_ms", BLOCKER_DELAY, BD_TABLE_COST, N_ ("Delay") },
  { "paths", BD_COUNT_OF (BdRankedBlocker, n_paths), BD_TABLE_NUMBER, N_ ("Paths") },
  { "related", BD_BOOLEAN_OF (BdRankedBlocker, is_related), BD_TABLE_TEXT, N_ ("Related") },
  { "relation", BLOCKER_RELATION, BD_TABLE_TEXT, N_ ("Relation"), BD_FOR_PEOPLE,
    N_ ("Whether the objective needs this work too") },
  { "started_by", BLOCKER_STARTED_BY, BD_TABLE_TEXT, N_ ("Started by") },
  { NULL },
};

static BdCell
get_blocker_cell (gpointer data, BdItem item, guint field)
{
  const BdBlockerRows *self = data;
  const BdRankedBlocker *blocker = &self->blockers[item];
  BdCell cell;

  switch (field)
    {
    case BLOCKER_DELAY:
      return bd_cell_duration_share (blocker->blocked_ns, self->total_ns);
    case BLOCKER_RELATION:
      cell = bd_cell_text (blocker->is_related ? _ ("Related") : _ ("Unrelated"));
      cell.flags = blocker->is_related ? BD_CELL_DIM : 0;
      return cell;
    case BLOCKER_STARTED_BY:
      if (blocker->started_by != NULL)
        return bd_cell_text (blocker->started_by);
      return bd_cell_with_datum (bd_cell_text (C_ ("origin", "unknown")),
                                 (BdDatum){ BD_DATUM_NULL });
    case BLOCKER_NAME:
      return bd_cell_take_text (
          g_strdup (blocker->name),
          blocker->started_by != NULL
              /* Translators: an input and a thread, as in "after click, on Main". */
              ? g_strdup_printf (_ ("after %s, on %s"), blocker->started_by, blocker->thread)
              : g_strdup_printf (C_ ("thread", "on %s"), blocker->thread));
    default:
      return bd_cell_of_member (blocker, field);
    }
}

const BdTableSource bd_blocker_source = { get_blocker_cell, .columns = blocker_columns };

static gboolean
is_small (const BdRankedBlocker *blocker, gint64 total_ns)
{
  return (double) blocker->blocked_ns < SMALL_BLOCKER_SHARE * (double) total_ns;
}

BdFoldedBlockers *
bd_folded_blockers_new (const BdBlockerRows *all)
{
  BdFoldedBlockers *self = g_malloc0 (sizeof *self + (all->n_blockers + 1) * sizeof *self->indexes);
  guint32 n_listed = 0;

  self->all = *all;
  for (guint32 i = 0; i < all->n_blockers; i++)
    if (is_small (&all->blockers[i], all->total_ns))
      {
        self->n_folded++;
        self->folded_ns += all->blockers[i].blocked_ns;
      }

  /* A row in place of one would gain nothing. */
  if (self->n_folded == 1)
    self->n_folded = 0;

  for (guint32 i = 0; i < all->n_blockers; i++)
    if (self->n_folded == 0 || !is_small (&all->blockers[i], all->total_ns))
      self->indexes[n_listed++] = i;
  if (self->n_folded > 0)
    self->indexes[n_listed++] = BD_NONE;

  self->n_top_rows = n_listed;
  for (guint32 i = 0; i < all->n_blockers && self->n_folded > 0; i++)
    if (is_small (&all->blockers[i], all->total_ns))
      self->indexes[n_listed++] = i;

  return self;
}

static BdCell
get_folded_cell (gpointer data, BdItem item, guint field)
{
  BdFoldedBlockers *self = data;

  if (self->indexes[item] != BD_NONE)
    return get_blocker_cell (&self->all, self->indexes[item], field);
  if (field == BLOCKER_DELAY)
    return bd_cell_duration_share (self->folded_ns, self->all.total_ns);
  if (field != BLOCKER_NAME)
    return BD_CELL_NOTHING;

  return bd_cell_take_text (
      g_strdup_printf (ngettext ("%'u small blocker", "%'u small blockers", self->n_folded),
                       self->n_folded),
      /* xgettext:no-c-format */
      g_strdup (_ ("each under 1% of the time")));
}

static gboolean
is_fold (gpointer data, BdItem item)
{
  return ((const BdFoldedBlockers *) data)->indexes[item] == BD_NONE;
}

static guint32
get_folded_children (gpointer data, BdItem item, BdItem *first)
{
  const BdFoldedBlockers *self = data;

  *first = item == BD_NONE ? 0 : self->n_top_rows;
  if (item == BD_NONE)
    return self->n_top_rows;

  return is_fold (data, item) ? self->n_folded : 0;
}

static BdItem
get_folded_parent (gpointer data, BdItem item)
{
  const BdFoldedBlockers *self = data;

  return item >= self->n_top_rows ? self->n_top_rows - 1 : BD_NONE;
}

const BdTableSource bd_folded_blocker_source = {
  get_folded_cell, get_folded_children, is_fold, get_folded_parent, blocker_columns,
};
