#pragma once

#include "formats/firefox/bd-firefox-document.h"

/* Turns the rows of a frame table, raw or processed, into frames of the model. */
typedef struct
{
  BdBuilder *builder;
  const BdFirefoxMeta *meta;
  const BdIndexColumn *categories; /* the model's index for each of the file's */
  const BdFirefoxLibraries *libraries;
  const BdFirefoxTables *tables;
  const BdFirefoxTables *shared; /* has the source files */
  const BdIndexColumn *strings;
} BdFirefoxFrames;

/* Returns BD_NONE unless the frame's indexes lead to a name. Its other parts are optional. */
BdStringId bd_firefox_frames_find_name (const BdFirefoxFrames *self, guint32 row);

/* The frame must have a name. With @is_caller, its address is one that a call returns to, and is
 * moved back into that call.
 */
BdFrameIndex bd_firefox_frames_add (const BdFirefoxFrames *self, guint32 row, gboolean is_caller);

/* Finds or adds the category of that name, with the role that Firefox and samply give it. */
BdCategoryIndex bd_firefox_add_category (BdBuilder *builder, BdStringId name);
