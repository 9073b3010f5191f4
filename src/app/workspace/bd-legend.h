#pragma once

#include "paint/bd-palette.h"
#include "session/bd-query-result.h"

/* Returns Pango markup that names the most prominent colours of @answer. Free it with g_free(). */
char *
bd_legend_create_markup (const BdQueryResult *answer, BdColorBy color_by, const BdPalette *palette);
