#include "config.h"

#include <glib/gi18n.h>

#include "base/bd-tokens.h"
#include "symbols/bd-symbol-match.h"
#include "symbols/elf/bd-elf-file.h"
#include "symbols/jit/bd-runtime-code.h"

/* The list has no sizes. This keeps a symbol from naming code far away that the list lacks. */
#define MAX_FUNCTION_BYTES (128 << 10)

/* The list of one file, read as far as any look-up has needed it. Making up /proc/kallsyms takes
 * the kernel longer than all else here, and most of it is data that follows the code.
 */
typedef struct
{
  GMutex lock;
  BdInput *input;
  GError *error;
  BdByteColumn text;
} List;

typedef struct
{
  guint64 address;
  char type;
  BdSlice name;
  BdSlice module; /* in brackets; empty for the kernel itself */
} Entry;

static gboolean
parse_entry (BdSlice line, Entry *entry)
{
  if (!bd_tokens_take_hex (&line, &entry->address) || line.len < 3)
    return FALSE;

  entry->type = bd_tokens_take (&line).data[0];
  entry->name = bd_tokens_take_until (&line, '\t');
  entry->module = bd_slice_trim (line);
  return TRUE;
}

static gpointer
list_new (BdSymbolSearch *search, gconstpointer file)
{
  List *self = g_new0 (List, 1);

  g_mutex_init (&self->lock);
  self->input = bd_symbol_file_read (file, NULL, &self->error);
  return self;
}

static void
list_free (gpointer data)
{
  List *self = data;

  g_mutex_clear (&self->lock);
  g_clear_pointer (&self->input, bd_input_free);
  g_clear_error (&self->error);
  bd_column_clear (&self->text);
  g_free (self);
}

/* Gives the entry at @offset of the text, reading on if need be, and moves @offset past it. */
static gboolean
list_next (List *self, guint32 *offset, Entry *entry)
{
  g_auto (BdAllocator) allocator = { 0 };
  gboolean is_terminated;
  BdSlice line;

  while (*offset == self->text.len && self->input != NULL &&
         bd_input_read_line (self->input, &line, &is_terminated) && is_terminated)
    if (parse_entry (line, entry) && bd_column_reserve (&allocator, &self->text, line.len + 1))
      {
        bd_column_extend (&allocator, &self->text, line.data, line.len);
        bd_column_append (&allocator, &self->text, '\n');
      }

  if (*offset == self->text.len)
    return FALSE;

  BdSlice rest = { (const char *) self->text.items + *offset, self->text.len - *offset };

  line = bd_tokens_take_until (&rest, '\n');
  *offset = self->text.len - (guint32) rest.len;
  return parse_entry (line, entry);
}

/* Finds what to add to the list's addresses for those of the recording. */
static gboolean
find_shift (List *list, const BdKernelAnchor *anchor, guint64 *shift)
{
  Entry entry;

  *shift = 0;
  for (guint32 offset = 0; list_next (list, &offset, &entry);)
    if (anchor == NULL ? entry.address != 0 : bd_slice_is (entry.name, anchor->symbol))
      {
        *shift = anchor != NULL ? anchor->address - entry.address : 0;
        return entry.address != 0;
      }

  return FALSE;
}

/* Returns how much of the list matters. Its own symbols are sorted, and precede its modules'. */
static guint32
read_up_to (List *list, guint64 last_address)
{
  guint32 offset = 0;
  Entry entry;

  while (list_next (list, &offset, &entry))
    if (entry.module.len == 0 && entry.address > last_address && bd_slice_is (entry.name, "_etext"))
      break;

  return offset;
}

static void
offer_entry (BdSymbolMatch *match, const Entry *entry, const char *module, guint64 shift)
{
  char type = g_ascii_tolower (entry->type);
  gboolean is_code = (type == 't' || type == 'w') && !bd_slice_is (entry->name, "_etext");
  BdSymbol symbol = { entry->address + shift, entry->address + shift, entry->name };

  /* A module that was loaded since may lie where the recorded one did. */
  if (is_code && (module == NULL || bd_slice_is (entry->module, module)))
    {
      symbol.end += MIN (MAX_FUNCTION_BYTES, G_MAXUINT64 - symbol.start);
      symbol.rank = bd_symbol_rank (entry->name, entry->type == 'T', type == 'w');
    }

  /* In another boot, modules lie elsewhere, and not by the same shift. */
  if (entry->module.len == 0 || shift == 0)
    bd_symbol_match_offer_open (match, &symbol);
}

