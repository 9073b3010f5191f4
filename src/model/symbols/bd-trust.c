#include "symbols/bd-trust.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

#include "base/bd-tokens.h"

/* Files that are copied together arrive within this time of each other, in any order. */
#define COPYING_S 600.0

/* Allows for the coarse times of files, and for clocks that are not quite the same. */
#define SLACK_S 1.0

/* The clock of perf's records is not kept in step with the system's. */
#define MAX_DRIFT 0.001

#define START_TIME_FIELD 22 /* of /proc/PID/stat */

typedef struct
{
  const BdEvidence *evidence;
  const BdFileFacts *recording; /* zeroed for a pipe */
  BdFileFacts file;
  gboolean is_at_recorded_path;
} Case;

static Case
open_case (const BdSymbolSearch *search,
           const BdEvidence *evidence,
           const char *recorded_path,
           const char *path)
{
  Case self = { evidence, bd_symbol_search_get_profile_facts (search), bd_file_facts_read (path) };

  if (g_path_is_absolute (recorded_path))
    {
      BdFileFacts there = bd_file_facts_read (recorded_path);

      self.is_at_recorded_path = bd_file_facts_are_of_one_file (&self.file, &there);
    }

  return self;
}

static double
to_seconds (guint64 ns)
{
  return (double) ns / 1e9;
}

static double
find_boot_time (clockid_t clock)
{
  struct timespec uptime = { 0 };

  clock_gettime (clock, &uptime);
  return (double) g_get_real_time () / 1e6 - (double) uptime.tv_sec - (double) uptime.tv_nsec / 1e9;
}

/* perf creates its file when it starts and last writes to it when it stops. A copy is made at once,
 * or takes over a time from before its own creation.
 */
static gboolean
is_recording_a_copy (const Case *self)
{
  return self->recording->created_s > 0 &&
         self->recording->modified_s - self->recording->created_s <=
             to_seconds (self->evidence->recording_ns);
}

static gboolean
came_with_recording (const Case *self)
{
  return is_recording_a_copy (self) &&
         fabs (self->file.created_s - self->recording->created_s) <= COPYING_S;
}

/* Returns the time from which on nothing that was written can be what the recording saw. */
static double
find_deadline (const Case *self)
{
  double by_file = bd_file_facts_exist (self->recording) ? self->recording->modified_s : INFINITY;
  guint64 latest_ns = self->evidence->latest_ns;

  return latest_ns > 0 ? MIN (by_file, to_seconds (latest_ns) + SLACK_S) : by_file;
}

static gboolean
has_recorded_inode (const Case *self)
{
  return self->evidence->inode == self->file.inode;
}

/* Devices are not compared, since btrfs and overlayfs tell perf other numbers than they tell us. */
static gboolean
is_mapped_file (const Case *self)
{
  return has_recorded_inode (self) &&
         (self->evidence->generation == 0 || self->file.generation == 0 ||
          self->evidence->generation == self->file.generation);
}

/* This dates even a recording from a pipe. If the mapped file was created since the machine
 * started, the recording was made since then too, and its times count from that start.
 */
static gboolean
was_rewritten_since_mapping (const Case *self)
{
  double boot_s = find_boot_time (CLOCK_MONOTONIC);
  double uptime_s = to_seconds (self->evidence->mapped_ns);

  return uptime_s > 0 && self->evidence->device == self->file.device &&
         self->file.created_s > boot_s && self->file.modified_s > self->file.created_s + SLACK_S &&
         self->file.modified_s > boot_s + uptime_s * (1 + MAX_DRIFT) + SLACK_S;
}

/* Tells a copy that came to the recorded path along with the recording from a new build there. */
static gboolean
is_restored (const Case *self)
{
  if (!came_with_recording (self))
    return FALSE;

  /* Such tools as tar keep the times of all that they copy. */
  if (self->recording->modified_s < self->recording->created_s)
    return self->file.modified_s <= self->recording->modified_s &&
           self->file.modified_s < self->file.created_s;

  return self->file.device != self->evidence->device;
}

