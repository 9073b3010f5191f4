#include <archive.h>
#include <archive_entry.h>

#include "bd-test-folder.h"
#include "bd-test.h"
#include "session/bd-compare-request.h"
#include "session/bd-save-request.h"

#define N_ROUNDS 40

static char *
put (const char *name, const char *text)
{
  char *path = g_build_filename (bd_test_get_folder (), name, NULL);

  g_assert_true (g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return path;
}

static char *
save_random_profile (GRand *rand, const char *name)
{
  g_autoptr (BdProfile) profile = bd_test_random_profile (rand);
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autoptr (BdJobInput) shown = bd_job_input_new (profile, query);
  char *path = g_build_filename (bd_test_get_folder (), name, NULL);
  const BdSaveRequest request = { shown, .path = path, .options = { bd_exporters[0] } };
  g_autofree char *loss = bd_save_request_run (&request, NULL, NULL);

  g_assert_cmpstr (loss, ==, "");
  return path;
}

static BdJobInput *
open_or_abort (const BdOpenRequest *request)
{
  g_autoptr (GError) error = NULL;
  BdJobInput *opened = bd_open_request_run (request, NULL, &error);

  g_assert_no_error (error);
  return opened;
}

/* The command line edits as it opens, and the window edits what it has on show. */
static void
test_editing_later_gives_the_same (void)
{
  g_autoptr (BdSession) session = bd_session_new (NULL, BD_SYMBOL_SEARCH_LOCAL, NULL);
  g_autofree char *rules = put ("rules.toml", "[[labels]]\nname = 'L'\nfuncPrefixes = ['f1']\n");

  for (guint32 seed = 0; seed < N_ROUNDS; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autofree char *first = save_random_profile (rand, "first.json");
      g_autofree char *second = save_random_profile (rand, "second.json");
      char *joined[] = { second, NULL };
      char *labels[] = { rules, NULL };
      gboolean joins = g_rand_boolean (rand);
      BdOpenRequest open = { session, (char *[]){ first, NULL } };

      open.choice.hide_idle = g_rand_boolean (rand);
      open.choice.has_frames = TRUE;
      open.choice.frames = g_rand_int_range (rand, BD_FRAMES_ALL, BD_FRAMES_NATIVE + 1);

      g_autoptr (BdJobInput) shown = open_or_abort (&open);
      BdEditRequest edit = { session, shown };

      edit.edits.joined_paths = joins ? joined : NULL;
      edit.edits.label_sources = g_rand_boolean (rand) ? labels : NULL;
      edit.edits.keep_shown = !joins && g_rand_boolean (rand);
      edit.edits.merge_runs = g_rand_boolean (rand);
      edit.edits.strip = g_rand_boolean (rand) ? BD_STRIP_PATHS : 0;

      g_autoptr (BdJobInput) later = bd_edit_request_run (&edit, NULL, NULL);

      open.edits = edit.edits;

      g_autoptr (BdJobInput) at_once = open_or_abort (&open);
      g_autofree char *expected = bd_test_dump_profile (at_once->profile);
      g_autofree char *found = bd_test_dump_profile (later->profile);

      g_assert_cmpstr (found, ==, expected);
      g_ptr_array_unref (edit.edits.label_rules);
    }
}

/* A label that came into the focused path would leave nothing on show. */
static void
test_labels_end_a_focus_on_a_call_path (void)
{
  g_autoptr (BdProfile) profile = bd_test_load ("main;parse 3\nmain;draw 1\n");
  g_autoptr (BdQuery) query = bd_query_new (profile);
  g_autofree char *rules = put ("rules.toml", "[[labels]]\nname = 'L'\nfuncPrefixes = ['parse']\n");
  const BdFunctionIndex call_path[] = { bd_test_find_function (profile, "main"),
                                        bd_test_find_function (profile, "parse") };
  g_autoptr (BdTransform) focus =
      bd_transform_new (BD_TRANSFORM_FOCUS_SUBTREE, BD_FRAMES_ALL, call_path, 2);
  g_autoptr (BdEditRequest) edit = g_new0 (BdEditRequest, 1);

  edit->session = bd_session_new (NULL, BD_SYMBOL_SEARCH_LOCAL, NULL);
  edit->edits.label_sources = g_strdupv ((char *[]){ rules, NULL });
  g_assert_true (bd_edit_plan_preserves_query (&edit->edits, query));
  bd_query_add_transform (query, focus);
  g_assert_false (bd_edit_plan_preserves_query (&edit->edits, query));

  edit->shown = bd_job_input_new (profile, query);

  g_autoptr (BdJobInput) edited = bd_edit_request_run (edit, NULL, NULL);
  g_autofree char *folded = bd_test_fold (edited->profile, edited->query);

  g_assert_nonnull (strstr (folded, "main;L;parse 3\n"));
}

/* The window selects in a side's first file, and the command line names threads for all. */
static void
test_a_side_follows_its_first_file (void)
{
  g_autoptr (BdProfile) run =
      bd_test_load ("[{`ph`:`M`,`name`:`thread_name`,`pid`:1,`tid`:1,`args`:{`name`:`ui`}},"
                    " {`ph`:`X`,`name`:`draw`,`pid`:1,`tid`:1,`ts`:0,`dur`:4000},"
                    " {`ph`:`X`,`name`:`load`,`pid`:1,`tid`:2,`ts`:0,`dur`:9000}]");
  g_autoptr (BdProfile) later_run =
      bd_test_load ("[{`ph`:`M`,`name`:`thread_name`,`pid`:7,`tid`:9,`args`:{`name`:`ui`}},"
                    " {`ph`:`X`,`name`:`load`,`pid`:7,`tid`:8,`ts`:50000,`dur`:9000},"
                    " {`ph`:`X`,`name`:`draw`,`pid`:7,`tid`:9,`ts`:50000,`dur`:2000}]");
  char ui[] = "ui";
  char range[] = "1..5";
  const BdQueryChoice choice = { .tracks.threads = (char *[]){ ui, NULL }, .range = range };
  g_autoptr (BdQuery) selected = bd_query_choice_resolve (&choice, run, NULL);
  g_autoptr (BdQuery) all = bd_query_new (run);
  g_autoptr (BdQuery) all_later = bd_query_new (later_run);
  BdCompareRequest requests[] = { { 0 }, { .side_choices[BD_BEFORE] = choice } };

  for (gsize i = 0; i < G_N_ELEMENTS (requests); i++)
    {
      bd_compare_request_add_file (&requests[i], BD_BEFORE, "a", "a", run, i == 0 ? selected : all);
      bd_compare_request_add_file (&requests[i], BD_BEFORE, "b", "b", later_run, all_later);
      bd_compare_request_add_file (&requests[i], BD_AFTER, "a", "a", run, all);

      g_autoptr (BdCompareResult) result = bd_compare_request_run (&requests[i], NULL, NULL);
      const BdRun *runs[] = { bd_side_get_run (result->comparison->sides[BD_BEFORE], 0),
                              bd_side_get_run (result->comparison->sides[BD_BEFORE], 1),
                              bd_side_get_run (result->comparison->sides[BD_AFTER], 0) };
      const char *expected[] = { "draw 3000000\n", "draw 1000000\n",
                                 "draw 4000000\nload 9000000\n" };

      for (gsize j = 0; j < G_N_ELEMENTS (runs); j++)
        {
          g_autofree char *folded = bd_test_fold (runs[j]->profile, runs[j]->query);

          g_assert_cmpstr (folded, ==, expected[j]);
        }
      g_array_unref (requests[i].files);
    }
}

static char *
put_archive (const char *text)
{
  char *path = g_build_filename (bd_test_get_folder (), "runs.tar", NULL);
  struct archive *archive = archive_write_new ();
  struct archive_entry *entry = archive_entry_new ();

  archive_write_set_format_ustar (archive);
  archive_write_open_filename (archive, path);
  archive_entry_set_pathname (entry, "run.folded");
  archive_entry_set_filetype (entry, AE_IFREG);
  archive_entry_set_size (entry, (la_int64_t) strlen (text));
  archive_write_header (archive, entry);
  archive_write_data (archive, text, strlen (text));
  archive_entry_free (entry);
  archive_write_free (archive);
  return path;
}

static guint
count_open_files (void)
{
  g_autoptr (GDir) folder = g_dir_open ("/proc/self/fd", 0, NULL);
  guint n_files = 0;

  while (g_dir_read_name (folder) != NULL)
    n_files++;

  return n_files;
}

static void
test_archives_close_with_their_session (void)
{
  g_autofree char *path = put_archive ("main;parse 3\n");
  guint n_files = count_open_files ();
  BdSession *session = bd_session_new (NULL, BD_SYMBOL_SEARCH_LOCAL, NULL);
  BdSession *next = bd_session_new (NULL, BD_SYMBOL_SEARCH_LOCAL, session);
  g_autoptr (BdJobInput) opened =
      open_or_abort (&(BdOpenRequest){ session, (char *[]){ path, NULL } });

  bd_session_unref (session);
  g_assert_cmpuint (count_open_files (), >, n_files);
  bd_session_unref (next);
  g_assert_cmpuint (count_open_files (), ==, n_files);
  bd_test_assert_folded (opened->profile, NULL, "main;parse 3\n");
}

static gpointer
copy_text (gpointer text, GCancellable *cancellable, GError **error)
{
  return g_strdup (text);
}

static void
append_text (gpointer log, gpointer result, const GError *error)
{
  g_autofree char *text = result;

  g_string_append (log, text);
}

static void
test_only_the_newest_run_of_a_job_counts (void)
{
  static const BdJobKind kind = { copy_text, append_text, g_free, g_free };
  g_autoptr (GString) log = g_string_new (NULL);
  g_autoptr (BdJobGroup) group = bd_job_group_new ();
  BdJob *job = bd_job_new (&kind, group, log);
  BdJob *dropped = bd_job_new (&kind, group, log);

  bd_job_start (dropped, g_strdup ("dropped"));
  bd_job_start (job, g_strdup ("old"));
  bd_job_start (job, g_strdup ("new"));
  bd_job_free (dropped);
  while (bd_job_group_is_busy (group))
    g_main_context_iteration (NULL, TRUE);

  g_assert_cmpstr (log->str, ==, "new");
  bd_job_free (job);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/session/editing-later-gives-the-same", test_editing_later_gives_the_same);
  g_test_add_func ("/session/labels-end-a-focus-on-a-call-path",
                   test_labels_end_a_focus_on_a_call_path);
  g_test_add_func ("/session/a-side-follows-its-first-file", test_a_side_follows_its_first_file);
  g_test_add_func ("/session/archives-close-with-their-session",
                   test_archives_close_with_their_session);
  g_test_add_func ("/session/only-the-newest-run-of-a-job-counts",
                   test_only_the_newest_run_of_a_job_counts);
  return g_test_run ();
}
