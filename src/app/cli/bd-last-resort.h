#pragma once

/* The model reports a lack of memory as an error, but GLib aborts and libdw crashes. From this call
 * on, such an end prints the same message and exits with @status. Any other crash stays a crash.
 */
void bd_last_resort_install (int status);
