#pragma once

/* The model reports a lack of memory as an error, but GLib and libdw abort when an allocation
 * fails. From this call on, such an end prints the model's message and exits with @status. Any
 * other abort, and every fault such as SIGSEGV, stays a crash however little memory is left.
 */
void bd_last_resort_install (int status);
