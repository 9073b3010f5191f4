#include "app/workspace/bd-legend.h"

#include "paint/bd-color-keys.h"

#include "profile/bd-excerpt.h"

char *
bd_legend_create_markup (const BdQueryResult *answer, BdColorBy color_by, const BdPalette *palette)
{
  g_autoptr (GArray) keys =
      bd_color_keys_list (answer->breakdown, answer->functions, color_by, palette);
  GString *markup = g_string_new (NULL);

  for (guint i = 0; keys->len > 1 && i < keys->len; i++)
    {
      const BdColorKey *key = &g_array_index (keys, BdColorKey, i);
      g_autofree char *name = bd_excerpt_line (key->name);
      g_autofree char *item =
          g_markup_printf_escaped ("<span color='#%06x'>■</span> %s\u2003", key->fill, name);

      g_string_append (markup, item);
    }

  return g_string_free (markup, FALSE);
}
