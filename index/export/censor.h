/* Makes the texts of events fit to hand out: valid UTF-8 without NUL, and with secrets masked. */
#pragma once

#include "index/model/constants.h"

struct censor;

struct censor *censor_new(bool shows_secrets);
void censor_free(struct censor *censor);

/*
 * `name` is what the text is known by, or NULL; see secrets_mask_named(). The result is terminated,
 * and valid until the next call. Repeated texts are judged only once.
 */
struct text censor_text(struct censor *censor, const char *name, struct text text);

/* The same for a string that has no name. */
const char *censor_string(struct censor *censor, const char *string);

/* A variable, property or flag has a field for its name, by which its values are known. */
bool field_holds_name(const char *field);
bool field_holds_named_value(const char *field);

typedef struct censor Censor;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Censor, censor_free)
