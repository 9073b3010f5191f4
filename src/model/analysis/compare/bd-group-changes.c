#include "config.h"

#include "analysis/compare/bd-group-changes.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/compare/bd-run-reader.h"
#include "analysis/compare/bd-stable-name.h"
#include "analysis/compare/bd-sum-verdicts.h"
#include "profile/bd-label-frames.h"
#include "profile/bd-marker-cursor.h"

typedef struct
{
  BdConfirmedPart confirmed;

  /* Markers of one name may overlap, and what they cover counts once. */
  guint64 covered_track;
  gint64 covered_until_ns;
} Group;

typedef struct
{
  const BdComparison *comparison;
  BdGroupChanges *result;
  BdAllocator allocator;
  BD_COLUMN (Group) groups;
  BdCostTable costs;
  GString *scratch;

  const BdCompareLedgerRun *entry; /* of the run at hand */
  const BdRun *run;
  BdRowFilter *filter;
  BdCallPathTable *paths;
  const BdStringId *labels; /* of its stacks */
  guint64 n_tracks_read;
  guint32 *known_plus_one; /* the groups of the keys that were met in its profile */
} Grouper;

typedef struct
{
  const char *id;
  const char *title;

  /* A key stands for a group within one profile. It is below the size of its strings. */
  BdStringId (*get_stack_key) (const Grouper *self, BdStackIndex stack); /* NULL for markers */
  void (*make_name) (GString *name, const char *key);
  gboolean keys_are_of_catalog;
} Rule;

/* In the catalog. */
static BdFunctionIndex
get_function (const Grouper *self, BdStackIndex stack)
{
  return self->entry->owner
      ->functions[bd_call_path_table_get_function (self->paths, self->paths->stack_paths[stack])];
}

static BdStringId
get_library_key (const Grouper *self, BdStackIndex stack)
{
  const BdProfile *catalog = self->comparison->catalog;
  const BdFunction *function = &catalog->functions[get_function (self, stack)];

  /* A script's library is the host that served it, which may differ between the sides. */
  if (function->library == 0 || (function->flags & BD_FUNCTION_JS && function->file != 0))
    return function->file;

  return catalog->libraries[function->library].name;
}

static BdStringId
get_category_key (const Grouper *self, BdStackIndex stack)
{
  const BdProfile *profile = self->run->profile;

  return profile->categories[profile->stack_categories[stack]].name;
}

static BdStringId
get_label_key (const Grouper *self, BdStackIndex stack)
{
  return self->labels[stack];
}

static void
keep_name (GString *name, const char *key)
{
  g_string_assign (name, key);
}

static void
make_origin_name (GString *name, const char *key)
{
  (strchr (key, '/') != NULL ? bd_stable_name_of_file : bd_stable_name_of_library) (name, key);

  const char *slash = strrchr (name->str, '/');

  if (slash != NULL && slash[1] != '\0')
    g_string_erase (name, 0, slash + 1 - name->str);
}

/* A benchmark numbers its iterations, which would each be a row that only one run has. */
static void
make_measure_name (GString *name, const char *key)
{
  const char *dash = strrchr (key, '-');

  if (dash != NULL && g_ascii_string_to_unsigned (dash + 1, 10, 0, G_MAXUINT, NULL, NULL))
    g_string_printf (name, "%.*s-N", (int) (dash - key), key);
  else
    bd_stable_name_of_text (name, key);
}

/* A further grouping by stack is one line here, and one in BdGrouping and BD_GROUPING_IDS. */
static const Rule rules[] = {
  [BD_GROUP_BY_LIBRARY] = { "library", N_ ("Library"), get_library_key, make_origin_name, TRUE },
  [BD_GROUP_BY_CATEGORY] = { "category", N_ ("Category"), get_category_key,
                             bd_stable_name_of_text },
  [BD_GROUP_BY_MARKER] = { "marker", N_ ("Marker"), NULL, bd_stable_name_of_text },
  [BD_GROUP_BY_MEASURE] = { "measure", N_ ("Measure"), NULL, make_measure_name },
  [BD_GROUP_BY_LABEL] = { "label", N_ ("Label"), get_label_key, keep_name },
};

const char *
bd_grouping_get_id (BdGrouping grouping)
{
  return rules[grouping].id;
}

