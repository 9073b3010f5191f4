#pragma once

/* From now on, gives screen readers the names that GTK and libadwaita garble or leave out in the
 * controls that they build themselves, and names each icon button after its tooltip. Call it once.
 */
void bd_spoken_names_install (void);
