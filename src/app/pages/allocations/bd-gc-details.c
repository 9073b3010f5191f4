#include "config.h"

#include "app/pages/allocations/bd-gc-details.h"

#include <glib/gi18n.h>

#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-gc-text.h"
#include "widgets/bd-details-parts.h"

#define MAX_CALLER_FRAMES 40

BdGcFacts *
bd_gc_facts_new (const BdProfile *profile, const BdQuery *query, const BdGc *gc)
{
  BdGcFacts *self = g_new0 (BdGcFacts, 1);

  self->profile = bd_profile_ref (profile);
  self->query = bd_query_copy (query);
  self->gc = gc;
  return self;
}

BdGcFacts *
bd_gc_facts_rank (const BdGcFacts *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (BdWindowRanker) ranker = bd_window_ranker_new (self->profile, self->query, error);

  if (ranker == NULL)
    return NULL;

  BdGcFacts *ranked = bd_gc_facts_new (self->profile, self->query, self->gc);
  BdWindowRanking ranking = bd_window_ranker_rank (ranker, self->gc);

  ranking.n_functions = MIN (ranking.n_functions, BD_GC_DETAILS_N_TOP);
  for (guint32 i = 0; i < ranking.n_functions; i++)
    ranked->top[i] = ranking.functions[i];
  ranking.functions = ranked->top;
  ranked->ranking = ranking;

  return ranked;
}

void
bd_gc_facts_free (BdGcFacts *self)
{
  bd_query_free (self->query);
  bd_profile_unref (self->profile);
  g_free (self);
}

BdFunctionIndex
bd_gc_facts_get_top_function (const BdGcFacts *self)
{
  if (self->gc->caller != BD_NONE)
    return bd_profile_get_stack_function (self->profile, self->gc->caller);

  return self->ranking.n_functions > 0 ? self->top->function : BD_NONE;
}

const char *
bd_gc_explain_no_triggers (const BdGc *gc)
{
  if (gc->caller != BD_NONE)
    return NULL;
  if (gc->cause == BD_CAUSE_UNKNOWN || gc->cause == BD_CAUSE_UNRECORDED_START)
    return _ ("It is not known that allocation caused this collection, so no triggers are shown.");
  if (!bd_gc_is_triggered (gc))
    return _ ("Allocation did not cause this collection, so it has no triggers.");
  if (!gc->window_has_stacks && gc->heap_is_shared)
    return _ ("Who allocated is not known, because the recording has no allocations.");
  if (!gc->window_has_stacks)
    return _ ("Who allocated is not known. No stack was sampled just before an allocation called "
              "the collector.");
  if (gc->window.start_ns == gc->window.end_ns)
    return _ ("Nothing lies between the previous collection and this one, so there are no "
              "triggers to show.");
  if (gc->window_bytes == BD_BYTES_UNKNOWN)
    return _ (
        "Who allocated is not known. No allocation was sampled since the previous collection.");

  return NULL;
}

static char *
describe_slices (guint n_slices, gint64 duration_ns)
{
  g_autofree char *duration = bd_format_duration ((double) duration_ns);

  /* Translators: as in "35.3 ms, 7 slices". */
  return g_strdup_printf (ngettext ("%s, %u slice", "%s, %u slices", n_slices), duration, n_slices);
}

static void
add_fields (GtkBox *box, const BdProfile *profile, const BdGc *gc)
{
  gint64 start_ns = gc->range.start_ns;
  const char *remark = bd_wording_gc_remark (gc);

  bd_details_add_field (box, _ ("Reason"), gc->reason);
  bd_details_add_field (box, _ ("Begun by"), gc->start_reason);
  if (gc->heap_is_shared)
    bd_details_take_field (box, _ ("Process"), bd_wording_process (profile, gc->track));
  else
    bd_details_take_field (box, _ ("Thread"), bd_wording_track (profile, gc->track));
  bd_details_take_field (box, _ ("Start"),
                         bd_format_duration ((double) (start_ns - profile->range.start_ns)));
  bd_details_take_field (
      box, _ ("Duration"),
      describe_slices (gc->n_slices - gc->n_early_slices, gc->range.end_ns - start_ns));
  if (gc->n_early_slices > 0)
    bd_details_take_field (box, _ ("Marking before"),
                           describe_slices (gc->n_early_slices, gc->early_ns));
  bd_details_take_field (box, gc->heap_is_nursery ? _ ("Nursery") : _ ("Heap"),
                         bd_wording_gc_heap (gc));
  bd_details_take_field (box, _ ("Remark"),
                         *gc->nonincremental_reason != '\0'
                             ? g_strdup_printf ("%s (%s)", remark, gc->nonincremental_reason)
                             : g_strdup (remark));
}

