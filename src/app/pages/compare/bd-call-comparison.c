/* The Per Call view. Both charts keep their true times and one scale, and selecting a call slides
 * the other chart until the counterpart starts right beside it.
 */

#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/compare/bd-call-pairs.h"
#include "app/pages/compare/bd-compare-parts.h"
#include "app/pages/compare/bd-compare-view.h"
#include "profile/bd-format.h"
#include "widgets/time/bd-lane-view.h"

G_DECLARE_FINAL_TYPE (BdCallComparison, bd_call_comparison, BD, CALL_COMPARISON, BdCompareView)

struct _BdCallComparison
{
  BdCompareView parent_instance;

  BdCallPairs *pairs;
  gint64 anchors_ns[BD_N_SIDES]; /* the times that stand one above the other */
  gboolean is_linking;

  BdLaneView *charts[BD_N_SIDES];
  BdTable *changes;
  GtkSpinButton *run;
  GtkLabel *legend;
};

G_DEFINE_FINAL_TYPE (BdCallComparison, bd_call_comparison, BD_TYPE_COMPARE_VIEW)

static gpointer
pair_calls (gpointer data, GCancellable *cancellable, GError **error)
{
  const BdCompareInput *input = data;

  return bd_call_pairs_new (input->comparison,
                            (guint32) CLAMP (input->settings.run, 1, G_MAXINT) - 1, error);
}

static BdSideIndex
get_side (BdCallComparison *self, BdLaneView *chart)
{
  return chart == self->charts[BD_BEFORE] ? BD_BEFORE : BD_AFTER;
}

static const BdCall *
get_call (BdCallComparison *self, BdSideIndex side, BdCallIndex call)
{
  return &self->pairs->sides[side].calls->calls[call];
}

static void
view_changed_cb (BdCallComparison *self, BdLaneView *chart)
{
  if (self->is_linking || self->pairs == NULL)
    return;

  BdSideIndex side = get_side (self, chart);
  BdRange visible = chart->axis.visible;
  gint64 shift_ns = self->anchors_ns[!side] - self->anchors_ns[side];

  self->is_linking = TRUE;
  bd_lane_view_set_visible_range (
      self->charts[!side], (BdRange){ visible.start_ns + shift_ns, visible.end_ns + shift_ns });
  self->is_linking = FALSE;
}

static void
mark_call (BdCallComparison *self, BdSideIndex side, BdCallIndex call)
{
  BdLaneSpot spot = BD_LANE_SPOT_NONE;

  if (call != BD_NONE)
    spot = (BdLaneSpot){ &self->pairs->sides[side].lane, get_call (self, side, call)->depth, call };

  self->is_linking = TRUE;
  bd_lane_view_set_selected (self->charts[side], spot);
  if (call != BD_NONE)
    bd_lane_view_reveal_selected (self->charts[side]);
  self->is_linking = FALSE;
}

static void
selected_cb (BdCallComparison *self, BdLaneView *chart)
{
  BdSideIndex side = get_side (self, chart);
  BdLaneSpot spot = chart->selected;
  const BdCallIndex *partners = self->pairs->alignment->partners[side];
  BdCallIndex paired = spot.item;
  g_autofree char *text = bd_lane_spot_describe (spot);

  mark_call (self, !side, paired != BD_NONE ? partners[paired] : BD_NONE);

  /* A call without a counterpart lines up by its nearest caller that has one. */
  while (paired != BD_NONE && partners[paired] == BD_NONE)
    paired = get_call (self, side, paired)->parent;
  if (paired != BD_NONE)
    {
      self->anchors_ns[side] = get_call (self, side, paired)->start_ns;
      self->anchors_ns[!side] = get_call (self, !side, partners[paired])->start_ns;
    }
  view_changed_cb (self, chart);
  bd_page_set_hint (BD_PAGE (self), text);
}

static void
change_selected_cb (BdCallComparison *self, BdItem item)
{
  const BdChangeRow *row = bd_change_table_get_row (self->changes, item);

  if (row == NULL)
    return;

  BdSideIndex side = row->key % BD_N_SIDES;
  BdCallIndex call = row->key / BD_N_SIDES;
  gint64 start_ns = get_call (self, side, call)->start_ns;
  gint64 length_ns = (gint64) MAX (row->change.before, row->change.after);

  mark_call (self, side, call);
  bd_lane_view_set_visible_range (
      self->charts[side], (BdRange){ start_ns - length_ns / 2, start_ns + length_ns * 3 / 2 });
  selected_cb (self, self->charts[side]);
}

static void
run_changed_cb (BdCompareView *self, GtkSpinButton *button)
{
  g_object_set (bd_page_get_comparison (BD_PAGE (self)), "compare-run",
                gtk_spin_button_get_value (button), NULL);
}

static void
show_lanes (BdCallComparison *self)
{
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      g_autoptr (GPtrArray) lanes = g_ptr_array_new ();

      g_ptr_array_add (lanes, &self->pairs->sides[side].lane);
      bd_lane_view_set_lanes (self->charts[side], lanes);
    }
}

