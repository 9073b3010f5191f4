#include "config.h"

#include <glib/gi18n.h>

#include "analysis/chart/bd-time-mark.h"
#include "app/pages/allocations/bd-allocations-page-private.h"
#include "app/pages/allocations/bd-gc-details.h"
#include "profile/bd-format.h"
#include "report/wording/bd-diagnostic-text.h"
#include "report/wording/bd-gc-text.h"
#include "widgets/bd-plain-text.h"

#define COLUMN_START 0
#define COLUMN_ALLOCATED 5
#define COLUMN_ESTIMATE 6
#define COLUMN_THREAD 7
#define COLUMN_CALLER 9

static const BdGc *
get_row (BdAllocationsPage *self, guint32 row)
{
  return &self->result->gcs->rows[row];
}

static guint32
get_listed (BdAllocationsPage *self, BdItem item)
{
  return item != BD_NONE ? g_array_index (self->listed, guint32, item) : BD_NONE;
}

static BdItem
find_item (BdAllocationsPage *self, guint32 row)
{
  for (BdItem item = 0; row != BD_NONE && item < self->listed->len; item++)
    if (get_listed (self, item) == row)
      return item;

  return BD_NONE;
}

static void
window_ranked_cb (gpointer owner, gpointer result, const GError *error)
{
  BdAllocationsPage *self = owner;
  BdDocument *document = bd_page_get_document (owner);
  g_autoptr (BdGcFacts) facts = result;
  gboolean wants_top_function = self->wants_top_function;

  self->wants_top_function = FALSE;
  if (facts == NULL)
    {
      bd_page_set_hint (owner, error->message);
      return;
    }

  if (wants_top_function && facts->profile == bd_document_get_profile (document))
    bd_document_select_function (document, bd_gc_facts_get_top_function (facts));
  bd_page_set_details (owner, bd_gc_details_new (facts, document));
}

static const BdJobKind details_job = {
  .run = (BdJobFunc) bd_gc_facts_rank,
  .done = window_ranked_cb,
  .free_input = (GDestroyNotify) bd_gc_facts_free,
  .free_result = (GDestroyNotify) bd_gc_facts_free,
};

static void
show_details (BdAllocationsPage *self)
{
  bd_job_start (
      bd_page_get_job (self, &details_job),
      bd_gc_facts_new (self->result->profile, self->result->query, get_row (self, self->selected)));
}

void
bd_allocations_page_hide_details (BdAllocationsPage *self)
{
  self->wants_top_function = FALSE;
  bd_job_cancel (bd_page_get_job (self, &details_job));
  bd_page_set_details (BD_PAGE (self), NULL);
}

void
bd_allocations_page_select_gc (BdAllocationsPage *self, guint32 row)
{
  BdItem item = find_item (self, row);

  self->selected = item != BD_NONE ? row : BD_NONE;
  self->wants_top_function = FALSE;
  if (bd_table_get_selected (self->list) != item)
    bd_table_select (self->list, item);
  bd_memory_graph_set_selected (self->graph, self->selected);
  bd_page_refresh_actions (self);

  if (item != BD_NONE)
    show_details (self);
  else
    bd_allocations_page_hide_details (self);
}

/* Goes by the order on show, so that in a list sorted by pause the next is the next worst. */
void
bd_allocations_page_step_gc (BdAllocationsPage *self, int step)
{
  gint64 n_rows = bd_table_get_n_rows (self->list);
  gint64 position = step > 0 ? -1 : n_rows;
  BdItem selected = bd_table_get_selected (self->list);

  for (guint32 i = 0; selected != BD_NONE && i < n_rows; i++)
    if (bd_table_get_item (self->list, i) == selected)
      position = i;

  position += step;
  if (position >= 0 && position < n_rows)
    bd_allocations_page_select_gc (
        self, get_listed (self, bd_table_get_item (self->list, (guint32) position)));
}

