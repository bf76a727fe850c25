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
    return !plot->needs || source->has_table(source->state, plot->needs);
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

static void add_files(GArray *files, const LcJobType *type, const char *trait, const char *infix)
{
    for (const LcPlot *const *plot = type->plots; plot && *plot; plot++) {
        if ((*plot)->is_per_trait != (trait != NULL))
            continue;
        for (const char *const *format = lc_plot_formats(*plot); *format; format++) {
            LcPlotFile file = {*plot, *format, trait,
                               g_strconcat((*plot)->name, infix, ".", *format, NULL)};
            g_array_append_val(files, file);
        }
    }
}

static void clear_file(void *file)
{
    g_free(((LcPlotFile *)file)->name);
}

GArray *lc_plot_files(const LcJobType *type, const json_t *summary)
{
    GArray *files = g_array_new(false, false, sizeof(LcPlotFile));
    g_array_set_clear_func(files, clear_file);
    add_files(files, type, NULL, "");
    g_autoptr(GPtrArray) traits = lc_summary_traits(summary);
    g_autoptr(LcNames) taken = lc_names_new();
    for (guint t = 0; t < traits->len; t++) {
        g_autofree char *infix = trait_infix(traits->pdata[t], t + 1, taken);
        add_files(files, type, traits->pdata[t], traits->len > 1 ? infix : "");
    }
    return files;
}

GString *lc_plot_make(const LcPlotFile *file, const LcTableSource *source, size_t top,
                      GError **error)
{
    LcPlotRequest request = {source, file->trait, top};
    if (g_str_equal(file->format, "graphml"))
        return file->plot->to_graphml(&request, error);
    g_autofree char *title = g_strjoin(": ", file->plot->title, file->trait, NULL);
    g_autoptr(LcFigure) figure =
        lc_figure_new(title, file->plot->width > 0 ? file->plot->width : LC_FIGURE_WIDTH);
    return file->plot->draw(&request, figure, error) ? lc_figure_to_svg(figure) : NULL;
}
