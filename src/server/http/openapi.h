/* The OpenAPI 3.1 document, made from the route table. */
#pragma once

#include "server/http/routes.h"

json_t *lc_openapi_document(const LcRoute *routes);
