#include "symbols/elf/bd-dwarf.h"

#include <dwarf.h>

#include "base/bd-id-map.h"
#include "symbols/elf/bd-dwarf-private.h"

typedef struct
{
  guint32 file;
  guint32 line;
} Position;

typedef struct
{
  BdLookup *lookup;
  BdDwarfScopes scopes;
  BdIdMap paths; /* from libdw's pointer to a file's name, to the string of its path */
  BdIdMap names; /* from the address of a function's entry, to the string of its name */
  BdIndexColumn chain;
} Reader;

/* libdw cannot go on without memory. Left to itself it exits with 1, which means something else. */
G_GNUC_NORETURN static void
out_of_memory_cb (void)
{
  abort ();
}

Dwarf *
bd_dwarf_begin_elf (Elf *elf)
{
  Dwarf *dwarf = dwarf_begin_elf (elf, DWARF_C_READ, NULL);

  if (dwarf != NULL)
    dwarf_new_oom_handler (dwarf, out_of_memory_cb);
  return dwarf;
}

Dwarf *
bd_dwarf_begin (BdElfFile *file)
{
  static const char *const unread[] = {
    ".debug_aranges", ".debug_frame",        ".debug_loc",          ".debug_loclists",
    ".debug_macinfo", ".debug_macro",        ".debug_pubnames",     ".debug_pubtypes",
    ".debug_names",   ".debug_gnu_pubnames", ".debug_gnu_pubtypes",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (unread); i++)
    {
      Elf_Scn *section = bd_elf_file_find_section (file, unread[i]);
      GElf_Shdr header;

      if (gelf_getshdr (section, &header) != NULL)
        {
          header.sh_type = SHT_NOBITS;
          gelf_update_shdr (section, &header);
        }
    }

  bd_elf_file_inflate_dwarf (file);
  return bd_dwarf_begin_elf (file->elf);
}

gboolean
bd_dwarf_meet_units (Dwarf *dwarf)
{
  Dwarf_Addr base, start, end;
  Dwarf_Die root;
  Dwarf_CU *unit = NULL;
  int status;

  while ((status = dwarf_get_units (dwarf, unit, &unit, NULL, NULL, &root, NULL)) == 0)
    dwarf_ranges (&root, 0, &base, &start, &end);

  return status > 0;
}

static guint32
take_string (Reader *self, char *text)
{
  g_autofree char *owned = text;

  return owned != NULL ? bd_lookup_add_string (self->lookup, bd_slice_from_string (owned))
                       : BD_NONE;
}

static guint32
add_path (Reader *self, Dwarf_CU *unit, const char *file)
{
  guint32 path = bd_id_map_get (&self->paths, 0, (guintptr) file);

  if (path == BD_NONE && file != NULL)
    {
      path = take_string (self, bd_dwarf_dup_path (unit, file));
      bd_id_map_set (&self->paths, self->lookup->allocator, 0, (guintptr) file, path);
    }

  return path;
}

static guint32
add_name (Reader *self, Dwarf_Die *die)
{
  Dwarf_Die origin = *die;

  /* A unit that stands in for a function has the name of its source file. */
  if (dwarf_tag (die) != DW_TAG_subprogram && dwarf_tag (die) != DW_TAG_inlined_subroutine)
    return BD_NONE;

  bd_dwarf_follow (die, DW_AT_abstract_origin, &origin);

  guint32 name = bd_id_map_get (&self->names, 0, (guintptr) origin.addr);

  if (name == BD_NONE)
    {
      name = take_string (self, bd_dwarf_dup_function_name (die));
      bd_id_map_set (&self->names, self->lookup->allocator, 0, (guintptr) origin.addr, name);
    }

  return name;
}

static Position
read_position (Reader *self, BdDwarfScope *scope, guint file_attribute, guint line_attribute)
{
  Position position = { BD_NONE };
  Dwarf_Attribute attribute;
  Dwarf_Word line;

  /* A unit in a `.dwo` file leaves its folder to its skeleton. */
  if (dwarf_attr_integrate (&scope->die, file_attribute, &attribute) != NULL)
    position.file = add_path (self, attribute.cu == scope->die.cu ? scope->unit.cu : attribute.cu,
                              bd_dwarf_get_file (&attribute));
  if (dwarf_formudata (dwarf_attr_integrate (&scope->die, line_attribute, &attribute), &line) == 0)
    position.line = (guint32) line;

  return position;
}

static Position
find_position (Reader *self, Dwarf_Die *unit, guint64 address)
{
  Dwarf_Line *row = dwarf_getsrc_die (unit, address);
  int line;

  if (row == NULL || dwarf_lineno (row, &line) != 0)
    return (Position){ BD_NONE };

  return (Position){ add_path (self, unit->cu, dwarf_linesrc (row, NULL, NULL)), (guint32) line };
}

/* A line in another file than the function's, as of an included fragment, would mislead. */
static BdFoundFrame
describe_scope (Reader *self, BdDwarfScope *scope, guint32 name, Position executing)
{
  Position defined = read_position (self, scope, DW_AT_decl_file, DW_AT_decl_line);

  if (defined.file == BD_NONE)
    defined = (Position){ executing.file };

  return (BdFoundFrame){
    .name = name != BD_NONE ? name : add_name (self, &scope->die),
    .file = defined.file,
    .function_line = defined.line,
    .line = executing.file == defined.file ? executing.line : 0,
  };
}

static void
describe_address (Reader *self, guint32 index, guint32 innermost, BdSlice symbol)
{
  BdDwarfScope *scopes = self->scopes.items;
  guint32 name = bd_lookup_add_string (self->lookup, symbol);

  self->chain.len = 0;
  for (guint32 scope = innermost; scope != BD_NONE; scope = scopes[scope].caller)
    bd_column_append (self->lookup->allocator, &self->chain, scope);

  if (self->chain.len == 0)
    bd_lookup_add_frame (self->lookup, index, (BdFoundFrame){ name, BD_NONE });

  for (guint32 i = self->chain.len; i-- > 0; name = BD_NONE)
    {
      BdDwarfScope *scope = &scopes[self->chain.items[i]];
      Position executing = i > 0
                               ? read_position (self, &scopes[self->chain.items[i - 1]],
                                                DW_AT_call_file, DW_AT_call_line)
                               : find_position (self, &scope->unit, self->lookup->addresses[index]);

      bd_lookup_add_frame (self->lookup, index, describe_scope (self, scope, name, executing));
    }
}

void
bd_dwarf_look_up (Dwarf *dwarf, const BdSymbolMatch *symbols, BdLookup *lookup)
{
  Reader self = { lookup };
  g_autofree guint32 *innermost = bd_dwarf_find_scopes (dwarf, lookup, &self.scopes);

  for (guint32 i = 0; innermost != NULL && i < lookup->n_addresses; i++)
    describe_address (&self, i, innermost[i], symbols->symbols[i].text);

  bd_column_clear (&self.scopes);
  bd_id_map_clear (&self.paths);
  bd_id_map_clear (&self.names);
  bd_column_clear (&self.chain);
}
