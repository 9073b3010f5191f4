#pragma once

#include "cli/bd-command.h"

/* The text of `--help`, which follows from the commands' own descriptions. */

void bd_help_print_overview (BdOutput *output);

/* @entries are all of the command's options. */
void
bd_help_print_command (BdOutput *output, const BdCommand *command, const GOptionEntry *entries);
