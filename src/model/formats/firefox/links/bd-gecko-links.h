#pragma once

#include "profile/bd-causal-builder.h"

/* Translates Firefox's markers into the causal graph. docs/backtrack-firefox.md lists the links. */
void bd_gecko_find_causes (const BdProfile *profile, BdCausalBuilder *builder);
