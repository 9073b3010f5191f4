#pragma once

#include <gio/gio.h>

/* The actions of one object, in the action map of a window. Menus, keys and scripts all go through
 * them. There are two kinds: the commands of a table, and the object's own properties.
 *
 * An action's state and whether it is enabled are derived from its owner, on each `notify` and
 * after each command. The actions stay in the map while their owner is replaced, and are disabled
 * while there is none.
 */
typedef struct BdActions BdActions;

/* Flags for a string, boolean or double property that is also the state of an action of the same
 * name. Activating a setting sets it, or toggles a boolean. A reading is only there to be read.
 */
#define BD_PARAM_ACTION (1 << G_PARAM_USER_SHIFT)
#define BD_PARAM_READING (G_PARAM_READABLE | G_PARAM_STATIC_STRINGS | BD_PARAM_ACTION)
#define BD_PARAM_SETTING (BD_PARAM_READING | G_PARAM_WRITABLE | G_PARAM_EXPLICIT_NOTIFY)

/* A command that has the name of a reading takes its state from that reading. One that has nothing
 * but a name holds a text, which bd_page_set_action_text() sets.
 */
typedef struct
{
  const char *name;
  void (*activate) (gpointer owner, GVariant *parameter); /* NULL if it is only there to be read */
  const char *parameter_type;                             /* NULL for none */
  gboolean (*is_enabled) (gpointer owner);                /* optional; it must be quick */

  /* Optional, and quick too. A request for another state goes to `activate` as its parameter. A
   * boolean state needs no `parameter_type`: activating the action asks for the opposite.
   */
  GVariant *(*get_state) (gpointer owner);
} BdCommand;

/* @commands is static and ends with an empty one, or is NULL. @owner_type is G_TYPE_NONE for an
 * owner that is no GObject. @owner and @source are as below, but commands with `get_state` need an
 * owner from the start.
 */
BdActions *bd_actions_new (gpointer map,
                           GType owner_type,
                           const BdCommand *commands,
                           gpointer owner,
                           gpointer source);

/* Takes the actions out of their map. */
void bd_actions_free (BdActions *self);

/* Both are borrowed until the next call, and may be NULL. @source is another GObject whose
 * properties decide which commands are enabled.
 */
void bd_actions_bind (BdActions *self, gpointer owner, gpointer source);

/* Asks `is_enabled` and `get_state` again, for a change that no property tells of. */
void bd_actions_refresh (BdActions *self);
