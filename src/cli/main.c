#include "config.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

#include "base/bd-error.h"
#include "base/bd-language.h"
#include "base/bd-malloc-tuning.h"
#include "cli/bd-console.h"
#include "cli/bd-help.h"
#include "cli/bd-last-resort.h"

typedef enum
{
  STATUS_DONE = 0,
  STATUS_GATE_FAILED = 1,
  STATUS_WRONG_USAGE = 2,
  STATUS_IO_FAILED = 3,
} Status;

/* @command is NULL when none was recognised. */
static Status
report_wrong_usage (const BdCommand *command, const char *message)
{
  g_autofree char *help = command != NULL
                              ? g_strdup_printf (BD_CLI_NAME " %s --help", command->name)
                              : g_strdup (BD_CLI_NAME " --help");
  /* Translators: %s is a command line. */
  g_autofree char *hint = g_strdup_printf (_ ("Try “%s”."), help);

  bd_console_print_error (message);
  bd_console_print_hint (hint);
  return STATUS_WRONG_USAGE;
}

static Status
run_command (const BdCommand *command, GStrv arguments, BdOutput *output)
{
  g_autoptr (GError) error = NULL;
  gboolean gate_failed = FALSE;

  if (bd_command_invoke (command, arguments, output, &gate_failed, &error))
    return gate_failed ? STATUS_GATE_FAILED : STATUS_DONE;

  if (error->domain == G_OPTION_ERROR)
    return report_wrong_usage (command, error->message);

  bd_console_report (error);
  return g_error_matches (error, BD_ERROR, BD_ERROR_BAD_QUERY) ? STATUS_WRONG_USAGE
                                                               : STATUS_IO_FAILED;
}

/* Answers `help` and `help COMMAND`. @topic may be NULL. */
static Status
show_help (const char *topic, BdOutput *output)
{
  const BdCommand *command = topic != NULL ? bd_commands_find (topic) : NULL;

  if (command == NULL)
    {
      bd_help_print_overview (output);
      return STATUS_DONE;
    }

  g_auto (GStrv) arguments = g_strsplit (BD_CLI_NAME " --help", " ", -1);

  return run_command (command, arguments, output);
}

/* @arguments are those after the program's name. */
static Status
dispatch (GStrv arguments, BdOutput *output)
{
  const char *word = arguments[0];

  if (word == NULL)
    return report_wrong_usage (NULL, _ ("A command is missing."));

  if (g_strv_contains ((const char *const[]){ "help", "--help", "-h", NULL }, word))
    return show_help (arguments[1], output);

  if (g_str_equal (word, "--version"))
    {
      bd_output_print (output, BD_CLI_NAME " " BD_VERSION "\n");
      return STATUS_DONE;
    }

  const BdCommand *command = bd_commands_find (word);

  if (command != NULL)
    return run_command (command, arguments, output);

  g_autofree char *message =
      g_file_test (word, G_FILE_TEST_IS_REGULAR)
          ? g_strdup_printf (_ ("A command must come before the file, as in “top %s”."), word)
          : g_strdup_printf (_ ("“%s” is not a command."), word);

  return report_wrong_usage (NULL, message);
}

static gboolean
finish_output (BdOutput *output)
{
  g_autoptr (GError) error = NULL;

  /* A reader that closes the pipe, as `head` does, has all that it wanted. */
  if (bd_output_flush (output, &error) ||
      g_error_matches (error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE))
    return TRUE;

  g_autofree char *message =
      g_strdup_printf (_ ("Could not write to standard output: %s"), error->message);

  bd_console_print_error (message);
  return FALSE;
}

int
main (int argc, char **argv)
{
  g_auto (BdOutput) output = { 0 };

  bd_malloc_tune_for_batch ();
  bd_language_init ();

  /* With these ignored a write fails instead, and the exit status can say what happened. */
  (void) signal (SIGPIPE, SIG_IGN);
  (void) signal (SIGXFSZ, SIG_IGN);
  bd_last_resort_install (STATUS_IO_FAILED);

  bd_output_init_for_fd (&output, STDOUT_FILENO);

  Status status = dispatch (argv + MIN (argc, 1), &output);

  return (int) (finish_output (&output) ? status : STATUS_IO_FAILED);
}
