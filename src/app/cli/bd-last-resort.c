#include "config.h"

#include "bd-last-resort.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bd-console.h"

/* More than the heap grows by at a time; see bd_heap_tune_for_batch(). */
#define PROBE_BYTES (32 << 20)

static const int fatal_signals[] = { SIGABRT, SIGSEGV, SIGTRAP };
static struct sigaction old_actions[G_N_ELEMENTS (fatal_signals)];
static char message[256];
static int exit_status;

static gboolean
is_out_of_memory (void)
{
  return errno == ENOMEM || mmap (NULL, PROBE_BYTES, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED;
}

static void
fatal_signal_cb (int number)
{
  if (is_out_of_memory ())
    {
      G_GNUC_UNUSED ssize_t n_written = write (STDERR_FILENO, message, strlen (message));

      _exit (exit_status);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (fatal_signals); i++)
    sigaction (fatal_signals[i], &old_actions[i], NULL);
  (void) raise (number);
}

void
bd_last_resort_install (int status)
{
  exit_status = status;
  g_snprintf (message, sizeof message, BD_CLI_NAME ": %s\n", _ ("there is not enough memory"));

  for (gsize i = 0; i < G_N_ELEMENTS (fatal_signals); i++)
    sigaction (fatal_signals[i], &(struct sigaction){ .sa_handler = fatal_signal_cb },
               &old_actions[i]);
}
