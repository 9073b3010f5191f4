#include "config.h"

#include <glib/gi18n.h>

#include "base/bd-error.h"
#include "base/bd-tokens.h"
#include "io/bd-fields.h"
#include "symbols/elf/bd-dwarf.h"
#include "symbols/macho/bd-macho.h"

#define N_STAB 0xe0
#define N_TYPE 0x0e
#define N_SECT 0x0e
#define N_EXT 0x01

/* The sections that naming reads. Mach-O cuts a name after 16 bytes. */
static const struct
{
  const char *macho;
  const char *elf;
} dwarf_sections[] = {
  { "__debug_abbrev", ".debug_abbrev" },
  { "__debug_addr", ".debug_addr" },
  { "__debug_info", ".debug_info" },
  { "__debug_line", ".debug_line" },
  { "__debug_line_str", ".debug_line_str" },
  { "__debug_ranges", ".debug_ranges" },
  { "__debug_rnglists", ".debug_rnglists" },
  { "__debug_str", ".debug_str" },
  { "__debug_str_offs", ".debug_str_offsets" },
};

/* Section 0 of an ELF file is empty, and section 1 has the names here. */
#define FIRST_SECTION 2
#define N_SECTIONS (FIRST_SECTION + G_N_ELEMENTS (dwarf_sections))

/* libdw reads only ELF. So it gets this file, whose sections have one byte each, and they are then
 * pointed at the bytes of the Mach-O file. Nothing is copied.
 */
typedef struct
{
  Elf64_Ehdr header;
  Elf64_Shdr sections[N_SECTIONS];
  char names[256];
} Wrapper;

static BdSlice
find_dwarf_section (const BdMacho *self, const char *name)
{
  for (guint32 i = 0; i < self->sections.len; i++)
    if (self->sections.items[i].dwarf.len > 0 && bd_slice_is (self->sections.items[i].name, name))
      return self->sections.items[i].dwarf;

  return BD_SLICE_EMPTY;
}

static Wrapper *
wrapper_new (const BdMacho *macho)
{
  Wrapper *self = g_new0 (Wrapper, 1);
  char *name = self->names + 1;

  self->header = (Elf64_Ehdr){
    .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
                 G_BYTE_ORDER == G_LITTLE_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB, EV_CURRENT },
    .e_type = ET_DYN,
    .e_version = EV_CURRENT,
    .e_shoff = offsetof (Wrapper, sections),
    .e_ehsize = sizeof (Elf64_Ehdr),
    .e_shentsize = sizeof (Elf64_Shdr),
    .e_shnum = N_SECTIONS,
    .e_shstrndx = 1,
  };
  self->sections[1] = (Elf64_Shdr){ .sh_type = SHT_STRTAB,
                                    .sh_offset = offsetof (Wrapper, names),
                                    .sh_size = sizeof self->names };

  for (gsize i = 0; i < G_N_ELEMENTS (dwarf_sections); i++)
    {
      gboolean is_present = find_dwarf_section (macho, dwarf_sections[i].macho).len > 0;

      self->sections[FIRST_SECTION + i] = (Elf64_Shdr){
        .sh_name = (Elf64_Word) (name - self->names),
        .sh_type = is_present ? SHT_PROGBITS : SHT_NOBITS,
        .sh_size = 1,
      };
      name = g_stpcpy (name, dwarf_sections[i].elf) + 1;
    }

  return self;
}

static void
point_at (Elf_Data *data, BdSlice bytes)
{
  if (data != NULL && bytes.len > 0)
    {
      data->d_buf = bd_unconst (bytes.data);
      data->d_size = bytes.len;
    }
}

