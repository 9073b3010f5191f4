#pragma once

#include "app/pages/bd-page.h"
#include "app/pages/compare/bd-change-table.h"

/* A page within the Compare view: a row of tools above content that is prepared in a worker. Until
 * that is in, and if it fails, the page shows no numbers of another comparison.
 */
#define BD_TYPE_COMPARE_VIEW (bd_compare_view_get_type ())
G_DECLARE_DERIVABLE_TYPE (BdCompareView, bd_compare_view, BD, COMPARE_VIEW, BdPage)

/* What a view is prepared from. Of the settings' strings it has only the objective. */
typedef struct
{
  BdComparison *comparison;
  BdCompareSettings settings;
  BdSearch *search; /* may be NULL */
} BdCompareInput;

struct _BdCompareViewClass
{
  BdPageClass parent_class;

  /* Its input is a BdCompareInput. Set `run` and `free_result`. */
  BdJobKind job;

  /* What calls for the job, besides a new comparison. The default is the choices. */
  BdComparisonDocumentChanges job_changes;

  /* Shows the job's result, which lasts until the next one is shown. */
  void (*show) (BdCompareView *self, gpointer result);

  /* Optional. Follows the selection, the matches and the colours. It is called only while the view
   * shows the document's result, and with BD_COMPARISON_DOCUMENT_ALL after `show`.
   */
  void (*update) (BdCompareView *self, BdComparisonDocumentChanges changes);
};

/* Whether the page shows the document's result. */
gboolean bd_compare_view_is_fresh (BdCompareView *self);

const BdCompareSettings *bd_compare_view_get_settings (BdCompareView *self);

/* A view has a row of tools above its content. Each is set up in `init`. */
void bd_compare_view_set_content (BdCompareView *self, GtkWidget *content);
void bd_compare_view_add_tool (BdCompareView *self, GtkWidget *tool);

/* Returns a table for the content, which follows the choice of colours. */
BdTable *bd_compare_view_create_table (gpointer self, const char *label, const char *empty_text);

/* The selected function as the comparison's paths have it: a renamed one by its new name. */
BdFunctionIndex bd_compare_view_get_path_function (BdCompareView *self);

/* Passes the user's choice on to the document and the status line. @function may be BD_NONE. */
void
bd_compare_view_select (BdCompareView *self, BdFunctionIndex function, const char *description);

/* The views. */
GType bd_table_comparison_get_type (void);
GType bd_flame_comparison_get_type (void);
GType bd_stacked_comparison_get_type (void);
GType bd_call_comparison_get_type (void);
GType bd_critical_comparison_get_type (void);
