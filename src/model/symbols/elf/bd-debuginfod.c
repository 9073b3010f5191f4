#include "symbols/elf/bd-debuginfod.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#include "profile/bd-diagnostic-codes.h"

typedef struct Client Client;
typedef int (*FindFunc) (Client *client, const char *id, int id_bytes, char **path);
typedef int (*ProgressFunc) (Client *client, long done, long total);

/* libdebuginfod is loaded on demand: it brings a whole HTTP and TLS stack, which would slow every
 * start, and which a process that has debuginfod off is better without.
 */
typedef struct
{
  Client *(*begin) (void);
  void (*end) (Client *client);
  void (*set_progress) (Client *client, ProgressFunc progress);
  void (*set_user_data) (Client *client, void *data);
  void *(*get_user_data) (Client *client);
  FindFunc find_executable;
  FindFunc find_debuginfo;
} Library;

static gpointer
load_library (gpointer unused)
{
  static Library library;
  void *handle = dlopen ("libdebuginfod.so.1", RTLD_NOW | RTLD_LOCAL);
  gboolean is_whole =
      handle != NULL && (library.begin = dlsym (handle, "debuginfod_begin")) != NULL &&
      (library.end = dlsym (handle, "debuginfod_end")) != NULL &&
      (library.set_progress = dlsym (handle, "debuginfod_set_progressfn")) != NULL &&
      (library.set_user_data = dlsym (handle, "debuginfod_set_user_data")) != NULL &&
      (library.get_user_data = dlsym (handle, "debuginfod_get_user_data")) != NULL &&
      (library.find_executable = dlsym (handle, "debuginfod_find_executable")) != NULL &&
      (library.find_debuginfo = dlsym (handle, "debuginfod_find_debuginfo")) != NULL;

  return is_whole ? &library : NULL;
}

static const Library *
get_library (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, load_library, NULL);
}

const char *
bd_debuginfod_get_obstacle (void)
{
  const char *urls = g_getenv ("DEBUGINFOD_URLS");

  if (urls == NULL || *urls == '\0')
    return BD_WARN_DEBUGINFOD_WITHOUT_SERVER;

  return get_library () == NULL ? BD_WARN_DEBUGINFOD_NOT_INSTALLED : NULL;
}

static int
check_cancelled (Client *client, long done, long total)
{
  return g_cancellable_is_cancelled (get_library ()->get_user_data (client));
}

char *
bd_debuginfod_fetch (const BdSymbolSearch *search,
                     BdDebuginfodPart part,
                     const char *build_id,
                     GCancellable *cancellable)
{
  if ((search->flags & BD_SYMBOL_SEARCH_DEBUGINFOD) == 0 || *build_id == '\0' ||
      bd_debuginfod_get_obstacle () != NULL)
    return NULL;

  const Library *library = get_library ();
  FindFunc find = part == BD_DEBUGINFOD_BINARY ? library->find_executable : library->find_debuginfo;
  Client *client = library->begin ();
  char *path = NULL;

  if (client == NULL)
    return NULL;

  library->set_user_data (client, cancellable);
  library->set_progress (client, check_cancelled);

  /* A length of 0 says that the id is text. */
  int fd = find (client, build_id, 0, &path);

  library->end (client);
  if (fd < 0)
    return NULL;

  close (fd);
  return path;
}
