#include "config.h"

#include <glib/gi18n.h>

#include "formats/bd-importer.h"
#include "formats/bd-preamble.h"
#include "formats/v8/bd-v8-tree.h"

/* The inspector's reply wraps the profile in `result` and `profile`. `samples` is skipped: it has
 * no times, and its sizes add up to slightly less or more than the tree's.
 */
static void
read_tree (BdV8Tree *tree, BdJson *json, BdBuilder *builder)
{
  guint64 n_open = bd_json_enter_object (json) ? 1 : 0;
  BdSlice key;

  while (n_open > 0 && !bd_json_failed (json))
    if (!bd_json_next_member (json, &key))
      n_open--;
    else if (bd_slice_is (key, "head"))
      bd_v8_tree_read_nested (tree, json, builder);
    else if (bd_slice_is (key, "result") || bd_slice_is (key, "profile"))
      n_open += bd_json_enter_object (json) ? 1 : 0;
    else
      bd_json_skip (json);

  bd_preamble_skip_below (json, builder);
}

static void
read_heapprofile (BdInput *input, BdBuilder *builder)
{
  BdAllocator *allocator = bd_builder_get_allocator (builder);
  BdMetricIndex metric = bd_builder_add_metric (builder, BD_METRIC_ALLOC_BYTES, BD_UNIT_BYTES);
  BdTrackBuilder *track = bd_v8_add_lone_track (builder);
  BdRows *rows = bd_track_builder_add_rows (track);
  BdWeightColumn *sizes = bd_rows_measure (rows, metric);
  g_auto (BdV8Tree) tree = { 0 };
  g_auto (BdJson) json;

  bd_builder_set_metric_note (builder, metric, BD_NOTE_V8_ALLOCATIONS);

  bd_json_init (&json, input);
  read_tree (&tree, &json, builder);
  bd_v8_tree_resolve (&tree, builder);

  for (guint32 i = 0; i < tree.nodes.len; i++)
    {
      const BdV8Node *node = &tree.nodes.items[i];

      /* The root's row keeps the metric in a profile in which nothing was sampled. */
      if (node->self_bytes > 0 || i == 0)
        {
          bd_column_append (allocator, &rows->stacks, node->self_bytes > 0 ? node->stack : BD_NONE);
          bd_column_append (allocator, sizes, MAX (node->self_bytes, 0));
        }
    }
}

static BdMatch
sniff_heapprofile (const BdHead *head)
{
  gboolean may_hold_tree = bd_head_has_key (head, "head") || bd_head_has_key (head, "profile") ||
                           bd_head_has_key (head, "result");

  return may_hold_tree && bd_slice_find (head->bytes, "\"selfSize\"") != NULL ? BD_MATCH_CERTAIN
                                                                              : BD_MATCH_NO;
}

const BdImporter bd_heapprofile_importer = {
  .id = "heapprofile",
  .title = N_ ("V8 heap profile"),
  .sniff = sniff_heapprofile,
  .read = read_heapprofile,
};
