#include "index/export/censor.h"

#include "index/secrets.h"
#include "parser/id_table.h"

#include <xxhash.h>

enum {
    MOST_BYTES = 8 << 20,
    BYTES_PER_VERDICT = 64 /* besides its text */
};

struct censor {
    bool shows_secrets;
    struct id_table number_by_hash; /* of the name and the text */
    GArray *verdicts;               /* struct text */
    GStringChunk *texts;
    size_t bytes;
};

struct censor *censor_new(bool shows_secrets)
{
    struct censor *censor = g_new0(struct censor, 1);
    censor->shows_secrets = shows_secrets;
    censor->verdicts = g_array_new(false, false, sizeof(struct text));
    censor->texts = g_string_chunk_new(1 << 16);
    return censor;
}

void censor_free(struct censor *censor)
{
    id_table_clear(&censor->number_by_hash);
    g_array_unref(censor->verdicts);
    g_string_chunk_free(censor->texts);
    g_free(censor);
}

static void forget_verdicts(struct censor *censor)
{
    id_table_empty(&censor->number_by_hash);
    g_array_set_size(censor->verdicts, 0);
    g_string_chunk_clear(censor->texts);
    censor->bytes = 0;
}

/* Returns the verdict's place + 1. */
static uint32_t judge(struct censor *censor, const char *name, struct text text, uint64_t hash)
{
    g_autofree char *valid = g_utf8_make_valid(text.bytes, (gssize)text.length);
    g_autofree char *masked = censor->shows_secrets ? NULL : secrets_mask_named(name, valid);
    /* Masking goes by bytes, and can cut a character. */
    g_autofree char *result = g_utf8_make_valid(masked ?: valid, -1);
    if (censor->bytes > MOST_BYTES)
        forget_verdicts(censor);
    struct text verdict = {g_string_chunk_insert(censor->texts, result), strlen(result)};
    censor->bytes += BYTES_PER_VERDICT + verdict.length;
    id_table_set(&censor->number_by_hash, hash, 0,
                 g_array_append_val(censor->verdicts, verdict)->len);
    return censor->verdicts->len;
}

struct text censor_text(struct censor *censor, const char *name, struct text text)
{
    uint64_t seed = name ? XXH3_64bits(name, strlen(name)) : 0;
    uint64_t hash = XXH3_64bits_withSeed(text.bytes, text.length, seed);
    uint32_t number =
        id_table_get(&censor->number_by_hash, hash, 0) ?: judge(censor, name, text, hash);
    return g_array_index(censor->verdicts, struct text, number - 1);
}

const char *censor_string(struct censor *censor, const char *string)
{
    return censor_text(censor, NULL, (struct text){string, strlen(string)}).bytes;
}

bool field_holds_name(const char *field)
{
    return strcmp(field, "key") == 0 || strcmp(field, "name") == 0;
}

bool field_holds_named_value(const char *field)
{
    return strcmp(field, "value") == 0 || strcmp(field, "oldValue") == 0 ||
           strcmp(field, "newValue") == 0;
}
