#pragma once

#include <gtk/gtk.h>

#include "analysis/query/bd-query.h"

/* A thread picker is a button that names the chosen threads, and opens a searchable list of all,
 * grouped by process.
 *
 * Signal: changed (), when the user has chosen. See bd_thread_picker_apply().
 */
#define BD_TYPE_THREAD_PICKER (bd_thread_picker_get_type ())
G_DECLARE_FINAL_TYPE (BdThreadPicker, bd_thread_picker, BD, THREAD_PICKER, GtkWidget)

GtkWidget *bd_thread_picker_new (void);

/* Shows the query's tracks as chosen, and each thread's share under its metric, range and idle
 * setting. Cheap while the list is closed.
 */
void
bd_thread_picker_set_query (BdThreadPicker *self, const BdProfile *profile, const BdQuery *query);

/* Sets the tracks of @query to those chosen. */
void bd_thread_picker_apply (BdThreadPicker *self, BdQuery *query);

void bd_thread_picker_popup (BdThreadPicker *self);
