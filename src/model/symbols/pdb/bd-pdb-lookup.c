#include "config.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "symbols/bd-source-path.h"
#include "symbols/names/bd-msvc-scope.h"
#include "symbols/pdb/bd-pdb-inlinees.h"
#include "symbols/pdb/bd-pdb-sites.h"

/* An address of the look-up, in the terms of the PDB. */
typedef struct
{
  BdPdbPlace place;
  BdPdbContribution contribution;
  guint32 index;
} Target;

typedef struct
{
  const BdPdb *pdb;
  BdLookup *lookup;
  BdPdbSites *sites;
  BdPdbInlinees *inlinees;
  BD_COLUMN (Target) targets;
  BdIndexColumn offsets;
  BdByteColumn scratch;
  guint32 damaged_module; /* the first, or BD_NONE */

  BdIdMap paths;           /* from an offset in the table of strings to the string of its path */
  BdInterner folded_paths; /* in lower case */
  BdIndexColumn spellings; /* for each of those, its string */
} Reader;

static void
reader_clear (Reader *self)
{
  bd_pdb_sites_free (self->sites);
  bd_pdb_inlinees_free (self->inlinees);
  bd_column_clear (&self->targets);
  bd_column_clear (&self->offsets);
  bd_column_clear (&self->scratch);
  bd_id_map_clear (&self->paths);
  bd_interner_clear (&self->folded_paths);
  bd_column_clear (&self->spellings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static int
compare_targets (gconstpointer a, gconstpointer b)
{
  const Target *first = a;
  const Target *second = b;

  if (first->contribution.module != second->contribution.module)
    return first->contribution.module > second->contribution.module ? 1 : -1;

  return (first->place > second->place) - (first->place < second->place);
}

static void
list_targets (Reader *self)
{
  for (guint32 i = 0; i < self->lookup->n_addresses; i++)
    {
      BdPdbPlace place = bd_pdb_find_place (self->pdb, self->lookup->addresses[i]);
      Target target = { place, bd_pdb_find_contribution (self->pdb, place), i };

      if (target.contribution.start != BD_PDB_NO_PLACE)
        bd_column_append (self->lookup->allocator, &self->targets, target);
    }

  if (self->targets.len > 1)
    qsort (self->targets.items, self->targets.len, sizeof (Target), compare_targets);
}

/* Modules spell the path of one header in several ways, which would split its functions. */
static guint32
add_spelling (Reader *self, BdSlice recorded)
{
  BdAllocator *allocator = self->lookup->allocator;
  g_autofree char *text = bd_slice_dup (recorded);
  g_autofree char *path = bd_source_path_simplify (g_strdelimit (text, "\\", '/'));
  g_autofree char *folded = *path == '/' ? g_strdup (path) : g_ascii_strdown (path, -1);
  guint32 row = bd_interner_add (&self->folded_paths, allocator, bd_slice_from_string (folded));

  if (row == self->spellings.len)
    bd_column_append (allocator, &self->spellings,
                      bd_lookup_add_string (self->lookup, bd_slice_from_string (path)));

  return row < self->spellings.len ? self->spellings.items[row] : BD_NONE;
}

static guint32
add_path (Reader *self, const BdPdbModule *module, guint32 file)
{
  if (file >= module->checksums.len)
    return BD_NONE;

  BdAllocator *allocator = self->lookup->allocator;
  guint32 offset = bd_field_u32 (module->checksums, file);
  guint32 path = bd_id_map_get (&self->paths, 0, offset);

  if (path == BD_NONE)
    {
      path = add_spelling (self, bd_pdb_read_string (self->pdb, offset, &self->scratch, allocator));
      bd_id_map_set (&self->paths, allocator, 0, offset, path);
    }

  return path;
}

/* A PDB has the line of a definition only for inlined functions. It is left out, so that a function
 * is the same one where it was inlined and where it was not. A line in another file than the
 * function's would mislead.
 */
static BdFoundFrame
describe (Reader *self,
          const BdPdbModule *module,
          guint32 name,
          guint32 defining_file,
          BdPdbPosition executing)
{
  guint32 file = add_path (self, module, defining_file);

  return (BdFoundFrame){
    .name = name,
    .file = file,
    .line = add_path (self, module, executing.file) == file ? executing.line : 0,
  };
}

static void
note_damage (Reader *self, const Target *target)
{
  self->damaged_module = MIN (self->damaged_module, target->contribution.module);
}

/* Names those of the @targets up to @end that lie in @chunk, and returns the first of the rest. */
static const Target *
name_in_chunk (Reader *self,
               const BdPdbModule *module,
               const BdPdbChunk *chunk,
               const Target *targets,
               const Target *end)
{
  const BdPdbStretch *code = &chunk->stretch;
  g_autofree char *recorded = bd_slice_dup (chunk->name);
  g_autofree char *text = bd_msvc_scope_qualify ("", recorded);
  guint32 name = bd_lookup_add_string (self->lookup, bd_slice_from_string (text));
  guint32 file = bd_pdb_module_find_line (module, chunk->entry).file;
  const Target *next = targets;

  self->offsets.len = 0;
  for (; next < end && next->place - code->start < code->size_bytes &&
         bd_pdb_module_find_chunk (module, next->place) == chunk;
       next++)
    bd_column_append (self->lookup->allocator, &self->offsets,
                      (guint32) (next->place - code->start));

  bd_pdb_sites_search (self->sites, module, chunk, &self->offsets);
  for (guint32 i = 0; i < self->offsets.len; i++)
    {
      BdPdbPosition executing = bd_pdb_module_find_line (module, targets[i].place);
      guint32 n_calls;
      const BdPdbCall *calls = bd_pdb_sites_list_calls (self->sites, i, &n_calls);

      bd_lookup_add_frame (self->lookup, targets[i].index,
                           describe (self, module, name, file, executing));
      while (n_calls-- > 0)
        {
          const BdPdbCall *call = &calls[n_calls];
          guint32 inlined = bd_pdb_inlinees_add_name (self->inlinees, module, call->inlinee);

          if (inlined == BD_NONE)
            note_damage (self, &targets[i]);
          bd_lookup_add_frame (
              self->lookup, targets[i].index,
              describe (self, module, inlined, call->defined.file, call->executing));
        }
    }

  return next;
}

/* A public symbol has no size, and a static function has no public symbol. So that such a function
 * does not take its neighbour's name, a symbol ends with its contribution, and at any procedure.
 */
static void
name_by_public (Reader *self, const Target *target, const BdPdbChunk *preceding)
{
  BdPdbPlace earliest =
      MAX (target->contribution.start, preceding != NULL ? preceding->stretch.start + 1 : 0);
  BdSlice name = bd_pdb_find_public (self->pdb, earliest, target->place, &self->scratch,
                                     self->lookup->allocator);

  bd_lookup_add_frame (self->lookup, target->index,
                       (BdFoundFrame){ bd_lookup_add_string (self->lookup, name), BD_NONE });
}

static void
name_in_module (Reader *self, const Target *target, const Target *end)
{
  g_auto (BdPdbModule) module = { 0 };
  guint32 number = target->contribution.module;

  if (number != BD_NONE &&
      !bd_pdb_module_read (&module, self->pdb, number, self->lookup->allocator))
    {
      note_damage (self, target);
      return;
    }

  while (target < end)
    {
      const BdPdbChunk *chunk = bd_pdb_module_find_chunk (&module, target->place);

      if (chunk != NULL && target->place - chunk->stretch.start < chunk->stretch.size_bytes)
        target = name_in_chunk (self, &module, chunk, target, end);
      else
        name_by_public (self, target++, chunk);
    }
}

gboolean
bd_pdb_look_up (const BdPdb *self, BdLookup *lookup, GError **error)
{
  g_auto (Reader) reader = { self, lookup, bd_pdb_sites_new (lookup->allocator),
                             bd_pdb_inlinees_new (self, lookup), .damaged_module = BD_NONE };

  list_targets (&reader);
  for (guint32 first = 0, end = 0; first < reader.targets.len; first = end)
    {
      const Target *targets = reader.targets.items;

      while (end < reader.targets.len &&
             targets[end].contribution.module == targets[first].contribution.module)
        end++;
      name_in_module (&reader, targets + first, targets + end);
    }

  if (reader.damaged_module != BD_NONE)
    g_set_error (error, BD_ERROR, BD_ERROR_MALFORMED,
                 _ ("the symbols of its module %u are damaged"), reader.damaged_module);

  return reader.damaged_module == BD_NONE;
}
