#pragma once

#include "analysis/query/bd-query.h"
#include "report/table/bd-table-source.h"

/* A profile's threads under their processes, with the cost of each and a choice among them. It is
 * the data of a table with the columns below.
 */
typedef struct BdThreadList BdThreadList;

enum
{
  BD_THREAD_COLUMN_NAME,
  BD_THREAD_COLUMN_COST,
};

extern const BdTableSource bd_thread_list_source;

/* The query's tracks are the choice. Costs are in its metric and range, for every thread. */
BdThreadList *bd_thread_list_new (const BdProfile *profile, const BdQuery *query);
void bd_thread_list_free (BdThreadList *self);

/* Keeps the threads whose name, process or ids hold each word of @text, ignoring case. This
 * numbers the items anew.
 */
void bd_thread_list_filter (BdThreadList *self, const char *text);

/* The processes are the first items. */
guint32 bd_thread_list_get_n_processes (const BdThreadList *self);

/* An item stands for a thread, or for those threads of a process that pass the filter. BD_NONE
 * stands for all that pass it.
 */
void bd_thread_list_choose_only (BdThreadList *self, BdItem item);
BdCheck bd_thread_list_get_check (const BdThreadList *self, BdItem item);

/* Returns FALSE, and changes nothing, if no thread would be left. */
gboolean bd_thread_list_toggle (BdThreadList *self, BdItem item);

/* Sets the tracks of @query to the choice. */
void bd_thread_list_apply (const BdThreadList *self, BdQuery *query);

/* Names the query's tracks: "All threads", "3 of 176 threads", or the one thread. */
char *bd_thread_list_describe (const BdProfile *profile, const BdQuery *query);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BdThreadList, bd_thread_list_free)
