/* Stands in for libFuzzer in ordinary builds: runs the seeds, all of which must be accepted. */
#include "check.h"
#include "harness.h"

int main(int argc, char **argv) {
    static uint8_t bytes[1 << 16];
    CHECK(argc > 1);
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        CHECK(file);
        const size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        puts(argv[i]);
        LLVMFuzzerTestOneInput(bytes, size);
        CHECK(fuzz_accepted == (size_t)i);
    }
    return 0;
}
