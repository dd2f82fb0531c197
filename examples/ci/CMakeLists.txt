# Checks kernels as part of the build: a finding stops it, as a compiler's error would.
cmake_minimum_required(VERSION 3.20)
project(kernels NONE)

find_program(WAVESIM wavesim REQUIRED)

# wavesim_check(NAME FILES file... [OPTIONS option...])
# A file may be a source, the output of a custom command, or $<TARGET_FILE:target> for a HIP library.
function(wavesim_check name)
  cmake_parse_arguments(PARSE_ARGV 1 CHECK "" "" "FILES;OPTIONS")
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${name}.checked")
  add_custom_command(
    OUTPUT "${stamp}"
    COMMAND "${WAVESIM}" check ${CHECK_OPTIONS} -- ${CHECK_FILES}
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS ${CHECK_FILES}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Checking ${name} for missing waits"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${stamp}")
endfunction()

wavesim_check(waits FILES kernels/copy.s OPTIONS --strict)
