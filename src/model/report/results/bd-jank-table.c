#include "config.h"

#include <glib/gi18n.h>

#include "profile/bd-wording.h"
#include "report/results/bd-event-tables.h"

enum
{
  JANK_KIND = BD_N_MOMENT_FIELDS,
  JANK_HOTTEST,
  JANK_SPLIT,
};

static const BdTableColumn jank_columns[] = {
  { "kind", JANK_KIND, BD_TABLE_TEXT, N_ ("Kind") },
  BD_MOMENT_COLUMNS,
  { "duration_ms", BD_MOMENT_DURATION },
  { "delay_ms", BD_PART_OF (BdJank, delay_ns), BD_TABLE_NUMBER, N_ ("Delay"), BD_DASH_IF_EMPTY,
    N_ ("How long the task or the frames took, or the longest that input would have waited") },
  { "dropped_frames", BD_COUNT_OF (BdJank, n_frames) },
  { "hottest", JANK_HOTTEST, BD_TABLE_TEXT, N_ ("Mostly In") },
  { "sampled", BD_BOOLEAN_OF (BdJank, is_sampled) },
  { "work_ms.script", BD_PART_OF (BdJank, work_ns[BD_WORK_SCRIPT]), BD_TABLE_NUMBER, N_ ("Script"),
    BD_DASH_IF_EMPTY },
  { "work_ms.layout", BD_PART_OF (BdJank, work_ns[BD_WORK_LAYOUT]), BD_TABLE_NUMBER, N_ ("Layout"),
    BD_DASH_IF_EMPTY },
  { "work_ms.gc", BD_PART_OF (BdJank, work_ns[BD_WORK_GC]), BD_TABLE_NUMBER, N_ ("GC"),
    BD_DASH_IF_EMPTY },
  { "work_ms.graphics", BD_PART_OF (BdJank, work_ns[BD_WORK_GRAPHICS]), BD_TABLE_NUMBER,
    N_ ("Graphics"), BD_DASH_IF_EMPTY },
  { "work_ms.other", BD_PART_OF (BdJank, work_ns[BD_WORK_OTHER]), BD_TABLE_NUMBER, N_ ("Other"),
    BD_DASH_IF_EMPTY },
  { "split", JANK_SPLIT, BD_TABLE_TEXT, N_ ("Time by Category"), BD_FOR_PEOPLE | BD_UNSORTABLE },
  { NULL },
};

static gboolean
list (BdEventRows *self, GError **error)
{
  self->janks = bd_janks_new (self->profile, self->query, error);
  if (self->janks == NULL || !bd_janks_select (self->janks, self->query, &self->chosen, error))
    return FALSE;

  self->n_rows = self->chosen.len;
  return TRUE;
}

const BdJank *
bd_event_rows_get_jank (const BdEventRows *self, BdItem item)
{
  return &self->janks->rows.items[self->chosen.items[item]];
}

static BdMoment
locate (const BdEventRows *self, BdItem item)
{
  const BdJank *jank = bd_event_rows_get_jank (self, item);

  return (BdMoment){ jank->track, jank->range, self->chosen.items[item] };
}

static char *
describe_split (const BdJank *jank)
{
  GString *text = g_string_new (NULL);

  for (BdWork work = 0; work < BD_N_WORKS; work++)
    bd_parts_append (text, bd_work_get_label (work), jank->work_ns[work]);

  return g_string_free (text, FALSE);
}

static BdCell
get_jank_cell (gpointer data, BdItem item, guint field)
{
  const BdEventRows *self = data;
  const BdProfile *profile = self->profile;
  const BdJank *jank = bd_event_rows_get_jank (self, item);

  if (field < BD_N_MOMENT_FIELDS)
    return bd_moment_get_cell (profile, locate (self, item), field);

  switch (field)
    {
    case JANK_KIND:
      return bd_cell_take_word (bd_jank_get_id (jank), bd_jank_format_title (jank));
    case JANK_HOTTEST:
      if (jank->hottest == BD_NONE)
        return BD_CELL_NOTHING;
      return bd_cell_take_text (g_strdup (bd_profile_get_function_name (profile, jank->hottest)),
                                bd_wording_origin (profile, jank->hottest));
    case JANK_SPLIT:
      return bd_cell_take_text (describe_split (jank), NULL);
    default:
      return bd_cell_of_member (jank, field);
    }
}

const BdEventTable bd_jank_table = { "jank",
                                     { get_jank_cell, .columns = jank_columns },
                                     list,
                                     locate };
