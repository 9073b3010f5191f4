#pragma once

#include "io/json/bd-json.h"

/* Hands values of a JSON document to a second thread. Finding where a value ends is many times
 * quicker than parsing it, so the reader can go on meanwhile.
 */
typedef struct BdJsonOffload BdJsonOffload;

/* Consumes one value, on either thread, and reports faults to the input of @json. It must touch
 * nothing that the reader uses before bd_json_offload_finish().
 */
typedef void (*BdJsonOffloadFunc) (BdJson *json, gpointer data);

BdJsonOffload *bd_json_offload_new (void);

/* Consumes the next value of @json with @read, now or later. It is read in place if it is small,
 * if it is too large to copy out of a stream, or if the other thread is behind: the result is the
 * same.
 */
void
bd_json_offload_read (BdJsonOffload *self, BdJson *json, BdJsonOffloadFunc read, gpointer data);

/* Has the second thread call @func, in turn with the values. If there is none, calls it now. */
void bd_json_offload_call (BdJsonOffload *self, void (*func) (gpointer data), gpointer data);

/* Returns once all values have been read and all calls made. */
void bd_json_offload_wait (BdJsonOffload *self);

/* Waits for all values and frees @self. The first of their faults lies before any that @input has
 * met since, and so replaces it.
 */
void bd_json_offload_finish (BdJsonOffload *self, BdInput *input);
