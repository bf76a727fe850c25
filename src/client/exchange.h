/* One request and its answer, through libcurl. */
#pragma once

#include "client/client.h"
#include "client/libcurl.h"

typedef struct {
    CURLcode code;
    char failure[CURL_ERROR_SIZE]; /* unless `code` is CURLE_OK */
    long status;                   /* 0 if none came */
    curl_off_t retry_after;        /* in seconds; 0 if the server gave none */
    GString *body;
} LcAnswer;

void lc_answer_clear(LcAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LcAnswer, lc_answer_clear)

/* `curl` keeps its connection from one exchange to the next. */
void lc_exchange(CURL *curl, const LcClientSettings *settings, const LcClientRequest *request,
                 LcAnswer *answer);
