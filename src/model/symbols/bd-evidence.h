#pragma once

#include <glib.h>

/* What a recording knows of a file that it has no build id for: a binary, or the perf map or
 * jitdump of a process. bd-trust.h holds files against it. Each field is 0 where it is unknown.
 */
typedef struct
{
  /* Of the file, when the kernel mapped it. */
  guint64 device; /* as makedev() gives it */
  guint64 inode;
  guint64 generation;
  guint64 code_offset; /* the whole pages of it that were mapped as code */
  guint64 code_bytes;

  /* The file was written between these times, in nanoseconds since 1970. */
  guint64 earliest_ns;
  guint64 latest_ns;

  guint64 mapped_ns;    /* since the machine started */
  guint64 recording_ns; /* the recording lasted at least this long */
  guint64 flags;        /* BdEvidenceFlags */
} BdEvidence;

/* Which ends of the life of the file's process lie in the recording. */
typedef enum
{
  BD_EVIDENCE_SAW_START = 1 << 0,
  BD_EVIDENCE_SAW_EXIT = 1 << 1,
} BdEvidenceFlags;

/* BdLibrary.evidence and saved files hold the fields in their order, as words of hex digits. */
char *bd_evidence_format (const BdEvidence *self);

/* Fields that @text lacks are unknown. */
BdEvidence bd_evidence_parse (const char *text);
