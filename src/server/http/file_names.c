#include "server/http/file_names.h"

#include "base/unicode.h"

#include <string.h>

enum {
    MAX_PART_BYTES = 100, /* two of them and an ending fit the 255 of a file system */
    ID_LENGTH = 6,
};

/* Appends `text` and a hyphen. What a file system bars becomes an underscore, and so does a first
 * character that would hide the file or make its name an option. */
static void append_part(GString *name, const char *text)
{
    for (const char *c = text; *c && g_utf8_next_char(c) - text <= MAX_PART_BYTES;
         c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        bool is_barred = lc_is_control(character) || strchr("/\\:*?\"<>|", *c) ||
                         (name->len == 0 && strchr(".-~", *c));
        g_string_append_unichar(name, is_barred ? '_' : character);
    }
    g_string_append_c(name, '-');
}

void lc_call_name_file(LcCall *call, const char *disposition, const json_t *job, const char *trait,
                       const char *ending)
{
    g_autoptr(GString) name = g_string_new(NULL);
    if (lc_text_at(job, "name"))
        append_part(name, lc_text_at(job, "name"));
    else
        g_string_printf(name, "%s-%.*s-", lc_text_at(job, "type"), ID_LENGTH,
                        lc_text_at(job, "id"));
    if (trait)
        append_part(name, trait);
    g_string_append(name, ending);

    /* `filename` is for programs that do not know RFC 8187. Some of them decode a percent sign. */
    g_autofree char *ascii = g_str_to_ascii(name->str, "C");
    g_strcanon(ascii, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS " '()+,.=-", '_');
    if (!g_ascii_isalnum(*ascii))
        *ascii = '_';
    g_autofree char *encoded = g_uri_escape_string(name->str, NULL, false);
    g_autofree char *value =
        g_strdup_printf("%s; filename=\"%s\"; filename*=UTF-8''%s", disposition, ascii, encoded);
    lc_call_add_header(call, MHD_HTTP_HEADER_CONTENT_DISPOSITION, value);
}
