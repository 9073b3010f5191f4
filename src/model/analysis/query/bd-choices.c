#include "config.h"

#include "analysis/query/bd-choices.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "base/bd-number.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"

/* An error that scrolls its own first line away helps nobody. */
#define MAX_LISTED 20

/* Threads and processes are chosen in the same way: by id or by name. */
typedef enum
{
  LEVEL_THREAD,
  LEVEL_PROCESS,
} Level;

static BdStringId
get_id (const BdProfile *profile, BdTrackIndex track, Level level)
{
  return level == LEVEL_THREAD ? profile->tracks[track].tid
                               : bd_profile_get_track_process (profile, track)->pid;
}

static char *
dup_name (const BdProfile *profile, BdTrackIndex track, Level level)
{
  return level == LEVEL_THREAD ? bd_wording_track (profile, track)
                               : bd_wording_process (profile, track);
}

static void
append_item (GString *list, const char *id, const char *name)
{
  g_autofree char *item = g_strconcat (id, *id != '\0' ? "  " : "", name, NULL);
  g_autofree char *printable = bd_format_printable (item);

  g_string_append_printf (list, "\n  %s", printable);
}

static void
append_rest (GString *list, guint n_items)
{
  if (n_items <= MAX_LISTED)
    return;

  guint n_more = n_items - MAX_LISTED;

  g_string_append (list, "\n  ");
  g_string_append_printf (list, ngettext ("and %u more", "and %u more", n_more), n_more);
}

static char *
list_tracks (const BdProfile *profile, Level level)
{
  g_autoptr (GHashTable) seen_ids = g_hash_table_new (NULL, NULL);
  GString *list = g_string_new (level == LEVEL_THREAD ? _ ("The profile has these threads:")
                                                      : _ ("The profile has these processes:"));
  guint n_items = 0;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      BdStringId id = get_id (profile, track, level);

      if (level == LEVEL_PROCESS && !g_hash_table_add (seen_ids, GUINT_TO_POINTER (id)))
        continue;

      if (n_items++ < MAX_LISTED)
        {
          g_autofree char *name = dup_name (profile, track, level);

          append_item (list, bd_profile_get_string (profile, id), name);
        }
    }

  append_rest (list, n_items);
  return g_string_free (list, FALSE);
}

static gboolean
mark_id (const BdProfile *profile, Level level, const char *id, guint8 *marks)
{
  BdStringId wanted = bd_profile_find_string (profile, id);
  gboolean found = FALSE;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (get_id (profile, track, level) == wanted)
      found = marks[track] = TRUE;

  return found;
}

static gboolean
mark_name (const BdProfile *profile, Level level, const char *part, guint8 *marks)
{
  g_autofree char *valid_part = g_utf8_make_valid (part, -1);
  g_autofree char *folded_part = g_utf8_casefold (valid_part, -1);
  gboolean found = FALSE;

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    {
      g_autofree char *name = dup_name (profile, track, level);
      g_autofree char *folded_name = g_utf8_casefold (name, -1);

      if (strstr (folded_name, folded_part) != NULL)
        found = marks[track] = TRUE;
    }

  return found;
}

/* Returns a sentence on the first id or name that matches nothing, or NULL. */
static char *
mark_all (const BdProfile *profile, Level level, GStrv ids, GStrv names, guint8 *marks)
{
  for (GStrv id = ids; id != NULL && *id != NULL; id++)
    if (!mark_id (profile, level, *id, marks))
      return g_strdup_printf (level == LEVEL_THREAD ? _ ("No thread has the id “%s”.")
                                                    : _ ("No process has the id “%s”."),
                              *id);

  for (GStrv name = names; name != NULL && *name != NULL; name++)
    if (!mark_name (profile, level, *name, marks))
      return g_strdup_printf (level == LEVEL_THREAD ? _ ("No thread has “%s” in its name.")
                                                    : _ ("No process has “%s” in its name."),
                              *name);

  return NULL;
}

/* Returns for each track whether it matches. With no ids and no names, all do. */
static guint8 *
match_tracks (const BdProfile *profile, Level level, GStrv ids, GStrv names, GError **error)
{
  g_autofree guint8 *marks = g_malloc (profile->n_tracks + 1);

  memset (marks, ids == NULL && names == NULL, profile->n_tracks);

  g_autofree char *complaint = mark_all (profile, level, ids, names, marks);

  if (complaint == NULL)
    return g_steal_pointer (&marks);

  g_autofree char *list = list_tracks (profile, level);

  g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY, "%s %s", complaint, list);
  return NULL;
}

void
bd_track_choice_clear (BdTrackChoice *self)
{
  g_clear_pointer (&self->tids, g_strfreev);
  g_clear_pointer (&self->threads, g_strfreev);
  g_clear_pointer (&self->pids, g_strfreev);
  g_clear_pointer (&self->processes, g_strfreev);
}

gboolean
bd_track_choice_is_empty (const BdTrackChoice *self)
{
  return self->tids == NULL && self->threads == NULL && self->pids == NULL &&
         self->processes == NULL;
}

