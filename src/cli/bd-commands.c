#include "cli/bd-command.h"

/* Each is defined as bd_NAME_command in commands/bd-NAME-command.c. */
/* clang-format off */
#define FOR_EACH_COMMAND(DO) \
  DO (info) \
  DO (top) \
  DO (tree) \
  DO (symbols) \
  DO (function) \
  DO (diff) \
  DO (render) \
  DO (convert) \
  DO (markers) \
  DO (jank) \
  DO (allocations) \
  DO (heap) \
  DO (objectives) \
  DO (backtrack) \
  DO (gc)
/* clang-format on */

#define DECLARE(name) extern const BdCommand bd_##name##_command;
#define REFER(name) &bd_##name##_command,

FOR_EACH_COMMAND (DECLARE)

static const BdCommand *const commands[] = { FOR_EACH_COMMAND (REFER) NULL };

const BdCommand *const *
bd_commands_get_all (void)
{
  return commands;
}

const BdCommand *
bd_commands_find (const char *name)
{
  for (const BdCommand *const *command = commands; *command != NULL; command++)
    if (g_str_equal ((*command)->name, name))
      return *command;

  return NULL;
}
