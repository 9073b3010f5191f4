#include "config.h"

#include "widgets/bd-source-view.h"

#include <glib/gi18n.h>
#include <gtksourceview/gtksource.h>
#include <math.h>

#include "profile/bd-format.h"
#include "widgets/bd-plain-text.h"

#define COST_WIDTH 84
#define COST_PADDING 4
#define N_SETTLING_FRAMES 6

/* A text view takes seconds over a long file, so it gets only the lines around the one on show. */
#define MAX_WHOLE_LINES 3000
#define N_EXCERPT_LINES 1000

/* Lines are tinted in this many steps, up to the file's largest total. */
#define N_HEATS 4
#define MAX_HEAT_ALPHA 0.3f

struct _BdSourceView
{
  AdwBin parent_instance;

  GtkSourceBuffer *buffer;
  GtkTextView *view;
  GtkBox *titles;
  GtkSourceGutterRenderer *self_column;
  GtkTextTag *heats[N_HEATS];
  GtkSourceGutterRenderer *number_column;
  const BdSourceText *source;
  guint32 n_skipped; /* the file's lines before the buffer's first */
  guint32 n_held;
  const BdLineTable *lines;
  BdUnit unit;

  guint scroll_tick;
  guint n_still_frames;
  double text_height;
};

G_DEFINE_FINAL_TYPE (BdSourceView, bd_source_view, ADW_TYPE_BIN)

static void
query_cost_cb (GtkSourceGutterRendererText *column,
               GObject *visible_lines,
               guint line,
               BdSourceView *self)
{
  const BdLineRow *row =
      self->lines != NULL ? bd_line_table_find (self->lines, self->n_skipped + line + 1) : NULL;
  BdCost cost = row != NULL ? row->cost : (BdCost){ 0 };
  double value = GTK_SOURCE_GUTTER_RENDERER (column) == self->self_column ? cost.self : cost.total;
  g_autofree char *text = value == 0               ? g_strdup ("")
                          : self->lines->is_signed ? bd_format_change (value, self->unit)
                                                   : bd_format_value (value, self->unit);
  g_autofree char *markup = g_markup_printf_escaped (
      "<span weight='bold' foreground='%s'>%s</span>",
      adw_style_manager_get_dark (adw_style_manager_get_default ()) ? "white" : "black", text);

  gtk_source_gutter_renderer_text_set_markup (column, markup, -1);
}

static void
query_number_cb (GtkSourceGutterRendererText *column,
                 GObject *visible_lines,
                 guint line,
                 BdSourceView *self)
{
  g_autofree char *number = g_strdup_printf ("%u", self->n_skipped + line + 1);

  gtk_source_gutter_renderer_text_set_text (column, number, -1);
}

static GtkSourceGutterRenderer *
add_column (BdSourceView *self, GCallback query, int position)
{
  GtkSourceGutterRenderer *column = gtk_source_gutter_renderer_text_new ();

  g_object_set (column, "xalign", 1.0, "xpad", COST_PADDING, NULL);
  g_signal_connect (column, "query-data", query, self);
  gtk_source_gutter_insert (
      gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self->view), GTK_TEXT_WINDOW_LEFT), column,
      position);
  return column;
}

static void
fit_number_column (BdSourceView *self)
{
  g_autofree char *widest = g_strdup_printf ("0%u", self->source->n_lines);
  int width;

  gtk_source_gutter_renderer_text_measure (GTK_SOURCE_GUTTER_RENDERER_TEXT (self->number_column),
                                           widest, &width, NULL);
  gtk_widget_set_size_request (GTK_WIDGET (self->number_column), width + 2 * COST_PADDING, -1);
}

static GtkSourceGutterRenderer *
add_cost_column (BdSourceView *self, const char *title, int position)
{
  GtkSourceGutterRenderer *column = add_column (self, G_CALLBACK (query_cost_cb), position);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 1.0, "width-request",
                                   COST_WIDTH - COST_PADDING, "margin-end", COST_PADDING, NULL);

  gtk_widget_add_css_class (label, "caption-heading");
  gtk_widget_add_css_class (label, "dim-label");
  gtk_box_append (self->titles, label);
  gtk_widget_set_size_request (GTK_WIDGET (column), COST_WIDTH, -1);
  return column;
}

