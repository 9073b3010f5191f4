#pragma once

#include "profile/bd-causal-builder.h"

/* Translates Firefox's markers into the causal graph. docs/backtrack-firefox.md lists the links. */
extern const BdCausalHook bd_gecko_causal_hook;
