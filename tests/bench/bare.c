/* bench-bare KERNEL SIZE BATCH: prints the median ns of one block of a kernel, in a loop with no harness. */
#include "../../kernels/kernel.h"
#include "timing.h"

int main(int argc, char **argv)
{
    const Kernel *kernel = argc == 4 ? kernel_find(argv[1]) : NULL;
    if (!kernel)
        return 2;
    void *state = kernel->create(&(KernelSettings){(int)strtol(argv[2], NULL, 10), (int)strtol(argv[3], NULL, 10), 42});
    printf("%g\n", median_ns(kernel->run, kernel->reset, state, 35));
    kernel->destroy(state);
    return 0;
}
