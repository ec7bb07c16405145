/* Runs a target without libFuzzer: `replay TARGET FILE...`. Alone, it lists the targets. */
#include <glib.h>
#include <stdio.h>

#include "tests/fuzz/targets.h"

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 1 && fuzz_target_name(i); i++)
        puts(fuzz_target_name(i));
    for (int i = 2; i < argc; i++) {
        char *bytes;
        size_t size;
        if (!g_file_get_contents(argv[i], &bytes, &size, NULL)) {
            perror(argv[i]);
            return 2;
        }
        fuzz_run(argv[1], (struct str){bytes, size});
        g_free(bytes);
    }
    return 0;
}