static void
function_clicked_cb (GObject *button, BdDocument *document)
{
  if (g_object_get_data (button, "profile") == bd_document_get_profile (document))
    bd_document_select_function (document,
                                 GPOINTER_TO_UINT (g_object_get_data (button, "function")));
}

static void
add_allocators (GtkBox *box, const BdGcFacts *facts, BdDocument *document)
{
  const BdWindowRanking *ranking = &facts->ranking;
  const BdGc *gc = facts->gc;
  double factor = bd_gc_windows_get_sampling_factor (facts->profile);
  g_autofree char *length = bd_format_duration ((double) (gc->window.end_ns - gc->window.start_ns));
  g_autofree char *bytes = bd_format_value (gc->window_bytes, BD_UNIT_BYTES);
  g_autofree char *estimate = bd_format_value (gc->window_bytes * factor, BD_UNIT_BYTES);
  g_autofree char *note =
      factor > 0
          ? g_strdup_printf (_ ("%s were sampled in the %s before it, which stand for about %s."),
                             bytes, length, estimate)
          : g_strdup_printf (_ ("%s of allocations were recorded in the %s before it."), bytes,
                             length);

  bd_details_add_heading (box, _ ("Allocated Before It"));
  bd_details_add_note (box, note);
  for (guint32 i = 0; i < ranking->n_functions; i++)
    {
      const BdWindowFunction *row = &ranking->functions[i];
      g_auto (BdCell) name = bd_cell_function (facts->profile, row->function, 0);
      BdCell cost = bd_cell_cost (row->weight, ranking->total, BD_UNIT_BYTES);
      GObject *button = G_OBJECT (bd_details_add_row (box, &name, &cost));

      g_object_set_data (button, "function", GUINT_TO_POINTER (row->function));
      g_object_set_data_full (button, "profile", bd_profile_ref (facts->profile),
                              (GDestroyNotify) bd_profile_unref);
      g_signal_connect_object (button, "clicked", G_CALLBACK (function_clicked_cb), document, 0);
    }
}

static void
add_caller (GtkBox *box, const BdProfile *profile, BdStackIndex stack)
{
  bd_details_add_heading (box, _ ("Called From"));
  bd_details_add_note (box, _ ("Inferred: this stack was the last to be sampled before an "
                               "allocation called the collector."));
  for (guint i = 0; stack != BD_NONE && i < MAX_CALLER_FRAMES; i++)
    {
      BdFunctionIndex function = bd_profile_get_stack_function (profile, stack);
      g_autofree char *origin = bd_wording_origin (profile, function);

      bd_details_add_line (box, bd_profile_get_function_name (profile, function), origin);
      stack = profile->stack_parents[stack];
    }

  if (stack != BD_NONE)
    bd_details_add_note (box, "…");
}

static void
add_triggers (GtkBox *box, const BdGcFacts *facts, BdDocument *document)
{
  const char *obstacle = bd_gc_explain_no_triggers (facts->gc);

  if (obstacle != NULL)
    {
      bd_details_add_heading (box, _ ("Triggers"));
      bd_details_add_note (box, obstacle);
      return;
    }

  GtkWidget *link =
      g_object_new (GTK_TYPE_BUTTON, "label", _ ("Show Allocation Triggers"), "action-name",
                    "win.show-allocation-triggers", "margin-top", 12, "tooltip-text",
                    _ ("Show the Stacks That Made the Collector Run"), NULL);

  gtk_widget_add_css_class (link, "suggested-action");
  gtk_box_append (box, link);

  if (facts->gc->caller != BD_NONE)
    add_caller (box, facts->profile, facts->gc->caller);
  else
    add_allocators (box, facts, document);
}

GtkWidget *
bd_gc_details_new (const BdGcFacts *facts, BdDocument *document)
{
  const BdGc *gc = facts->gc;
  GtkBox *box = bd_details_new ();

  bd_details_add_title (box,
                        gc->kind == BD_GC_MAJOR ? _ ("Major Collection") : _ ("Minor Collection"));
  bd_details_add_note (box, bd_wording_gc_cause (gc->cause));
  bd_details_add_duration (box, _ ("Paused"), gc->pause_ns);
  bd_details_add_duration (box, _ ("Longest slice"), gc->longest_slice_ns);
  add_fields (box, facts->profile, gc);
  if (gc->own_pause_ns < gc->pause_ns)
    bd_details_add_note (box, _ ("It ran within a slice of a major collection, which counts its "
                                 "pause."));
  add_triggers (box, facts, document);

  return GTK_WIDGET (box);
}
