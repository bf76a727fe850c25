#include "server/service/log.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>
#include <syslog.h>
#include <time.h>
#include <unistd.h>

/* The variable alone does not tell: it is inherited where standard error is redirected. */
bool lc_log_goes_to_journal(void)
{
    const char *journal = g_getenv("JOURNAL_STREAM");
    struct stat stream;
    if (!journal || fstat(STDERR_FILENO, &stream) != 0)
        return false;
    g_autofree char *identity =
        g_strdup_printf("%ju:%ju", (uintmax_t)stream.st_dev, (uintmax_t)stream.st_ino);
    return g_str_equal(journal, identity);
}

G_GNUC_PRINTF(2, 0)
static void write_line(int priority, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    for (char *c = g_strchomp(message); *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    if (lc_log_goes_to_journal()) {
        (void)fprintf(stderr, "<%d>%s\n", priority, message);
        return;
    }
    time_t now = time(NULL);
    struct tm utc;
    char stamp[sizeof "2000-01-01T00:00:00Z"];
    (void)strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&now, &utc));
    (void)fprintf(stderr, "%s %s\n", stamp, message);
}

#define DEFINE_LOG(name, priority)                                                                 \
    void name(const char *format, ...)                                                             \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        write_line(priority, format, arguments);                                                   \
        va_end(arguments);                                                                         \
    }

DEFINE_LOG(lc_log, LOG_INFO)
DEFINE_LOG(lc_log_warning, LOG_WARNING)
DEFINE_LOG(lc_log_error, LOG_ERR)
