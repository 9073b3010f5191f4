#include "config.h"

#include "report/table/bd-thread-list.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/query/bd-row-filter.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"

typedef struct
{
  BdTrackIndex track;
  BdProcessIndex process;
  double cost;
  gboolean chosen;
  char *words; /* what a filter looks in, case-folded; made on first use */
} Thread;

/* A run of the threads that pass the filter. */
typedef struct
{
  guint32 first;
  guint32 n_threads;
} Run;

/* BD_BUILDER_MAX_TRACKS keeps all of this small. */
struct BdThreadList
{
  BdProfile *profile;
  BdMetricIndex metric;
  double share_base;
  Thread *threads; /* one for each track, those of a process together */
  GPtrArray *shown;
  GArray *processes; /* of Run */
};

static int
compare_threads (const void *first, const void *second)
{
  const Thread *a = first;
  const Thread *b = second;

  if (a->process != b->process)
    return a->process < b->process ? -1 : 1;

  return (a->track > b->track) - (a->track < b->track);
}

BdThreadList *
bd_thread_list_new (const BdProfile *profile, const BdQuery *query)
{
  BdThreadList *self = g_new0 (BdThreadList, 1);
  g_autoptr (BdRowFilter) filter = bd_row_filter_new (profile, query, NULL);
  BdWeightSum all = { 0 };

  self->profile = bd_profile_ref (profile);
  self->metric = query->metric;
  self->threads = g_new0 (Thread, profile->n_tracks + 1);
  self->shown = g_ptr_array_new ();
  self->processes = g_array_new (FALSE, FALSE, sizeof (Run));

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      BdWeightSum own = { 0 };

      if (filter != NULL)
        bd_weight_sum_add (&own, bd_row_filter_walk (filter, track, query->metric, query->range));

      self->threads[track] = (Thread){
        .track = track,
        .process = profile->tracks[track].process,
        .cost = own.total,
        .chosen = bd_query_has_track (query, track),
      };
      all.total += own.total;
      all.magnitude += own.magnitude;
    }

  self->share_base = bd_profile_get_share_base (profile, all.total, all.magnitude);
  qsort (self->threads, profile->n_tracks, sizeof (Thread), compare_threads);
  bd_thread_list_filter (self, "");
  return self;
}

void
bd_thread_list_free (BdThreadList *self)
{
  for (guint32 i = 0; i < self->profile->n_tracks; i++)
    g_free (self->threads[i].words);

  g_free (self->threads);
  g_ptr_array_unref (self->shown);
  g_array_unref (self->processes);
  bd_profile_unref (self->profile);
  g_free (self);
}

static const char *
get_words (const BdProfile *profile, Thread *thread)
{
  if (thread->words == NULL)
    {
      g_autofree char *name = bd_wording_track (profile, thread->track);
      g_autofree char *process = bd_wording_process (profile, thread->track);
      const char *tid = bd_profile_get_string (profile, profile->tracks[thread->track].tid);
      const char *pid = bd_profile_get_string (profile, profile->processes[thread->process].pid);
      g_autofree char *words = g_strjoin (" ", name, process, tid, pid, NULL);

      thread->words = g_utf8_casefold (words, -1);
    }

  return thread->words;
}

static gboolean
passes (const BdProfile *profile, Thread *thread, char **words)
{
  for (; *words != NULL; words++)
    if (strstr (get_words (profile, thread), *words) == NULL)
      return FALSE;

  return TRUE;
}

void
bd_thread_list_filter (BdThreadList *self, const char *text)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);
  g_auto (GStrv) words = g_strsplit (folded, " ", -1);
  const Thread *previous = NULL;

  g_ptr_array_set_size (self->shown, 0);
  g_array_set_size (self->processes, 0);

  for (guint32 i = 0; i < self->profile->n_tracks; i++)
    {
      Thread *thread = &self->threads[i];
      Run run = { self->shown->len, 0 };

      if (!passes (self->profile, thread, words))
        continue;

      if (previous == NULL || previous->process != thread->process)
        g_array_append_val (self->processes, run);
      g_array_index (self->processes, Run, self->processes->len - 1).n_threads++;
      g_ptr_array_add (self->shown, thread);
      previous = thread;
    }
}

guint32
bd_thread_list_get_n_processes (const BdThreadList *self)
{
  return self->processes->len;
}

static gboolean
is_process (const BdThreadList *self, BdItem item)
{
  return item < self->processes->len;
}

static Run
get_run (const BdThreadList *self, BdItem item)
{
  if (item == BD_NONE)
    return (Run){ 0, self->shown->len };
  if (is_process (self, item))
    return g_array_index (self->processes, Run, item);

  return (Run){ item - self->processes->len, 1 };
}

static Thread *
get_thread (const BdThreadList *self, Run run, guint32 i)
{
  return g_ptr_array_index (self->shown, run.first + i);
}

BdCheck
bd_thread_list_get_check (const BdThreadList *self, BdItem item)
{
  Run run = get_run (self, item);
  guint32 n_chosen = 0;

  for (guint32 i = 0; i < run.n_threads; i++)
    n_chosen += get_thread (self, run, i)->chosen;

  if (n_chosen == 0)
    return BD_CHECK_OFF;

  return n_chosen == run.n_threads ? BD_CHECK_ON : BD_CHECK_MIXED;
}

static void
set_chosen (BdThreadList *self, Run run, gboolean chosen)
{
  for (guint32 i = 0; i < run.n_threads; i++)
    get_thread (self, run, i)->chosen = chosen;
}

