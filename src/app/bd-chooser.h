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

/* An owner's one file dialog. It starts as zeroes. */
typedef struct
{
  GtkFileChooserNative *dialog; /* NULL unless it is open */
  gpointer owner;
  BdChosenFunc chosen;
  gpointer data;
} BdChooser;

/* Opens the dialog over the window of @widget, unless it is open already. */
void
bd_chooser_open (BdChooser *self, gpointer widget, gpointer owner, const BdChooserRequest *request);

/* Closes it without an answer. The owner calls this when it is disposed of. */
void bd_chooser_close (BdChooser *self);

/* The path of the first of @files, or NULL if there is none or it is not on this computer. */
const char *bd_chooser_peek_path (const GSList *files);
