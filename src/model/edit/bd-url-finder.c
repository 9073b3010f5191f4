#include "edit/bd-url-finder.h"

#define MAX_HOST_LEN 253
#define MAX_IP_ADDRESS_LEN 45
#define MAX_WORDS_IN_FILE_NAME 4

static gboolean
is_one_of (char c, const char *set)
{
  return c != '\0' && strchr (set, c) != NULL;
}

static gboolean
ends_word (char c)
{
  return (guchar) c <= ' ' || c == '"' || c == '<' || c == '>';
}

static gboolean
is_host_char (char c)
{
  return g_ascii_isalnum (c) || c == '.' || c == '-';
}

static gboolean
starts_with_any (BdSlice text, const char *const *prefixes)
{
  for (; *prefixes != NULL; prefixes++)
    if (text.len >= strlen (*prefixes) &&
        g_ascii_strncasecmp (text.data, *prefixes, strlen (*prefixes)) == 0)
      return TRUE;

  return FALSE;
}

static BdSlice
rest_from (BdSlice text, const char *start)
{
  return bd_slice_between (start, bd_slice_end (text));
}

static BdSlice
take_host (BdSlice text)
{
  gsize len = 0;

  while (len < text.len && is_host_char (text.data[len]))
    len++;
  while (len > 0 && text.data[len - 1] == '.')
    len--;

  return (BdSlice){ text.data, len };
}

BdSlice
bd_url_finder_take_word (BdSlice *text)
{
  const char *end = bd_slice_end (*text);
  const char *start = text->data;

  while (start < end && ends_word (*start))
    start++;
  for (text->data = start; text->data < end && !ends_word (*text->data);)
    text->data++;
  text->len = (gsize) (end - text->data);

  return bd_slice_between (start, text->data);
}

/* Leaves out the punctuation that closes a sentence or a bracket around @address. */
static BdSlice
trim (BdSlice address)
{
  while (address.len > 1)
    if (is_one_of (address.data[address.len - 1], ")]}>.,;:'\""))
      address.len--;
    else if (bd_slice_has_suffix (address, "”"))
      address.len -= strlen ("”");
    else
      break;

  return address;
}

/* A site is also named without its subdomains, as in the names of processes. */
static void
learn_host (BdInterner *known, BdAllocator *allocator, BdSlice host)
{
  gboolean is_address = host.len > 0 && g_ascii_isdigit (host.data[host.len - 1]);
  const char *dot;

  if (bd_slice_is (host, "localhost"))
    bd_interner_add (known, allocator, host);

  while (host.len <= MAX_HOST_LEN && (dot = memchr (host.data, '.', host.len)) != NULL)
    {
      bd_interner_add (known, allocator, host);
      if (is_address)
        break;
      host = rest_from (host, dot + 1);
    }
}

void
bd_url_finder_learn (BdInterner *known, BdAllocator *allocator, BdSlice text)
{
  for (const char *mark; (mark = bd_slice_find (text, "://")) != NULL;)
    {
      text = rest_from (text, mark + strlen ("://"));
      if (text.len == 0 || ends_word (text.data[0]))
        continue;

      BdSlice url = trim (bd_url_finder_take_word (&text));
      const char *slash = memchr (url.data, '/', url.len);
      const char *at = memchr (url.data, '@', slash != NULL ? (gsize) (slash - url.data) : url.len);

      learn_host (known, allocator, take_host (at != NULL ? rest_from (url, at + 1) : url));
      if (slash != NULL && slash > url.data && rest_from (url, slash).len > 1)
        bd_interner_add (known, allocator, rest_from (url, slash));
    }
}

static gboolean
is_known_host (BdSlice host, const BdInterner *known)
{
  while (host.len <= MAX_HOST_LEN)
    {
      const char *dot = memchr (host.data, '.', host.len);

      if (bd_interner_find (known, host) != BD_NONE)
        return TRUE;
      if (dot == NULL)
        break;
      host = rest_from (host, dot + 1);
    }

  return FALSE;
}

/* @text starts with a name, which may be a scheme or a host. */
static gboolean
starts_url (BdSlice text, const BdInterner *known)
{
  static const char *const separators[] = { "://", ":\\/\\/", "%3A%2F%2F", "%253A%252F", NULL };
  static const char *const bare_schemes[] = {
    "about:", "blob:", "data:", "file:", "javascript:", "mailto:", "view-source:", NULL,
  };
  BdSlice name = take_host (text);
  BdSlice rest = rest_from (text, bd_slice_end (name));

  if (starts_with_any (rest, separators) || is_known_host (name, known))
    return TRUE;
  if (starts_with_any (text, (const char *const[]){ "www.", NULL }))
    return name.len > strlen ("www.");

  /* Two colons are C++. */
  return starts_with_any (text, bare_schemes) && rest.len > 1 && rest.data[1] != ':';
}

