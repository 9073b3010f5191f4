#include "config.h"

#include <glib/gi18n.h>

#include "app/pages/allocations/bd-allocations-page-private.h"
#include "report/results/bd-size-table.h"

void
bd_allocations_page_fill_sizes (BdAllocationsPage *self)
{
  BdSizeHistogram *sizes = self->result->sizes;
  BdSizeRange kept = bd_query_get_block_sizes (self->result->query);
  guint32 n_bins = sizes != NULL ? sizes->n_bins : 0;

  gtk_widget_set_visible (self->sizes_button, sizes != NULL);
  gtk_widget_set_visible (self->sizes_pane, sizes != NULL && self->shows_sizes);
  bd_table_set_rows (self->sizes, sizes, n_bins);
  for (guint32 bin = 0; bin < n_bins; bin++)
    if (bd_size_range_equal (sizes->bins[bin].sizes, kept))
      bd_table_select (self->sizes, bin);
}

static void
bin_selected_cb (BdAllocationsPage *self, BdItem bin)
{
  BdDocument *document = bd_page_get_document (BD_PAGE (self));
  g_autoptr (BdQuery) query = bd_document_dup_query (document);

  bd_query_set_block_sizes (query, bin != BD_NONE ? &self->result->sizes->bins[bin].sizes : NULL);
  bd_document_set_query (document, query);
}

void
bd_allocations_page_init_sizes (BdAllocationsPage *self)
{
  static const BdShownColumn shown[] = { { "sizes", .width_chars = 11 },
                                         { "bar", .width_chars = 18 },
                                         { NULL } };

  self->sizes = bd_table_new (_ ("Allocations by size"), &bd_size_source, shown);
  bd_table_set_sort (self->sizes, (BdSortOrder){ 0, FALSE });
  bd_page_give_table_menu (self->sizes, NULL);
  gtk_widget_set_hexpand (GTK_WIDGET (self->sizes), TRUE);
  gtk_box_prepend (GTK_BOX (self->sizes_pane), GTK_WIDGET (self->sizes));
  g_signal_connect_swapped (self->sizes, "selection-changed", G_CALLBACK (bin_selected_cb), self);
}