void
bd_allocations_page_show_triggers (BdAllocationsPage *self)
{
  if (self->selected == BD_NONE)
    return;

  const BdProfile *profile = self->result->profile;
  const BdGc *row = get_row (self, self->selected);
  const char *obstacle = bd_gc_explain_no_triggers (row);

  if (obstacle != NULL)
    {
      bd_page_set_hint (BD_PAGE (self), obstacle);
      return;
    }

  /* The page has a metric of its own, which is in force only once it is on show. */
  gtk_widget_activate_action (GTK_WIDGET (self), "win.view", "s", "allocations");
  gtk_widget_activate_action (GTK_WIDGET (self), "win.allocations-view", "s", "tree");

  BdDocument *document = bd_page_get_document (BD_PAGE (self));
  g_autoptr (BdQuery) query = bd_document_dup_query (document);

  /* One sample says less than all of them do, so the other GCs' callers stay in view. */
  query->range = row->caller != BD_NONE ? BD_RANGE_ALL : row->window;
  query->metric = bd_gc_get_triggers (row, profile).metric;
  query->inverted = TRUE;
  if (profile->n_tracks > 1)
    bd_query_set_tracks (query, row->heap_tracks, row->n_heap_tracks);
  bd_document_set_query (document, query);

  self->wants_top_function = TRUE;
  show_details (self);
}

static void
show_summary (BdAllocationsPage *self)
{
  const BdAllocationsResult *result = self->result;
  g_autofree char *summary = bd_describe_gcs (&result->summary, result->gcs, result->profile);
  g_autoptr (GString) text = g_string_new (summary);

  g_auto (GStrv) warnings = bd_diagnostics_describe (result->gcs->warnings);

  for (GStrv warning = warnings; *warning != NULL; warning++)
    g_string_append_printf (text, " %s", *warning);

  bd_show_lines (self->summary, text->str);
}

void
bd_allocations_page_fill_gcs (BdAllocationsPage *self)
{
  const BdAllocationsResult *result = self->result;
  const BdGcList *gcs = result->gcs;
  gboolean major_only = gtk_toggle_button_get_active (self->major_only);
  gboolean is_sampled = bd_gc_windows_get_sampling_factor (result->profile) > 0;
  guint32 top = get_listed (self, bd_table_get_top_item (self->list));

  bd_table_clear (self->list);
  g_array_set_size (self->listed, 0);
  for (guint32 i = 0; i < gcs->n_rows; i++)
    {
      const BdGc *row = get_row (self, gcs->time_order[i]);

      if (bd_gc_is_of_query_threads (row, result->query) &&
          (!major_only || row->kind == BD_GC_MAJOR))
        g_array_append_val (self->listed, gcs->time_order[i]);
    }

  gtk_widget_set_visible (self->gc_pane, gcs->n_rows > 0);
  bd_table_set_column_visible (self->list, COLUMN_THREAD, result->summary.n_tracks > 1);
  bd_table_set_column_visible (self->list, COLUMN_ESTIMATE, is_sampled);
  bd_table_set_column_title (self->list, COLUMN_ALLOCATED,
                             is_sampled ? _ ("Sampled") : _ ("Allocated"));
  bd_table_set_column_visible (self->list, COLUMN_CALLER,
                               result->blame != NULL && result->blame->is_inferred);
  self->gc_rows = (BdGcRows){ result->profile, gcs, (const guint32 *) self->listed->data };
  bd_table_set_rows (self->list, &self->gc_rows, self->listed->len);
  bd_table_set_top_item (self->list, find_item (self, top));
  show_summary (self);

  /* The details are of the same collection, but the query may have changed its functions. */
  gboolean has_details = bd_page_get_details (BD_PAGE (self)) != NULL ||
                         bd_job_is_running (bd_page_get_job (self, &details_job));
  gboolean wants_top_function = self->wants_top_function;

  bd_allocations_page_select_gc (self, self->selected);
  self->wants_top_function = wants_top_function && self->selected != BD_NONE;
  if (!has_details)
    bd_allocations_page_hide_details (self);
}

static void
major_only_cb (BdAllocationsPage *self)
{
  if (self->result != NULL)
    bd_allocations_page_fill_gcs (self);
}

static void
item_selected_cb (BdAllocationsPage *self, BdItem item)
{
  bd_allocations_page_select_gc (self, get_listed (self, item));
}

static void
picked_cb (BdAllocationsPage *self, guint row)
{
  if (get_row (self, row)->kind == BD_GC_MINOR)
    gtk_toggle_button_set_active (self->major_only, FALSE);

  bd_allocations_page_select_gc (self, row);
  gtk_widget_grab_focus (GTK_WIDGET (self->list));
}

