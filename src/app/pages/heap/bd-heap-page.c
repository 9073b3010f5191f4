#include "config.h"

#include "app/pages/heap/bd-heap-page.h"

#include <glib/gi18n.h>

#include "app/bd-menus.h"
#include "app/pages/heap/bd-heap-details.h"
#include "profile/bd-format.h"
#include "report/results/bd-heap-tables.h"
#include "report/wording/bd-heap-text.h"
#include "widgets/bd-plain-text.h"

/* Among the columns of the paths. */
#define HOLD_COLUMN 3

/* The two halves share the page in proportion to their least heights. */
#define MIN_GROUPS_HEIGHT 130

static const struct
{
  const char *id;
  const char *title;
} listings[] = {
  [BD_HEAP_CLASSES] = { "classes", N_ ("Classes") },
  [BD_HEAP_DETACHED] = { "detached", N_ ("Detached DOM") },
  [BD_HEAP_DUPLICATES] = { "duplicates", N_ ("Duplicated Strings") },
};

struct _BdHeapPage
{
  BdPage parent_instance;

  BdDocument *document; /* one of these two is NULL */
  BdComparisonDocument *comparison;
  BdQuery *threads;              /* those of the document's query that the summary is for */
  BdFunctionIndex own_selection; /* what this page has last selected in the document */

  BdHeapListing listing;
  BdHeapTree *tree;
  BdHeapPaths *paths;
  BdObjectIndex example; /* of what the details are about, or BD_NONE */

  GtkBox *listings;
  GtkWidget *listing_buttons[G_N_ELEMENTS (listings)];
  GtkLabel *headline;
  GtkPaned *paned;
  BdTable *groups;
  GtkBox *paths_box;
  GtkLabel *subject;
  BdTable *path_table;
};

G_DEFINE_FINAL_TYPE (BdHeapPage, bd_heap_page, BD_TYPE_PAGE)

/* The group or the object that paths are wanted for. */
typedef struct
{
  BdHeapSummary *summary;
  guint32 group;
  BdObjectIndex object;
} Subject;

static void
subject_free (gpointer data)
{
  bd_heap_summary_unref (((Subject *) data)->summary);
  g_free (data);
}

static gpointer
find_paths (gpointer data, GCancellable *cancellable, GError **error)
{
  const Subject *subject = data;

  if (subject->object != BD_NONE)
    return bd_heap_paths_new_for_object (subject->summary, subject->object, error);

  return bd_heap_paths_new_for_groups (subject->summary, &subject->group, 1, error);
}

static void
clear_paths (BdHeapPage *self)
{
  bd_table_clear (self->path_table);
  g_clear_pointer (&self->paths, bd_heap_paths_free);
  bd_page_refresh_actions (self);
}

static void
paths_found_cb (gpointer owner, gpointer result, const GError *error)
{
  BdHeapPage *self = owner;

  if (error != NULL)
    {
      bd_table_show_error (self->path_table, error);
      return;
    }

  self->paths = result;
  bd_table_set_empty_text (self->path_table, _ ("No such object is new."));
  bd_table_set_column_visible (self->path_table, HOLD_COLUMN, self->paths->object != BD_NONE);
  bd_table_set_rows (self->path_table, self->paths, 0);
  if (self->paths->paths.len == 1)
    bd_table_expand (self->path_table, &(BdItem){ 0 }, 1);

  if (self->paths->n_paths_left_out > 0)
    {
      guint32 count = self->paths->n_paths_left_out;
      g_autofree char *rest = g_strdup_printf (
          ngettext ("%u smaller path is left out.", "%u smaller paths are left out.", count),
          count);
      g_autofree char *text = g_strjoin (" · ", gtk_label_get_text (self->subject), rest, NULL);

      gtk_label_set_text (self->subject, text);
    }
  bd_page_refresh_actions (self);
}

static const BdJobKind paths_job = { find_paths, paths_found_cb, subject_free,
                                     (GDestroyNotify) bd_heap_paths_free };

static void
show_details (BdHeapPage *self, guint32 group, BdObjectIndex object)
{
  self->example = group != BD_NONE ? self->tree->summary->groups.items[group].nearest : object;
  if (self->document != NULL)
    bd_page_set_details (BD_PAGE (self), bd_heap_details_new (self->tree->summary, group, object));
}

