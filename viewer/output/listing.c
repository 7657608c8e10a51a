#include "viewer/output/listing.h"

#include "viewer/output/safe_text.h"

void append_listing(GString *out, const GPtrArray *texts)
{
    int width = 0;
    for (unsigned i = 0; i < texts->len; i += 2) {
        g_autofree char *name = safe_text(texts->pdata[i]);
        width = MAX(width, text_width(name));
    }
    for (unsigned i = 0; i < texts->len; i += 2) {
        g_autofree char *name = safe_text(texts->pdata[i]);
        g_autofree char *words = safe_text(texts->pdata[i + 1]);
        g_string_append_printf(out, "%s%*s  %s\n", name, width - text_width(name), "", words);
    }
}