GArray *
bd_choose_tracks (const BdProfile *profile, const BdTrackChoice *choice, GError **error)
{
  g_autofree guint8 *by_thread =
      match_tracks (profile, LEVEL_THREAD, choice->tids, choice->threads, error);
  if (by_thread == NULL)
    return NULL;

  g_autofree guint8 *by_process =
      match_tracks (profile, LEVEL_PROCESS, choice->pids, choice->processes, error);
  if (by_process == NULL)
    return NULL;

  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (BdTrackIndex));

  for (BdTrackIndex track = 0; track < profile->n_tracks; track++)
    if (by_thread[track] && by_process[track])
      g_array_append_val (tracks, track);

  if (tracks->len == 0 && !bd_track_choice_is_empty (choice))
    {
      g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                           _ ("None of the chosen threads is in a chosen process."));
      return NULL;
    }

  return g_steal_pointer (&tracks);
}

BdMetricIndex
bd_choose_metric (const BdProfile *profile, const char *id, GError **error)
{
  BdMetricIndex found = bd_profile_find_metric (profile, id);

  for (BdMetricIndex metric = 0; found == BD_NONE && metric < profile->n_metrics; metric++)
    if (*id != '\0' &&
        g_str_equal (id, bd_profile_get_string (profile, profile->metrics[metric].alias)))
      found = metric;

  if (found != BD_NONE)
    return found;

  g_autoptr (GString) list = g_string_new (NULL);

  for (BdMetricIndex metric = 0; metric < MIN (profile->n_metrics, MAX_LISTED); metric++)
    append_item (list, "", bd_profile_get_string (profile, profile->metrics[metric].id));
  append_rest (list, profile->n_metrics);

  /* Translators: the second %s is a list that starts on a new line. */
  g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY,
               _ ("There is no metric “%s”. The profile has these metrics:%s"), id, list->str);
  return BD_NONE;
}

gboolean
bd_parse_duration (const char *text, gint64 *duration_ns, GError **error)
{
  static const struct
  {
    const char *suffix;
    guint decimals;
  } units[] = { { "", 6 }, { "ns", 0 }, { "us", 3 }, { "µs", 3 }, { "ms", 6 }, { "s", 9 } };
  BdSlice number = bd_slice_trim (bd_slice_from_string (text));

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    {
      gsize len = bd_number_scan_scaled (number, units[i].decimals, duration_ns);
      BdSlice rest = bd_slice_trim (bd_slice_between (number.data + len, bd_slice_end (number)));

      if (len > 0 && bd_slice_is (rest, units[i].suffix))
        return TRUE;
    }

  g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY,
               _ ("“%s” is not a time. Give milliseconds, as in 250.5, or a unit, as in 2s."),
               text);
  return FALSE;
}

static gboolean
check_has_time (const BdProfile *profile, GError **error)
{
  if (!profile->has_time)
    g_set_error_literal (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                         _ ("The profile records no times, so none can be chosen."));

  return profile->has_time;
}

/* Clamps, so that no offset can overflow. */
static gint64
to_clock (const BdProfile *profile, gint64 offset_ns)
{
  gint64 origin_ns = profile->range.start_ns;

  return origin_ns +
         CLAMP (offset_ns, BD_RANGE_ALL.start_ns - origin_ns, BD_RANGE_ALL.end_ns - origin_ns);
}

gboolean
bd_choose_time (const BdProfile *profile, const char *text, gint64 *time_ns, GError **error)
{
  gint64 offset_ns;

  if (!bd_parse_duration (text, &offset_ns, error) || !check_has_time (profile, error))
    return FALSE;

  *time_ns = to_clock (profile, offset_ns);
  return TRUE;
}

gboolean
bd_parse_range (const char *text, BdRange *offsets, GError **error)
{
  g_auto (GStrv) ends = g_strsplit (text, "..", -1);

  if (g_strv_length (ends) != 2)
    {
      g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY,
                   _ ("“%s” is not a range. Write FROM..TO, as in 100..250."), text);
      return FALSE;
    }

  *offsets = (BdRange){ G_MININT64, G_MAXINT64 };
  if ((*ends[0] != '\0' && !bd_parse_duration (ends[0], &offsets->start_ns, error)) ||
      (*ends[1] != '\0' && !bd_parse_duration (ends[1], &offsets->end_ns, error)))
    return FALSE;

  if (offsets->start_ns > offsets->end_ns)
    {
      g_set_error (error, BD_ERROR, BD_ERROR_BAD_QUERY, _ ("The range “%s” ends before it starts."),
                   text);
      return FALSE;
    }

  return TRUE;
}

gboolean
bd_choose_range (const BdProfile *profile, const char *text, BdRange *range, GError **error)
{
  BdRange offsets;

  if (!bd_parse_range (text, &offsets, error) || !check_has_time (profile, error))
    return FALSE;

  *range = (BdRange){ to_clock (profile, offsets.start_ns), to_clock (profile, offsets.end_ns) };
  return TRUE;
}
