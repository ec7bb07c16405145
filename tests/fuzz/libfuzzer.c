/* libFuzzer's entry. FUZZ_TARGET names the target. */
#include <stdlib.h>

#include "tests/fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *target = getenv("FUZZ_TARGET");
    fuzz_run(target ? target : "detect", (struct str){(const char *)data, size});
    return 0;
}
