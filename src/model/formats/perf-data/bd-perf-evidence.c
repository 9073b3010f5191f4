#include "formats/perf-data/bd-perf-evidence.h"

#include "io/bd-file-facts.h"
#include "symbols/elf/bd-elf-file.h"

static guint64
choose_earlier (guint64 a_ns, guint64 b_ns)
{
  return a_ns == 0 || b_ns == 0 ? MAX (a_ns, b_ns) : MIN (a_ns, b_ns);
}

static void
include_time (BdPerfEvidence *self, guint64 time_ns)
{
  self->first_ns = choose_earlier (self->first_ns, time_ns);
  self->last_ns = MAX (self->last_ns, time_ns);
}

/* Numbers count from 1, so that 0 can mean none. */
guint32
bd_perf_evidence_add_file (BdPerfEvidence *self,
                           BdAllocator *allocator,
                           BdStringId path,
                           const BdEvidence *seen)
{
  guint64 scope = (guint64) path << 32;
  guint32 index = bd_id_map_get (&self->file_numbers, scope, seen->inode);

  /* The mappings that perf makes up lack the generation, and are still of the same file. */
  if (index < self->files.len && seen->generation != 0 &&
      self->files.items[index].generation != 0 &&
      self->files.items[index].generation != seen->generation)
    {
      scope |= seen->generation;
      index = bd_id_map_get (&self->file_numbers, scope, seen->inode);
    }

  include_time (self, seen->mapped_ns);
  if (index >= self->files.len)
    {
      bd_id_map_set (&self->file_numbers, allocator, scope, seen->inode, self->files.len);
      bd_column_append (allocator, &self->files, *seen);
      return self->files.len;
    }

  BdEvidence *known = &self->files.items[index];

  known->generation = MAX (known->generation, seen->generation);
  known->mapped_ns = choose_earlier (known->mapped_ns, seen->mapped_ns);
  if (known->code_offset == 0)
    {
      known->code_offset = seen->code_offset;
      known->code_bytes = seen->code_bytes;
    }

  return index + 1;
}

static BdPerfLife *
find_life (const BdPerfEvidence *self, gint32 pid)
{
  guint32 index = bd_id_map_get (&self->life_numbers, 0, (guint32) pid);

  return index < self->lives.len ? &self->lives.items[index] : NULL;
}

void
bd_perf_evidence_extend_life (BdPerfEvidence *self,
                              BdAllocator *allocator,
                              gint32 pid,
                              BdPerfLife seen)
{
  BdPerfLife *life = find_life (self, pid);

  include_time (self, MAX (seen.started_ns, seen.exited_ns));
  if (life != NULL)
    *life = (BdPerfLife){ choose_earlier (life->started_ns, seen.started_ns),
                          MAX (life->exited_ns, seen.exited_ns) };
  else
    {
      bd_id_map_set (&self->life_numbers, allocator, 0, (guint32) pid, self->lives.len);
      bd_column_append (allocator, &self->lives, seen);
    }
}

static guint64
convert_to_wall (const BdPerfEvidence *self, guint64 time_ns)
{
  return self->reference_wall_ns > 0 && time_ns > 0
             ? self->reference_wall_ns + (time_ns - self->reference_ns)
             : 0;
}

static BdEvidence
get_file (const BdPerfEvidence *self, guint32 number)
{
  BdEvidence evidence =
      number > 0 && number <= self->files.len ? self->files.items[number - 1] : (BdEvidence){ 0 };

  evidence.recording_ns = self->last_ns - self->first_ns;
  return evidence;
}

BdEvidence
bd_perf_evidence_describe_binary (const BdPerfEvidence *self, const BdMapping *mapping)
{
  BdEvidence evidence = get_file (self, mapping->file);

  evidence.latest_ns = convert_to_wall (self, MAX (evidence.mapped_ns, self->reference_ns));
  return evidence;
}

BdEvidence
bd_perf_evidence_describe_jit_file (const BdPerfEvidence *self, const BdMapping *mapping)
{
  BdEvidence evidence = get_file (self, mapping->file);
  const BdPerfLife *life = find_life (self, mapping->pid);

  if (life == NULL)
    return evidence;

  evidence.earliest_ns = convert_to_wall (self, life->started_ns);
  evidence.latest_ns = convert_to_wall (self, life->exited_ns);
  evidence.flags = (life->started_ns > 0 ? BD_EVIDENCE_SAW_START : 0) |
                   (life->exited_ns > 0 ? BD_EVIDENCE_SAW_EXIT : 0);
  return evidence;
}

void
bd_perf_evidence_clear (BdPerfEvidence *self)
{
  bd_column_clear (&self->files);
  bd_id_map_clear (&self->file_numbers);
  bd_column_clear (&self->lives);
  bd_id_map_clear (&self->life_numbers);
  bd_id_map_clear (&self->installed_ids);
}

static gboolean
is_installed (const char *path)
{
  return g_str_has_prefix (path, "/usr/lib") || g_str_has_prefix (path, "/usr/bin/") ||
         g_str_has_prefix (path, "/lib");
}

/* Packages bring their own modification times, and perf's cache alters the status by linking to
 * the file. So only its creation tells a newer file that reuses the inode.
 */
static gboolean
is_unchanged (const BdPerfEvidence *self, const char *path, const BdEvidence *seen)
{
  BdFileFacts file = bd_file_facts_read (path);

  return file.inode == seen->inode && file.device == seen->device &&
         (file.generation == 0 || seen->generation == 0 || file.generation == seen->generation) &&
         MAX (file.modified_s, file.created_s) < self->recorded_s;
}

static BdStringId
read_build_id (BdBuilder *builder, const char *path)
{
  g_autoptr (BdSymbolFile) file = bd_symbol_file_new (path, FALSE);
  g_autoptr (BdElfFile) elf = bd_elf_file_open (file, NULL);

  return elf != NULL ? bd_builder_add_string (builder, elf->build_id) : 0;
}

BdStringId
bd_perf_evidence_find_installed_build_id (BdPerfEvidence *self,
                                          BdBuilder *builder,
                                          BdStringId path,
                                          const BdEvidence *seen)
{
  BdStringId build_id = bd_id_map_get (&self->installed_ids, path, seen->inode);

  if (build_id != BD_NONE)
    return build_id;

  g_autofree char *text = bd_slice_dup (bd_builder_get_string (builder, path));

  build_id =
      is_installed (text) && is_unchanged (self, text, seen) ? read_build_id (builder, text) : 0;
  bd_id_map_set (&self->installed_ids, bd_builder_get_allocator (builder), path, seen->inode,
                 build_id);
  return build_id;
}