/* Either may be BD_NONE. */
static void
ask_why (BdHeapPage *self, guint32 group, BdObjectIndex object)
{
  const BdHeapSummary *summary = self->tree->summary;
  g_autofree char *text = bd_heap_describe_subject (summary, group, object);

  clear_paths (self);
  bd_show_line (self->subject, text);
  show_details (self, group, object);
  bd_table_set_empty_text (self->path_table,
                           *text == '\0' ? _ ("Select a class or an object.") : "");

  if (group == BD_NONE && object == BD_NONE)
    bd_job_cancel (bd_page_get_job (self, &paths_job));
  else
    bd_job_start (
        bd_page_get_job (self, &paths_job),
        g_memdup2 (&(Subject){ bd_heap_summary_ref (summary), group, object }, sizeof (Subject)));
}

static void
ask_about_row (BdHeapPage *self, BdItem item)
{
  const BdHeapRow *row = item != BD_NONE ? &self->tree->rows.items[item] : NULL;

  ask_why (self, row != NULL ? row->group : BD_NONE, row != NULL ? row->object : BD_NONE);
}

/* In the other views the class is a function, whose source can be shown. */
static void
share_selection (BdHeapPage *self)
{
  const BdHeapSummary *summary = self->tree->summary;

  if (self->document == NULL ||
      summary->request.profile != bd_document_get_profile (self->document))
    return;

  self->own_selection =
      self->example != BD_NONE
          ? bd_heap_find_function (summary->graph, self->example, summary->request.profile)
          : BD_NONE;
  bd_document_select_function (self->document, self->own_selection);
}

static void
group_selected_cb (BdHeapPage *self, BdItem item)
{
  ask_about_row (self, item);
  share_selection (self);
}

static void
group_activated_cb (GtkWidget *table)
{
  gtk_widget_activate_action (table, "table.toggle-expanded", NULL);
}

static void
path_selected_cb (BdHeapPage *self, BdItem item)
{
  if (item == BD_NONE)
    return;

  show_details (self, BD_NONE, bd_heap_path_item_get_object (self->paths, item));
  share_selection (self);
}

/* The question moves on to a holder. */
static void
path_activated_cb (BdHeapPage *self, BdItem item)
{
  if (item < self->paths->paths.len)
    gtk_widget_activate_action (GTK_WIDGET (self->path_table), "table.toggle-expanded", NULL);
  else
    ask_why (self, BD_NONE, bd_heap_path_item_get_object (self->paths, item));
}

/* A @line of 0 stands for any. */
static BdItem
find_row (BdHeapPage *self, const char *name, guint32 line)
{
  for (BdItem item = 0; item < self->tree->n_top_rows; item++)
    {
      const BdHeapGroup *group =
          &self->tree->summary->groups.items[self->tree->rows.items[item].group];

      if (g_str_equal (group->name, name) && (line == 0 || group->line == line))
        return item;
    }

  return BD_NONE;
}

static BdItem
find_selected_row (BdHeapPage *self)
{
  BdFunctionIndex function =
      self->document != NULL ? bd_document_get_selected_function (self->document) : BD_NONE;

  if (function == BD_NONE)
    return BD_NONE;

  const BdProfile *profile = bd_document_get_profile (self->document);

  return find_row (self, bd_profile_get_function_name (profile, function),
                   profile->functions[function].line);
}

/* The largest of the engine's classes are only the storage of the program's. */
static BdItem
suggest_row (BdHeapPage *self)
{
  const BdHeapSummary *summary = self->tree->summary;

  for (BdItem item = 0; item < self->tree->n_top_rows; item++)
    {
      const BdHeapGroup *group = &summary->groups.items[self->tree->rows.items[item].group];

      if (group->kind != BD_OBJECT_SYSTEM && group->nearest != BD_NONE &&
          !bd_heap_get_type (summary->graph, group->nearest)->is_global)
        return item;
    }

  return BD_NONE;
}

static void
select_row (BdHeapPage *self, BdItem item)
{
  bd_table_select (self->groups, item);
  ask_about_row (self, item);
}