/* Whether @text starts like "10.0.0.1:80" or "[fd00::1]:80". Without its port, an address could be
 * the number of a version.
 */
static gboolean
starts_socket_address (BdSlice text)
{
  gboolean is_bracketed = text.data[0] == '[';

  if (!is_bracketed && !g_ascii_isdigit (text.data[0]))
    return FALSE;

  const char *end = memchr (text.data, is_bracketed ? ']' : ':',
                            MIN (text.len, MAX_IP_ADDRESS_LEN + strlen ("[]")));
  BdSlice port = end != NULL ? rest_from (text, end + is_bracketed) : BD_SLICE_EMPTY;

  if (port.len < 2 || port.data[0] != ':' || !g_ascii_isdigit (port.data[1]))
    return FALSE;

  g_autofree char *address = bd_slice_dup (bd_slice_between (text.data + is_bracketed, end));

  return g_hostname_is_ip_address (address);
}

static gboolean
has_query (BdSlice word)
{
  const char *mark = memchr (word.data, '?', word.len);

  return mark != NULL && mark + 1 < bd_slice_end (word) && g_ascii_isalpha (mark[1]) &&
         bd_slice_find (rest_from (word, mark), "=") != NULL;
}

static gboolean
follows_percent_escape (BdSlice word, gsize position)
{
  return position >= 3 && word.data[position - 3] == '%';
}

const char *
bd_url_finder_find_url (BdSlice word, const BdInterner *known)
{
  gboolean is_relative_url = has_query (word);

  for (gsize i = 0; i < word.len; i++)
    {
      BdSlice rest = rest_from (word, word.data + i);

      if (i > 0 && is_host_char (word.data[i - 1]) && !follows_percent_escape (word, i))
        continue;
      if (is_host_char (word.data[i]) && (is_relative_url || starts_url (rest, known)))
        return rest.data;
      if (starts_socket_address (rest))
        return rest.data;
      if (word.data[i] == '/' && i <= 1 &&
          (is_relative_url || bd_interner_find (known, trim (rest)) != BD_NONE))
        return rest.data;
    }

  /* The scheme may be a pattern, or may have been cut off. */
  return bd_slice_find (word, "://") != NULL ? word.data : NULL;
}

static gboolean
starts_path (BdSlice text)
{
  static const char *const starts[] = {
    "~/", "./", "../", ".\\", "..\\", "\\\\", "///", "file:/", NULL,
  };
  const char *c = text.data;

  if (text.len >= 2 && c[0] == '/' &&
      (g_ascii_isalnum (c[1]) || is_one_of (c[1], "._@$~") || (guchar) c[1] >= 0x80))
    return TRUE;
  if (text.len >= 4 && g_ascii_isalpha (c[0]) && c[1] == ':' &&
      (c[2] == '\\' || (c[2] == '/' && c[3] != '/')))
    return TRUE;

  return starts_with_any (text, starts);
}

/* Functions have slashes and dots too, as in net/http.init, so only these extensions count. */
static gboolean
has_file_extension (BdSlice word)
{
  static const char *const extensions[] = {
    "c",   "cc",   "cpp", "cxx",  "h",    "hh",   "hpp",   "inc",    "m",    "mm",  "S",
    "rs",  "go",   "py",  "rb",   "java", "kt",   "swift", "cs",     "php",  "js",  "mjs",
    "cjs", "jsx",  "ts",  "tsx",  "css",  "html", "wasm",  "map",    "json", "xml", "txt",
    "log", "toml", "db",  "data", "sym",  "so",   "dll",   "exe",    "pdb",  "jar", "o",
    "a",   "zip",  "gz",  "zst",  "png",  "jpg",  "pdf",   "sqlite",
  };

  for (const char *dot; (dot = memchr (word.data, '.', word.len)) != NULL;)
    {
      gsize len = 0;

      word = rest_from (word, dot + 1);
      while (len < word.len && (g_ascii_isalnum (word.data[len]) || word.data[len] == '_'))
        len++;
      for (gsize i = 0; i < G_N_ELEMENTS (extensions); i++)
        if (bd_slice_equal ((BdSlice){ word.data, len }, bd_slice_from_string (extensions[i])))
          return TRUE;
    }

  return FALSE;
}

