#include "widgets/bd-style.h"

#include <adwaita.h>

static const char rules[] =
    "bd-table > button {"
    "  min-height: 0; min-width: 0; padding: 5px 8px; border-radius: 0; background: none;"
    "  box-shadow: inset 0 -1px @borders; font-size: 0.9em; color: alpha(@view_fg_color, 0.7);"
    "}"
    "bd-table > button:hover { background: alpha(@view_fg_color, 0.06); }"
    "bd-table > button.sorted, bd-table > button:hover { color: @view_fg_color; }"
    "bd-table > button image { -gtk-icon-size: 12px; }"
    "bd-table rows { font-size: 0.92em; outline: none; }"
    "button.bd-details-row { min-height: 0; padding: 5px 8px; margin: 0 -8px; font-weight: normal; }"
    "button.bd-details-row progressbar trough, button.bd-details-row progressbar progress {"
    "  min-height: 3px; min-width: 0;"
    "}"
    "button.bd-details-row progressbar trough { background: alpha(currentColor, 0.08); }"
    ".bd-details-card { padding: 8px 12px; border-radius: 8px; background: alpha(currentColor, 0.06); }"
    ".bd-details-warning { padding: 8px 10px; border-radius: 8px; background: alpha(@warning_bg_color, 0.2); }"
    ".bd-details .dim-label { opacity: 0.72; }"
    ".bd-details-name { font-size: 0.92em; }"
    "popover.bd-thread-list > contents { padding: 0; }";

void
bd_style_ensure (void)
{
  static gboolean loaded;

  if (loaded)
    return;

  g_autoptr (GtkCssProvider) provider = gtk_css_provider_new ();

  gtk_css_provider_load_from_data (provider, rules, -1);
  gtk_style_context_add_provider_for_display (gdk_display_get_default (),
                                              GTK_STYLE_PROVIDER (provider),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  loaded = TRUE;
}

const BdPalette *
bd_style_get_palette (void)
{
  AdwStyleManager *manager = adw_style_manager_get_default ();

  return bd_palette_get (adw_style_manager_get_dark (manager),
                         adw_style_manager_get_high_contrast (manager));
}

GdkRGBA
bd_style_get_rgba (BdColor color, float alpha)
{
  return (GdkRGBA){
    .red = (float) (color >> 16 & 0xff) / 255,
    .green = (float) (color >> 8 & 0xff) / 255,
    .blue = (float) (color & 0xff) / 255,
    .alpha = alpha,
  };
}
