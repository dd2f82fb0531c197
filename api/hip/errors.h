/* HIP's error codes. */
#pragma once

/* X(constant, code, HIP's name for it, words) */
#define HIP_ERROR_LIST(X)                                                                              \
    X(INVALID_VALUE, 1, InvalidValue, "invalid argument")                                              \
    X(OUT_OF_MEMORY, 2, OutOfMemory, "out of memory")                                                  \
    X(NOT_INITIALIZED, 3, NotInitialized, "initialization error")                                      \
    X(INVALID_CONFIGURATION, 9, InvalidConfiguration, "invalid configuration argument")                \
    X(INVALID_PITCH, 12, InvalidPitchValue, "invalid pitch argument")                                  \
    X(INVALID_SYMBOL, 13, InvalidSymbol, "invalid device symbol")                                      \
    X(INVALID_DEVICE_POINTER, 17, InvalidDevicePointer, "invalid device pointer")                      \
    X(INVALID_DIRECTION, 21, InvalidMemcpyDirection, "invalid copy direction for memcpy")              \
    X(MISSING_CONFIGURATION, 52, MissingConfiguration, "the launch is not configured")                 \
    X(INVALID_FUNCTION, 98, InvalidDeviceFunction, "invalid device function")                          \
    X(NO_DEVICE, 100, NoDevice, "no ROCm-capable device is detected")                                  \
    X(INVALID_DEVICE, 101, InvalidDevice, "invalid device ordinal")                                    \
    X(INVALID_IMAGE, 200, InvalidImage, "device kernel image is invalid")                              \
    X(INVALID_CONTEXT, 201, InvalidContext, "invalid device context")                                  \
    X(NO_BINARY, 209, NoBinaryForGpu, "no kernel image is available for execution on the device")      \
    X(UNSUPPORTED_LIMIT, 215, UnsupportedLimit, "limit is not supported on this architecture")         \
    X(FILE_NOT_FOUND, 301, FileNotFound, "file not found")                                             \
    X(INVALID_HANDLE, 400, InvalidHandle, "invalid resource handle")                                   \
    X(ILLEGAL_STATE, 401, IllegalState, "the operation cannot be performed in the present state")      \
    X(NOT_FOUND, 500, NotFound, "named symbol not found")                                              \
    X(NOT_READY, 600, NotReady, "device not ready")                                                    \
    X(ILLEGAL_ADDRESS, 700, IllegalAddress, "an illegal memory access was encountered")                \
    X(OUT_OF_RESOURCES, 701, LaunchOutOfResources, "too many resources requested for launch")          \
    X(PEER_ACCESS_NOT_ENABLED, 705, PeerAccessNotEnabled, "peer access has not been enabled")          \
    X(ASSERT, 710, Assert, "device-side assert triggered")                                             \
    X(ALREADY_REGISTERED, 712, HostMemoryAlreadyRegistered, "the memory is already registered")        \
    X(NOT_REGISTERED, 713, HostMemoryNotRegistered, "the memory is not registered")                    \
    X(LAUNCH_FAILURE, 719, LaunchFailure, "unspecified launch failure")                                \
    X(COOPERATIVE_TOO_LARGE, 720, CooperativeLaunchTooLarge, "too many blocks in cooperative launch")  \
    X(NOT_SUPPORTED, 801, NotSupported, "operation not supported")                                     \
    X(CAPTURE_UNSUPPORTED, 900, StreamCaptureUnsupported, "not permitted while a stream is capturing") \
    X(CAPTURE_INVALIDATED, 901, StreamCaptureInvalidated, "an earlier error has spoilt the capture")   \
    X(CAPTURE_MERGE, 902, StreamCaptureMerge, "this would merge two captures")                         \
    X(CAPTURE_UNMATCHED, 903, StreamCaptureUnmatched, "the capture was not begun on this stream")      \
    X(CAPTURE_UNJOINED, 904, StreamCaptureUnjoined, "the capturing stream has unjoined work")          \
    X(CAPTURE_IMPLICIT, 906, StreamCaptureImplicit, "the default stream would depend on a capture")    \
    X(CAPTURED_EVENT, 907, CapturedEvent, "the event was last recorded in a capturing stream")         \
    X(GRAPH_UPDATE_FAILURE, 910, GraphExecUpdateFailure, "the graph could not be updated")             \
    X(UNKNOWN, 999, Unknown, "unknown error")

enum hip_error {
    HIP_SUCCESS,
#define X(constant, code, name, words) HIP_##constant = (code),
    HIP_ERROR_LIST(X)
#undef X
};
