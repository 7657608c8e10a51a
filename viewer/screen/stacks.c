#include "viewer/screen/stacks.h"

void stacks_open(struct app *app)
{
    app_say(app, ROLE_WARNING, "This is not built yet.");
}

void thread_dumps_open(struct app *app)
{
    app_say(app, ROLE_WARNING, "This is not built yet.");
}
