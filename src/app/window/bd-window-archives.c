#include "config.h"

#include "app/window/bd-window-archives.h"

#include <glib/gi18n.h>

#include "app/window/bd-window-private.h"
#include "base/bd-error.h"
#include "formats/bd-archive-path.h"
#include "profile/bd-format.h"
#include "widgets/bd-plain-text.h"

#define LIST_WIDTH 440
#define MAX_LIST_HEIGHT 320
#define ROW_MARGIN 6

/* It lives as long as its dialog. */
typedef struct
{
  BdWindow *window;
  BdArchivePath place;
  AdwMessageDialog *dialog;
  GtkSelectionModel *selection;
} Offer;

static void
offer_free (gpointer data)
{
  Offer *self = data;

  bd_archive_path_clear (&self->place);
  g_signal_handlers_disconnect_by_data (self->selection, self);
  g_object_unref (self->selection);
  g_free (self);
}

/* The load has surveyed the archive, so this reads nothing. */
static gboolean
reopen (BdArchivePath *place, const BdSession *session, const char *path, const GError *error)
{
  g_autofree char *inside =
      g_str_has_suffix (path, "/") ? g_strdup (path) : g_strconcat (path, "/", NULL);

  return g_error_matches (error, BD_ERROR, BD_ERROR_BAD_QUERY) &&
         bd_archive_path_open (place, session->archives, inside, NULL, NULL);
}

static void
bind_row_cb (Offer *self, GtkListItem *item)
{
  const BdMember *member = self->place.profiles->pdata[gtk_list_item_get_position (item)];
  g_autofree char *name = bd_format_printable (member->name);
  g_autofree char *size = bd_format_value ((double) member->size_bytes, BD_UNIT_BYTES);
  g_autofree char *facts = g_strdup_printf (
      "%s · %s", member->format_title != NULL ? _ (member->format_title) : _ ("Damaged"), size);
  GtkWidget *row = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL,
                                 "margin-top", ROW_MARGIN, "margin-bottom", ROW_MARGIN, NULL);
  GtkWidget *subtitle = g_object_new (GTK_TYPE_LABEL, "label", facts, "xalign", 0.0f, NULL);

  gtk_widget_add_css_class (subtitle, "caption");
  gtk_widget_add_css_class (subtitle, "dim-label");
  gtk_box_append (GTK_BOX (row), g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0f,
                                               "ellipsize", PANGO_ELLIPSIZE_START, NULL));
  gtk_box_append (GTK_BOX (row), subtitle);
  gtk_list_item_set_child (item, row);
  bd_speak_name (gtk_widget_get_parent (row), name);
  bd_speak_description (gtk_widget_get_parent (row), facts);
}

static void
selection_changed_cb (Offer *self)
{
  g_autoptr (GtkBitset) chosen = gtk_selection_model_get_selection (self->selection);
  guint64 n_chosen = gtk_bitset_get_size (chosen);

  adw_message_dialog_set_response_enabled (self->dialog, "open", n_chosen > 0);
  adw_message_dialog_set_response_label (self->dialog, "open",
                                         n_chosen > 1 ? _ ("C_ompare") : _ ("_Open"));
}

static void
open_cb (Offer *self)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (guint i = 0; i < self->place.profiles->len; i++)
    if (gtk_selection_model_is_selected (self->selection, i))
      g_ptr_array_add (paths,
                       bd_archive_path_dup_path (&self->place, self->place.profiles->pdata[i]));

  if (paths->len > 0)
    bd_window_open (self->window, (gconstpointer) paths->pdata);
}

static void
row_activated_cb (Offer *self, guint position)
{
  if (!gtk_selection_model_is_selected (self->selection, position))
    gtk_selection_model_select_item (self->selection, position, TRUE);

  open_cb (self);
  gtk_window_close (GTK_WINDOW (self->dialog));
}

