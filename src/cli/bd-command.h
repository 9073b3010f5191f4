#pragma once

#include "cli/bd-invocation.h"
#include "cli/bd-options.h"

/* A command of `backdraft-cli`: its name, options and examples, and the function that runs it. */

/* The options that commands share. */
typedef enum
{
  BD_OPTIONS_LOAD = 1 << 0,
  BD_OPTIONS_THREADS = 1 << 1, /* --tid, --thread, --pid, --process */
  BD_OPTIONS_RANGE = 1 << 2,   /* with --as-window: each command that takes a selection has it */
  BD_OPTIONS_METRIC = 1 << 3,
  BD_OPTIONS_IDLE = 1 << 4,
  BD_OPTIONS_FRAMES = 1 << 5, /* all that reshapes stacks */
  BD_OPTIONS_FORMAT = 1 << 6, /* --format and --json */
  BD_OPTIONS_PAGE = 1 << 7,   /* --all-processes; a command with a page scope has it by itself */

  BD_OPTIONS_QUERY = BD_OPTIONS_THREADS | BD_OPTIONS_RANGE | BD_OPTIONS_METRIC | BD_OPTIONS_IDLE |
                     BD_OPTIONS_FRAMES,
} BdSharedOptions;

typedef struct
{
  const char *arguments; /* what follows the command's name */
  const char *purpose;
} BdExample;

/* Texts are marked with N_() and translated when they are shown. */
typedef struct
{
  const char *name;
  const char *operands; /* as the usage line shows them; NULL for exactly one file */
  const char *summary;
  const BdExample *examples; /* ends with an empty one */

  guint min_files; /* these two go with @operands */
  guint max_files;
  BdSharedOptions shared_options;
  BdPageScope page_scope;
  const GOptionEntry *options; /* its own; may be NULL */

  /* For a report with several tables, their ids as in "threads|metrics". CSV has the first, unless
   * --table names another.
   */
  const char *tables;

  /* In these, a G_OPTION_ERROR or a BD_ERROR_BAD_QUERY is wrong usage; any other error is a failure
   * to read or write. A command has either or both. The second runs after the first, once the first
   * file is loaded, and gets the query that the options put to it.
   */
  gboolean (*run) (BdInvocation *invocation, GError **error);
  gboolean (*run_on_profile) (BdInvocation *invocation, BdQuery *query, GError **error);
} BdCommand;

/* NULL-terminated, in the order of the help. */
const BdCommand *const *bd_commands_get_all (void);

/* Returns NULL for an unknown name. */
const BdCommand *bd_commands_find (const char *name);

/* Parses @arguments, which start with the command's name, and runs it or shows its help. */
gboolean bd_command_invoke (const BdCommand *self,
                            GStrv arguments,
                            BdOutput *output,
                            gboolean *gate_failed,
                            GError **error);