void
bd_thread_list_choose_only (BdThreadList *self, BdItem item)
{
  Run run = get_run (self, item);

  if (run.n_threads == 0)
    return;

  for (guint32 i = 0; i < self->profile->n_tracks; i++)
    self->threads[i].chosen = FALSE;
  set_chosen (self, run, TRUE);
}

gboolean
bd_thread_list_toggle (BdThreadList *self, BdItem item)
{
  Run run = get_run (self, item);
  gboolean was_on = bd_thread_list_get_check (self, item) == BD_CHECK_ON;
  guint32 n_chosen = 0;

  for (guint32 i = 0; i < self->profile->n_tracks; i++)
    n_chosen += self->threads[i].chosen;

  if (was_on && n_chosen == run.n_threads)
    return FALSE;

  set_chosen (self, run, !was_on);
  return TRUE;
}

void
bd_thread_list_apply (const BdThreadList *self, BdQuery *query)
{
  g_autofree BdTrackIndex *tracks = g_new (BdTrackIndex, self->profile->n_tracks + 1);
  guint32 n_tracks = 0;

  for (guint32 i = 0; i < self->profile->n_tracks; i++)
    if (self->threads[i].chosen)
      tracks[n_tracks++] = self->threads[i].track;

  if (n_tracks == self->profile->n_tracks)
    bd_query_set_tracks (query, NULL, 0);
  else
    bd_query_set_tracks (query, tracks, n_tracks);
}

/* Adds the process where another one has a thread of the same name. */
static char *
describe_track (const BdProfile *profile, BdTrackIndex track)
{
  const BdTrack *own = &profile->tracks[track];
  g_autofree char *name = bd_wording_track (profile, track);
  g_autofree char *process = bd_wording_process (profile, track);
  g_autofree char *both = g_strdup_printf ("%s · %s", name, process);

  for (BdTrackIndex i = 0; own->name != 0 && i < profile->n_tracks; i++)
    if (profile->tracks[i].name == own->name && profile->tracks[i].process != own->process)
      return bd_format_printable (both);

  return bd_format_printable (name);
}

char *
bd_thread_list_describe (const BdProfile *profile, const BdQuery *query)
{
  guint32 n_chosen = query->tracks != NULL ? query->tracks->len : profile->n_tracks;

  if (n_chosen == 1)
    return describe_track (profile,
                           query->tracks ? g_array_index (query->tracks, BdTrackIndex, 0) : 0);

  if (n_chosen == profile->n_tracks)
    return g_strdup (_ ("All Threads"));

  g_autoptr (BdQuery) page = bd_query_copy (query);

  if (bd_query_choose_page (page, profile) && bd_query_equal (page, query))
    /* Translators: all threads but those of the browser's own processes. */
    return g_strdup (_ ("The Page’s Threads"));

  g_autofree char *chosen = bd_format_value (n_chosen, BD_UNIT_COUNT);
  g_autofree char *all = bd_format_value (profile->n_tracks, BD_UNIT_COUNT);

  /* Translators: "3 of 176 Threads". The plural form follows the second number. */
  return g_strdup_printf (ngettext ("%s of %s Thread", "%s of %s Threads", profile->n_tracks),
                          chosen, all);
}

static BdCell
get_name_cell (const BdThreadList *self, BdItem item)
{
  Run run = get_run (self, item);
  BdTrackIndex track = get_thread (self, run, 0)->track;
  const BdTrack *row = &self->profile->tracks[track];
  const BdProcess *owner = bd_profile_get_track_process (self->profile, track);
  gboolean process = is_process (self, item);
  BdCell cell = bd_cell_take_text (process ? bd_wording_process (self->profile, track)
                                           : bd_wording_track (self->profile, track),
                                   NULL);

  /* A label that stands in for a name holds the id already. */
  if ((process ? owner->name : row->name) != 0)
    cell.detail = bd_profile_get_string (self->profile, process ? owner->pid : row->tid);

  cell.flags = (process ? BD_CELL_STRONG : 0) | (owner->is_browser ? BD_CELL_DIM : 0);
  cell.check = bd_thread_list_get_check (self, item);
  return cell;
}

static BdCell
get_cell (gpointer data, BdItem item, guint column)
{
  const BdThreadList *self = data;
  Run run = get_run (self, item);
  double cost = 0;

  if (column == BD_THREAD_COLUMN_NAME)
    return get_name_cell (self, item);

  for (guint32 i = 0; i < run.n_threads; i++)
    cost += get_thread (self, run, i)->cost;

  return bd_cell_metric_cost (self->profile, self->metric, cost, self->share_base);
}

static guint32
get_children (gpointer data, BdItem item, BdItem *first)
{
  const BdThreadList *self = data;
  Run run = get_run (self, item);

  *first = item == BD_NONE ? 0 : self->processes->len + run.first;
  if (item == BD_NONE)
    return self->processes->len;

  return is_process (self, item) ? run.n_threads : 0;
}

static gboolean
has_children (gpointer data, BdItem item)
{
  return is_process (data, item);
}

static BdItem
get_parent (gpointer data, BdItem item)
{
  const BdThreadList *self = data;

  if (is_process (self, item))
    return BD_NONE;

  BdItem process = self->processes->len - 1;

  while (get_run (self, process).first > get_run (self, item).first)
    process--;

  return process;
}

static const BdTableColumn columns[] = {
  { "name", BD_THREAD_COLUMN_NAME, BD_TABLE_TEXT, N_ ("Thread") },
  { "total", BD_THREAD_COLUMN_COST, BD_TABLE_COST },
  { NULL },
};

const BdTableSource bd_thread_list_source = { get_cell, get_children, has_children, get_parent,
                                              columns };
