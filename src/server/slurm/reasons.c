#include "server/slurm/reasons.h"

#include <glib.h>
#include <string.h>

#define WAITING "waiting for the cluster"
#define TASK_LIMITS "\\w*(MaxSubmitJob|GrpSubmitJobs)\\w*"

/* Limits on one job or node hold whatever else runs, unlike those on a user, account or group. */
#define LIMIT_ON(what) "^(QOS|Assoc)Max(" what ")Per(Job|Node)"

typedef struct {
    const char *pattern;
    const char *words;
} Reason;

static const Reason LASTING[] = {
    {"^PartitionTimeLimit|" LIMIT_ON("WallDuration|\\w+Minutes"),
     "more time than the cluster allows; the administrator can lower task_seconds, or set --time "
     "in sbatch_options"},
    {"^MaxMemPerLimit|" LIMIT_ON("Mem|Memory"),
     "more memory than the cluster allows; the administrator can choose another partition or QOS "
     "in sbatch_options"},
    {LIMIT_ON("Cpu"), "more processors than the cluster allows; the administrator can lower "
                      "cpus_per_task"},
    {"^(QOSMin|PartitionConfig|BadConstraints|(Account|QOS)NotAllowed|DependencyNever|"
     "ReservationDeleted)|permitted to use this partition|" LIMIT_ON("\\w+"),
     "what the cluster does not grant; the administrator can change sbatch_options or "
     "cpus_per_task"},
    {NULL},
};

static const Reason PASSING[] = {
    {"^Priority", "other jobs come first"},
    {"^Resources", "its nodes are busy"},
    {"^JobHeld", "the tasks are held"},
    {"^(ReqNodeNotAvail|Nodes required|Partition(Down|Inactive))", "nodes are down or reserved"},
    {"Grp|Per(User|Account)|Max(Submit)?Job", "the server has used up its share"},
    {NULL},
};

static const char *words_for(const Reason *table, const char *reason)
{
    while (table->pattern && !g_regex_match_simple(table->pattern, reason, G_REGEX_RAW, 0))
        table++;
    return table->words;
}

const char *lc_lasting_reason_advice(const char *reason)
{
    return words_for(LASTING, reason);
}

const char *lc_waiting_phase(const char *reason)
{
    if (!reason || *reason == '\0' || g_str_equal(reason, "None"))
        return WAITING;
    /* What follows these characters names nodes or accounts, and has no end of forms. */
    g_autofree char *code = g_strndup(reason, strcspn(reason, ",:("));
    g_autofree char *ascii = g_str_to_ascii(g_strstrip(code), "C");
    const char *words = words_for(PASSING, reason);
    g_autofree char *phase = words ? g_strdup_printf(WAITING ": %s (%s)", words, ascii)
                                   : g_strdup_printf(WAITING " (%s)", ascii);
    return g_intern_string(phase);
}

/* A timeout is not among these, since the tasks may have been accepted. */
const char *lc_passing_refusal(const char *message)
{
    g_autoptr(GRegex) passing =
        g_regex_new(TASK_LIMITS "|MaxJobCount limit reached|Resource temporarily unavailable|"
                                "Unable to contact slurm controller|controller in standby mode|"
                                "submissions disabled|partition not available",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *reason =
        g_regex_match(passing, message, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
    return g_intern_string(reason);
}

bool lc_is_lasting_refusal(const char *message)
{
    return g_regex_match_simple("node configuration is not available|can not be satisfied|"
                                "time limit is invalid|(QOS|Assoc)Max\\w+Per(Job|Node)",
                                message, G_REGEX_RAW, 0);
}

bool lc_reason_limits_tasks(const char *reason)
{
    return g_regex_match_simple(TASK_LIMITS, reason, G_REGEX_RAW, 0);
}
