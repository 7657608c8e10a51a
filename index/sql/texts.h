/* Texts that last as long as a session, so that each is rendered once and SQLite copies none. */
#pragma once

#include "index/model/constants.h"
#include "parser/id_table.h"

struct texts {
    GPtrArray *kept; /* struct text, followed by its number and bytes; 0 is null */
    GHashTable *by_content;
    struct id_table by_key;
    size_t held_bytes;
    GString *draft; /* where a text is rendered */
};

/* What was made of a constant. Stack texts of a limited depth add that to the last. */
enum text_tag {
    TAG_DESCRIPTION,
    TAG_CHARACTER,
    TAG_METHOD_NAME,
    TAG_METHOD_CLASS,
    TAG_TOP_FRAME,
    TAG_APP_FRAME,
    TAG_TOP_METHOD,
    TAG_APP_METHOD,
    TAG_STACK_TEXT
};

void texts_init(struct texts *texts);
void texts_clear(struct texts *texts);

/* Keeps a copy, however much is held. Equal texts get the same number, and null gets 0. */
uint32_t texts_keep(struct texts *texts, struct text text);

static inline struct text texts_get(const struct texts *texts, uint64_t number)
{
    return *(const struct text *)texts->kept->pdata[number];
}

/* Finds what texts_remember() was given. Otherwise empties the draft, ready for rendering. */
static inline bool texts_recall(struct texts *texts, uint64_t key, uint32_t tag, struct text *text)
{
    uint32_t found = id_table_get(&texts->by_key, key, tag);
    if (found)
        *text = texts_get(texts, found - 1);
    else
        g_string_truncate(texts->draft, 0);
    return found;
}

/* Returns the draft, or null unless it `exists`, and keeps that if there is room. */
struct text texts_remember(struct texts *texts, uint64_t key, uint32_t tag, bool exists);

/* Whether it outlives the next rendering. */
static inline bool texts_is_lasting(const struct texts *texts, struct text text)
{
    return text.bytes != texts->draft->str;
}

static inline bool text_equal(struct text one, struct text other)
{
    return one.length == other.length && memcmp(one.bytes, other.bytes, one.length) == 0;
}
