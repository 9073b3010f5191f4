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

/* Shows one file, or compares several. Packet captures among them are joined to the others, or else
 * to the document in front.
 */
void bd_opener_open (BdOpener *self, const char *const *paths);

/* What files are opened for. Those up to BD_OPEN_ADD_AFTER are the zones of a drop, in order. */
typedef enum
{
  BD_OPEN_ALONE,    /* as bd_opener_open() does */
  BD_OPEN_COMPARED, /* what is open is A, and they are the runs of B */
  BD_OPEN_ADD_BEFORE,
  BD_OPEN_ADD_AFTER,
  BD_OPEN_REPLACE_BEFORE,
  BD_OPEN_REPLACE_AFTER,
} BdOpenPurpose;

/* @files is a list of GFile. One that is not local is an error. A file manager's order is
 * arbitrary, so its files are taken @by_age.
 */
void
bd_opener_open_files (BdOpener *self, const GSList *files, BdOpenPurpose purpose, gboolean by_age);