static BdDoubt
judge_binary (const Case *self)
{
  gboolean is_newer = self->file.modified_s > find_deadline (self);

  if (!bd_file_facts_exist (&self->file))
    return BD_DOUBT_NONE;

  /* Packages bring their own times, so only its creation shows that one has reused the inode. */
  if (is_mapped_file (self))
    return is_newer || was_rewritten_since_mapping (self) ? BD_DOUBT_NEWER
           : self->file.created_s > find_deadline (self) && !came_with_recording (self)
               ? BD_DOUBT_OTHER_FILE
               : BD_DOUBT_NONE;

  if (self->is_at_recorded_path && self->evidence->inode != 0)
    return is_restored (self) ? BD_DOUBT_NONE : is_newer ? BD_DOUBT_NEWER : BD_DOUBT_OTHER_FILE;

  /* A linker's output tends to get the inode of the file that it replaces. That gives away a new
   * build in a folder that has another path here, as a container's has.
   */
  if (self->is_at_recorded_path || (has_recorded_inode (self) && !came_with_recording (self)))
    return is_newer ? BD_DOUBT_NEWER : BD_DOUBT_NONE;

  /* What is left lies beside the recording, and is a copy. */
  return is_newer && self->file.modified_s >
                         MAX (self->recording->modified_s, self->recording->created_s) + COPYING_S
             ? BD_DOUBT_NEWER
             : BD_DOUBT_NONE;
}

static BdDoubt
judge_binary_at (const BdSymbolSearch *search, const BdLibraryId *id, const char *path)
{
  BdEvidence evidence = bd_evidence_parse (id->evidence);
  Case self = open_case (search, &evidence, id->path, path);

  return judge_binary (&self);
}

BdDoubt
bd_trust_check_binary (const BdSymbolSearch *search,
                       const BdLibraryId *id,
                       const BdSymbolFile *file)
{
  return file->is_given ? BD_DOUBT_NONE : judge_binary_at (search, id, file->path);
}

gboolean
bd_trust_is_proven (const BdSymbolSearch *search, const BdLibraryId *id, const BdSymbolFile *file)
{
  BdEvidence evidence = bd_evidence_parse (id->evidence);
  Case self = open_case (search, &evidence, id->path, file->path);
  gboolean is_dated =
      evidence.latest_ns > 0 || (self.recording->created_s > 0 && !is_recording_a_copy (&self));
  gboolean was_written_once = evidence.generation == self.file.generation &&
                              evidence.device == self.file.device &&
                              self.file.modified_s <= self.file.created_s + SLACK_S;

  return bd_file_facts_exist (&self.file) && is_mapped_file (&self) &&
         judge_binary (&self) == BD_DOUBT_NONE && (is_dated || was_written_once);
}

BdDoubt
bd_trust_check_segments (const BdLibraryId *id, const BdElfFile *file)
{
  BdEvidence evidence = bd_evidence_parse (id->evidence);

  /* A loader reserves room for all segments by mapping the start of the file at that size. */
  return evidence.code_offset == 0 ||
                 bd_elf_file_has_pages (file, evidence.code_offset, evidence.code_bytes)
             ? BD_DOUBT_NONE
             : BD_DOUBT_OTHER_SIZE;
}

char *
bd_trust_dup_key (const BdSymbolSearch *search, const BdLibraryId *id)
{
  BdEvidence evidence = bd_evidence_parse (id->evidence);
  g_autoptr (GPtrArray) files = bd_symbol_candidates_new ();
  GString *key = g_string_new (NULL);

  bd_symbol_candidates_add (files, id->path);
  bd_symbol_search_add_beside (search, id->name, files);
  for (guint i = 0; i < files->len; i++)
    g_string_append_printf (key, "%d ", (int) bd_trust_check_binary (search, id, files->pdata[i]));

  g_string_append_printf (key, "%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, evidence.code_offset,
                          evidence.code_bytes);
  return g_string_free (key, FALSE);
}

/* Returns when the process that has @pid now was started, or 0. */
static double
find_process_start (guint32 pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%u/stat", pid);
  g_autofree char *text = NULL;
  guint64 ticks;

  if (!g_file_get_contents (path, &text, NULL, NULL) || strrchr (text, ')') == NULL)
    return 0;

  /* The second field is the name, which may hold anything. */
  BdSlice rest = bd_slice_trim (bd_slice_from_string (strrchr (text, ')') + 1));

  for (guint field = 3; field < START_TIME_FIELD; field++)
    bd_tokens_take (&rest);

  return bd_tokens_take_decimal (&rest, &ticks)
             ? find_boot_time (CLOCK_BOOTTIME) + (double) ticks / (double) sysconf (_SC_CLK_TCK)
             : 0;
}

