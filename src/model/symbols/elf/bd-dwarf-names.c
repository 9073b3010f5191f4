#include "symbols/elf/bd-dwarf-private.h"

#include <dwarf.h>

#include "symbols/bd-source-path.h"
#include "symbols/names/bd-demangle.h"

/* Bounds chains of references and of scopes, which a damaged file can make endless. */
#define MAX_STEPS 64

Dwarf_Die *
bd_dwarf_follow (Dwarf_Die *die, guint attribute, Dwarf_Die *result)
{
  Dwarf_Attribute reference;

  return dwarf_formref_die (dwarf_attr (die, attribute, &reference), result);
}

static const char *
get_text (Dwarf_Die *die, guint attribute)
{
  Dwarf_Attribute value;

  return dwarf_formstring (dwarf_attr_integrate (die, attribute, &value));
}

static const char *
get_linkage_name (Dwarf_Die *die)
{
  const char *name = get_text (die, DW_AT_linkage_name);

  return name != NULL ? name : get_text (die, DW_AT_MIPS_linkage_name);
}

/* Returns the entry that lies within the scopes of the function. */
static Dwarf_Die
find_declaration (Dwarf_Die die)
{
  Dwarf_Die next;

  for (int i = 0; i < MAX_STEPS && (bd_dwarf_follow (&die, DW_AT_abstract_origin, &next) != NULL ||
                                    bd_dwarf_follow (&die, DW_AT_specification, &next) != NULL);
       i++)
    die = next;

  return die;
}

/* Moves @scope to its child that holds or is the entry at @offset. Entries know no parents. */
static gboolean
descend (Dwarf_Die *scope, Dwarf_Off offset)
{
  Dwarf_Die next;

  if (dwarf_child (scope, &next) != 0)
    return FALSE;

  do
    *scope = next;
  while (dwarf_siblingof (scope, &next) == 0 && dwarf_dieoffset (&next) <= offset);

  return dwarf_dieoffset (scope) < offset;
}

static void
append_scope (GString *text, Dwarf_Die *scope)
{
  const char *name = dwarf_diename (scope);
  int tag = dwarf_tag (scope);
  const char *mangled = tag == DW_TAG_subprogram ? get_linkage_name (scope) : NULL;
  g_autofree char *whole = mangled != NULL ? bd_demangle (bd_slice_from_string (mangled)) : NULL;

  if (whole != NULL)
    g_string_printf (text, "%s::", whole);
  else if (name != NULL)
    g_string_append_printf (text, "%s::", name);
  else if (tag == DW_TAG_namespace)
    g_string_append (text, "(anonymous namespace)::");
  else if (tag != DW_TAG_lexical_block)
    g_string_append (text, "{unnamed type}::");
}

/* GCC gives no mangled name to a C++ function that is local to its unit. */
static char *
qualify (Dwarf_Die *die, const char *name)
{
  Dwarf_Die declaration = find_declaration (*die);
  GString *text = g_string_new (NULL);
  Dwarf_Die scope;

  if (dwarf_diecu (&declaration, &scope, NULL, NULL) != NULL &&
      dwarf_srclang (&scope) != DW_LANG_C99 && dwarf_srclang (&scope) != DW_LANG_C11)
    for (int i = 0; i < MAX_STEPS && descend (&scope, dwarf_dieoffset (&declaration)); i++)
      append_scope (text, &scope);

  return g_string_free (g_string_append (text, name), FALSE);
}

char *
bd_dwarf_dup_function_name (Dwarf_Die *die)
{
  const char *linkage_name = get_linkage_name (die);
  const char *name = get_text (die, DW_AT_name);

  /* In C a linkage name is an internal alias, such as glibc's `__GI_` ones. */
  if (linkage_name != NULL && (name == NULL || g_str_has_prefix (linkage_name, "_Z") ||
                               g_str_has_prefix (linkage_name, "_R")))
    return g_strdup (linkage_name);

  return name != NULL ? qualify (die, name) : NULL;
}

const char *
bd_dwarf_get_file (Dwarf_Attribute *attribute)
{
  Dwarf_Word index;
  Dwarf_Half version;
  Dwarf_Die unit;
  Dwarf_Files *files;

  /* Files count from 0 only since DWARF 5, which dwarf_decl_file() of elfutils 0.188 overlooks. */
  if (dwarf_formudata (attribute, &index) != 0 ||
      dwarf_cu_die (attribute->cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) == NULL ||
      (index == 0 && version < 5) || dwarf_getsrcfiles (&unit, &files, NULL) != 0)
    return NULL;

  return dwarf_filesrc (files, index, NULL, NULL);
}

char *
bd_dwarf_dup_path (Dwarf_CU *unit, const char *file)
{
  Dwarf_Die die;
  const char *folder = *file != '/' && dwarf_cu_die (unit, &die, NULL, NULL, NULL, NULL, NULL, NULL)
                           ? get_text (&die, DW_AT_comp_dir)
                           : NULL;

  /* libdw has put the unit's folder before some files already. */
  g_autofree char *whole = folder != NULL && !g_str_has_prefix (file, folder)
                               ? g_build_filename (folder, file, NULL)
                               : g_strdup (file);

  return bd_source_path_simplify (whole);
}
