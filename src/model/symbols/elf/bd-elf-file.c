#include "config.h"

#include "symbols/elf/bd-elf-file.h"

#include <elfutils/libdwelf.h>
#include <glib/gi18n.h>
#include <libdeflate.h>
#include <lzma.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/bd-column.h"
#include "base/bd-malloc-tuning.h"

#define MAX_EMBEDDED_BYTES (256 << 20)
#define UNPACK_STEP_BYTES (256 << 10)
#define MAX_DEFLATE_RATIO 1032
#define HASHED_TEXT_BYTES 4096
#define TEXT_HASH_BYTES 16
#define MAX_PAGE_BYTES (64 << 10)

char *
bd_elf_format_id (const guint8 *bytes, gsize n_bytes)
{
  GString *digits = g_string_new (NULL);

  for (gsize i = 0; i < n_bytes; i++)
    g_string_append_printf (digits, "%02x", bytes[i]);

  return g_string_free (digits, FALSE);
}

static BdElfFile *
wrap (Elf *elf, const BdSymbolFile *file)
{
  BdElfFile *self = g_new0 (BdElfFile, 1);
  const void *id = NULL;
  gssize id_bytes = dwelf_elf_gnu_build_id (elf, &id);

  self->elf = elf;
  self->build_id = bd_elf_format_id (id, (gsize) MAX (id_bytes, 0));
  self->file = bd_symbol_file_ref (file);

  return self;
}

/* libelf takes a file that ends before its section headers for one that has none. */
static gboolean
has_whole_headers (Elf *elf)
{
  GElf_Ehdr header;
  gsize n_sections;

  return gelf_getehdr (elf, &header) != NULL && elf_getshdrnum (elf, &n_sections) == 0 &&
         (n_sections > 0 || header.e_shoff == 0);
}

static gpointer
start_libelf (gpointer unused)
{
  elf_version (EV_CURRENT);
  return NULL;
}

void
bd_elf_start_library (void)
{
  static GOnce once = G_ONCE_INIT;

  g_once (&once, start_libelf, NULL);
}

/* Maps the file, or else reads it whole. Either way, the result has no more use for @fd. */
static Elf *
begin (int fd, gboolean *is_mapped)
{
  Elf *elf = elf_begin (fd, ELF_C_READ_MMAP_PRIVATE, NULL);

  *is_mapped = elf_cntl (elf, ELF_C_FDDONE) == 0 && elf_rawfile (elf, NULL) != NULL;
  if (*is_mapped)
    return elf;

  elf_end (elf);
  elf = elf_begin (fd, ELF_C_READ, NULL);
  if (elf_cntl (elf, ELF_C_FDREAD) == 0)
    return elf;

  elf_end (elf);
  return NULL;
}

BdElfFile *
bd_elf_file_open (const BdSymbolFile *file, GError **error)
{
  char magic[SELFMAG];
  int fd = bd_symbol_file_open (file, error);

  if (fd < 0)
    return NULL;

  bd_elf_start_library ();

  /* The size comes first, because reading some files under /proc consumes what they hold. */
  gboolean is_elf = lseek (fd, 0, SEEK_END) >= SELFMAG &&
                    pread (fd, magic, SELFMAG, 0) == SELFMAG &&
                    memcmp (magic, ELFMAG, SELFMAG) == 0;
  gboolean is_mapped = FALSE;
  Elf *elf = is_elf ? begin (fd, &is_mapped) : NULL;

  close (fd);
  if (elf != NULL && has_whole_headers (elf))
    {
      BdElfFile *self = wrap (elf, file);

      self->is_mapped = is_mapped;
      return self;
    }

  elf_end (elf);
  g_set_error_literal (error, BD_ERROR, is_elf ? BD_ERROR_MALFORMED : BD_ERROR_UNKNOWN_FORMAT,
                       is_elf ? _ ("the ELF file is damaged or cut short")
                              : _ ("it is not an ELF file"));
  return NULL;
}

static gboolean
unpack_xz (const Elf_Data *packed, BdByteColumn *bytes)
{
  g_auto (BdAllocator) allocator = { 0 };
  lzma_stream stream = LZMA_STREAM_INIT;
  lzma_ret result = lzma_stream_decoder (&stream, MAX_EMBEDDED_BYTES, 0);

  stream.next_in = packed->d_buf;
  stream.avail_in = packed->d_size;
  while (result == LZMA_OK && bytes->len < MAX_EMBEDDED_BYTES &&
         bd_column_reserve (&allocator, bytes, UNPACK_STEP_BYTES))
    {
      stream.next_out = bytes->items + bytes->len;
      stream.avail_out = UNPACK_STEP_BYTES;
      result = lzma_code (&stream, LZMA_RUN);
      bytes->len = (guint32) stream.total_out;
    }

  lzma_end (&stream);
  return result == LZMA_STREAM_END;
}

static const Elf_Data *
find_bytes (const BdElfFile *self, const char *section_name)
{
  const Elf_Data *data = elf_rawdata (bd_elf_file_find_section (self, section_name), NULL);

  return data != NULL && data->d_buf != NULL ? data : NULL;
}

BdElfFile *
bd_elf_file_open_embedded (const BdElfFile *self)
{
  const Elf_Data *packed = find_bytes (self, ".gnu_debugdata");
  BdByteColumn bytes = { 0 };
  Elf *elf = packed != NULL && unpack_xz (packed, &bytes)
                 ? elf_memory ((char *) bytes.items, bytes.len)
                 : NULL;

  if (elf == NULL)
    {
      bd_column_clear (&bytes);
      return NULL;
    }

  BdElfFile *embedded = wrap (elf, self->file);

  embedded->image = bytes.items;
  return embedded;
}

