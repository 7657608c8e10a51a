#include "index/sql/texts.h"

#include <xxhash.h>

enum {
    HELD_BYTES_LIMIT = 32 << 20,
    BYTES_PER_ENTRY = 80
};

struct kept_text {
    struct text text;
    uint32_t number;
    char bytes[];
};

static unsigned hash_text(gconstpointer key)
{
    const struct text *text = key;
    return (unsigned)XXH3_64bits(text->bytes, text->length);
}

static gboolean equal_texts(gconstpointer one, gconstpointer other)
{
    return text_equal(*(const struct text *)one, *(const struct text *)other);
}

void texts_init(struct texts *texts)
{
    *texts = (struct texts){.kept = g_ptr_array_new_with_free_func(g_free),
                            .by_content = g_hash_table_new(hash_text, equal_texts),
                            .draft = g_string_new("")};
    g_ptr_array_add(texts->kept, g_new0(struct kept_text, 1));
}

void texts_clear(struct texts *texts)
{
    g_hash_table_unref(texts->by_content);
    g_ptr_array_unref(texts->kept);
    id_table_clear(&texts->by_key);
    g_string_free(texts->draft, true);
}

uint32_t texts_keep(struct texts *texts, struct text text)
{
    if (!text.bytes)
        return 0;
    struct kept_text *kept = g_hash_table_lookup(texts->by_content, &text);
    if (kept)
        return kept->number;
    kept = g_malloc(sizeof *kept + text.length + 1);
    memcpy(kept->bytes, text.bytes, text.length);
    kept->bytes[text.length] = '\0';
    kept->text = (struct text){kept->bytes, text.length};
    kept->number = texts->kept->len;
    g_ptr_array_add(texts->kept, kept);
    g_hash_table_add(texts->by_content, kept);
    texts->held_bytes += text.length + BYTES_PER_ENTRY;
    return kept->number;
}

struct text texts_remember(struct texts *texts, uint64_t key, uint32_t tag, bool exists)
{
    struct text draft = {exists ? texts->draft->str : NULL, texts->draft->len};
    if (texts->held_bytes > HELD_BYTES_LIMIT)
        return draft;
    uint32_t number = texts_keep(texts, draft);
    id_table_set(&texts->by_key, key, tag, number + 1);
    texts->held_bytes += 3 * sizeof(struct id_slot);
    return texts_get(texts, number);
}
