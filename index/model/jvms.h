/* Decides which recordings and logs are of one JVM. Without evidence they stay apart. */
#pragma once

#include "index/store/catalog.h"

/*
 * Replaces `jvms`, what each trace knows, with the distinct JVMs in order of first appearance.
 * Returns the jvm_id that each of the original entries now has. `originals` is what
 * repeats_leave_out() gave.
 */
uint32_t *jvms_unite(GArray *jvms, const uint32_t *originals);