const char *
bd_grouping_get_title (BdGrouping grouping)
{
  return _ (rules[grouping].title);
}

static const BdProfile *
get_key_profile (const Grouper *self)
{
  return rules[self->result->grouping].keys_are_of_catalog ? self->comparison->catalog
                                                           : self->run->profile;
}

/* Returns NULL once memory has run out. */
static Group *
find_group (Grouper *self, BdStringId key)
{
  if (self->known_plus_one[key] == 0)
    {
      rules[self->result->grouping].make_name (self->scratch,
                                               bd_profile_get_string (get_key_profile (self), key));

      guint32 group = bd_interner_add (&self->result->names, &self->allocator,
                                       bd_slice_from_string (self->scratch->str));

      if (group == self->groups.len)
        bd_column_append (&self->allocator, &self->groups, (Group){ 0 });
      if (bd_allocator_failed (&self->allocator))
        return NULL;
      self->known_plus_one[key] = group + 1;
    }

  return &self->groups.items[self->known_plus_one[key] - 1];
}

static void
add_row (Grouper *self, Group *group, const BdRunReader *reader)
{
  const BdComparison *comparison = self->comparison;
  BdAmount amount = bd_compare_ledger_run_scale (self->entry, reader->amount);
  BdSideIndex side = self->entry->side;

  bd_cost_table_add (&self->costs, &self->allocator, (guint32) (group - self->groups.items),
                     (guint32) (self->entry - comparison->ledger->runs), amount);
  if (self->paths->stack_paths[reader->rows.stack] != BD_NONE)
    bd_confirmed_part_add (&group->confirmed, comparison, get_function (self, reader->rows.stack),
                           side, amount.value / comparison->judge.facts.n_runs[side]);
}

static void
read_stacks (Grouper *self, BdTrackIndex track)
{
  BdRunReader reader = bd_run_reader (self->run, self->entry->usual_weight, self->filter, track,
                                      self->run->query->range);

  while (bd_run_reader_next (&reader))
    {
      Group *group =
          find_group (self, rules[self->result->grouping].get_stack_key (self, reader.rows.stack));

      if (group != NULL)
        add_row (self, group, &reader);
    }
}

static void
read_marker (Grouper *self, BdTrackIndex track, BdStringId name, BdRange range)
{
  range.start_ns = MAX (range.start_ns, self->run->query->range.start_ns);
  range.end_ns = MIN (range.end_ns, self->run->query->range.end_ns);

  Group *group = range.start_ns < range.end_ns ? find_group (self, name) : NULL;

  if (group == NULL)
    return;
  if (group->covered_track == self->n_tracks_read)
    range.start_ns = MAX (range.start_ns, group->covered_until_ns);
  if (range.start_ns >= range.end_ns)
    return;

  BdRunReader reader =
      bd_run_reader (self->run, self->entry->usual_weight, self->filter, track, range);

  while (bd_run_reader_next (&reader))
    add_row (self, group, &reader);
  group->covered_track = self->n_tracks_read;
  group->covered_until_ns = range.end_ns;
}

static void
read_markers (Grouper *self, BdTrackIndex track)
{
  const BdProfile *profile = self->run->profile;
  const BdSeries *series = bd_track_get_series (&profile->tracks[track], self->run->query->metric);
  BdMarkerCursor cursor = bd_marker_cursor (profile, track);

  if (series == NULL || series->times_ns == NULL)
    return;

  self->n_tracks_read++;
  while (bd_marker_cursor_next (&cursor))
    {
      BdMarker marker = bd_marker_ref_get (cursor.ref, profile);

      if (self->result->grouping != BD_GROUP_BY_MEASURE || marker.flags & BD_MARKER_MEASURE)
        read_marker (self, track, marker.name, cursor.range);
    }
}

