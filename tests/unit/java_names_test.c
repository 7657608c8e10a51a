/* Shortening the names of classes and methods. */
#include "tests/support/traces.h"
#include "viewer/output/java_names.h"
#include "viewer/output/safe_text.h"

#define METHOD "com.shop.OrderService$Inventory.isAvailable:77"

static const struct example {
    const char *text;
    int width;
    const char *expected;
} examples[] = {
    {METHOD, 40, "OrderService$Inventory.isAvailable:77"},
    {METHOD, 33, "Inventory.isAvailable:77"},
    {METHOD, 20, "Inven…isAvailable:77"},
    {METHOD, 14, "isAvailable:77"},
    {METHOD, 8, "isAvail…"},
    {"java.util.HashMap.put(Object, Object)", 20, "HashMap.put"},
    {"  at java.lang.Thread.run(java.base@21/Thread.java:1583)", 30, "  at Thread.run:1583"},
    {"a.b.Shop$$Lambda$12/0x0000000800c03000.run", 20, "Shop$$Lambda.run"},
    {"a.b.Shop$$Lambda.0x0000000034046d90", 20, "Shop$$Lambda"},
    {"java.util.Spliterators$LongArraySpliterator[]", 25, "LongArraySpliterator[]"},
    {"jdk.SafepointBegin", 15, "SafepointBegin"},
    {"/var/log/App.log", 8, NULL},
    {"heapSpace.committedSize", 8, NULL},
    {"Connection reset by shop.Example", 8, NULL},
};

static void the_telling_part_stays(void)
{
    for (const struct example *at = examples; at < examples + G_N_ELEMENTS(examples); at++) {
        g_autofree char *name = short_java_name(at->text, at->width);
        g_assert_cmpstr(name, ==, at->expected);
    }
}

static void every_width_is_kept_to(void)
{
    for (const struct example *at = examples; at < examples + G_N_ELEMENTS(examples); at++) {
        for (int width = 0; width < text_width(at->text); width++) {
            g_autofree char *name = short_java_name(at->text, width);
            g_assert_cmpint(name ? text_width(name) : 0, <=, width);
        }
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/java-names/examples", the_telling_part_stays);
    g_test_add_func("/java-names/widths", every_width_is_kept_to);
    return g_test_run();
}