/* A bad expression matches all, and the search box says what is wrong with it. */
static void
show_groups (BdHeapPage *self, const BdHeapSummary *summary)
{
  const char *search = bd_base_document_get_search (
      self->document != NULL ? (gpointer) self->document : self->comparison);
  g_autoptr (BdMatcher) matcher = *search != '\0' ? bd_matcher_new (search, NULL) : NULL;
  g_autoptr (BdHeapTree) old = self->tree;

  self->tree = bd_heap_tree_new (summary, matcher);
  bd_table_set_empty_text (self->groups, matcher != NULL ? _ ("No matches")
                                         : summary->request.n_bases > 0
                                             ? _ ("Nothing of this kind has changed.")
                                             : _ ("The heap has nothing of this kind."));
  bd_table_set_rows (self->groups, self->tree, 0);

  BdItem selected = find_selected_row (self);

  select_row (self, selected != BD_NONE ? selected : suggest_row (self));
  if (selected == BD_NONE && bd_table_get_n_rows (self->groups) > 0)
    bd_table_set_top_item (self->groups, bd_table_get_item (self->groups, 0));
}

static void
label_listing (BdHeapPage *self, BdHeapListing listing, gint64 bytes)
{
  g_autofree char *size = bd_format_value ((double) bytes, BD_UNIT_BYTES);
  g_autofree char *label = g_strdup_printf ("%s (%s)", _ (listings[listing].title), size);

  gtk_button_set_label (GTK_BUTTON (self->listing_buttons[listing]),
                        bytes > 0 ? label : _ (listings[listing].title));
}

static void
summarized_cb (gpointer owner, gpointer result, const GError *error)
{
  BdHeapPage *self = owner;
  g_autoptr (BdHeapSummary) summary = result;
  BdShownColumn shown[BD_N_HEAP_COLUMNS + 1];

  if (error != NULL)
    {
      bd_show_line (self->headline, error->message);
      bd_table_show_error (self->groups, error);
      bd_page_refresh_actions (self);
      return;
    }

  g_autofree char *headline = summary->request.n_bases > 0
                                  ? bd_heap_summary_describe_turnover (summary)
                                  : bd_heap_summary_dup_headline (summary);
  guint sorted = bd_heap_choose_columns (summary, shown);

  for (guint i = 0; i < BD_N_HEAP_COLUMNS; i++)
    {
      bd_table_set_column_visible (self->groups, i, !shown[i].is_hidden);
      bd_table_set_column_title (
          self->groups, i,
          bd_shown_column_get_title (&shown[i],
                                     bd_table_source_find (&bd_heap_tree_source, shown[i].id)));
    }

  bd_table_set_sort (self->groups, (BdSortOrder){ sorted, TRUE });
  bd_show_line (self->headline, headline);
  bd_show_tooltip (GTK_WIDGET (self->headline), headline);
  label_listing (self, BD_HEAP_DETACHED, summary->detached.retained_bytes);
  label_listing (self, BD_HEAP_DUPLICATES, summary->wasted_bytes);
  show_groups (self, summary);
}

static const BdJobKind summary_job = { (BdJobFunc) bd_heap_summary_new, summarized_cb,
                                       (GDestroyNotify) bd_heap_request_free,
                                       (GDestroyNotify) bd_heap_summary_unref };

/* Three files are a series. Of any other number, the first of each side are compared. */
static void
add_sides (BdHeapPage *self, BdHeapRequest *request)
{
  const GPtrArray *before = bd_comparison_document_get_side (self->comparison, BD_BEFORE);
  const GPtrArray *after = bd_comparison_document_get_side (self->comparison, BD_AFTER);

  request->bases[request->n_bases++] = bd_unconst (bd_document_get_profile (before->pdata[0]));
  request->profile = bd_unconst (bd_document_get_profile (after->pdata[0]));
  if (before->len + after->len == BD_HEAP_MAX_BASES + 1)
    request->bases[request->n_bases++] =
        bd_unconst (bd_document_get_profile ((before->len > 1 ? before : after)->pdata[1]));
}

static void
summarize (BdHeapPage *self)
{
  BdHeapRequest request = { .query = self->threads, .listing = self->listing };

  bd_job_cancel (bd_page_get_job (self, &paths_job));
  bd_job_cancel (bd_page_get_job (self, &summary_job));
  clear_paths (self);
  bd_table_clear (self->groups);
  bd_table_set_empty_text (self->groups, "");
  g_clear_pointer (&self->tree, bd_heap_tree_free);
  gtk_label_set_text (self->subject, "");
  gtk_label_set_text (self->headline, "");

  if (self->document != NULL)
    request.profile = bd_unconst (bd_document_get_profile (self->document));
  else if (!bd_comparison_document_is_empty (self->comparison))
    add_sides (self, &request);

  if (request.profile != NULL)
    bd_job_start (bd_page_get_job (self, &summary_job), bd_heap_request_copy (&request));
}