static gboolean
read_run (Grouper *self, const BdCompareLedgerRun *run, GError **error)
{
  const BdProfile *profile = run->run->profile;
  const BdQuery *query = run->run->query;
  g_autoptr (BdCallPathTable) paths = bd_call_path_table_new (profile, query, error);
  g_autoptr (BdRowFilter) filter = paths != NULL ? bd_row_filter_new (profile, query, error) : NULL;

  if (filter == NULL)
    return FALSE;

  if (self->result->grouping == BD_GROUP_BY_LABEL &&
      (self->labels = bd_label_frames_get_innermost (profile, error)) == NULL)
    return FALSE;

  self->run = run->run;
  self->paths = paths;
  self->filter = filter;

  if (self->entry == NULL || self->entry->owner != run->owner)
    {
      g_free (self->known_plus_one);
      self->known_plus_one = bd_allocator_new0 (
          &self->allocator, guint32, bd_interner_get_size (&get_key_profile (self)->strings));
    }
  self->entry = run;

  for (guint32 i = 0; self->known_plus_one != NULL && i < bd_run_get_n_tracks (run->run); i++)
    if (rules[self->result->grouping].get_stack_key != NULL)
      read_stacks (self, bd_run_get_track (run->run, i));
    else
      read_markers (self, bd_run_get_track (run->run, i));

  return bd_allocator_check (&self->allocator, error);
}

static int
compare_rows (const void *a, const void *b)
{
  const BdGroupChange *first = a;
  const BdGroupChange *second = b;
  int order = bd_change_compare (&first->change, bd_change_get_difference (&first->change),
                                 &second->change, bd_change_get_difference (&second->change));

  return order != 0 ? order : strcmp (first->name, second->name);
}

/* @weights is the sum over all groups, which is more than 1 where they overlap. */
static BdChange
judge_group (const Grouper *self, guint32 group, double weights)
{
  const BdJudge *judge = &self->comparison->judge;
  const BdConfirmedPart *part = &self->groups.items[group].confirmed;
  double weight = bd_judge_weigh (judge, &self->costs, group);
  BdChange change = bd_judge_test (judge, &self->costs, group, BD_ROW_SUM,
                                   BD_GROUPS_SHARE * weight / MAX (weights, 1));

  /* A verdict that follows from one that stands already adds no chance of a false alarm. */
  if (bd_comparison_explains (self->comparison, part,
                              bd_change_get_adjusted (&change) < 0 ? -1 : 1))
    change = bd_judge_test (judge, &self->costs, group, BD_ROW_SUM,
                            MIN (BD_FUNCTIONS_SHARE * weight, BD_TOTAL_SHARE));

  bd_comparison_reconcile (self->comparison, part, &change);
  return change;
}

static void
judge_groups (Grouper *self)
{
  BdGroupChanges *result = self->result;
  double weights = 0;

  result->rows = bd_allocator_new0 (&self->allocator, BdGroupChange, self->groups.len);
  if (result->rows == NULL)
    return;

  for (guint32 i = 0; i < self->groups.len; i++)
    weights += bd_judge_weigh (&self->comparison->judge, &self->costs, i);

  for (guint32 i = 0; i < self->groups.len; i++)
    {
      BdChange change = judge_group (self, i, weights);

      if (change.before != 0 || change.after != 0)
        result->rows[result->n_rows++] =
            (BdGroupChange){ bd_interner_get (&result->names, i).data, change };
    }

  qsort (result->rows, result->n_rows, sizeof *result->rows, compare_rows);
}

static void
grouper_clear (Grouper *self)
{
  bd_allocator_clear (&self->allocator);
  bd_column_clear (&self->groups);
  g_free (self->known_plus_one);
  bd_cost_table_clear (&self->costs);
  g_string_free (self->scratch, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Grouper, grouper_clear)

BdGroupChanges *
bd_group_changes_new (const BdComparison *comparison,
                      BdGrouping grouping,
                      GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (BdGroupChanges) self = g_new0 (BdGroupChanges, 1);
  g_auto (Grouper) grouper = { comparison, self, .scratch = g_string_new (NULL) };

  self->grouping = grouping;
  for (guint32 i = 0; i < comparison->ledger->n_runs; i++)
    if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
        !read_run (&grouper, &comparison->ledger->runs[i], error))
      return NULL;

  judge_groups (&grouper);
  return bd_allocator_check (&grouper.allocator, error) ? g_steal_pointer (&self) : NULL;
}

void
bd_group_changes_free (BdGroupChanges *self)
{
  bd_interner_clear (&self->names);
  g_free (self->rows);
  g_free (self);
}
