#include "config.h"

#include "widgets/bd-details-parts.h"

#include <glib/gi18n.h>

#include "profile/bd-excerpt.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-diagnostic-text.h"
#include "symbols/names/bd-symbol-name.h"
#include "widgets/bd-plain-text.h"
#include "widgets/bd-style.h"

#define MAX_ROW_NAME_CHARS 36

/* GTK finds a label's least size by wrapping it this narrow, and each line is shaped anew. */
#define MIN_PARAGRAPH_CHARS 14

#define CLASSES(...) ((const char *[]){ __VA_ARGS__, NULL })

static GtkWidget *
new_label (const char *text, const char *const *classes)
{
  g_autofree char *printable = bd_excerpt_line (text);

  return g_object_new (GTK_TYPE_LABEL, "label", printable, "xalign", 0.0, "css-classes", classes,
                       NULL);
}

static GtkWidget *
new_line (const char *text, const char *const *classes)
{
  GtkWidget *label = new_label (text, classes);

  g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1, "hexpand", TRUE,
                NULL);
  return label;
}

static GtkWidget *
new_paragraph (const char *text, const char *const *classes)
{
  GtkWidget *label = new_label (text, classes);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  /* A hyphen would pass for part of a name or a path. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  g_object_set (label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars",
                MIN_PARAGRAPH_CHARS, "max-width-chars", MIN_PARAGRAPH_CHARS, "hexpand", TRUE,
                "attributes", attributes, NULL);
  return label;
}

static void
append (GtkBox *self, GtkWidget *child, int space_above)
{
  if (gtk_widget_get_first_child (GTK_WIDGET (self)) != NULL)
    gtk_widget_set_margin_top (child, space_above);
  gtk_box_append (self, child);
}

/* Returns the last child if it has that @name. */
static GtkWidget *
get_open_group (GtkBox *self, const char *name)
{
  GtkWidget *last = gtk_widget_get_last_child (GTK_WIDGET (self));

  return last != NULL && g_str_equal (gtk_widget_get_name (last), name) ? last : NULL;
}

GtkBox *
bd_details_new (void)
{
  bd_style_ensure ();
  return g_object_new (GTK_TYPE_BOX, "css-classes", CLASSES ("bd-details"), "orientation",
                       GTK_ORIENTATION_VERTICAL, "margin-top", 14, "margin-bottom", 14,
                       "margin-start", 16, "margin-end", 16, NULL);
}

void
bd_details_add_title (GtkBox *self, const char *text)
{
  GtkWidget *label = new_paragraph (text, CLASSES ("heading"));

  gtk_label_set_selectable (GTK_LABEL (label), TRUE);
  append (self, label, 18);
}

void
bd_details_add_heading (GtkBox *self, const char *text)
{
  GtkWidget *label = new_paragraph (text, CLASSES ("caption-heading", "dim-label"));

  gtk_widget_set_margin_bottom (label, 3);
  append (self, label, 18);
}

void
bd_details_add_note (GtkBox *self, const char *text)
{
  append (self, new_paragraph (text, CLASSES ("caption", "dim-label")), 4);
}

void
bd_details_add_warning (GtkBox *self, const char *text)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "spacing", 8, NULL);
  GtkWidget *icon = g_object_new (GTK_TYPE_IMAGE, "icon-name", "dialog-warning-symbolic", "valign",
                                  GTK_ALIGN_START, NULL);

  bd_speak_name (icon, _ ("Warning"));
  gtk_widget_add_css_class (box, "bd-details-warning");
  gtk_box_append (GTK_BOX (box), icon);
  gtk_box_append (GTK_BOX (box), new_paragraph (text, CLASSES ("caption")));
  append (self, box, 6);
}

void
bd_details_add_warnings (GtkBox *self, const BdDiagnostic *const *warnings)
{
  g_auto (GStrv) sentences = bd_diagnostics_describe (warnings);

  for (GStrv sentence = sentences; *sentence != NULL; sentence++)
    bd_details_add_warning (self, *sentence);
}

