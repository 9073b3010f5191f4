#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/markers/bd-section.h"
#include "profile/bd-format.h"
#include "widgets/bd-details-parts.h"
#include "widgets/bd-style.h"

#define COLUMN_DELAY 0
#define COLUMN_SPLIT 3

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
      part = (BdRange){ part.end_ns,
                        part.end_ns + bd_event_rows_get_jank (&rows->events, item)->work_ns[work] };
      if (part.end_ns > part.start_ns)
        bd_section_paint_bar (snapshot, bar, rows->axis, part, get_part_color (work));
    }
}

static const BdShownColumn shown[] = {
  { "delay_ms", .width_chars = 8 },
  { "kind", .width_chars = 16 },
  { "start", .width_chars = 12 },
  { "split" },
  { "work_ms.script", .width_chars = 7, .is_optional = TRUE },
  { "work_ms.layout", .width_chars = 7, .is_optional = TRUE },
  { "work_ms.gc", .width_chars = 7, .is_optional = TRUE },
  { "hottest" },
  { NULL },
};

static void
measure (BdSectionRows *rows, const BdQuery *query)
{
  guint n_all = bd_janks_get (rows->events.profile, NULL)->rows.len;

  rows->count = g_strdup_printf (ngettext ("%'u of %'u stretch", "%'u of %'u stretches", n_all),
                                 rows->events.n_rows, n_all);

  for (BdItem item = 0; item < rows->events.n_rows; item++)
    {
      BdRange range = bd_event_rows_get_jank (&rows->events, item)->range;

      rows->axis.end_ns = MAX (rows->axis.end_ns, range.end_ns - range.start_ns);
    }
}

static void
add_details (const BdSectionRows *rows, BdItem item, GtkBox *details)
{
  const BdJank *jank = bd_event_rows_get_jank (&rows->events, item);
  gint64 length_ns = jank->range.end_ns - jank->range.start_ns;
  g_autofree char *title = bd_jank_format_title (jank);

  bd_details_add_title (details, title);
  if (jank->kind == BD_JANK_INPUT_DELAY)
    bd_details_take_field (details, _ ("Longest wait"),
                           bd_format_duration ((double) jank->delay_ns));
  bd_details_take_field (details, _ ("Duration"), bd_format_duration ((double) length_ns));
  bd_section_add_place (details, rows, item);
  if (jank->hottest != BD_NONE)
    bd_details_add_field (details, _ ("Mostly in"),
                          bd_profile_get_function_name (rows->events.profile, jank->hottest));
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
  .table = &bd_jank_table,
  .shown = shown,
  .first_order = { COLUMN_DELAY, TRUE },
  .picks_ranges = TRUE,
  .follows_transforms = TRUE,
  .measure = measure,
  .add_details = add_details,
  .bar_column = COLUMN_SPLIT,
  .paint_bar = paint_split,
  .n_parts = BD_N_WORKS,
  .get_part_label = bd_work_get_label,
  .get_part_color = get_part_color,
};
