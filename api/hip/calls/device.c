/* The one device, and its properties. */
#include "api/hip/allocations.h"
#include "api/hip/calls/calls.h"
#include "sim/exec/number.h"

/* hipDeviceProp_t is a long list of numbers, most of them about textures, so it is described by offsets. */
enum { PROPERTIES_BYTES = 1472, NAME_BYTES = 256, ARCHITECTURE_NAME_AT = 1160, NOT_THERE = -1 };
enum { LAST_CUDA_ATTRIBUTE = 91, FIRST_AMD_ATTRIBUTE = 10000, LAST_AMD_ATTRIBUTE = 10017 };
enum { WALL_CLOCK_KHZ = 100000, MEMORY_BUS_BITS = 256, WAVE_LANES = 32 };
/* All of hipDeviceArch_t but funnel shifts, surfaces and launches from the device. */
enum { ARCHITECTURE_FEATURES = 0xb7ff };

struct device_property {
    int attribute, offset; /* Its number for hipDeviceGetAttribute, and its place in hipDeviceProp_t. */
    unsigned size;
    uint64_t value;
};

static unsigned version_part(const struct target *target, unsigned from_end)
{
    return g_ascii_xdigit_value(target->name[strlen(target->name) - from_end]);
}

/* What is not listed is 0. HIP counts a WGP as one multiprocessor. */
static GArray *list_properties(const struct machine *machine, const struct target *target)
{
    unsigned simd_registers = machine->vgprs_per_simd * WAVE_LANES;
    const struct device_property all[] = {
        {84, 288, 8, DEVICE_MEMORY_BYTES},            /* totalGlobalMem */
        {74, 296, 8, target_workgroup_lds(target)},   /* sharedMemPerBlock */
        {71, 304, 4, SIMDS_PER_WGP * simd_registers}, /* regsPerBlock */
        {87, 308, 4, WAVE_LANES},                     /* warpSize */
        {58, 312, 8, INT32_MAX},                      /* memPitch */
        {56, 320, 4, MAX_WORKGROUP_SIZE},             /* maxThreadsPerBlock */
        {26, 324, 4, MAX_WORKGROUP_SIZE},             /* maxThreadsDim */
        {27, 328, 4, MAX_WORKGROUP_SIZE},
        {28, 332, 4, MAX_WORKGROUP_SIZE},
        {29, 336, 4, INT32_MAX}, /* maxGridSize */
        {30, 340, 4, UINT16_MAX},
        {31, 344, 4, UINT16_MAX},
        {5, 348, 4, machine->clock_mhz * 1000},                               /* clockRate */
        {83, 352, 8, INT32_MAX},                                              /* totalConstMem */
        {23, 360, 4, 10 * version_part(target, 4) + version_part(target, 3)}, /* major */
        {61, 364, 4, version_part(target, 2)},                                /* minor */
        {81, 368, 8, 256},                                                    /* textureAlignment */
        {82, 376, 8, 256},                                                    /* texturePitchAlignment */
        {12, 384, 4, true},                                                   /* deviceOverlap */
        {63, 388, 4, machine_wgps(machine)},                                  /* multiProcessorCount */
        {3, 400, 4, true},                                                    /* canMapHostMemory */
        {8, 576, 4, true},                                                    /* concurrentKernels */
        {2, 600, 4, 2},                                                       /* asyncEngineCount */
        {85, 604, 4, true},                                                   /* unifiedAddressing */
        /* memoryClockRate, such that twice the rate times the bus is the bandwidth */
        {60, 608, 4, UINT64_C(1000000) * machine->memory_gigabytes_per_second / 2 / (MEMORY_BUS_BITS / 8)},
        {59, 612, 4, MEMORY_BUS_BITS},                                      /* memoryBusWidth */
        {19, 616, 4, machine->gl2_bytes},                                   /* l2CacheSize */
        {57, 624, 4, SIMDS_PER_WGP * machine->waves_per_simd * WAVE_LANES}, /* maxThreadsPerMultiProcessor */
        {78, 628, 4, true},                                                 /* streamPrioritiesSupported */
        {14, 632, 4, true},                                                 /* globalL1CacheSupported */
        {20, 636, 4, true},                                                 /* localL1CacheSupported */
        {76, 640, 8, machine->lds_bytes},                                   /* sharedMemPerMultiprocessor */
        {72, 648, 4, SIMDS_PER_WGP * simd_registers},                       /* regsPerMultiprocessor */
        {24, 652, 4, true},                                                 /* managedMemory */
        {15, 664, 4, true},                                                 /* hostNativeAtomicSupported */
        {9, 676, 4, true},                                                  /* concurrentManagedAccess */
        {4, 684, 4, true},                              /* canUseHostPointerForRegisteredMem */
        {10, 688, 4, true},                             /* cooperativeLaunch */
        {75, 696, 8, target_workgroup_lds(target)},     /* sharedMemPerBlockOptin */
        {25, 712, 4, machine->barriers_per_wgp},        /* maxBlocksPerMultiProcessor */
        {88, 744, 4, true},                             /* memoryPoolsSupported */
        {90, 728, 4, true},                             /* hostRegisterSupported */
        {10002, 1416, 8, target_workgroup_lds(target)}, /* maxSharedMemoryPerMultiProcessor */
        {10000, 1424, 4, machine->clock_mhz * 1000},    /* clockInstructionRate */
        {NOT_THERE, 1428, 4, ARCHITECTURE_FEATURES},    /* arch */
        {10015, NOT_THERE, 4, machine_wgps(machine) * machine_cus_per_wgp(machine)}, /* physical count */
        {10017, NOT_THERE, 4, WALL_CLOCK_KHZ},                                       /* wall clock's rate */
    };
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *all), all, G_N_ELEMENTS(all));
}

