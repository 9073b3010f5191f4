#include "analysis/compare/bd-position-match.h"

#include <stdlib.h>

#define MAX_VOTING_PAIRS 100000
#define MAX_ROUNDS 16

/* A name that more functions have, as in minified code, says no more than none. */
#define MAX_NAMESAKES 32

typedef struct
{
  const BdPositionLists *lists;
  guint32 *partners; /* for each position after */
  guint8 *is_open;   /* likewise: whether it may still get a partner */
  guint8 *is_taken;  /* for each position before */
} Matching;

typedef struct
{
  BdPosition shift;
  guint32 before;
  guint32 after;
} Vote;

typedef BD_COLUMN (Vote) VoteColumn;

static const BdPosition no_shift = { 0, 0 };

int
bd_position_compare (const BdPosition *self, const BdPosition *other)
{
  if (self->line != other->line)
    return self->line < other->line ? -1 : 1;

  return (self->column > other->column) - (self->column < other->column);
}

/* Also for a struct that starts with a position. */
static int
compare_positions (const void *a, const void *b)
{
  return bd_position_compare (a, b);
}

static void
join (Matching *self, guint32 before, guint32 after)
{
  if (self->is_taken[before] || !self->is_open[after])
    return;

  self->partners[after] = before;
  self->is_taken[before] = TRUE;
  self->is_open[after] = FALSE;
}

static guint32
find_before (const BdPositionLists *lists, BdPosition after, BdPosition shift)
{
  BdPosition wanted = { after.line - shift.line, after.column - shift.column };
  const BdPosition *found =
      bsearch (&wanted, lists->before, lists->n_before, sizeof wanted, compare_positions);

  return found != NULL ? (guint32) (found - lists->before) : BD_NONE;
}

/* Columns move together only within a line, as in minified code. */
static BdPosition
get_shift (const BdLandmark *landmark, BdPosition position)
{
  gboolean shares_line = landmark->after.line == position.line;

  return (BdPosition){ landmark->after.line - landmark->before.line,
                       shares_line ? landmark->after.column - landmark->before.column : 0 };
}

/* Between two landmarks that moved alike nothing was edited, so all there moved as they did. */
static void
follow_landmarks (Matching *self)
{
  const BdPositionLists *lists = self->lists;
  guint32 next = 0;

  for (guint32 i = 0; i < lists->n_after; i++)
    {
      BdPosition position = lists->after[i];

      while (next < lists->n_landmarks &&
             bd_position_compare (&lists->landmarks[next].after, &position) < 0)
        next++;
      if (next == lists->n_landmarks)
        return;

      BdPosition above = next > 0 ? get_shift (&lists->landmarks[next - 1], position) : no_shift;
      BdPosition below = get_shift (&lists->landmarks[next], position);

      if (bd_position_compare (&above, &below) != 0)
        continue;

      guint32 before = find_before (lists, position, below);

      if (before != BD_NONE)
        join (self, before, i);
      if (position.line != lists->landmarks[next].after.line || next > 0)
        self->is_open[i] = FALSE;
    }
}

/* Lists the pairs that an edit could explain, and that keep the order of those already joined. */
static void
collect_votes (const Matching *self, VoteColumn *votes, BdAllocator *allocator)
{
  const BdPositionLists *lists = self->lists;
  guint32 first = 0;

  votes->len = 0;
  for (guint32 after = 0; after < lists->n_after; after++)
    {
      if (self->partners[after] != BD_NONE)
        first = self->partners[after] + 1;

      for (guint32 before = first;
           self->is_open[after] && before < lists->n_before && !self->is_taken[before]; before++)
        {
          BdPosition shift = { lists->after[after].line - lists->before[before].line,
                               lists->after[after].column - lists->before[before].column };

          if (shift.line == 0 || shift.column == 0)
            bd_column_append (allocator, votes, (Vote){ shift, before, after });
        }
    }
}

/* Joins the pairs of the shift that explains the most. In a tie only "not moved" can win. */
static gboolean
join_winners (Matching *self, VoteColumn *votes)
{
  const Vote *winners = NULL;
  guint32 most = 0;

  qsort (votes->items, votes->len, sizeof (Vote), compare_positions);
  for (guint32 start = 0, n; start < votes->len; start += n)
    {
      const Vote *group = &votes->items[start];

      for (n = 1; start + n < votes->len && compare_positions (group, group + n) == 0;)
        n++;
      if (n > most || (n == most && compare_positions (group, &no_shift) == 0))
        winners = group;
      else if (n == most && winners != NULL && compare_positions (winners, &no_shift) != 0)
        winners = NULL;
      most = MAX (most, n);
    }

  for (guint32 i = 0; winners != NULL && i < most; i++)
    join (self, winners[i].before, winners[i].after);

  return winners != NULL;
}

/* Several edits give each function a shift of its own. If the same number is left on both sides, in
 * the same columns, only one reading keeps their order.
 */
static void
join_in_order (Matching *self, VoteColumn *votes)
{
  g_assert (votes->len > 0);

  const BdPositionLists *lists = self->lists;
  guint32 n_pairs = 0;
  guint32 before = 0;

  for (guint32 after = 0; after < lists->n_after; after++)
    {
      if (!self->is_open[after])
        continue;

      while (before < lists->n_before && self->is_taken[before])
        before++;
      if (before == lists->n_before || n_pairs == votes->len ||
          lists->before[before].column != lists->after[after].column)
        return;
      votes->items[n_pairs++] = (Vote){ no_shift, before++, after };
    }

  for (; before < lists->n_before; before++)
    if (!self->is_taken[before])
      return;

  for (guint32 i = 0; i < n_pairs; i++)
    join (self, votes->items[i].before, votes->items[i].after);
}

