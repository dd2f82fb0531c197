# Regenerates the assembly from the .cl sources: make -C examples/kernels
CLANG = clang-22
FLAGS = -x cl -cl-std=CL2.0 -target amdgcn-amd-amdhsa -mcpu=gfx1201 -nogpulib -O2 -fno-ident \
    -cl-kernel-arg-info -mllvm -amdgpu-internalize-symbols
KERNELS = $(patsubst %.cl,%.s,$(wildcard *.cl))

all: $(KERNELS) saxpy-missing-wait.s

saxpy.s loop-barrier.s: FLAGS += -gline-tables-only -fdebug-compilation-dir=.

%.s: %.cl gpu.h
	{ sed -n '1s|/\* \(.*\) \*/|; \1|p' $<; $(CLANG) $(FLAGS) -S $< -o -; } > $@

saxpy-missing-wait.s: saxpy.s
	sed -e '/s_wait_loadcnt/d' \
	    -e '1s/.*/; saxpy.s with the wait for its loads deleted, so that the multiply reads its registers too early./' $< > $@