static enum hip_error check_device(int device)
{
    return fail(device == 0 ? HIP_SUCCESS : HIP_INVALID_DEVICE);
}

HIP_API hipDeviceGetName(char *name, int size, int device)
{
    HIP_CALL;
    if (!name || size <= 0)
        return fail(HIP_INVALID_VALUE);
    g_snprintf(name, size, "wavesim %s", device_machine()->name);
    return check_device(device);
}

HIP_API hipGetDevicePropertiesR0600(char *properties, int device)
{
    HIP_CALL;
    if (!properties)
        return fail(HIP_INVALID_VALUE);
    memset(properties, 0, PROPERTIES_BYTES);
    g_autoptr(GArray) all = list_properties(device_machine(), device_target());
    for (unsigned i = 0; i < all->len; i++) {
        const struct device_property *property = &g_array_index(all, struct device_property, i);
        if (property->offset != NOT_THERE)
            memcpy(properties + property->offset, &property->value, property->size);
    }
    g_strlcpy(properties + ARCHITECTURE_NAME_AT, device_target()->name, NAME_BYTES);
    return hipDeviceGetName(properties, NAME_BYTES, device);
}

HIP_API hipDeviceGetAttribute(int *result, int attribute, int device)
{
    HIP_CALL;
    if (check_device(device))
        return last_error;
    if (attribute < 0 || (attribute > LAST_CUDA_ATTRIBUTE && attribute < FIRST_AMD_ATTRIBUTE) ||
        attribute > LAST_AMD_ATTRIBUTE)
        return attribute < 0 ? fail(HIP_INVALID_VALUE) : lacking("for this attribute");
    g_autoptr(GArray) all = list_properties(device_machine(), device_target());
    uint64_t value = 0;
    for (unsigned i = 0; i < all->len; i++)
        if (g_array_index(all, struct device_property, i).attribute == attribute)
            value = g_array_index(all, struct device_property, i).value;
    return GIVE(result, MIN(value, INT32_MAX));
}

HIP_API hipDeviceComputeCapability(int *major, int *minor, int device)
{
    enum { MAJOR = 23, MINOR = 61 };
    return hipDeviceGetAttribute(major, MAJOR, device) ? last_error
                                                       : hipDeviceGetAttribute(minor, MINOR, device);
}

HIP_API hipDeviceTotalMem(size_t *bytes, int device)
{
    return check_device(device) ? last_error : GIVE(bytes, DEVICE_MEMORY_BYTES);
}

HIP_API hipInit(unsigned flags)
{
    return fail(flags ? HIP_INVALID_VALUE : HIP_SUCCESS);
}

HIP_API hipGetDeviceCount(int *count)
{
    return GIVE(count, 1);
}

