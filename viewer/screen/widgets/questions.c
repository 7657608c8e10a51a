#include "viewer/screen/widgets/questions.h"

#include "viewer/screen/widgets/prompt.h"

struct question {
    struct prompt prompt;
    struct dialogue *dialogue;
    text_answer take_text;
    yes_or_no_answer take_choice;
};

static void clear(struct prompt *prompt)
{
    struct dialogue *dialogue = ((struct question *)prompt)->dialogue;
    if (--dialogue->open_questions == 0) {
        if (dialogue->clear)
            dialogue->clear(dialogue);
        g_free(dialogue);
    }
}

static struct question *question_new(struct dialogue *dialogue)
{
    struct question *question = g_new0(struct question, 1);
    question->dialogue = dialogue;
    dialogue->open_questions++;
    return question;
}

static bool accept_text(struct prompt *prompt, struct app *app)
{
    struct question *question = (struct question *)prompt;
    g_autofree char *text = g_strstrip(g_strdup(prompt->editor.text->str));
    g_autoptr(GError) error = NULL;
    return question->take_text(question->dialogue, app, text, &error) ||
           mistake_set(&prompt->mistake, 0, prompt->editor.text->len, "%s", error->message);
}

void ask_for_text(struct dialogue *dialogue, struct app *app, const char *label, const char *text,
                  text_answer answer)
{
    static const struct prompt_ops ops = {.accept = accept_text, .clear = clear};
    struct question *question = question_new(dialogue);
    question->take_text = answer;
    prompt_open(&question->prompt, app, &ops, label, text);
}

/* All keys but Esc stop here, so that a stray Enter agrees to nothing. */
static bool take_key(struct prompt *prompt, struct app *app, gunichar key)
{
    struct question *question = (struct question *)prompt;
    bool is_yes = key == 'y' || key == 'Y';
    if (is_yes || key == 'n' || key == 'N') {
        app_close_overlay(app, &prompt->overlay);
        question->take_choice(question->dialogue, app, is_yes);
    }
    return key != PRESS_ESCAPE;
}

void ask_yes_or_no(struct dialogue *dialogue, struct app *app, const char *text,
                   yes_or_no_answer answer)
{
    static const struct prompt_ops ops = {.key = take_key, .clear = clear};
    struct question *question = question_new(dialogue);
    question->take_choice = answer;
    question->prompt.note = g_strdup(text);
    prompt_open(&question->prompt, app, &ops, "y or n:", "");
}
