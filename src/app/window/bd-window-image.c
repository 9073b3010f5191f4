#include "config.h"

#include "app/window/bd-window-image.h"

#include <glib/gi18n.h>

#include "app/pages/bd-page-images.h"
#include "app/window/bd-window-compare.h"
#include "app/window/bd-window-private.h"
#include "base/bd-error.h"
#include "io/bd-output-file.h"
#include "paint/image/bd-image-file.h"

#define MIN_WIDTH 600
#define PNG_SCALE 2 /* so that it is sharp on any screen */

static BdPage *
get_pictured_page (BdWindow *self)
{
  if (self->workspace == NULL || self->view == NULL || !bd_page_info_has_image (self->view))
    return NULL;

  return bd_workspace_get_page (self->workspace, self->view);
}

static void
tell_failure (BdWindow *self, const char *message)
{
  bd_window_tell (self, _ ("Could Not Export the Image"), message);
}

/* The trees belong to the main thread, and painting takes time only by the pixel. */
static gboolean
write_image (BdWindow *self, BdPage *page, const char *path, GError **error)
{
  BdImageOptions options = { .width = MAX (gtk_widget_get_width (GTK_WIDGET (page)), MIN_WIDTH),
                             .scale = PNG_SCALE };

  if (!bd_image_guess_format (path, &options.format))
    {
      g_set_error_literal (error, BD_ERROR, BD_ERROR_UNKNOWN_FORMAT,
                           _ ("The name must end in .svg, .png or .pdf."));
      return FALSE;
    }

  if (!bd_page_check_image (page, self->view, error))
    return FALSE;

  g_auto (GStrv) inputs = bd_window_dup_paths (self);
  g_autoptr (BdOutputFile) file = bd_output_file_new (path, (gconstpointer) inputs, error);

  return file != NULL &&
         bd_page_write_image (page, self->view, &options, bd_output_file_get_output (file),
                              error) &&
         bd_output_file_commit (file, error);
}

static void
export_to (BdWindow *self, const char *path)
{
  BdPage *page = get_pictured_page (self);
  g_autoptr (GError) error = NULL;
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *message = g_strdup_printf (_ ("Exported “%s”"), name);

  if (page != NULL && write_image (self, page, path, &error))
    bd_window_notify (self, message);
  else if (error != NULL)
    tell_failure (self, error->message);
}

static void
chosen_cb (gpointer self, const GSList *files, gpointer data)
{
  const char *path = bd_chooser_peek_path (files);

  if (path != NULL)
    export_to (self, path);
  else if (files != NULL)
    tell_failure (self, _ ("Only a folder of this computer can be saved to."));
}

static void
export_image_cb (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  BdWindow *self = data;
  BdPage *page = get_pictured_page (self);
  g_autoptr (GError) error = NULL;

  if (page == NULL)
    return;

  /* Nobody is to choose a name only to hear that there is nothing to write. */
  if (!bd_page_check_image (page, self->view, &error))
    {
      tell_failure (self, error->message);
      return;
    }

  const char *title = bd_document_get_title (self->document);
  g_autofree char *name =
      g_strdup_printf ("%.*s-%s.svg", (int) strcspn (title, "."), title, self->view->name);

  bd_chooser_open (&self->chooser, self,
                   &(BdChooserRequest){ _ ("Export Image as SVG, PNG or PDF"),
                                        GTK_FILE_CHOOSER_ACTION_SAVE, _ ("_Export"), name,
                                        .chosen = chosen_cb });
}

static void
export_image_path_cb (GSimpleAction *action, GVariant *path, gpointer self)
{
  export_to (self, g_variant_get_bytestring (path));
}

static const GActionEntry actions[] = {
  { "export-image", export_image_cb },
  { "export-image-path", export_image_path_cb, "ay" },
};

void
bd_window_add_image_actions (BdWindow *self)
{
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}

void
bd_window_refresh_image_actions (BdWindow *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    bd_window_enable_action (self, actions[i].name, get_pictured_page (self) != NULL);
}