gboolean
bd_macho_begin_dwarf (BdMacho *self, GError **error)
{
  bd_elf_start_library ();
  self->elf_image = (char *) wrapper_new (self);
  self->elf = elf_memory (self->elf_image, sizeof (Wrapper));

  /* Which of a section's two views libdw asks for depends on its version. */
  for (gsize i = 0; i < G_N_ELEMENTS (dwarf_sections); i++)
    {
      Elf_Scn *section = elf_getscn (self->elf, FIRST_SECTION + i);
      BdSlice bytes = find_dwarf_section (self, dwarf_sections[i].macho);
      Elf_Data *raw = elf_rawdata (section, NULL);

      point_at (elf_getdata (section, NULL), bytes);
      point_at (raw, bytes);
    }

  /* libdw trusts a table of strings to end with a NUL. */
  BdSlice strings = find_dwarf_section (self, "__debug_str");
  BdSlice line_strings = find_dwarf_section (self, "__debug_line_str");

  if (bd_field_uint (strings, strings.len - 1, 1) == 0 &&
      bd_field_uint (line_strings, line_strings.len - 1, 1) == 0)
    self->dwarf = bd_dwarf_begin_elf (self->elf);
  if (self->dwarf != NULL && bd_dwarf_meet_units (self->dwarf))
    return TRUE;

  g_clear_pointer (&self->dwarf, dwarf_end);
  g_set_error_literal (error, BD_ERROR, BD_ERROR_MALFORMED,
                       _ ("its DWARF is damaged, or compressed in an unknown way"));
  return FALSE;
}

/* Symbols have no sizes. Each reaches to the next, but not past its section. */
static void
offer_symbols (const BdMacho *self, BdSymbolMatch *match)
{
  gsize word_bytes = self->is_64_bit ? 8 : 4;

  for (BdUnpacker entries = bd_unpacker (self->symbols); entries.pos < entries.end;)
    {
      BdSlice entry = bd_unpack_bytes (&entries, 8 + word_bytes);
      guint64 type = bd_field_uint (entry, 4, 1);
      guint64 number = bd_field_uint (entry, 5, 1);
      guint64 start = bd_field_uint (entry, 8, word_bytes);

      if ((type & N_STAB) != 0 || (type & N_TYPE) != N_SECT || number - 1 >= self->sections.len)
        continue;

      const BdMachoSection *section = &self->sections.items[number - 1];

      if (!section->is_code || start - section->address >= section->size_bytes ||
          !bd_symbol_match_may_use (match, start, start))
        continue;

      BdSlice name = bd_field_string (self->strings, bd_field_u32 (entry, 0));

      /* The compiler puts an underscore before each name. `strip` leaves placeholders. */
      bd_tokens_skip (&name, "_");
      if (name.len > 0 && !bd_slice_is (name, "<redacted>"))
        bd_symbol_match_offer_open (
            match, &(BdSymbol){ start, section->address + section->size_bytes, name,
                                bd_symbol_rank (name, (type & N_EXT) != 0, FALSE) });
    }
}

/* A stripped binary still lists where its functions start, as LEB128 steps. Without these bounds, a
 * function that has lost its symbol would take the name of the one before it.
 */
static void
offer_bounds (const BdMacho *self, BdSymbolMatch *match)
{
  guint64 start = self->base;
  guint shift = 0;

  for (gsize i = 0; i < self->function_starts.len && shift < 64; i++)
    {
      guint8 byte = (guint8) self->function_starts.data[i];

      start += (guint64) (byte & 0x7f) << shift;
      shift = byte & 0x80 ? shift + 7 : 0;

      /* On 32-bit Arm, the lowest bit marks Thumb code. */
      guint64 bound = self->is_arm ? start & ~(guint64) 1 : start;

      if (shift == 0)
        bd_symbol_match_offer_open (match, &(BdSymbol){ bound, bound, BD_SLICE_EMPTY });
    }
}

static void
look_up_image_addresses (BdLookup *lookup, gpointer data)
{
  const BdMacho *self = data;
  g_auto (BdSymbolMatch) match = { 0 };

  if (!bd_symbol_match_init (&match, lookup))
    return;

  offer_symbols (self, &match);
  offer_bounds (self, &match);
  bd_symbol_match_finish (&match);

  if (self->dwarf != NULL)
    bd_dwarf_look_up (self->dwarf, &match, lookup);
  else
    for (guint32 i = 0; i < lookup->n_addresses; i++)
      bd_lookup_add_frame (
          lookup, i,
          (BdFoundFrame){ bd_lookup_add_string (lookup, match.symbols[i].text), BD_NONE });
}

void
bd_macho_look_up (BdMacho *self, BdLookup *lookup)
{
  bd_lookup_run_at_base (lookup, self->base, look_up_image_addresses, self);
}
