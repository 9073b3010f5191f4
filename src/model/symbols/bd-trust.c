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

typedef enum
{
  DOUBT_NONE,
  DOUBT_NEWER,       /* it was written after the recording */
  DOUBT_OLDER,       /* it was last written before its process started */
  DOUBT_OTHER_FILE,  /* it has taken the place of the file that was mapped */
  DOUBT_OTHER_OWNER, /* anyone can leave a file in /tmp */
  DOUBT_OTHER_SIZE,
} Doubt;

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
           const BdSymbolFile *file)
{
  Case self = { evidence, &search->profile_facts, bd_file_facts_read (file->path) };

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

static Doubt
judge_binary (const Case *self)
{
  gboolean is_newer = self->file.modified_s > find_deadline (self);

  if (!bd_file_facts_exist (&self->file))
    return DOUBT_NONE;

  /* Packages bring their own times, so only its creation shows that one has reused the inode. */
  if (is_mapped_file (self))
    return is_newer || was_rewritten_since_mapping (self) ? DOUBT_NEWER
           : self->file.created_s > find_deadline (self) && !came_with_recording (self)
               ? DOUBT_OTHER_FILE
               : DOUBT_NONE;

  if (self->is_at_recorded_path && self->evidence->inode != 0)
    return is_restored (self) ? DOUBT_NONE : is_newer ? DOUBT_NEWER : DOUBT_OTHER_FILE;

  /* A linker's output tends to get the inode of the file that it replaces. That gives away a new
   * build in a folder that has another path here, as a container's has.
   */
  if (self->is_at_recorded_path || (has_recorded_inode (self) && !came_with_recording (self)))
    return is_newer ? DOUBT_NEWER : DOUBT_NONE;

  /* What is left lies beside the recording, and is a copy. */
  return is_newer && self->file.modified_s >
                         MAX (self->recording->modified_s, self->recording->created_s) + COPYING_S
             ? DOUBT_NEWER
             : DOUBT_NONE;
}

static Doubt
judge_binary_file (const BdSymbolSearch *search, const BdLibraryId *id, const BdSymbolFile *file)
{
  BdEvidence evidence = bd_evidence_parse (id->evidence);
  Case self = open_case (search, &evidence, id->path, file);

  return file->is_given ? DOUBT_NONE : judge_binary (&self);
}

/* Returns TRUE if there is no @doubt, and otherwise says why @file is refused. */
static gboolean
accepts (Doubt doubt, const BdSymbolFile *file, BdDiagnostic **refusal)
{
  if (doubt == DOUBT_NEWER)
    bd_refusal_add (refusal, bd_diagnostic_new (BD_REASON_FILE_NEWER, file->label));
  else if (doubt == DOUBT_OLDER)
    bd_refusal_add (refusal, bd_diagnostic_new (BD_REASON_FILE_OF_EARLIER_PROCESS, file->label));
  else if (doubt == DOUBT_OTHER_FILE)
    bd_refusal_add (refusal, bd_diagnostic_new (BD_REASON_FILE_REPLACED, file->label));
  else if (doubt == DOUBT_OTHER_OWNER)
    bd_refusal_add (refusal, bd_diagnostic_new (BD_REASON_FILE_OF_OTHER_USER, file->label));
  else if (doubt == DOUBT_OTHER_SIZE)
    bd_refusal_add (refusal, bd_diagnostic_new (BD_REASON_OTHER_SIZE, file->label));

  return doubt == DOUBT_NONE;
}

gboolean
bd_trust_check_binary (const BdSymbolSearch *search,
                       const BdLibraryId *id,
                       const BdElfFile *binary,
                       BdDiagnostic **refusal)
{
  BdEvidence evidence = bd_evidence_parse (id->evidence);
  Doubt doubt = judge_binary_file (search, id, binary->file);

  /* A loader reserves room for all segments by mapping the start of the file at that size. */
  if (doubt == DOUBT_NONE && evidence.code_offset != 0 &&
      !bd_elf_file_has_pages (binary, evidence.code_offset, evidence.code_bytes))
    doubt = DOUBT_OTHER_SIZE;

  return accepts (doubt, binary->file, refusal);
}

gboolean
bd_trust_is_proven (const BdSymbolSearch *search, const BdLibraryId *id, const BdSymbolFile *file)
{
  BdEvidence evidence = bd_evidence_parse (id->evidence);
  Case self = open_case (search, &evidence, id->path, file);
  gboolean is_dated =
      evidence.latest_ns > 0 || (self.recording->created_s > 0 && !is_recording_a_copy (&self));
  gboolean was_written_once = evidence.generation == self.file.generation &&
                              evidence.device == self.file.device &&
                              self.file.modified_s <= self.file.created_s + SLACK_S;

  return bd_file_facts_exist (&self.file) && is_mapped_file (&self) &&
         judge_binary (&self) == DOUBT_NONE && (is_dated || was_written_once);
}

char *
bd_trust_dup_key (const BdSymbolSearch *search, const BdLibraryId *id)
{
  BdEvidence evidence = bd_evidence_parse (id->evidence);
  g_autoptr (GPtrArray) files = bd_symbol_files_new ();
  GString *key = g_string_new (NULL);

  bd_symbol_candidates_add (files, id->path);
  bd_symbol_search_add_beside (search, id->name, files);
  for (guint i = 0; i < files->len; i++)
    g_string_append_printf (key, "%d ", (int) judge_binary_file (search, id, files->pdata[i]));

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

static Doubt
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
    return DOUBT_OLDER;
  if (came_with_recording (self))
    return DOUBT_NONE;
  if (evidence->flags & BD_EVIDENCE_SAW_EXIT)
    return written_s > deadline_s + slack_s ? DOUBT_NEWER : DOUBT_NONE;

  /* A process that outlives the recording goes on writing, and the JVM starts only when it is asked
   * to, afterwards. But the id may have passed to another process.
   */
  return self->file.created_s > deadline_s + COPYING_S ||
                 (running_since_s > deadline_s + SLACK_S && written_s > running_since_s - SLACK_S)
             ? DOUBT_NEWER
             : DOUBT_NONE;
}

static Doubt
judge_jit_file (const Case *self, guint32 pid)
{
  if (!bd_file_facts_exist (&self->file))
    return DOUBT_NONE;
  if (!is_mapped_file (self) && !has_trusted_owner (self))
    return DOUBT_OTHER_OWNER;

  /* A jitdump is mapped, so the recording knows which file it was. */
  if (!is_mapped_file (self) && self->evidence->inode != 0 && self->is_at_recorded_path &&
      !came_with_recording (self))
    return DOUBT_OTHER_FILE;

  return judge_jit_times (self, pid);
}

GPtrArray *
bd_trust_list_jit_files (BdSymbolSearch *search,
                         const BdEvidence *evidence,
                         guint32 pid,
                         const char *recorded_path,
                         BdDiagnostic **refusal)
{
  GPtrArray *files = bd_symbol_files_new ();
  g_autofree char *name = g_path_get_basename (recorded_path);

  bd_symbol_search_add_given (search, recorded_path, files);
  bd_symbol_search_add_beside (search, name, files);
  if (g_path_is_absolute (recorded_path))
    bd_symbol_candidates_add (files, recorded_path);

  for (guint i = 0; i < files->len;)
    {
      const BdSymbolFile *file = files->pdata[i];
      Case self = open_case (search, evidence, recorded_path, file);

      if (file->is_given || accepts (judge_jit_file (&self, pid), file, refusal))
        i++;
      else
        g_ptr_array_remove_index (files, i);
    }

  return files;
}
