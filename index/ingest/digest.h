/* What tells a batch's constants from all others. It can be worked out on a decoding thread. */
#pragma once

#include "parser/batch.h"

/* Set in the digest of a thread and of all that holds one: those are equal only within a JVM. */
#define DIGEST_HOLDS_THREAD UINT64_C(1)

/* A hash of each constant's whole value, by id. It does not depend on how the batch numbers them.
 */
uint64_t *digest_constants(const struct batch *batch);