static void
bd_call_comparison_show (BdCompareView *view, gpointer result)
{
  BdCallComparison *self = BD_CALL_COMPARISON (view);
  BdCallPairs *pairs = result;
  const guint32 *n_runs = pairs->comparison->judge.facts.n_runs;
  guint32 most_runs = MAX (n_runs[BD_BEFORE], n_runs[BD_AFTER]);
  gint64 length_ns = 1;

  self->pairs = pairs;
  self->is_linking = TRUE;
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    length_ns =
        MAX (length_ns, pairs->sides[side].range.end_ns - pairs->sides[side].range.start_ns);
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    {
      gint64 start_ns = self->anchors_ns[side] = pairs->sides[side].range.start_ns;

      bd_lane_view_set_selected (self->charts[side], BD_LANE_SPOT_NONE);
      bd_lane_view_set_bounds (self->charts[side], (BdRange){ start_ns, start_ns + length_ns });
      bd_lane_view_set_visible_range (self->charts[side],
                                      (BdRange){ start_ns, start_ns + length_ns });
    }
  show_lanes (self);
  self->is_linking = FALSE;

  bd_change_table_set_rows (self->changes, pairs->changes, _ ("Calls"), BD_SHOW_VERDICT);
  g_signal_handlers_block_by_func (self->run, run_changed_cb, self);
  gtk_spin_button_set_range (self->run, 1, most_runs);
  gtk_spin_button_set_value (self->run, bd_compare_view_get_settings (view)->run);
  g_signal_handlers_unblock_by_func (self->run, run_changed_cb, self);
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->run)), most_runs > 1);
}

static void
bd_call_comparison_update (BdCompareView *view, BdComparisonDocumentChanges changes)
{
  BdCallComparison *self = BD_CALL_COMPARISON (view);

  if (!(changes & BD_COMPARISON_DOCUMENT_COLORS))
    return;

  g_autofree char *least = bd_format_duration (self->pairs->threshold_ns);
  g_autofree char *grey = self->pairs->threshold_ns > 0
                              ? g_strdup_printf (_ ("differs by less than %s"), least)
                              : g_strdup (_ ("equal"));

  self->pairs->colors = bd_compare_view_get_settings (view)->colors;
  bd_show_diff_legend (self->legend, self->pairs->colors, FALSE, grey);
  show_lanes (self);
}

static void
bd_call_comparison_class_init (BdCallComparisonClass *klass)
{
  BdCompareViewClass *view_class = BD_COMPARE_VIEW_CLASS (klass);

  view_class->job.run = pair_calls;
  view_class->job.free_result = (GDestroyNotify) bd_call_pairs_free;
  view_class->show = bd_call_comparison_show;
  view_class->update = bd_call_comparison_update;
}

static GtkWidget *
create_chart (BdCallComparison *self, BdSideIndex side)
{
  GtkWidget *chart = bd_lane_view_new ();

  self->charts[side] = BD_LANE_VIEW (chart);
  gtk_accessible_update_property (GTK_ACCESSIBLE (chart), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  bd_side_get_caption (side), -1);
  g_signal_connect_object (chart, "hovered", G_CALLBACK (bd_page_set_hint), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (chart, "selected", G_CALLBACK (selected_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (chart, "view-changed", G_CALLBACK (view_changed_cb), self,
                           G_CONNECT_SWAPPED);
  return chart;
}

static void
bd_call_comparison_init (BdCallComparison *self)
{
  BdCompareView *view = BD_COMPARE_VIEW (self);
  GtkWidget *run_box = g_object_new (GTK_TYPE_BOX, "spacing", 6, "visible", FALSE, NULL);
  GtkLabel *remark =
      bd_create_note (_ ("⊕ inserted   ⊖ removed   Single calls are not tested for noise."));
  GtkWidget *before = create_chart (self, BD_BEFORE);
  GtkWidget *after = create_chart (self, BD_AFTER);

  self->changes =
      bd_compare_view_create_table (self, _ ("Calls that changed most"), _ ("No call has changed"));
  self->legend = bd_create_note ("");
  self->run = GTK_SPIN_BUTTON (gtk_spin_button_new_with_range (1, 2, 1));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->run), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Run"), -1);
  /* Translators: a noun. It stands before the choice among the recordings of one side. */
  gtk_box_append (GTK_BOX (run_box), gtk_label_new (_ ("Run")));
  gtk_box_append (GTK_BOX (run_box), GTK_WIDGET (self->run));

  bd_compare_view_add_tool (view, run_box);
  bd_compare_view_add_tool (view, GTK_WIDGET (self->legend));
  bd_compare_view_add_tool (view, GTK_WIDGET (remark));
  bd_compare_view_set_content (
      view, bd_create_split (bd_create_halves (before, after), GTK_WIDGET (self->changes)));
  g_signal_connect_swapped (self->changes, "selection-changed", G_CALLBACK (change_selected_cb),
                            self);
  g_signal_connect_swapped (self->run, "value-changed", G_CALLBACK (run_changed_cb), self);
}
