#pragma once

#include <glib.h>
#include <sys/stat.h>

/* What the file system says about a regular file. Times are seconds since 1970. A zeroed value
 * stands for no file.
 */
typedef struct
{
  guint64 device; /* as makedev() gives it */
  guint64 inode;
  guint32 generation; /* tells apart the files that have had this inode; 0 if unknown */
  guint32 owner;
  double modified_s;
  double created_s; /* on this file system, which no copy carries over; 0 if unknown */
} BdFileFacts;

/* @path may be "-" for standard input, or lead into an archive, whose facts it then gives. */
BdFileFacts bd_file_facts_read (const char *path);

static inline gboolean
bd_file_facts_exist (const BdFileFacts *self)
{
  return self->inode != 0;
}

static inline gboolean
bd_file_facts_are_of_one_file (const BdFileFacts *a, const BdFileFacts *b)
{
  return bd_file_facts_exist (a) && a->device == b->device && a->inode == b->inode;
}

/* The outer file holds the bytes at @path. For a path that goes on into an archive, as
 * "runs.zip/1.json" does, that is the archive. These give the start of @path that names it, and its
 * stat().
 */
char *bd_outer_file_dup_path (const char *path);
int bd_outer_file_stat (const char *path, struct stat *status);
