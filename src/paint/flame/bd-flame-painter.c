#include "config.h"

#include <glib/gi18n.h>

#include "paint/flame/bd-diff-painter.h"
#include "paint/flame/bd-flame-painter.h"
#include "profile/bd-format.h"
#include "profile/bd-wording.h"
#include "report/wording/bd-box-labels.h"

#define PADDING 5
#define MIN_LABELLED_WIDTH 32
#define MIN_NOTE_ROOM 64
#define NOTE_GAP 16
#define N_REMEMBERED_FILLS 1024

/* Working out a fill costs more than drawing it, and the same functions come up again and again. */
typedef struct
{
  BdFunctionIndex function_plus_one;
  BdCategoryIndex category;
  BdColor fill;
} RememberedFill;

typedef struct
{
  const BdFlamePainter *painter;
  const BdFlameLayout *layout;
  const BdBreakdown *breakdown;
  cairo_t *cr;
  BdDiffStyle change_style;
  RememberedFill fills[N_REMEMBERED_FILLS];
} Pass;

/* For boxes that say less than their neighbours. */
static BdColor
recede (const BdPalette *palette, BdColor fill)
{
  return bd_color_mix (fill, palette->background, palette->dark ? 0.66 : 0.5);
}

static BdColor
get_fill (Pass *pass, const BdCallNode *node)
{
  const BdFlamePainter *self = pass->painter;
  const BdProfile *profile = pass->breakdown->profile;
  RememberedFill *slot = &pass->fills[node->function % N_REMEMBERED_FILLS];

  if (slot->function_plus_one != node->function + 1 || slot->category != node->category)
    {
      slot->function_plus_one = node->function + 1;
      slot->category = node->category;
      slot->fill = bd_palette_get_fill (self->palette, profile, self->color_by, node->function,
                                        node->category);

      /* Bare addresses would drown the few frames that have names. */
      if (profile->functions[node->function].flags & BD_FUNCTION_UNRESOLVED && self->search == NULL)
        slot->fill = recede (self->palette, slot->fill);
    }

  return slot->fill;
}

static BdFlameStyle
get_style (Pass *pass, BdNodeIndex index, const BdCallNode *node)
{
  const BdFlamePainter *self = pass->painter;
  BdFlameStyle style = { .fill = self->palette->neutral };

  if (index == BD_NODE_ROOT)
    {
      /* Translators: the top box of a flame graph, which stands for all its stacks. */
      style.label = bd_call_tree_is_inverted (self->tree) ? _ ("All, inverted") : _ ("All");
    }
  else
    {
      style.fill = get_fill (pass, node);
      style.label = bd_box_labels_get (pass->breakdown->profile, node->function);
    }

  if (self->style_func != NULL)
    self->style_func (self->tree, index, self->palette, &style, self->style_data);
  else if (bd_breakdown_is_signed (pass->breakdown) && index != BD_NODE_ROOT)
    bd_diff_style_change (&pass->change_style, self->palette,
                          node->cost.total / pass->breakdown->magnitude, &style);

  return style;
}

static char *
format_note (const BdBreakdown *breakdown, BdNodeIndex index, const BdCallNode *node)
{
  /* A share beside a box would be read as its width, which a net change is not. */
  if (bd_breakdown_is_signed (breakdown) && node->cost.total != 0)
    return bd_format_change (node->cost.total, breakdown->profile->metrics[breakdown->metric].unit);
  if (index == BD_NODE_ROOT || bd_breakdown_is_signed (breakdown))
    return bd_wording_amount (breakdown->profile, breakdown->metric, node->cost.total);

  return bd_format_share (node->cost.total, breakdown->total);
}