void
bd_allocations_page_pick_wanted (BdAllocationsPage *self)
{
  if (self->wanted.track == BD_NONE || self->result == NULL ||
      self->result->profile != bd_document_get_profile (bd_page_get_document (BD_PAGE (self))) ||
      !bd_query_has_track (self->result->query, self->wanted.track))
    return;

  guint32 row =
      bd_gc_marks_find (self->result->gcs, self->wanted.track, self->wanted.range.start_ns);

  self->wanted.track = BD_NONE;
  if (row != BD_NONE)
    picked_cb (self, row);
}

static void
activated_cb (BdAllocationsPage *self, guint row)
{
  picked_cb (self, row);
  bd_allocations_page_show_triggers (self);
}

static void
hovered_cb (BdAllocationsPage *self, guint row)
{
  g_autofree char *text = NULL;

  if (row != BD_NONE)
    {
      const BdGc *gc = get_row (self, row);
      g_autofree char *pause = bd_format_duration ((double) gc->pause_ns);
      g_autofree char *reason = bd_format_printable (bd_wording_gc_reason (gc));

      text = g_strjoin (" · ", bd_wording_gc_kind (gc->kind), pause, reason,
                        bd_wording_gc_cause (gc->cause), NULL);
    }

  bd_page_set_hint (BD_PAGE (self), text);
}

static void
range_selected_cb (BdAllocationsPage *self, gint64 start_ns, gint64 end_ns)
{
  bd_document_set_range (bd_page_get_document (BD_PAGE (self)), (BdRange){ start_ns, end_ns });
}

static void
context_menu_cb (BdAllocationsPage *self, BdItem item, double x, double y)
{
  gboolean has_triggers = self->selected != BD_NONE &&
                          bd_gc_explain_no_triggers (get_row (self, self->selected)) == NULL;

  bd_page_popup_table_menu (BD_PAGE (self), has_triggers ? "collection-menu" : NULL, self->list, x,
                            y);
}

static BdTable *
create_list (void)
{
  static const BdShownColumn shown[] = {
    [COLUMN_START] = { "start", .width_chars = 8 },
    { "duration_ms", .width_chars = 7, .is_optional = TRUE },
    { "pause_ms", .width_chars = 7 },
    { "longest_slice_ms", .width_chars = 7 },
    { "heap", .width_chars = 16, .is_optional = TRUE },
    [COLUMN_ALLOCATED] = { "window.bytes", .width_chars = 8 },
    [COLUMN_ESTIMATE] = { "window.estimated_bytes", .width_chars = 9 },
    [COLUMN_THREAD] = { "thread", .width_chars = 12 },
    { "kind", .width_chars = 8 },
    [COLUMN_CALLER] = { "inferred_trigger" },
    { "explained_reason" },
    { NULL },
  };
  BdTable *table = bd_table_new (_ ("Garbage collections"), &bd_gc_source, shown);

  bd_table_set_sort (table, (BdSortOrder){ COLUMN_START, FALSE });
  bd_table_set_empty_text (table, _ ("These threads have no such collections."));
  gtk_widget_set_vexpand (GTK_WIDGET (table), TRUE);
  return table;
}

void
bd_allocations_page_init_gcs (BdAllocationsPage *self)
{
  self->selected = self->wanted.track = BD_NONE;
  self->listed = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->list = create_list ();
  gtk_box_append (GTK_BOX (self->gc_pane), GTK_WIDGET (self->list));

  g_signal_connect_swapped (self->list, "selection-changed", G_CALLBACK (item_selected_cb), self);
  g_signal_connect_swapped (self->list, "activated", G_CALLBACK (bd_allocations_page_show_triggers),
                            self);
  g_signal_connect_swapped (self->list, "context-menu", G_CALLBACK (context_menu_cb), self);
  g_signal_connect_swapped (self->major_only, "toggled", G_CALLBACK (major_only_cb), self);
  g_signal_connect_swapped (self->graph, "picked", G_CALLBACK (picked_cb), self);
  g_signal_connect_swapped (self->graph, "activated", G_CALLBACK (activated_cb), self);
  g_signal_connect_swapped (self->graph, "gc-hovered", G_CALLBACK (hovered_cb), self);
  g_signal_connect_swapped (self->graph, "range-selected", G_CALLBACK (range_selected_cb), self);
}
