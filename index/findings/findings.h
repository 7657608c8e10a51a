/* Runs every rule on a selection. To write one, see rule.h. */
#pragma once

#include "index/findings/finding.h"
#include "index/query/selection.h"

/* Adds all the types that rules read, for workspace_options.needed_types. */
void findings_add_needed_types(struct type_mask *mask);

/* struct finding: problems before notes, and the costliest first. NULL if it was cancelled. */
GPtrArray *findings_find(const struct snapshot *snapshot, const struct selection *selection,
                         struct progress *progress);

/* Hides what looks like a credential in all their texts. */
void findings_mask_secrets(GPtrArray *findings);