static void
follow_style (BdSourceView *self)
{
  const char *name =
      adw_style_manager_get_dark (adw_style_manager_get_default ()) ? "Adwaita-dark" : "Adwaita";

  gtk_source_buffer_set_style_scheme (self->buffer,
                                      gtk_source_style_scheme_manager_get_scheme (
                                          gtk_source_style_scheme_manager_get_default (), name));
}

static gboolean
find_line (BdSourceView *self, guint32 line, GtkTextIter *iter)
{
  gtk_text_buffer_get_iter_at_line (GTK_TEXT_BUFFER (self->buffer), iter,
                                    (int) MIN (line - 1 - self->n_skipped, G_MAXINT));
  return line > self->n_skipped && line - self->n_skipped <= self->n_held;
}

static void
tint_lines (BdSourceView *self)
{
  const BdLineRow *hottest =
      bd_line_table_find (self->lines, bd_line_table_find_hottest (self->lines));

  for (guint32 i = 0; i < self->lines->rows.len; i++)
    {
      const BdLineRow *row = &self->lines->rows.items[i];
      GtkTextIter start;

      if (row->line == 0 || row->cost.total == 0 || !find_line (self, row->line, &start))
        continue;

      guint heat = (guint) (N_HEATS * fabs (row->cost.total / hottest->cost.total));
      GtkTextIter end = start;

      gtk_text_iter_forward_line (&end);
      gtk_text_buffer_apply_tag (GTK_TEXT_BUFFER (self->buffer),
                                 self->heats[MIN (heat, N_HEATS - 1)], &start, &end);
    }
}

static const char *
skip_lines (const char *text, guint32 n_lines)
{
  for (const char *end; n_lines > 0 && (end = strchr (text, '\n')) != NULL; n_lines--)
    text = end + 1;

  return n_lines > 0 ? text + strlen (text) : text;
}

static void
hold_lines_around (BdSourceView *self, guint32 line)
{
  guint32 n_held =
      self->source->n_lines <= MAX_WHOLE_LINES ? self->source->n_lines : N_EXCERPT_LINES;
  guint32 n_skipped = MIN (line - MIN (line, n_held / 2), self->source->n_lines - n_held);

  if (n_held == self->n_held && n_skipped == self->n_skipped)
    return;

  const char *start = skip_lines (self->source->text, n_skipped);
  const char *end = skip_lines (start, n_held);

  self->n_skipped = n_skipped;
  self->n_held = n_held;
  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (self->buffer), start,
                            (int) (end - start) - (end > start && end[-1] == '\n'));
  tint_lines (self);
}

void
bd_source_view_show (BdSourceView *self,
                     const BdSourceText *source,
                     const BdLineTable *lines,
                     BdUnit unit)
{
  self->source = source;
  self->lines = lines;
  self->unit = unit;
  self->n_skipped = self->n_held = 0;
  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (self->buffer), "", -1);
  if (source == NULL)
    return;

  gtk_source_buffer_set_language (
      self->buffer, gtk_source_language_manager_guess_language (
                        gtk_source_language_manager_get_default (), source->path, NULL));
  fit_number_column (self);
}

/* A text view measures its lines over several frames, and its own animated scrolling is lost when
 * its size changes meanwhile. So the cursor is held in the middle until the height stands still.
 */
static gboolean
scroll_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  BdSourceView *self = BD_SOURCE_VIEW (widget);
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self->buffer);
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));
  double text_height = gtk_adjustment_get_upper (adjustment);
  GtkTextIter cursor;
  int y;
  int height;

  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  gtk_text_view_get_line_yrange (self->view, &cursor, &y, &height);
  if (height == 0 && gtk_widget_get_mapped (widget))
    return G_SOURCE_CONTINUE;

  gtk_adjustment_set_value (adjustment,
                            y + (height - gtk_adjustment_get_page_size (adjustment)) / 2);

  self->n_still_frames = text_height == self->text_height ? self->n_still_frames + 1 : 0;
  self->text_height = text_height;
  if (self->n_still_frames < N_SETTLING_FRAMES)
    return G_SOURCE_CONTINUE;

  self->scroll_tick = 0;
  return G_SOURCE_REMOVE;
}