static const char *
get_section_name (const BdElfFile *self, const GElf_Shdr *header)
{
  gsize names;
  const char *name = elf_getshdrstrndx (self->elf, &names) == 0
                         ? elf_strptr (self->elf, names, header->sh_name)
                         : NULL;

  return name != NULL ? name : "";
}

static void
inflate_section (BdElfFile *self,
                 Elf_Scn *section,
                 GElf_Shdr *header,
                 struct libdeflate_decompressor *decompressor)
{
  gsize prefix_bytes = gelf_fsize (self->elf, ELF_T_CHDR, 1, EV_CURRENT);
  Elf_Data *data = elf_getdata (section, NULL);
  GElf_Chdr packing;

  if (data == NULL || data->d_size <= prefix_bytes || gelf_getchdr (section, &packing) == NULL ||
      packing.ch_type != ELFCOMPRESS_ZLIB || packing.ch_size / MAX_DEFLATE_RATIO > data->d_size)
    return;

  gsize size = packing.ch_size;
  g_autofree gpointer bytes = g_try_malloc (size);

  if (bytes == NULL)
    return;

  bd_malloc_expect_use (bytes, size);
  if (libdeflate_zlib_decompress (decompressor, (const char *) data->d_buf + prefix_bytes,
                                  data->d_size - prefix_bytes, bytes, size,
                                  NULL) != LIBDEFLATE_SUCCESS)
    return;

  header->sh_flags &= ~(GElf_Xword) SHF_COMPRESSED;
  if (!gelf_update_shdr (section, header))
    return;

  data->d_buf = bytes;
  data->d_size = size;
  data->d_type = ELF_T_BYTE;
  self->inflated = g_slist_prepend (self->inflated, g_steal_pointer (&bytes));
}

void
bd_elf_file_inflate_dwarf (BdElfFile *self)
{
  struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor ();
  GElf_Shdr header;

  if (decompressor == NULL)
    return;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) != NULL && header.sh_type == SHT_PROGBITS &&
        (header.sh_flags & SHF_COMPRESSED) != 0 &&
        g_str_has_prefix (get_section_name (self, &header), ".debug_"))
      inflate_section (self, section, &header, decompressor);

  libdeflate_free_decompressor (decompressor);
}

/* The section headers are all that is ever written to, so they stay. */
void
bd_elf_file_drop_pages (const BdElfFile *self)
{
  GElf_Ehdr header;
  gsize size;

  if (self == NULL || !self->is_mapped || gelf_getehdr (self->elf, &header) == NULL)
    return;

  char *start = elf_rawfile (self->elf, &size);
  gsize page_bytes = (gsize) getpagesize ();

  madvise (start, MIN (size, header.e_shoff) / page_bytes * page_bytes, MADV_DONTNEED);
}

void
bd_elf_file_free (BdElfFile *self)
{
  if (self == NULL)
    return;

  elf_end (self->elf);
  bd_symbol_file_unref (self->file);
  g_free (self->build_id);
  g_free (self->image);
  g_slist_free_full (self->inflated, g_free);
  g_free (self);
}

Elf_Scn *
bd_elf_file_find_section (const BdElfFile *self, const char *name)
{
  GElf_Shdr header;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) != NULL && header.sh_type != SHT_NOBITS &&
        g_str_equal (get_section_name (self, &header), name))
      return section;

  return NULL;
}

gboolean
bd_elf_file_has_code (const BdElfFile *self)
{
  GElf_Shdr header;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) != NULL && (header.sh_flags & SHF_EXECINSTR) != 0)
      return header.sh_type != SHT_NOBITS;

  return TRUE;
}

gboolean
bd_elf_file_has_dwarf (const BdElfFile *self)
{
  return bd_elf_file_find_section (self, ".debug_info") != NULL ||
         bd_elf_file_find_section (self, ".zdebug_info") != NULL;
}

guint64
bd_elf_file_get_base (const BdElfFile *self)
{
  GElf_Phdr segment;

  for (int i = 0; gelf_getphdr (self->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD)
      return segment.p_vaddr;

  return 0;
}

gboolean
bd_elf_file_convert_offset (const BdElfFile *self, guint64 offset, guint64 *address)
{
  GElf_Phdr segment;

  for (int i = 0; gelf_getphdr (self->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && offset >= segment.p_offset &&
        offset - segment.p_offset < segment.p_filesz)
      {
        *address = offset - segment.p_offset + segment.p_vaddr;
        return TRUE;
      }

  return FALSE;
}

gboolean
bd_elf_file_has_pages (const BdElfFile *self, guint64 offset, guint64 size_bytes)
{
  /* The pages of the machine that mapped them were no larger than what divides both numbers. */
  guint64 bits = offset | size_bytes | MAX_PAGE_BYTES;
  guint64 page_bytes = bits & -bits;
  GElf_Phdr segment;

  for (int i = 0; gelf_getphdr (self->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && segment.p_offset < offset + page_bytes &&
        offset + size_bytes < segment.p_offset + segment.p_memsz + page_bytes)
      return TRUE;

  return FALSE;
}

char *
bd_elf_file_dup_text_hash (const BdElfFile *self)
{
  const Elf_Data *text = find_bytes (self, ".text");
  guint8 hash[TEXT_HASH_BYTES] = { 0 };

  if (text == NULL)
    return NULL;

  for (gsize i = 0; i < MIN (text->d_size, HASHED_TEXT_BYTES); i++)
    hash[i % sizeof hash] ^= ((const guint8 *) text->d_buf)[i];

  return bd_elf_format_id (hash, sizeof hash);
}
