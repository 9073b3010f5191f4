#include "formats/pprof/bd-pprof-convert.h"

#include <time.h>

#include "symbols/names/bd-demangle.h"

/* pprof's engine takes linear time, but PCRE backtracks, so an expression from a file needs bounds.
 * The first two hold for one name, and the others for all names together. Real expressions take a
 * few hundred steps and a few microseconds for a name.
 */
#define MATCH_LIMITS "(*LIMIT_MATCH=100000)(*LIMIT_HEAP=16384)"
#define MAX_NAME_BYTES 4096
#define BASE_BUDGET_NS 1000000000
#define BUDGET_PER_NAME_NS 100000

static gint64
get_cpu_time_ns (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * G_GINT64_CONSTANT (1000000000) + now.tv_nsec;
}

/* An expression must match the whole of a name. */
static GRegex *
compile (BdSlice expression)
{
  g_autofree char *whole = g_strconcat (MATCH_LIMITS "^(", expression.data, ")$", NULL);

  return g_regex_new (whole, G_REGEX_RAW | G_REGEX_ANCHORED, G_REGEX_MATCH_DEFAULT, NULL);
}

/* Returns how many bytes at the start of @text are part of a name though they have brackets. */
static gsize
measure_bracketed_word (const char *text)
{
  static const char *const words[] = { "(anonymous namespace)", "operator()" };

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (g_str_has_prefix (text, words[i]))
      return strlen (words[i]);

  return 0;
}

/* Gives the text that pprof matches: the name up to its arguments (simplifyFunc in its prune.go).
 * Where pprof demangles the name itself, the template arguments are gone too.
 */
static void
simplify_name (const BdPprofDocument *document, const BdPprofFunction *function, GString *out)
{
  BdSlice name = bd_pprof_document_get_string (document, function->name);
  BdSlice system_name = bd_pprof_document_get_string (document, function->system_name);
  gboolean is_raw = name.len == 0 || name.data == system_name.data;
  BdSlice symbol = is_raw ? system_name : name;
  g_autofree char *demangled = bd_demangle (symbol);
  const char *start = demangled != NULL ? demangled : symbol.data;
  gboolean has_templates =
      is_raw && symbol.len > 0 && strstr (start, ".<") == NULL && strchr (start, '>') != NULL;
  guint depth = 0;

  g_string_truncate (out, 0);
  for (const char *c = start + (*start == '.'); *c != '\0' && out->len < MAX_NAME_BYTES; c++)
    {
      gsize n_kept = depth == 0 ? measure_bracketed_word (c) : 0;

      if (n_kept > 0)
        {
          g_string_append_len (out, c, (gssize) n_kept);
          c += n_kept - 1;
        }
      else if (has_templates && *c == '<')
        depth++;
      else if (depth > 0)
        depth -= *c == '>';
      else if (*c == '(')
        break;
      else
        g_string_append_c (out, *c);
    }
}

static gboolean
matches (const GRegex *regex, const GString *name, GError **error)
{
  return g_regex_match_full (regex, name->str, (gssize) name->len, 0, G_REGEX_MATCH_DEFAULT, NULL,
                             error);
}

/* @keep may be NULL. Returns FALSE if a bound is passed. */
static gboolean
match_functions (const BdPprofDocument *document,
                 const GRegex *drop,
                 const GRegex *keep,
                 guint8 *dropped)
{
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  gint64 deadline_ns = get_cpu_time_ns () + BASE_BUDGET_NS;

  for (guint32 i = 0; i < document->functions.len; i++)
    {
      simplify_name (document, &document->functions.items[i], name);
      dropped[i] = name->len > 0 && matches (drop, name, &error) &&
                   (keep == NULL || !matches (keep, name, &error));

      deadline_ns += BUDGET_PER_NAME_NS;
      if (error != NULL || get_cpu_time_ns () > deadline_ns)
        return FALSE;
    }

  return TRUE;
}

guint8 *
bd_pprof_find_dropped_functions (const BdPprofDocument *document, BdBuilder *builder)
{
  if (document->drop_frames == 0 || document->functions.len == 0)
    return NULL;

  BdSlice keep_text = bd_pprof_document_get_string (document, document->keep_frames);
  g_autoptr (GRegex) drop =
      compile (bd_pprof_document_get_string (document, document->drop_frames));
  g_autoptr (GRegex) keep = keep_text.len > 0 ? compile (keep_text) : NULL;
  g_autofree guint8 *dropped =
      bd_allocator_new0 (document->allocator, guint8, document->functions.len);

  if (dropped == NULL)
    return NULL;

  if (drop == NULL || (keep == NULL && keep_text.len > 0) ||
      !match_functions (document, drop, keep, dropped))
    {
      bd_builder_warn (builder, BD_WARN_DROP_FRAMES_INVALID);
      return NULL;
    }

  return g_steal_pointer (&dropped);
}
