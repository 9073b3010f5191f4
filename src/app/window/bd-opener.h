#pragma once

#include "app/window/bd-symbol-finder.h"

/* Reads files into a window's open documents in the background, alone or onto the sides of a
 * comparison. What was open stays open if none of them can be read. A path may be "-" for standard
 * input. It has the actions that open, reload and compare files.
 */
typedef struct BdOpener BdOpener;

/* The window's widgets for it. */
typedef struct
{
  AdwToastOverlay *toasts;
  GtkLabel *title; /* of the loading screen */
  GtkProgressBar *progress;
} BdOpenerWidgets;

/* All is borrowed. */
BdOpener *
bd_opener_new (const BdOpenerWidgets *widgets, BdOpenDocuments *documents, BdSymbolFinder *symbols);
void bd_opener_free (BdOpener *self);

/* Shows one file, or compares several. */
void bd_opener_open (BdOpener *self, const char *const *paths);

/* Sets the files against what is open: that is A, and they are the runs of B. */
void bd_opener_compare_with (BdOpener *self, const char *const *paths);
void bd_opener_add_runs (BdOpener *self, BdSideIndex side, const char *const *paths);

/* Returns the paths of a list of GFile. That is NULL for no files, and after showing an error for
 * one that is not local.
 */
GStrv bd_opener_list_paths (BdOpener *self, const GSList *files);
