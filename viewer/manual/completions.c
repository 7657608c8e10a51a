/*
 * Each script has the same two tables, of what can follow a word and of a command's options, in its
 * shell's syntax. Where neither has an answer, the shell completes file names.
 */
#include "viewer/manual/manual.h"

struct syntax {
    const char *opening, *closing;
    const char *case_start, *case_middle, *case_end; /* around a key and its words */
};

static void add_case(GString *out, const struct syntax *syntax, const struct command *command,
                     const char *key, const char *words)
{
    if (*words)
        g_string_append_printf(out, "%s'%s %s'%s%s%s\n", syntax->case_start,
                               command->name ? command->name : "", key, syntax->case_middle, words,
                               syntax->case_end);
}

static void add_cases(GString *out, const struct syntax *syntax, const struct command *command)
{
    g_autofree char *own_options = option_names(command->name);
    g_autofree char *operands = command->name ? first_operand_choices(command) : command_names();
    add_case(out, syntax, command, "-", own_options);
    add_case(out, syntax, command, command->name ? command->name : "", operands);
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        g_autofree char *choices = option_choices(option, command);
        if (option_is_of(&options[option], NULL) || option_is_of(&options[option], command->name))
            add_case(out, syntax, command, options[option].name, choices);
    }
}

/* The script defines a function from "COMMAND PREVIOUS-WORD" or "COMMAND -" to the choices. */
static void write_script(GString *out, const struct syntax *syntax)
{
    g_autofree char *names = command_names();
    g_string_append(out, syntax->opening);
    add_cases(out, syntax, &view_command);
    for (const struct command *const *command = commands; *command; command++)
        add_cases(out, syntax, *command);
    g_string_append(out, syntax->closing);
    g_string_replace(out, "@COMMANDS@", names, 0);
}

#define POSIX_CASES .case_start = "    ", .case_middle = ") echo '", .case_end = "' ;;"
#define POSIX_OPENING "_tine_choices() {\n    case $1 in\n"
#define POSIX_CLOSING "    esac\n}\n\n"

void write_bash_completion(GString *out)
{
    static const struct syntax bash = {
        POSIX_CASES, .opening = POSIX_OPENING,
        .closing = POSIX_CLOSING
        "_tine() {\n"
        "    local command='' word current=${COMP_WORDS[COMP_CWORD]} key=''\n"
        "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
        "        [[ -z $command && ' @COMMANDS@ ' == *\" $word \"* ]] && command=$word\n"
        "        key=$word\n"
        "    done\n"
        "    [[ $current == -* ]] && key=-\n"
        "    mapfile -t COMPREPLY < <(compgen -W \"$(_tine_choices \"$command $key\")\" -- "
        "\"$current\")\n"
        "    if [[ $COMP_CWORD == 1 && -z $key ]]; then\n"
        "        compopt -o filenames 2>/dev/null\n"
        "        mapfile -t -O \"${#COMPREPLY[@]}\" COMPREPLY < <(compgen -f -- \"$current\")\n"
        "    fi\n"
        "}\n\n"
        "complete -o default -F _tine tine\n"};
    write_script(out, &bash);
}

void write_zsh_completion(GString *out)
{
    static const struct syntax zsh = {
        POSIX_CASES, .opening = "#compdef tine\n\n" POSIX_OPENING,
        .closing = POSIX_CLOSING
        "local command='' word key=''\n"
        "for word in \"${(@)words[2,CURRENT-1]}\"; do\n"
        "    [[ -z $command && ' @COMMANDS@ ' == *\" $word \"* ]] && command=$word\n"
        "    key=$word\n"
        "done\n"
        "[[ $PREFIX == -* ]] && key=-\n"
        "local -a choices=(${=$(_tine_choices \"$command $key\")})\n"
        "compadd -a choices\n"
        "[[ -n $key && $#choices -gt 0 ]] || _files\n"};
    write_script(out, &zsh);
}

void write_fish_completion(GString *out)
{
    static const struct syntax fish = {
        .case_start = "        case ",
        .case_middle = "\n            printf '%s\\n' ",
        .case_end = "",
        .opening =
            "function __tine_choices\n"
            "    set -l command ''\n"
            "    set -l key ''\n"
            "    for word in (commandline -opc)[2..-1]\n"
            "        test -z $command; and contains -- $word @COMMANDS@; and set command $word\n"
            "        set key $word\n"
            "    end\n"
            "    string match -q -- '-*' (commandline -ct); and set key -\n"
            "    switch \"$command $key\"\n",
        .closing = "    end\n"
                   "end\n\n"
                   "complete -c tine -a '(__tine_choices)'\n"
                   "complete -c tine -f -n 'count (commandline -opc)[2..-1] >/dev/null; and "
                   "count (__tine_choices) >/dev/null'\n"};
    write_script(out, &fish);
}