static const char *
find_last_separator (BdSlice word)
{
  for (gsize i = word.len; i-- > 0;)
    if (word.data[i] == '/' || word.data[i] == '\\')
      return word.data + i;

  return NULL;
}

const char *
bd_url_finder_find_path (BdSlice word)
{
  static const char *const roots[] = {
    "/home/", "/Users/", "/root/", "/usr/", "/tmp/", "/var/", "/opt/", "/etc/", "/mnt/", NULL,
  };
  const char *separator = find_last_separator (word);

  if (separator == NULL)
    return NULL;

  gboolean is_relative =
      bd_slice_find (word, "://") == NULL && has_file_extension (rest_from (word, separator));

  for (gsize i = 0; i < word.len; i++)
    {
      BdSlice rest = rest_from (word, word.data + i);
      gboolean is_boundary = i == 0 || is_one_of (word.data[i - 1], "([{=:,;@'`") ||
                             bd_slice_has_suffix ((BdSlice){ word.data, i }, "“");

      if (starts_with_any (rest, roots) || (is_boundary && starts_path (rest)))
        return rest.data;
      if (is_boundary && is_relative && !is_one_of (rest.data[0], "([{'`") &&
          !bd_slice_has_prefix (rest, "“"))
        return rest.data;
    }

  return NULL;
}

/* Returns where a path ends that may go on, after a space, in @rest. */
static const char *
extend_path (BdSlice rest)
{
  const char *end = rest.data;

  for (guint n_words = 1; n_words < MAX_WORDS_IN_FILE_NAME && bd_slice_has_prefix (rest, " ");
       n_words++)
    {
      BdSlice word = bd_url_finder_take_word (&rest);

      if (word.len == 0 || starts_path (word) || bd_slice_find (word, "://") != NULL)
        break;
      if (find_last_separator (word) != NULL || has_file_extension (word))
        {
          end = bd_slice_end (word);
          n_words = 0;
        }
    }

  return end;
}

static gboolean
holds_document (BdSlice url)
{
  return starts_with_any (url, (const char *const[]){ "data:", "javascript:", NULL });
}

/* A URL or a path with a quotation mark or a brace inside was not encoded, so it may have spaces
 * too. */
static gboolean
is_unencoded (BdSlice word)
{
  BdSlice inside = trim (word);

  for (gsize i = 0; i < inside.len; i++)
    if (is_one_of (inside.data[i], "\"'{<") ||
        bd_slice_has_prefix (rest_from (inside, inside.data + i), "“"))
      return TRUE;

  /* In `?q=" a"`, what looks like a closing mark opens the value. */
  return inside.len < word.len && is_one_of (inside.data[inside.len], "\"'") &&
         bd_slice_has_suffix (inside, "=");
}

BdSlice
bd_url_finder_take (BdSlice text, gboolean is_path)
{
  BdSlice word = { text.data, 0 };

  while (word.len < text.len && (guchar) text.data[word.len] > ' ')
    word.len++;

  if (is_unencoded (word))
    return text;
  if (holds_document (word))
    return trim (text);
  if (!is_path && !bd_slice_has_prefix (word, "file:"))
    return trim (word);

  return trim (bd_slice_between (text.data, extend_path (rest_from (text, bd_slice_end (word)))));
}

/* Leaves out the line and column in "app.js:12:3". */
static BdSlice
drop_position (BdSlice name)
{
  for (gsize len = name.len; len > 0 && is_one_of (name.data[len - 1], ":0123456789[])"); len--)
    if (name.data[len - 1] == ':')
      name.len = len - 1;

  return name;
}

BdSlice
bd_url_finder_get_path_name (BdSlice path)
{
  while (path.len > 0 && is_one_of (path.data[path.len - 1], "/\\"))
    path.len--;

  const char *separator = find_last_separator (path);

  return drop_position (separator != NULL ? rest_from (path, separator + 1) : path);
}

BdSlice
bd_url_finder_get_url_name (BdSlice url)
{
  gsize len = 0;

  while (len < url.len && !is_one_of (url.data[len], "?#"))
    len++;

  return holds_document (url) ? BD_SLICE_EMPTY
                              : bd_url_finder_get_path_name ((BdSlice){ url.data, len });
}

gboolean
bd_url_finder_is_of_system (BdSlice path)
{
  static const char *const folders[] = {
    "/bin/",      "/sbin/",        "/lib/",       "/lib64/",       "/usr/bin/",
    "/usr/sbin/", "/usr/lib/",     "/usr/lib64/", "/usr/libexec/", "/System/",
    "/apex/",     "C:\\Windows\\", NULL,
  };

  return starts_with_any (path, folders);
}
