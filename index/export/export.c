#include "index/export/export.h"

#include "index/secrets.h"

static const struct export_format *const export_formats[] = {
    &collapsed_export, &svg_export, &pprof_export, &perfetto_export, &sqlite_export, NULL,
};

const struct export_format *export_format_named(const char *name)
{
    const struct export_format *const *format = export_formats;
    while (*format && strcmp((*format)->name, name) != 0)
        format++;
    return *format;
}

const struct export_format *export_format_of_path(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    for (const struct export_format *const *format = export_formats; *format; format++) {
        g_auto(GStrv) extensions = g_strsplit((*format)->extensions, " ", -1);
        for (char **extension = extensions; *extension; extension++)
            if (g_str_has_suffix(lower, *extension))
                return *format;
    }
    return NULL;
}

char *export_frame_name(const struct export_request *request, uint32_t frame)
{
    const struct named_frame *named = profile_frame(request->profile, frame);
    bool is_free_text = named->origin == FRAME_OF_THREAD || named->origin == FRAME_OF_OBJECT;
    return is_free_text && !request->shows_secrets ? secrets_mask(named->name)
                                                   : g_strdup(named->name);
}
