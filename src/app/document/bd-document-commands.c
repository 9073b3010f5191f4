#include "app/document/bd-document.h"

/* In milliseconds from the start of the profile. */
static void
select_range_cb (gpointer self, GVariant *parameter)
{
  const BdProfile *profile = bd_document_get_profile (self);
  double length_ns = (double) (profile->range.end_ns - profile->range.start_ns);
  double from_ms;
  double to_ms;

  g_variant_get (parameter, "(dd)", &from_ms, &to_ms);

  double from_ns = CLAMP (from_ms * 1e6, 0, length_ns);
  double to_ns = CLAMP (to_ms * 1e6, 0, length_ns);

  if (profile->has_time && from_ns < to_ns)
    bd_document_set_range (self, (BdRange){ profile->range.start_ns + (gint64) (from_ns + 0.5),
                                            profile->range.start_ns + (gint64) (to_ns + 0.5) });
}

static void
clear_range_cb (gpointer self, GVariant *parameter)
{
  bd_document_set_range (self, BD_RANGE_ALL);
}

static void
undo_cb (gpointer self, GVariant *parameter)
{
  bd_document_step (self, -1);
}

static void
redo_cb (gpointer self, GVariant *parameter)
{
  bd_document_step (self, 1);
}

static void
remove_transform_cb (gpointer self, GVariant *parameter)
{
  g_autoptr (BdQuery) query = bd_document_dup_query (self);
  guint position = (guint) g_variant_get_int32 (parameter);

  if (position < bd_query_get_n_transforms (query))
    bd_query_remove_transform (query, position);
  bd_document_set_query (self, query);
}

static void
step_match (BdDocument *self, int step)
{
  BdFunctionIndex match = bd_query_result_step_match (
      bd_document_get_result (self), bd_document_get_selected_function (self), step);

  if (match != BD_NONE)
    bd_document_select_function (self, match);
}

static void
next_match_cb (gpointer self, GVariant *parameter)
{
  step_match (self, 1);
}

static void
previous_match_cb (gpointer self, GVariant *parameter)
{
  step_match (self, -1);
}

static void
clear_selection_cb (gpointer self, GVariant *parameter)
{
  bd_document_select_function (self, BD_NONE);
}

static gboolean
has_range (gpointer self)
{
  return bd_query_has_range (bd_document_get_query (self));
}

static gboolean
can_undo (gpointer self)
{
  return bd_document_can_step (self, -1);
}

static gboolean
can_redo (gpointer self)
{
  return bd_document_can_step (self, 1);
}

static gboolean
has_matches (gpointer self)
{
  const BdQueryResult *result = bd_document_get_result (self);

  return result != NULL && result->search != NULL && result->search->n_matches > 0;
}

const BdCommand bd_document_commands[] = {
  { "select-range", select_range_cb, "(dd)" },
  { "clear-range", clear_range_cb, NULL, has_range },
  { "undo", undo_cb, NULL, can_undo },
  { "redo", redo_cb, NULL, can_redo },
  { "remove-transform", remove_transform_cb, "i" },
  { "next-match", next_match_cb, NULL, has_matches },
  { "previous-match", previous_match_cb, NULL, has_matches },
  { "clear-selection", clear_selection_cb, NULL, bd_document_has_selection },
  { NULL },
};
