#pragma once

#include <gtk/gtk.h>

/* The dialog that asks for files or a folder, or for a name to save under. */

/* @files is a list of GFile, and NULL if the user cancelled. */
typedef void (*BdChosenFunc) (gpointer owner, const GSList *files, gpointer data);

typedef struct
{
  const char *title;
  GtkFileChooserAction action;
  const char *accept_label; /* NULL for the usual one */
  const char *name;         /* to suggest, when saving */
  gboolean takes_several;
  BdChosenFunc chosen;
  gpointer data;
} BdChooserRequest;

/* Opens the dialog over the window of @widget, unless that widget has one open. It closes without
 * an answer when the widget goes, so @owner need not outlast that.
 */
void bd_choose_files (gpointer widget, gpointer owner, const BdChooserRequest *request);

/* The path of the first of @files, or NULL if there is none or it is not on this computer. */
const char *bd_chooser_peek_path (const GSList *files);
