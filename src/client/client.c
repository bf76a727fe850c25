#include "client/client.h"

#include "client/address.h"
#include "client/exchange.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

static const double FIRST_PAUSE_SECONDS = 0.25, LONGEST_PAUSE_SECONDS = 10;
static const double SLEEP_SECONDS = 0.05;

struct LcClient {
    LcClientSettings settings;
    CURL *curl;
    long last_status;
    bool was_reached; /* before that, an unreachable server most likely means a wrong address */
};

static double now_in_seconds(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static bool check_token(const char *token, GError **error)
{
    bool is_one_word = *token != '\0';
    for (; *token; token++)
        is_one_word &= g_ascii_isgraph(*token);
    return is_one_word ||
           lc_fail(error, LC_ERROR_USAGE, "a token is one word of ASCII, with nothing around it");
}

LcClient *lc_client_new(const LcClientSettings *settings, GError **error)
{
    g_autofree char *address = lc_server_address(settings->url, error);
    if (!address || !check_token(settings->token, error) || !lc_curl_load(error))
        return NULL;
    if (settings->ca_file && access(settings->ca_file, R_OK) != 0) {
        lc_fail(error, LC_ERROR_USAGE, "cannot read the CA file '%s': %s", settings->ca_file,
                g_strerror(errno));
        return NULL;
    }
    LcClient *client = g_new(LcClient, 1);
    *client = (LcClient){*settings, lc_curl.easy_init()};
    client->settings.url = g_steal_pointer(&address);
    client->settings.token = g_strdup(settings->token);
    client->settings.ca_file = g_strdup(settings->ca_file);
    return client;
}

void lc_client_free(LcClient *client)
{
    lc_curl.easy_cleanup(client->curl);
    g_free((char *)client->settings.url);
    g_free((char *)client->settings.token);
    g_free((char *)client->settings.ca_file);
    g_free(client);
}

const LcClientSettings *lc_client_settings(const LcClient *client)
{
    return &client->settings;
}

long lc_client_last_status(const LcClient *client)
{
    return client->last_status;
}

void lc_client_show_progress(const LcClient *client, double fraction, const char *activity,
                             double seconds_left)
{
    if (client->settings.show_progress)
        client->settings.show_progress(fraction, activity, seconds_left);
}

void lc_client_note(const LcClient *client, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (client->settings.show_note)
        client->settings.show_note(note);
}

bool lc_client_pause(const LcClient *client, double seconds, GError **error)
{
    double end = now_in_seconds() + seconds;
    while (now_in_seconds() < end && lc_may_continue(client->settings.stop, NULL))
        g_usleep((gulong)(SLEEP_SECONDS * G_USEC_PER_SEC));
    return lc_may_continue(client->settings.stop, error);
}

char *lc_route_path(const char *pattern, ...)
{
    GString *path = g_string_new(NULL);
    va_list texts;
    va_start(texts, pattern);
    for (; *pattern; pattern++) {
        const char *text = *pattern == '*' ? va_arg(texts, const char *) : NULL;
        g_autofree char *segment = text ? g_strdelimit(g_strdup(text), "/", '|') : NULL;
        if (segment)
            g_string_append_uri_escaped(path, segment, NULL, false);
        else
            g_string_append_c(path, *pattern);
    }
    va_end(texts);
    return g_string_free(path, false);
}

/* Failures. */

static LcErrorCode code_of_status(int64_t status)
{
    bool is_users_doing =
        status == 400 || status == 404 || status == 409 || status == 413 || status == 422;
    return is_users_doing ? LC_ERROR_USAGE : LC_ERROR_SYSTEM;
}

bool lc_fail_with_problem(GError **error, const json_t *problem)
{
    const char *detail = lc_text_at(problem, "detail");
    return lc_fail(error, code_of_status(lc_integer_at(problem, "status")), "%s",
                   detail ? detail : "the server gives no reason for the failure");
}

static void explain_failure(const char *url, const LcAnswer *answer, GError **error)
{
    g_autoptr(json_t) problem = json_loadb(answer->body->str, answer->body->len, 0, NULL);
    if (lc_text_at(problem, "detail"))
        lc_fail_with_problem(error, problem);
    else if (answer->status >= 400)
        lc_fail(error, code_of_status(answer->status),
                "%s answers with the HTTP status %ld, and not as locinetd would", url,
                answer->status);
    else if (answer->status >= 300)
        lc_fail(error, LC_ERROR_SYSTEM,
                "%s redirects, which a token must not follow; give the server's own address", url);
    else if (answer->code == CURLE_WRITE_ERROR)
        lc_fail(error, LC_ERROR_SYSTEM, "the answer of %s is too large", url);
    else if (answer->code == CURLE_READ_ERROR)
        lc_fail(error, LC_ERROR_INPUT, "a file could not be read while it was uploaded");
    else
        lc_fail(error, LC_ERROR_SYSTEM, "cannot reach %s: %s%s", url, answer->failure,
                answer->code == CURLE_PEER_FAILED_VERIFICATION
                    ? "; --ca-file names an authority that the system does not know"
                    : "");
}

static bool was_never_sent(const LcAnswer *answer)
{
    return answer->code == CURLE_COULDNT_CONNECT || answer->code == CURLE_COULDNT_RESOLVE_HOST ||
           answer->code == CURLE_SSL_CONNECT_ERROR;
}

/* A proxy answers 502 or 504 for a daemon that is down, and one that is stopping answers 503. */
static bool was_cut_off(const LcAnswer *answer)
{
    if (answer->status >= 300)
        return answer->status >= 502 && answer->status <= 504;
    return answer->code == CURLE_SEND_ERROR || answer->code == CURLE_RECV_ERROR ||
           answer->code == CURLE_GOT_NOTHING || answer->code == CURLE_PARTIAL_FILE ||
           answer->code == CURLE_OPERATION_TIMEDOUT || answer->code == CURLE_HTTP2 ||
           answer->code == CURLE_HTTP2_STREAM;
}

static bool may_retry(const LcClient *client, const LcClientRequest *request,
                      const LcAnswer *answer)
{
    if (answer->status == 429)
        return true;
    bool is_repeatable =
        request->is_repeatable || request->idempotency_key || g_str_equal(request->method, "GET");
    return client->was_reached &&
           (was_never_sent(answer) || (is_repeatable && was_cut_off(answer)));
}

/* Requests. */

GString *lc_client_send(LcClient *client, const LcClientRequest *request, GError **error)
{
    double deadline = NAN;
    for (unsigned n_failures = 0;; n_failures++) {
        g_auto(LcAnswer) answer;
        lc_exchange(client->curl, &client->settings, request, &answer);
        client->last_status = answer.status;
        client->was_reached |= answer.status >= 200 && answer.status < 500;
        if (answer.code == CURLE_OK && answer.status / 100 == 2)
            return g_string_new_len(answer.body->str, (gssize)answer.body->len);
        if (!lc_may_continue(client->settings.stop, error))
            return NULL;
        g_autoptr(GError) cause = NULL;
        explain_failure(client->settings.url, &answer, &cause);
        deadline = n_failures == 0 ? now_in_seconds() + client->settings.retry_seconds : deadline;
        double pause = fmax((double)answer.retry_after,
                            fmin(FIRST_PAUSE_SECONDS * exp2(n_failures), LONGEST_PAUSE_SECONDS));
        if (!may_retry(client, request, &answer) || now_in_seconds() + pause > deadline) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
        /* A failure that one short pause mends is not worth a message. */
        if (n_failures == 1 || (n_failures == 0 && pause > 1))
            lc_client_note(client, "%s; trying again", cause->message);
        if (!lc_client_pause(client, pause, error))
            return NULL;
    }
}

json_t *lc_client_call(LcClient *client, const LcClientRequest *request, GError **error)
{
    g_autoptr(GString) body = lc_client_send(client, request, error);
    if (!body)
        return NULL;
    g_autoptr(json_t) object =
        client->last_status == 204 ? json_object() : json_loadb(body->str, body->len, 0, NULL);
    if (json_is_object(object))
        return g_steal_pointer(&object);
    lc_fail(error, LC_ERROR_SYSTEM, "%s does not answer in JSON; is it a locinet server?",
            client->settings.url);
    return NULL;
}

json_t *lc_client_get(LcClient *client, const char *path, json_t *query, GError **error)
{
    g_autoptr(json_t) owned = query;
    return lc_client_call(client, &(LcClientRequest){"GET", path, owned}, error);
}
