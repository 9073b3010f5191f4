#include "config.h"

#include "cli/bd-last-resort.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

#include "cli/bd-console.h"

static char message[256];
static int exit_status;

/* Nothing comes between a failed allocation and these handlers that would change errno. */
static void
exit_if_allocation_failed (void)
{
  if (errno != ENOMEM)
    return;

  G_GNUC_UNUSED ssize_t n_written = write (STDERR_FILENO, message, strlen (message));

  _exit (exit_status);
}

static void
fatal_error_cb (const char *domain, GLogLevelFlags level, const char *text, gpointer unused)
{
  exit_if_allocation_failed ();
  g_log_default_handler (domain, level, text, NULL);
}

/* GLib aborts without logging where it lacks the memory to do so, and in its slice allocator. */
static void
abort_cb (int number, siginfo_t *info, void *context)
{
  if (info->si_pid == getpid ())
    exit_if_allocation_failed ();
  (void) raise (number);
}

void
bd_last_resort_install (int status)
{
  exit_status = status;
  g_snprintf (message, sizeof message, BD_CLI_NAME ": %s\n", _ ("there is not enough memory"));

  g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, fatal_error_cb, NULL);
  sigaction (
      SIGABRT,
      &(struct sigaction){ .sa_sigaction = abort_cb, .sa_flags = SA_SIGINFO | (int) SA_RESETHAND },
      NULL);
}
