#pragma once

#include "app/window/bd-opener.h"

/* Lets the user drop files on a window. While they are dragged over it, @hint, which is an empty
 * box above its content, shows what a drop in each zone would do. All is borrowed.
 */
void bd_drop_zones_install (GtkWidget *hint, BdOpenDocuments *documents, BdOpener *opener);
