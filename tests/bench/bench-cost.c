/* Runs a command, and then prints its CPU time in ms and its peak memory in MB to standard error.
 *
 *   bench-cost COMMAND [ARGUMENT...]
 */

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double
to_ms (struct timeval time)
{
  return (double) time.tv_sec * 1e3 + (double) time.tv_usec / 1e3;
}

int
main (int argc, char **argv)
{
  struct rusage usage;
  int status;

  if (argc < 2)
    {
      fputs ("Usage: bench-cost COMMAND [ARGUMENT...]\n", stderr);
      return 2;
    }

  pid_t child = fork ();

  if (child == 0)
    {
      execvp (argv[1], argv + 1);
      perror (argv[1]);
      _exit (127);
    }

  if (child < 0 || wait4 (child, &status, 0, &usage) < 0)
    {
      perror (argv[1]);
      return 1;
    }

  fprintf (stderr, "\n%.2f %.2f\n", to_ms (usage.ru_utime) + to_ms (usage.ru_stime),
           (double) usage.ru_maxrss * 1024 / 1e6);
  return WIFEXITED (status) ? WEXITSTATUS (status) : 128 + WTERMSIG (status);
}