void
bd_source_view_go_to_line (BdSourceView *self, guint32 line)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self->buffer);
  GtkTextIter iter;

  self->n_still_frames = 0;
  if (self->scroll_tick == 0)
    self->scroll_tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_cb, NULL, NULL);

  hold_lines_around (self, line);
  find_line (self, line, &iter);
  gtk_text_buffer_place_cursor (buffer, &iter);

  /* This makes the view measure the lines around the cursor first. */
  gtk_text_view_scroll_to_mark (self->view, gtk_text_buffer_get_insert (buffer), 0, TRUE, 1, 0.5);
}

static void
edge_reached_cb (BdSourceView *self, GtkPositionType edge)
{
  guint32 last = self->n_skipped + self->n_held;

  if (self->n_held == 0 || self->scroll_tick != 0)
    return;

  if (edge == GTK_POS_TOP && self->n_skipped > 0)
    bd_source_view_go_to_line (self, self->n_skipped + 1);
  else if (edge == GTK_POS_BOTTOM && last < self->source->n_lines)
    bd_source_view_go_to_line (self, last);
}

/* The columns of a gutter hold its view, which holds them, so neither would ever be freed. */
static void
remove_columns (GtkSourceView *view)
{
  GtkSourceGutter *gutter = gtk_source_view_get_gutter (view, GTK_TEXT_WINDOW_LEFT);
  GtkWidget *column;

  while ((column = gtk_widget_get_first_child (GTK_WIDGET (gutter))) != NULL)
    gtk_source_gutter_remove (gutter, GTK_SOURCE_GUTTER_RENDERER (column));
}

static void
bd_source_view_dispose (GObject *object)
{
  GtkTextView *view = g_steal_pointer (&BD_SOURCE_VIEW (object)->view);

  if (view != NULL)
    remove_columns (GTK_SOURCE_VIEW (view));

  G_OBJECT_CLASS (bd_source_view_parent_class)->dispose (object);
}

static void
bd_source_view_class_init (BdSourceViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = bd_source_view_dispose;
  gtk_source_init ();
}

static void
bd_source_view_init (BdSourceView *self)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  self->titles = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));
  self->view = g_object_new (GTK_SOURCE_TYPE_VIEW, "editable", FALSE, "monospace", TRUE,
                             "highlight-current-line", TRUE, "accepts-tab", FALSE, "tab-width", 4,
                             "left-margin", 6, NULL);
  self->buffer = GTK_SOURCE_BUFFER (gtk_text_view_get_buffer (self->view));
  g_object_set (self->buffer, "enable-undo", FALSE, "highlight-matching-brackets", FALSE, NULL);
  bd_speak_name (self->view, _ ("Source"));

  for (guint heat = 0; heat < N_HEATS; heat++)
    self->heats[heat] = gtk_text_buffer_create_tag (
        GTK_TEXT_BUFFER (self->buffer), NULL, "paragraph-background-rgba",
        &(GdkRGBA){ 1, 0.6f, 0, MAX_HEAT_ALPHA * (float) (heat + 1) / N_HEATS }, NULL);

  self->self_column = add_cost_column (self, _ ("Self"), GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - 2);
  add_cost_column (self, _ ("Total"), GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - 1);

  /* The view's own line numbers always start at 1. */
  self->number_column =
      add_column (self, G_CALLBACK (query_number_cb), GTK_SOURCE_VIEW_GUTTER_POSITION_LINES);

  follow_style (self);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (follow_style), self, G_CONNECT_SWAPPED);
  gtk_box_append (box, GTK_WIDGET (self->titles));

  GtkWidget *scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "vexpand", TRUE, NULL);

  g_signal_connect_swapped (scroller, "edge-reached", G_CALLBACK (edge_reached_cb), self);
  gtk_box_append (box, scroller);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (box));
}
