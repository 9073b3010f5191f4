#include "config.h"

#include "session/bd-side-names.h"

#include <glib/gi18n.h>

#include "base/bd-column.h"
#include "profile/bd-format.h"

/* Ways to cut a path into pieces, from the coarsest to the finest. */
typedef enum
{
  BY_FOLDER,
  BY_WORD,
  BY_LETTERS,
  N_CUTS,
} Cut;

static gboolean
is_separator (const char *path, const char *pos, Cut cut)
{
  if (*pos == '/' || cut == BY_FOLDER)
    return *pos == '/';

  /* A version such as 1.2 is one word. */
  if (cut == BY_WORD && *pos == '.' && pos > path && g_ascii_isdigit (pos[-1]) &&
      g_ascii_isdigit (pos[1]))
    return FALSE;

  return strchr ("-_. ", *pos) != NULL || (cut == BY_LETTERS && g_ascii_isdigit (*pos));
}

static GPtrArray *
cut_path (const char *path, Cut cut)
{
  GPtrArray *pieces = g_ptr_array_new_with_free_func (g_free);

  for (const char *start = path, *end = path; *end != '\0'; start = end + 1)
    {
      for (end = start; *end != '\0' && !is_separator (path, end, cut);)
        end++;
      if (end > start)
        g_ptr_array_add (pieces, g_strndup (start, (gsize) (end - start)));
    }

  return pieces;
}

/* The pieces that all of @paths have, in the order of the first. */
static GPtrArray *
find_shared_pieces (const char *const *paths, Cut cut)
{
  GPtrArray *shared = cut_path (paths[0], cut);

  for (const char *const *path = paths + 1; *path != NULL && shared->len > 0; path++)
    {
      g_autoptr (GPtrArray) pieces = cut_path (*path, cut);

      for (guint i = shared->len; i-- > 0;)
        if (!g_ptr_array_find_with_equal_func (pieces, shared->pdata[i], g_str_equal, NULL))
          g_ptr_array_remove_index (shared, i);
    }

  return shared;
}

/* Returns the last stretch of @own that @other lacks, or NULL. Folders are taken one at a time. */
static char *
find_difference (GPtrArray *own, GPtrArray *other, Cut cut)
{
  g_autoptr (GString) name = g_string_new (NULL);

  for (guint i = own->len; i-- > 0;)
    {
      gboolean is_shared =
          g_ptr_array_find_with_equal_func (other, own->pdata[i], g_str_equal, NULL);

      if (name->len > 0 && (is_shared || cut == BY_FOLDER))
        break;
      if (!is_shared)
        g_string_prepend (g_string_prepend (name, name->len > 0 ? "-" : ""), own->pdata[i]);
    }

  return name->len > 0 ? g_strdup (name->str) : NULL;
}

/* Returns a name for each side, or NULL unless both have one. */
static GStrv
tell_apart (const char *const *const paths[BD_N_SIDES], Cut cut)
{
  g_autoptr (GPtrArray) before = find_shared_pieces (paths[BD_BEFORE], cut);
  g_autoptr (GPtrArray) after = find_shared_pieces (paths[BD_AFTER], cut);
  g_autofree char *first = find_difference (before, after, cut);
  g_autofree char *second = find_difference (after, before, cut);

  return first != NULL && second != NULL ? g_strdupv ((char *[]){ first, second, NULL }) : NULL;
}

static gboolean
start_with_one_word (GStrv names)
{
  g_autoptr (GPtrArray) first = cut_path (names[BD_BEFORE], BY_WORD);
  g_autoptr (GPtrArray) second = cut_path (names[BD_AFTER], BY_WORD);

  return first->len > 0 && second->len > 0 && g_str_equal (first->pdata[0], second->pdata[0]);
}

static char *
dup_printable (const char *name)
{
  g_autofree char *valid = g_filename_display_name (name);

  return bd_format_printable (g_str_equal (name, "-") ? _ ("Standard input") : valid);
}

char *
bd_side_dup_name (const char *const *const paths[BD_N_SIDES], BdSideIndex side)
{
  for (Cut cut = BY_FOLDER; cut < N_CUTS; cut++)
    {
      g_auto (GStrv) names = tell_apart (paths, cut);

      if (names == NULL)
        continue;

      const char *const *const found[] = { (const char *[]){ names[BD_BEFORE], NULL },
                                           (const char *[]){ names[BD_AFTER], NULL } };
      g_auto (GStrv) shorter = start_with_one_word (names) ? tell_apart (found, BY_WORD) : NULL;

      return dup_printable ((shorter != NULL ? shorter : names)[side]);
    }

  g_autofree char *base = g_path_get_basename (paths[side][0]);
  g_autofree char *first = dup_printable (base);
  guint n_more = g_strv_length (bd_unconst (paths[side])) - 1;

  if (n_more == 0)
    return g_steal_pointer (&first);

  /* Translators: a file's name, and the number of further files. */
  return g_strdup_printf (ngettext ("%s and %u more", "%s and %u more", n_more), first, n_more);
}
