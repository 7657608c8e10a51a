#include "index/model/snapshot.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    (void)argc;
    g_autoptr(GError) error = NULL;
    g_autoptr(Workspace) workspace =
        workspace_open((const char *const *)argv + 1, &(struct workspace_options){0}, &error);
    if (!workspace || !workspace_build(workspace, NULL, &error)) {
        puts(error->message);
        return 1;
    }
    g_autoptr(Snapshot) s = snapshot_take(workspace);
    printf("%lu events %u jvms %u feedlets %s\n", s->event_count, s->jvms->len, s->feedlet_count, s->traces[0].producer);
    for (unsigned i = 0; i < s->damage->len; i++) puts(s->damage->pdata[i]);
}
