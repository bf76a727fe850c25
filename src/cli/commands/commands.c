#include "cli/commands/commands.h"

#include "analyses/list.h"
#include "cli/commands/help.h"
#include "cli/display/output.h"
#include "locinet/spelling.h"

static bool help(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags, GError **error)
{
    char **words = flags->operands;
    g_autoptr(GString) name = g_string_new(NULL);
    const LcCommand *command = lc_command_find(&words, name, error);
    g_autoptr(GString) text = command ? lc_help_text(command, name->str) : NULL;
    return text && lc_output_write(NULL, text, error);
}

static bool version(const LcCommand *self G_GNUC_UNUSED, const LcFlags *flags G_GNUC_UNUSED,
                    GError **error)
{
    g_autoptr(GString) text = g_string_new("locinet " LOCINET_VERSION "\n");
    return lc_output_write(NULL, text, error);
}

static const LcCommand *list_commands(void)
{
    const LcCommand others[] = {
        lc_merge_command(),
        lc_inspect_command(),
        {"references", "Fetch the genes, network, pathways and LD panel of a species",
         .subcommands = lc_references_commands,
         .details = "NAME may also be the path of a manifest. The files are kept in "
                    "$LOCINET_REFERENCES, by default ~/.local/share/locinet/references."},
        {"jobs", "List, follow, cancel and share a server's jobs", .subcommands = lc_jobs_commands},
        {"datasets", "List, upload and share a server's datasets",
         .subcommands = lc_datasets_commands(),
         .details = "A dataset is named by its name, its id, or as OWNER/NAME."},
        {"users", "Manage a server's users and their tokens", .subcommands = lc_users_commands,
         .details = "All but `me` are for administrators."},
        {"help", "Show this text or, with a command's name, its flags",
         .flags.operands = "[COMMAND...]", .run = help},
        {"version", "Show the version", .run = version},
    };
    GArray *commands = g_array_new(true, false, sizeof(LcCommand));
    for (const LcJobType *const *type = lc_job_types(); *type; type++) {
        LcCommand command = lc_job_command(*type);
        g_array_append_val(commands, command);
    }
    g_array_append_vals(commands, others, G_N_ELEMENTS(others));
    return (LcCommand *)(void *)g_array_free(commands, false);
}

const LcCommand *lc_root_command(void)
{
    static LcCommand root = {"locinet", "Network-based genetics"};
    if (!root.subcommands)
        root.subcommands = list_commands();
    return &root;
}

static const LcCommand *find_subcommand(const LcCommand *parent, const char *name, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const LcCommand *command = parent->subcommands; command->name; command++) {
        if (g_str_equal(name, command->name))
            return command;
        g_ptr_array_add(known, (char *)command->name);
    }
    lc_fail_unknown(error, "command", name, known);
    return NULL;
}

const LcCommand *lc_command_find(char ***words, GString *name, GError **error)
{
    const LcCommand *command = lc_root_command();
    g_string_append(name, command->name);
    for (; command->subcommands && **words && ***words != '-'; ++*words) {
        command = find_subcommand(command, **words, error);
        if (!command)
            return NULL;
        g_string_append_printf(name, " %s", command->name);
    }
    return command;
}
