#include "config.h"

#include "io/bd-file-facts.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "io/bd-file-source.h"

static double
to_seconds (struct statx_timestamp time)
{
  return (double) time.tv_sec + time.tv_nsec / 1e9;
}

static BdFileFacts
read_descriptor (int fd)
{
  struct statx status;

  /* The request is declared for a long, but file systems write an int. */
  guint32 generation[2] = { 0 };

  if (statx (fd, "", AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME, &status) != 0 ||
      !S_ISREG (status.stx_mode))
    return (BdFileFacts){ 0 };

  return (BdFileFacts){
    .device = makedev (status.stx_dev_major, status.stx_dev_minor),
    .inode = status.stx_ino,
    .generation = ioctl (fd, FS_IOC_GETVERSION, generation) == 0 ? generation[0] : 0,
    .owner = status.stx_uid,
    .modified_s = to_seconds (status.stx_mtime),
    .created_s = status.stx_mask & STATX_BTIME ? to_seconds (status.stx_btime) : 0,
  };
}

BdFileFacts
bd_file_facts_read (const char *path)
{
  if (g_str_equal (path, "-"))
    return read_descriptor (STDIN_FILENO);

  g_autofree char *outer = bd_outer_file_dup_path (path);
  int fd = bd_open_regular_file (outer, NULL);

  if (fd < 0)
    return (BdFileFacts){ 0 };

  BdFileFacts facts = read_descriptor (fd);

  close (fd);
  return facts;
}

char *
bd_outer_file_dup_path (const char *path)
{
  char *start = g_strdup (path);
  struct stat status;
  char *slash;

  while (stat (start, &status) < 0 && errno == ENOTDIR && (slash = strrchr (start, '/')) != NULL)
    *slash = '\0';

  return start;
}

int
bd_outer_file_stat (const char *path, struct stat *status)
{
  g_autofree char *outer = bd_outer_file_dup_path (path);

  return stat (outer, status);
}