/* Returns whether they are other threads than before. */
static gboolean
follow_threads (BdHeapPage *self)
{
  const GArray *tracks = bd_document_get_query (self->document)->tracks;
  g_autoptr (BdQuery) old = self->threads;

  self->threads = bd_query_new (bd_document_get_profile (self->document));
  bd_query_set_tracks (self->threads, tracks != NULL ? (gconstpointer) tracks->data : NULL,
                       tracks != NULL ? tracks->len : 0);
  return old == NULL || !bd_query_equal (old, self->threads);
}

static void
bd_heap_page_update (BdPage *page, guint changes)
{
  BdHeapPage *self = BD_HEAP_PAGE (page);

  if (self->document != NULL ? follow_threads (self) || (changes & BD_CHANGED_PROFILE)
                             : (changes & BD_COMPARISON_DOCUMENT_SIDES) != 0)
    summarize (self);
  else if (self->document != NULL && self->tree != NULL &&
           bd_document_get_selected_function (self->document) != self->own_selection)
    {
      self->own_selection = bd_document_get_selected_function (self->document);
      select_row (self, find_selected_row (self));
    }
}

static void
search_changed_cb (BdHeapPage *self)
{
  if (self->tree != NULL && gtk_widget_get_root (GTK_WIDGET (self)) != NULL)
    show_groups (self, self->tree->summary);
}

static void
bd_heap_page_constructed (GObject *object)
{
  BdHeapPage *self = BD_HEAP_PAGE (object);
  gboolean is_comparison =
      bd_page_get_info (BD_PAGE (self))->commands == bd_heap_comparison_commands;

  G_OBJECT_CLASS (bd_heap_page_parent_class)->constructed (object);

  if (is_comparison)
    self->comparison = bd_page_get_comparison (BD_PAGE (self));
  else
    self->document = bd_page_get_document (BD_PAGE (self));

  for (BdHeapListing i = 0; i < G_N_ELEMENTS (listings); i++)
    self->listing_buttons[i] = bd_add_choice (
        self->listings, is_comparison ? "win.compare-heap-listing" : "win.heap-listing",
        listings[i].id, _ (listings[i].title), NULL);
  gtk_widget_set_visible (self->listing_buttons[BD_HEAP_DUPLICATES], !is_comparison);
  g_signal_connect_object (is_comparison ? (gpointer) self->comparison : self->document,
                           "notify::search", G_CALLBACK (search_changed_cb), self,
                           G_CONNECT_SWAPPED);
}

static void
bd_heap_page_finalize (GObject *object)
{
  BdHeapPage *self = BD_HEAP_PAGE (object);

  g_clear_pointer (&self->paths, bd_heap_paths_free);
  g_clear_pointer (&self->tree, bd_heap_tree_free);
  g_clear_pointer (&self->threads, bd_query_free);

  G_OBJECT_CLASS (bd_heap_page_parent_class)->finalize (object);
}

static void
bd_heap_page_class_init (BdHeapPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = bd_heap_page_constructed;
  G_OBJECT_CLASS (klass)->finalize = bd_heap_page_finalize;
  BD_PAGE_CLASS (klass)->update = bd_heap_page_update;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               BD_RESOURCES "/pages/heap/bd-heap-page.ui");
  gtk_widget_class_bind_template_child (widget_class, BdHeapPage, listings);
  gtk_widget_class_bind_template_child (widget_class, BdHeapPage, headline);
  gtk_widget_class_bind_template_child (widget_class, BdHeapPage, paned);
  gtk_widget_class_bind_template_child (widget_class, BdHeapPage, paths_box);
  gtk_widget_class_bind_template_child (widget_class, BdHeapPage, subject);
}

