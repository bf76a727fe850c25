/* A set of distinct strings, numbered from 0 in the order of their arrival. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The index of nothing. */
#define LC_NONE UINT32_MAX

typedef struct LcNames LcNames;

LcNames *lc_names_new(void);
void lc_names_free(LcNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LcNames, lc_names_free)

/* The index of `name`, which is copied in if it is new. */
uint32_t lc_names_add(LcNames *names, const char *name);

/* The index of `name`, or LC_NONE. */
uint32_t lc_names_find(const LcNames *names, const char *name);

/* The string lives as long as the set. */
const char *lc_names_get(const LcNames *names, uint32_t index);

uint32_t lc_names_count(const LcNames *names);

/* The first few names and how many more there are, for a message. Free it with g_free(). */
char *lc_names_abridge(const LcNames *names);
