#pragma once

#include <adwaita.h>

/* One process serves all windows: starting the program again opens its files in the first. */
#define BD_TYPE_APPLICATION (bd_application_get_type ())
G_DECLARE_FINAL_TYPE (BdApplication, bd_application, BD, APPLICATION, AdwApplication)

BdApplication *bd_application_new (void);