void
bd_details_add_field (GtkBox *self, const char *name, const char *value)
{
  GtkWidget *grid = get_open_group (self, "fields");
  int row = 0;

  if (*value == '\0')
    return;

  if (grid == NULL)
    {
      grid = g_object_new (GTK_TYPE_GRID, "name", "fields", "row-spacing", 3, "column-spacing", 12,
                           NULL);
      append (self, grid, 8);
    }

  GtkWidget *name_label = new_label (name, CLASSES ("caption", "dim-label"));
  GtkWidget *value_label = new_paragraph (value, CLASSES ("caption"));

  while (gtk_grid_get_child_at (GTK_GRID (grid), 0, row) != NULL)
    row++;

  g_object_set (name_label, "yalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_NONE, NULL);
  if (g_utf8_strlen (name, -1) > 14)
    g_object_set (name_label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars", 12,
                  "max-width-chars", 14, NULL);
  g_object_set (value_label, "selectable", TRUE, "yalign", 0.0, NULL);
  gtk_grid_attach (GTK_GRID (grid), name_label, 0, row, 1, 1);
  gtk_grid_attach (GTK_GRID (grid), value_label, 1, row, 1, 1);
}

void
bd_details_take_field (GtkBox *self, const char *name, char *value)
{
  bd_details_add_field (self, name, value);
  g_free (value);
}

void
bd_details_add_thread (GtkBox *self, const BdProfile *profile, BdTrackIndex track)
{
  if (track == BD_NONE)
    return;

  bd_details_take_field (self, _ ("Thread"), bd_wording_track_distinctly (profile, track));
  bd_details_take_field (self, _ ("Process"), bd_wording_process (profile, track));
}

void
bd_details_add_line (GtkBox *self, const char *name, const char *detail)
{
  g_autofree char *tooltip = bd_excerpt_line (name);
  GtkBox *line = g_object_new (GTK_TYPE_BOX, "spacing", 10, "tooltip-text", tooltip, NULL);
  GtkWidget *detail_label = new_label (detail, CLASSES ("caption", "dim-label", "numeric"));

  g_object_set (detail_label, "ellipsize", PANGO_ELLIPSIZE_START, "max-width-chars", 16, NULL);
  gtk_box_append (line, new_line (name, CLASSES ("caption")));
  gtk_box_append (line, detail_label);
  append (self, GTK_WIDGET (line), 3);
}

void
bd_details_add_figure (GtkBox *self, const char *name, const BdCell *value)
{
  GtkWidget *pair = get_open_group (self, "figures");
  GtkBox *card = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 1));
  g_autofree char *text = bd_cell_format_text (value);
  g_autofree char *share = bd_cell_format_detail (value);
  g_autofree char *caption =
      *share != '\0' ? g_strdup_printf ("%s · %s", name, share) : g_strdup (name);

  if (pair == NULL || gtk_widget_get_first_child (pair) != gtk_widget_get_last_child (pair))
    {
      pair =
          g_object_new (GTK_TYPE_BOX, "name", "figures", "spacing", 8, "homogeneous", TRUE, NULL);
      append (self, pair, 12);
    }

  gtk_widget_add_css_class (GTK_WIDGET (card), "bd-details-card");
  gtk_box_append (card, new_line (caption, CLASSES ("caption", "dim-label", "numeric")));
  gtk_box_append (card, new_line (text, CLASSES ("heading", "numeric")));
  gtk_box_append (GTK_BOX (pair), GTK_WIDGET (card));
}

void
bd_details_add_duration (GtkBox *self, const char *name, gint64 duration_ns)
{
  BdCell cell = bd_cell_value ((double) duration_ns, BD_UNIT_NS);

  bd_details_add_figure (self, name, &cell);
}

GtkWidget *
bd_details_add_row (GtkBox *self, const BdCell *name, const BdCell *value)
{
  g_autofree char *full = bd_cell_format_text (name);
  g_autofree char *text = name->kind == BD_CELL_FUNCTION
                              ? bd_symbol_name_shorten (full, MAX_ROW_NAME_CHARS)
                              : g_strdup (full);
  g_autofree char *origin = bd_cell_format_detail (name);
  g_autofree char *amount = bd_cell_format_text (value);
  g_autofree char *share = bd_cell_format_detail (value);
  g_autofree char *tooltip = bd_excerpt_line (full);
  g_autofree char *spoken = g_strjoin (" ", tooltip, origin, amount, share, NULL);
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 10, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", grid, "tooltip-text", tooltip,
                                    "css-classes", CLASSES ("flat", "bd-details-row"), NULL);
  GtkWidget *share_label = new_label (share, CLASSES ("numeric", "bd-details-name"));
  GtkWidget *amount_label = new_label (amount, CLASSES ("caption", "dim-label", "numeric"));
  GtkWidget *bar =
      g_object_new (GTK_TYPE_PROGRESS_BAR, "fraction", bd_cell_get_fraction (value), "margin-top",
                    3, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  if (value->flags & BD_CELL_SIGNED)
    gtk_widget_add_css_class (bar, value->value > 0 ? "bd-increase" : "bd-decrease");
  gtk_label_set_xalign (GTK_LABEL (share_label), 1);
  gtk_label_set_xalign (GTK_LABEL (amount_label), 1);
  gtk_grid_attach (grid, new_line (text, CLASSES ("bd-details-name")), 0, 0, 1, 1);
  gtk_grid_attach (grid, share_label, 1, 0, 1, 1);
  gtk_grid_attach (grid, new_line (origin, CLASSES ("caption", "dim-label")), 0, 1, 1, 1);
  gtk_grid_attach (grid, amount_label, 1, 1, 1, 1);
  gtk_grid_attach (grid, bar, 0, 2, 2, 1);

  bd_speak_name (button, spoken);
  append (self, button, 0);
  return button;
}
