#pragma once

#include "app/document/bd-query-result.h"
#include "paint/bd-palette.h"

/* Returns Pango markup that names the most prominent colours of @answer. Free it with g_free(). */
char *
bd_legend_create_markup (const BdQueryResult *answer, BdColorBy color_by, const BdPalette *palette);
