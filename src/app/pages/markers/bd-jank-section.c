#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/markers/bd-section.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "widgets/bd-details-parts.h"
#include "widgets/bd-style.h"

enum
{
  COLUMN_DELAY,
  COLUMN_KIND,
  COLUMN_START,
  COLUMN_SPLIT,
  COLUMN_SCRIPT, /* these three are in the order of BdWork */
  COLUMN_LAYOUT,
  COLUMN_GC,
  COLUMN_HOTTEST,
};

static const BdJank *
get_jank (const BdSectionRows *rows, BdItem item)
{
  return &rows->janks->rows.items[rows->chosen.items[item]];
}

static const char *
get_part_label (guint part)
{
  return bd_work_get_label (part);
}

static BdColor
get_part_color (guint part)
{
  return bd_palette_get_role_color (bd_style_get_palette (), bd_work_get_role (part));
}

static void
paint_split (gpointer data, BdItem item, GtkSnapshot *snapshot, const graphene_rect_t *area)
{
  const BdSectionRows *rows = data;
  BdRange part = { 0, 0 };
  graphene_rect_t bar;

  graphene_rect_inset_r (area, 0, 5, &bar);
  for (BdWork work = 0; work < BD_N_WORKS; work++)
    {
      part = (BdRange){ part.end_ns, part.end_ns + get_jank (rows, item)->work_ns[work] };
      if (part.end_ns > part.start_ns)
        bd_section_paint_bar (snapshot, bar, rows->axis, part, get_part_color (work));
    }
}

static void
add_columns (BdTable *table)
{
  bd_table_add_column (table, _ ("Delay"), BD_TABLE_NUMBER, 8);
  bd_table_add_column (table, _ ("Kind"), BD_TABLE_TEXT, 16);
  bd_table_add_column (table, _ ("Start"), BD_TABLE_NUMBER, 12);
  bd_table_add_column (table, _ ("Time by Category"), BD_TABLE_TEXT, 0);
  for (BdWork work = BD_WORK_SCRIPT; work <= BD_WORK_GC; work++)
    bd_table_set_column_optional (
        table, bd_table_add_column (table, bd_work_get_label (work), BD_TABLE_NUMBER, 7));
  bd_table_add_column (table, _ ("Mostly In"), BD_TABLE_TEXT, 0);

  bd_table_set_column_painter (table, COLUMN_SPLIT, paint_split);
  bd_table_set_column_sortable (table, COLUMN_SPLIT, FALSE);
  bd_table_set_column_tooltip (
      table, COLUMN_DELAY,
      _ ("How long the task or the frames took, or the longest that input would have waited"));
  bd_table_set_sort (table, (BdSortOrder){ COLUMN_DELAY, TRUE });
}

static gboolean
fill (BdSectionRows *rows,
      const BdQuery *query,
      BdSortOrder order,
      GCancellable *cancellable,
      GError **error)
{
  rows->janks = bd_janks_new (rows->profile, query, error);
  if (rows->janks == NULL || !bd_janks_select (rows->janks, query, &rows->chosen, error))
    return FALSE;

  guint n_all = bd_janks_get (rows->profile, NULL)->rows.len;

  rows->n_rows = rows->chosen.len;
  rows->count = g_strdup_printf (ngettext ("%'u of %'u stretch", "%'u of %'u stretches", n_all),
                                 rows->n_rows, n_all);

  for (BdItem item = 0; item < rows->n_rows; item++)
    {
      BdRange range = get_jank (rows, item)->range;

      rows->axis.end_ns = MAX (rows->axis.end_ns, range.end_ns - range.start_ns);
    }

  return TRUE;
}

static char *
describe_split (const BdJank *jank)
{
  GString *text = g_string_new (NULL);

  for (BdWork work = 0; work < BD_N_WORKS; work++)
    {
      g_autofree char *length = bd_format_duration ((double) jank->work_ns[work]);

      if (jank->work_ns[work] > 0)
        g_string_append_printf (text, "%s%s %s", text->len > 0 ? ", " : "",
                                bd_work_get_label (work), length);
    }

  return g_string_free (text, FALSE);
}

static BdCell
get_cell (gpointer data, BdItem item, guint column)
{
  const BdSectionRows *rows = data;
  const BdProfile *profile = rows->profile;
  const BdJank *jank = get_jank (rows, item);

  switch (column)
    {
    case COLUMN_DELAY:
      return bd_section_cell_part (jank->delay_ns);
    case COLUMN_KIND:
      return bd_cell_take_text (bd_jank_format_title (jank), NULL);
    case COLUMN_START:
      return bd_section_cell_start (profile, jank->range.start_ns);
    case COLUMN_SPLIT:
      return bd_cell_take_text (describe_split (jank), NULL);
    case COLUMN_HOTTEST:
      if (jank->hottest == BD_NONE)
        return BD_CELL_NOTHING;
      return bd_cell_take_text (g_strdup (bd_profile_get_function_name (profile, jank->hottest)),
                                bd_wording_origin (profile, jank->hottest));
    default:
      return bd_section_cell_part (jank->work_ns[column - COLUMN_SCRIPT]);
    }
}

static guint64
get_key (const BdSectionRows *rows, BdItem item)
{
  return rows->chosen.items[item];
}

static BdRange
get_range (const BdSectionRows *rows, BdItem item)
{
  return get_jank (rows, item)->range;
}

static void
add_details (const BdSectionRows *rows, BdItem item, GtkBox *details)
{
  const BdJank *jank = get_jank (rows, item);
  gint64 length_ns = jank->range.end_ns - jank->range.start_ns;
  g_autofree char *title = bd_jank_format_title (jank);
  g_autofree char *length = bd_format_duration ((double) length_ns);
  g_autofree char *delay = bd_format_duration ((double) jank->delay_ns);

  bd_details_add_title (details, title);
  if (jank->kind == BD_JANK_INPUT_DELAY)
    bd_details_add_field (details, _ ("Longest wait"), delay);
  bd_details_add_field (details, _ ("Duration"), length);
  bd_section_add_place (details, rows->profile, jank->track, jank->range.start_ns);
  if (jank->hottest != BD_NONE)
    bd_details_add_field (details, _ ("Mostly in"),
                          bd_profile_get_function_name (rows->profile, jank->hottest));
  bd_section_add_range_button (details, _ ("Select This Range"));

  bd_details_add_heading (details, _ ("Time by Category"));
  for (BdWork work = 0; work < BD_N_WORKS; work++)
    bd_section_add_part (details, bd_work_get_label (work), jank->work_ns[work], length_ns);
  if (jank->is_sampled)
    bd_details_add_note (details, _ ("The split is estimated from samples."));
}

const BdSection bd_jank_section = {
  .name = "jank",
  /* Translators: moments in which a page did not respond. */
  .title = N_ ("Jank"),
  .tooltip = N_ ("Long tasks, input delay and dropped frames"),
  .empty_text = N_ ("No long tasks, input delay or dropped frames are recorded for these threads"),
  .source = { get_cell },
  .picks_ranges = TRUE,
  .add_columns = add_columns,
  .fill = fill,
  .get_key = get_key,
  .get_range = get_range,
  .add_details = add_details,
  .n_parts = BD_N_WORKS,
  .get_part_label = get_part_label,
  .get_part_color = get_part_color,
};
