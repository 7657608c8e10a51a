/* The build runs this as `write-manual FILE`, and the file's name says what to write. */
#include "viewer/manual/manual.h"

static const struct {
    const char *ending;
    void (*write)(GString *out);
} writers[] = {{"tine.1", write_man_page},
               {"bash/tine", write_bash_completion},
               {"zsh/_tine", write_zsh_completion},
               {"fish/tine.fish", write_fish_completion}};

int main(int argc, char **argv)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    for (size_t i = 0; argc == 2 && i < G_N_ELEMENTS(writers); i++)
        if (g_str_has_suffix(argv[1], writers[i].ending))
            writers[i].write(text);
    if (text->len > 0 && g_file_set_contents(argv[1], text->str, -1, &error))
        return 0;
    g_printerr("write-manual: %s\n", error ? error->message : "name one of its files");
    return 1;
}
