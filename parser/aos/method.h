/* The four ways in which the adaptive system spells a method. */
#pragma once

#include "parser/text/span.h"

/* What the text does not give is empty. Code that is no method has only a name. */
struct method_name {
    struct span loader, class, name, descriptor;
};

/* Takes a method in any of the spellings, or else nothing. */
bool method_take(struct span *text, struct method_name *method);

/* Equal for all spellings of one method, and so blind to its loader. */
uint64_t method_hash(const struct method_name *method);
