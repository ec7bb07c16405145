#include "store/builder/same_recording.h"

#include "base/memory.h"

static bool has_digit_at(struct str text, size_t at)
{
    return at < text.len && char_is_digit(text.ptr[at]);
}

/* rank1 and rank2, or rank1 and rank10. Ranks of one job may well take the same time. */
static bool are_numbered_apart(struct str a, struct str b)
{
    size_t at = 0;
    while (at < a.len && at < b.len && a.ptr[at] == b.ptr[at])
        at++;
    int digits = has_digit_at(a, at) + has_digit_at(b, at);
    return digits == 2 || (digits == 1 && at && has_digit_at(a, at - 1));
}

/* report.sqlite and report_cuda_api_sum.csv; 7_results.db and 7_kernel_trace.csv. */
static bool is_named_after(struct str lesser, struct str fuller)
{
    struct str name = str_file_name(fuller);
    size_t folder_len = fuller.len - name.len;
    if (!str_cut_suffix(&name, ".gz"))
        str_cut_suffix(&name, ".zst");
    name = str_take(name, str_find_last_char(name, '.'));
    if (!str_cut_suffix(&name, "_results"))
        str_cut_suffix(&name, "_trace");
    struct str stem = str_take(fuller, folder_len + name.len), rest = str_skip(lesser, stem.len);
    for (size_t i = 0; i < rest.len; i++)
        if (char_is_digit(rest.ptr[i]) || rest.ptr[i] == '/')
            return false;
    return str_equal(str_take(lesser, stem.len), stem) &&
           (str_starts(rest, ".") || str_starts(rest, "_"));
}

/* Exports round their times, to microseconds at worst. */
static bool sums_agree(const struct tally *a, const struct tally *b)
{
    /* Kernels decide where both have them: two runs may well copy for the same time. */
    bool have_kernels = a->kind_ns[FRAME_GPU_KERNEL] && b->kind_ns[FRAME_GPU_KERNEL];
    for (size_t kind = 0; kind < N_FRAME_KINDS; kind++) {
        uint64_t low = MIN(a->kind_ns[kind], b->kind_ns[kind]);
        uint64_t high = MAX(a->kind_ns[kind], b->kind_ns[kind]);
        if (low && high - low <= high / 1000 && (kind == FRAME_GPU_KERNEL || !have_kernels))
            return true;
    }
    return false;
}

bool same_recording(struct str fuller_path, const struct tally *fuller, struct str lesser_path,
                    const struct tally *lesser)
{
    return !are_numbered_apart(fuller_path, lesser_path) &&
           (is_named_after(lesser_path, fuller_path) || sums_agree(fuller, lesser));
}