HIP_API hipGetDevice(int *device)
{
    return GIVE(device, 0);
}

HIP_ALIAS(hipChooseDeviceR0600, hipGetDevice);

HIP_API hipSetDevice(int device)
{
    return check_device(device);
}

HIP_API hipDeviceGet(int *result, int ordinal)
{
    return check_device(ordinal) ? last_error : GIVE(result, 0);
}

HIP_API hipDeviceCanAccessPeer(int *result, int device, int peer)
{
    return check_device(device | peer) ? last_error : GIVE(result, false);
}

HIP_API hipDeviceEnablePeerAccess(void)
{
    return fail(HIP_INVALID_DEVICE);
}

HIP_ALIAS(hipDeviceDisablePeerAccess, hipDeviceEnablePeerAccess);

HIP_API hipDeviceGetPCIBusId(char *text, int size, int device)
{
    if (!text || size <= 0)
        return fail(HIP_INVALID_VALUE);
    g_strlcpy(text, "0000:00:00.0", size);
    return check_device(device);
}

struct device_identity {
    char bytes[16];
};

HIP_API hipDeviceGetUuid(struct device_identity *result, int device)
{
    return check_device(device) ? last_error : GIVE(result, (struct device_identity){0});
}

/* HIP documents these hints as being ignored on AMD's GPUs. */
HIP_API hipDeviceSetCacheConfig(void)
{
    return HIP_SUCCESS;
}

HIP_ALIAS(hipDeviceSetSharedMemConfig, hipDeviceSetCacheConfig);

HIP_API hipDeviceGetCacheConfig(int *result)
{
    return GIVE(result, 0);
}

/* HIP's own runtime answers so. */
HIP_API hipProfilerStart(void)
{
    return fail(HIP_NOT_SUPPORTED);
}

HIP_ALIAS(hipProfilerStop, hipProfilerStart);

/* They say how the host waits, and it never has to. */
static unsigned device_flags;

HIP_API hipSetDeviceFlags(unsigned flags)
{
    HIP_CALL;
    device_flags = flags;
    return HIP_SUCCESS;
}

HIP_API hipGetDeviceFlags(unsigned *flags)
{
    HIP_CALL;
    return GIVE(flags, device_flags);
}

HIP_API hipDeviceReset(void)
{
    HIP_CALL;
    host_follow_all(runtime.order);
    allocations_free_all();
    runtime.failure = HIP_SUCCESS;
    return HIP_SUCCESS;
}

/* Stacks and the heap grow as kernels need, so a limit is only remembered. */
enum { LIMIT_STACK, LIMIT_PRINTF, LIMIT_HEAP, LIMIT_COUNT };
static size_t limits[LIMIT_COUNT] = {[LIMIT_STACK] = KIB, [LIMIT_HEAP] = DEVICE_MEMORY_BYTES};

HIP_API hipDeviceGetLimit(size_t *value, unsigned limit)
{
    HIP_CALL;
    return limit < LIMIT_COUNT && limits[limit] ? GIVE(value, limits[limit]) : fail(HIP_UNSUPPORTED_LIMIT);
}

HIP_API hipDeviceSetLimit(unsigned limit, size_t value)
{
    HIP_CALL;
    if (hipDeviceGetLimit(&(size_t){0}, limit) || !value)
        return value ? last_error : fail(HIP_INVALID_VALUE);
    limits[limit] = value;
    return HIP_SUCCESS;
}

/* The release that this follows. It has the calls of later ones too. */
HIP_API hipRuntimeGetVersion(int *version)
{
    enum { HIP_6_4 = 60400000 };
    return GIVE(version, HIP_6_4);
}

HIP_ALIAS(hipDriverGetVersion, hipRuntimeGetVersion);

/* Not calls, and so with no way to fail. */

HIP_EXPORT float __gnu_h2f_ieee(uint16_t half)
{
    return (float)number_decode(F16, half);
}

HIP_EXPORT uint16_t __gnu_f2h_ieee(float real)
{
    return number_encode(F16, real);
}

struct channel_format {
    int x, y, z, w, kind;
};

HIP_EXPORT struct channel_format hipCreateChannelDesc(int x, int y, int z, int w, int kind)
{
    return (struct channel_format){x, y, z, w, kind};
}
