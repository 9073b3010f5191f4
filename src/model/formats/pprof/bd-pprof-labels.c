#include "formats/pprof/bd-pprof-convert.h"

#include <stdlib.h>

/* Of a key or a value, in a track's name. */
#define MAX_SHOWN_BYTES 200
#define MAX_SHOWN_LABELS 32

/* The keys whose value is a member of a BdPprofContext. */
#define MEMBER(name) G_STRUCT_OFFSET (BdPprofContext, name)
#define NO_MEMBER (-1)

static const struct
{
  const char *name;
  glong member;
} known_keys[] = {
  { "pid", MEMBER (pid) },
  { "process_id", MEMBER (pid) },
  { "tid", MEMBER (tid) },
  { "thread_id", MEMBER (tid) },
  { "process", MEMBER (process_name) },
  { "process_name", MEMBER (process_name) },
  { "comm", MEMBER (process_name) },
  { "thread", MEMBER (thread_name) },
  { "thread_name", MEMBER (thread_name) },
  { "thread_comm", MEMBER (thread_name) },
  { "allocation_class", MEMBER (object_class) },
  { "object_type", MEMBER (object_class) },
  { "timestamp_ns", MEMBER (time_ns) },
  { "end_timestamp_ns", MEMBER (time_ns) },
  { "pprof::base", MEMBER (is_baseline) },
};

typedef struct
{
  const char *key;
  const char *text;
} Pair;

/* Writers join the words of a key with `_`, `.`, `-` or a space. */
static glong
classify (BdSlice name)
{
  char plain[24];

  if (name.len >= sizeof plain)
    return NO_MEMBER;

  g_strlcpy (plain, name.data, sizeof plain);
  g_strdelimit (plain, " .-", '_');
  for (gsize i = 0; i < G_N_ELEMENTS (known_keys); i++)
    if (g_ascii_strcasecmp (plain, known_keys[i].name) == 0)
      return known_keys[i].member;

  return NO_MEMBER;
}

static BdStringId
add_value (const BdPprofDocument *document, BdBuilder *builder, const BdPprofLabel *label)
{
  if (label->text != 0)
    return bd_builder_add_slice (builder, bd_pprof_document_get_string (document, label->text));

  return bd_builder_add_number (builder, label->number);
}

static BdPprofContext
read_known (const BdPprofDocument *document, BdBuilder *builder, const BdPprofSample *sample)
{
  BdPprofContext context = { .time_ns = BD_TIME_NEVER };

  for (guint32 i = 0; i < sample->n_labels; i++)
    {
      const BdPprofLabel *label = &document->labels.items[sample->first_label + i];
      glong member = classify (bd_pprof_document_get_string (document, label->key));

      if (member == MEMBER (time_ns) && label->text == 0)
        context.time_ns = label->number;
      else if (member == MEMBER (is_baseline))
        context.is_baseline = TRUE;
      else if (member != MEMBER (time_ns) && member != NO_MEMBER)
        G_STRUCT_MEMBER (BdStringId, &context, member) = add_value (document, builder, label);
    }

  return context;
}

static int
compare_pairs (const void *a, const void *b)
{
  const Pair *first = a, *second = b;
  int order = strncmp (first->key, second->key, MAX_SHOWN_BYTES);

  return order != 0 ? order : strncmp (first->text, second->text, MAX_SHOWN_BYTES);
}

/* Go writes a sample's labels in any order, so they are sorted. */
static void
join_others (const BdPprofDocument *document, const BdPprofSample *sample, GString *out)
{
  Pair pairs[MAX_SHOWN_LABELS];
  gsize n_pairs = 0;

  for (guint32 i = 0; i < sample->n_labels && n_pairs < MAX_SHOWN_LABELS; i++)
    {
      const BdPprofLabel *label = &document->labels.items[sample->first_label + i];
      BdSlice key = bd_pprof_document_get_string (document, label->key);

      if (label->text != 0 && classify (key) == NO_MEMBER)
        pairs[n_pairs++] =
            (Pair){ key.data, bd_pprof_document_get_string (document, label->text).data };
    }

  qsort (pairs, n_pairs, sizeof *pairs, compare_pairs);
  g_string_truncate (out, 0);
  for (gsize i = 0; i < n_pairs; i++)
    g_string_append_printf (out, "%s%.*s=%.*s", i > 0 ? ", " : "", MAX_SHOWN_BYTES, pairs[i].key,
                            MAX_SHOWN_BYTES, pairs[i].text);
}

static void
read_others (BdPprofDocument *document, BdBuilder *builder, BdPprofContext *contexts)
{
  g_autoptr (GHashTable) sets = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint32 i = 0; i < document->samples.len; i++)
    {
      join_others (document, &document->samples.items[i], text);
      contexts[i].others = bd_builder_add_string (builder, text->str);
      g_hash_table_add (sets, GUINT_TO_POINTER (contexts[i].others));

      if (g_hash_table_size (sets) > BD_PPROF_MAX_LABEL_SETS)
        {
          for (guint32 earlier = 0; earlier <= i; earlier++)
            contexts[earlier].others = 0;
          bd_builder_warn (builder, BD_WARN_TOO_MANY_LABEL_SETS, BD_PPROF_MAX_LABEL_SETS);
          return;
        }
    }
}

BdPprofContext *
bd_pprof_labels_interpret (BdPprofDocument *document, BdBuilder *builder)
{
  BdPprofContext *contexts =
      bd_allocator_new0 (document->allocator, BdPprofContext, document->samples.len);
  gboolean has_threads = FALSE;

  if (contexts == NULL)
    return NULL;

  for (guint32 i = 0; i < document->samples.len; i++)
    {
      contexts[i] = read_known (document, builder, &document->samples.items[i]);
      has_threads = has_threads || contexts[i].tid != 0 || contexts[i].thread_name != 0;
    }

  if (!has_threads && document->labels.len > 0)
    read_others (document, builder, contexts);

  return contexts;
}
