#pragma once

#include <gtk/gtk.h>

/* The one table of keys. The application's accelerators, the shortcuts of the views, the keys shown
 * in menus and the shortcuts window all follow from it.
 */

/* Where the focus has to be for a key to work. */
typedef enum
{
  BD_KEYS_WINDOW = 1 << 0,    /* anywhere, even in an entry */
  BD_KEYS_WORKSPACE = 1 << 1, /* around one profile, unless an entry takes the key */
  BD_KEYS_PAGES = 1 << 2,     /* in any view of one profile */
  BD_KEYS_TREE = 1 << 3,
  BD_KEYS_CHART = 1 << 4,
  BD_KEYS_ALLOCATIONS = 1 << 5,
  BD_KEYS_BACKTRACK = 1 << 6,
  BD_KEYS_COMPARE = 1 << 7,
} BdKeyScopes;

/* A row without keys starts a group, and a row without a title adds a key to the row before. A row
 * without an action only lists keys that a widget handles by itself.
 */
typedef struct
{
  const char *title; /* marked with N_() */

  /* As for GtkShortcutLabel. With an action, it is one key, or else a range of digits such as
   * "<Alt>1...9", whose number is the action's parameter.
   */
  const char *keys;
  const char *action; /* a detailed name */
  BdKeyScopes scopes;
} BdKey;

/* Ends with a row that has neither title nor keys. Those of transforms are from bd_transform_types.
 */
const BdKey *bd_keys_get (void);

/* Sets the accelerators of BD_KEYS_WINDOW. */
void bd_keys_install (GtkApplication *application);

/* Makes the keys of @scope work within @widget. */
GtkEventController *bd_keys_add (gpointer widget, BdKeyScopes scope);

/* Gives each item of @menu, at any depth, the key of its action. GTK finds only accelerators. */
void bd_keys_label_menu (GMenu *menu);

GtkWindow *bd_keys_create_window (GtkWindow *parent);