/* The rule of `perf report`, which also has to read other people's recordings. */
static gboolean
has_trusted_owner (const Case *self)
{
  return self->file.owner == 0 || self->file.owner == geteuid () ||
         self->file.owner == self->recording->owner;
}

static BdDoubt
judge_jit_times (const Case *self, guint32 pid)
{
  const BdEvidence *evidence = self->evidence;
  gboolean is_copy = is_recording_a_copy (self);
  gboolean is_in_place = self->is_at_recorded_path && !is_copy;
  double slack_s = is_in_place ? SLACK_S : COPYING_S;
  double written_s = self->file.modified_s;
  double started_s = to_seconds (evidence->earliest_ns);
  double deadline_s = find_deadline (self);
  double running_since_s = is_in_place ? find_process_start (pid) : 0;

  if (started_s == 0 && evidence->flags & BD_EVIDENCE_SAW_START && !is_copy)
    started_s = self->recording->created_s;
  if (!(evidence->flags & BD_EVIDENCE_SAW_EXIT) && running_since_s < deadline_s)
    started_s = MAX (started_s, running_since_s);

  if (written_s < started_s - slack_s)
    return BD_DOUBT_OLDER;
  if (came_with_recording (self))
    return BD_DOUBT_NONE;
  if (evidence->flags & BD_EVIDENCE_SAW_EXIT)
    return written_s > deadline_s + slack_s ? BD_DOUBT_NEWER : BD_DOUBT_NONE;

  /* A process that outlives the recording goes on writing, and the JVM starts only when it is asked
   * to, afterwards. But the id may have passed to another process.
   */
  return self->file.created_s > deadline_s + COPYING_S ||
                 (running_since_s > deadline_s + SLACK_S && written_s > running_since_s - SLACK_S)
             ? BD_DOUBT_NEWER
             : BD_DOUBT_NONE;
}

BdDoubt
bd_trust_check_jit_file (const BdSymbolSearch *search,
                         const BdEvidence *evidence,
                         guint32 pid,
                         const char *recorded_path,
                         const BdSymbolFile *file)
{
  if (file->is_given)
    return BD_DOUBT_NONE;

  Case self = open_case (search, evidence, recorded_path, file->path);

  if (!bd_file_facts_exist (&self.file))
    return BD_DOUBT_NONE;
  if (!is_mapped_file (&self) && !has_trusted_owner (&self))
    return BD_DOUBT_OTHER_OWNER;

  /* A jitdump is mapped, so the recording knows which file it was. */
  if (!is_mapped_file (&self) && evidence->inode != 0 && self.is_at_recorded_path &&
      !came_with_recording (&self))
    return BD_DOUBT_OTHER_FILE;

  return judge_jit_times (&self, pid);
}

static BdDiagnostic *
explain (BdDoubt doubt, const BdSymbolFile *file)
{
  g_autofree char *label = bd_symbol_file_dup_label (file);

  switch (doubt)
    {
    case BD_DOUBT_NEWER:
      return bd_diagnostic_new (BD_REASON_FILE_NEWER, label);
    case BD_DOUBT_OLDER:
      return bd_diagnostic_new (BD_REASON_FILE_OF_EARLIER_PROCESS, label);
    case BD_DOUBT_OTHER_FILE:
      return bd_diagnostic_new (BD_REASON_FILE_REPLACED, label);
    case BD_DOUBT_OTHER_OWNER:
      return bd_diagnostic_new (BD_REASON_FILE_OF_OTHER_USER, label);
    case BD_DOUBT_OTHER_SIZE:
      return bd_diagnostic_new (BD_REASON_OTHER_SIZE, label);
    case BD_DOUBT_NONE:
    default:
      g_return_val_if_reached (NULL);
    }
}

void
bd_refusal_add_doubt (BdRefusal *refusal, const BdSymbolFile *file, BdDoubt doubt)
{
  g_autoptr (BdDiagnostic) reason = explain (doubt, file);

  bd_refusal_merge (refusal, &(BdRefusal){ BD_REFUSAL_OTHER_BUILD, reason });
}
