#include "analysis/compare/bd-stable-name.h"

#include "base/bd-slice.h"

#define MIN_HEX_HASH 6
#define MIN_OTHER_HASH 8

/* Bundlers write hashes in hex, base 32 or base 64. A word changes between lower case, upper case
 * and digits a few times at most, as in "base64" or "TreeView"; a hash does so all along.
 */
static gboolean
is_hash (BdSlice word)
{
  gboolean is_hex = TRUE;
  gsize n_digits = 0;
  gsize n_upper = 0;
  gsize n_switches = 0;

  for (gsize i = 0; i < word.len; i++)
    {
      char letter = word.data[i];

      if (!g_ascii_isalnum (letter) && letter != '_')
        return FALSE;
      is_hex &= g_ascii_isxdigit (letter);
      n_digits += g_ascii_isdigit (letter);
      n_upper += g_ascii_isupper (letter);
      n_switches += i > 0 && g_ascii_isdigit (letter) != g_ascii_isdigit (word.data[i - 1]);
    }

  if (word.len < MIN_OTHER_HASH)
    return is_hex && word.len >= MIN_HEX_HASH && n_digits > 0;

  return is_hex || n_switches >= 2 || 3 * (n_upper + n_digits) >= word.len;
}

/* Appends a file's name without the hashes that follow a dot or a dash. */
static void
append_without_hashes (GString *stable, BdSlice name)
{
  const char *end = bd_slice_end (name);

  for (const char *start = name.data, *next; start < end; start = next)
    {
      for (next = start + 1; next < end && *next != '.' && *next != '-';)
        next++;
      if (start == name.data || !is_hash (bd_slice_between (start + 1, next)))
        g_string_append_len (stable, start, next - start);
    }
}

static void
append_file (GString *stable, BdSlice file)
{
  const char *start = file.data;
  const char *end = bd_slice_end (file);
  const char *scheme_end = bd_slice_find (file, "://");
  const char *query = memchr (start, '?', file.len);
  const char *fragment = scheme_end != NULL ? memchr (start, '#', file.len) : NULL;

  if (query != NULL)
    end = query;
  if (fragment != NULL && fragment < end)
    end = fragment;
  if (scheme_end != NULL && scheme_end < end)
    for (start = scheme_end + strlen ("://"); start < end && *start != '/';)
      start++;

  const char *name = start;

  for (const char *pos = start; pos < end; pos++)
    if (*pos == '/' || *pos == '\\')
      {
        g_string_append_c (g_string_append_len (stable, name, pos - name), '/');
        name = pos + 1;
      }

  append_without_hashes (stable, bd_slice_between (name, end));
}

void
bd_stable_name_of_file (GString *stable, const char *file)
{
  append_file (g_string_truncate (stable, 0), bd_slice_from_string (file));
}

void
bd_stable_name_of_library (GString *stable, const char *library)
{
  static const char *const jit_prefixes[] = { "jitted-", "jit-", "perf-" };
  const char *slash = strrchr (library, '/');
  const char *name = slash != NULL ? slash + 1 : library;
  const char *suffix = strstr (name, ".so.");

  g_string_truncate (stable, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (jit_prefixes); i++)
    if (g_str_has_prefix (name, jit_prefixes[i]) &&
        g_ascii_isdigit (name[strlen (jit_prefixes[i])]))
      name = "[JIT]";
  if (g_str_has_prefix (name, "[JIT]"))
    g_string_append (stable, "[JIT]");
  else if (suffix != NULL)
    append_without_hashes (stable, bd_slice_between (name, suffix + strlen (".so")));
  else
    append_without_hashes (stable, bd_slice_from_string (name));
}

gboolean
bd_stable_names_may_differ_by_hash (const char *name, const char *other)
{
  BdSlice word = { name, strcspn (name, ".-_") };
  BdSlice other_word = { other, strcspn (other, ".-_") };

  return g_strcmp0 (strrchr (name, '.'), strrchr (other, '.')) == 0 &&
         ((word.len > 0 && bd_slice_equal (word, other_word)) ||
          (is_hash (word) && is_hash (other_word)));
}

/* The JVM names a lambda's class by a counter and an address, as in "Foo$$Lambda$12/0x7f01.run". */
static void
erase_lambda_address (GString *name)
{
  const char *lambda = strstr (name->str, "$$Lambda");

  if (lambda == NULL)
    return;

  const char *start = lambda + strlen ("$$Lambda");
  const char *end = start + strspn (start, "$0123456789");

  if ((*end == '/' || *end == '.') && g_ascii_isdigit (end[1]))
    end += 1 + strspn (end + 1, "0123456789abcdefx");
  g_string_erase (name, start - name->str, end - start);
}

void
bd_stable_name_of_text (GString *stable, const char *text)
{
  g_string_truncate (stable, 0);

  for (const char *url; (url = strstr (text, "://")) != NULL;)
    {
      const char *end = url + strcspn (url, " )");

      while (url > text && g_ascii_isalpha (url[-1]))
        url--;
      g_string_append_len (stable, text, url - text);
      append_file (stable, bd_slice_between (url, end));
      text = end;
    }

  erase_lambda_address (g_string_append (stable, text));
}
