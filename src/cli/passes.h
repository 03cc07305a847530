/*
 * Many RIB animations write each frame's shadow map to one name. Processes that render different frames of one at the
 * same time would read each other's, so each keeps its passes in a temporary folder until it ends.
 */
#pragma once

#include "base/diagnostics.h"

#include <stdbool.h>

typedef struct PrivatePasses PrivatePasses;

/* Call it before rendering begins. NULL if the passes are private already, or after reporting a failure. */
PrivatePasses *private_passes_begin(Diagnostics *diagnostics);

/* Gives the passes their real names. False after reporting a failure. */
bool private_passes_end(PrivatePasses *passes, Diagnostics *diagnostics);

/* Ends without giving them any. */
void private_passes_discard(PrivatePasses *passes);
