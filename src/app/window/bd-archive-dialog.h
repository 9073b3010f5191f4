#pragma once

#include <adwaita.h>

#include "formats/bd-archive-path.h"

/* Asks which of an archive's profiles to open, and passes their paths to the action `open-paths` of
 * @parent. Takes what @archive holds.
 */
void bd_archive_dialog_present (GtkWindow *parent, BdArchivePath *archive);