static gboolean
look_up_in_list (List *list,
                 const char *module,
                 const BdKernelAnchor *anchor,
                 BdLookup *lookup,
                 GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&list->lock);
  g_auto (BdSymbolMatch) match = { 0 };
  guint64 shift;
  Entry entry;

  if (list->input == NULL)
    {
      g_propagate_error (error, g_error_copy (list->error));
      return FALSE;
    }

  if (!find_shift (list, anchor, &shift))
    {
      g_set_error_literal (error, BD_ERROR, BD_ERROR_MALFORMED,
                           _ ("it lacks the kernel’s addresses, which only root may see"));
      return FALSE;
    }

  /* All reading comes first, because it moves the text that names point into. */
  guint32 end = read_up_to (
      list, module != NULL ? G_MAXUINT64 : lookup->addresses[lookup->n_addresses - 1] - shift);

  if (bd_symbol_match_init (&match, lookup))
    {
      for (guint32 offset = 0; offset < end && list_next (list, &offset, &entry);)
        offer_entry (&match, &entry, module, shift);

      bd_symbol_match_finish (&match);
      bd_symbol_match_add_names (&match, lookup);
    }

  return TRUE;
}

static gboolean
is_running_kernel (const BdLibraryId *id)
{
  g_autofree char *notes = NULL;
  gsize size = 0;
  Elf64_Nhdr note;

  g_file_get_contents ("/sys/kernel/notes", &notes, &size, NULL);
  for (gsize offset = 0; offset + sizeof note <= size;)
    {
      memcpy (&note, notes + offset, sizeof note);

      const char *owner = notes + offset + sizeof note;

      offset += sizeof note + (note.n_namesz + 3UL) / 4 * 4 + (note.n_descsz + 3UL) / 4 * 4;
      if (offset <= size && note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" &&
          memcmp (owner, "GNU", sizeof "GNU") == 0)
        {
          g_autofree char *running =
              bd_elf_format_id ((const guint8 *) owner + sizeof "GNU", note.n_descsz);

          return bd_library_id_matches_build_id (id, running);
        }
    }

  return FALSE;
}

static GPtrArray *
list_candidates (BdSymbolSearch *search, const BdLibraryId *id, const BdKernelAnchor *anchor)
{
  GPtrArray *candidates = bd_symbol_files_new ();
  g_autofree char *cached = g_build_filename (g_get_home_dir (), ".debug", BD_KERNEL_LIBRARY_NAME,
                                              id->build_id, "kallsyms", NULL);

  bd_symbol_search_add_given (search, "kallsyms", candidates);

  /* Only the anchor tells whether a list that the user did not choose is of the right boot. */
  if (anchor != NULL && *id->build_id != '\0')
    bd_symbol_candidates_add (candidates, cached);
  if (anchor != NULL && is_running_kernel (id))
    bd_symbol_candidates_add (candidates, "/proc/kallsyms");

  bd_symbol_search_add_beside (search, "kallsyms", candidates);
  return candidates;
}

BdSymbolFile *
bd_kallsyms_look_up (BdSymbolSearch *search,
                     const BdLibraryId *id,
                     const char *module,
                     const BdKernelAnchor *anchor,
                     BdLookup *lookup)
{
  g_autoptr (GPtrArray) candidates = list_candidates (search, id, anchor);

  for (guint i = 0; i < candidates->len; i++)
    {
      BdSymbolFile *file = candidates->pdata[i];
      g_autofree char *key = g_strconcat ("kallsyms\n", file->full_path, NULL);
      List *list = bd_symbol_search_ensure (search, key, list_new, file, list_free);
      g_autoptr (GError) error = NULL;

      if (look_up_in_list (list, module, anchor, lookup, &error))
        return g_ptr_array_steal_index (candidates, i);

      bd_refusal_add_error (&lookup->refusal, file, error);
    }

  return NULL;
}
