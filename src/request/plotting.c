#include "request/plotting.h"

#include "locinet/names.h"

enum {
    MAX_STEM_BYTES = 100
};

GPtrArray *lc_summary_traits(const json_t *summary)
{
    json_t *traits = json_object_get(summary, "traits");
    GPtrArray *names = g_ptr_array_new();
    for (void *at = json_object_iter(traits); at; at = json_object_iter_next(traits, at))
        g_ptr_array_add(names, (char *)json_object_iter_key(at));
    return names;
}

const char *const *lc_plot_formats(const LcPlot *plot)
{
    static const char *const IMAGE[] = {"svg", NULL};
    static const char *const NETWORK[] = {"svg", "graphml", NULL};
    return plot->to_graphml ? NETWORK : IMAGE;
}

bool lc_plot_is_possible(const LcPlot *plot, const LcTableSource *source)
{
    return !plot->needs || lc_source_has_table(source, plot->needs);
}

json_t *lc_plot_list(const LcJobType *type, const LcTableSource *source)
{
    json_t *list = json_array();
    for (const LcPlot *const *plot = type->plots; plot && *plot; plot++) {
        if (source && !lc_plot_is_possible(*plot, source))
            continue;
        json_t *formats = json_array();
        for (const char *const *format = lc_plot_formats(*plot); *format; format++)
            json_array_append_new(formats, json_string(*format));
        json_array_append_new(list, json_pack("{s:s, s:s, s:o, s:b, s:I}", "name", (*plot)->name,
                                              "title", (*plot)->title, "formats", formats,
                                              "per_trait", (*plot)->is_per_trait, "top",
                                              (json_int_t)(*plot)->default_top));
    }
    return list;
}

/* What stands for a trait in a file's name: ".Lactate", or ".Lactate.7" for trait 7 where an
 * earlier one has taken that. */
static char *trait_infix(const char *trait, guint number, LcNames *taken)
{
    g_autofree char *stem = g_strndup(trait, MAX_STEM_BYTES);
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    g_autofree char *folded = g_ascii_strdown(stem, -1);
    uint32_t n_taken = lc_names_count(taken);
    bool is_new = lc_names_add(taken, folded) == n_taken;
    return is_new ? g_strconcat(".", stem, NULL) : g_strdup_printf(".%s.%u", stem, number);
}

static void add_files(GArray *files, const json_t *list, const char *trait, const char *infix)
{
    for (size_t p = 0; p < json_array_size(list); p++) {
        const json_t *plot = json_array_get(list, p);
        if (lc_flag_at(plot, "per_trait") != (trait != NULL))
            continue;
        const json_t *formats = json_object_get(plot, "formats");
        for (size_t f = 0; f < json_array_size(formats); f++) {
            LcPlotFile file = {lc_text_at(plot, "name"),
                               json_string_value(json_array_get(formats, f)), trait};
            file.name = g_strconcat(file.plot, infix, ".", file.format, NULL);
            g_array_append_val(files, file);
        }
    }
}

static void clear_file(void *file)
{
    g_free(((LcPlotFile *)file)->name);
}

GArray *lc_plot_files(const json_t *list, const json_t *summary)
{
    GArray *files = g_array_new(false, false, sizeof(LcPlotFile));
    g_array_set_clear_func(files, clear_file);
    add_files(files, list, NULL, "");
    g_autoptr(GPtrArray) traits = lc_summary_traits(summary);
    g_autoptr(LcNames) taken = lc_names_new();
    for (guint t = 0; t < traits->len; t++) {
        g_autofree char *infix = trait_infix(traits->pdata[t], t + 1, taken);
        add_files(files, list, traits->pdata[t], traits->len > 1 ? infix : "");
    }
    return files;
}

GString *lc_plot_make(const LcPlot *plot, const char *format, const LcPlotRequest *request,
                      GError **error)
{
    if (g_str_equal(format, "graphml"))
        return plot->to_graphml(request, error);
    g_autofree char *title = g_strjoin(": ", plot->title, request->trait, NULL);
    g_autoptr(LcFigure) figure =
        lc_figure_new(title, plot->width > 0 ? plot->width : LC_FIGURE_WIDTH);
    return plot->draw(request, figure, error) ? lc_figure_to_svg(figure) : NULL;
}
