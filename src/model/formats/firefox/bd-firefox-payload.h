#pragma once

#include "formats/firefox/bd-firefox-reader.h"

/* Which times a row of the marker table has. */
typedef enum
{
  BD_FIREFOX_INSTANT,
  BD_FIREFOX_INTERVAL,
  BD_FIREFOX_START,
  BD_FIREFOX_END,
} BdFirefoxPhase;

/* A marker's payload, taken apart. The slices point into its text.
 *
 * What the model keeps is the file's own JSON, with two changes that make raw and processed
 * payloads alike. The stack moves to the marker and leaves `"cause":{"time":MS}` behind, and the
 * times in `cause` and in Network and IPC payloads are on the profile's clock.
 */
typedef struct
{
  BdSlice text;
  BdSlice type;
  guint32 stack;        /* in the thread's own table, or BD_NONE */
  BdSlice stack_member; /* with its key; empty if there is none */
  gint64 cause_time_ns; /* BD_NO_TIME if unknown */
} BdFirefoxPayload;

/* @text is a JSON object, padded as bd_input_init_for_slice() says. */
BdFirefoxPayload bd_firefox_payload_parse (BdSlice text);

/* Adds the payload to the builder, with its times moved by @shift_ns. @scratch is working space. */
BdPayloadId bd_firefox_payload_add (const BdFirefoxPayload *self,
                                    BdBuilder *builder,
                                    gint64 shift_ns,
                                    BdByteColumn *scratch);

/* How many times of their own payloads of @type have, which a shift moves. */
gsize bd_firefox_payload_count_times (BdSlice type);
