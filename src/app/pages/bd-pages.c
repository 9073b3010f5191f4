#include "app/pages/bd-pages.h"

extern const BdPageInfo bd_chart_page_info;
extern const BdPageInfo bd_flame_page_info;
extern const BdPageInfo bd_tree_page_info;
extern const BdPageInfo bd_functions_page_info;
extern const BdPageInfo bd_markers_page_info;
extern const BdPageInfo bd_allocations_page_info;
extern const BdPageInfo bd_backtrack_page_info;

const BdPageInfo *const bd_pages[] = {
  &bd_flame_page_info,     &bd_tree_page_info,
  &bd_functions_page_info, &bd_chart_page_info,
  &bd_markers_page_info,   &bd_allocations_page_info,
  &bd_heap_page_info,      &bd_backtrack_page_info,
  &bd_compare_page_info,   NULL,
};

const BdPageInfo *
bd_pages_find (const char *name)
{
  for (guint i = 0; bd_pages[i] != NULL; i++)
    if (g_strcmp0 (bd_pages[i]->name, name) == 0)
      return bd_pages[i];

  return NULL;
}
