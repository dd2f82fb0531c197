# Regenerates the assembly from the .cl sources: make -C examples/kernels
CLANG = clang-22
TARGET = gfx1201
FLAGS = -x cl -cl-std=CL2.0 -target amdgcn-amd-amdhsa -mcpu=$(TARGET) -nogpulib -O2 -fno-ident \
    -cl-kernel-arg-info -mllvm -amdgpu-internalize-symbols
KERNELS = $(patsubst %.cl,%.s,$(filter-out reverse.cl,$(wildcard *.cl)))

all: $(KERNELS) saxpy-missing-wait.s tensor-gemm-late-wait.s

saxpy.s loop-barrier.s: FLAGS += -gline-tables-only -fdebug-compilation-dir=.
tensor-gemm.s tensor-gemm-late-wait.s: TARGET = gfx1250
# LLVM 22 leaves out the wait states between a WMMA and a VOPD pair.
tensor-gemm.s tensor-gemm-late-wait.s: FLAGS += -mllvm -amdgpu-enable-vopd=0

%.s: %.cl gpu.h
	{ sed -n '1s|/\* \(.*\) \*/|; \1|p' $<; $(CLANG) $(FLAGS) -S $< -o -; } > $@

saxpy-missing-wait.s: saxpy.s
	sed -e '/s_wait_loadcnt/d' \
	    -e '1s/.*/; saxpy.s with the wait for its loads deleted, so that the multiply reads its registers too early./' $< > $@

tensor-gemm-late-wait.s: tensor-gemm.cl gpu.h
	{ echo '; tensor-gemm.s with the wait for each tile after the barrier that hands it over.'; \
	    $(CLANG) $(FLAGS) -DLATE_WAIT -S $< -o -; } > $@
