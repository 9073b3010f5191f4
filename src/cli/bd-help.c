#include "config.h"

#include "cli/bd-help.h"

#include <glib/gi18n.h>

#include "cli/bd-console.h"

/* Takes @terms, which has each term and then its meaning. */
static void
print_list (BdOutput *output, const char *title, GPtrArray *terms)
{
  g_auto (BdReport) report = { output, BD_REPORT_TEXT };

  bd_report_add_heading (&report, title);
  bd_report_add_terms (&report, terms, 2);
  g_ptr_array_unref (terms);
}

static void
print_example (BdOutput *output, const BdCommand *command, const BdExample *example)
{
  bd_output_printf (output, "  # %s\n  %s %s %s\n", _ (example->purpose), BD_CLI_NAME,
                    command->name, example->arguments);
}

static void
print_commands (BdOutput *output)
{
  GPtrArray *terms = g_ptr_array_new_with_free_func (g_free);

  for (const BdCommand *const *command = bd_commands_get_all (); *command != NULL; command++)
    {
      g_ptr_array_add (terms, g_strdup ((*command)->name));
      g_ptr_array_add (terms, g_strdup (_ ((*command)->summary)));
    }
  print_list (output, _ ("Commands:"), terms);
}

static void
print_exit_statuses (BdOutput *output)
{
  static const char *const meanings[] = {
    /* Translators: an exit status, and the title of a column with the time of completion. */
    N_ ("Done"),
    N_ ("A check that you asked for failed"),
    N_ ("Wrong usage"),
    N_ ("The input could not be read, or the output written"),
  };
  GPtrArray *terms = g_ptr_array_new_with_free_func (g_free);

  for (guint status = 0; status < G_N_ELEMENTS (meanings); status++)
    {
      g_ptr_array_add (terms, g_strdup_printf ("%u", status));
      g_ptr_array_add (terms, g_strdup (_ (meanings[status])));
    }
  print_list (output, _ ("Exit status:"), terms);
}

void
bd_help_print_overview (BdOutput *output)
{
  bd_output_print (output,
                   _ ("Usage: backdraft-cli COMMAND [OPTION…] FILE…\n"
                      "       backdraft-cli COMMAND --help\n"
                      "       backdraft-cli --version\n"
                      "\n"
                      "Shows where the time and memory in a profile went. Format and compression\n"
                      "are found from the content. The file “-” is standard input.\n"));
  print_commands (output);

  bd_output_printf (output, "\n%s\n", _ ("Examples:"));
  for (const BdCommand *const *command = bd_commands_get_all (); *command != NULL; command++)
    print_example (output, *command, &(*command)->examples[0]);

  print_exit_statuses (output);
}

static char *
describe_option (const GOptionEntry *entry)
{
  GString *text = g_string_new (NULL);

  if (entry->short_name != '\0')
    g_string_append_printf (text, "-%c, ", entry->short_name);
  g_string_append_printf (text, "--%s", entry->long_name);
  if (entry->flags & BD_OPTION_MAY_BE_BARE)
    g_string_append_printf (text, "[=%s]", _ (entry->arg_description));
  else if (entry->arg_description != NULL)
    g_string_append_printf (text, " %s", _ (entry->arg_description));

  return g_string_free (text, FALSE);
}

static void
print_options (BdOutput *output, const GOptionEntry *entries)
{
  GPtrArray *terms = g_ptr_array_new_with_free_func (g_free);

  for (const GOptionEntry *entry = entries; entry->long_name != NULL; entry++)
    if (!(entry->flags & G_OPTION_FLAG_HIDDEN))
      {
        g_ptr_array_add (terms, describe_option (entry));
        g_ptr_array_add (terms, g_strdup (_ (entry->description)));
      }
  print_list (output, _ ("Options:"), terms);
}

void
bd_help_print_command (BdOutput *output, const BdCommand *command, const GOptionEntry *entries)
{
  /* Translators: a command, such as "top", and what it takes, such as "FILE". */
  bd_output_printf (output, _ ("Usage: backdraft-cli %s [OPTION…] %s"), command->name,
                    command->operands != NULL ? _ (command->operands) : _ ("FILE"));
  bd_output_printf (output, "\n\n%s\n", _ (command->summary));
  print_options (output, entries);

  bd_output_printf (output, "\n%s\n", _ ("Examples:"));
  for (const BdExample *example = command->examples; example->arguments != NULL; example++)
    print_example (output, command, example);
}
