#pragma once

#include "io/bd-input.h"
#include "profile/bd-profile.h"

/* Joins a packet capture to the network requests of a profile. The capture must have been taken on
 * the browser's machine, whose wall clock the two files then share. It is read once, and memory
 * grows with its connections and with the packets that a request could have caused.
 */

/* Returns a profile that shares all with @profile, and has a packet log (profile/bd-packet-log.h).
 * A request that this capture lacks keeps what an earlier capture gave it. Warnings count the
 * requests that are left without packets. Takes @capture, which is decoded; @options may be NULL.
 * An error does not name the file.
 */
BdProfile *bd_capture_join (const BdProfile *profile,
                            BdByteSource *capture,
                            const BdInputOptions *options,
                            GError **error);