static GtkWidget *
create_list (Offer *self)
{
  GtkStringList *names = gtk_string_list_new (NULL);
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();

  for (guint i = 0; i < self->place.profiles->len; i++)
    gtk_string_list_append (names, ((const BdMember *) self->place.profiles->pdata[i])->name);

  self->selection = GTK_SELECTION_MODEL (gtk_multi_selection_new (G_LIST_MODEL (names)));
  gtk_selection_model_select_item (self->selection, 0, TRUE);
  g_signal_connect_swapped (self->selection, "selection-changed", G_CALLBACK (selection_changed_cb),
                            self);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_row_cb), self);

  GtkWidget *list = gtk_list_view_new (g_object_ref (self->selection), factory);

  gtk_widget_add_css_class (list, "navigation-sidebar");
  gtk_accessible_update_property (GTK_ACCESSIBLE (list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Profiles in the archive"), -1);
  g_signal_connect_swapped (list, "activate", G_CALLBACK (row_activated_cb), self);
  return list;
}

/* Takes what @place holds. */
static void
offer (BdWindow *window, BdArchivePath *place)
{
  Offer *self = g_new0 (Offer, 1);
  guint n_profiles = place->profiles->len;
  g_autofree char *title = bd_document_title_for_path (place->archive_path);
  g_autofree char *body = g_strdup_printf (
      ngettext ("“%s” holds %u profile. Select several to compare them.",
                "“%s” holds %u profiles. Select several to compare them.", n_profiles),
      title, n_profiles);

  self->window = window;
  self->place = *place;
  *place = (BdArchivePath){ 0 };
  self->dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (GTK_WINDOW (window), _ ("Choose a Profile"), body));

  GtkWidget *list = create_list (self);

  adw_message_dialog_set_extra_child (
      self->dialog,
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", list, "has-frame", TRUE, "hscrollbar-policy",
                    GTK_POLICY_NEVER, "propagate-natural-height", TRUE, "max-content-height",
                    MAX_LIST_HEIGHT, "width-request", LIST_WIDTH, NULL));
  adw_message_dialog_add_responses (self->dialog, "close", _ ("_Cancel"), "open", _ ("_Open"),
                                    NULL);
  adw_message_dialog_set_response_appearance (self->dialog, "open", ADW_RESPONSE_SUGGESTED);
  g_object_set_data_full (G_OBJECT (self->dialog), "offer", self, offer_free);
  g_signal_connect_swapped (self->dialog, "response::open", G_CALLBACK (open_cb), self);
  gtk_window_set_title (GTK_WINDOW (self->dialog), _ ("Choose a Profile"));
  gtk_window_present (GTK_WINDOW (self->dialog));
  gtk_widget_grab_focus (list);
}

/* Returns @plan with its archives' members in their place, or NULL if it has none. */
static BdLoadPlan *
expand_plan (const BdLoadPlan *plan,
             const BdSession *session,
             const GPtrArray *documents,
             const GPtrArray *errors)
{
  g_autoptr (BdLoadPlan) expanded = bd_load_plan_new ();
  guint n_read = 0;

  for (guint i = 0; i < plan->paths->len; i++)
    {
      const char *path = plan->paths->pdata[i];
      BdSideIndex side = i < plan->n_before ? BD_BEFORE : BD_AFTER;
      gboolean was_read = n_read < documents->len &&
                          g_str_equal (path, bd_document_get_path (documents->pdata[n_read]));
      g_auto (BdArchivePath) place = { 0 };

      n_read += was_read;
      if (was_read || !reopen (&place, session, path, errors->pdata[i - n_read]))
        bd_load_plan_add (expanded, side, path);
      else
        for (guint j = 0; j < place.profiles->len; j++)
          {
            g_autofree char *member = bd_archive_path_dup_path (&place, place.profiles->pdata[j]);

            bd_load_plan_add (expanded, side, member);
          }
    }

  expanded->continues = plan->continues;
  for (BdSideIndex side = 0; side < BD_N_SIDES; side++)
    for (guint i = 0; i < plan->kept[side]->len; i++)
      bd_load_plan_keep (expanded, side, plan->kept[side]->pdata[i]);

  return expanded->paths->len > plan->paths->len ? g_steal_pointer (&expanded) : NULL;
}

gboolean
bd_window_follow_archives (BdWindow *self, const GPtrArray *documents, const GPtrArray *errors)
{
  const BdLoadPlan *plan = self->plan;
  g_auto (BdArchivePath) place = { 0 };

  if (errors->len == 0)
    return FALSE;

  if (plan->paths->len + plan->kept[BD_BEFORE]->len + plan->kept[BD_AFTER]->len > 1)
    {
      BdLoadPlan *expanded = expand_plan (plan, self->session, documents, errors);

      if (expanded != NULL)
        bd_window_load (self, expanded);
      return expanded != NULL;
    }

  if (!reopen (&place, self->session, plan->paths->pdata[0], errors->pdata[0]))
    return FALSE;

  bd_window_stop_loading (self);
  bd_window_refresh (self);
  offer (self, &place);
  return TRUE;
}