static guint64
count_open_pairs (const Matching *self)
{
  guint64 n_open = 0;
  guint64 n_free = 0;

  for (guint32 i = 0; i < self->lists->n_after; i++)
    n_open += self->is_open[i];
  for (guint32 i = 0; i < self->lists->n_before; i++)
    n_free += !self->is_taken[i];

  return n_open * n_free;
}

static void
join_unmoved (Matching *self)
{
  for (guint32 after = 0; after < self->lists->n_after; after++)
    {
      guint32 before = find_before (self->lists, self->lists->after[after], no_shift);

      if (before != BD_NONE)
        join (self, before, after);
    }
}

static void
vote_on_shifts (Matching *self, BdAllocator *allocator)
{
  VoteColumn votes = { 0 };

  for (guint round = 0; round < MAX_ROUNDS; round++)
    {
      collect_votes (self, &votes, allocator);
      if (votes.len == 0)
        break;
      if (!join_winners (self, &votes))
        {
          join_in_order (self, &votes);
          break;
        }
    }

  bd_column_clear (&votes);
}

/* Returns the nearest landmark above @position on its side, counted from 1, or 0 for none. */
static guint32
find_landmark_above (const BdPositionLists *lists, BdPosition position, gboolean is_after)
{
  const BdPosition *nearest = NULL;
  guint32 found = 0;

  for (guint32 i = 0; i < lists->n_landmarks; i++)
    {
      const BdPosition *place = is_after ? &lists->landmarks[i].after : &lists->landmarks[i].before;

      if (bd_position_compare (place, &position) < 0 &&
          (nearest == NULL || bd_position_compare (place, nearest) > 0))
        {
          nearest = place;
          found = i + 1;
        }
    }

  return found;
}

/* Joins those that are left in their order, if both sides have the same number. With @above, this
 * looks only at those that follow the landmark @landmark: it has one for each position before, and
 * then for each after.
 */
static void
join_leftovers (Matching *self, const guint32 *above, guint32 landmark)
{
  const BdPositionLists *lists = self->lists;
  guint32 before[MAX_NAMESAKES], after[MAX_NAMESAKES];
  guint32 n_before = 0, n_after = 0;

  for (guint32 i = 0; i < lists->n_before; i++)
    if (!self->is_taken[i] && (above == NULL || above[i] == landmark))
      before[n_before++] = i;
  for (guint32 i = 0; i < lists->n_after; i++)
    if (self->is_open[i] && (above == NULL || above[lists->n_before + i] == landmark))
      after[n_after++] = i;

  for (guint32 i = 0; n_before == n_after && i < n_after; i++)
    join (self, before[i], after[i]);
}

/* A namesake moves as the landmark above it does. After a large edit no shift fits any more, but it
 * still follows that landmark.
 */
static void
join_by_neighbors (Matching *self)
{
  const BdPositionLists *lists = self->lists;
  guint32 above[2 * MAX_NAMESAKES] = { 0 };
  guint32 *above_after = &above[lists->n_before];

  for (guint32 i = 0; i < lists->n_before; i++)
    above[i] = find_landmark_above (lists, lists->before[i], FALSE);

  for (guint32 i = 0; i < lists->n_after; i++)
    {
      above_after[i] = find_landmark_above (lists, lists->after[i], TRUE);
      if (above_after[i] == 0)
        continue;

      guint32 before =
          find_before (lists, lists->after[i],
                       get_shift (&lists->landmarks[above_after[i] - 1], lists->after[i]));

      if (before != BD_NONE && above[before] == above_after[i])
        join (self, before, i);
    }

  for (guint32 i = 0; i < lists->n_after; i++)
    if (self->is_open[i] && above_after[i] != 0)
      join_leftovers (self, above, above_after[i]);
}

guint32 *
bd_positions_match (const BdPositionLists *lists, BdAllocator *allocator)
{
  g_autofree guint8 *is_open = bd_allocator_new0 (allocator, guint8, lists->n_after);
  g_autofree guint8 *is_taken = bd_allocator_new0 (allocator, guint8, lists->n_before);
  Matching self = { lists, bd_allocator_new0 (allocator, guint32, lists->n_after), is_open,
                    is_taken };

  if (self.partners == NULL)
    return NULL;

  for (guint32 i = 0; i < lists->n_after; i++)
    {
      self.partners[i] = BD_NONE;
      is_open[i] = TRUE;
    }

  gboolean are_few = lists->are_named && MAX (lists->n_before, lists->n_after) <= MAX_NAMESAKES;

  follow_landmarks (&self);
  if (are_few)
    join_by_neighbors (&self);
  if (count_open_pairs (&self) > MAX_VOTING_PAIRS)
    join_unmoved (&self);
  if (count_open_pairs (&self) <= MAX_VOTING_PAIRS)
    vote_on_shifts (&self, allocator);
  if (are_few)
    join_leftovers (&self, NULL, 0);

  return self.partners;
}