static void
bd_heap_page_init (BdHeapPage *self)
{
  static const BdShownColumn path_columns[] = {
    { "count" }, { "retained" }, { "name" }, { "hold", .width_chars = 14 }, { NULL }
  };
  BdShownColumn group_columns[BD_N_HEAP_COLUMNS + 1];

  gtk_widget_init_template (GTK_WIDGET (self));
  bd_heap_choose_columns (NULL, group_columns);
  self->own_selection = BD_NONE;
  self->groups = bd_table_new (_ ("Classes"), &bd_heap_tree_source, group_columns);
  self->path_table = bd_table_new (_ ("Retaining paths"), &bd_heap_path_source, path_columns);
  gtk_widget_set_vexpand (GTK_WIDGET (self->path_table), TRUE);
  gtk_widget_set_size_request (GTK_WIDGET (self->groups), -1, MIN_GROUPS_HEIGHT);
  gtk_paned_set_start_child (self->paned, GTK_WIDGET (self->groups));
  gtk_box_append (self->paths_box, GTK_WIDGET (self->path_table));

  g_signal_connect_swapped (self->groups, "selection-changed", G_CALLBACK (group_selected_cb),
                            self);
  g_signal_connect (self->groups, "activated", G_CALLBACK (group_activated_cb), NULL);
  g_signal_connect_swapped (self->path_table, "selection-changed", G_CALLBACK (path_selected_cb),
                            self);
  g_signal_connect_swapped (self->path_table, "activated", G_CALLBACK (path_activated_cb), self);
  bd_page_give_table_menu (self->groups, NULL);
  bd_page_give_table_menu (self->path_table, NULL);
}

static void
listing_cb (gpointer page, GVariant *id)
{
  BdHeapPage *self = page;

  for (BdHeapListing i = 0; i < G_N_ELEMENTS (listings); i++)
    if (i != self->listing && gtk_widget_get_visible (self->listing_buttons[i]) &&
        g_str_equal (listings[i].id, g_variant_get_string (id, NULL)))
      {
        self->listing = i;
        summarize (self);
      }
}

static GVariant *
get_listing (gpointer page)
{
  return g_variant_new_string (listings[BD_HEAP_PAGE (page)->listing].id);
}

static void
select_cb (gpointer page, GVariant *name)
{
  BdHeapPage *self = page;

  if (self->tree == NULL)
    return;

  bd_table_select (self->groups, find_row (self, g_variant_get_string (name, NULL), 0));
  group_selected_cb (self, bd_table_get_selected (self->groups));
}

static void
show_source_cb (gpointer page, GVariant *parameter)
{
  if (BD_HEAP_PAGE (page)->tree == NULL)
    return;

  share_selection (page);
  gtk_widget_activate_action (page, "win.show-source", NULL);
}

static GVariant *
get_headline (gpointer page)
{
  return g_variant_new_string (gtk_label_get_text (BD_HEAP_PAGE (page)->headline));
}

/* One on each line. */
static GVariant *
get_paths (gpointer page)
{
  const BdHeapPaths *paths = BD_HEAP_PAGE (page)->paths;
  g_autoptr (GString) lines = g_string_new (NULL);

  for (guint32 i = 0; paths != NULL && i < paths->paths.len; i++)
    {
      g_autofree char *text = bd_heap_describe_path (paths, &paths->paths.items[i]);
      g_autofree char *line = bd_format_printable (text);

      g_string_append_printf (lines, "%s%s", i > 0 ? "\n" : "", line);
    }

  return g_variant_new_string (lines->str);
}

static const BdCommand commands[] = {
  { "heap-listing", listing_cb, "s", .get_state = get_listing },
  { "heap-select", select_cb, "s" },
  { "heap-show-source", show_source_cb },
  { "heap-summary", .get_state = get_headline },
  { "heap-paths", .get_state = get_paths },
  { NULL },
};

const BdCommand bd_heap_comparison_commands[] = {
  { "compare-heap-listing", listing_cb, "s", .get_state = get_listing },
  { "compare-heap-select", select_cb, "s" },
  { "compare-heap-summary", .get_state = get_headline },
  { "compare-heap-paths", .get_state = get_paths },
  { NULL },
};

const BdPageInfo bd_heap_page_info = {
  .name = "heap",
  /* Translators: the view with the objects of a heap snapshot. Keep it short. */
  .title = N_ ("Heap"),
  .get_type = bd_heap_page_get_type,
  .has_own_matches = TRUE,
  .is_available = bd_profile_has_heap,
  .commands = commands,
};
