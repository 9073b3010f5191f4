#pragma once

#include "analysis/heap/bd-heap-paths.h"
#include "analysis/query/bd-matcher.h"
#include "report/table/bd-table-source.h"

/* The tables of a heap snapshot. */

/* The groups of a BdHeapSummary, which is the data. */
extern const BdTableSource bd_heap_group_source;

/* The paths of a BdHeapPaths, which is the data, each with its steps below it. The first items are
 * the paths, and the steps follow.
 */
extern const BdTableSource bd_heap_path_source;

/* An object that a step leads to. For a path it is the last holder whose place in the code is
 * known. */
BdObjectIndex bd_heap_path_item_get_object (const BdHeapPaths *paths, BdItem item);

/* What the table of groups is as a tree: a group opens to its largest members, and an object to
 * what it holds. Rows are made as they are opened, so it is for one thread at a time.
 */
typedef struct
{
  guint32 group;        /* BD_NONE below the top */
  BdObjectIndex object; /* BD_NONE for a group, and for the row that counts what is left out */
  BdReferenceIndex reference; /* by which the parent holds it, or BD_NONE */
  BdItem parent;
  guint32 depth;
  BdItem first_child; /* 0 until the children are made */
  guint32 n_children; /* in the row for what is left out, how much that is */
} BdHeapRow;

typedef struct
{
  BdHeapSummary *summary;
  BD_COLUMN (BdHeapRow) rows;
  guint32 n_top_rows;
  BdAllocator allocator; /* after a failure, a row opens to nothing */
} BdHeapTree;

/* It has the same columns as bd_heap_group_source. */
extern const BdTableSource bd_heap_tree_source;

/* It has the groups whose name or file @matcher matches, which may be NULL. Against bases it has
 * only those that have changed.
 */
BdHeapTree *bd_heap_tree_new (const BdHeapSummary *summary, const BdMatcher *matcher);
void bd_heap_tree_free (BdHeapTree *self);

/* Fills @shown with the columns that suit @summary, and returns the one that it is sorted by. The
 * columns are always the same, and only their visibility and titles differ.
 */
#define BD_N_HEAP_COLUMNS 11
guint bd_heap_choose_columns (const BdHeapSummary *summary,
                              BdShownColumn shown[BD_N_HEAP_COLUMNS + 1]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdHeapTree, bd_heap_tree_free)
