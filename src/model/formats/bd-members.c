#include "formats/bd-members.h"

#include "formats/bd-head.h"
#include "io/bd-decode.h"
#include "profile/bd-format.h"

typedef struct
{
  BdArchive *archive;
  const char *outer_name; /* of the archive, if it lies in another */
  GPtrArray *members;
  GHashTable *name_counts;
  GCancellable *cancellable;
} Survey;

static void
member_free (gpointer data)
{
  BdMember *self = data;

  g_free (self->name);
  g_clear_pointer (&self->archive, bd_archive_unref);
  g_free (self);
}

/* An archive may hold a name twice, and neither file is to hide the other. */
static char *
claim_name (const Survey *survey, const char *entry_name)
{
  g_autofree char *wanted = survey->outer_name != NULL
                                ? g_strjoin ("/", survey->outer_name, entry_name, NULL)
                                : g_strdup (entry_name);
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (survey->name_counts, wanted));
  char *name = NULL;

  do
    {
      g_free (name);
      name = ++count > 1 ? g_strdup_printf ("%s~%u", wanted, count) : g_strdup (wanted);
    }
  while (g_hash_table_contains (survey->name_counts, name));

  g_hash_table_insert (survey->name_counts, g_strdup (name), GUINT_TO_POINTER (1));
  g_hash_table_insert (survey->name_counts, g_strdup (wanted), GUINT_TO_POINTER (count));
  return name;
}

static gboolean
add_entry (const BdArchiveEntry *entry, BdByteSource *content, gpointer data, GError **error)
{
  const Survey *survey = data;
  g_autofree char *name = claim_name (survey, entry->name);
  g_autoptr (GError) failure = NULL;
  g_autoptr (BdByteSource) source = bd_byte_source_decode (content, &failure);
  g_autoptr (BdArchive) inner = NULL;
  const BdImporter *importer = NULL;
  BdHeadFindings findings = { 0 };

  if (source != NULL && survey->outer_name == NULL)
    bd_archive_detect (&source, &inner, survey->cancellable, &failure);
  if (g_cancellable_set_error_if_cancelled (survey->cancellable, error))
    return FALSE;

  if (inner != NULL)
    return bd_archive_foreach (
        inner, add_entry,
        &(Survey){ inner, name, survey->members, survey->name_counts, survey->cancellable }, error);

  if (failure == NULL)
    importer = bd_head_choose_importer (&source, &findings, &failure);

  BdMember *member = g_new0 (BdMember, 1);

  member->name = g_steal_pointer (&name);
  member->size_bytes = entry->size_bytes;
  member->is_profile = !g_error_matches (failure, BD_ERROR, BD_ERROR_UNKNOWN_FORMAT);
  member->is_doubtful = findings.is_doubtful;
  member->advice = findings.advice;
  member->format_title = importer != NULL ? importer->title : NULL;
  member->archive = member->is_profile ? bd_archive_ref (survey->archive) : NULL;
  member->position = entry->position;
  g_ptr_array_add (survey->members, member);
  return TRUE;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strverscmp ((*(BdMember *const *) a)->name, (*(BdMember *const *) b)->name);
}

GPtrArray *
bd_members_list (BdArchive *archive, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) members = g_ptr_array_new_with_free_func (member_free);
  g_autoptr (GHashTable) name_counts =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if (!bd_archive_foreach (archive, add_entry,
                           &(Survey){ archive, NULL, members, name_counts, cancellable }, error))
    return NULL;

  g_ptr_array_sort (members, compare_names);
  return g_steal_pointer (&members);
}

char *
bd_members_format (const GPtrArray *members, guint limit)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < MIN (members->len, limit); i++)
    {
      const BdMember *member = members->pdata[i];
      g_autofree char *name = bd_format_printable (member->name);

      g_string_append_printf (text, "\n  %s", name);
      if (member->advice != NULL)
        g_string_append_printf (text, ": %s", member->advice);
    }
  if (members->len > limit)
    g_string_append (text, "\n  …");

  return g_string_free (text, FALSE);
}
