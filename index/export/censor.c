#include "index/export/censor.h"

#include "index/secrets.h"

#include <xxhash.h>

enum {
    MOST_BYTES = 8 << 20,
    BYTES_PER_VERDICT = 64 /* besides its text */
};

struct verdict {
    gint64 hash; /* of the name and the text; it is the key */
    char text[];
};

struct censor {
    bool shows_secrets;
    GHashTable *verdicts;
    size_t bytes;
};

struct censor *censor_new(bool shows_secrets)
{
    struct censor *censor = g_new0(struct censor, 1);
    censor->shows_secrets = shows_secrets;
    censor->verdicts = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return censor;
}

void censor_free(struct censor *censor)
{
    g_hash_table_unref(censor->verdicts);
    g_free(censor);
}

static struct verdict *judge(struct censor *censor, const char *name, struct text text, gint64 hash)
{
    g_autofree char *valid = g_utf8_make_valid(text.bytes, (gssize)text.length);
    g_autofree char *masked = censor->shows_secrets ? NULL : secrets_mask_named(name, valid);
    /* Masking goes by bytes, and can cut a character. */
    g_autofree char *result = g_utf8_make_valid(masked ?: valid, -1);
    size_t size = strlen(result) + 1;
    if (censor->bytes > MOST_BYTES) {
        g_hash_table_remove_all(censor->verdicts);
        censor->bytes = 0;
    }
    censor->bytes += BYTES_PER_VERDICT + size;
    struct verdict *verdict = g_malloc(sizeof *verdict + size);
    verdict->hash = hash;
    memcpy(verdict->text, result, size);
    g_hash_table_add(censor->verdicts, verdict);
    return verdict;
}

const char *censor_text(struct censor *censor, const char *name, struct text text)
{
    uint64_t seed = name ? XXH3_64bits(name, strlen(name)) : 0;
    gint64 hash = (gint64)XXH3_64bits_withSeed(text.bytes, text.length, seed);
    const struct verdict *known = g_hash_table_lookup(censor->verdicts, &hash);
    return (known ?: judge(censor, name, text, hash))->text;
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
