#include "symbols/elf/bd-dwarf-private.h"

#include <dwarf.h>

/* An entry whose turn is to come, with those after it. */
typedef struct
{
  Dwarf_Die die;
  guint32 scope; /* the innermost one around it that holds an address, or BD_NONE */
} Pending;

typedef struct
{
  BdDwarfScopes *scopes;
  guint32 *innermost;
  const BdLookup *lookup;
  Dwarf_Die unit;
  BD_COLUMN (Pending) pending;
  BD_COLUMN (Dwarf_Die) units; /* that hold addresses */
} Walk;

/* Linkers leave the ranges of discarded code in place, and move them to address 0 or 1. */
static gboolean
is_discarded (Dwarf_Addr start)
{
  return start <= 1;
}

static gboolean
holds_address (const BdLookup *lookup, Dwarf_Die *die)
{
  Dwarf_Addr base, start, end;

  for (ptrdiff_t next = 0; (next = dwarf_ranges (die, next, &base, &start, &end)) > 0;)
    {
      guint32 index = bd_lookup_find_first (lookup, start);

      if (!is_discarded (start) && index < lookup->n_addresses && lookup->addresses[index] < end)
        return TRUE;
    }

  return FALSE;
}

/* Gives @die those of its addresses that belong to @caller so far. Returns its scope, or BD_NONE if
 * it got none.
 */
static guint32
claim_addresses (Walk *self, Dwarf_Die *die, guint32 caller)
{
  const BdLookup *lookup = self->lookup;
  guint32 scope = self->scopes->len;
  gboolean has_any = FALSE;
  Dwarf_Addr base, start, end;

  if (!bd_column_reserve (lookup->allocator, self->scopes, 1))
    return BD_NONE;

  for (ptrdiff_t next = 0; (next = dwarf_ranges (die, next, &base, &start, &end)) > 0;)
    for (guint32 i = bd_lookup_find_first (lookup, start);
         !is_discarded (start) && i < lookup->n_addresses && lookup->addresses[i] < end; i++)
      if (self->innermost[i] == caller)
        {
          self->innermost[i] = scope;
          has_any = TRUE;
        }

  if (!has_any)
    return BD_NONE;

  self->scopes->items[self->scopes->len++] = (BdDwarfScope){ *die, self->unit, caller };
  return scope;
}

/* Returns whether code may be described below @entry, and updates its scope for the children. */
static gboolean
visit (Walk *self, Pending *entry)
{
  switch (dwarf_tag (&entry->die))
    {
    case DW_TAG_subprogram:
      /* Even one without addresses may hold others, such as its lambdas. */
      entry->scope = claim_addresses (self, &entry->die, BD_NONE);
      return !dwarf_hasattr (&entry->die, DW_AT_declaration);
    case DW_TAG_inlined_subroutine:
      if (entry->scope != BD_NONE)
        entry->scope = claim_addresses (self, &entry->die, entry->scope);
      return entry->scope != BD_NONE;
    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
    case DW_TAG_enumeration_type:
      return TRUE;
    default:
      return FALSE;
    }
}

static void
walk_unit (Walk *self, Dwarf_Die *root)
{
  BdAllocator *allocator = self->lookup->allocator;
  Dwarf_Die next;

  if (dwarf_child (root, &next) == 0)
    bd_column_append (allocator, &self->pending, (Pending){ next, BD_NONE });

  /* Entries only ever lie further on. Holding a damaged file to that keeps the walk linear. */
  for (Dwarf_Off reached = 0; self->pending.len > 0;)
    {
      Pending entry = self->pending.items[--self->pending.len];

      if (dwarf_dieoffset (&entry.die) <= reached)
        continue;

      reached = dwarf_dieoffset (&entry.die);
      if (dwarf_siblingof (&entry.die, &next) == 0)
        bd_column_append (allocator, &self->pending, (Pending){ next, entry.scope });
      if (visit (self, &entry) && dwarf_child (&entry.die, &next) == 0)
        bd_column_append (allocator, &self->pending, (Pending){ next, entry.scope });
    }
}

static const char *
get_own_text (Dwarf_Die *die, guint attribute)
{
  Dwarf_Attribute value;

  return dwarf_formstring (dwarf_attr (die, attribute, &value));
}

/* Moves @root from a skeleton unit to the one in its `.dwo` file. libdw would open whatever is at
 * that path, and wait for ever on a named pipe.
 */
static gboolean
enter_split_unit (Dwarf_Die *root)
{
  const char *folder = get_own_text (root, DW_AT_comp_dir);
  const char *name = get_own_text (root, DW_AT_dwo_name);

  if (name == NULL)
    name = get_own_text (root, DW_AT_GNU_dwo_name);
  if (name == NULL)
    return FALSE;

  g_autofree char *path = folder == NULL || g_path_is_absolute (name)
                              ? g_strdup (name)
                              : g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_IS_REGULAR) &&
         dwarf_cu_info (root->cu, NULL, NULL, NULL, root, NULL, NULL, NULL) == 0 &&
         root->cu != NULL;
}

guint32 *
bd_dwarf_find_scopes (Dwarf *dwarf, const BdLookup *lookup, BdDwarfScopes *scopes)
{
  Walk walk = { scopes, bd_allocator_new0 (lookup->allocator, guint32, lookup->n_addresses),
                lookup };
  guint8 type;

  if (walk.innermost == NULL)
    return NULL;

  for (guint32 i = 0; i < lookup->n_addresses; i++)
    walk.innermost[i] = BD_NONE;

  /* Units are asked one by one, since Clang writes no `.debug_aranges`. */
  for (Dwarf_CU *unit = NULL;
       dwarf_get_units (dwarf, unit, &unit, NULL, &type, &walk.unit, NULL) == 0;)
    {
      Dwarf_Die root = walk.unit;

      if (!holds_address (lookup, &walk.unit))
        continue;

      bd_column_append (lookup->allocator, &walk.units, walk.unit);
      if (type != DW_UT_skeleton || enter_split_unit (&root))
        walk_unit (&walk, &root);
    }

  /* With `-gline-tables-only`, Clang describes a function only if others are inlined into it. */
  for (guint32 i = 0; i < walk.units.len; i++)
    {
      walk.unit = walk.units.items[i];
      claim_addresses (&walk, &walk.unit, BD_NONE);
    }

  bd_column_clear (&walk.units);
  bd_column_clear (&walk.pending);
  return walk.innermost;
}
