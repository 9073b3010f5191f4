/* Names addresses from the symbol tables of an ELF file, which have no lines. */

#include "symbols/elf/bd-elf-file.h"

#define JUMP_BYTES 6 /* ff 25, and a displacement from the next instruction */

/* Assembly labels have no type. Those of ARM that start with `$` only mark code and data. */
static gboolean
is_code (const GElf_Sym *symbol, const char *name)
{
  int type = GELF_ST_TYPE (symbol->st_info);

  return type == STT_FUNC || type == STT_GNU_IFUNC ||
         (type == STT_NOTYPE && *name != '$' && *name != '.');
}

static void
offer_symbol (Elf *elf,
              const GElf_Sym *entry,
              BdSlice name,
              gboolean may_be_open,
              BdSymbolMatch *match)
{
  int binding = GELF_ST_BIND (entry->st_info);
  BdSymbol symbol = {
    .start = entry->st_value,
    .end = entry->st_value + entry->st_size,
    .text = name,
    .rank = bd_symbol_rank (name, binding == STB_GLOBAL, binding == STB_WEAK),
  };
  GElf_Shdr section;

  if (entry->st_size > 0)
    bd_symbol_match_offer (match, &symbol);
  else if (may_be_open && gelf_getshdr (elf_getscn (elf, entry->st_shndx), &section) != NULL &&
           (section.sh_flags & SHF_EXECINSTR) != 0)
    {
      symbol.end = section.sh_addr + section.sh_size;
      bd_symbol_match_offer_open (match, &symbol);
    }
}

static void
offer_table (Elf *elf, Elf_Scn *section, const GElf_Shdr *header, BdSymbolMatch *match)
{
  Elf_Data *table = elf_getdata (section, NULL);
  GElf_Ehdr file;
  gboolean has_thumb_bit = gelf_getehdr (elf, &file) != NULL && file.e_machine == EM_ARM;
  GElf_Sym entry;

  for (int i = 0; gelf_getsym (table, i, &entry) != NULL; i++)
    {
      if (has_thumb_bit)
        entry.st_value &= ~(GElf_Addr) 1;
      if (entry.st_shndx == SHN_UNDEF || entry.st_shndx == SHN_ABS ||
          !bd_symbol_match_may_use (match, entry.st_value, entry.st_value + entry.st_size))
        continue;

      const char *name = elf_strptr (elf, header->sh_link, entry.st_name);

      if (name == NULL || *name == '\0' || !is_code (&entry, name))
        continue;

      /* The dynamic table leaves functions out, so what follows a symbol there may be another's. */
      offer_symbol (elf, &entry, (BdSlice){ name, MAX (strcspn (name, "@"), 1) },
                    header->sh_type == SHT_SYMTAB, match);
    }
}

void
bd_elf_symbols_offer (const BdElfFile *file, BdSymbolMatch *match)
{
  GElf_Shdr header;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (file->elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) != NULL &&
        (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
      offer_table (file->elf, section, &header, match);
}

/* Returns the slot that the stub around @address jumps through, or 0. Linkers order stubs as they
 * like, so the jump is the only sure link from a stub to its symbol.
 */
static guint64
find_slot (Elf_Scn *section, guint64 address)
{
  GElf_Shdr header;

  if (gelf_getshdr (section, &header) == NULL || address - header.sh_addr >= header.sh_size)
    return 0;

  const Elf_Data *code = elf_rawdata (section, NULL);
  guint64 stub_bytes = header.sh_entsize == 8 ? 8 : 16;
  guint64 start = (address - header.sh_addr) / stub_bytes * stub_bytes;

  if (code == NULL || code->d_buf == NULL || start + stub_bytes > code->d_size)
    return 0;

  const char *stub = (const char *) code->d_buf + start;
  const char *jump = memmem (stub, stub_bytes - JUMP_BYTES + 2, "\xff\x25", 2);
  gint32 displacement;

  if (jump == NULL)
    return 0;

  memcpy (&displacement, jump + 2, sizeof displacement);
  return header.sh_addr + start +
         (guint64) (jump - stub + JUMP_BYTES + GINT32_FROM_LE (displacement));
}

static const char *
find_slot_name (Elf *elf, Elf_Scn *relocations, guint64 slot)
{
  GElf_Shdr header;
  GElf_Rela relocation;
  GElf_Sym symbol;

  if (gelf_getshdr (relocations, &header) == NULL)
    return NULL;

  Elf_Data *table = elf_getdata (relocations, NULL);
  Elf_Scn *symbols = elf_getscn (elf, header.sh_link);

  for (int i = 0; gelf_getrela (table, i, &relocation) != NULL; i++)
    if (relocation.r_offset == slot && gelf_getshdr (symbols, &header) != NULL &&
        gelf_getsym (elf_getdata (symbols, NULL), (int) GELF_R_SYM (relocation.r_info), &symbol))
      return elf_strptr (elf, header.sh_link, symbol.st_name);

  return NULL;
}

void
bd_elf_symbols_name_stubs (const BdElfFile *binary, BdLookup *lookup)
{
  Elf_Scn *lazy_stubs = bd_elf_file_find_section (binary, ".plt");
  Elf_Scn *guarded_stubs = bd_elf_file_find_section (binary, ".plt.sec");
  Elf_Scn *relocations = bd_elf_file_find_section (binary, ".rela.plt");
  GElf_Ehdr header;

  if (gelf_getehdr (binary->elf, &header) == NULL || header.e_machine != EM_X86_64)
    return;

  for (guint32 i = 0; i < lookup->n_addresses; i++)
    {
      guint64 slot =
          find_slot (guarded_stubs != NULL ? guarded_stubs : lazy_stubs, lookup->addresses[i]);
      const char *target = slot != 0 ? find_slot_name (binary->elf, relocations, slot) : NULL;

      if (target != NULL && *target != '\0' && lookup->runs[i].n_frames == 0)
        {
          g_autofree char *name = g_strconcat (target, "@plt", NULL);

          bd_lookup_add_name (lookup, i, bd_slice_from_string (name));
        }
    }
}
