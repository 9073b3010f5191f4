#pragma once

#include <adwaita.h>

/* One process serves all windows: starting the program again opens its files in the first. */
AdwApplication *bd_application_new (void);
