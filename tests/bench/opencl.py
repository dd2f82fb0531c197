"""One launch of a kernel of kernels.cl, as wavesim, Oclgrind and pocl each take it."""

import array
import ctypes
import ctypes.util
import os
import time
from ctypes import byref, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass, field
from pathlib import Path

KERNELS = Path(__file__).parent / "kernels.cl"
CL_DEVICE_TYPE_CPU, CL_MEM_COPY_HOST_PTR = 2, 32


@dataclass(frozen=True)
class Launch:
    """Its arguments are the inputs, a zeroed buffer for the result, and the numbers."""

    kernel: str
    grid: tuple
    block: tuple
    inputs: list
    result_bytes: int
    numbers: list = field(default_factory=list)

    @property
    def work_items(self):
        return [groups * size for groups, size in zip(self.grid, self.block)]

    def wavesim_options(self, folder):
        paths = [folder / f"{self.kernel}-{len(data)}.bin" for data in self.inputs]
        for path, data in zip(paths, self.inputs):
            path.write_bytes(data)
        specs = [*(f"buffer:@{path}" for path in paths), f"buffer:{self.result_bytes}"]
        specs += [f"u32:{number}" for number in self.numbers]
        return ["--kernel", self.kernel, "--grid", "%d,%d" % self.grid, *(f"--arg={spec}" for spec in specs)]

    def oclgrind_file(self, folder):
        lines = [str(KERNELS), self.kernel, "%d %d 1" % tuple(self.work_items), "%d %d 1" % self.block]
        for data in self.inputs:
            lines.append(f"<size={len(data)} ulong> " + " ".join(map(str, array.array("Q", data))))
        lines += [f"<size={self.result_bytes} fill=0>", *(f"<size=4> {number}" for number in self.numbers)]
        path = folder / f"{self.kernel}.sim"
        path.write_text("\n".join(lines) + "\n")
        return path


def time_in_pocl(launch):
    """The least CPU time of the compiled kernel on one thread, and its result. None without pocl."""
    os.environ.update(OCL_ICD_VENDORS="pocl.icd", POCL_MAX_PTHREAD_COUNT="1")
    name, platform, device = ctypes.util.find_library("OpenCL"), c_void_p(), c_void_p()
    library = name and ctypes.CDLL(name)
    if not library or library.clGetPlatformIDs(1, byref(platform), None):
        return None

    def call(function, *arguments):
        assert getattr(library, function)(*arguments) == 0, function

    def create(function, *arguments):
        getattr(library, function).restype = c_void_p
        return c_void_p(getattr(library, function)(*arguments, None))

    call("clGetDeviceIDs", platform, c_uint64(CL_DEVICE_TYPE_CPU), 1, byref(device), None)
    context = create("clCreateContext", None, 1, byref(device), None, None)
    queue = create("clCreateCommandQueue", context, device, c_uint64(0))
    program = create("clCreateProgramWithSource", context, 1, byref(c_char_p(KERNELS.read_bytes())), None)
    call("clBuildProgram", program, 0, None, None, None, None)
    kernel = create("clCreateKernel", program, launch.kernel.encode())
    sizes = [(c_size_t * 2)(*sides) for sides in (launch.work_items, launch.block)]
    times, result = [], ctypes.create_string_buffer(launch.result_bytes)
    for _ in range(3):
        buffers = [
            create("clCreateBuffer", context, c_uint64(CL_MEM_COPY_HOST_PTR), c_size_t(len(data)), data)
            for data in [*launch.inputs, bytes(launch.result_bytes)]
        ]
        for index, value in enumerate([*buffers, *map(c_uint32, launch.numbers)]):
            call("clSetKernelArg", kernel, index, c_size_t(ctypes.sizeof(value)), byref(value))
        start = time.process_time()
        call("clEnqueueNDRangeKernel", queue, kernel, 2, None, *sizes, 0, None, None)
        call("clFinish", queue)
        times.append(time.process_time() - start)
    whole = c_size_t(0), c_size_t(len(result))
    call("clEnqueueReadBuffer", queue, buffers[-1], 1, *whole, result, 0, None, None)
    return min(times), result.raw
