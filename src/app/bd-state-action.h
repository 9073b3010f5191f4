#pragma once

#include <gio/gio.h>

/* The GActionEntry of an action whose state is only there to be read, as by a script. @state is in
 * GVariant's text format.
 */
#define BD_STATE_ACTION(name, state)                                                               \
  {                                                                                                \
    name, bd_state_action_ignore, NULL, state, bd_state_action_ignore                              \
  }

/* Without a handler, GSimpleAction would take any state that it is asked to. */
static inline void
bd_state_action_ignore (GSimpleAction *action, GVariant *value, gpointer data)
{
}
