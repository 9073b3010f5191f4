#pragma once

#include <gtk/gtk.h>

#include "profile/bd-diagnostic.h"
#include "report/table/bd-cell.h"

/* What details are put together from, so that those of all pages look alike. Each adds to the end
 * of a box from bd_details_new(). Text is never read as markup.
 */
GtkBox *bd_details_new (void);

void bd_details_add_title (GtkBox *self, const char *text);
void bd_details_add_heading (GtkBox *self, const char *text);
void bd_details_add_note (GtkBox *self, const char *text);
void bd_details_add_warning (GtkBox *self, const char *text);
void bd_details_add_warnings (GtkBox *self, const BdDiagnostic *const *warnings);

/* Fields that follow one another line up. An empty @value adds nothing. */
void bd_details_add_field (GtkBox *self, const char *name, const char *value);

/* The same, and frees @value. */
void bd_details_take_field (GtkBox *self, const char *name, char *value);

/* The fields of a thread and its process. BD_NONE adds nothing. */
void bd_details_add_thread (GtkBox *self, const BdProfile *profile, BdTrackIndex track);

/* A name that is cut to fit, with a dim @detail at the end of its line. */
void bd_details_add_line (GtkBox *self, const char *name, const char *detail);

/* A large figure, with its share if it is a cost. Two that follow one another stand side by side.
 */
void bd_details_add_figure (GtkBox *self, const char *name, const BdCell *value);
void bd_details_add_duration (GtkBox *self, const char *name, gint64 duration_ns);

/* Returns a button that shows a name, with a number and its bar. */
GtkWidget *bd_details_add_row (GtkBox *self, const BdCell *name, const BdCell *value);
