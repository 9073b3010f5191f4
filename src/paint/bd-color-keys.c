#include "config.h"

#include "paint/bd-color-keys.h"

#include <glib/gi18n.h>

#include "paint/flame/bd-diff-painter.h"

#define MAX_ENTRIES 6
#define MAX_NAME_CHARS 24
#define SWATCH_SIZE 12
#define PATTERN_WIDTH 18
#define WORD_GAP 5
#define KEY_GAP 16

/* A colour is left out unless one of its functions has this share of the total. */
#define MIN_SHARE 0.01

typedef struct
{
  const char *name;
  const BdFunctionRow *row; /* the widest function of this colour */
} Entry;

/* The states of threads borrow the hues of other roles, as Runnable does that of script. */
static gboolean
has_states_and_no_js (const BdProfile *profile)
{
  if (bd_profile_find_string (profile, BD_MARKER_TYPE_THREAD_STATE) == BD_NONE)
    return FALSE;

  for (BdFunctionIndex function = 0; function < profile->n_functions; function++)
    if (profile->functions[function].flags & BD_FUNCTION_JS)
      return FALSE;

  return TRUE;
}

/* A category's hue is that of its role. Its own name says what the hue means only if no other
 * category has that name or that role, as in Firefox. A Chromium trace has "devtools.timeline" for
 * script, layout and paint alike.
 */
static const char *
get_category_name (const BdProfile *profile, const BdCategory *category)
{
  static const char *const roles[] = {
    [BD_ROLE_OTHER] = NC_ ("kind of work", "Other"),
    [BD_ROLE_IDLE] = NC_ ("kind of work", "Idle"),
    [BD_ROLE_SCRIPT] = NC_ ("kind of work", "JavaScript"),
    [BD_ROLE_DOM] = NC_ ("kind of work", "DOM"),
    [BD_ROLE_LAYOUT] = NC_ ("kind of work", "Layout"),
    [BD_ROLE_GRAPHICS] = NC_ ("kind of work", "Graphics"),
    [BD_ROLE_GC] = NC_ ("kind of work", "GC"),
    [BD_ROLE_NETWORK] = NC_ ("kind of work", "Network"),
    [BD_ROLE_IPC] = NC_ ("kind of work", "IPC"),
    [BD_ROLE_KERNEL] = NC_ ("kind of work", "Kernel"),
  };

  if (has_states_and_no_js (profile))
    return bd_profile_get_string (profile, category->name);

  for (const BdCategory *other = profile->categories;
       other < profile->categories + profile->n_categories; other++)
    if (other != category && (other->name == category->name ||
                              (other->role == category->role && other->role != BD_ROLE_OTHER)))
      return g_dpgettext2 (NULL, "kind of work", roles[category->role]);

  return bd_profile_get_string (profile, category->name);
}

/* @category_names remembers what get_category_name() gave. */
static const char *
get_color_name (const BdProfile *profile,
                BdColorBy color_by,
                const BdFunctionRow *row,
                const char **category_names)
{
  const BdFunction *function = &profile->functions[row->function];
  BdCategoryIndex category = row->category != BD_NONE ? row->category : 0;

  if (color_by == BD_COLOR_BY_LIBRARY)
    return bd_profile_get_string (profile, function->library != 0
                                               ? profile->libraries[function->library].name
                                               : function->file);

  if (category_names[category] == NULL)
    category_names[category] = get_category_name (profile, &profile->categories[category]);

  return category_names[category];
}

static void
note_function (GArray *entries, const char *name, const BdFunctionRow *row)
{
  for (guint i = 0; i < entries->len; i++)
    {
      Entry *entry = &g_array_index (entries, Entry, i);

      if (!g_str_equal (entry->name, name))
        continue;
      if (row->cost.total > entry->row->cost.total)
        entry->row = row;
      return;
    }

  /* Functions come in order of self cost, so the first colours are those that matter. */
  if (entries->len < MAX_ENTRIES)
    g_array_append_vals (entries, &(Entry){ name, row }, 1);
}