/* Draws at the right of @room, and only in full. */
static void
paint_note (Pass *pass, const char *note, BdColor fill, cairo_rectangle_int_t room)
{
  const BdFlamePainter *self = pass->painter;
  int width = bd_text_cache_measure (self->labels, note);

  if (width + NOTE_GAP > room.width)
    return;

  room.x += room.width - width;
  room.width = width;
  bd_text_cache_draw (self->labels, pass->cr, note, BD_TEXT_STYLE_PLAIN,
                      bd_palette_get_label_color (self->palette, fill, TRUE), room);
}

/* Leaves a gap below and to the right, which separates boxes more cheaply than a stroke. */
static cairo_rectangle_int_t
fill_box (Pass *pass, const BdFlameBox *box, BdColor fill)
{
  const BdFlameView *view = &pass->layout->view;
  gboolean has_gap = box->width > 1 && box->x + box->width < view->width;
  cairo_rectangle_int_t area = { box->x, box->y, box->width - has_gap, view->row_height - 1 };

  bd_color_fill (fill, pass->cr, area.x, area.y, area.width, area.height);
  return area;
}

static void
paint_node (Pass *pass, const BdFlameBox *box)
{
  const BdFlamePainter *self = pass->painter;
  BdCallNode node = *bd_call_tree_get_node (self->tree, box->node);
  BdFlameStyle style = get_style (pass, box->node, &node);
  gboolean is_searched = self->search != NULL && box->node != BD_NODE_ROOT;
  gboolean is_dim = is_searched && !self->search->matches[node.function];

  if (is_dim)
    style.fill = bd_palette_dim (self->palette, style.fill);
  else if (box->overflows_view && self->search == NULL)
    style.fill = recede (self->palette, style.fill);

  cairo_rectangle_int_t room = fill_box (pass, box, style.fill);

  /* An underline tells a match apart even where its hue is faint. */
  if (is_searched && !is_dim)
    bd_color_fill (self->palette->text, pass->cr, room.x, room.y + room.height - 1, room.width, 1);

  if (room.width < MIN_LABELLED_WIDTH)
    return;

  room.x += PADDING;
  room.width -= PADDING + PADDING / 2;

  int used =
      bd_text_cache_draw (self->labels, pass->cr, style.label, BD_TEXT_STYLE_SYMBOL,
                          bd_palette_get_label_color (self->palette, style.fill, is_dim), room);

  room.x += used;
  room.width -= used + PADDING / 2;
  if (room.width >= MIN_NOTE_ROOM)
    {
      g_autofree char *cost =
          style.note == NULL ? format_note (pass->breakdown, box->node, &node) : NULL;

      paint_note (pass, cost != NULL ? cost : style.note, style.fill, room);
    }
}

static void
paint_boxes (Pass *pass, guint start, guint end)
{
  const BdPalette *palette = pass->painter->palette;
  BdColor narrow_fill = bd_color_mix (palette->neutral, palette->background, 0.3);

  for (guint i = start; i < end; i++)
    {
      const BdFlameBox *box = &pass->layout->boxes[i];

      if (box->node == BD_NONE)
        fill_box (pass, box, narrow_fill);
      else
        paint_node (pass, box);
    }
}

void
bd_flame_painter_paint (const BdFlamePainter *self, cairo_t *cr, const BdFlameLayout *layout)
{
  const BdFlameView *view = &layout->view;
  Pass pass = {
    self, layout, bd_call_tree_get_breakdown (self->tree), cr, { .colors = BD_DIFF_SIGNED_COLORS }
  };
  guint first_pinned = layout->n_boxes - layout->n_pinned;
  int pinned_height = (int) layout->n_pinned * view->row_height;

  bd_color_fill (self->palette->background, cr, 0, 0, view->width, view->height);
  paint_boxes (&pass, 0, first_pinned);

  if (layout->n_pinned > 0)
    {
      bd_color_fill (self->palette->background, cr, 0, 0, view->width, pinned_height + 1);
      bd_color_fill (self->palette->dim_text, cr, 0, pinned_height - 1, view->width, 1);
      paint_boxes (&pass, first_pinned, layout->n_boxes);
    }
}
