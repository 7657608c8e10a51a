#include "viewer/screen/comparison.h"

void comparison_open(struct app *app)
{
    app_say(app, ROLE_WARNING, "This is not built yet.");
}