static char *
shorten (const char *name, BdColorBy color_by)
{
  g_autofree char *base =
      color_by == BD_COLOR_BY_LIBRARY ? g_path_get_basename (name) : g_strdup (name);
  glong n_chars = g_utf8_strlen (base, -1);

  if (n_chars <= MAX_NAME_CHARS)
    return g_steal_pointer (&base);

  /* Long names tend to differ at their ends. */
  return g_strconcat ("…", g_utf8_offset_to_pointer (base, n_chars - MAX_NAME_CHARS + 1), NULL);
}

static void
key_clear (gpointer key)
{
  g_free (((BdColorKey *) key)->name);
  g_free (((BdColorKey *) key)->value);
}

GArray *
bd_color_keys_new (void)
{
  GArray *keys = g_array_new (FALSE, FALSE, sizeof (BdColorKey));

  g_array_set_clear_func (keys, key_clear);
  return keys;
}

static GArray *
list_signs (const BdPalette *palette)
{
  const BdColorKey signs[] = {
    { bd_diff_get_fill (palette, BD_DIFF_SIGNED_COLORS, 0.5), g_strdup (_ ("Net increase")) },
    { bd_diff_get_fill (palette, BD_DIFF_SIGNED_COLORS, -0.5), g_strdup (_ ("Net decrease")) },
  };

  return g_array_append_vals (bd_color_keys_new (), signs, G_N_ELEMENTS (signs));
}

GArray *
bd_color_keys_list (const BdBreakdown *breakdown,
                    const BdFunctionTable *functions,
                    BdColorBy color_by,
                    const BdPalette *palette)
{
  if (bd_breakdown_is_signed (breakdown))
    return list_signs (palette);

  const BdProfile *profile = breakdown->profile;
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_autofree const char **category_names = g_new0 (const char *, profile->n_categories);
  GArray *keys = bd_color_keys_new ();

  for (guint32 i = 0; i < functions->n_rows; i++)
    {
      const BdFunctionRow *row = &functions->rows[i];
      const char *name = row->cost.total >= MIN_SHARE * breakdown->total
                             ? get_color_name (profile, color_by, row, category_names)
                             : "";

      if (*name != '\0')
        note_function (entries, name, row);
    }

  for (guint i = 0; i < entries->len; i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);
      BdColorKey key = {
        bd_palette_get_fill (palette, profile, color_by, entry->row->function,
                             entry->row->category),
        shorten (entry->name, color_by),
      };

      g_array_append_val (keys, key);
    }

  return keys;
}

int
bd_color_keys_paint (const GArray *keys,
                     cairo_t *cr,
                     const BdPalette *palette,
                     BdTextCache *labels,
                     cairo_rectangle_int_t room)
{
  cairo_rectangle_int_t text = { room.x, room.y, 0, bd_text_cache_get_row_height (labels) };

  for (guint i = 0; i < keys->len; i++, text.x += text.width + KEY_GAP)
    {
      const BdColorKey *key = &g_array_index (keys, BdColorKey, i);
      int swatch_width = key->paint_pattern != NULL ? PATTERN_WIDTH : SWATCH_SIZE;
      int value_width =
          key->value != NULL ? WORD_GAP + bd_text_cache_measure (labels, key->value) : 0;

      text.width = bd_text_cache_measure (labels, key->name) + value_width;
      if (i > 0 && text.x + swatch_width + WORD_GAP + text.width > room.x + room.width)
        {
          text.x = room.x;
          text.y += text.height;
        }

      cairo_rectangle_int_t swatch = { text.x, text.y + (text.height - SWATCH_SIZE) / 2,
                                       swatch_width, SWATCH_SIZE };

      text.x += swatch_width + WORD_GAP;
      if (cr == NULL)
        continue;

      bd_color_fill (key->fill, cr, swatch.x, swatch.y, swatch.width, swatch.height);
      if (key->paint_pattern != NULL)
        key->paint_pattern (cr, palette, swatch);

      cairo_rectangle_int_t rest = text;

      rest.x += WORD_GAP +
                bd_text_cache_draw (labels, cr, key->name, BD_TEXT_STYLE_PLAIN,
                                    key->value != NULL ? palette->dim_text : palette->text, text);
      if (key->value != NULL)
        bd_text_cache_draw (labels, cr, key->value, BD_TEXT_STYLE_PLAIN, palette->text, rest);
    }

  return keys->len > 0 ? text.y + text.height - room.y : 0;
}
